//! Records the network as ONNX graphs whose weights stay in the safetensors files.

use std::cell::RefCell;
use std::collections::HashMap;

use gitmsg::model::Arithmetic;
use gitmsg::model::manifest::Shape;
use prost::Message;

use super::proto::{self, Attribute, FLOAT, INT64, ValueInfo};
use super::scale_name;
use crate::network::{Backend, EMBEDDING, Keyed, Network, OUTPUT_BIAS, Routing, Sequence};

const CONTRIBUTED: &str = "com.microsoft";

/// Each stored tensor, as an initializer that points into its file.
pub type Stored = HashMap<String, proto::Tensor>;

struct Recorder<'a> {
    graph: RefCell<proto::Graph>,
    stored: &'a Stored,
    arithmetic: Arithmetic,
    shape: Shape,
}

pub fn encoder(stored: &Stored, shape: Shape, arithmetic: Arithmetic) -> Vec<u8> {
    let network = Recorder::network(stored, shape, arithmetic);
    let recorder = &network.backend;
    recorder.output_keyed("memory", &network.encode(&recorder.sequence(None)));
    network.backend.finish("encoder")
}

pub fn decoder(stored: &Stored, shape: Shape, arithmetic: Arithmetic) -> Vec<u8> {
    let network = Recorder::network(stored, shape, arithmetic);
    let recorder = &network.backend;
    let output = recorder.sequence(Some(recorder.input("mask", FLOAT)));
    let (predicted, present) =
        network.decode(&output, &recorder.input_keyed("past"), &recorder.input_keyed("memory"), None);
    recorder.output("log_probabilities", &predicted);
    recorder.output_keyed("present", &present);
    network.backend.finish("decoder")
}

impl<'a> Recorder<'a> {
    fn network(stored: &'a Stored, shape: Shape, arithmetic: Arithmetic) -> Network<Self> {
        Network { backend: Self { graph: RefCell::default(), stored, arithmetic, shape }, shape }
    }

    fn finish(self, name: &str) -> Vec<u8> {
        let opset_import = [("", 17), (CONTRIBUTED, 1)]
            .map(|(domain, version)| proto::OperatorSet { domain: domain.into(), version })
            .into();
        let graph = Some(proto::Graph { name: name.into(), ..self.graph.into_inner() });
        proto::Model { ir_version: 8, producer_name: "gitmsg".into(), graph, opset_import }.encode_to_vec()
    }

    fn input(&self, name: &str, kind: i32) -> String {
        self.graph.borrow_mut().input.push(ValueInfo::new(name, kind));
        name.into()
    }

    fn sequence(&self, mask: Option<String>) -> Sequence<String> {
        let routing = Routing { types: self.input("types", FLOAT), gates: self.input("gates", FLOAT) };
        Sequence {
            tokens: self.input("tokens", INT64),
            positions: self.input("positions", INT64),
            routing,
            mask,
        }
    }

    /// Keys and values are numbered in turn: `past.0` and `past.1` belong to the first layer.
    fn input_keyed(&self, name: &str) -> Vec<Keyed<String>> {
        let input = |at: usize| self.input(&format!("{name}.{at}"), FLOAT);
        (0..self.shape.decoder_layers)
            .map(|layer| Keyed { keys: input(2 * layer), values: input(2 * layer + 1) })
            .collect()
    }

    fn output_keyed(&self, name: &str, keyed: &[Keyed<String>]) {
        let values = keyed.iter().flat_map(|keyed| [&keyed.keys, &keyed.values]);
        values.enumerate().for_each(|(at, value)| self.output(&format!("{name}.{at}"), value));
    }

    /// Renames a value rather than copy it.
    fn output(&self, name: &str, value: &str) {
        let mut graph = self.graph.borrow_mut();
        let uses = graph.node.iter_mut().flat_map(|node| node.input.iter_mut().chain(&mut node.output));
        uses.filter(|used| *used == value).for_each(|used| *used = name.into());
        graph.output.push(ValueInfo::new(name, FLOAT));
    }

    fn node(&self, operator: &str, inputs: &[&str], attributes: &[Attribute]) -> String {
        let mut graph = self.graph.borrow_mut();
        let output = format!("v{}", graph.node.len());
        let is_contributed = ["DynamicQuantizeMatMul", "FusedMatMul", "Gelu"].contains(&operator);
        graph.node.push(proto::Node {
            input: inputs.iter().map(|&input| input.into()).collect(),
            output: vec![output.clone()],
            op_type: operator.into(),
            attribute: attributes.to_vec(),
            domain: if is_contributed { CONTRIBUTED.into() } else { String::new() },
        });
        output
    }

    fn initializer(&self, tensor: proto::Tensor) -> String {
        let (name, known) = (tensor.name.clone(), &mut self.graph.borrow_mut().initializer);
        if known.iter().all(|other| other.name != name) {
            known.push(tensor);
        }
        name
    }

    fn weight(&self, name: &str) -> String {
        self.initializer(self.stored[name].clone())
    }

    fn integers(&self, dims: &[i64], values: &[i64]) -> String {
        self.initializer(proto::Tensor {
            name: format!("{dims:?}{values:?}"),
            dims: dims.to_vec(),
            data_type: INT64,
            int64_data: values.to_vec(),
            ..Default::default()
        })
    }

    fn reshape(&self, x: &str, to: &[i64]) -> String {
        self.node("Reshape", &[x, &self.integers(&[to.len() as i64], to)], &[])
    }

    fn transpose(&self, x: &str, order: &[i64]) -> String {
        self.node("Transpose", &[x], &[Attribute::ints("perm", order)])
    }

    fn widen(&self, x: &str) -> String {
        self.node("Cast", &[x], &[Attribute::int("to", FLOAT.into())])
    }

    fn times_transposed(&self, a: &str, b: &str, factor: f32) -> String {
        self.node("FusedMatMul", &[a, b], &[Attribute::int("transB", 1), Attribute::float("alpha", factor)])
    }

    /// `is_uneven` says that some tokens' activations are many times larger than others'.
    fn affine(&self, x: &str, matrix: &str, bias: &str, is_uneven: bool) -> String {
        let (scale, matrix, bias) =
            (self.weight(&scale_name(matrix)), self.weight(matrix), self.weight(bias));
        let product = match self.arithmetic {
            Arithmetic::Float => {
                self.node("MatMul", &[x, &self.node("Mul", &[&self.widen(&matrix), &scale], &[])], &[])
            }
            // The operator has one scale for all its input, which would leave most tokens a few bits.
            Arithmetic::Integer if is_uneven => {
                let peaks = self.node(
                    "ReduceMax",
                    &[&self.node("Abs", &[x], &[])],
                    &[Attribute::ints("axes", &[-1])],
                );
                let level = self.node("Div", &[x, &peaks], &[]);
                self.node(
                    "Mul",
                    &[&self.node("DynamicQuantizeMatMul", &[&level, &matrix, &scale], &[]), &peaks],
                    &[],
                )
            }
            Arithmetic::Integer => {
                return self.node("DynamicQuantizeMatMul", &[x, &matrix, &scale, "", &bias], &[]);
            }
        };
        self.add(&product, &bias)
    }
}

impl Backend for Recorder<'_> {
    type Value = String;

    /// The table is stored once, a token to a column, as `predict` needs it.
    fn embed(&self, tokens: &String) -> String {
        let columns = self.node("Gather", &[&self.weight(EMBEDDING), tokens], &[Attribute::int("axis", 1)]);
        let scales = self.node("Gather", &[&self.weight(&scale_name(EMBEDDING)), tokens], &[]);
        self.transpose(&self.node("Mul", &[&self.widen(&columns), &scales], &[]), &[1, 2, 0])
    }

    fn rows(&self, table: &str, indexes: &String) -> String {
        self.widen(&self.node("Gather", &[&self.weight(table), indexes], &[]))
    }

    fn linear(&self, name: &str, x: &String) -> String {
        self.affine(x, &format!("{name}.weight"), &format!("{name}.bias"), name.contains(".fc"))
    }

    fn predict(&self, x: &String) -> String {
        self.node("LogSoftmax", &[&self.affine(x, EMBEDDING, OUTPUT_BIAS, true)], &[])
    }

    fn norm(&self, name: &str, x: &String) -> String {
        self.node(
            "LayerNormalization",
            &[x, &self.weight(&format!("{name}.weight")), &self.weight(&format!("{name}.bias"))],
            &[],
        )
    }

    fn add(&self, a: &String, b: &String) -> String {
        self.node("Add", &[a, b], &[])
    }

    fn gelu(&self, x: &String) -> String {
        self.node("Gelu", &[x], &[])
    }

    fn split_heads(&self, x: &String) -> String {
        self.transpose(&self.reshape(x, &[0, 0, self.shape.heads as i64, -1]), &[0, 2, 1, 3])
    }

    fn append(&self, past: &String, new: &String) -> String {
        self.node("Concat", &[past, new], &[Attribute::int("axis", 2)])
    }

    fn attend(&self, query: &String, to: &Keyed<String>, mask: Option<&String>) -> String {
        let factor = ((self.shape.width / self.shape.heads) as f32).sqrt().recip();
        let mut scores = self.times_transposed(&self.split_heads(query), &to.keys, factor);
        if let Some(mask) = mask {
            scores = self.add(&scores, mask);
        }
        let attended = self.node("MatMul", &[&self.node("Softmax", &[&scores], &[]), &to.values], &[]);
        self.reshape(&self.transpose(&attended, &[0, 2, 1, 3]), &[0, 0, -1])
    }

    /// All beams become the queries of one sequence, so the memory is read once and never copied.
    fn attend_memory(&self, query: &String, to: &Keyed<String>, mask: Option<&String>) -> String {
        let attended = self.attend(&self.reshape(query, &[1, -1, self.shape.width as i64]), to, mask);
        self.node("Reshape", &[&attended, &self.node("Shape", &[query], &[])], &[])
    }

    fn low_rank(&self, site: usize, x: &String, routing: &Routing<String>) -> String {
        let [down, up] = [0, 1].map(|offset| {
            self.node("Gather", &[&routing.types, &self.integers(&[], &[2 * site as i64 + offset])], &[])
        });
        let gated = self.node("Mul", &[&self.times_transposed(x, &down, 1.0), &routing.gates], &[]);
        self.node("MatMul", &[&gated, &up], &[])
    }
}

//! Collects the nodes of an ONNX graph whose weights stay in the safetensors files.

use std::cell::RefCell;
use std::collections::HashMap;

use gitmsg::model::Precision;
use gitmsg::model::manifest::Shape;
use prost::Message;

use super::proto::{self, Attribute, FLOAT, INT64, ValueInfo};

const CONTRIBUTED: &str = "com.microsoft";
const CONTRIBUTED_OPERATORS: [&str; 4] =
    ["DynamicQuantizeMatMul", "FusedMatMul", "Gelu", "MultiHeadAttention"];

/// Each stored tensor, as an initializer that points into its file.
pub type Stored = HashMap<String, proto::Tensor>;

pub struct Recorder<'a> {
    graph: RefCell<proto::Graph>,
    stored: &'a Stored,
    pub precision: Precision,
    pub shape: Shape,
}

impl<'a> Recorder<'a> {
    pub fn new(stored: &'a Stored, shape: Shape, precision: Precision) -> Self {
        Self { graph: RefCell::default(), stored, precision, shape }
    }

    pub fn finish(self, name: &str) -> Vec<u8> {
        let opset_import = [("", 17), (CONTRIBUTED, 1)]
            .map(|(domain, version)| proto::OperatorSet { domain: domain.into(), version })
            .into();
        let graph = Some(proto::Graph { name: name.into(), ..self.graph.into_inner() });
        proto::Model { ir_version: 8, producer_name: "gitmsg".into(), graph, opset_import }.encode_to_vec()
    }

    pub fn input(&self, name: &str, kind: i32) -> String {
        self.graph.borrow_mut().input.push(ValueInfo::new(name, kind));
        name.into()
    }

    /// Renames a value rather than copy it.
    pub fn output(&self, name: &str, value: &str) {
        let mut graph = self.graph.borrow_mut();
        let uses = graph.node.iter_mut().flat_map(|node| node.input.iter_mut().chain(&mut node.output));
        uses.filter(|used| *used == value).for_each(|used| *used = name.into());
        graph.output.push(ValueInfo::new(name, FLOAT));
    }

    pub fn node(&self, operator: &str, inputs: &[&str], attributes: &[Attribute]) -> String {
        let mut graph = self.graph.borrow_mut();
        let output = format!("v{}", graph.node.len());
        graph.node.push(proto::Node {
            input: inputs.iter().map(|&input| input.into()).collect(),
            output: vec![output.clone()],
            op_type: operator.into(),
            attribute: attributes.to_vec(),
            domain: if CONTRIBUTED_OPERATORS.contains(&operator) {
                CONTRIBUTED.into()
            } else {
                String::new()
            },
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

    pub fn weight(&self, name: &str) -> String {
        self.initializer(self.stored[name].clone())
    }

    pub fn integer(&self, value: i64) -> String {
        self.constant(Vec::new(), &[value])
    }

    pub fn integers(&self, values: &[i64]) -> String {
        self.constant(vec![values.len() as i64], values)
    }

    fn constant(&self, dims: Vec<i64>, values: &[i64]) -> String {
        let name = format!("{dims:?}{values:?}");
        self.initializer(proto::Tensor {
            name,
            dims,
            data_type: INT64,
            int64_data: values.to_vec(),
            ..Default::default()
        })
    }

    /// An operator whose second input is a list of integers, such as a shape or axes.
    pub fn shaped(&self, operator: &str, x: &str, values: &[i64]) -> String {
        self.node(operator, &[x, &self.integers(values)], &[])
    }

    pub fn transpose(&self, x: &str, order: &[i64]) -> String {
        self.node("Transpose", &[x], &[Attribute::ints("perm", order)])
    }

    pub fn cast(&self, x: &str, kind: i32) -> String {
        self.node("Cast", &[x], &[Attribute::int("to", kind.into())])
    }
}

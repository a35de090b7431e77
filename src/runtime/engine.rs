//! Runs a model's encoder once and its decoder step by step.

use std::collections::BTreeSet;

use anyhow::{Context, Result};
use ort::session::{Session, SessionInputValue, SessionOutputs};
use ort::value::{DynValue, Tensor};

use super::{Device, Workload, open};
use crate::input::Input;
use crate::model::manifest::Shape;
use crate::model::{Arithmetic, Model};
use crate::route::Route;
use crate::vocabulary::Token;

pub struct Engine {
    encoder: Session,
    decoder: Session,
}

/// The decoder's state for one input. Each row is one beam.
pub struct Decoder<'a> {
    session: &'a mut Session,
    shape: Shape,
    memory: Vec<DynValue>,
    routing: [Tensor<f32>; 2],
    /// Keys and values of each layer, `[row, head, length, width / heads]`. Empty at first.
    past: Vec<DynValue>,
    length: usize,
}

type Inputs<'a> = Vec<(String, SessionInputValue<'a>)>;

impl Engine {
    pub fn load(model: &Model, device: Device, arithmetic: Arithmetic, workload: Workload) -> Result<Self> {
        let session = |part: &str| open(&model.folder.join(arithmetic.graph(part)), device, workload);
        Ok(Self { encoder: session("encoder")?, decoder: session("decoder")? })
    }

    pub fn encode(&mut self, model: &Model, input: &Input) -> Result<Decoder<'_>> {
        let shape = model.manifest.shape;
        let reading = routing(model, &input.routes)?;
        let outputs = self.encoder.run(sequence(&input.tokens, 1, 0, &reading)?)?;
        let memory = take_keyed(outputs, "memory", shape)?;
        Ok(Decoder {
            session: &mut self.decoder,
            shape,
            memory,
            routing: routing(model, &[input.lead])?,
            past: Vec::new(),
            length: 0,
        })
    }
}

impl Decoder<'_> {
    /// Row `i` continues the last step's row `parents[i]` with its equal share of `tokens`.
    /// Returns log-probabilities as `[row, token, vocabulary]`.
    pub fn step(&mut self, parents: &[usize], tokens: &[Token]) -> Result<Vec<f32>> {
        let (rows, count, length) = (parents.len(), tokens.len() / parents.len(), self.length);
        let mut inputs = sequence(tokens, rows, length, &self.routing)?;
        let mask = (0..count).flat_map(|query| {
            (0..length + count).map(move |key| if key > length + query { f32::MIN } else { 0.0 })
        });
        inputs.push((
            "mask".into(),
            Tensor::from_array(([count, length + count], mask.collect::<Vec<f32>>()))?.into(),
        ));

        let row = length * self.shape.width;
        for (at, memory) in self.memory.iter().enumerate() {
            let past: &[f32] = self
                .past
                .get(at)
                .map_or(Ok(&[][..]), |past| past.try_extract_tensor().map(|tensor| tensor.1))?;
            let chosen =
                parents.iter().map(|parent| &past[parent * row..][..row]).collect::<Vec<_>>().concat();
            let dimensions = [rows, self.shape.heads, length, self.shape.width / self.shape.heads];
            inputs.push((format!("past.{at}"), Tensor::from_array((dimensions, chosen))?.into()));
            inputs.push((format!("memory.{at}"), memory.into()));
        }
        let outputs = self.session.run(inputs)?;
        let predicted = outputs
            .get("log_probabilities")
            .context("the decoder predicts nothing")?
            .try_extract_tensor::<f32>()?
            .1
            .to_vec();
        self.past = take_keyed(outputs, "present", self.shape)?;
        self.length += count;
        Ok(predicted)
    }
}

fn sequence<'a>(
    tokens: &[Token],
    rows: usize,
    start: usize,
    [types, gates]: &'a [Tensor<f32>; 2],
) -> Result<Inputs<'a>> {
    let count = tokens.len() / rows;
    let tokens = Tensor::from_array((
        [rows, count],
        tokens.iter().map(|&token| i64::from(token)).collect::<Vec<_>>(),
    ))?;
    let positions = Tensor::from_array(([count], (start as i64..).take(count).collect::<Vec<_>>()))?;
    Ok(vec![
        ("tokens".into(), tokens.into()),
        ("positions".into(), positions.into()),
        ("types".into(), types.into()),
        ("gates".into(), gates.into()),
    ])
}

/// The weights of the types among `routes`, side by side, and each token's gates. No other type is read.
fn routing(model: &Model, routes: &[Option<Route>]) -> Result<[Tensor<f32>; 2]> {
    let [matrices, rank, width] = model.manifest.shape.type_dimensions();
    let present: BTreeSet<Route> = routes.iter().flatten().copied().collect();
    let weights = present.iter().map(|&route| model.type_weights(route)).collect::<Result<Vec<_>>>()?;
    // With no type at all there is still one, of zeros, which keeps the tensors from being empty.
    let ranks = rank * present.len().max(1);
    let blocks = (0..matrices).flat_map(|matrix| {
        weights.iter().map(move |weights| &weights[matrix * rank * width..][..rank * width])
    });
    let mut types = blocks.collect::<Vec<_>>().concat();
    types.resize(matrices * ranks * width, 0.0);
    let owners: Vec<Route> = present.into_iter().collect();
    let owners = &owners;
    let gates = routes.iter().flat_map(|route| {
        (0..ranks).map(move |at| f32::from(route.is_some_and(|route| owners[at / rank] == route)))
    });
    Ok([
        Tensor::from_array(([matrices, ranks, width], types))?,
        Tensor::from_array(([routes.len(), ranks], gates.collect::<Vec<f32>>()))?,
    ])
}

fn take_keyed(mut outputs: SessionOutputs, name: &str, shape: Shape) -> Result<Vec<DynValue>> {
    (0..2 * shape.decoder_layers)
        .map(|at| outputs.remove(format!("{name}.{at}")).context("the graph does not match its manifest"))
        .collect()
}

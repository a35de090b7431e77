//! The inputs and outputs of the two ONNX graphs. `gitmsg::model::runtime::Engine` is their other side.

use gitmsg::model::Precision;
use gitmsg::model::manifest::{Architecture, Shape};

use super::proto::{FLOAT, INT64};
use super::recorder::{Recorder, Stored};
use crate::network::{Memory, Network, Routing, Sequence};

/// The encoder and the decoder.
pub fn record(stored: &Stored, shape: Shape, precision: Precision) -> [Vec<u8>; 2] {
    let [encoder, decoder] =
        [(); 2].map(|()| Network { backend: Recorder::new(stored, shape, precision), shape });
    // An integer graph reads one input at a time, which has no padding.
    let is_padded = precision == Precision::Float || shape.architecture != Architecture::Bart;
    let padding = |graph: &Recorder| Some(graph.input("padding", FLOAT)).filter(|_| is_padded);

    let graph = &encoder.backend;
    let [memory, state] = encoder.encode(&sequence(graph, padding(graph)));
    outputs(graph, "memory", &memory);
    outputs(graph, "present", &state);

    let graph = &decoder.backend;
    let inputs = |name: &str, count: usize| {
        (0..count).map(|at| graph.input(&format!("{name}.{at}"), FLOAT)).collect::<Vec<_>>()
    };
    let parents = graph.input("parents", INT64);
    let past: Vec<String> =
        inputs("past", state.len()).iter().map(|rows| graph.node("Gather", &[rows, &parents], &[])).collect();
    let memory = Memory {
        values: inputs("memory", memory.len()),
        tokens: graph.input("source", INT64),
        padding: padding(graph),
    };
    graph.input(super::backend::GROUPING, INT64);
    let (predicted, present) =
        decoder.decode(&sequence(graph, Some(graph.input("future", FLOAT))), &past, &memory);
    graph.output("log_probabilities", &predicted);
    outputs(graph, "present", &present);
    [encoder.backend.finish("encoder"), decoder.backend.finish("decoder")]
}

fn sequence(graph: &Recorder, mask: Option<String>) -> Sequence<String> {
    let routing = Routing { types: graph.input("types", FLOAT), gates: graph.input("gates", FLOAT) };
    Sequence {
        tokens: graph.input("tokens", INT64),
        positions: graph.input("positions", INT64),
        routing,
        mask,
    }
}

fn outputs(graph: &Recorder, name: &str, values: &[String]) {
    values.iter().enumerate().for_each(|(at, value)| graph.output(&format!("{name}.{at}"), value));
}

//! The sketch paper's network: GRUs with Bahdanau's additive attention. The first decoder layer makes
//! the query, and only the layers above it read the result, so that training needs no loop over the target.
//! The memory is the encoder's output and its keys; the state is each decoder layer's last output.

use gitmsg::model::manifest::{Architecture, Shape};

use super::{Backend, EMBEDDING, Memory, Network, OUTPUT_BIAS, Sequence};

/// The operations that only this network uses.
pub trait Recurrent: Backend {
    /// All outputs of a GRU layer. `state` is `[batch, 1, width]`, or zeros.
    fn gru(&self, name: &str, x: &Self::Value, state: Option<&Self::Value>) -> Self::Value;
    /// Reverses each row's tokens, and leaves its padding at the end.
    fn reverse(&self, x: &Self::Value, padding: &Self::Value) -> Self::Value;
    /// One token of each row, as `[batch, 1, width]`. The last is -1.
    fn token(&self, x: &Self::Value, index: i64) -> Self::Value;
    fn tanh(&self, x: &Self::Value) -> Self::Value;
    /// Each query plus each key: `[batch, queries, keys, width]`.
    fn pair_sums(&self, queries: &Self::Value, keys: &Self::Value) -> Self::Value;
    /// From scores `[batch, queries, keys, 1]` to weights `[batch, queries, keys]`.
    fn weigh(&self, scores: &Self::Value, padding: &Self::Value) -> Self::Value;
    fn product(&self, a: &Self::Value, b: &Self::Value) -> Self::Value;
    /// Gives the share `sigmoid(gate)` of the probability to the input's tokens, by their weights.
    fn copy(
        &self,
        predicted: &Self::Value,
        gate: &Self::Value,
        weights: &Self::Value,
        tokens: &Self::Value,
    ) -> Self::Value;
}

pub fn encode<B: Recurrent>(network: &Network<B>, input: &Sequence<B::Value>) -> [Vec<B::Value>; 2] {
    let (ops, shape) = (&network.backend, network.shape);
    let padding = input.mask.as_ref().expect("a GRU is always given its padding");
    let embedded = ops.dropout(ops.embed(&input.tokens));
    let backward = ops.reverse(&ops.gru("encoder.backward", &ops.reverse(&embedded, padding), None), padding);
    let both = ops.join(&ops.gru("encoder.layers.0", &embedded, None), &backward, 2);
    let site = |index: usize| index.checked_sub(shape.shared_layers());
    let mut x = close(network, &embedded, ops.linear("encoder.join", &both), site(0), input);
    for index in 1..shape.encoder_layers {
        x = close(network, &x, ops.gru(&format!("encoder.layers.{index}"), &x, None), site(index), input);
    }
    let start = ops.token(&backward, 0);
    let state = (0..shape.decoder_layers)
        .map(|index| ops.tanh(&ops.linear(&format!("encoder.bridge.{index}"), &start)));
    let keys = ops.linear("encoder.keys", &x);
    [vec![x, keys], state.collect()]
}

pub fn decode<B: Recurrent>(
    network: &Network<B>,
    output: &Sequence<B::Value>,
    past: &[B::Value],
    memory: &Memory<B::Value>,
) -> (B::Value, Vec<B::Value>) {
    let (ops, shape) = (&network.backend, network.shape);
    let padding = memory.padding.as_ref().expect("a GRU is always given its padding");
    let mut present = Vec::new();
    let mut layer = |index: usize, x: &B::Value, read: &B::Value| {
        let outputs = ops.gru(&format!("decoder.layers.{index}"), read, Some(&past[index]));
        present.push(ops.token(&outputs, -1));
        close(network, x, outputs, Some(shape.encoder_sites() + index), output)
    };
    let embedded = ops.dropout(ops.embed(&output.tokens));
    let mut x = layer(0, &embedded, &embedded);
    let weights = ops.per_input(&ops.linear("decoder.query", &x), |queries| {
        ops.weigh(
            &ops.linear("decoder.score", &ops.tanh(&ops.pair_sums(queries, &memory.values[1]))),
            padding,
        )
    });
    let context = ops.per_input(&weights, |weights| ops.product(weights, &memory.values[0]));
    for index in 1..shape.decoder_layers {
        x = layer(index, &x, &ops.join(&x, &context, 2));
    }
    let both = ops.join(&x, &context, 2);
    // A tanh here saturates at the learning rates that a short run needs.
    let mut predicted = ops.predict(&ops.dropout(ops.linear("decoder.readout", &both)));
    if let Architecture::Gru { copying: true, .. } = shape.architecture {
        predicted = ops.copy(&predicted, &ops.linear("decoder.gate", &both), &weights, &memory.tokens);
    }
    (predicted, present)
}

/// Ends a layer that made `outputs` of `x`.
fn close<B: Backend>(
    network: &Network<B>,
    x: &B::Value,
    outputs: B::Value,
    site: Option<usize>,
    sequence: &Sequence<B::Value>,
) -> B::Value {
    let ops = &network.backend;
    let mut y = ops.dropout(outputs);
    if let Architecture::Gru { residual: true, .. } = network.shape.architecture {
        y = ops.add(&y, x);
    }
    match site {
        Some(site) => ops.add(&y, &ops.low_rank(site, &y, &sequence.routing)),
        None => y,
    }
}

/// The name and size of each weight. A GRU's are laid out as ONNX wants them.
pub fn weights(shape: Shape, vocabulary: usize) -> Vec<(String, Vec<usize>)> {
    let width = shape.width;
    let linear = |name: &str, outputs: usize, inputs: usize| {
        vec![(format!("{name}.weight"), vec![outputs, inputs]), (format!("{name}.bias"), vec![outputs])]
    };
    let gru = |name: &str, inputs: usize| {
        let sizes = [
            ("input", vec![1, 3 * width, inputs]),
            ("state", vec![1, 3 * width, width]),
            ("bias", vec![6 * width]),
        ];
        sizes.map(|(part, size)| (format!("{name}.{part}"), size))
    };
    let mut all =
        vec![(EMBEDDING.to_owned(), vec![vocabulary, width]), (OUTPUT_BIAS.to_owned(), vec![vocabulary])];
    all.extend(gru("encoder.backward", width));
    all.extend((0..shape.encoder_layers).flat_map(|index| gru(&format!("encoder.layers.{index}"), width)));
    for index in 0..shape.decoder_layers {
        all.extend(linear(&format!("encoder.bridge.{index}"), width, width));
        all.extend(gru(&format!("decoder.layers.{index}"), if index == 0 { width } else { 2 * width }));
    }
    all.extend(["encoder.join", "decoder.readout"].iter().flat_map(|name| linear(name, width, 2 * width)));
    all.extend(["encoder.keys", "decoder.query"].iter().flat_map(|name| linear(name, width, width)));
    all.extend(linear("decoder.score", 1, width));
    if let Architecture::Gru { copying: true, .. } = shape.architecture {
        all.extend(linear("decoder.gate", 1, 2 * width));
    }
    all
}

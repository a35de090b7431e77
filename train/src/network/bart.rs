//! BART, with an adapter for each file type beside its upper feed-forward layers.
//! Memory and state are each decoder layer's keys and values in turn.

use super::{Backend, Memory, Network, Sequence};

pub fn encode<B: Backend>(network: &Network<B>, input: &Sequence<B::Value>) -> [Vec<B::Value>; 2] {
    let (ops, shape) = (&network.backend, network.shape);
    let mut x = embed(ops, "encoder", input);
    for index in 0..shape.encoder_layers {
        let layer = format!("encoder.layers.{index}");
        let name = format!("{layer}.self_attn");
        let parts = ["q", "k", "v"].map(|part| project(ops, &name, part, &x));
        x = close_attention(ops, &name, &x, &ops.attend_within(parts.each_ref(), input.mask.as_ref()));
        x = feed_forward(ops, &layer, &x, index.checked_sub(shape.shared_layers()), input);
    }
    // Projected here, so that no step of the decoder has to.
    let memory: Vec<B::Value> = (0..shape.decoder_layers)
        .flat_map(|index| keyed(ops, &format!("decoder.layers.{index}.encoder_attn"), &x))
        .collect();
    let state = memory.iter().map(|value| ops.emptied(value)).collect();
    [memory, state]
}

pub fn decode<B: Backend>(
    network: &Network<B>,
    output: &Sequence<B::Value>,
    past: &[B::Value],
    memory: &Memory<B::Value>,
) -> (B::Value, Vec<B::Value>) {
    let (ops, shape) = (&network.backend, network.shape);
    let mut x = embed(ops, "decoder", output);
    let mut present = Vec::new();
    for (index, (past, read)) in past.chunks(2).zip(memory.values.chunks(2)).enumerate() {
        let layer = format!("decoder.layers.{index}");
        let name = format!("{layer}.self_attn");
        let new = keyed(ops, &name, &x);
        let all = [0, 1].map(|at| ops.join(&past[at], &new[at], 2));
        let attended = ops.attend(&project(ops, &name, "q", &x), all.each_ref(), output.mask.as_ref());
        x = close_attention(ops, &name, &x, &attended);
        present.extend(all);

        let name = format!("{layer}.encoder_attn");
        let attend = |query: &B::Value| ops.attend(query, [&read[0], &read[1]], memory.padding.as_ref());
        x = close_attention(ops, &name, &x, &ops.per_input(&project(ops, &name, "q", &x), attend));
        x = feed_forward(ops, &layer, &x, Some(shape.encoder_sites() + index), output);
    }
    (ops.predict(&x), present)
}

fn embed<B: Backend>(ops: &B, part: &str, sequence: &Sequence<B::Value>) -> B::Value {
    let positions = ops.rows(&format!("{part}.embed_positions.weight"), &sequence.positions);
    ops.dropout(ops.norm(&format!("{part}.layernorm_embedding"), &ops.embed(&sequence.tokens), &positions))
}

fn project<B: Backend>(ops: &B, name: &str, part: &str, x: &B::Value) -> B::Value {
    ops.linear(&format!("{name}.{part}_proj"), x)
}

fn keyed<B: Backend>(ops: &B, name: &str, x: &B::Value) -> [B::Value; 2] {
    ["k", "v"].map(|part| ops.split_heads(&project(ops, name, part, x)))
}

fn close_attention<B: Backend>(ops: &B, name: &str, x: &B::Value, attended: &B::Value) -> B::Value {
    ops.norm(&format!("{name}_layer_norm"), x, &ops.dropout(project(ops, name, "out", attended)))
}

fn feed_forward<B: Backend>(
    ops: &B,
    layer: &str,
    x: &B::Value,
    site: Option<usize>,
    sequence: &Sequence<B::Value>,
) -> B::Value {
    let mut update = ops.linear(&format!("{layer}.fc2"), &ops.gelu(&ops.linear(&format!("{layer}.fc1"), x)));
    if let Some(site) = site {
        update = ops.add(&update, &ops.low_rank(site, x, &sequence.routing));
    }
    ops.norm(&format!("{layer}.final_layer_norm"), x, &ops.dropout(update))
}

//! The network, written once: BART with low-rank weights for each file type.
//! A backend either computes it with libtorch or records it as an ONNX graph.

use gitmsg::model::manifest::Shape;

pub const EMBEDDING: &str = "shared.weight";
pub const OUTPUT_BIAS: &str = "final_logits_bias";

/// Weights are named as in Hugging Face's BART. Activations are `[batch, tokens, width]`.
pub trait Backend {
    type Value;

    fn embed(&self, tokens: &Self::Value) -> Self::Value;
    fn rows(&self, table: &str, indexes: &Self::Value) -> Self::Value;
    fn linear(&self, name: &str, x: &Self::Value) -> Self::Value;
    /// Logits over the vocabulary, normalised to log-probabilities.
    fn predict(&self, x: &Self::Value) -> Self::Value;
    fn norm(&self, name: &str, x: &Self::Value) -> Self::Value;
    fn add(&self, a: &Self::Value, b: &Self::Value) -> Self::Value;
    fn gelu(&self, x: &Self::Value) -> Self::Value;
    /// To `[batch, heads, tokens, width / heads]`.
    fn split_heads(&self, x: &Self::Value) -> Self::Value;
    /// Joins two split values along their tokens.
    fn append(&self, past: &Self::Value, new: &Self::Value) -> Self::Value;
    fn attend(&self, query: &Self::Value, to: &Keyed<Self::Value>, mask: Option<&Self::Value>)
    -> Self::Value;
    /// Attention to the encoder's output, which all beams of a search share.
    fn attend_memory(
        &self,
        query: &Self::Value,
        to: &Keyed<Self::Value>,
        mask: Option<&Self::Value>,
    ) -> Self::Value {
        self.attend(query, to, mask)
    }
    /// `((x · down) * gates) · up`, with matrices `2 * site` and `2 * site + 1` of the types' weights.
    fn low_rank(&self, site: usize, x: &Self::Value, routing: &Routing<Self::Value>) -> Self::Value;
}

/// Keys and values, split into heads.
pub struct Keyed<V> {
    pub keys: V,
    pub values: V,
}

pub struct Routing<V> {
    /// The weights of several types side by side: `[matrices, types * rank, width]`.
    pub types: V,
    /// For each token, ones at its own type's ranks and zeros elsewhere.
    pub gates: V,
}

pub struct Sequence<V> {
    pub tokens: V,
    pub positions: V,
    pub routing: Routing<V>,
    /// Added to the scores of self-attention.
    pub mask: Option<V>,
}

pub struct Network<B> {
    pub backend: B,
    pub shape: Shape,
}

impl<B: Backend> Network<B> {
    /// The input as each decoder layer will attend to it, so that it is projected only once.
    pub fn encode(&self, input: &Sequence<B::Value>) -> Vec<Keyed<B::Value>> {
        let mut x = self.embed("encoder", input);
        for index in 0..self.shape.encoder_layers {
            let layer = format!("encoder.layers.{index}");
            x = self.self_attention(&layer, &x, input, None).0;
            x = self.feed_forward(&layer, &x, index.checked_sub(self.shape.shared_layers()), input);
        }
        (0..self.shape.decoder_layers)
            .map(|index| self.project(&format!("decoder.layers.{index}.encoder_attn"), &x))
            .collect()
    }

    /// Log-probabilities after each token, and the keys and values to pass as `past` next time.
    pub fn decode(
        &self,
        output: &Sequence<B::Value>,
        past: &[Keyed<B::Value>],
        memory: &[Keyed<B::Value>],
        memory_mask: Option<&B::Value>,
    ) -> (B::Value, Vec<Keyed<B::Value>>) {
        let first_site = self.shape.encoder_layers - self.shape.shared_layers();
        let mut x = self.embed("decoder", output);
        let mut present = Vec::new();
        for (index, memory) in memory.iter().enumerate() {
            let layer = format!("decoder.layers.{index}");
            let (attended, keyed) = self.self_attention(&layer, &x, output, past.get(index));
            present.push(keyed);
            let name = format!("{layer}.encoder_attn");
            let query = self.backend.linear(&format!("{name}.q_proj"), &attended);
            x = self.close_attention(
                &name,
                &attended,
                &self.backend.attend_memory(&query, memory, memory_mask),
            );
            x = self.feed_forward(&layer, &x, Some(first_site + index), output);
        }
        (self.backend.predict(&x), present)
    }

    fn embed(&self, part: &str, sequence: &Sequence<B::Value>) -> B::Value {
        let ops = &self.backend;
        let positions = ops.rows(&format!("{part}.embed_positions.weight"), &sequence.positions);
        ops.norm(&format!("{part}.layernorm_embedding"), &ops.add(&ops.embed(&sequence.tokens), &positions))
    }

    fn project(&self, name: &str, x: &B::Value) -> Keyed<B::Value> {
        let split = |part: &str| self.backend.split_heads(&self.backend.linear(&format!("{name}.{part}"), x));
        Keyed { keys: split("k_proj"), values: split("v_proj") }
    }

    fn self_attention(
        &self,
        layer: &str,
        x: &B::Value,
        sequence: &Sequence<B::Value>,
        past: Option<&Keyed<B::Value>>,
    ) -> (B::Value, Keyed<B::Value>) {
        let (ops, name) = (&self.backend, format!("{layer}.self_attn"));
        let mut keyed = self.project(&name, x);
        if let Some(past) = past {
            keyed = Keyed {
                keys: ops.append(&past.keys, &keyed.keys),
                values: ops.append(&past.values, &keyed.values),
            };
        }
        let attended = ops.attend(&ops.linear(&format!("{name}.q_proj"), x), &keyed, sequence.mask.as_ref());
        (self.close_attention(&name, x, &attended), keyed)
    }

    fn close_attention(&self, name: &str, x: &B::Value, attended: &B::Value) -> B::Value {
        let ops = &self.backend;
        ops.norm(
            &format!("{name}_layer_norm"),
            &ops.add(x, &ops.linear(&format!("{name}.out_proj"), attended)),
        )
    }

    fn feed_forward(
        &self,
        layer: &str,
        x: &B::Value,
        site: Option<usize>,
        sequence: &Sequence<B::Value>,
    ) -> B::Value {
        let ops = &self.backend;
        let mut update =
            ops.linear(&format!("{layer}.fc2"), &ops.gelu(&ops.linear(&format!("{layer}.fc1"), x)));
        if let Some(site) = site {
            update = ops.add(&update, &ops.low_rank(site, x, &sequence.routing));
        }
        ops.norm(&format!("{layer}.final_layer_norm"), &ops.add(x, &update))
    }
}

//! The networks, each written once. A backend either computes them with libtorch or records them
//! as ONNX graphs.

mod bart;
pub mod gru;

use gitmsg::model::manifest::{Architecture, Shape};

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
    /// The layer norm of `x + update`.
    fn norm(&self, name: &str, x: &Self::Value, update: &Self::Value) -> Self::Value;
    fn add(&self, a: &Self::Value, b: &Self::Value) -> Self::Value;
    fn gelu(&self, x: &Self::Value) -> Self::Value;
    /// Acts only in training.
    fn dropout(&self, x: Self::Value) -> Self::Value {
        x
    }
    /// To `[batch, heads, tokens, width / heads]`.
    fn split_heads(&self, x: &Self::Value) -> Self::Value;
    /// A split value with none of its tokens.
    fn emptied(&self, x: &Self::Value) -> Self::Value;
    /// Joins two values along an axis.
    fn join(&self, a: &Self::Value, b: &Self::Value, axis: i64) -> Self::Value;
    /// Attention to split keys and values.
    fn attend(&self, query: &Self::Value, to: [&Self::Value; 2], mask: Option<&Self::Value>) -> Self::Value;
    /// Attention among the tokens of an input, from values that are not split.
    fn attend_within(
        &self,
        [query, keys, values]: [&Self::Value; 3],
        mask: Option<&Self::Value>,
    ) -> Self::Value {
        self.attend(query, [&self.split_heads(keys), &self.split_heads(values)], mask)
    }
    /// Runs `read` with the beams of each input as one sequence, so that its memory is never copied.
    fn per_input(&self, x: &Self::Value, read: impl FnOnce(&Self::Value) -> Self::Value) -> Self::Value {
        read(x)
    }
    /// `((x · down) * gates) · up`, with matrices `2 * site` and `2 * site + 1` of the adapters.
    fn low_rank(&self, site: usize, x: &Self::Value, routing: &Routing<Self::Value>) -> Self::Value;
}

pub struct Routing<V> {
    /// The adapters of several file types side by side: `[matrices, types * rank, width]`.
    pub types: V,
    /// For each token, ones at its own type's ranks and zeros elsewhere.
    pub gates: V,
}

pub struct Sequence<V> {
    pub tokens: V,
    pub positions: V,
    pub routing: Routing<V>,
    /// Added to attention scores: it hides an input's padding, or an output's future.
    pub mask: Option<V>,
}

/// What the decoder reads of the input.
pub struct Memory<V> {
    pub values: Vec<V>,
    pub tokens: V,
    pub padding: Option<V>,
}

pub struct Network<B> {
    pub backend: B,
    pub shape: Shape,
}

impl<B: gru::Recurrent> Network<B> {
    /// The values of the memory, and the decoder's first state.
    pub fn encode(&self, input: &Sequence<B::Value>) -> [Vec<B::Value>; 2] {
        match self.shape.architecture {
            Architecture::Bart => bart::encode(self, input),
            Architecture::Gru { .. } => gru::encode(self, input),
        }
    }

    /// Log-probabilities after each token, and the state to pass as `past` next time.
    pub fn decode(
        &self,
        output: &Sequence<B::Value>,
        past: &[B::Value],
        memory: &Memory<B::Value>,
    ) -> (B::Value, Vec<B::Value>) {
        match self.shape.architecture {
            Architecture::Bart => bart::decode(self, output, past, memory),
            Architecture::Gru { .. } => gru::decode(self, output, past, memory),
        }
    }
}

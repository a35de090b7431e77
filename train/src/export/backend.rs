//! The networks' operations, as ONNX operators.

use gitmsg::model::Precision;
use gitmsg::model::manifest::Architecture;

use super::proto::{Attribute, FLOAT, INT64};
use super::recorder::Recorder;
use super::scale_name;
use crate::network::gru::Recurrent;
use crate::network::{Backend, EMBEDDING, OUTPUT_BIAS, Routing};

/// The decoder's input that holds the shape `[inputs, -1, 0]`.
pub const GROUPING: &str = "grouping";

impl Recorder<'_> {
    fn times_transposed(&self, a: &str, b: &str, factor: f32) -> String {
        self.node("FusedMatMul", &[a, b], &[Attribute::int("transB", 1), Attribute::float("alpha", factor)])
    }

    fn times(&self, a: &str, b: &str) -> String {
        self.node("Mul", &[a, b], &[])
    }

    /// `is_uneven` says that some tokens' activations are many times larger than others'.
    fn affine(&self, x: &str, matrix: &str, bias: &str, is_uneven: bool) -> String {
        let (scale, matrix, bias) =
            (self.weight(&scale_name(matrix)), self.weight(matrix), self.weight(bias));
        let product = match (self.precision, is_uneven) {
            (Precision::Float, _) => {
                self.node("MatMul", &[x, &self.times(&self.cast(&matrix, FLOAT), &scale)], &[])
            }
            // The operator has one scale for all its input, which would leave most tokens a few bits.
            (Precision::Integer, true) => {
                let sizes = self.node("Abs", &[x], &[]);
                let peaks = self.node("ReduceMax", &[&sizes], &[Attribute::ints("axes", &[-1])]);
                let level = self.node("Div", &[x, &peaks], &[]);
                self.times(&self.node("DynamicQuantizeMatMul", &[&level, &matrix, &scale], &[]), &peaks)
            }
            (Precision::Integer, false) => {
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
        self.transpose(&self.times(&self.cast(&columns, FLOAT), &scales), &[1, 2, 0])
    }

    fn rows(&self, table: &str, indexes: &String) -> String {
        self.cast(&self.node("Gather", &[&self.weight(table), indexes], &[]), FLOAT)
    }

    fn linear(&self, name: &str, x: &String) -> String {
        self.affine(x, &format!("{name}.weight"), &format!("{name}.bias"), name.contains(".fc"))
    }

    fn predict(&self, x: &String) -> String {
        self.node("LogSoftmax", &[&self.affine(x, EMBEDDING, OUTPUT_BIAS, true)], &[])
    }

    fn norm(&self, name: &str, x: &String, update: &String) -> String {
        let [weight, bias] = ["weight", "bias"].map(|part| self.weight(&format!("{name}.{part}")));
        self.node("LayerNormalization", &[&self.add(x, update), &weight, &bias], &[])
    }

    fn add(&self, a: &String, b: &String) -> String {
        self.node("Add", &[a, b], &[])
    }

    fn gelu(&self, x: &String) -> String {
        self.node("Gelu", &[x], &[])
    }

    fn split_heads(&self, x: &String) -> String {
        self.transpose(&self.shaped("Reshape", x, &[0, 0, self.shape.heads as i64, -1]), &[0, 2, 1, 3])
    }

    fn emptied(&self, x: &String) -> String {
        self.node("Slice", &[x, &self.integers(&[0]), &self.integers(&[0]), &self.integers(&[2])], &[])
    }

    fn join(&self, a: &String, b: &String, axis: i64) -> String {
        self.node("Concat", &[a, b], &[Attribute::int("axis", axis)])
    }

    fn attend(&self, query: &String, [keys, values]: [&String; 2], mask: Option<&String>) -> String {
        let factor = ((self.shape.width / self.shape.heads) as f32).sqrt().recip();
        let mut scores = self.times_transposed(&self.split_heads(query), keys, factor);
        if let Some(mask) = mask {
            scores = self.add(&scores, mask);
        }
        let attended = self.product(&self.node("Softmax", &[&scores], &[]), values);
        self.shaped("Reshape", &self.transpose(&attended, &[0, 2, 1, 3]), &[0, 0, -1])
    }

    fn attend_within(&self, [query, keys, values]: [&String; 3], mask: Option<&String>) -> String {
        if mask.is_some() {
            return self.attend(query, [&self.split_heads(keys), &self.split_heads(values)], mask);
        }
        // Without a mask this operator never writes the scores to memory.
        self.node(
            "MultiHeadAttention",
            &[query, keys, values],
            &[Attribute::int("num_heads", self.shape.heads as i64)],
        )
    }

    fn per_input(&self, x: &String, read: impl FnOnce(&String) -> String) -> String {
        let result = read(&self.node("Reshape", &[x, GROUPING], &[]));
        match self.shape.architecture {
            Architecture::Bart => self.node("Reshape", &[&result, &self.node("Shape", &[x], &[])], &[]),
            // The width may have changed. CUDA leaves sums on shapes to the CPU, so BART does without.
            _ => {
                let rows = self.node("Shape", &[x], &[Attribute::int("end", 2)]);
                self.node("Reshape", &[&result, &self.join(&rows, &self.integers(&[-1]), 0)], &[])
            }
        }
    }

    fn low_rank(&self, site: usize, x: &String, routing: &Routing<String>) -> String {
        let [down, up] = [0, 1].map(|offset| {
            self.node("Gather", &[&routing.types, &self.integer(2 * site as i64 + offset)], &[])
        });
        self.product(&self.times(&self.times_transposed(x, &down, 1.0), &routing.gates), &up)
    }
}

impl Recurrent for Recorder<'_> {
    fn gru(&self, name: &str, x: &String, state: Option<&String>) -> String {
        let [input, hidden, bias] =
            ["input", "state", "bias"].map(|part| self.weight(&format!("{name}.{part}")));
        // ONNX Runtime takes only tokens before rows.
        let swap = |x: &String| self.transpose(x, &[1, 0, 2]);
        let (bias, state) = (self.shaped("Unsqueeze", &bias, &[0]), state.map(swap).unwrap_or_default());
        let attributes = [
            Attribute::int("hidden_size", self.shape.width as i64),
            Attribute::int("linear_before_reset", 1),
        ];
        let outputs = self.node("GRU", &[&swap(x), &input, &hidden, &bias, "", &state], &attributes);
        swap(&self.shaped("Squeeze", &outputs, &[1]))
    }

    fn reverse(&self, x: &String, padding: &String) -> String {
        let axes = self.integers(&[1, 2, 3]);
        let lengths = self.node(
            "ReduceSum",
            &[&self.node("Exp", &[padding], &[]), &axes],
            &[Attribute::int("keepdims", 0)],
        );
        let lengths = self.cast(&self.node("Round", &[&lengths], &[]), INT64);
        self.node(
            "ReverseSequence",
            &[x, &lengths],
            &[Attribute::int("batch_axis", 0), Attribute::int("time_axis", 1)],
        )
    }

    fn token(&self, x: &String, index: i64) -> String {
        self.node("Gather", &[x, &self.integers(&[index])], &[Attribute::int("axis", 1)])
    }

    fn tanh(&self, x: &String) -> String {
        self.node("Tanh", &[x], &[])
    }

    fn pair_sums(&self, queries: &String, keys: &String) -> String {
        self.add(&self.shaped("Unsqueeze", queries, &[2]), &self.shaped("Unsqueeze", keys, &[1]))
    }

    fn weigh(&self, scores: &String, padding: &String) -> String {
        let masked = self.add(&self.shaped("Squeeze", scores, &[3]), &self.shaped("Squeeze", padding, &[1]));
        self.node("Softmax", &[&masked], &[])
    }

    fn product(&self, a: &String, b: &String) -> String {
        self.node("MatMul", &[a, b], &[])
    }

    fn copy(&self, predicted: &String, gate: &String, weights: &String, tokens: &String) -> String {
        let one = |operator: &str, x: &str| self.node(operator, &[x], &[]);
        let written = self.times(&one("Exp", predicted), &one("Sigmoid", &one("Neg", gate)));
        let copied = self.node("Reshape", &[&self.times(weights, &one("Sigmoid", gate)), GROUPING], &[]);
        let places =
            self.node("Expand", &[&self.shaped("Unsqueeze", tokens, &[1]), &one("Shape", &copied)], &[]);
        let attributes = [Attribute::int("axis", 2), Attribute::text("reduction", "add")];
        one(
            "Log",
            &self.per_input(&written, |written| {
                self.node("ScatterElements", &[written, &places, &copied], &attributes)
            }),
        )
    }
}

//! The networks' operations, on libtorch.

use tch::{Kind, Tensor};

use crate::network::gru::Recurrent;
use crate::network::{Backend, EMBEDDING, OUTPUT_BIAS, Routing};
use crate::weights::Tensors;

pub struct Torch<'a> {
    pub tensors: &'a Tensors,
    pub heads: i64,
    pub dropout: f64,
}

impl Torch<'_> {
    fn part(&self, name: &str, part: &str) -> &Tensor {
        &self.tensors[&format!("{name}.{part}")]
    }
}

impl Backend for Torch<'_> {
    type Value = Tensor;

    fn embed(&self, tokens: &Tensor) -> Tensor {
        self.rows(EMBEDDING, tokens)
    }

    fn rows(&self, table: &str, indexes: &Tensor) -> Tensor {
        Tensor::embedding(&self.tensors[table], indexes, -1, false, false)
    }

    fn linear(&self, name: &str, x: &Tensor) -> Tensor {
        x.linear(self.part(name, "weight"), Some(self.part(name, "bias")))
    }

    fn predict(&self, x: &Tensor) -> Tensor {
        x.linear(&self.tensors[EMBEDDING], Some(&self.tensors[OUTPUT_BIAS])).log_softmax(-1, Kind::Float)
    }

    fn norm(&self, name: &str, x: &Tensor, update: &Tensor) -> Tensor {
        let weight = self.part(name, "weight");
        (x + update).layer_norm(weight.size(), Some(weight), Some(self.part(name, "bias")), 1e-5, false)
    }

    fn add(&self, a: &Tensor, b: &Tensor) -> Tensor {
        a + b
    }

    fn gelu(&self, x: &Tensor) -> Tensor {
        x.gelu("none")
    }

    fn dropout(&self, x: Tensor) -> Tensor {
        x.dropout(self.dropout, true)
    }

    fn split_heads(&self, x: &Tensor) -> Tensor {
        x.unflatten(2, [self.heads, -1]).transpose(1, 2)
    }

    fn emptied(&self, x: &Tensor) -> Tensor {
        x.detach().narrow(2, 0, 0)
    }

    fn join(&self, a: &Tensor, b: &Tensor, axis: i64) -> Tensor {
        Tensor::cat(&[a, b], axis)
    }

    fn attend(&self, query: &Tensor, [keys, values]: [&Tensor; 2], mask: Option<&Tensor>) -> Tensor {
        let query = self.split_heads(query);
        // On the CPU, libtorch's fused attention makes a bf16 step a fifth slower.
        let attended = if query.device().is_cuda() {
            Tensor::scaled_dot_product_attention(&query, keys, values, mask, 0.0, false, None, false)
        } else {
            let mut scores = (&query / (query.size()[3] as f64).sqrt()).matmul(&keys.transpose(2, 3));
            if let Some(mask) = mask {
                scores += mask;
            }
            scores.softmax(-1, None).matmul(values)
        };
        attended.transpose(1, 2).flatten(2, 3)
    }

    fn low_rank(&self, site: usize, x: &Tensor, routing: &Routing<Tensor>) -> Tensor {
        let [down, up] = [0, 1].map(|offset| routing.types.get(2 * site as i64 + offset));
        (x.matmul(&down.tr()) * &routing.gates).matmul(&up)
    }
}

impl Recurrent for Torch<'_> {
    fn gru(&self, name: &str, x: &Tensor, state: Option<&Tensor>) -> Tensor {
        let [input, hidden, bias] = ["input", "state", "bias"].map(|part| self.part(name, part));
        let biases = bias.chunk(2, 0);
        let stored = [input.get(0), hidden.get(0), biases[0].shallow_clone(), biases[1].shallow_clone()];
        // ONNX has the update gate first and libtorch the reset gate. cuDNN wants all in one buffer.
        let gates = stored.iter().flat_map(|weight| [1, 0, 2].map(|gate| weight.view([3, -1]).get(gate)));
        let buffer = Tensor::cat(&gates.collect::<Vec<_>>(), 0);
        let parts = buffer.split_with_sizes(stored.each_ref().map(|weight| weight.numel() as i64), 0);
        let parts: Vec<Tensor> =
            parts.iter().zip(&stored).map(|(part, weight)| part.view_as(weight)).collect();
        let zeros = || Tensor::zeros([1, x.size()[0], hidden.size()[2]], (x.kind(), x.device()));
        let state = state.map_or_else(zeros, |state| state.transpose(0, 1).contiguous());
        x.gru(&state, &parts, true, 1, 0.0, true, false, true).0
    }

    fn reverse(&self, x: &Tensor, padding: &Tensor) -> Tensor {
        let lengths = padding.flatten(1, 3).eq(0).sum_dim_intlist(1, true, Kind::Int64);
        let positions = Tensor::arange(x.size()[1], (Kind::Int64, x.device()));
        let order = (&lengths - 1_i64 - &positions).where_self(&positions.lt_tensor(&lengths), &positions);
        x.gather(1, &order.unsqueeze(2).expand_as(x), false)
    }

    fn token(&self, x: &Tensor, index: i64) -> Tensor {
        x.narrow(1, index, 1)
    }

    fn tanh(&self, x: &Tensor) -> Tensor {
        x.tanh()
    }

    fn pair_sums(&self, queries: &Tensor, keys: &Tensor) -> Tensor {
        queries.unsqueeze(2) + keys.unsqueeze(1)
    }

    fn weigh(&self, scores: &Tensor, padding: &Tensor) -> Tensor {
        (scores.squeeze_dim(3) + padding.squeeze_dim(1)).softmax(-1, None)
    }

    fn product(&self, a: &Tensor, b: &Tensor) -> Tensor {
        a.matmul(b)
    }

    fn copy(&self, predicted: &Tensor, gate: &Tensor, weights: &Tensor, tokens: &Tensor) -> Tensor {
        let written = predicted.exp() * gate.neg().sigmoid();
        let mixed =
            written.scatter_add(2, &tokens.unsqueeze(1).expand_as(weights), &(weights * gate.sigmoid()));
        // A probability that rounds to zero would make the gradient infinite.
        mixed.clamp_min(1e-30).log()
    }
}

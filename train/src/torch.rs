//! Computes the network with libtorch.

use gitmsg::model::manifest::Shape;
use gitmsg::route::Route;
use gitmsg::vocabulary::{DECODER_START, PAD, Token};
use tch::{Device, Kind, Tensor};

use crate::data::Encoded;
use crate::network::{Backend, EMBEDDING, Keyed, Network, OUTPUT_BIAS, Routing, Sequence};
use crate::weights::{Tensors, type_name};

/// Lengths are rounded up to this, because oneDNN compiles a kernel for each new shape.
const LENGTH_STEP: usize = 8;
const MASKED: f64 = -1e9;

pub struct Torch<'a> {
    tensors: &'a Tensors,
    heads: i64,
}

/// The best device and the number type to compute in. Emulated bf16 is slower than fp32.
pub fn hardware() -> (Device, Kind) {
    let device = Device::cuda_if_available();
    #[cfg(target_arch = "x86_64")]
    let cpu_has_bf16 = std::arch::is_x86_feature_detected!("avx512bf16");
    #[cfg(not(target_arch = "x86_64"))]
    let cpu_has_bf16 = false;
    (device, if device.is_cuda() || cpu_has_bf16 { Kind::BFloat16 } else { Kind::Float })
}

/// Log-probabilities `[example, position, token]`, where position 0 predicts each target's first token.
pub fn log_probabilities(tensors: &Tensors, shape: Shape, batch: &[Encoded]) -> Tensor {
    let (device, kind) = (tensors[EMBEDDING].device(), tensors[EMBEDDING].kind());
    let types = Tensor::cat(&Route::ALL.map(|route| &tensors[&type_name(route)]), 1);
    let owners = Tensor::arange((Route::ALL.len() * shape.rank) as i64, (Kind::Int64, device))
        .floor_divide_scalar(shape.rank as i64);
    let number = |route: &Option<Route>| route.map_or(-1, |route| route as i64);
    let sequence = |tokens: Tensor, routes: Tensor, blocked: Tensor| Sequence {
        positions: Tensor::arange(tokens.size()[1], (Kind::Int64, device)),
        tokens,
        routing: Routing {
            types: types.shallow_clone(),
            gates: routes.unsqueeze(-1).eq_tensor(&owners).to_kind(kind),
        },
        mask: Some(blocked.to_kind(kind) * MASKED),
    };

    let tokens = padded(batch.iter().map(|example| wide(&example.input.tokens)), PAD.into(), device);
    let routes =
        padded(batch.iter().map(|example| example.input.routes.iter().map(number).collect()), -1, device);
    let padding = tokens.eq(i64::from(PAD)).unsqueeze(1).unsqueeze(1);
    let input = sequence(tokens, routes, padding);

    let read =
        |example: &Encoded| wide(&[&DECODER_START, &example.target[..example.target.len() - 1]].concat());
    let tokens = padded(batch.iter().map(read), PAD.into(), device);
    let length = tokens.size()[1];
    let leads: Vec<i64> = batch.iter().map(|example| number(&example.input.lead)).collect();
    let future = Tensor::ones([length, length], (Kind::Bool, device)).triu(1);
    let output = sequence(tokens, Tensor::from_slice(&leads).to(device).unsqueeze(1), future);

    let network = Network { backend: Torch { tensors, heads: shape.heads as i64 }, shape };
    let predicted = network.decode(&output, &[], &network.encode(&input), input.mask.as_ref()).0;
    predicted.slice(1, DECODER_START.len() as i64 - 1, None, 1)
}

/// The summed negative log-likelihood of the targets.
pub fn loss(tensors: &Tensors, shape: Shape, batch: &[Encoded]) -> Tensor {
    let predicted = log_probabilities(tensors, shape, batch);
    let targets = padded(batch.iter().map(|example| wide(&example.target)), PAD.into(), predicted.device());
    let targets = targets.slice(1, 0, predicted.size()[1], 1);
    let chosen = predicted.gather(2, &targets.unsqueeze(2), false).squeeze_dim(2);
    -(chosen * targets.ne(i64::from(PAD))).sum(Kind::Float)
}

fn wide(tokens: &[Token]) -> Vec<i64> {
    tokens.iter().map(|&token| token.into()).collect()
}

fn padded(rows: impl Iterator<Item = Vec<i64>>, filler: i64, device: Device) -> Tensor {
    let mut rows: Vec<Vec<i64>> = rows.collect();
    let length = rows.iter().map(Vec::len).max().unwrap_or(0).next_multiple_of(LENGTH_STEP);
    rows.iter_mut().for_each(|row| row.resize(length, filler));
    Tensor::from_slice2(&rows).to(device)
}

impl Torch<'_> {
    fn pair(&self, name: &str) -> (&Tensor, &Tensor) {
        (&self.tensors[&format!("{name}.weight")], &self.tensors[&format!("{name}.bias")])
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
        let (weight, bias) = self.pair(name);
        x.linear(weight, Some(bias))
    }

    fn predict(&self, x: &Tensor) -> Tensor {
        x.linear(&self.tensors[EMBEDDING], Some(&self.tensors[OUTPUT_BIAS])).log_softmax(-1, Kind::Float)
    }

    fn norm(&self, name: &str, x: &Tensor) -> Tensor {
        let (weight, bias) = self.pair(name);
        x.layer_norm(weight.size(), Some(weight), Some(bias), 1e-5, false)
    }

    fn add(&self, a: &Tensor, b: &Tensor) -> Tensor {
        a + b
    }

    fn gelu(&self, x: &Tensor) -> Tensor {
        x.gelu("none")
    }

    fn split_heads(&self, x: &Tensor) -> Tensor {
        x.unflatten(2, [self.heads, -1]).transpose(1, 2)
    }

    fn append(&self, past: &Tensor, new: &Tensor) -> Tensor {
        Tensor::cat(&[past, new], 2)
    }

    /// Spelt out because libtorch's fused attention makes a bf16 step on the CPU a fifth slower.
    fn attend(&self, query: &Tensor, to: &Keyed<Tensor>, mask: Option<&Tensor>) -> Tensor {
        let query = self.split_heads(query);
        let mut scores = (&query / (query.size()[3] as f64).sqrt()).matmul(&to.keys.transpose(2, 3));
        if let Some(mask) = mask {
            scores += mask;
        }
        scores.softmax(-1, None).matmul(&to.values).transpose(1, 2).flatten(2, 3)
    }

    fn low_rank(&self, site: usize, x: &Tensor, routing: &Routing<Tensor>) -> Tensor {
        let [down, up] = [0, 1].map(|offset| routing.types.get(2 * site as i64 + offset));
        (x.matmul(&down.tr()) * &routing.gates).matmul(&up)
    }
}

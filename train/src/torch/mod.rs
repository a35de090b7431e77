//! Computes a network on a batch with libtorch.

mod backend;
mod preference;

use gitmsg::change::file_type::FileType;
use gitmsg::model::manifest::{Architecture, Shape};
use gitmsg::model::runtime::MASKED;
use gitmsg::model::vocabulary::{DECODER_START, PAD, Token};
use tch::{Device, Kind, Tensor};

use crate::data::Encoded;
use crate::network::{EMBEDDING, Memory, Network, Routing, Sequence};
use crate::weights::{Tensors, adapter_name};
use backend::Torch;

/// Lengths are rounded up to this: oneDNN compiles a kernel for each new shape, and CUDA's attention
/// wants its masks aligned.
const LENGTH_STEP: usize = 8;

/// The best device and the number type to compute in. Emulated bf16 is slower than fp32, and the
/// fast GRU kernels have none.
pub fn hardware(shape: Shape) -> (Device, Kind) {
    let device = Device::cuda_if_available();
    #[cfg(target_arch = "x86_64")]
    let cpu_has_bf16 = std::arch::is_x86_feature_detected!("avx512bf16");
    #[cfg(not(target_arch = "x86_64"))]
    let cpu_has_bf16 = false;
    let has_bf16 = (device.is_cuda() || cpu_has_bf16) && shape.architecture == Architecture::Bart;
    (device, if has_bf16 { Kind::BFloat16 } else { Kind::Float })
}

/// What the decoder reads: each example's target, and then all reviewed ones, with their examples' numbers.
fn rows<'a>(batch: &[&'a Encoded]) -> (Vec<i64>, Vec<&'a [Token]>) {
    let examples = || (0..).zip(batch);
    let reviewed =
        examples().flat_map(|(at, example)| example.reviewed.iter().map(move |one| (at, &one.target[..])));
    examples().map(|(at, example)| (at, &example.target[..])).chain(reviewed).unzip()
}

/// Log-probabilities `[row, position, token]`, where position 0 predicts each target's first token.
pub fn log_probabilities(tensors: &Tensors, shape: Shape, batch: &[&Encoded], dropout: f64) -> Tensor {
    let (device, kind) = (tensors[EMBEDDING].device(), tensors[EMBEDDING].kind());
    let number = |file_type: Option<FileType>| file_type.map_or(-1, |file_type| file_type as i64);
    // All copies to the device come first, since each waits for the work before it.
    let tokens = padded(batch.iter().map(|example| wide(&example.tokens)), PAD.into(), device);
    let file_types =
        padded(batch.iter().map(|example| example.file_types().map(number).collect()), -1, device);
    let (examples, targets) = rows(batch);
    let read = |target: &&[Token]| wide(&[&DECODER_START, &target[..target.len() - 1]].concat());
    let written = padded(targets.iter().map(read), PAD.into(), device);
    let examples = Tensor::from_slice(&examples).to(device);
    // Each input is encoded once, however many rows read it.
    let for_rows = |value: &Tensor| match targets.len() == batch.len() {
        true => value.shallow_clone(),
        false => value.index_select(0, &examples),
    };
    let leads =
        Tensor::from_slice(&Vec::from_iter(batch.iter().map(|example| number(example.lead)))).to(device);

    let types = Tensor::cat(&FileType::ALL.map(|file_type| &tensors[&adapter_name(file_type)]), 1);
    let owners = Tensor::arange((FileType::ALL.len() * shape.rank) as i64, (Kind::Int64, device))
        .floor_divide_scalar(shape.rank as i64);
    let sequence = |tokens: &Tensor, file_types: Tensor, blocked: Tensor| Sequence {
        positions: Tensor::arange(tokens.size()[1], (Kind::Int64, device)),
        tokens: tokens.shallow_clone(),
        routing: Routing {
            types: types.shallow_clone(),
            gates: file_types.unsqueeze(-1).eq_tensor(&owners).to_kind(kind),
        },
        mask: Some(blocked.to_kind(kind) * f64::from(MASKED)),
    };
    let input = sequence(&tokens, file_types, tokens.eq(i64::from(PAD)).unsqueeze(1).unsqueeze(1));
    let future = Tensor::ones([written.size()[1]; 2], (Kind::Bool, device)).triu(1);
    let output = sequence(&written, for_rows(&leads).unsqueeze(1), future);

    let network = Network { backend: Torch { tensors, heads: shape.heads as i64, dropout }, shape };
    let [values, state] = network.encode(&input).map(|values| Vec::from_iter(values.iter().map(for_rows)));
    let memory = Memory { values, tokens: for_rows(&tokens), padding: input.mask.as_ref().map(for_rows) };
    let predicted = network.decode(&output, &state, &memory).0;
    predicted.slice(1, DECODER_START.len() as i64 - 1, None, 1)
}

/// Sums over a batch.
pub struct Loss {
    /// The negative log-likelihood of the targets.
    pub targets: Tensor,
    /// That, and the losses on reviewed subjects.
    pub total: Tensor,
}

pub fn loss(tensors: &Tensors, shape: Shape, batch: &[&Encoded], dropout: f64, verdicts: [Token; 4]) -> Loss {
    let targets = padded(rows(batch).1.into_iter().map(wide), PAD.into(), tensors[EMBEDDING].device());
    let predicted = log_probabilities(tensors, shape, batch, dropout);
    let targets = targets.slice(1, 0, predicted.size()[1], 1);
    let chosen = predicted.gather(2, &targets.unsqueeze(2), false).squeeze_dim(2);
    let likelihoods = (chosen * targets.ne(i64::from(PAD))).sum_dim_intlist(1, false, Kind::Float);
    let reviewed = |value: &Tensor| value.slice(0, batch.len() as i64, None, 1);
    let targets = -likelihoods.narrow(0, 0, batch.len() as i64).sum(Kind::Float);
    if batch.iter().all(|example| example.reviewed.is_empty()) {
        return Loss { total: targets.shallow_clone(), targets };
    }
    let expected = predicted.index_select(2, &Tensor::from_slice(&wide(&verdicts)).to(predicted.device()));
    let total = &targets
        + preference::ranking(batch, &reviewed(&likelihoods))
        + preference::verdicts(batch, &reviewed(&expected));
    Loss { targets, total }
}

fn wide(tokens: &[Token]) -> Vec<i64> {
    tokens.iter().map(|&token| token.into()).collect()
}

fn padded(rows: impl Iterator<Item = Vec<i64>>, filler: i64, device: Device) -> Tensor {
    let mut rows: Vec<Vec<i64>> = rows.collect();
    let length = rows.iter().map(Vec::len).max().unwrap_or(0).next_multiple_of(LENGTH_STEP);
    rows.iter_mut().for_each(|row| row.resize(length, filler));
    Tensor::from_slice(&rows.concat()).view([-1, length as i64]).to(device)
}

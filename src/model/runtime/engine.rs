//! Runs a model's encoder once and its decoder step by step. The graphs name their own memory and
//! state, so any architecture runs here, and those values never leave the device.

use std::collections::BTreeSet;

use anyhow::{Context, Result, ensure};
use ort::memory::{AllocationDevice, AllocatorType, MemoryInfo, MemoryType};
use ort::session::{IoBinding, Session};
use ort::value::{DynValue, Tensor};

use super::opening::Opening;
use super::{Device, Packing, Workload, open};
use crate::change::file_type::FileType;
use crate::model::input::Input;
use crate::model::manifest::{Architecture, OLDEST_RUNNABLE};
use crate::model::vocabulary::{PAD, Token};
use crate::model::{Model, Precision};

const PREDICTED: &str = "log_probabilities";
/// Added to the attention score of what must not be seen.
pub const MASKED: f32 = -1e9;
const CUDA_BATCH: usize = 64;
/// Prepacking weights costs time at load. The encoder runs once a draft, so it gains only from this many drafts.
const DRAFTS_WORTH_PACKING: usize = 8;

pub struct Engine {
    encoder: Session,
    decoder: Opening,
    device: Device,
}

/// The decoder's state for a batch of inputs. Each input has an equal share of the rows.
pub struct Decoder<'a> {
    session: &'a mut Session,
    binding: IoBinding,
    device: Device,
    /// For each input, the gates that select the adapter of its most important file.
    gates: Vec<Vec<f32>>,
    length: usize,
}

impl Engine {
    /// For one draft on the CPU the decoder may still be opening on return, so that the encoder can run meanwhile.
    pub fn load(model: &Model, device: Device, precision: Precision, workload: Workload) -> Result<Self> {
        let folder = model.folder.display();
        ensure!(
            model.manifest.format >= OLDEST_RUNNABLE,
            "the graphs in {folder} are of an earlier format; renew them with `gitmsg train --from {folder} --steps 0 --out {folder}`"
        );
        let is_bart = model.manifest.shape.architecture == Architecture::Bart;
        ensure!(
            is_bart || device == Device::Cpu,
            "a GRU model drafts only on the CPU; leave the device at auto"
        );
        let (graph, manifest) = (model.folder.join(precision.graph("decoder")), model.manifest.clone());
        let mut decoder = Opening::start(move || open(&graph, &manifest, device, Packing::Ahead));
        let graph = model.folder.join(precision.graph("encoder"));
        let packing = if workload.drafts >= DRAFTS_WORTH_PACKING { Packing::Ahead } else { Packing::OnUse };
        let encoder = open(&graph, &model.manifest, device, packing);
        // Callers fall back to the CPU if CUDA fails, and must learn of that here.
        if encoder.is_err() || device == Device::Cuda || workload.drafts > 1 {
            decoder.wait()?;
        }
        Ok(Self { encoder: encoder?, decoder, device })
    }

    /// Waits for the decoder, and fails if it did not open.
    pub(crate) fn ensure_open(&mut self) -> Result<()> {
        self.decoder.wait().map(drop)
    }

    /// How many inputs to encode at once. The integer graphs take one, which spares them a mask.
    pub fn batch(&self) -> usize {
        if self.device == Device::Cuda { CUDA_BATCH } else { 1 }
    }

    pub fn encode(&mut self, model: &Model, inputs: &[Input]) -> Result<Decoder<'_>> {
        let (rows, length) = (inputs.len(), inputs.iter().map(|input| input.tokens.len()).max().unwrap_or(0));
        let places = || inputs.iter().flat_map(|input| (0..length).map(move |at| (input, at)));
        let tokens = wide([rows, length], places().map(|(input, at)| *input.tokens.get(at).unwrap_or(&PAD)))?;
        let padding = places().map(|(input, at)| if at < input.tokens.len() { 0.0 } else { MASKED });
        let padding = Tensor::from_array(([rows, 1, 1, length], padding.collect::<Vec<f32>>()))?;
        let file_types: Vec<_> =
            places().map(|(input, at)| input.file_types.get(at).copied().flatten()).collect();
        let (types, gates) = routing(model, &file_types)?;

        let mut encoding = self.encoder.create_binding()?;
        encoding.bind_input("tokens", &tokens)?;
        encoding.bind_input("positions", &wide([length], 0..length as u32)?)?;
        encoding.bind_input("padding", &padding)?;
        encoding.bind_input("types", &types)?;
        encoding
            .bind_input("gates", &Tensor::from_array(([rows, length, gates[0].len()], gates.concat()))?)?;
        let memory = run(&mut self.encoder, &mut encoding, self.device)?;

        let session = self.decoder.wait()?;
        let (types, gates) = routing(model, &inputs.iter().map(|input| input.lead).collect::<Vec<_>>())?;
        let mut binding = session.create_binding()?;
        binding.bind_input("source", &tokens)?;
        binding.bind_input("padding", &padding)?;
        binding.bind_input("types", &types)?;
        binding.bind_input("grouping", &Tensor::from_array(([3], vec![rows as i64, -1, 0]))?)?;
        hand_over(memory, &mut binding)?;
        Ok(Decoder { session, binding, device: self.device, gates, length: 0 })
    }
}

impl Decoder<'_> {
    /// Row `i` continues the last step's row `parents[i]` with its equal share of `tokens`.
    /// At first there is one row for each input. Returns log-probabilities as `[row, token, vocabulary]`.
    pub fn step(&mut self, parents: &[usize], tokens: &[Token]) -> Result<Vec<f32>> {
        let (rows, count, length) = (parents.len(), tokens.len() / parents.len(), self.length);
        let future = (0..count).flat_map(|query| {
            (0..length + count).map(move |key| if key > length + query { MASKED } else { 0.0 })
        });
        let gates: Vec<f32> =
            self.gates.iter().flat_map(|gates| gates.repeat(rows / self.gates.len())).collect();
        let binding = &mut self.binding;
        binding.bind_input("tokens", &wide([rows, count], tokens.iter().copied())?)?;
        binding.bind_input("positions", &wide([count], (length as u32..).take(count))?)?;
        binding.bind_input("parents", &wide([rows], parents.iter().map(|&parent| parent as u32))?)?;
        binding.bind_input(
            "future",
            &Tensor::from_array(([count, length + count], future.collect::<Vec<_>>()))?,
        )?;
        binding.bind_input("gates", &Tensor::from_array(([rows, 1, gates.len() / rows], gates))?)?;
        self.length += count;
        hand_over(run(self.session, binding, self.device)?, binding)?.context("the decoder predicts nothing")
    }
}

fn run(session: &mut Session, binding: &mut IoBinding, device: Device) -> Result<Vec<(String, DynValue)>> {
    // An output that stayed bound would have to keep its shape.
    binding.clear_outputs();
    for output in session.outputs() {
        let stays = device == Device::Cuda && output.name() != PREDICTED;
        let place = if stays { AllocationDevice::CUDA } else { AllocationDevice::CPU };
        let memory = MemoryInfo::new(place, 0, AllocatorType::Device, MemoryType::Default)?;
        binding.bind_output_to_device(output.name(), &memory)?;
    }
    Ok(session.run_binding(binding)?.into_iter().map(|(name, value)| (name.to_owned(), value)).collect())
}

/// Makes memory and state the decoder's next inputs, and returns the prediction if there is one.
fn hand_over(outputs: Vec<(String, DynValue)>, binding: &mut IoBinding) -> Result<Option<Vec<f32>>> {
    let mut predicted = None;
    for (name, value) in outputs {
        if name == PREDICTED {
            predicted = Some(value.try_extract_tensor::<f32>()?.1.to_vec());
        } else {
            binding.bind_input(name.replace("present", "past"), &value)?;
        }
    }
    Ok(predicted)
}

fn wide<const N: usize>(shape: [usize; N], values: impl Iterator<Item = u32>) -> Result<Tensor<i64>> {
    Ok(Tensor::from_array((shape, values.map(i64::from).collect::<Vec<_>>()))?)
}

/// The adapters of the `file_types` side by side, and for each entry the gates that select its own adapter.
fn routing(model: &Model, file_types: &[Option<FileType>]) -> Result<(Tensor<f32>, Vec<Vec<f32>>)> {
    let [matrices, rank, width] = model.manifest.shape.adapter_dimensions();
    let present: Vec<FileType> =
        BTreeSet::from_iter(file_types.iter().flatten().copied()).into_iter().collect();
    let weights = present.iter().map(|&file_type| model.adapter(file_type)).collect::<Result<Vec<_>>>()?;
    // With no type at all there is still one, of zeros, which keeps the tensors from being empty.
    let ranks = rank * present.len().max(1);
    let blocks = (0..matrices).flat_map(|matrix| {
        weights.iter().map(move |weights| &weights[matrix * rank * width..][..rank * width])
    });
    let mut types = blocks.collect::<Vec<_>>().concat();
    types.resize(matrices * ranks * width, 0.0);
    let gates = |file_type: &Option<FileType>| {
        (0..ranks)
            .map(|at| f32::from(file_type.is_some_and(|file_type| present[at / rank] == file_type)))
            .collect()
    };
    Ok((Tensor::from_array(([matrices, ranks, width], types))?, file_types.iter().map(gates).collect()))
}

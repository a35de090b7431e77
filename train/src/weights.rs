//! A network's weights during training, and their safetensors form.

use std::collections::{BTreeMap, HashMap};

use anyhow::{Context, Result};
use gitmsg::change::file_type::FileType;
use gitmsg::model::manifest::{FORMAT, INPUT_POSITIONS, Manifest, Shape};
use gitmsg::model::vocabulary::Vocabulary;
use safetensors::tensor::TensorView;
use safetensors::{Dtype, SafeTensors};
use tch::{Device, Kind, Tensor};

pub type Tensors = BTreeMap<String, Tensor>;

const KINDS: [(Dtype, Kind); 4] = [
    (Dtype::F32, Kind::Float),
    (Dtype::F16, Kind::Half),
    (Dtype::BF16, Kind::BFloat16),
    (Dtype::I8, Kind::Int8),
];

pub struct Weights {
    /// In fp32. The shared network's, and each file type's adapter.
    pub tensors: Tensors,
    /// The lines of the vocabulary file.
    pub pieces: Vec<String>,
    pub manifest: Manifest,
}

impl Weights {
    /// An untrained model: the shared network's `tensors`, and adapters that do not change it yet.
    pub fn new(base_model: &str, shape: Shape, mut tensors: Tensors, pieces: Vec<String>) -> Self {
        let mut rng = fastrand::Rng::with_seed(0);
        for file_type in FileType::ALL {
            let matrices = random(&mut rng, &shape.adapter_dimensions()) / (shape.width as f64).sqrt();
            // Every second one is an up matrix.
            let _ = matrices.slice(0, 1, None, 2).zero_();
            tensors.insert(adapter_name(file_type), matrices);
        }
        let manifest = Manifest {
            format: FORMAT,
            id: String::new(),
            base_model: base_model.to_owned(),
            shape,
            input_tokens: INPUT_POSITIONS,
            input_format: Default::default(),
            has_narrow_weights: true,
            without: Vec::new(),
            examples_seen: 0,
            training_minutes: 0.0,
            repositories: Vec::new(),
            ranker: None,
        };
        Self { tensors, pieces, manifest }
    }

    pub fn vocabulary(&self) -> Result<Vocabulary> {
        Vocabulary::parse(self.pieces.iter().map(String::as_str))
    }

    pub fn adapter_values(&self, file_type: FileType) -> Result<Vec<f32>> {
        Ok(self.tensors[&adapter_name(file_type)].flatten(0, -1).to(Device::Cpu).try_into()?)
    }
}

/// Evenly spread from -1 to 1.
pub fn random(rng: &mut fastrand::Rng, size: &[usize]) -> Tensor {
    let values: Vec<f32> = (0..size.iter().product()).map(|_| 2.0 * rng.f32() - 1.0).collect();
    Tensor::from_slice(&values).reshape(Vec::from_iter(size.iter().map(|&length| length as i64)))
}

pub const ADAPTER_PREFIX: &str = "types.";
/// The rank of each adapter's matrices.
pub const RANK: usize = 8;

pub fn adapter_name(file_type: FileType) -> String {
    format!("{ADAPTER_PREFIX}{}", file_type.name())
}

pub fn deserialize(bytes: &[u8]) -> Result<Tensors> {
    let load = |(name, view): (String, TensorView)| {
        let kind = KINDS
            .iter()
            .find(|(dtype, _)| *dtype == view.dtype())
            .with_context(|| format!("{name} has the unsupported type {}", view.dtype()))?
            .1;
        let size: Vec<i64> = view.shape().iter().map(|&length| length as i64).collect();
        Ok((name, Tensor::f_from_data_size(view.data(), &size, kind)?))
    };
    SafeTensors::deserialize(bytes)?.tensors().into_iter().map(load).collect()
}

pub fn serialize<'a>(
    tensors: impl IntoIterator<Item = (String, &'a Tensor)>,
    metadata: Option<HashMap<String, String>>,
) -> Result<Vec<u8>> {
    let tensors: Vec<(String, Tensor)> =
        tensors.into_iter().map(|(name, tensor)| (name, tensor.to(Device::Cpu).contiguous())).collect();
    let mut views = Vec::new();
    for (name, tensor) in &tensors {
        let dtype = KINDS
            .iter()
            .find(|(_, kind)| *kind == tensor.kind())
            .with_context(|| format!("cannot save {name}"))?
            .0;
        // SAFETY: the tensor is contiguous, in main memory, and outlives the view.
        let bytes = unsafe {
            std::slice::from_raw_parts(
                tensor.data_ptr().cast(),
                tensor.numel() * tensor.kind().elt_size_in_bytes(),
            )
        };
        views.push((
            name,
            TensorView::new(dtype, tensor.size().iter().map(|&length| length as usize).collect(), bytes)?,
        ));
    }
    Ok(safetensors::serialize(views, metadata)?)
}

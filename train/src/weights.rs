//! A network in the trainer's hands, and its safetensors form.

use std::collections::{BTreeMap, HashMap};

use anyhow::{Context, Result};
use gitmsg::model::manifest::Manifest;
use gitmsg::route::Route;
use gitmsg::vocabulary::Vocabulary;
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
    /// In fp32. The shared network's, and one for each file type.
    pub tensors: Tensors,
    /// The lines of the vocabulary file.
    pub pieces: Vec<String>,
    pub manifest: Manifest,
}

impl Weights {
    pub fn vocabulary(&self) -> Result<Vocabulary> {
        Vocabulary::parse(self.pieces.iter().map(String::as_str))
    }

    pub fn type_values(&self, route: Route) -> Result<Vec<f32>> {
        Ok(self.tensors[&type_name(route)].flatten(0, -1).to(Device::Cpu).try_into()?)
    }
}

pub const TYPE_PREFIX: &str = "types.";

pub fn type_name(route: Route) -> String {
    format!("{TYPE_PREFIX}{}", route.name())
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

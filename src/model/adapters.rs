//! Each file type has a LoRA adapter: a few low-rank matrices that adjust the shared network for that type.
//! It is stored as a small safetensors file, which names the network that it belongs to.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use half::f16;
use safetensors::tensor::TensorView;
use safetensors::{Dtype, SafeTensors};

use super::manifest::Manifest;
use super::storage;
use crate::change::file_type::FileType;
use crate::change::text::cut;

const TENSOR: &str = "weights";
const OWNER: &str = "model";
const ID_BYTES: usize = 32;

pub fn path(folder: &Path, file_type: FileType) -> PathBuf {
    folder.join(format!("{}.safetensors", file_type.name()))
}

pub fn read(path: &Path, manifest: &Manifest) -> Result<Vec<f32>> {
    // The file may come with a cloned repository, so its size is not to be trusted.
    let most = 2 * manifest.shape.adapter_dimensions().iter().product::<usize>() + 4096;
    ensure!(
        !path.metadata().is_ok_and(|file| file.len() > most as u64),
        "cannot use {}: it was made for another base model",
        path.display()
    );
    let bytes = storage::read(path)?;
    let parse = || -> Result<Vec<f32>> {
        let header = SafeTensors::read_metadata(&bytes)?.1;
        let owner = header.metadata().as_ref().and_then(|metadata| metadata.get(OWNER));
        let owner = owner.map_or("", |owner| cut(owner, ID_BYTES));
        ensure!(
            owner == manifest.id,
            "it was made for another base model. To go on using it, set gitmsg.model to the model folder whose manifest \
             has the id {owner}, such as models/ in the source of the gitmsg that made it. To adapt again, run `gitmsg train`"
        );
        let tensor = SafeTensors::deserialize(&bytes)?.tensor(TENSOR)?;
        ensure!(
            tensor.dtype() == Dtype::F16 && tensor.shape() == manifest.shape.adapter_dimensions(),
            "it has the wrong shape"
        );
        let values: Vec<f32> =
            tensor.data().as_chunks().0.iter().map(|&pair| f16::from_le_bytes(pair).to_f32()).collect();
        ensure!(values.iter().all(|value| value.is_finite()), "it holds values that are not numbers");
        Ok(values)
    };
    parse().with_context(|| format!("cannot use {}", path.display()))
}

pub fn write(path: &Path, manifest: &Manifest, values: &[f32]) -> Result<()> {
    let bytes: Vec<u8> = values.iter().flat_map(|&value| f16::from_f32(value).to_le_bytes()).collect();
    let tensor = TensorView::new(Dtype::F16, manifest.shape.adapter_dimensions().to_vec(), &bytes)?;
    let metadata = HashMap::from([(OWNER.to_owned(), manifest.id.clone())]);
    storage::write(path, &safetensors::serialize([(TENSOR, tensor)], Some(metadata))?)
}

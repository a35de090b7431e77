//! Writes a model folder in int8, and reads one back so that training can go on from it.

mod backend;
mod graph;
mod proto;
mod recorder;

use std::path::Path;

use anyhow::{Context, Result};
use gitmsg::change::file_type::FileType;
use gitmsg::change::text::lossy;
use gitmsg::model::manifest::{FORMAT, Manifest};
use gitmsg::model::{Model, Precision, TYPES, VOCABULARY, WORDS, adapters, storage};
use safetensors::{Dtype, SafeTensors};
use tch::{Kind, Tensor};

use crate::corpus::hash;
use crate::weights::{self, ADAPTER_PREFIX, Tensors, Weights, adapter_name};

/// Two files keep each under the 50 MB at which GitHub warns.
const SHARDS: [&str; 2] = ["encoder.safetensors", "decoder.safetensors"];

pub fn write(weights: &Weights, words: &[String], folder: &Path) -> Result<()> {
    write_as(Kind::Int8, weights, words, folder)
}

/// Only the float graphs can multiply by matrices of another `kind` than int8.
pub fn write_as(kind: Kind, weights: &Weights, words: &[String], folder: &Path) -> Result<()> {
    let quantised: Tensors = weights
        .tensors
        .iter()
        .filter(|(name, _)| !name.starts_with(ADAPTER_PREFIX))
        .flat_map(|(name, tensor)| quantise(name, tensor, kind, weights.manifest.has_narrow_weights))
        .collect();
    let mut stored = recorder::Stored::new();
    let mut hashes = Vec::new();
    for shard in SHARDS {
        let tensors =
            quantised.iter().filter(|(name, _)| name.starts_with("encoder") == shard.starts_with("encoder"));
        let bytes = weights::serialize(tensors.map(|(name, tensor)| (name.clone(), tensor)), None)?;
        stored.extend(locate(shard, &bytes)?);
        hashes.push(hash(&bytes));
        storage::write(&folder.join(shard), &bytes)?;
    }
    let manifest =
        Manifest { format: FORMAT, id: format!("{:016x}", hash(&hashes)), ..weights.manifest.clone() };
    for precision in [Precision::Integer, Precision::Float] {
        for (part, graph) in
            ["encoder", "decoder"].iter().zip(graph::record(&stored, manifest.shape, precision))
        {
            storage::write(&folder.join(precision.graph(part)), &graph)?;
        }
    }
    for file_type in FileType::ALL {
        adapters::write(
            &adapters::path(&folder.join(TYPES), file_type),
            &manifest,
            &weights.adapter_values(file_type)?,
        )?;
    }
    storage::write(&folder.join(VOCABULARY), (weights.pieces.join("\n") + "\n").as_bytes())?;
    storage::write(&folder.join(WORDS), (words.join("\n") + "\n").as_bytes())?;
    manifest.write(folder)
}

pub fn read(model: &Model) -> Result<Weights> {
    let mut stored = Tensors::new();
    for path in SHARDS.map(|shard| model.folder.join(shard)) {
        stored.extend(
            weights::deserialize(&storage::read(&path)?)
                .with_context(|| format!("cannot use {}", path.display()))?,
        );
    }
    let widen = |(name, tensor): (&String, &Tensor)| match stored.get(&scale_name(name)) {
        Some(scale) => (name.clone(), (tensor * scale).tr().contiguous()),
        None => (name.clone(), tensor.to_kind(Kind::Float)),
    };
    let mut tensors: Tensors =
        stored.iter().filter(|(name, _)| !name.ends_with(&scale_name(""))).map(widen).collect();
    for file_type in FileType::ALL {
        let dimensions = model.manifest.shape.adapter_dimensions().map(|length| length as i64);
        tensors
            .insert(adapter_name(file_type), Tensor::from_slice(&model.adapter(file_type)?).view(dimensions));
    }
    let pieces = lossy(&storage::read(&model.folder.join(VOCABULARY))?).lines().map(str::to_owned).collect();
    Ok(Weights { tensors, pieces, manifest: model.manifest.clone() })
}

fn scale_name(matrix: &str) -> String {
    format!("{matrix}.scale")
}

/// A matrix becomes `[in, out]`, within ±63 if it `is_narrow` and else ±127, with a scale for each output.
fn quantise(name: &str, tensor: &Tensor, kind: Kind, is_narrow: bool) -> Vec<(String, Tensor)> {
    if tensor.dim() != 2 {
        return vec![(name.into(), tensor.shallow_clone())];
    }
    if name.contains("embed_positions") {
        return vec![(name.into(), tensor.to_kind(Kind::Half))];
    }
    let scale = tensor.abs().amax(1, false).clamp_min(1e-12) / if is_narrow { 63.0 } else { 127.0 };
    let scaled = tensor.tr() / &scale;
    vec![
        (name.into(), if kind == Kind::Int8 { scaled.round() } else { scaled }.to_kind(kind)),
        (scale_name(name), scale),
    ]
}

/// Where each tensor lies in a safetensors file, which ONNX can then use as external data.
fn locate(file: &str, bytes: &[u8]) -> Result<recorder::Stored> {
    let (header_bytes, header) = SafeTensors::read_metadata(bytes)?;
    let located = header.tensors().into_iter().map(|(name, info)| {
        let (start, end) = info.data_offsets;
        let place = [
            ("location", file.to_owned()),
            ("offset", (size_of::<u64>() + header_bytes + start).to_string()),
            ("length", (end - start).to_string()),
        ];
        let tensor = proto::Tensor {
            name: name.clone(),
            dims: info.shape.iter().map(|&length| length as i64).collect(),
            data_type: match info.dtype {
                Dtype::I8 => proto::INT8,
                Dtype::F16 => proto::FLOAT16,
                _ => proto::FLOAT,
            },
            external_data: place.map(|(key, value)| proto::Entry { key: key.into(), value }).into(),
            data_location: 1,
            ..Default::default()
        };
        (name, tensor)
    });
    Ok(located.collect())
}

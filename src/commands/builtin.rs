//! The model that is built into the binary. It is unpacked once, so that ONNX Runtime can map it.

use std::fs;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use gitmsg::model::Model;
use gitmsg::settings::Settings;
use gitmsg::storage;

include!(concat!(env!("OUT_DIR"), "/builtin.rs"));

/// The folder of the model that the settings choose.
pub fn folder(settings: &Settings) -> Result<PathBuf> {
    settings.model.clone().map_or_else(unpacked, Ok)
}

pub fn model(settings: &Settings) -> Result<Model> {
    Model::open(&folder(settings)?)
}

fn unpacked() -> Result<PathBuf> {
    ensure!(!FILES.is_empty(), "this gitmsg was built without models/; set gitmsg.model to a model folder");
    let folder = storage::cache_dir()?.join("models").join(FINGERPRINT);
    // Cache cleaners delete single files, and a crash can cut one short.
    for (name, bytes) in FILES {
        let path = folder.join(name);
        if !fs::metadata(&path).is_ok_and(|found| found.len() == bytes.len() as u64) {
            storage::write(&path, bytes)?;
        }
    }
    Ok(folder)
}

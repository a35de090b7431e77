//! The model that is built into the binary. It is unpacked once, so that ONNX Runtime can map it.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::time::{Duration, SystemTime};

use anyhow::{Context, Result, ensure};

use crate::cli::settings::Settings;
use crate::model::{Model, storage};

/// The files of `models/`, as the binary carries them.
pub struct BuiltinModel {
    /// A hash of the files, which names their folder in the cache.
    pub fingerprint: &'static str,
    pub files: &'static [(&'static str, &'static [u8])],
}

pub static BUILTIN: OnceLock<BuiltinModel> = OnceLock::new();

/// The modification time that marks a file as fully written, in seconds since 1970. Any later write changes it.
const SEAL: Duration = Duration::from_secs(1_700_000_000);
/// Another gitmsg may still be using what is younger than this.
const LEFTOVER_AGE: Duration = Duration::from_secs(24 * 60 * 60);

/// The folder of the model that the settings choose.
pub fn folder(settings: &Settings) -> Result<PathBuf> {
    // Cache cleaners delete single files, and a crash can cut one short.
    let is_sealed = |path: &Path, bytes: &[u8]| {
        let seal = SystemTime::UNIX_EPOCH + SEAL;
        path.metadata()
            .is_ok_and(|file| file.len() == bytes.len() as u64 && file.modified().is_ok_and(|at| at == seal))
    };
    settings.model.clone().map_or_else(|| unpack(is_sealed), Ok)
}

pub fn model(settings: &Settings) -> Result<Model> {
    Model::open(&folder(settings)?)
}

/// Compares every byte of the unpacked model, and mends what differs.
pub fn verify() -> Result<()> {
    if BUILTIN.wait().files.is_empty() {
        Ok(())
    } else {
        unpack(|path, bytes| fs::read(path).is_ok_and(|found| found == bytes)).map(drop)
    }
}

fn unpack(is_whole: impl Fn(&Path, &[u8]) -> bool) -> Result<PathBuf> {
    let BuiltinModel { fingerprint, files } = BUILTIN.wait();
    ensure!(!files.is_empty(), "this gitmsg was built without models/; set gitmsg.model to a model folder");
    let models = storage::cache_dir()?.join("models");
    let folder = models.join(fingerprint);
    let damaged = || {
        files
            .iter()
            .map(|(name, bytes)| (folder.join(name), bytes))
            .filter(|(path, bytes)| !is_whole(path, bytes))
    };
    if damaged().next().is_none() {
        return Ok(folder);
    }
    // Commits that start together unpack one copy between them.
    let _lock = storage::lock(&folder).with_context(|| format!("cannot write {}", folder.display()))?;
    sweep(&models, &folder);
    for (path, bytes) in damaged() {
        storage::write(&path, bytes)?;
        let file = File::options().write(true).open(&path)?;
        // Sealed only once it is on the disk.
        file.sync_data().and_then(|()| file.set_modified(SystemTime::UNIX_EPOCH + SEAL))?;
    }
    Ok(folder)
}

/// Removes what a killed run left half written, and the models of other builds.
fn sweep(models: &Path, ours: &Path) {
    let entries = |folder: &Path| fs::read_dir(folder).into_iter().flatten().flatten();
    for entry in entries(ours).filter(|entry| entry.file_name().to_string_lossy().starts_with(".tmp")) {
        let _ = fs::remove_file(entry.path());
    }
    let is_old = |at: SystemTime| at.elapsed().is_ok_and(|age| age > LEFTOVER_AGE);
    for entry in entries(models).filter(|entry| entry.path() != ours) {
        if entry.metadata().and_then(|folder| folder.modified()).is_ok_and(is_old) {
            let _ = fs::remove_dir_all(entry.path());
        }
    }
}

//! Where gitmsg keeps its own files, and how it writes any file without leaving half of one.

use std::fs;
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use directories::ProjectDirs;

fn folders() -> Result<ProjectDirs> {
    ProjectDirs::from("", "", "gitmsg").context("cannot find the home folder; set HOME")
}

pub(crate) fn data_dir() -> Result<PathBuf> {
    Ok(folders()?.data_local_dir().to_owned())
}

pub fn cache_dir() -> Result<PathBuf> {
    Ok(folders()?.cache_dir().to_owned())
}

pub fn read(path: &Path) -> Result<Vec<u8>> {
    fs::read(path).with_context(|| format!("cannot read {}", path.display()))
}

pub fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    write_with(path, |file| Ok(file.write_all(bytes)?))
}

/// Replaces a file in one step, keeping its permissions. A kill or a full disk leaves the old one.
pub fn write_with(path: &Path, fill: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
    let attempt = || -> Result<()> {
        // `tempfile` would make a file that only its owner can read.
        let temporary =
            tempfile::Builder::new().make_in(made_parent(path)?, |path| fs::File::create_new(path))?;
        let mut file = BufWriter::new(temporary.as_file());
        fill(&mut file)?;
        file.flush()?;
        drop(file);
        if let Ok(old) = fs::metadata(path) {
            temporary.as_file().set_permissions(old.permissions())?;
        }
        temporary.persist(path).map_err(|failure| failure.error)?;
        Ok(())
    };
    attempt().with_context(|| format!("cannot write {}", path.display()))
}

/// Makes a folder appear whole or not at all, in place of any old one. The caller holds
/// `lock_and_sweep` on the folder above it.
pub(crate) fn replace_dir_with(path: &Path, fill: impl FnOnce(&Path) -> Result<()>) -> Result<()> {
    let context = || format!("cannot write {}", path.display());
    let temporary = made_parent(path).and_then(tempfile::tempdir_in).with_context(context)?;
    fill(temporary.path())?;
    let _ = fs::remove_dir_all(path);
    fs::rename(temporary.path(), path).with_context(context)
}

/// Waits until no other gitmsg fills a folder inside `folder`, and removes the temporary ones that
/// killed runs left there. The lock lasts until the file is dropped.
pub(crate) fn lock_and_sweep(folder: &Path) -> Result<fs::File> {
    let attempt = || -> std::io::Result<fs::File> {
        let lock = lock(folder)?;
        for entry in fs::read_dir(folder)?.flatten() {
            if entry.file_name().to_string_lossy().starts_with(".tmp") && entry.path().is_dir() {
                let _ = fs::remove_dir_all(entry.path());
            }
        }
        Ok(lock)
    };
    attempt().with_context(|| format!("cannot write {}", folder.display()))
}

/// Makes `folder`, and waits until no other gitmsg holds its lock. That lasts until the file is dropped.
pub(crate) fn lock(folder: &Path) -> std::io::Result<fs::File> {
    fs::create_dir_all(folder)?;
    // Windows cannot lock a folder.
    let file = if cfg!(windows) { fs::File::create(folder.join(".lock")) } else { fs::File::open(folder) }?;
    file.lock()?;
    Ok(file)
}

fn made_parent(path: &Path) -> std::io::Result<PathBuf> {
    let mut parent = std::path::absolute(path)?;
    parent.pop();
    fs::create_dir_all(&parent)?;
    Ok(parent)
}

//! Puts the hook where git will run it, and takes it out again: for one clone, a team, or a user.

pub mod global;
pub mod local;
mod marked;
pub mod team;

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use anyhow::Result;

use crate::model::storage;

pub const NAME: &str = "prepare-commit-msg";

fn write_script(path: &Path, script: &str) -> Result<()> {
    storage::write(path, script.as_bytes())?;
    Ok(fs::set_permissions(path, fs::Permissions::from_mode(0o755))?)
}

/// True for a dangling link too.
fn exists(path: &Path) -> bool {
    path.symlink_metadata().is_ok()
}

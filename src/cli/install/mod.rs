//! Puts the hook where git will run it, and takes it out again: for one clone, a team, or a user.

pub mod config;
mod file;
pub mod global;
pub mod local;
mod manager;
mod marked;
pub mod outdated;
mod personal;
pub mod team;
mod template;

use std::env::consts::EXE_EXTENSION;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use crate::change::text::{lossy, regex};
use crate::cli::system::{self, is_executable};
use crate::git;
use crate::model::storage;

pub const NAME: &str = "prepare-commit-msg";

/// One line of shell that finds gitmsg, passes it the hook's arguments, and always succeeds. It needs
/// no other file, and does not count on the `PATH`, which is short in a graphical client.
const LAUNCH: &str = include_str!("../../../hooks/launch").trim_ascii_end();
/// Ends a hook before any program starts if no editor will open, as for each commit of a rebase.
const SKIP: &str = r#"[ "$GIT_EDITOR" != : ] || exit 0;"#;

/// The path by which hooks should call this program. A package manager keeps each version in a folder
/// of its own and links to the current one, so a link outlives an upgrade where its target does not.
pub fn program() -> Result<String> {
    let running = dunce::canonicalize(std::env::current_exe()?)?;
    let search = std::env::var_os("PATH").unwrap_or_default();
    let on_path =
        std::env::split_paths(&search).map(|folder| folder.join("gitmsg").with_extension(EXE_EXTENSION));
    let as_typed = std::env::args_os().next().map(PathBuf::from);
    let link =
        on_path.chain(as_typed).find(|path| dunce::canonicalize(path).is_ok_and(|target| target == running));
    let path = std::path::absolute(link.unwrap_or(running))?;
    ensure!(path.to_str().is_some(), "the path of gitmsg is not UTF-8; move it to one that is");
    Ok(system::with_slashes(&path))
}

/// Where git looks for this repository's hooks.
fn hooks_folder() -> Result<PathBuf> {
    Ok(resolved(&std::path::absolute(git_path(&["rev-parse", "--git-path", "hooks"])?)?))
}

/// The one path that a git command prints.
fn git_path(arguments: &[&str]) -> Result<PathBuf> {
    Ok(git::printed_path(&git::run(arguments)?))
}

/// Follows the links in an absolute path, whose end need not exist yet.
fn resolved(path: &Path) -> PathBuf {
    dunce::canonicalize(path).unwrap_or_else(|_| match (path.parent(), path.file_name()) {
        (Some(parent), Some(name)) => resolved(parent).join(name),
        _ => path.to_owned(),
    })
}

fn write_script(path: &Path, script: &str) -> Result<()> {
    storage::write(path, script.as_bytes())?;
    Ok(system::make_executable(path)?)
}

fn remove_file(path: &Path) -> Result<()> {
    fs::remove_file(path).with_context(|| format!("cannot remove {}", path.display()))
}

/// True for a dangling link too.
fn exists(path: &Path) -> bool {
    path.symlink_metadata().is_ok()
}

/// A file's text for searching. One that cannot be read has none.
fn content(path: &Path) -> String {
    lossy(&fs::read(path).unwrap_or_default())
}

/// Whether a script, gitmsg's own or one written by hand, calls `gitmsg hook` or a script in `.gitmsg-hook/`.
fn calls_gitmsg(path: &Path) -> bool {
    regex!(r#"(?m)^[^#\n]*gitmsg(?:(?:\.exe)?["']?\s+hook\b|-hook/)"#).is_match(content(path).as_bytes())
}

//! Tracked files that share the settings and, where no teammate's commit can fail from it, the hook.
//!
//! Only a script in the work tree is joined. pre-commit, prek and lefthook would be given a new stage,
//! which `--no-verify` does not skip, and in which they fail on a config that is missing or broken.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::manager::{TreeScript, is_ignored};
use super::{NAME, content, exists, marked, outdated, personal, remove_file};
use crate::cli::settings::config::TRACKED_FILE;
use crate::git::Repo;
use crate::model::storage;

const SETTINGS: &str = include_str!("../../../hooks/gitmsg.toml");

/// Writes the tracked files, and returns the script that now runs gitmsg for everyone, if one does.
pub fn install(repo: &Repo) -> Result<Option<PathBuf>> {
    outdated::remove_team_files(repo)?;
    personal::uninstall(repo)?;
    let settings = repo.root().join(TRACKED_FILE);
    if !exists(&settings) {
        storage::write(&settings, SETTINGS.as_bytes())?;
    }
    let Some(script) = TreeScript::find(repo)? else { return Ok(None) };
    let can_join = !is_ignored(&script.path)? && (exists(&script.path) || keep_line_ends(&script.path)?);
    Ok((can_join && script.join()?).then_some(script.path))
}

/// Git cannot start a script that was checked out with CRLF. False if the rule cannot be shared.
fn keep_line_ends(script: &Path) -> Result<bool> {
    let add = |list: &str| Some(marked::add_pattern(list, &format!("/{NAME} text eol=lf")));
    Ok(!is_ignored(&attributes(script))? && marked::edit(&attributes(script), add)?)
}

fn attributes(script: &Path) -> PathBuf {
    script.with_file_name(".gitattributes")
}

/// False if there was nothing to undo. Settings that someone has edited stay.
pub fn uninstall(repo: &Repo) -> Result<bool> {
    let mut was_there = outdated::remove_team_files(repo)?;
    if let Some(script) = TreeScript::find(repo)? {
        was_there |= marked::undo(&script.path)?;
        // A script that the team has added to still needs its line ends.
        if !exists(&script.path) {
            marked::undo(&attributes(&script.path))?;
        }
    }
    let settings = repo.root().join(TRACKED_FILE);
    if content(&settings).lines().eq(SETTINGS.lines()) {
        remove_file(&settings)?;
        was_there = true;
    }
    Ok(was_there)
}

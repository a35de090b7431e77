//! Finds and removes what gitmsg 0.1.0 installed that harms other tools.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::config::{PathSetting, Scope};
use super::file::HookFile;
use super::global::HOOKS_PATH;
use super::manager::{Manager, TreeScript};
use super::{NAME, content, exists, hooks_folder, local, marked, remove_file, resolved};
use crate::git::Repo;
use crate::model::storage;

/// Held the script that the team's manager ran. A commit failed wherever it was not checked out.
const TEAM_FOLDER: &str = ".gitmsg-hook";

pub struct Fault {
    pub text: String,
    pub remedy: &'static str,
}

pub fn faults(repo: Option<&Repo>) -> Result<Vec<Fault>> {
    let mut faults = Vec::new();
    if let Some(setting) = forwarding_settings()?.first() {
        let folder = setting.value.display();
        faults.push(Fault {
            text: format!(
                "an older gitmsg set {HOOKS_PATH} to {folder}, which breaks Git LFS and hook managers"
            ),
            remedy: "gitmsg install --global",
        });
    }
    let Some(repo) = repo else { return Ok(faults) };
    if let Some(file) = team_entries(repo)?.first() {
        faults.push(Fault {
            text: format!(
                "what an older gitmsg added to {} can make a teammate's commit fail",
                file.display()
            ),
            remedy: "gitmsg install --team",
        });
    }
    if let Some(hook) = local::own_hook(repo)?.filter(|hook| hook.wraps_manager() || hook.has_stranded_hook())
    {
        faults.push(Fault {
            text: format!("an older gitmsg moved a hook to {}, where it may not run", hook.kept.display()),
            remedy: "gitmsg install",
        });
    }
    Ok(faults)
}

fn files(folder: &Path) -> impl Iterator<Item = PathBuf> {
    fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path())
}

fn is_forwarder(path: &Path) -> bool {
    content(path).contains("# Written by `gitmsg install --global`.")
}

/// Whether this is the folder that stood in for every hook, and ran each repository's own. It may
/// have been deleted since.
pub(super) fn is_forwarding_folder(folder: &Path) -> Result<bool> {
    Ok(resolved(folder) == resolved(&storage::data_dir()?.join("hooks"))
        || folder.ends_with("gitmsg/hooks")
            && (!exists(folder) || files(folder).any(|path| is_forwarder(&path))))
}

fn forwarding_settings() -> Result<Vec<PathSetting>> {
    let mut found = Vec::new();
    for setting in PathSetting::everywhere(HOOKS_PATH)? {
        if setting.scope == Scope::Global && is_forwarding_folder(&setting.value)? {
            found.push(setting);
        }
    }
    Ok(found)
}

/// Gives each repository its own hooks back. Returns the folder that stood in for them, which is
/// gone unless other tools have put hooks there.
pub fn remove_forwarders() -> Result<Option<PathBuf>> {
    let mut folder = None;
    while let Some(setting) = forwarding_settings()?.pop() {
        // The setting goes first, as a folder that lacks a forwarder silences that hook.
        setting.unset()?;
        HookFile::within(&setting.value).uninstall()?;
        for path in files(&setting.value).filter(|path| is_forwarder(path)) {
            remove_file(&path)?;
        }
        let _ = fs::remove_dir(&setting.value);
        folder = Some(setting.value);
    }
    Ok(folder)
}

/// The managers' files with a marked line that needs the team's folder.
fn team_entries(repo: &Repo) -> Result<Vec<PathBuf>> {
    let root = resolved(repo.root());
    let mut files: Vec<PathBuf> = Manager::ALL.iter().flat_map(|manager| manager.configs(&root)).collect();
    files.extend(TreeScript::find(repo)?.map(|script| script.path));
    files.extend([root.join(".husky").join(NAME), hooks_folder()?.join(NAME)]);
    files.retain(|path| {
        let text = content(path);
        resolved(path).starts_with(&root) && marked::has_mark(&text) && text.contains(TEAM_FOLDER)
    });
    Ok(files)
}

/// If a manager has the stage only for gitmsg, the command that takes it out of a clone again.
pub fn stage_removal(repo: &Repo) -> Option<&'static str> {
    let was_added = |text: String| text.contains(TEAM_FOLDER) && !marked::remove(&text).contains(NAME);
    let manager = Manager::ALL
        .into_iter()
        .find(|manager| manager.configs(repo.root()).iter().map(|config| content(config)).any(was_added))?;
    Some(match manager {
        Manager::Lefthook => "lefthook uninstall && lefthook install",
        Manager::PreCommit => "pre-commit uninstall -t prepare-commit-msg",
    })
}

/// False if there were none.
pub(super) fn remove_team_files(repo: &Repo) -> Result<bool> {
    let mut were_there = false;
    for entry in team_entries(repo)? {
        were_there |= marked::undo(&entry)?;
    }
    let folder = repo.root().join(TEAM_FOLDER);
    for path in [NAME, ".gitattributes", "lefthook.yml"].map(|name| folder.join(name)) {
        if !folder.is_symlink() && exists(&path) {
            remove_file(&path)?;
            were_there = true;
        }
    }
    let _ = fs::remove_dir(folder);
    Ok(were_there)
}

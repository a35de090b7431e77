//! The hook for all of a user's repositories, through git's global `core.hooksPath`.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::local::Hook;
use super::{NAME, write_script};
use crate::change::text::lossy;
use crate::git;
use crate::model::storage;

const KEY: &str = "core.hooksPath";
const FORWARD: &str = include_str!("../../../hooks/forward");
/// All that githooks(5) lists, but the one that git finds through its own setting.
const HOOKS: &str = "applypatch-msg pre-applypatch post-applypatch pre-commit pre-merge-commit prepare-commit-msg \
    commit-msg post-commit pre-rebase post-checkout post-merge pre-push pre-receive update proc-receive \
    post-receive post-update reference-transaction push-to-checkout pre-auto-gc post-rewrite sendemail-validate \
    p4-changelist p4-prepare-changelist p4-post-changelist p4-pre-submit post-index-change";

/// The folder that gitmsg makes for a user who has no global hooks.
pub fn own_folder() -> Result<PathBuf> {
    Ok(storage::data_dir()?.join("hooks"))
}

/// The hooks folder that the user's or the system's config names, and whether it is the user's.
fn configured() -> Result<Option<(PathBuf, bool)>> {
    let listing = lossy(&git::run(&["config", "-z", "--show-scope", "--path", "--get-all", KEY])?);
    let fields: Vec<&str> = listing.split_terminator('\0').collect();
    let found = fields.as_chunks().0.iter().rfind(|[scope, _]| ["system", "global"].contains(scope));
    Ok(found.map(|[scope, folder]| (folder.into(), *scope == "global")))
}

/// Makes every repository run `program`, and returns the folder that it went into.
pub fn install(program: &Path) -> Result<PathBuf> {
    let own = own_folder()?;
    let (folder, is_users) = configured()?.unwrap_or((own.clone(), true));
    ensure!(
        is_users && folder.is_absolute(),
        "{KEY} is {}, which is not one folder of your own; run `gitmsg install` in each repository",
        folder.display()
    );
    if folder == own {
        // Another tool's hook may have been put here, and stays.
        for path in HOOKS.split(' ').map(|name| own.join(name)).filter(|path| !super::exists(path)) {
            write_script(&path, FORWARD)?;
        }
    }
    Hook::within(&folder).install(program)?;
    if configured()?.is_none() {
        git::run(&["config".as_ref(), "--global".as_ref(), KEY.as_ref(), own.as_os_str()])?;
    }
    Ok(folder)
}

/// False if the hook was not there.
pub fn uninstall() -> Result<bool> {
    let Some((folder, true)) = configured()? else { return Ok(false) };
    let was_there = Hook::within(&folder).uninstall()?;
    if folder == own_folder()? {
        git::run(&["config", "--global", "--unset", KEY])?;
        let paths = HOOKS.split(' ').chain([NAME]).map(|name| folder.join(name));
        for path in paths.filter(|path| {
            fs::read(path).is_ok_and(|script| lossy(&script).contains("`gitmsg install --global`"))
        }) {
            fs::remove_file(&path).with_context(|| format!("cannot remove {}", path.display()))?;
        }
        let _ = fs::remove_dir(&folder);
    }
    Ok(was_there)
}

//! The hook in git's template folder, which `git clone` and `git init` copy into each new repository.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::config::{PROGRAM, PathSetting, Scope};
use super::file::HookFile;
use super::{LAUNCH, content, exists, git_path};
use crate::cli::system;
use crate::git;

const KEY: &str = "init.templateDir";
/// The name of the folder that gitmsg makes for a user who has no template.
const OWN: &str = "gitmsg-template";
/// Lets `uninstall --global` switch off the copies of the hook, which it cannot find.
const GUARD: &str = "! git config hook.gitmsg.program >/dev/null ||";

/// Whether `hook` is a copy from the template, and gitmsg is no longer installed.
pub fn is_switched_off(hook: &Path) -> Result<bool> {
    Ok(content(hook).contains(GUARD) && PathSetting::here(PROGRAM)?.is_empty())
}

fn setting(scope: Scope) -> Result<Option<PathSetting>> {
    Ok(PathSetting::everywhere(KEY)?.into_iter().rfind(|setting| setting.scope == scope))
}

/// The user's template.
fn current() -> Result<Option<PathBuf>> {
    let variable = std::env::var_os("GIT_TEMPLATE_DIR").map(PathBuf::from);
    Ok(variable.or(setting(Scope::Global)?.map(|setting| setting.value)))
}

/// The template that git uses for a user who has none.
fn default() -> Result<PathBuf> {
    Ok(match setting(Scope::System)? {
        Some(setting) => setting.value,
        None => git_path(&["--exec-path"])?.join("../../share/git-core/templates"),
    })
}

/// Returns the template that the hook went into.
pub fn install() -> Result<PathBuf> {
    let current = current()?;
    // Not among gitmsg's data: git would lose its template when that is deleted.
    let home = std::env::home_dir().context("cannot find the home folder; set HOME")?;
    let folder = current.clone().unwrap_or(home.join(".config/git").join(OWN));
    if current.is_none() || folder.ends_with(OWN) && !folder.exists() {
        copy(&default()?, &folder).with_context(|| format!("cannot write {}", folder.display()))?;
    }
    ensure!(
        folder.is_absolute()
            && HookFile::within(&folder.join("hooks")).install(&format!("{GUARD} {LAUNCH}"))?,
        "git's template \"{}\" is not a full path, or its hook is lefthook's; run `gitmsg install` in each repository",
        folder.display()
    );
    if current.is_none() {
        git::run(&["config".as_ref(), "--global".as_ref(), KEY.as_ref(), folder.as_os_str()])?;
    }
    Ok(folder)
}

/// False if the hook was not there.
pub fn uninstall() -> Result<bool> {
    let Some(folder) = current()?.filter(|folder| folder.is_absolute()) else { return Ok(false) };
    let was_there = HookFile::within(&folder.join("hooks")).uninstall()?;
    // Once the user or another tool has added to it, the template is theirs.
    if let Some(own) = setting(Scope::Global)?.filter(|own| own.value == folder && folder.ends_with(OWN))
        && !has_additions(&folder, &default()?)
    {
        own.unset()?;
        if folder.exists() {
            fs::remove_dir_all(&folder).with_context(|| format!("cannot remove {}", folder.display()))?;
        }
    }
    Ok(was_there)
}

/// Copies what a folder holds, with links as links, as git does. Files that are there already stay.
fn copy(from: &Path, to: &Path) -> std::io::Result<()> {
    fs::create_dir_all(to)?;
    for entry in fs::read_dir(from).into_iter().flatten() {
        let entry = entry?;
        let (kind, target) = (entry.file_type()?, to.join(entry.file_name()));
        if kind.is_dir() {
            copy(&entry.path(), &target)?;
        } else if exists(&target) {
            continue;
        } else if kind.is_symlink() {
            system::link(&fs::read_link(entry.path())?, &target)?;
        } else {
            fs::copy(entry.path(), target)?;
        }
    }
    Ok(())
}

/// Whether a copy has a file that the original lacks or has otherwise. Samples change with git's version.
fn has_additions(copy: &Path, original: &Path) -> bool {
    match fs::read_dir(copy) {
        Ok(entries) => {
            entries.flatten().any(|entry| has_additions(&entry.path(), &original.join(entry.file_name())))
        }
        Err(_) if !copy.exists() || copy.extension().is_some_and(|kind| kind == "sample") => false,
        Err(_) => fs::read(copy).ok() != fs::read(original).ok(),
    }
}

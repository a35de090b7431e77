//! The hook for all of a user's repositories. It never sets `core.hooksPath`, which would take every
//! hook away from every other tool.

use std::path::PathBuf;

use anyhow::{Result, ensure};

use super::config::{self, PathSetting, Scope};
use super::file::HookFile;
use super::{LAUNCH, template};

pub(super) const HOOKS_PATH: &str = "core.hooksPath";

/// Where the hook went.
pub enum Place {
    Config,
    /// The hooks folder that the user has set for all repositories.
    Folder(PathBuf),
    Template(PathBuf),
}

/// The hooks folders that the user's config names: for all repositories, and through an `includeIf`
/// for this one.
fn users_folders() -> Result<Vec<PathBuf>> {
    let is_users = |setting: &PathSetting| setting.scope == Scope::Global;
    let found = [PathSetting::everywhere(HOOKS_PATH)?, PathSetting::here(HOOKS_PATH)?]
        .map(|settings| settings.into_iter().rfind(is_users));
    Ok(found
        .into_iter()
        .flatten()
        .map(|setting| setting.value)
        .filter(|folder| folder.is_absolute())
        .collect())
}

pub fn install(program: &str) -> Result<Place> {
    if config::has_hooks()? {
        config::install(Scope::Global, program)?;
        remove_files()?;
        return Ok(Place::Config);
    }
    let (folders, for_all) = (users_folders()?, PathSetting::everywhere(HOOKS_PATH)?.pop());
    if let Some(setting) = &for_all {
        ensure!(
            folders.contains(&setting.value),
            "{HOOKS_PATH} is {}, which is not one folder of your own; run `gitmsg install` in each repository",
            setting.value.display()
        );
    }
    for folder in &folders {
        ensure!(
            HookFile::within(folder).install(LAUNCH)?,
            "the hook in {} is lefthook's; run `gitmsg install` in each repository",
            folder.display()
        );
    }
    let place = match for_all {
        Some(setting) => Place::Folder(setting.value),
        None => Place::Template(template::install()?),
    };
    config::install(Scope::Global, program)?;
    Ok(place)
}

/// False if there was nothing to undo.
pub fn uninstall() -> Result<bool> {
    Ok(config::uninstall(Scope::Global)? | remove_files()?)
}

fn remove_files() -> Result<bool> {
    let mut was_there = template::uninstall()?;
    for folder in users_folders()? {
        was_there |= HookFile::within(&folder).uninstall()?;
    }
    Ok(was_there)
}

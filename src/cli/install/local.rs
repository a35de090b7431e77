//! The hook for one clone.

use std::path::PathBuf;

use anyhow::{Result, bail};

use super::config::{self, Scope};
use super::file::HookFile;
use super::manager::{Manager, TreeScript, lefthook_configs};
use super::{
    LAUNCH, NAME, calls_gitmsg, content, exists, hooks_folder, is_executable, outdated, personal, resolved,
    template,
};
use crate::git::Repo;

/// Whether a commit in this clone runs gitmsg.
pub enum Status {
    /// It does, through this file or setting.
    Runs(String),
    /// This script will run it, once husky has been set up in the clone.
    AwaitsHusky(PathBuf),
    /// Nothing does, and this is what would help.
    Missing { hook: PathBuf, remedy: String },
}

pub fn status(repo: &Repo) -> Result<Status> {
    let (hook, script) = (HookFile::within(&hooks_folder()?), TreeScript::find(repo)?);
    let manager = Manager::of_hook(&hook.path);
    let joined = script.as_ref().filter(|script| script.can_run() && calls_gitmsg(&script.path));

    let mut scripts = vec![hook.path.clone()];
    scripts.extend((manager == Some(Manager::PreCommit)).then(|| hook.legacy()));
    let mut callers = Vec::new();
    for path in scripts {
        if is_executable(&path) && calls_gitmsg(&path) && !template::is_switched_off(&path)? {
            callers.push(path);
        }
    }
    let mut configs = manager.map_or(Vec::new(), |manager| manager.configs(repo.root()));
    if manager == Some(Manager::Lefthook) {
        configs.extend(lefthook_configs(repo.root(), "-local"));
    }
    callers.extend(configs.into_iter().filter(|config| content(config).contains("gitmsg")));
    let is_behind_husky = |script: &&TreeScript| script.path.with_file_name("_").join(NAME) == hook.path;
    callers.extend(joined.filter(is_behind_husky).map(|script| script.path.clone()));

    if let Some(caller) = callers.first().filter(|_| is_executable(&hook.path)) {
        return Ok(Status::Runs(caller.display().to_string()));
    }
    if config::runs_gitmsg()? {
        return Ok(Status::Runs("hook.gitmsg in git's config".to_owned()));
    }
    if let Some(script) = joined.filter(|script| script.is_husky) {
        return Ok(Status::AwaitsHusky(script.path.clone()));
    }
    let is_shared = own_hook(repo)?.is_none() && script.is_none();
    let scope = if is_shared && !config::has_hooks()? { " --global" } else { "" };
    Ok(Status::Missing { hook: hook.path, remedy: format!("gitmsg install{scope}") })
}

/// The hook file that git runs, if it belongs to this repository alone.
pub(super) fn own_hook(repo: &Repo) -> Result<Option<HookFile>> {
    let (folder, own) = (hooks_folder()?, resolved(&repo.common_dir()));
    if outdated::is_forwarding_folder(&folder)? {
        return Ok(Some(HookFile::within(&own.join("hooks"))));
    }
    Ok(folder.starts_with(own).then(|| HookFile::within(&folder)))
}

/// Makes this clone run `program`, or fails and says what stands in the way. True if an earlier hook
/// runs before it.
pub fn install(repo: &Repo, program: &str) -> Result<bool> {
    let mut is_chained = false;
    if let Some(hook) = own_hook(repo)? {
        is_chained = hook.install(LAUNCH)? && exists(&hook.kept);
    }
    if !config::has_hooks()? {
        personal::install(repo)?;
        if let Status::Missing { hook, .. } = status(repo)? {
            let by_hand = "make it run `gitmsg hook \"$@\" || true`";
            match TreeScript::find(repo)? {
                _ if Manager::of_hook(&hook) == Some(Manager::Lefthook) => bail!(
                    "lefthook has {NAME}, and gitmsg cannot add to your own lefthook-local file; \
                     give that stage the command `gitmsg hook \"{{1}}\" \"{{2}}\" \"{{3}}\" || true` there"
                ),
                Some(script) => bail!(
                    "{} is the team's, or is a link or no shell script; run `gitmsg install --team`, or {by_hand}",
                    script.path.display()
                ),
                None => bail!(
                    "git runs {}, which others may share; run `gitmsg install --global`, or {by_hand}",
                    hook.display()
                ),
            }
        }
    }
    config::install(Scope::Local, program)?;
    Ok(is_chained)
}

/// False if there was nothing to undo.
pub fn uninstall(repo: &Repo) -> Result<bool> {
    let mut was_there = config::uninstall(Scope::Local)? | personal::uninstall(repo)?;
    // `core.hooksPath` may have been set since the install.
    let usual = HookFile::within(&repo.common_dir().join("hooks"));
    let is_own = usual.path.starts_with(resolved(&repo.common_dir()));
    for hook in own_hook(repo)?.into_iter().chain(is_own.then_some(usual)) {
        was_there |= hook.uninstall()?;
    }
    Ok(was_there)
}

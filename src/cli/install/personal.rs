//! Untracked files that make husky or lefthook run gitmsg in one clone. Before git 2.54 there is no
//! other way, as each of the two takes the hook for itself.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::manager::{Manager, TreeScript, is_ignored, is_tracked, lefthook_configs};
use super::{LAUNCH, NAME, calls_gitmsg, content, exists, hooks_folder, marked, resolved};
use crate::change::text::regex;
use crate::cli::system;
use crate::git::Repo;

/// Joins what it can. A file that git tracks, or is about to, is the team's and is left alone.
pub fn install(repo: &Repo) -> Result<()> {
    if let Some(script) = TreeScript::find(repo)?.filter(|script| !calls_gitmsg(&script.path)) {
        exclude_if_new(repo, &script.path)?;
        if is_ignored(&script.path)? {
            script.join()?;
        }
    }
    join_lefthook(repo)
}

fn join_lefthook(repo: &Repo) -> Result<()> {
    let root = resolved(repo.root());
    // Giving lefthook a stage that it does not have would make it set the user's own hook aside.
    let has_stage = Manager::of_hook(&hooks_folder()?.join(NAME)) == Some(Manager::Lefthook)
        || Manager::Lefthook.configs(&root).iter().any(|config| names_stage(&content(config)));
    let existing = lefthook_configs(&root, "-local").into_iter().next();
    let config = existing.unwrap_or(root.join("lefthook-local.yml"));
    let is_yaml = config.extension().is_some_and(|kind| kind == "yml" || kind == "yaml");
    if !has_stage || !is_yaml || is_tracked(&config)? {
        return Ok(());
    }
    exclude_if_new(repo, &config)?;
    // JSON is YAML, and fits on one line.
    let run = format!(r#"set -- "{{1}}" "{{2}}" "{{3}}"; {LAUNCH}"#);
    let hook = serde_json::json!({"commands": {"gitmsg": {"run": run}}}).to_string();
    marked::edit(&config, |text| {
        let text = marked::remove(text);
        (!names_stage(&text)).then(|| marked::add_key(&text, NAME, &hook))
    })?;
    Ok(())
}

/// False if there was nothing to undo.
pub fn uninstall(repo: &Repo) -> Result<bool> {
    let mut was_there = false;
    if let Some(script) = TreeScript::find(repo)? {
        was_there |= is_ignored(&script.path)? && marked::undo(&script.path)?;
    }
    for config in lefthook_configs(&resolved(repo.root()), "-local") {
        was_there |= !is_tracked(&config)? && marked::undo(&config)?;
    }
    marked::undo(&exclude_list(repo))?;
    Ok(was_there)
}

/// Whether a lefthook config, in any of its formats, has the stage as a key outside a comment.
fn names_stage(config: &str) -> bool {
    regex!(r#"(?m)^[^#/\n]*prepare-commit-msg["']?\s*[:.\]=]"#).is_match(config.as_bytes())
}

fn exclude_list(repo: &Repo) -> PathBuf {
    repo.common_dir().join("info/exclude")
}

fn exclude_if_new(repo: &Repo, path: &Path) -> Result<()> {
    if !exists(path) && !is_tracked(path)? && !is_ignored(path)? {
        let name = system::with_slashes(path.strip_prefix(resolved(repo.root()))?);
        let literal = ['\\', '*', '?', '['].iter().fold(name, |name, c| name.replace(*c, &format!("\\{c}")));
        marked::edit(&exclude_list(repo), |list| Some(marked::add_pattern(list, &format!("/{literal}"))))?;
    }
    Ok(())
}

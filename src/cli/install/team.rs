//! Tracked files that turn the hook on for everyone, through the hook manager that is in use.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::{NAME, exists, local, marked, write_script};
use crate::change::text::regex;
use crate::cli::settings::config::TRACKED_FILE;
use crate::git::Repo;
use crate::model::storage;

const FOLDER: &str = ".gitmsg-hook";
const SETTINGS: &str = include_str!("../../../hooks/gitmsg.toml");
const SCRIPT: &str = include_str!("../../../hooks/shared");
const LEFTHOOK: &str = include_str!("../../../hooks/lefthook.yml");
const ATTRIBUTES: &str = "* text eol=lf\n";
const COMMAND: &str = r#"sh .gitmsg-hook/prepare-commit-msg "$@""#;
/// All of a script that was made for the command.
const NEW_SCRIPT: &str = "#!/bin/sh\n# Written by `gitmsg install --team`.\n";
const PRE_COMMIT_HOOK: &str = "repo: local\nhooks:\n  - id: gitmsg\n    name: gitmsg\n    \
    entry: sh .gitmsg-hook/prepare-commit-msg\n    language: system\n    stages: [prepare-commit-msg]\n    always_run: true";
const OTHER_STAGES: &str = "[pre-commit, pre-merge-commit, pre-push, pre-rebase, commit-msg, post-checkout, \
    post-commit, post-merge, post-rewrite, manual]";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tool {
    Husky,
    Lefthook,
    PreCommit,
    /// `core.hooksPath` names a folder in the work tree.
    Folder,
}

pub struct Manager {
    pub tool: Tool,
    /// The file of its own that runs gitmsg.
    pub file: PathBuf,
}

impl Manager {
    /// Those that the repository has, the one that git is set to run first.
    fn all(repo: &Repo) -> Result<Vec<Self>> {
        let root = repo.root().canonicalize()?;
        let stems = ["lefthook", ".lefthook", ".config/lefthook"];
        let mut lefthook = stems
            .iter()
            .flat_map(|stem| ["yml", "yaml", "toml", "json"].map(|kind| root.join(format!("{stem}.{kind}"))));
        let hooks = local::folder()?;
        let is_tracked = hooks.starts_with(&root)
            && !hooks.starts_with(repo.common_dir().canonicalize()?)
            && !hooks.starts_with(root.join(".husky"));
        let files = [
            (Tool::Folder, is_tracked.then(|| hooks.join(NAME))),
            (Tool::Husky, root.join(".husky").is_dir().then(|| root.join(".husky").join(NAME))),
            (Tool::Lefthook, lefthook.find(|path| exists(path))),
            (Tool::PreCommit, Some(root.join(".pre-commit-config.yaml")).filter(|path| exists(path))),
        ];
        Ok(files.into_iter().filter_map(|(tool, file)| Some(Self { tool, file: file? })).collect())
    }

    pub fn find(repo: &Repo) -> Result<Option<Self>> {
        Ok(Self::all(repo)?.into_iter().next())
    }

    pub fn runs_gitmsg(&self) -> bool {
        exists(&self.file) && self.text().is_ok_and(|text| text.contains("gitmsg"))
    }

    /// What makes a clone run the manager's hooks.
    pub fn command(&self) -> &'static str {
        match self.tool {
            Tool::Husky => "npx husky",
            Tool::Lefthook => "lefthook install",
            Tool::PreCommit => "pre-commit install",
            Tool::Folder => "git config core.hooksPath FOLDER",
        }
    }

    fn text(&self) -> Result<String> {
        if !exists(&self.file) {
            return Ok(NEW_SCRIPT.to_owned());
        }
        ensure!(!self.file.is_symlink(), "it is a link");
        String::from_utf8(storage::read(&self.file)?).context("it is not UTF-8")
    }

    /// The manager's file, with gitmsg in it.
    fn joined(&self) -> Result<String> {
        let text = marked::remove(&self.text()?);
        match self.tool {
            Tool::Husky | Tool::Folder => {
                let is_shell = !text.starts_with("#!")
                    || regex!(r"^#!.*\b(?:ba|da|z|k)?sh\b.*\n").is_match(text.as_bytes());
                ensure!(is_shell, "it is not a shell script");
                Ok(marked::add_command(&text, COMMAND))
            }
            Tool::Lefthook => {
                ensure!(
                    self.file.extension().is_some_and(|kind| kind == "yml" || kind == "yaml"),
                    "it is not YAML"
                );
                marked::add_item(&text, "extends", &format!("{FOLDER}/lefthook.yml"), "")
            }
            Tool::PreCommit => {
                const TYPES: &str = "default_install_hook_types";
                let mut joined = marked::add_item(&text, "repos", PRE_COMMIT_HOOK, "")?;
                let types = marked::find_key(&text, TYPES).map_or("", |after| &text[after..]);
                if !regex!(r"^(?:.*\n[\s#\]-])*?.*prepare-commit-msg").is_match(types.as_bytes()) {
                    joined = marked::add_item(&joined, TYPES, NAME, "pre-commit, ")?;
                    // Hooks that name no stage would now run at this one too.
                    if marked::find_key(&text, "default_stages").is_none() {
                        joined = marked::add_key(&joined, "default_stages", OTHER_STAGES);
                    }
                }
                Ok(joined)
            }
        }
    }
}

/// Writes the tracked files, and returns the manager that was joined.
pub fn install(repo: &Repo) -> Result<Option<Manager>> {
    let (manager, folder) = (Manager::find(repo)?, repo.root().join(FOLDER));
    if let Some(manager) = &manager {
        let joined = manager.joined().with_context(|| {
            format!(
                "cannot add gitmsg to {}; make it run `gitmsg hook FILE SOURCE` at {NAME}",
                manager.file.display()
            )
        })?;
        let is_inside = |path: &Path| !exists(path) || !path.is_symlink();
        ensure!(
            is_inside(&folder) && manager.file.parent().is_some_and(is_inside),
            "{FOLDER} or the hooks folder is a link"
        );
        write_script(&folder.join(NAME), SCRIPT)?;
        storage::write(&folder.join(".gitattributes"), ATTRIBUTES.as_bytes())?;
        if manager.tool == Tool::Lefthook {
            storage::write(&folder.join("lefthook.yml"), LEFTHOOK.as_bytes())?;
        }
        match exists(&manager.file) {
            true => storage::write(&manager.file, joined.as_bytes())?,
            false => write_script(&manager.file, &joined)?,
        }
    }
    let settings = repo.root().join(TRACKED_FILE);
    if !exists(&settings) {
        storage::write(&settings, SETTINGS.as_bytes())?;
    }
    Ok(manager)
}

/// Returns the files that changed. Settings that someone has edited stay.
pub fn uninstall(repo: &Repo) -> Result<Vec<PathBuf>> {
    let is_unedited = |text: &str, written: &str| text.lines().eq(written.lines());
    let (mut changed, mut removed) = (Vec::new(), Vec::new());
    for manager in Manager::all(repo)? {
        let Some(text) = manager.text().ok().filter(|text| marked::has_mark(text)) else { continue };
        let rest = marked::remove(&text);
        if is_unedited(&rest, NEW_SCRIPT) {
            removed.push(manager.file);
        } else {
            storage::write(&manager.file, rest.as_bytes())?;
            changed.push(manager.file);
        }
    }
    let (folder, settings) = (repo.root().join(FOLDER), repo.root().join(TRACKED_FILE));
    let own = [NAME, ".gitattributes", "lefthook.yml"].map(|name| folder.join(name));
    removed.extend(own.into_iter().filter(|path| !folder.is_symlink() && exists(path)));
    removed.extend(
        fs::read_to_string(&settings).is_ok_and(|text| is_unedited(&text, SETTINGS)).then_some(settings),
    );
    for path in &removed {
        fs::remove_file(path).with_context(|| format!("cannot remove {}", path.display()))?;
    }
    let _ = fs::remove_dir(folder);
    Ok([changed, removed].concat())
}

//! What `git commit` would record when it is given `--all`, `--include` or paths.

use std::ffi::OsString;
use std::io::{Seek, Write};
use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use git2::Index;

use super::Repo;
use crate::change::text::lossy;

pub enum Selection<'a> {
    /// The index as it is.
    Staged,
    /// The index, and the work tree's state of these tracked paths, or of all if there are none.
    Also(&'a [OsString]),
    /// The last commit, and the work tree's state of these tracked paths.
    Only(&'a [OsString]),
}

impl Repo {
    /// From now on, `staged` reads this selection. The real index is not changed.
    pub(crate) fn select(&self, selection: &Selection) -> Result<()> {
        let (Selection::Also(paths) | Selection::Only(paths)) = selection else { return Ok(()) };
        let folder = tempfile::tempdir().context("cannot make a temporary folder")?;
        let copy = folder.path().join("index");
        let real = std::env::var_os("GIT_INDEX_FILE").map_or(self.git_dir().join("index"), Into::into);
        if let Ok(metadata) = real.metadata() {
            std::fs::copy(&real, &copy).context("cannot copy the index")?;
            // Git rereads a file that is as new as the index, so the copy must not look newer.
            std::fs::File::open(&copy)?.set_modified(metadata.modified()?)?;
        }
        let git =
            |arguments: &[&str], paths: &[OsString], input: Stdio| on_index(&copy, arguments, paths, input);
        let (is_only, has_head) = (matches!(selection, Selection::Only(_)), self.head().is_some());

        let mut names = tempfile::tempfile()?;
        if !paths.is_empty() {
            let mut list = vec!["ls-files", "-z", "--error-unmatch"];
            list.extend((is_only && has_head).then_some("--with-tree=HEAD"));
            list.push("--");
            names.write_all(&git(&list, paths, Stdio::null())?)?;
            names.rewind()?;
        }
        if is_only {
            git(&["read-tree", "--reset", if has_head { "HEAD" } else { "--empty" }], &[], Stdio::null())?;
        } else if paths.is_empty() {
            git(&["add", "--update"], &[], Stdio::null())?;
        }
        let update = "update-index --force-write-index --add --remove --replace --ignore-skip-worktree-entries -z --stdin";
        git(&update.split(' ').collect::<Vec<_>>(), &[], names.into())?;
        Ok(self.git.set_index(&mut Index::open_ext(&copy, self.git.object_format())?)?)
    }
}

fn on_index(index: &Path, arguments: &[&str], paths: &[OsString], input: Stdio) -> Result<Vec<u8>> {
    let output = Command::new("git")
        .env("GIT_INDEX_FILE", index)
        // libgit2 reads neither a split nor a sparse index.
        .args(["-c", "core.splitIndex=false", "-c", "index.sparse=false"])
        .args(arguments)
        .args(paths)
        .stdin(input)
        .output()
        .context("cannot run git")?;
    ensure!(output.status.success(), "git says: {}", lossy(&output.stderr).trim());
    Ok(output.stdout)
}

/// The environment variables that tie git to one repository.
pub fn local_variables() -> Vec<String> {
    lossy(&super::run(&["rev-parse", "--local-env-vars"]).unwrap_or_default())
        .lines()
        .map(Into::into)
        .collect()
}

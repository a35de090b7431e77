//! Finds what a branch adds to its base.

use std::rc::Rc;

use anyhow::{Context, Result, anyhow};
use git2::{Oid, Sort};

use super::{Commit, Repo, entries};
use crate::change::Change;
use crate::change::text::{lossy, regex};

/// The oldest commits of a longer branch are not read.
const MOST_COMMITS: usize = 2000;

pub struct Branch {
    /// Where it left its base.
    pub fork: Rc<Commit>,
    /// Oldest first, without merges.
    pub commits: Vec<Rc<Commit>>,
    pub change: Change,
}

impl Repo {
    /// The remote's default branch, or else `main` or `master`.
    pub fn default_base(&self) -> Result<String> {
        let remotes = self.git.remotes()?;
        let mut remotes: Vec<String> = remotes.iter_bytes().map(lossy).collect();
        remotes.sort_by_key(|name| name != "origin");
        let defaults = remotes.iter().filter_map(|remote| {
            let head = self.git.find_reference(&format!("refs/remotes/{remote}/HEAD")).ok()?;
            Some(lossy(head.resolve().ok()?.shorthand_bytes()))
        });
        let usual =
            ["main", "master"].into_iter().flat_map(|name| [format!("origin/{name}"), name.to_owned()]);
        let found = defaults.chain(usual).find(|name| self.revision(name).is_ok());
        found.context("there is no remote default branch, main or master; name the base: gitmsg pr BASE")
    }

    pub fn revision(&self, name: &str) -> Result<Rc<Commit>> {
        let found = self.git.revparse_single(name).and_then(|object| object.peel_to_commit()).ok();
        found
            .and_then(|commit| self.commit(commit.id()))
            .with_context(|| format!("there is no branch or commit {name}"))
    }

    /// Files that match `exclude` count as generated.
    pub fn branch_from(&self, base: &Commit, head: &Commit, exclude: &[String]) -> Result<Branch> {
        let fork = self.git.merge_base(base.id, head.id).ok().and_then(|id| self.commit(id));
        let fork = fork.ok_or_else(|| {
            anyhow!(
                "the branch shares no commit with its base; a shallow clone may need `git fetch --unshallow`"
            )
        })?;
        let mut walk = self.git.revwalk()?;
        walk.set_sorting(Sort::TOPOLOGICAL)?;
        walk.push(head.id)?;
        walk.hide(base.id)?;
        let ids = walk.take(MOST_COMMITS).collect::<Result<Vec<Oid>, _>>()?;
        let commits =
            ids.into_iter().rev().filter_map(|id| self.commit(id)).filter(|commit| !commit.is_merge());
        let change = self.read(entries::between(&self.git, Some(fork.id), head.id, usize::MAX)?, exclude)?;
        Ok(Branch { fork, commits: commits.collect(), change })
    }

    /// The text of all pull request templates at `commit`, from where GitHub and GitLab look.
    pub fn templates(&self, commit: &Commit) -> String {
        let Ok(root) = self.git.find_commit(commit.id).and_then(|found| found.tree()) else {
            return String::new();
        };
        let is_template = regex!(r"(?i)^(?:pull|merge)_request_template");
        let folders =
            [".github", ".gitlab", "docs"].map(|name| self.git.find_tree(root.get_name(name)?.id()).ok());
        let mut ids: Vec<Oid> = Vec::new();
        for tree in folders.iter().flatten().chain([&root]) {
            for id in
                tree.iter().filter(|entry| is_template.is_match(entry.name_bytes())).map(|entry| entry.id())
            {
                ids.extend(
                    self.git
                        .find_tree(id)
                        .map_or(vec![id], |tree| tree.iter().map(|entry| entry.id()).collect()),
                );
            }
        }
        ids.into_iter().filter_map(|id| Some(lossy(self.git.find_blob(id).ok()?.content()) + "\n")).collect()
    }
}

//! Finds what a branch adds to its base.

use std::rc::Rc;

use anyhow::{Context, Result, anyhow};
use git2::{Oid, Sort};

use super::{Commit, Repo, entries};
use crate::change::Change;
use crate::change::text::{lossy, regex};

/// The oldest commits of a longer branch are not read.
const MOST_COMMITS: usize = 2000;
/// Remotes in the order that `gh` prefers them. In a fork, `origin` is the copy and often behind.
const REMOTES: [&str; 3] = ["upstream", "github", "origin"];

pub struct Branch {
    /// Where it left its base.
    pub fork: Rc<Commit>,
    /// Oldest first, without merges, and without a commit and its revert where the branch has both.
    pub commits: Vec<Rc<Commit>>,
    pub change: Change,
}

impl Repo {
    /// The default branch of the remote that `gh` would choose, or else `main` or `master`.
    pub(crate) fn default_base(&self) -> Result<String> {
        let config = self.git.config()?;
        let mut remotes: Vec<String> = self.git.remotes()?.iter_bytes().map(lossy).collect();
        remotes.sort_by_cached_key(|name| {
            // `gh repo set-default` writes this key.
            let is_chosen =
                config.get_string(&format!("remote.{name}.gh-resolved")).is_ok_and(|to| to == "base");
            (!is_chosen, REMOTES.iter().position(|usual| usual == name).unwrap_or(REMOTES.len()))
        });
        let default_of = |remote: &String| {
            let head = self.git.find_reference(&format!("refs/remotes/{remote}/HEAD")).ok()?;
            let target = lossy(head.symbolic_target_bytes()?);
            Some(target.strip_prefix(&format!("refs/remotes/{remote}/"))?.to_owned())
        };
        // A remote that was added after cloning may have no HEAD, and a fork names its default branch alike.
        let names: Vec<String> =
            remotes.iter().filter_map(default_of).chain(["main".into(), "master".into()]).collect();
        let of_remotes = remotes.iter().flat_map(|remote| {
            default_of(remote).into_iter().chain(names.clone()).map(move |name| format!("{remote}/{name}"))
        });
        let found = of_remotes.chain(names.clone()).find(|name| self.revision(name).is_ok());
        found.context("there is no remote default branch, main or master; name the base: gitmsg pr BASE")
    }

    pub fn revision(&self, name: &str) -> Result<Rc<Commit>> {
        let found = self.git.revparse_single(name).and_then(|object| object.peel_to_commit()).ok();
        found
            .and_then(|commit| self.commit(commit.id()))
            .with_context(|| format!("there is no branch or commit {name}"))
    }

    /// Files that match `exclude` count as generated.
    pub(crate) fn branch_from(&self, base: &Commit, head: &Commit, exclude: &[String]) -> Result<Branch> {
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
        let change = self.read(entries::between(&self.git, Some(fork.id), head.id)?, exclude)?;
        Ok(Branch { commits: self.without_reverted(commits.collect(), &fork), fork, change })
    }

    /// Drops each revert together with the commit that it undoes, unless nothing would be left.
    fn without_reverted(&self, commits: Vec<Rc<Commit>>, fork: &Commit) -> Vec<Rc<Commit>> {
        let (mut older, mut standing) = (commits.clone(), Vec::new());
        // Newest first, so that the revert of a revert leaves the first commit standing.
        while let Some(commit) = older.pop() {
            match self.reverted(&commit, &older, fork) {
                Some(at) => drop(older.remove(at)),
                None => standing.push(commit),
            }
        }
        standing.reverse();
        if standing.is_empty() { commits } else { standing }
    }

    /// Which of the `older` commits of its branch `commit` reverts.
    fn reverted(&self, commit: &Commit, older: &[Rc<Commit>], fork: &Commit) -> Option<usize> {
        let found = self.git.find_commit(commit.id).ok()?;
        let named = regex!(r"(?m)^This reverts commit ([0-9a-f]{7,})").captures(found.message_bytes());
        if let Some(named) = named.and_then(|named| self.revision(&lossy(&named[1])).ok()) {
            let at = older.iter().position(|commit| commit.id == named.id);
            if at.is_some() || self.git.merge_base(named.id, fork.id).is_ok_and(|base| base == named.id) {
                return at;
            }
        }
        // After a rebase the id is stale, and only the quoted subject tells.
        let subject = self.written_subject(commit);
        let quoted = subject.strip_prefix("Revert \"")?.strip_suffix('"')?;
        older.iter().rposition(|commit| self.written_subject(commit) == quoted)
    }

    /// The text of all pull request templates at `commit`, from where GitHub and GitLab look.
    pub(crate) fn templates(&self, commit: &Commit) -> String {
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

//! Gives commits of the current branch new messages, through `git rebase`.

use std::fmt::Write;
use std::process::{Command, Stdio};
use std::rc::Rc;

use anyhow::{Context, Result, bail, ensure};
use git2::Oid;

use super::{Commit, Repo};
use crate::change::text::{lossy, quoted};

/// The length of the ids in the rebase's list. SHA-256 ids are longer.
const ID_LENGTH: usize = 40;

pub struct Rewording {
    pub commit: Rc<Commit>,
    pub message: Vec<u8>,
}

impl Repo {
    /// The commits that HEAD has and `base` lacks, oldest first, unless there are more than `limit`.
    pub(crate) fn commits_since(&self, base: &Commit, limit: usize) -> Result<Option<Vec<Rc<Commit>>>> {
        let commits =
            self.listed(&[&format!("--max-count={}", limit + 1), "HEAD", &format!("^{}", base.id())])?;
        Ok((commits.len() <= limit).then_some(commits))
    }

    /// The commits that HEAD has, and that `base` and every remote branch lack, oldest first.
    pub(crate) fn unpublished_since(&self, base: &Commit) -> Result<Vec<Rc<Commit>>> {
        self.listed(&["HEAD", "--not", &base.id(), "--remotes"])
    }

    fn listed(&self, range: &[&str]) -> Result<Vec<Rc<Commit>>> {
        let ids = lossy(&super::run(&[&["rev-list", "--topo-order", "--reverse"], range, &["--"]].concat())?);
        let commit = |id: &str| self.commit(Oid::from_str_ext(id, self.git.object_format()).ok()?);
        ids.lines().map(|id| commit(id).with_context(|| format!("cannot read commit {id}"))).collect()
    }

    /// Fails, saying why, where a rebase cannot start.
    pub(crate) fn ensure_settled(&self) -> Result<()> {
        ensure!(!self.is_replaying(), "a merge, rebase, cherry-pick or revert is under way; finish it first");
        let changes =
            super::run(&["status", "--porcelain", "--untracked-files=no", "--ignore-submodules=dirty"])?;
        ensure!(changes.is_empty(), "there are uncommitted changes; commit them or run `git stash` first");
        Ok(())
    }

    /// `changes` are oldest first, with no merge after the first. If git fails, the branch stays as it was.
    pub fn reword(&self, changes: &[Rewording], writes_utf8: bool) -> Result<()> {
        let Some(first) = changes.first() else { return Ok(()) };
        self.ensure_settled()?;
        let folder = tempfile::tempdir().context("cannot make a temporary folder")?;
        let mut marks = String::new();
        for (at, change) in changes.iter().enumerate() {
            std::fs::write(folder.path().join(format!("{at:06}.txt")), &change.message)?;
            writeln!(marks, "/^pick {:.ID_LENGTH$}/s/^pick/reword/", change.commit.id())?;
        }
        std::fs::write(folder.path().join("marks"), marks)?;
        let place = quoted(&folder.path().to_string_lossy());
        // Git's own list is edited, so what the user's config adds to it, such as `update-ref`, stays.
        let mark =
            format!(r#"f() {{ sed -f {place}/marks "$1" > {place}/list && cat {place}/list > "$1"; }}; f"#);
        let take_next = format!(r#"f() {{ set -- "$1" {place}/*.txt; cat "$2" > "$1" && rm "$2"; }}; f"#);

        let mut git = Command::new("git");
        let length = format!("core.abbrev={ID_LENGTH}");
        let settings =
            ["commit.cleanup=verbatim", "commit.verbose=false", "rebase.abbreviateCommands=false", &length];
        for setting in settings.into_iter().chain((!writes_utf8).then_some("i18n.commitEncoding=UTF-8")) {
            git.args(["-c", setting]);
        }
        let output = git
            .args([
                "rebase",
                "--interactive",
                "--quiet",
                "--no-autosquash",
                "--no-autostash",
                "--no-fork-point",
            ])
            .arg(self.base_of(&first.commit)?.map_or("--root".to_owned(), |base| base.id()))
            .envs([("GIT_SEQUENCE_EDITOR", mark.as_str()), ("GIT_EDITOR", &take_next), ("GITMSG_SKIP", "1")])
            .stdin(Stdio::inherit())
            .output()
            .context("cannot run git")?;
        if output.status.success() {
            return Ok(());
        }
        if self.is_replaying() {
            super::run(&["rebase", "--abort"]).context("the rebase failed; run `git rebase --abort`")?;
        }
        // After the first empty line comes advice on a rebase that is over by now.
        let said = lossy(&output.stderr);
        let cause = said
            .trim()
            .split("\n\n")
            .next()
            .unwrap_or_default()
            .split("You can amend")
            .next()
            .unwrap_or_default();
        let cause = Some(cause.trim())
            .filter(|cause| !cause.is_empty())
            .unwrap_or("a hook refused the message without a word");
        bail!("the branch is unchanged, because the rebase failed: {cause}")
    }
}

//! Messages that are already written, exactly as they are, and the parents of their commits.

use std::rc::Rc;

use anyhow::{Context, Result};
use git2::Oid;

use super::{Commit, Repo};
use crate::change::text::lossy;

/// A message whose first line can be replaced, with every other byte kept.
#[derive(Clone, Debug, Default)]
pub struct Written {
    pub subject: String,
    /// The subject's own bytes, which may not be UTF-8.
    line: Vec<u8>,
    /// From the end of line one, with its line break.
    rest: Vec<u8>,
}

impl Written {
    pub fn new(message: &[u8]) -> Self {
        let line = message.split(|&byte| byte == b'\n').next().unwrap_or_default();
        let line = line.strip_suffix(b"\r").unwrap_or(line);
        Self { subject: lossy(line), line: line.to_vec(), rest: message[line.len()..].to_vec() }
    }

    /// The lines below the subject.
    pub fn body(&self) -> String {
        lossy(&self.rest).trim_start_matches(['\r', '\n']).to_owned()
    }

    pub fn with_subject(&self, subject: &str) -> Vec<u8> {
        let line = if subject == self.subject { &self.line } else { subject.as_bytes() };
        [line, if self.rest.is_empty() { b"\n" } else { &self.rest }].concat()
    }
}

/// The message that git has ready for the next commit.
pub struct Prepared {
    pub message: Written,
    /// After `git merge --squash`, line one says nothing about the change.
    pub is_squash: bool,
}

impl Repo {
    /// Git is asked, because it converts a message from the encoding that it was written in.
    pub fn written(&self, commit: &Commit) -> Result<Written> {
        Ok(Written::new(&message_of(&commit.id())?))
    }

    /// What a merge, cherry-pick, revert, rebase or squash has prepared, without git's own comments.
    pub(crate) fn prepared(&self, comment: &str) -> Option<Prepared> {
        let read = |name: &str| std::fs::read(self.git_dir().join(name)).ok();
        let (squash, merge) = (read("SQUASH_MSG"), read("MERGE_MSG"));
        let text = [squash.as_deref(), merge.as_deref()].into_iter().flatten().collect::<Vec<_>>().concat();
        let picked = ["CHERRY_PICK_HEAD", "REBASE_HEAD"].into_iter().find_map(|name| message_of(name).ok());
        let picked: Vec<&[u8]> = lines(picked.as_deref().unwrap_or_default()).collect();
        // Git puts a space or a tab after the prefix, so `#12 is related` is the author's.
        let is_gits = |line: &[u8]| {
            let rest = line.strip_prefix(if comment == "auto" { "#" } else { comment }.as_bytes());
            rest.is_some_and(|rest| rest.first().is_none_or(u8::is_ascii_whitespace))
                && !picked.contains(&line)
        };
        let kept = lines(&text).filter(|line| !is_gits(line)).collect::<Vec<_>>().concat();
        let message = Written::new(&[kept.trim_ascii_end(), b"\n"].concat());
        (!kept.trim_ascii().is_empty()).then_some(Prepared { message, is_squash: squash.is_some() })
    }

    /// Whether a rebase is now folding a commit into the last one.
    pub(crate) fn is_squashing(&self) -> bool {
        self.git_dir().join("rebase-merge/message-squash").exists()
    }

    /// The commit that `commit` changes, or `None` for a true root. At the edge of a shallow clone a
    /// commit only looks like a root, and would seem to add every file.
    pub(crate) fn base_of(&self, commit: &Commit) -> Result<Option<Rc<Commit>>> {
        let Ok(parent) = self.git.find_commit(commit.id)?.header_field_bytes("parent") else {
            return Ok(None);
        };
        let parent = self.commit(Oid::from_str_ext(&lossy(&parent), self.git.object_format())?);
        let parent = parent.filter(|_| !commit.is_root()).with_context(|| {
            format!("this clone lacks the parent of {:.7}; run `git fetch --deepen 1`", commit.id())
        })?;
        Ok(Some(parent))
    }
}

fn lines(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split_inclusive(|&byte| byte == b'\n')
}

fn message_of(revision: &str) -> Result<Vec<u8>> {
    super::run(&[
        "log",
        "-1",
        "--encoding=UTF-8",
        "--no-show-signature",
        "--format=format:%B",
        revision,
        "--",
    ])
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::change::text::arbitrary;

    #[test]
    fn only_line_one_of_any_message_changes() {
        for message in (0..500).map(|seed| arbitrary(seed) + "\n") {
            let written = Written::new(message.as_bytes());
            assert_eq!(written.with_subject(&written.subject), message.as_bytes());
            let changed = lossy(&written.with_subject("Sort"));
            assert_eq!(changed.lines().next(), Some("Sort"));
            assert_eq!(changed.split_once('\n').unwrap().1, message.split_once('\n').unwrap().1);
        }
    }
}

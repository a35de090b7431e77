//! The `prepare-commit-msg` hook.

pub mod message;
mod notice;

use anyhow::Result;

use super::settings::config::Source;
use super::settings::{self, Config};
use crate::git::Repo;

/// Why the hook leaves a message alone without a word.
#[derive(Debug, PartialEq, Eq)]
pub enum Quiet {
    HasMessage,
    NoEditor,
    Skipped,
    Disabled(Source),
    Replaying,
}

/// What git says about the message, in the hook's second and third arguments.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Occasion {
    New,
    /// `git commit --amend`, or `reword` in a rebase. Git says the same of `git commit -c HEAD`.
    Amend,
    /// After `git merge --squash`.
    Squash,
    /// `-m`, `-F` or a step of a rebase, of which only a squash gets drafts.
    Given,
    Other,
}

impl Occasion {
    pub fn of(source: Option<&str>, commit: Option<&str>) -> Self {
        // pre-commit passes both in its environment, and lefthook passes `{2}` where there is none.
        let passed =
            |argument: Option<&str>, name: &str| argument.map(str::to_owned).or(std::env::var(name).ok());
        let commit = passed(commit, "PRE_COMMIT_COMMIT_OBJECT_NAME");
        match passed(source, "PRE_COMMIT_COMMIT_MSG_SOURCE").as_deref() {
            None | Some("" | "{2}" | "template") => Self::New,
            Some("commit") if commit.as_deref() == Some("HEAD") => Self::Amend,
            Some("squash") => Self::Squash,
            Some("message") => Self::Given,
            Some(_) => Self::Other,
        }
    }
}

impl Quiet {
    /// A reason that shows in the hook's arguments and environment, before the repository is opened.
    pub fn of_call(occasion: Occasion) -> Option<Self> {
        let variable = |name: &str| std::env::var(name).ok();
        if occasion == Occasion::Other {
            Some(Self::HasMessage)
        } else if variable("GIT_EDITOR").is_some_and(|editor| editor == ":") {
            Some(Self::NoEditor)
        } else {
            variable("GITMSG_SKIP")
                .filter(|skip| settings::switch(skip) != Some(false))
                .map(|_| Self::Skipped)
        }
    }

    pub fn of_repository(repo: &Repo, config: &Config) -> Result<Option<Self>> {
        if !config.switch("enabled")? {
            return Ok(Some(Self::Disabled(config.entry("enabled").source)));
        }
        Ok(repo.is_replaying().then_some(Self::Replaying))
    }

    /// The reason as a phrase, and the command that removes it.
    pub fn words(&self) -> (String, String) {
        let (reason, remedy) = match self {
            Self::HasMessage => ("the commit already has a message", "git commit"),
            Self::NoEditor => ("GIT_EDITOR is `:`, so nobody would see a draft", "unset GIT_EDITOR"),
            Self::Skipped => ("GITMSG_SKIP is set", "unset GITMSG_SKIP"),
            Self::Replaying => ("a merge, rebase, cherry-pick or revert is under way", "git status"),
            Self::Disabled(source) => {
                return (format!("{} is false", source.place("enabled")), source.remedy("enabled"));
            }
        };
        (reason.to_owned(), remedy.to_owned())
    }
}

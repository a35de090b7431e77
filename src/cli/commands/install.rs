use crate::change::text::printable;
use crate::cli::install::global;
use crate::cli::install::local::Hook;
use crate::cli::install::team::{self, Tool};
use crate::git::Repo;
use anyhow::Result;
use clap::Args;

use super::setup::Setup;

#[derive(Args)]
#[group(multiple = false)]
struct Scope {
    /// For everyone who clones this repository, through tracked files
    #[arg(long)]
    team: bool,
    /// For all your repositories
    #[arg(long)]
    global: bool,
}

/// Add the hook to this repository
#[derive(Args)]
pub struct Install {
    #[command(flatten)]
    scope: Scope,
}

/// Remove the hook, and restore what was there before
#[derive(Args)]
pub struct Uninstall {
    #[command(flatten)]
    scope: Scope,
}

impl Install {
    pub fn run(self) -> Result<()> {
        let program = std::env::current_exe()?;
        if self.scope.global {
            Setup { cuda: false }.run()?;
            let folder = global::install(&program)?;
            return say(&format!(
                "Installed in {}. `git commit` now opens with a draft everywhere.",
                folder.display()
            ));
        }
        let repo = Repo::from_env()?;
        let manager = team::Manager::find(&repo)?.filter(|manager| self.scope.team || manager.runs_gitmsg());
        let hook = manager.is_none().then(|| Hook::locate(&repo)).transpose()?;
        Setup { cuda: false }.run()?;
        if self.scope.team {
            team::install(&repo)?;
            say("Commit the files that `git status` now shows.")?;
        }
        if let Some(manager) = manager {
            let start = if manager.tool == Tool::Folder {
                String::new()
            } else {
                format!(" after `{}`", manager.command())
            };
            say(&format!("{} runs gitmsg, so a clone gets drafts{start}.", manager.file.display()))?;
        }
        let Some(hook) = hook else { return Ok(()) };
        let earlier = if hook.install(&program)? { " The hook that was there still runs first." } else { "" };
        let others = if self.scope.team { " Teammates run `gitmsg install` once." } else { "" };
        say(&format!("Installed. `git commit` now opens with a draft.{earlier}{others}"))
    }
}

impl Uninstall {
    pub fn run(self) -> Result<()> {
        if self.scope.global {
            return say(if global::uninstall()? {
                "Removed the hook."
            } else {
                "gitmsg's global hook is not installed."
            });
        }
        let repo = Repo::from_env()?;
        let manager = team::Manager::find(&repo)?.filter(team::Manager::runs_gitmsg);
        let changed = if self.scope.team { team::uninstall(&repo)? } else { Vec::new() };
        // A shared folder cannot hold this repository's own hook.
        let was_there = Hook::locate(&repo).map_or(Ok(false), |hook| hook.uninstall())?;
        if was_there || !changed.is_empty() {
            say("Removed the hook.")?;
        }
        match manager {
            Some(manager) if !self.scope.team => say(&format!(
                "{} runs gitmsg for the team. Run `gitmsg uninstall --team`, or `git config gitmsg.enabled false` for yourself.",
                manager.file.display()
            )),
            Some(manager) if manager.tool == Tool::PreCommit => say(
                "Unless other hooks use that stage, run `pre-commit uninstall -t prepare-commit-msg` in each clone.",
            ),
            _ if !was_there && changed.is_empty() => say("gitmsg's hook is not installed here."),
            _ => Ok(()),
        }
    }
}

fn say(line: &str) -> Result<()> {
    super::print(&(printable(line) + "\n"))
}

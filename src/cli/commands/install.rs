use anyhow::Result;
use clap::Args;

use super::setup::Setup;
use crate::change::text::printable;
use crate::cli::install::global::{self, Place};
use crate::cli::install::local::{self, Status};
use crate::cli::install::{self, outdated, team};
use crate::git::Repo;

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
        let program = install::program()?;
        if self.scope.global {
            remove_forwarders()?;
            Setup { cuda: false }.run()?;
            return say(&match global::install(&program)? {
                Place::Config => {
                    "Installed in git's config. `git commit` now opens with a draft everywhere.".to_owned()
                }
                Place::Folder(folder) => format!(
                    "Installed in {}. `git commit` now opens with a draft wherever git takes hooks from there.",
                    folder.display()
                ),
                Place::Template(folder) => format!(
                    "Installed in git's template, {}, so new clones get drafts. In each clone that you already \
                     have, run `gitmsg install`.",
                    folder.display()
                ),
            });
        }
        let repo = Repo::from_env()?;
        Setup { cuda: false }.run()?;
        if self.scope.team {
            let joined = change_team_files(&repo, team::install)?;
            say("Add and commit the files that `git status` now shows.")?;
            say(&match joined {
                Some(script) => format!("Teammates who have gitmsg get drafts through {}.", script.display()),
                None => "The settings are shared. For drafts, each teammate runs `gitmsg install` once."
                    .to_owned(),
            })?;
        }
        let chained =
            if local::install(&repo, &program)? { " The hook that was there still runs first." } else { "" };
        say(&match local::status(&repo)? {
            Status::AwaitsHusky(_) => {
                "This clone gets drafts once husky is set up, as by `npm install`.".to_owned()
            }
            _ => format!("Installed. `git commit` now opens with a draft.{chained}"),
        })
    }
}

impl Uninstall {
    pub fn run(self) -> Result<()> {
        if self.scope.global {
            let was_there = remove_forwarders()? | global::uninstall()?;
            return say(if was_there {
                "Removed the hook."
            } else {
                "gitmsg's global hook is not installed."
            });
        }
        let repo = Repo::from_env()?;
        let was_there =
            local::uninstall(&repo)? | (self.scope.team && change_team_files(&repo, team::uninstall)?);
        if was_there {
            say("Removed the hook.")?;
        }
        let caller = match local::status(&repo)? {
            Status::Runs(caller) => caller,
            Status::AwaitsHusky(script) => script.display().to_string(),
            Status::Missing { .. } if was_there => return Ok(()),
            Status::Missing { .. } => return say("gitmsg's hook is not installed here."),
        };
        say(&format!(
            "{caller} still runs gitmsg. Run `gitmsg uninstall` with --team or --global, or \
             `git config gitmsg.enabled false` for this clone."
        ))
    }
}

/// False if there were none.
fn remove_forwarders() -> Result<bool> {
    let Some(folder) = outdated::remove_forwarders()? else { return Ok(false) };
    say("Unset the core.hooksPath that an older gitmsg had set. If you pushed with Git LFS under it, run \
         `git lfs update` and `git lfs push --all origin` in those clones.")?;
    if folder.exists() {
        say(&format!(
            "Other tools put hooks in {}, where git no longer looks. Install those in the clones that need them.",
            folder.display()
        ))?;
    }
    Ok(true)
}

/// Runs `change`, and tells of the one step that it leaves to every clone.
fn change_team_files<T>(repo: &Repo, change: fn(&Repo) -> Result<T>) -> Result<T> {
    let removal = outdated::stage_removal(repo);
    let result = change(repo)?;
    if let Some(command) = removal {
        say(&format!("The hook manager no longer needs this stage. In every clone, run `{command}`."))?;
    }
    Ok(result)
}

fn say(line: &str) -> Result<()> {
    super::print(&(printable(line) + "\n"))
}

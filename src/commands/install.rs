use anyhow::Result;
use clap::Args;
use gitmsg::git::Repo;
use gitmsg::hook::install::Hook;

use super::setup::Setup;

/// Add the hook to this repository
#[derive(Args)]
pub struct Install {}

/// Remove the hook, and restore the one that was there before
#[derive(Args)]
pub struct Uninstall {}

impl Install {
    pub fn run(self) -> Result<()> {
        let hook = Hook::locate(&Repo::from_env()?)?;
        Setup { cuda: false }.run()?;
        let earlier = if hook.install(&std::env::current_exe()?)? {
            " The hook that was there still runs first."
        } else {
            ""
        };
        super::print(&format!("Installed. `git commit` now opens with a draft.{earlier}\n"))
    }
}

impl Uninstall {
    pub fn run(self) -> Result<()> {
        let was_there = Hook::locate(&Repo::from_env()?)?.uninstall()?;
        super::print(if was_there { "Removed the hook.\n" } else { "gitmsg's hook is not installed here.\n" })
    }
}

//! The command line. Each command is a struct of arguments and one function; only they print.

mod builtin;
mod eval;
mod explain;
mod hook;
mod install;
mod setup;
mod suggest;
mod train;

use std::io::Write;

use anyhow::{Result, anyhow};
use clap::Parser;
use gitmsg::draft::{Brief, Drafter};
use gitmsg::git::Repo;
use gitmsg::model::Model;
use gitmsg::runtime::Workload;
use gitmsg::settings::Settings;
use gitmsg::text::printable;

const NOTHING_STAGED: &str = "nothing is staged; stage a change with `git add` first";

/// Drafts commit messages with a small local model
#[derive(Parser)]
#[command(name = "gitmsg", version)]
enum Command {
    Install(install::Install),
    Uninstall(install::Uninstall),
    Suggest(suggest::Suggest),
    Explain(explain::Explain),
    Eval(eval::Eval),
    Train(train::Train),
    Setup(setup::Setup),
    Hook(hook::Hook),
}

/// Returns the exit code.
pub fn run() -> i32 {
    let result = match Command::parse() {
        Command::Install(command) => command.run(),
        Command::Uninstall(command) => command.run(),
        Command::Suggest(command) => command.run(),
        Command::Explain(command) => command.run(),
        Command::Eval(command) => command.run(),
        Command::Train(command) => command.run(),
        Command::Setup(command) => command.run(),
        Command::Hook(command) => command.run(),
    };
    result.map_or_else(
        |error| {
            warn(&format!("{error:#}"));
            1
        },
        |()| 0,
    )
}

/// Writes to standard output. A closed pipe is success.
fn print(text: &str) -> Result<()> {
    let mut out = std::io::stdout();
    match out.write_all(text.as_bytes()).and_then(|()| out.flush()) {
        Err(error) if error.kind() != std::io::ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(()),
    }
}

/// One line on standard error.
fn warn(text: &str) {
    let _ = writeln!(std::io::stderr(), "gitmsg: {}", printable(&text.trim().replace('\n', " ")));
}

/// Uses the repository's own type weights where it has them and they fit.
fn adapt(model: &mut Model, repo: &Repo) {
    if let Err(error) = model.adapt(repo) {
        warn(&format!("{error:#}; drafting without it until `gitmsg train` replaces it"));
    }
}

/// Drafts for the staged change, or none if nothing is staged. The model loads while git is read.
fn draft_staged(repo: &Repo, settings: &Settings, count: usize) -> Result<Vec<String>> {
    let for_loader = settings.clone();
    let loader = std::thread::spawn(move || {
        Drafter::load(builtin::model(&for_loader)?, for_loader.device, Workload::One)
    });
    let Some(brief) = Brief::staged(repo, settings)? else { return Ok(Vec::new()) };
    let mut drafter = loader.join().map_err(|_| anyhow!("the model failed to load"))??;
    adapt(&mut drafter.model, repo);
    let drafts = drafter.draft(&brief, count);
    // The process is about to end, and taking the sessions apart would only delay that.
    std::mem::forget(drafter);
    drafts
}

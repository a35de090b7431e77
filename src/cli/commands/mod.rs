//! The command line. Each command is a struct of arguments and one function; only they print.

mod ask;
mod builtin;
mod commit;
mod doctor;
mod drafting;
mod eval;
mod explain;
mod hook;
mod install;
mod interrupts;
mod manual;
mod menu;
mod picker;
mod pr;
mod program;
mod reword;
mod setup;
mod subjects;
mod suggest;
mod train;

use std::fmt;
use std::io::{Read, Write};
use std::path::Path;

use anyhow::{Result, ensure};
use clap::Parser;

use super::settings::{Config, Settings};
use crate::change::text::printable;
use crate::draft::stages::{self, timed};
use crate::git::Repo;
pub use builtin::BuiltinModel;

const NOTHING_STAGED: &str = "nothing is staged; stage a change with `git add` first";
const INPUT_BYTES: u64 = 64 << 20;

/// Drafts commit messages with a small local model
#[derive(Parser)]
#[command(name = "gitmsg", version)]
enum Command {
    Install(install::Install),
    Uninstall(install::Uninstall),
    Suggest(suggest::Suggest),
    Reword(reword::Reword),
    Pr(pr::Pr),
    Explain(explain::Explain),
    Doctor(doctor::Doctor),
    Eval(eval::Eval),
    Train(train::Train),
    Setup(setup::Setup),
    Completions(manual::Completions),
    Man(manual::Man),
    Hook(hook::Hook),
}

/// Ends a command that has already said why, with this exit code.
#[derive(Debug)]
struct Exit(i32);

impl Exit {
    /// What a shell reports for Ctrl-C.
    const CANCELLED: Self = Self(130);
}

impl fmt::Display for Exit {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "exit code {}", self.0)
    }
}

impl std::error::Error for Exit {}

/// Returns the exit code.
pub fn run(model: BuiltinModel) -> i32 {
    builtin::BUILTIN.get_or_init(|| model);
    if std::env::var_os("GITMSG_STAGES").is_some() {
        stages::observe(|stage, took| warn(&format!("stage {stage} {:.2} ms", 1000.0 * took.as_secs_f64())));
    }
    let result = match Command::parse() {
        Command::Install(command) => command.run(),
        Command::Uninstall(command) => command.run(),
        Command::Suggest(command) => command.run(),
        Command::Reword(command) => command.run(),
        Command::Pr(command) => command.run(),
        Command::Explain(command) => command.run(),
        Command::Doctor(command) => command.run(),
        Command::Eval(command) => command.run(),
        Command::Train(command) => command.run(),
        Command::Setup(command) => command.run(),
        Command::Completions(command) => command.run(),
        Command::Man(command) => command.run(),
        Command::Hook(command) => command.run(),
    };
    match result.map_err(anyhow::Error::downcast) {
        Ok(()) => 0,
        Err(Ok(Exit(code))) => code,
        Err(Err(error)) => {
            warn(&format!("{error:#}"));
            1
        }
    }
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
    // Written at once, so that the lines of two threads do not mix.
    let line = format!("gitmsg: {}\n", printable(&text.trim().replace('\n', " ")));
    let _ = std::io::stderr().write_all(line.as_bytes());
}

/// The content of a file, or of standard input for `-`.
fn read_input(path: &Path) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let mut read = |from: &mut dyn Read| from.take(INPUT_BYTES + 1).read_to_end(&mut bytes);
    let result = if path == "-" {
        read(&mut std::io::stdin())
    } else {
        std::fs::File::open(path).and_then(|mut file| read(&mut file))
    };
    result.map_err(|error| anyhow::anyhow!("cannot read {}: {error}", path.display()))?;
    ensure!(bytes.len() as u64 <= INPUT_BYTES, "{} is larger than 64 MiB", path.display());
    Ok(bytes)
}

fn config(repo: Option<&Repo>) -> Result<Config> {
    timed("settings", || Config::read(repo))
}

/// Resolves the settings, and names the keys that were ignored.
fn resolve(config: &Config) -> Result<Settings> {
    config.ignored.iter().for_each(|line| warn(line));
    config.settings()
}

fn settings(repo: Option<&Repo>) -> Result<Settings> {
    resolve(&config(repo)?)
}

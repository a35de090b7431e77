//! Runs the program that `gitmsg.command` names, within a time limit.

use std::fs::File;
use std::io::{Read, Seek, Write};
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};

use super::Exit;
use super::interrupts::Interrupts;
use crate::change::text::{cut, lossy};
use crate::cli::system;
use crate::git::local_variables;

const MOST_BYTES: u64 = 1 << 20;
const POLL: Duration = Duration::from_millis(2);

/// The process group of the running program, or 0.
static GROUP: AtomicU32 = AtomicU32::new(0);

/// Ends the running program with all that it started, and tells whether there was one.
pub fn stop() -> bool {
    let group = GROUP.swap(0, Ordering::SeqCst);
    group != 0 && system::kill_group(group)
}

/// What the shell `command` prints, given `input`. Ctrl-C ends in `Exit`.
/// An error's text is worded to follow "gitmsg.command", as in "gitmsg.command cannot be started".
pub fn run(command: &str, input: &str, timeout: Duration) -> Result<String> {
    // With files in place of pipes, a program that reads nothing or leaves a server behind blocks nobody.
    let file = || tempfile::tempfile().context("has no room for its input and output");
    let (mut prompt, output, errors) = (file()?, file()?, file()?);
    prompt.write_all(input.as_bytes())?;
    prompt.rewind()?;
    let mut shell = system::shell();
    for name in local_variables() {
        shell.env_remove(name);
    }
    // In the work tree, `./ask` or `python -m ask` could run a tracked file, and an agent would read excluded ones.
    shell.current_dir(std::env::home_dir().unwrap_or("/".into()));
    shell.args(["-c", command]).stdin(prompt).stdout(output.try_clone()?).stderr(errors.try_clone()?);

    extern "C" fn interrupted(_: libc::c_int) {
        stop();
    }
    let (_interrupts, began) = (Interrupts::calling(interrupted), Instant::now());
    let mut child = system::spawn_group(&mut shell).context("cannot be started")?;
    GROUP.store(child.id(), Ordering::SeqCst);
    let is_flooded =
        || [&output, &errors].iter().any(|file| file.metadata().is_ok_and(|it| it.len() > MOST_BYTES));
    let status = loop {
        if let Some(status) = child.try_wait()? {
            break status;
        }
        let is_late = began.elapsed() > timeout;
        if is_late || is_flooded() {
            stop();
            child.wait()?;
            ensure!(!is_late, "took more than {} ms, the limit in gitmsg.askTimeout", timeout.as_millis());
            bail!("printed more than 1 MiB");
        }
        std::thread::sleep(POLL);
    };
    if GROUP.swap(0, Ordering::SeqCst) == 0 {
        return Err(Exit::CANCELLED.into());
    }
    if !status.success() {
        let said = text(errors)?;
        let last = said.split(['\r', '\n']).rfind(|line| !line.trim().is_empty());
        bail!(
            "failed with {status}{}",
            last.map_or(String::new(), |line| format!(": {}", cut(line.trim(), 200)))
        );
    }
    text(output)
}

/// Without the colours and spinners that programs write for a terminal.
fn text(mut file: File) -> Result<String> {
    let mut bytes = Vec::new();
    file.rewind()?;
    file.take(MOST_BYTES).read_to_end(&mut bytes)?;
    Ok(console::strip_ansi_codes(&lossy(&bytes)).into_owned())
}

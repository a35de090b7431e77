//! `gitmsg reword` on a short and a long branch: its drafts alone, and a whole walk with its rebase.

use std::time::Instant;

use anyhow::{Result, ensure};
use rexpect::session::spawn_command;

use crate::measure::{Run, Scratch, Table};

const RUNS: usize = 3;
const LENGTHS: [usize; 2] = [3, 200];
const PATIENCE_MS: u64 = 600_000;

pub fn run(table: &mut Table) -> Result<()> {
    for length in LENGTHS {
        let scratch = Scratch::new()?;
        scratch.sh(&format!(
            r"git commit -q --allow-empty -m 'Start the ledger' && git checkout -qb side
            for n in $(seq {length}); do
                printf 'def total_%s(rows):\n    return sum(rows[:%s])\n' $n $n >> ledger$((n % 20)).py
                git add . && git commit -qm wip
            done && git tag start"
        ))?;
        for _ in 0..RUNS {
            table.add(
                &format!("reword --print, {length} commits"),
                scratch.time(&["gitmsg", "reword", "--print"])?,
            );
            table.add(&format!("reword, all of {length} commits"), walk(&scratch, length)?);
            scratch.sh("git reset -q --hard start")?;
        }
    }
    Ok(())
}

/// Takes the first draft for every commit, as soon as it is shown.
fn walk(scratch: &Scratch, length: usize) -> Result<Run> {
    let began = Instant::now();
    let mut terminal = spawn_command(scratch.command(&["gitmsg", "reword"]), Some(PATIENCE_MS))?;
    for at in 1..=length {
        terminal.exp_string(&format!("{at} of {length}:"))?;
        terminal.send("j\r")?;
        terminal.flush()?;
    }
    let said = terminal.exp_eof()?;
    ensure!(said.contains(&format!("Reworded {length} of")), "gitmsg reword said: {said}");
    Ok(Run::of(began.elapsed()))
}

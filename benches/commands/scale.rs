//! Generated repositories of extreme size. Their work trees stay empty, since the hook reads none.

use std::io::{BufWriter, Write};
use std::process::Stdio;

use anyhow::{Context, Result, ensure};

use crate::measure::{Scratch, Table};

const RUNS: usize = 7;
/// Of private memory, in KiB. A limit on address space would count each mapped pack in full.
const CAPPED_HOOK: &str = "ulimit -d 976562; : > m; exec .git/hooks/prepare-commit-msg m";

#[derive(Clone, Copy)]
struct Size {
    commits: usize,
    files: usize,
    changed: usize,
    line_bytes: usize,
}

pub fn run(factor: usize, table: &mut Table) -> Result<()> {
    let small = Size { commits: 400, files: 100, changed: 1, line_bytes: 0 };
    let (changed, line) = (10_000 * factor, 60 * factor);
    let sizes = [
        ("a small change".to_owned(), small),
        (
            format!("{changed} changed files and a {line} MB line"),
            Size { files: changed, changed, line_bytes: line * 1_000_000, ..small },
        ),
        (
            format!("a small change among {} files", 100_000 * factor),
            Size { files: 100_000 * factor, ..small },
        ),
        (format!("{} commits of history", 500_000 * factor), Size { commits: 500_000 * factor, ..small }),
    ];
    let scratches = sizes.iter().map(|(_, size)| generate(*size)).collect::<Result<Vec<_>>>()?;
    for _ in 0..RUNS {
        for ((name, _), scratch) in sizes.iter().zip(&scratches) {
            table.add(name, scratch.time(&["sh", "-c", CAPPED_HOOK])?);
        }
    }
    Ok(())
}

fn generate(size: Size) -> Result<Scratch> {
    let scratch = Scratch::new()?;
    let mut import =
        scratch.command(&["git", "fast-import", "--quiet", "--depth=0"]).stdin(Stdio::piped()).spawn()?;
    let mut stream = BufWriter::new(import.stdin.take().context("no pipe")?);
    let file = |to: &mut dyn Write, number: usize, version: usize| {
        let text = format!("def total_{number}(rows):\n    return sum(rows[:{version}])\n");
        let path = format!("area{}/part{}/ledger{number}.py", number / 10_000, number / 100 % 100);
        write!(to, "M 644 inline {path}\ndata {}\n{text}\n", text.len())
    };
    for commit in 0..=size.commits {
        let message = format!("Sum {commit} rows in the ledger");
        let header = format!("committer Bench <bench@example.com> {} +0000", 1_000_000_000 + commit);
        write!(stream, "commit refs/heads/main\n{header}\ndata {}\n{message}\n", message.len())?;
        let files = match commit {
            0 => 0..size.files,
            _ if commit == size.commits => 0..size.changed,
            // Old commits are empty, which keeps a long history quick to make.
            _ if commit + 2000 < size.commits => 0..0,
            _ => commit % 100..commit % 100 + 1,
        };
        files.into_iter().try_for_each(|number| file(&mut stream, number, commit))?;
    }
    if size.line_bytes > 0 {
        write!(stream, "M 644 inline bundle.js\ndata {}\n", size.line_bytes)?;
        (0..size.line_bytes / 10).try_for_each(|_| stream.write_all(b"call(a,b);"))?;
    }
    drop(stream);
    ensure!(import.wait()?.success(), "git fast-import failed");
    // As after `git add`, the index knows the trees of the folders that did not change.
    scratch.sh("git read-tree HEAD && git update-ref HEAD HEAD^")?;
    Ok(scratch)
}

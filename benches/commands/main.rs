//! Times whole processes on real commits and on generated extremes. `docs/speed.md` has the method.

mod measure;
mod reword;
mod scale;

use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::Parser;
use gitmsg::change::text::quoted;

use measure::{Scratch, Table};

const BRANCH_COMMITS: usize = 20;
const LARGE_LINES: usize = 100;

#[derive(Parser)]
struct Options {
    /// Local clones whose newest commits are replayed
    clones: Vec<PathBuf>,
    /// How many commits of each
    #[arg(long, default_value_t = 25)]
    commits: usize,
    /// A shell command that drafts for the staged change, to time beside gitmsg
    #[arg(long)]
    peer: Option<String>,
    /// Also time generated repositories of this many times the extreme sizes, under a 1 GB memory cap
    #[arg(long)]
    scale: Option<usize>,
    /// Also time `gitmsg reword` on generated branches of 3 and 200 commits
    #[arg(long)]
    reword: bool,
    /// Passed by `cargo bench`
    #[arg(long, hide = true)]
    bench: bool,
}

fn main() -> Result<()> {
    let (options, mut table) = (Options::parse(), Table::default());
    let clones = options.clones.iter().map(std::path::absolute).collect::<Result<Vec<_>, _>>()?;
    for clone in &clones {
        replay(clone, &options, &mut table)?;
    }
    if let Some(factor) = options.scale {
        scale::run(factor, &mut table)?;
    }
    if options.reword {
        reword::run(&mut table)?;
    }
    table.print();
    if clones.is_empty() { Ok(()) } else { throughput(&clones) }
}

/// Stages each commit on its parent in a real work tree, and runs every command on it in turn.
fn replay(clone: &Path, options: &Options, table: &mut Table) -> Result<()> {
    let (scratch, git) = (Scratch::new()?, format!("git -C {}", quoted(&clone.to_string_lossy())));
    scratch.sh(&format!(
        "{git} rev-parse --path-format=absolute --git-path objects > .git/objects/info/alternates"
    ))?;
    let listed =
        scratch.sh(&format!("{git} rev-list --no-merges --min-parents=1 -n {} HEAD", options.commits))?;
    for commit in listed.lines() {
        // A partial clone may lack a blob of the tree.
        if scratch.sh(&format!("git update-ref HEAD {commit}^ && git read-tree -u --reset {commit}")).is_err()
        {
            continue;
        }
        let changed = scratch.sh("git diff --cached --numstat | cut -f1,2")?;
        let lines: usize = changed.split_whitespace().filter_map(|count| count.parse::<usize>().ok()).sum();
        if changed.is_empty() {
            continue;
        }
        let mut commands = vec![
            // An editor that fails leaves the change staged.
            ("git commit", vec!["git", "-c", "core.editor=false", "commit"]),
            (
                "git commit, no gitmsg",
                vec!["git", "-c", "core.editor=false", "-c", "core.hooksPath=none", "commit"],
            ),
            ("hook", vec![".git/hooks/prepare-commit-msg", ".git/COMMIT_EDITMSG"]),
            (
                "skipped hook",
                vec![
                    "env",
                    "GIT_EDITOR=:",
                    ".git/hooks/prepare-commit-msg",
                    ".git/COMMIT_EDITMSG",
                    "message",
                ],
            ),
            ("suggest", vec!["gitmsg", "suggest", "--print"]),
            (
                "suggest --hint",
                vec!["gitmsg", "suggest", "--print", "--hint", "avoid a race between workers"],
            ),
            // The program answers at once, so this is what asking adds to the program's own time.
            (
                "suggest --ask",
                vec!["env", "GITMSG_COMMAND=echo Update the code", "gitmsg", "suggest", "--ask"],
            ),
            ("suggest -a", vec!["gitmsg", "suggest", "--print", "-a"]),
            ("suggest COMMIT", vec!["gitmsg", "suggest", "--print", commit]),
            ("git commit --amend", vec!["git", "-c", "core.editor=false", "commit", "--amend"]),
            ("suggest --body", vec!["gitmsg", "suggest", "--print", "--body"]),
        ];
        commands.extend(options.peer.as_deref().map(|peer| ("peer", vec!["sh", "-c", peer])));
        for (name, command) in commands {
            let run = scratch.time(&command)?;
            table.add(name, run.clone());
            if name == "hook" {
                table.add(
                    if lines > LARGE_LINES { "hook, over 100 lines" } else { "hook, up to 100 lines" },
                    run,
                );
            }
        }
        let base = format!("HEAD~{BRANCH_COMMITS}");
        if scratch.sh(&format!("git rev-parse {base}")).is_ok() {
            table.add("pr of HEAD~20", scratch.time(&["gitmsg", "pr", "--print", &base])?);
        }
    }
    Ok(())
}

fn throughput(clones: &[PathBuf]) -> Result<()> {
    let scratch = Scratch::new()?;
    let clones: Vec<String> = clones.iter().map(|clone| clone.to_string_lossy().into_owned()).collect();
    let commands = [
        ("eval", "eval --system model --commits 25 --out rows", "grep -c . rows"),
        ("mining", "train --mine-only --cap 3000 --corpus rows", "sed 1d rows | cut -d, -f1 | uniq | wc -l"),
    ];
    for (name, arguments, count) in commands {
        let words =
            ["gitmsg"].into_iter().chain(arguments.split(' ')).chain(clones.iter().map(String::as_str));
        let run = scratch.time(&words.collect::<Vec<_>>())?;
        match scratch.sh(&format!("{count} && rm rows")) {
            Ok(commits) => {
                let rate = commits.trim().parse::<f64>()? / run.milliseconds * 1000.0;
                println!("{name}: {rate:.0} commits a second, {:.0} MB", run.megabytes);
            }
            Err(_) => println!("{name}: {}", run.said),
        }
    }
    Ok(())
}

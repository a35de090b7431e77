//! Runs processes in a scratch repository, and sums up their times.

use std::collections::BTreeMap;
use std::io::Read;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use gitmsg::change::text::lossy;

/// A repository with the hook installed.
pub struct Scratch(tempfile::TempDir);

#[derive(Clone, Default)]
pub struct Run {
    pub milliseconds: f64,
    /// The peak resident size of the largest process.
    pub megabytes: f64,
    stages: BTreeMap<String, f64>,
    /// What gitmsg said on standard error, beside its stages.
    pub said: String,
}

impl Run {
    /// A run of which only the time is known.
    pub fn of(took: std::time::Duration) -> Self {
        Self {
            milliseconds: 1000.0 * took.as_secs_f64(),
            said: "memory not measured".into(),
            ..Self::default()
        }
    }
}

impl Scratch {
    pub fn new() -> Result<Self> {
        let scratch = Self(tempfile::tempdir()?);
        scratch.sh("git init -q -b main && git config user.name Bench && git config user.email bench@example.com && gitmsg install")?;
        Ok(scratch)
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }

    pub fn command(&self, words: &[&str]) -> Command {
        let binaries = Path::new(env!("CARGO_BIN_EXE_gitmsg")).with_file_name("");
        let mut command =
            Command::new(if words[0].contains('/') { self.path().join(words[0]) } else { words[0].into() });
        command
            .args(&words[1..])
            .current_dir(self.path())
            .env("GIT_CONFIG_GLOBAL", "/dev/null")
            .env_remove("GIT_EDITOR");
        command.env("PATH", format!("{}:{}", binaries.display(), std::env::var("PATH").unwrap_or_default()));
        command
    }

    pub fn sh(&self, script: &str) -> Result<String> {
        let output = self.command(&["sh", "-c", script]).output()?;
        ensure!(output.status.success(), "{script}: {}", lossy(&output.stderr));
        Ok(lossy(&output.stdout))
    }

    pub fn time(&self, words: &[&str]) -> Result<Run> {
        let mut command = self.command(words);
        command.env("GITMSG_STAGES", "1").stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::piped());
        let (began, mut errors) = (Instant::now(), Vec::new());
        let mut child = command.spawn()?;
        child.stderr.take().context("no pipe")?.read_to_end(&mut errors)?;
        // SAFETY: zeros are a valid `rusage`, and the child is this process's own.
        let usage = unsafe {
            let mut usage: libc::rusage = std::mem::zeroed();
            libc::wait4(child.id() as i32, std::ptr::null_mut(), 0, &mut usage);
            usage
        };
        let unit = if cfg!(target_os = "macos") { 1.0 } else { 1024.0 };
        let milliseconds = 1000.0 * began.elapsed().as_secs_f64();
        let mut run = Run { milliseconds, megabytes: usage.ru_maxrss as f64 * unit / 1e6, ..Run::default() };
        for line in lossy(&errors).lines().filter_map(|line| line.strip_prefix("gitmsg: ")) {
            match line.split(' ').collect::<Vec<_>>()[..] {
                ["stage", name, time, "ms"] => {
                    *run.stages.entry(name.to_owned()).or_default() += time.parse::<f64>()?
                }
                _ => run.said += line,
            }
        }
        Ok(run)
    }
}

/// Runs by name, in the order that the names first came.
#[derive(Default)]
pub struct Table(Vec<(String, Vec<Run>)>);

impl Table {
    pub fn add(&mut self, name: &str, run: Run) {
        match self.0.iter_mut().find(|(known, _)| known == name) {
            Some((_, runs)) => runs.push(run),
            None => self.0.push((name.to_owned(), vec![run])),
        }
    }

    pub fn print(&self) {
        println!(
            "| command | runs | median ms | 95th percentile | peak MB | median ms of each stage |\n|---|---|---|---|---|---|"
        );
        for (name, runs) in &self.0 {
            let at = |share: f64, value: &dyn Fn(&Run) -> f64| {
                let mut values: Vec<f64> = runs.iter().map(value).collect();
                values.sort_by(f64::total_cmp);
                values[((values.len() - 1) as f64 * share).round() as usize]
            };
            let stages = ["settings", "diff", "history", "load", "input", "encoder", "search"]
                .into_iter()
                .filter_map(|stage| {
                    let median = at(0.5, &|run| run.stages.get(stage).copied().unwrap_or(0.0));
                    (median > 0.0).then(|| format!("{stage} {median:.0}"))
                });
            let said = runs.iter().map(|run| run.said.clone()).find(|said| !said.is_empty());
            let [median, high] = [0.5, 0.95].map(|share| at(share, &|run| run.milliseconds));
            let (peak, notes) =
                (at(1.0, &|run| run.megabytes), stages.chain(said).collect::<Vec<_>>().join(", "));
            println!("| {name} | {} | {median:.1} | {high:.1} | {peak:.0} | {notes} |", runs.len());
        }
    }
}

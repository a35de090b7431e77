use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::Args;

use crate::change::file_type::FileType;
use crate::cli::progress;
use crate::cli::settings::Settings;
use crate::cli::settings::config::TRACKED_FILE;
use crate::draft::{Drafter, MOST_DRAFTS, Search};
use crate::eval::aligned::{self, Split};
use crate::eval::benchmark::{self, Benchmark};
use crate::eval::replay::{self, Replay};
use crate::eval::report::{self, Tabular};
use crate::eval::{System, Users, prtiger, titles};
use crate::git::Repo;
use crate::model::input::Part;
use crate::model::runtime::{DevicePreference, Workload};
use crate::model::{Model, storage};

/// Score drafts against what people wrote: in a repository's history, or in a published data set
#[derive(Args)]
pub struct Eval {
    /// Local clones
    #[arg(value_name = "REPO", default_value = ".")]
    repositories: Vec<PathBuf>,
    /// How many of the newest commits, or merged branches, of each
    #[arg(long, value_name = "N", default_value_t = 200, value_parser = clap::value_parser!(u32).range(1..))]
    commits: u32,
    /// Score pull request titles for the newest merged branches instead
    #[arg(long, conflicts_with = "data")]
    titles: bool,
    /// A folder of aligned .diff and .msg files, or a PRTiger CSV file
    #[arg(long, value_name = "PATH", conflicts_with_all = ["repositories", "commits"])]
    data: Option<PathBuf>,
    /// Which of the aligned files
    #[arg(long, value_name = "NAME", default_value = "test", requires = "data")]
    split: Split,
    /// Score the messages in this file, one for each row, instead of a system's
    #[arg(long, value_name = "FILE", requires = "data", conflicts_with_all = ["systems", "out"])]
    messages: Option<PathBuf>,
    /// The references of --messages, if their order is not that of the rows
    #[arg(long, value_name = "FILE", requires = "messages")]
    references: Option<PathBuf>,
    /// Lift the hook's constraints on style and names, and choose among beams by their agreement alone
    #[arg(long, requires = "data")]
    no_rules: bool,
    /// What to score; may be repeated
    #[arg(long = "system", value_name = "NAME", default_values = ["model", "nngen", "template"])]
    systems: Vec<System>,
    /// Leave a part out of the model's input; may be repeated
    #[arg(long, value_name = "PART")]
    without: Vec<Part>,
    /// The width of the search
    #[arg(long, value_name = "N", default_value_t = Search::default().beams as u8)]
    #[arg(value_parser = clap::value_parser!(u8).range(2..=MOST_DRAFTS as i64))]
    beams: u8,
    /// What the search gives for each token, in nats; more makes drafts longer
    #[arg(long, value_name = "NATS", default_value_t = Search::default().reward, allow_negative_numbers = true)]
    length_reward: f32,
    /// How far behind the best draft, in nats, a beam is still followed; a title gets 2 more
    #[arg(long, value_name = "NATS", default_value_t = Search::default().margin, allow_negative_numbers = true)]
    margin: f32,
    /// Overrides gitmsg.device
    #[arg(long)]
    device: Option<DevicePreference>,
    /// Write JSON instead of a table
    #[arg(long)]
    json: bool,
    /// Also write the drafts here: JSON Lines, or with --data the first system's message for each row
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
}

/// A repository to score.
struct Target {
    repo: Repo,
    settings: Settings,
}

impl Target {
    fn users(&self) -> Users {
        if self.repo.root().join(TRACKED_FILE).exists() {
            Users::Everyone
        } else {
            Users::Only(self.repo.user_email())
        }
    }
}

impl Eval {
    pub fn run(mut self) -> Result<()> {
        self.systems.sort();
        self.systems.dedup();
        let Some(data) = &self.data else { return if self.titles { self.merges() } else { self.replay() } };
        let settings = super::settings(Repo::from_env().ok().as_ref())?;
        if data.is_dir() { self.benchmark(data, &settings) } else { self.prtiger(data, &settings) }
    }

    /// Each repository with its own settings. All are opened first, so that a wrong path shows at once.
    fn targets(&self) -> Result<Vec<Target>> {
        let open = |path: &PathBuf| {
            let repo = Repo::open(path)?;
            let settings = super::settings(Some(&repo)).with_context(|| format!("in {}", path.display()))?;
            Ok(Target { repo, settings })
        };
        self.repositories.iter().map(open).collect()
    }

    /// Calls `score` for each repository, with the model that its settings choose.
    fn for_each(
        &self,
        targets: Vec<Target>,
        drafts: usize,
        mut score: impl FnMut(&Target, Option<&mut Drafter>) -> Result<()>,
    ) -> Result<()> {
        let (mut drafter, mut loaded) = (None, None);
        for target in targets {
            let wanted = Some((target.settings.model.clone(), target.settings.device));
            if loaded != wanted {
                (drafter, loaded) = (self.drafter(&target.settings, drafts)?, wanted);
            }
            if let Some(drafter) = &mut drafter {
                adapt(&mut drafter.model, &target.repo);
            }
            score(&target, drafter.as_mut())?;
        }
        Ok(())
    }

    fn replay(&self) -> Result<()> {
        let targets = self.targets()?;
        let newest = |repo: &Repo| replay::newest(repo).take(self.commits as usize).collect::<Vec<_>>();
        let count = targets.iter().map(|target| newest(&target.repo).len()).sum();
        let (mut rows, mut accepted, progress) = (Vec::new(), 0, progress::bar("replaying", count));
        self.for_each(targets, count, |target, drafter| {
            let replay =
                Replay { repo: &target.repo, options: &target.settings.draft, systems: &self.systems };
            let mut found = replay.run(&newest(&target.repo), drafter, || progress.inc(1))?;
            accepted += replay::drop_accepted(&mut found, &target.users());
            rows.extend(found);
            Ok(())
        })?;
        progress.finish_and_clear();
        note_accepted(accepted);
        ensure!(
            !rows.is_empty(),
            "there is no commit to replay; merges, reverts, accepted drafts and bots' commits do not count"
        );
        self.report(&report::lines(&rows), &json_lines(&rows)?)
    }

    fn merges(&self) -> Result<()> {
        let (targets, each) = (self.targets()?, self.commits as usize);
        let count = each * targets.len();
        let (mut rows, mut accepted, progress) = (Vec::new(), 0, progress::bar("replaying", count));
        self.for_each(targets, count, |target, drafter| {
            let mut found =
                titles::of_merges(&target.repo, each, drafter, &target.settings.draft, || progress.inc(1))?;
            accepted += titles::drop_accepted(&mut found, &target.users());
            rows.extend(found);
            Ok(())
        })?;
        progress.finish_and_clear();
        note_accepted(accepted);
        ensure!(!rows.is_empty(), "there is no merged pull request with several commits to replay");
        self.report(&titles::lines(&rows), &json_lines(&rows)?)
    }

    fn prtiger(&self, file: &Path, settings: &Settings) -> Result<()> {
        let cases = prtiger::read(file)?;
        ensure!(!cases.is_empty(), "{} has no row", file.display());
        ensure!(self.messages.is_none(), "--messages goes with a folder of aligned files");
        let (mut drafter, progress) =
            (self.drafter(settings, cases.len())?, progress::bar("drafting", cases.len()));
        let rows = titles::of_cases(cases, drafter.as_mut(), || progress.inc(1))?;
        progress.finish_and_clear();
        self.report(
            &titles::lines(&rows),
            &Vec::from_iter(rows.iter().filter_map(|row| row.titles.get(titles::MODEL).cloned())),
        )
    }

    fn benchmark(&self, folder: &Path, settings: &Settings) -> Result<()> {
        let benchmark = Benchmark::read(folder, self.split)?;
        let rows = benchmark.pairs.len();
        let read = |path: &Path| {
            let lines = aligned::lines(path)?;
            ensure!(
                lines.len() == rows,
                "{} has {} lines, and there are {rows} rows",
                path.display(),
                lines.len()
            );
            Ok(lines)
        };
        let mut systems = Vec::new();
        match (&self.messages, &self.references) {
            (Some(messages), Some(references)) => {
                let (messages, references) = (read(messages)?, read(references)?);
                return self
                    .report(&[benchmark::Line::of("all", "file", messages.iter().zip(&references))], &[]);
            }
            (Some(messages), None) => systems.push(("file".to_owned(), read(messages)?)),
            _ => {
                let (mut drafter, progress) =
                    (self.drafter(settings, rows)?, progress::bar("drafting", rows));
                for &system in &self.systems {
                    let messages =
                        benchmark.messages(system, drafter.as_mut(), !self.no_rules, || progress.inc(1))?;
                    systems.push((system.name(), messages));
                }
                progress.finish_and_clear();
            }
        }
        self.report(&benchmark.score(&systems)?, &systems[0].1)
    }

    /// The model, if it is among the systems.
    fn drafter(&self, settings: &Settings, drafts: usize) -> Result<Option<Drafter>> {
        if !self.systems.contains(&System::Model) {
            return Ok(None);
        }
        let mut model = super::builtin::model(settings)?;
        model.manifest.without.extend(&self.without);
        let search = Search { beams: self.beams.into(), reward: self.length_reward, margin: self.margin };
        let device = self.device.unwrap_or(settings.device);
        Ok(Some(Drafter { search, ..Drafter::load(model, device, Workload { drafts })? }))
    }

    fn report<T: Tabular>(&self, lines: &[T], drafts: &[String]) -> Result<()> {
        super::print(&if self.json {
            serde_json::to_string_pretty(lines)? + "\n"
        } else {
            report::table(lines)
        })?;
        let Some(path) = &self.out else { return Ok(()) };
        storage::write_with(path, |file| Ok(drafts.iter().try_for_each(|line| writeln!(file, "{line}"))?))
    }
}

fn note_accepted(count: usize) {
    if count > 0 {
        super::warn(&format!(
            "{count} left out as accepted drafts, which would be scored against themselves"
        ));
    }
}

fn json_lines(rows: &[impl serde::Serialize]) -> Result<Vec<String>> {
    Ok(rows.iter().map(serde_json::to_string).collect::<Result<_, _>>()?)
}

/// Loads the repository's own adapters, and warns where a score cannot be trusted.
fn adapt(model: &mut Model, repo: &Repo) {
    super::drafting::adapt(model, repo);
    let name = repo.name();
    if model.manifest.repositories.contains(&name) {
        super::warn(&format!("the model was trained on {name}, so its scores there may be too high"));
    } else if FileType::ALL.iter().any(|&file_type| model.is_adapted(file_type)) {
        super::warn(&format!("the model was adapted to {name}, so its scores on older commits are too high"));
    }
}

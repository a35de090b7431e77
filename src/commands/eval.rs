use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::Args;
use gitmsg::draft::Drafter;
use gitmsg::eval::{self, Part, Replay, System, report};
use gitmsg::git::Repo;
use gitmsg::runtime::Workload;
use gitmsg::settings::Settings;
use gitmsg::{progress, storage};

/// Replay a repository's newest commits and score the drafts against what was written
#[derive(Args)]
pub struct Eval {
    /// Local clones
    #[arg(value_name = "REPO", default_value = ".")]
    repositories: Vec<PathBuf>,
    /// How many commits of each
    #[arg(long, value_name = "N", default_value_t = 200, value_parser = clap::value_parser!(u32).range(1..))]
    commits: u32,
    /// What to score; may be repeated
    #[arg(long = "system", value_name = "NAME", default_values = ["model", "nngen", "template"])]
    systems: Vec<System>,
    /// Leave a part out of the model's input; may be repeated
    #[arg(long, value_name = "PART")]
    without: Vec<Part>,
    /// Write JSON instead of a table
    #[arg(long)]
    json: bool,
    /// Also write every commit's drafts here, as JSON Lines
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
}

impl Eval {
    pub fn run(mut self) -> Result<()> {
        let settings = Settings::read()?;
        self.systems.sort();
        self.systems.dedup();
        let repos = self.repositories.iter().map(|path| Repo::open(path)).collect::<Result<Vec<_>>>()?;
        let commits: Vec<Vec<_>> =
            repos.iter().map(|repo| eval::newest(repo).take(self.commits as usize).collect()).collect();
        let mut drafter = self
            .systems
            .contains(&System::Model)
            .then(|| Drafter::load(super::builtin::model(&settings)?, settings.device, Workload::Many))
            .transpose()?;

        let progress = progress::bar("replaying", commits.iter().map(Vec::len).sum());
        let mut rows = Vec::new();
        for (repo, commits) in repos.into_iter().zip(commits) {
            if let Some(Drafter { model, .. }) = &mut drafter {
                super::adapt(model, &repo);
                if model.manifest.repositories.contains(&repo.name()) {
                    super::warn(&format!(
                        "the model was trained on {}, so its scores there may be too high",
                        repo.name()
                    ));
                } else if gitmsg::route::Route::ALL.iter().any(|&route| model.is_adapted(route)) {
                    super::warn(&format!(
                        "the model was adapted to {}, so its scores on older commits are too high",
                        repo.name()
                    ));
                }
            }
            let replay =
                Replay { repo: &repo, settings: &settings, systems: &self.systems, without: &self.without };
            rows.extend(replay.run(&commits, drafter.as_mut(), || progress.inc(1))?);
        }
        progress.finish_and_clear();
        ensure!(
            !rows.is_empty(),
            "there is no commit to replay; merges, reverts and bots' commits do not count"
        );

        let lines = report::lines(&rows);
        super::print(&if self.json {
            serde_json::to_string_pretty(&lines)? + "\n"
        } else {
            report::table(&lines)
        })?;
        let Some(path) = &self.out else { return Ok(()) };
        storage::write_with(path, |file| {
            rows.iter().try_for_each(|row| Ok(writeln!(file, "{}", serde_json::to_string(row)?)?))
        })
    }
}

//! `gitmsg train` with no argument: fit the adapters to the current repository.

use std::collections::{BTreeSet, HashSet};
use std::path::Path;
use std::rc::Rc;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use gitmsg::change::file_type::FileType;
use gitmsg::cli::progress;
use gitmsg::cli::settings::{Config, Settings};
use gitmsg::draft::Drafter;
use gitmsg::eval::System;
use gitmsg::eval::metrics::rouge_l;
use gitmsg::eval::replay::{self, Replay, Row};
use gitmsg::eval::report::{Line, table};
use gitmsg::git::{Commit, Repo};
use gitmsg::model::manifest::Manifest;
use gitmsg::model::runtime::Workload;
use gitmsg::model::{ADAPTED, Model, adapters, storage};

use crate::corpus::labels::Labels;
use crate::corpus::{Example, mine};
use crate::data::{Augment, encode};
use crate::export;
use crate::fit::{Budget, Run, Scope};
use crate::options::Options;
use crate::weights::adapter_name;

const DEFAULT_CAP: usize = 3000;
const DEFAULT_MINUTES: f64 = 10.0;
const LEAST_EXAMPLES: usize = 50;
/// The newest fifth of the commits is held out, up to this many.
const MOST_TESTED: usize = 150;
/// After this many passes the weights only memorise.
const EPOCHS: usize = 3;
/// How much of a subject its change must show. One that says more would teach the model to guess.
const LEAST_SHOWN: f32 = 0.5;
/// A type with fewer examples keeps the adapter it has.
const LEAST_OF_TYPE: usize = 10;

pub fn run(options: &Options) -> Result<()> {
    let began = Instant::now();
    let repo = Repo::from_env()?;
    let settings = Config::read(Some(&repo))?.settings()?;
    let folder = options
        .from
        .as_ref()
        .or(settings.model.as_ref())
        .context("there is no model to adapt; run this as `gitmsg train`")?;
    let (tested, examples) = split(&repo, options, &settings.draft.exclude)?;
    let of_type =
        |file_type: FileType| examples.iter().filter(|example| example.change.has_type(&[file_type])).count();
    let wanted = if options.types.is_empty() { &FileType::ALL[..] } else { &options.types };
    let file_types: BTreeSet<FileType> =
        wanted.iter().copied().filter(|&file_type| of_type(file_type) >= LEAST_OF_TYPE).collect();
    ensure!(
        examples.len() >= LEAST_EXAMPLES && !file_types.is_empty(),
        "too little history to adapt to: it takes {LEAST_EXAMPLES} usable commits beside the newest, \
         which are kept for testing, and there are {} (a file type needs {LEAST_OF_TYPE}). \
         Drafts follow this repository's style without adapting",
        examples.len()
    );
    println!("Learning from {} commits, testing on the {} newest.", examples.len(), tested.len());

    // Training starts from the shipped weights each time, so no earlier run can have seen the test.
    let mut drafter =
        Drafter::load(Model::open(folder)?, settings.device, Workload { drafts: 2 * tested.len() })?;
    let weights = export::read(&drafter.model)?;
    if let Err(error) = drafter.model.adapt(&repo) {
        eprintln!("{error:#}");
    }
    let testing = Instant::now();
    let before = score(&repo, &tested, &mut drafter, &settings)?;
    let minutes = options
        .minutes(DEFAULT_MINUTES)
        .map(|minutes| minutes - (began.elapsed() + testing.elapsed()).as_secs_f64() / 60.0);
    ensure!(
        minutes.is_none_or(|left| left > 0.0),
        "reading and testing alone use up the time; give more --minutes"
    );

    let recipe = options.recipe(0, Scope::Types(file_types.iter().copied().map(adapter_name).collect()));
    let budget =
        Budget { minutes, steps: options.steps.or(Some(EPOCHS * examples.len().div_ceil(options.batch))) };
    let lines = examples.iter().map(serde_json::to_string).collect::<Result<Vec<_>, _>>()?;
    let mut encoder = drafter.model.input_encoder();
    encoder.limit = options.input_tokens.map_or(encoder.limit, usize::from);
    let examples = encode(encoder, &lines.iter().map(String::as_str).collect::<Vec<_>>(), Augment::On)?;
    let mut run = Run::new(weights, recipe);
    run.fit(&examples, &[], budget, None)?;

    // The trial is what the repository would hold afterwards: the new adapters beside those that stay.
    let (trial, home) = (tempfile::tempdir()?, repo.root().join(ADAPTED));
    let kept: Vec<FileType> =
        FileType::ALL.into_iter().filter(|&file_type| drafter.model.is_adapted(file_type)).collect();
    copy(kept, &home, trial.path())?;
    for &file_type in &file_types {
        adapters::write(
            &adapters::path(trial.path(), file_type),
            &run.weights.manifest,
            &run.weights.adapter_values(file_type)?,
        )?;
    }
    drafter.model.adapt_from(trial.path())?;
    let after = score(&repo, &tested, &mut drafter, &settings)?;
    let is_better = is_real_gain(&before, &after);
    let line = |label: &str, rows: &[Row]| Line::of(label.to_owned(), System::Model, &Vec::from_iter(rows));
    print!("{}", table(&[line("before", &before), line("after", &after)]));
    if !is_better {
        println!(
            "The drafts came no closer to your subjects than chance would bring them, so nothing changes."
        );
        return Ok(());
    }
    set_aside(&home, &run.weights.manifest)?;
    copy(file_types, trial.path(), &home)?;
    println!(
        "Drafts here now use {}. Commit that folder to share it, or delete it to go back.",
        home.display()
    );
    Ok(())
}

/// The commits to test on, and the examples to learn from, which are all older.
fn split(repo: &Repo, options: &Options, exclude: &[String]) -> Result<(Vec<Rc<Commit>>, Vec<Example>)> {
    let is_wanted = |example: &Example| options.types.is_empty() || example.change.has_type(&options.types);
    let mut examples = mine::examples(repo, options.cap.unwrap_or(DEFAULT_CAP), 0, exclude, &Labels::new());
    examples.retain(is_wanted);
    let count = (examples.len() / 5).min(MOST_TESTED);
    let (mut tested, mut newest) = (Vec::new(), HashSet::new());
    for commit in replay::newest(repo) {
        if tested.len() == count {
            break;
        }
        newest.insert(commit.id());
        if options.types.is_empty() || repo.change(&commit, exclude)?.has_type(&options.types) {
            tested.push(commit);
        }
    }
    examples.retain(|example| {
        !newest.contains(&example.commit)
            && mine::share_from(&example.subject, example.change.texts()) >= LEAST_SHOWN
    });
    Ok((tested, examples))
}

fn score(
    repo: &Repo,
    commits: &[Rc<Commit>],
    drafter: &mut Drafter,
    settings: &Settings,
) -> Result<Vec<Row>> {
    let progress = progress::bar("testing", commits.len());
    let rows = Replay { repo, options: &settings.draft, systems: &[System::Model] }.run(
        commits,
        Some(drafter),
        || progress.inc(1),
    )?;
    progress.finish_and_clear();
    Ok(rows)
}

/// Whether the mean gain in ROUGE-L on the same commits is above twice its standard error.
fn is_real_gain(before: &[Row], after: &[Row]) -> bool {
    let score = |row: &Row| row.drafts.first().map_or(0.0, |draft| rouge_l(draft, &row.reference));
    let gains: Vec<f32> =
        before.iter().zip(after).map(|(before, after)| score(after) - score(before)).collect();
    let count = gains.len() as f32;
    let mean = gains.iter().sum::<f32>() / count;
    let variance = gains.iter().map(|gain| (gain - mean).powi(2)).sum::<f32>() / (count - 1.0).max(1.0);
    mean > 2.0 * (variance / count).sqrt()
}

/// Adapters for another base model would keep the new ones from loading, so they move to a folder of their own.
fn set_aside(home: &Path, manifest: &Manifest) -> Result<()> {
    let folder = (1..).map(|number| home.join(format!("earlier-{number}"))).find(|folder| !folder.exists());
    let folder = folder.context("no name is free")?;
    for file_type in FileType::ALL {
        let path = adapters::path(home, file_type);
        if path.is_file() && adapters::read(&path, manifest).is_err() {
            std::fs::create_dir_all(&folder)?;
            std::fs::rename(&path, adapters::path(&folder, file_type))?;
            println!("{} was for another base model, and is now in {}.", path.display(), folder.display());
        }
    }
    Ok(())
}

fn copy(file_types: impl IntoIterator<Item = FileType>, from: &Path, to: &Path) -> Result<()> {
    file_types.into_iter().try_for_each(|file_type| {
        storage::write(&adapters::path(to, file_type), &storage::read(&adapters::path(from, file_type))?)
    })
}

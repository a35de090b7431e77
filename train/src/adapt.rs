//! `gitmsg train` with no argument: fit the file types' weights to the current repository.

use std::collections::{BTreeSet, HashSet};
use std::path::Path;
use std::rc::Rc;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use gitmsg::draft::Drafter;
use gitmsg::eval::System;
use gitmsg::eval::replay::{self, Replay};
use gitmsg::eval::report::{Line, table};
use gitmsg::git::{Commit, Repo};
use gitmsg::input::Reader;
use gitmsg::model::{ADAPTED, Model, types};
use gitmsg::route::Route;
use gitmsg::runtime::Workload;
use gitmsg::settings::{Config, Settings};
use gitmsg::{progress, storage};

use crate::corpus::{Example, mine};
use crate::data::encode;
use crate::export;
use crate::fit::{Budget, Run, Scope};
use crate::options::Options;
use crate::weights::type_name;

const DEFAULT_CAP: usize = 3000;
const DEFAULT_MINUTES: f64 = 10.0;
const LEAST_EXAMPLES: usize = 50;
/// The newest fifth of the commits is held out, up to this many.
const MOST_TESTED: usize = 150;
/// After this many passes the weights only memorise.
const EPOCHS: usize = 3;
/// A type with fewer examples keeps the weights it has.
const LEAST_OF_TYPE: usize = 10;

pub fn run(options: &Options) -> Result<()> {
    let began = Instant::now();
    let repo = Repo::from_env()?;
    let settings = Config::read(Some(repo.root()))?.settings()?;
    let folder = options
        .from
        .as_ref()
        .or(settings.model.as_ref())
        .context("there is no model to adapt; run this as `gitmsg train`")?;
    let (tested, examples) = split(&repo, options)?;
    let of_type = |route: Route| examples.iter().filter(|example| example.change.has_type(&[route])).count();
    let wanted = if options.types.is_empty() { &Route::ALL[..] } else { &options.types };
    let routes: BTreeSet<Route> =
        wanted.iter().copied().filter(|&route| of_type(route) >= LEAST_OF_TYPE).collect();
    ensure!(
        examples.len() >= LEAST_EXAMPLES && !routes.is_empty(),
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
    let before = score("before", &repo, &tested, &mut drafter, &settings)?;
    let minutes = options
        .minutes(DEFAULT_MINUTES)
        .map(|minutes| minutes - (began.elapsed() + testing.elapsed()).as_secs_f64() / 60.0);
    ensure!(
        minutes.is_none_or(|left| left > 0.0),
        "reading and testing alone use up the time; give more --minutes"
    );

    let recipe = options.recipe(0, Scope::Types(routes.iter().copied().map(type_name).collect()));
    let budget =
        Budget { minutes, steps: options.steps.or(Some(EPOCHS * examples.len().div_ceil(options.batch))) };
    let lines = examples.iter().map(serde_json::to_string).collect::<Result<Vec<_>, _>>()?;
    let reader = Reader { limit: options.input_tokens.into(), ..drafter.model.reader() };
    let examples = encode(reader, &lines.iter().map(String::as_str).collect::<Vec<_>>(), true)?;
    let mut run = Run::new(weights, recipe);
    run.fit(&examples, &[], budget, None)?;

    // The trial is what the repository would hold afterwards: the new types beside those that stay.
    let (trial, home) = (tempfile::tempdir()?, repo.root().join(ADAPTED));
    let kept: Vec<Route> = Route::ALL.into_iter().filter(|&route| drafter.model.is_adapted(route)).collect();
    copy(kept, &home, trial.path())?;
    for &route in &routes {
        types::write(
            &types::path(trial.path(), route),
            &run.weights.manifest,
            &run.weights.type_values(route)?,
        )?;
    }
    drafter.model.adapt_from(trial.path())?;
    let after = score("after", &repo, &tested, &mut drafter, &settings)?;
    let is_better = after.rouge_l > before.rouge_l;
    print!("{}", table(&[before, after]));
    if !is_better {
        println!("The drafts did not get better, so nothing changes.");
        return Ok(());
    }
    // Weights for another base model would keep the new ones from loading.
    for stale in Route::ALL
        .map(|route| types::path(&home, route))
        .iter()
        .filter(|path| path.is_file() && types::read(path, &run.weights.manifest).is_err())
    {
        std::fs::remove_file(stale)?;
    }
    copy(routes, trial.path(), &home)?;
    println!(
        "Drafts here now use {}. Commit that folder to share it, or delete it to go back.",
        home.display()
    );
    Ok(())
}

/// The commits to test on, and the examples to learn from, which are all older.
fn split(repo: &Repo, options: &Options) -> Result<(Vec<Rc<Commit>>, Vec<Example>)> {
    let is_wanted = |example: &Example| options.types.is_empty() || example.change.has_type(&options.types);
    let mut examples = mine::examples(repo, options.cap.unwrap_or(DEFAULT_CAP), 0);
    examples.retain(is_wanted);
    let count = (examples.len() / 5).min(MOST_TESTED);
    let (mut tested, mut newest) = (Vec::new(), HashSet::new());
    for commit in replay::newest(repo) {
        if tested.len() == count {
            break;
        }
        newest.insert(commit.id());
        if options.types.is_empty() || repo.change(&commit)?.has_type(&options.types) {
            tested.push(commit);
        }
    }
    examples.retain(|example| !newest.contains(&example.commit));
    Ok((tested, examples))
}

fn score(
    label: &'static str,
    repo: &Repo,
    commits: &[Rc<Commit>],
    drafter: &mut Drafter,
    settings: &Settings,
) -> Result<Line> {
    let progress = progress::bar("testing", commits.len());
    let rows = Replay { repo, settings, systems: &[System::Model] }
        .run(commits, Some(drafter), || progress.inc(1))?;
    progress.finish_and_clear();
    Ok(Line::of(label.to_owned(), System::Model, &rows.iter().collect::<Vec<_>>()))
}

fn copy(routes: impl IntoIterator<Item = Route>, from: &Path, to: &Path) -> Result<()> {
    routes.into_iter().try_for_each(|route| {
        storage::write(&types::path(to, route), &storage::read(&types::path(from, route))?)
    })
}

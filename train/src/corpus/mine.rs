//! Turns local clones into examples, and decides which commits are worth learning from.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use anyhow::Result;
use gitmsg::change::Change;
use gitmsg::git::{Commit, Repo};
use gitmsg::grounding::Evidence;
use gitmsg::history::History;
use gitmsg::input::PullRequest;
use gitmsg::route::is_vendored;
use gitmsg::subject::split_prefix;
use gitmsg::text::stems;
use rayon::prelude::*;

use super::{Corpus, Example, hash, pull_request};

/// One repository in this many is held out for validation.
const VALIDATION_EVERY: usize = 20;
/// At most one pull request for this many commits.
const COMMITS_PER_TITLE: usize = 10;
/// How often a repository may repeat a subject, numbers aside.
const REPEATS: usize = 4;
const MOST_FILES: usize = 100;
const SUBJECT_BYTES: usize = 100;

/// Mines each repository's newest `cap` usable commits.
pub fn corpus(paths: &[PathBuf], cap: usize) -> Result<Corpus> {
    let mut named =
        paths.iter().map(|path| Ok((Repo::open(path)?.name(), path))).collect::<Result<Vec<_>>>()?;
    named.sort();
    let progress = gitmsg::progress::bar("mining", paths.len());
    let lines = |path: &Path| -> Result<Vec<(u64, String)>> {
        let found = examples(&Repo::open(path)?, cap, cap / COMMITS_PER_TITLE);
        progress.inc(1);
        found.iter().map(|example| Ok((fingerprint(example), serde_json::to_string(example)?))).collect()
    };
    let mined = named.par_iter().with_max_len(1).map(|(_, path)| lines(path)).collect::<Result<Vec<_>>>()?;
    progress.finish_and_clear();

    let (mut corpus, mut seen) = (Corpus::default(), HashSet::new());
    for (at, ((name, _), lines)) in named.into_iter().zip(mined).enumerate() {
        // Forks and backports repeat a change, which must not reach both splits.
        let lines =
            lines.into_iter().filter(|(change, _)| seen.insert(*change)).map(|(_, line)| line).collect();
        corpus.push(name, at % VALIDATION_EVERY == (paths.len() - 1).clamp(1, VALIDATION_EVERY / 2), lines);
    }
    Ok(corpus)
}

/// Up to `commits` commit examples and `titles` pull request examples, newest first.
pub fn examples(repo: &Repo, mut commits: usize, mut titles: usize) -> Vec<Example> {
    let mut examples = Vec::new();
    let mut repeats: HashMap<String, usize> = HashMap::new();
    for commit in repo.log(repo.head()).take(commits.saturating_mul(8)).filter(|commit| !commit.is_by_bot) {
        if commits == 0 {
            break;
        }
        if titles > 0
            && let Some((title, request)) = pull_request::recover(repo, &commit)
            && let Some(example) = example(repo, &commit, title, Some(request))
        {
            examples.push(example);
            titles -= 1;
            continue;
        }
        let Some(subject) = commit.description() else { continue };
        let repeated =
            repeats.entry(subject.to_lowercase().replace(|c: char| c.is_ascii_digit(), "")).or_default();
        if *repeated < REPEATS
            && let Some(example) = example(repo, &commit, subject, None)
        {
            examples.push(example);
            *repeated += 1;
            commits -= 1;
        }
    }
    examples
}

fn example(
    repo: &Repo,
    commit: &Commit,
    subject: String,
    pull_request: Option<PullRequest>,
) -> Option<Example> {
    // A subject that held a secret or a link is no model to copy, and emoji codes are one project's habit.
    if subject.len() > SUBJECT_BYTES
        || subject.contains("***")
        || subject.contains("://")
        || subject.starts_with(':')
    {
        return None;
    }
    let mut change = repo.change(commit).ok()?;
    let listed = change.files.len();
    change.files.retain(|file| !is_vendored(&file.path));
    if change.files.len() * 2 <= listed || change.file_count() > MOST_FILES {
        return None;
    }
    let sources: Vec<&str> = pull_request
        .iter()
        .flat_map(|request| request.commits.iter().chain([&request.description]))
        .map(String::as_str)
        .collect();
    if !is_explained(&subject, &change, &sources) {
        return None;
    }
    let history = History::of(&change, &repo.earlier(repo.parent(commit, 0)));
    if pull_request.is_some() {
        change.files.iter_mut().for_each(|file| (file.hunks, file.kinds) = Default::default());
    }
    Some(Example { commit: commit.id(), subject, history, pull_request, change })
}

/// A subject that the change cannot explain would teach the model to make things up.
fn is_explained(subject: &str, change: &Change, sources: &[&str]) -> bool {
    let mut evidence = Evidence::of(change);
    sources.iter().for_each(|text| evidence.extend(text));
    let known: HashSet<u64> = change.texts().chain(sources.iter().copied()).flat_map(stems).collect();
    let words: Vec<u64> = stems(split_prefix(subject).1).collect();
    // Short subjects such as "Fix typo" are true of a change without sharing a word with it.
    evidence.supports(split_prefix(subject).1, true)
        && (words.len() <= 3 || stems(subject).any(|stem| known.contains(&stem)))
}

fn fingerprint(example: &Example) -> u64 {
    let files: Vec<_> =
        example.change.files.iter().map(|file| (&file.path, &file.status, &file.hunks)).collect();
    hash(&(files, example.change.files.iter().all(|file| file.hunks.is_empty()).then_some(&example.subject)))
}

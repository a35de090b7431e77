//! Turns local clones into examples, and decides which commits are worth learning from.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use gitmsg::change::Change;
use gitmsg::change::file_type::is_vendored;
use gitmsg::change::text::{stems, words};
use gitmsg::cli::settings::Config;
use gitmsg::draft::grounding::Evidence;
use gitmsg::draft::{DraftContext, DraftOptions};
use gitmsg::git::{Commit, Repo};
use gitmsg::message::pull_request::PullRequest;
use gitmsg::message::style::Form;
use gitmsg::message::subject::split_prefix;
use rayon::prelude::*;

use super::labels::{self, Labels, Written};
use super::pull_request::{self, Pair};
use super::{Corpus, Example, hash};

/// One repository in this many is held out for validation.
const VALIDATION_EVERY: usize = 20;
/// How many commits are passed in search of each wanted commit, and of each wanted title.
const SEARCHED_PER_COMMIT: usize = 8;
const SEARCHED_PER_TITLE: usize = 40;
/// One in this many of the titles that repeat a commit is kept.
const COPIES: u64 = 3;
/// How much of a title must come from its sources.
const TITLE_SHARE: f32 = 0.6;
/// How often a repository may repeat a subject, numbers aside.
const REPEATS: usize = 4;
const MOST_FILES: usize = 100;
const SUBJECT_BYTES: usize = 100;

/// Mines each repository's newest usable commits and titles, but none with a title in `withheld`. If there
/// are `written` subjects, they and the exact subjects take the place of the authors' subjects.
pub fn corpus(
    paths: &[PathBuf],
    commits: usize,
    titles: usize,
    withheld: &[String],
    written: &Written,
) -> Result<Corpus> {
    let withheld: HashSet<Vec<String>> = withheld.iter().map(|title| gist(title)).collect();
    let mut named =
        paths.iter().map(|path| Ok((Repo::open(path)?.name(), path))).collect::<Result<Vec<_>>>()?;
    named.sort();
    let progress = gitmsg::cli::progress::bar("mining", paths.len());
    let lines = |path: &Path| -> Result<Vec<(u64, String)>> {
        let (repo, options) = open(path)?;
        let is_labelled = !written.subjects.is_empty();
        let by_authors = if is_labelled { 0 } else { commits };
        let mut found = examples(&repo, by_authors, titles, &options.exclude, &written.descriptions);
        if is_labelled {
            found.extend(labels::examples(&repo, written, commits, &options));
        }
        found.retain(|example| {
            ![gist(&example.subject), words(&example.subject)].iter().any(|words| withheld.contains(words))
        });
        progress.inc(1);
        found.iter().map(|example| Ok((fingerprint(example), serde_json::to_string(example)?))).collect()
    };
    let mined = named.par_iter().with_max_len(1).map(|(_, path)| lines(path)).collect::<Result<Vec<_>>>()?;
    progress.finish_and_clear();

    let (mut corpus, mut seen) = (Corpus { has_facts: true, ..Corpus::default() }, HashSet::new());
    for (at, ((name, _), lines)) in named.into_iter().zip(mined).enumerate() {
        // Forks and backports repeat a change, which must not reach both splits.
        let lines =
            lines.into_iter().filter(|(change, _)| seen.insert(*change)).map(|(_, line)| line).collect();
        corpus.push(name, at % VALIDATION_EVERY == (paths.len() - 1).clamp(1, VALIDATION_EVERY / 2), lines);
    }
    Ok(corpus)
}

/// A clone with its own settings.
pub fn open(path: &Path) -> Result<(Repo, DraftOptions)> {
    let repo = Repo::open(path)?;
    let settings = Config::read(Some(&repo)).and_then(|config| config.settings());
    Ok((repo, settings.with_context(|| format!("cannot mine {}", path.display()))?.draft))
}

/// Up to `commits` commit examples and `titles` branches without a description, newest first.
pub fn examples(
    repo: &Repo,
    mut commits: usize,
    titles: usize,
    exclude: &[String],
    descriptions: &Labels,
) -> Vec<Example> {
    let name = repo.name();
    let searched = commits.saturating_mul(SEARCHED_PER_COMMIT).max(titles.saturating_mul(SEARCHED_PER_TITLE));
    // How many titles are still wanted of each kind of `Sources`. Those with both commits and a description
    // are rare in clones and are what users have, so far more of them are taken.
    let (mut examples, mut titles) = (Vec::new(), [titles, titles.div_ceil(8), titles.saturating_mul(8)]);
    let mut repeats: HashMap<String, usize> = HashMap::new();
    for commit in repo.log(repo.head()).take(searched).filter(|commit| !commit.is_by_bot) {
        let wants_title = titles != [0; 3];
        if commits == 0 && !wants_title {
            break;
        }
        let title = wants_title
            .then(|| pull_request::recover(repo, &commit, labels::find(descriptions, &name, &commit.id())))
            .flatten();
        let mut is_fresh = |subject: &str| {
            let pattern = subject.to_lowercase().replace(|c: char| c.is_ascii_digit(), "");
            let repeated = repeats.entry(pattern).or_default();
            *repeated += 1;
            *repeated <= REPEATS && is_worth_learning(subject)
        };
        let subject = commit.description().filter(|subject| is_fresh(subject));
        let title = title.filter(|pair| {
            titles[pair.sources as usize] > 0
                && is_summary(&pair.title, &pair.request)
                && (subject.is_some() || (commit.is_merge() && is_fresh(&pair.title)))
        });
        let subject = subject.filter(|_| commits > 0);
        if subject.is_none() && title.is_none() {
            continue;
        }
        let Some(change) = own_change(repo, &commit, exclude) else { continue };
        let subject = subject.filter(|subject| is_explained(subject, &change, None));
        let title = title.filter(|pair| is_explained(&pair.title, &change, Some(&pair.request)));
        if subject.is_none() && title.is_none() {
            continue;
        }
        let past = repo.past_commits(repo.parent(&commit, 0));
        let DraftContext { change, history, style, .. } =
            DraftContext::new(change, &past, None, &DraftOptions::default());
        // The model sees no prefixes where a draft may have none, so it learns none there.
        let restyle = |subject: String| {
            if style.form == Form::Plain { split_prefix(&subject).1.to_owned() } else { subject }
        };
        let subject = subject.map(restyle);
        if let Some(Pair { title: subject, request, sources }) = title {
            titles[sources as usize] -= 1;
            let (commit, history, mut change) = (commit.id(), history.clone(), change.clone());
            change.files.iter_mut().for_each(|file| (file.hunks, file.kinds) = Default::default());
            let example = Example::new(commit, restyle(subject), history, change);
            examples.push(Example { pull_request: Some(request), ..example });
        }
        if let Some(subject) = subject {
            commits -= 1;
            examples.push(Example::new(commit.id(), subject, history, change));
        }
    }
    examples
}

/// False for a subject that is long, held a secret or a link, or starts with an emoji code.
pub(super) fn is_worth_learning(subject: &str) -> bool {
    subject.len() <= SUBJECT_BYTES
        && !subject.contains("***")
        && !subject.contains("://")
        && !subject.starts_with(':')
}

/// The change without other projects' files, unless they are half of it or it is too wide to sum up.
pub(super) fn own_change(repo: &Repo, commit: &Commit, exclude: &[String]) -> Option<Change> {
    let mut change = repo.change(commit, exclude).ok()?;
    let listed = change.files.len();
    change.files.retain(|file| !is_vendored(&file.path));
    (change.files.len() * 2 > listed && change.file_count() <= MOST_FILES).then_some(change)
}

/// A subject that the change cannot explain would teach the model to make things up.
fn is_explained(subject: &str, change: &Change, request: Option<&PullRequest>) -> bool {
    let sources = || request.into_iter().flat_map(PullRequest::texts);
    let mut evidence = Evidence::of(change);
    sources().for_each(|text| evidence.extend(text));
    let (sentence, words) = (split_prefix(subject).1, stems(subject).collect::<Vec<u64>>());
    // Short subjects such as "Fix typo" are true of a change without sharing a word with it.
    evidence.supports(sentence, true)
        && (stems(sentence).count() <= 3
            || change.texts().chain(sources()).flat_map(stems).any(|stem| words.contains(&stem)))
}

/// Whether most of a title's words come from its sources. A host proposes a commit's subject as the
/// title, and most such titles are left out, or the model would learn only to copy.
fn is_summary(title: &str, request: &PullRequest) -> bool {
    let is_copy = request.commits.iter().any(|text| gist(text) == gist(title));
    share_from(title, request.texts()) >= TITLE_SHARE && (!is_copy || hash(&title).is_multiple_of(COPIES))
}

/// The share of a subject's words that the texts have. One word alone counts as half.
pub fn share_from<'a>(subject: &str, texts: impl Iterator<Item = &'a str>) -> f32 {
    let known: HashSet<u64> = texts.flat_map(stems).collect();
    let sentence = split_prefix(subject).1;
    let found = stems(sentence).filter(|stem| known.contains(stem)).count();
    found as f32 / stems(sentence).count().max(2) as f32
}

/// A title's words without its prefix, as PRTiger has it.
fn gist(title: &str) -> Vec<String> {
    words(split_prefix(title).1)
}

fn fingerprint(example: &Example) -> u64 {
    let files: Vec<_> =
        example.change.files.iter().map(|file| (&file.path, &file.status, &file.hunks)).collect();
    hash(&(files, example.change.files.iter().all(|file| file.hunks.is_empty()).then_some(&example.subject)))
}

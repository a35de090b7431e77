//! Examples whose subjects are not their authors': those of a file of labels, and those that the facts give.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use gitmsg::change::Change;
use gitmsg::change::text::decoded;
use gitmsg::draft::{DraftContext, DraftOptions, exact};
use gitmsg::eval::replay;
use gitmsg::git::{Commit, Repo};
use gitmsg::message::style::Form;
use gitmsg::message::subject::split_prefix;
use gitmsg::model::storage;

use super::verdicts::Reviewed;
use super::{Example, mine};

/// For each repository's name in lower case, commit ids with what was written for each.
pub type ByCommit<T> = BTreeMap<String, BTreeMap<String, T>>;
pub type Labels = ByCommit<String>;

/// All that was written for the commits of some clones.
#[derive(Default)]
pub struct Written {
    pub subjects: Labels,
    pub reviews: ByCommit<Vec<Reviewed>>,
    /// For merged branches: a description, and perhaps a tab and the title of an issue.
    pub descriptions: Labels,
}

/// What was written for a commit, under its id or the start of it.
pub fn find<'a, T>(written: &'a ByCommit<T>, repository: &str, id: &str) -> Option<&'a T> {
    let mut earlier = written.get(&repository.to_lowercase())?.range(..=id.to_owned());
    earlier.next_back().filter(|(start, _)| id.starts_with(*start)).map(|(_, found)| found)
}

/// One commit is taken for its exact subject for each so many labels of a repository.
const LABELS_PER_EXACT: usize = 25;

/// A line of a file of labels or of verdicts.
pub struct Row {
    /// Counted from one.
    pub line: usize,
    pub repository: String,
    pub commit: String,
    pub text: String,
}

pub fn rows(path: &Path) -> Result<Vec<Row>> {
    let text = decoded(&storage::read(path)?);
    let row = |(line, text): (usize, &str)| match text.splitn(3, '\t').map(str::trim).collect::<Vec<_>>()[..]
    {
        [repository, commit, text]
            if commit.bytes().all(|byte| byte.is_ascii_hexdigit()) && !text.is_empty() =>
        {
            Ok(Row {
                line,
                repository: repository.to_lowercase(),
                commit: commit.to_owned(),
                text: text.to_owned(),
            })
        }
        _ => bail!(
            "line {line} of {} is not a repository, a commit id and a subject, with tabs between",
            path.display()
        ),
    };
    (1..).zip(text.lines()).filter(|(_, text)| !text.trim().is_empty()).map(row).collect()
}

/// A later file's subject replaces an earlier one's.
pub fn read(paths: &[PathBuf]) -> Result<Labels> {
    let mut labels = Labels::new();
    for path in paths {
        for row in rows(path)? {
            labels.entry(row.repository).or_default().insert(row.commit, row.text);
        }
    }
    Ok(labels)
}

/// Up to `cap` labelled commits of a repository. Some with exact subjects follow, each also undone, so
/// that the model meets both directions of a change.
pub fn examples(repo: &Repo, written: &Written, cap: usize, options: &DraftOptions) -> Vec<Example> {
    let context = |commit: &Commit, change: Change| {
        DraftContext::new(change, &repo.past_commits(repo.parent(commit, 0)), None, options)
    };
    let name = repo.name();
    let labelled =
        written.subjects.get(&name.to_lowercase()).into_iter().flatten().filter_map(|(id, label)| {
            let commit = repo.revision(id).ok()?;
            let context = context(&commit, mine::own_change(repo, &commit, &options.exclude)?);
            let reviewed = find(&written.reviews, &name, &commit.id()).map_or(&[][..], Vec::as_slice);
            // A subject that drafting would refuse teaches the model to waste its beams.
            (context.allows(label) && mine::is_worth_learning(label))
                .then(|| example(&commit, context, label, reviewed))
        });
    let mut examples: Vec<Example> = labelled.take(cap).collect();

    let mut verbs: Vec<String> = Vec::new();
    let exact = replay::newest(repo).take(examples.len() / 4).filter_map(|commit| {
        let change = repo.change(&commit, &options.exclude).ok()?;
        let sentence = exact::exact_wording(&change)?.sentences.into_iter().next()?;
        // Most exact subjects are bumps, and one of each kind teaches as much.
        let verb = sentence.split(' ').next()?.to_owned();
        if verbs.contains(&verb) {
            return None;
        }
        verbs.push(verb);
        let both = [Some(change), repo.change_undone(&commit, &options.exclude).ok()].into_iter().flatten();
        let examples = both.filter_map(|change| {
            let context = context(&commit, change);
            let subject = exact::exact(&context)?;
            Some(Example {
                authors_subject: None,
                ..example(&commit, context, split_prefix(&subject).1, &[])
            })
        });
        Some(examples.collect::<Vec<_>>())
    });
    let exact: Vec<Example> = exact.take(examples.len().div_ceil(LABELS_PER_EXACT)).flatten().collect();
    examples.extend(exact);
    examples
}

/// The sentence goes after the author's prefix, and in the repository's case.
fn example(commit: &Commit, context: DraftContext, sentence: &str, reviewed: &[Reviewed]) -> Example {
    let written = commit.description().unwrap_or_default();
    let (prefix, authors) = split_prefix(&written);
    let prefix = if context.style.form == Form::Plain { "" } else { prefix };
    let is_hint = mine::is_worth_learning(authors)
        && authors.split(' ').count() >= 4
        && context.evidence().supports(authors, true);
    let cased = |sentence: &str| context.style.cased(prefix, sentence);
    Example {
        authors_subject: is_hint.then(|| format!("{prefix}{authors}")),
        reviewed: reviewed.iter().map(|one| Reviewed { sentence: cased(&one.sentence), ..*one }).collect(),
        ..Example::new(commit.id(), format!("{prefix}{}", cased(sentence)), context.history, context.change)
    }
}

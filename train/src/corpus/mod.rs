//! The corpus file: JSON Lines, a header and then each repository's examples.
//! It holds changes rather than tokens, so it outlives a change of vocabulary or input length.

mod aligned;
pub mod inputs;
pub mod invented;
pub mod labels;
pub mod mine;
mod pull_request;
pub mod verdicts;

use std::collections::BTreeMap;
use std::fs::File;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{BufRead, BufReader};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use gitmsg::change::Change;
use gitmsg::message::history::History;
use gitmsg::message::pull_request::PullRequest;
use gitmsg::model::input::Task;
use gitmsg::model::lexicon::Lexicon;
use gitmsg::model::manifest::parse_versioned;
use gitmsg::model::storage;
use serde::{Deserialize, Serialize};

const FORMAT: u32 = 2;
const FIRST_FORMAT_WITH_FACTS: u32 = 2;
/// A word that fewer repositories use is taken for the name of something.
const SHARED_BY: usize = 5;

#[derive(Debug, Serialize, Deserialize)]
pub struct Example {
    pub commit: String,
    /// What the model should write.
    pub subject: String,
    /// The author's subject, where `subject` is another. Parts of it stand in for a user's hint.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub authors_subject: Option<String>,
    pub history: History,
    /// Present when `subject` is a pull request's title.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub pull_request: Option<PullRequest>,
    pub change: Change,
    /// Subjects that a model drafted for this change, with their verdicts.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub reviewed: Vec<verdicts::Reviewed>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Source {
    pub name: String,
    /// Held out whole, so that validation measures repositories the model has not seen.
    pub validation: bool,
    pub examples: usize,
}

#[derive(Serialize, Deserialize)]
struct Header {
    format: u32,
    repositories: Vec<Source>,
}

/// Examples stay as JSON until they are encoded, which keeps a large corpus small in memory.
#[derive(Default)]
pub struct Corpus {
    pub sources: Vec<Source>,
    pub has_facts: bool,
    lines: Vec<String>,
}

impl Corpus {
    pub fn push(&mut self, name: String, validation: bool, lines: Vec<String>) {
        self.sources.push(Source { name, validation, examples: lines.len() });
        self.lines.extend(lines);
    }

    pub fn read(path: &Path) -> Result<Self> {
        let bytes = storage::read(path)?;
        let parse = || -> Result<Self> {
            let mut lines = str::from_utf8(&bytes)?.lines();
            let header: Header = parse_versioned(lines.next().unwrap_or_default().as_bytes(), FORMAT)?;
            let corpus = Self {
                sources: header.repositories,
                has_facts: header.format >= FIRST_FORMAT_WITH_FACTS,
                lines: lines.map(str::to_owned).collect(),
            };
            let listed: usize = corpus.sources.iter().map(|source| source.examples).sum();
            ensure!(
                listed == corpus.lines.len(),
                "it lists {listed} examples and holds {}",
                corpus.lines.len()
            );
            Ok(corpus)
        };
        parse().with_context(|| format!("cannot use {} as a corpus", path.display()))
    }

    /// Refuses to overwrite a file that is no corpus, in case `--corpus` was mistyped.
    pub fn ensure_replaceable(path: &Path) -> Result<()> {
        let first = File::open(path).ok().and_then(|file| BufReader::new(file).lines().next());
        let is_corpus = |line: String| serde_json::from_str::<Header>(&line).is_ok();
        ensure!(
            first.is_none_or(|line| line.is_ok_and(is_corpus)),
            "{} is not a corpus, so it is not replaced",
            path.display()
        );
        Ok(())
    }

    pub fn write(&self, path: &Path) -> Result<()> {
        let header = serde_json::to_string(&Header { format: FORMAT, repositories: self.sources.clone() })?;
        storage::write_with(path, |file| {
            Ok([&header].into_iter().chain(&self.lines).try_for_each(|line| writeln!(file, "{line}"))?)
        })
    }

    /// The examples of the validation repositories, or of the others.
    pub fn split(&self, validation: bool) -> Vec<&str> {
        let sides =
            self.sources.iter().flat_map(|source| std::iter::repeat_n(source.validation, source.examples));
        self.lines
            .iter()
            .zip(sides)
            .filter(|(_, side)| *side == validation)
            .map(|(line, _)| line.as_str())
            .collect()
    }

    /// The words that the subjects of several training repositories have in common.
    pub fn common_words(&self) -> Result<Vec<String>> {
        #[derive(Deserialize)]
        struct Titled {
            subject: String,
        }
        let sources: Vec<&Source> = self.sources.iter().filter(|source| !source.validation).collect();
        let mut lines = self.split(false).into_iter();
        let mut counts: BTreeMap<String, usize> = BTreeMap::new();
        for source in &sources {
            let titled = lines
                .by_ref()
                .take(source.examples)
                .map(serde_json::from_str)
                .collect::<Result<Vec<Titled>, _>>()?;
            for word in Lexicon::of(titled.iter().map(|titled| titled.subject.as_str())).words() {
                *counts.entry(word.clone()).or_default() += 1;
            }
        }
        let least = SHARED_BY.min(sources.len().div_ceil(10));
        Ok(counts.into_iter().filter(|(_, count)| *count >= least).map(|(word, _)| word).collect())
    }
}

impl Example {
    pub fn new(commit: String, subject: String, history: History, change: Change) -> Self {
        Self {
            commit,
            subject,
            history,
            change,
            authors_subject: None,
            pull_request: None,
            reviewed: Vec::new(),
        }
    }

    pub fn task<'a>(&'a self, hint: &'a str) -> Task<'a> {
        self.pull_request.as_ref().map_or(Task::Commit { hint }, Task::Title)
    }

    pub fn parse(line: &str) -> Result<Self> {
        serde_json::from_str(line).context("the corpus has a damaged example; mine it again")
    }
}

pub fn hash(value: &impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

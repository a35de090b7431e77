//! Examples as tokens, and how they are dealt out in batches of like length.

use std::hash::{Hash, Hasher};

use anyhow::Result;
use gitmsg::change::Change;
use gitmsg::change::file_type::FileType;
use gitmsg::message::history::History;
use gitmsg::message::subject::split_prefix;
use gitmsg::model::input::{Input, InputEncoder};
use gitmsg::model::manifest::OUTPUT_POSITIONS;
use gitmsg::model::ranker::Verdict;
use gitmsg::model::vocabulary::{DECODER_START, END, Token};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::corpus::{Example, hash};

/// How many batches are sorted by length together.
const BATCHES_PER_POOL: usize = 32;
/// One example in this many loses its history, so that a first commit gets a draft too.
const DROP_HISTORY_ONE_IN: u64 = 12;
/// Of the examples that have a label beside the author's subject, one in this many learns to follow a hint.
const HINT_ONE_IN: u64 = 18;
/// One title in this many is learned from its text alone.
const DROP_PATHS_ONE_IN: u64 = 3;
/// One of those in this many keeps its capitals, so that a title does not hang on them.
const KEEP_CAPITALS_ONE_IN: u64 = 4;

#[derive(Clone, Serialize, Deserialize)]
pub struct Encoded {
    pub tokens: Vec<Token>,
    /// Each file type, with how many tokens in a row have it.
    runs: Vec<(Option<FileType>, usize)>,
    pub lead: Option<FileType>,
    /// Ends with `END`.
    pub target: Vec<Token>,
    /// Packed apart, since the first format has none.
    #[serde(skip)]
    pub reviewed: Vec<ReviewedTarget>,
}

#[derive(Clone, Hash, Serialize, Deserialize)]
pub struct ReviewedTarget {
    pub target: Vec<Token>,
    pub verdict: Verdict,
}

impl Hash for Encoded {
    /// A checkpoint knows its examples by their hash, so having no reviews must add nothing to it.
    fn hash<H: Hasher>(&self, state: &mut H) {
        (&self.tokens, &self.runs, self.lead, &self.target).hash(state);
        Hash::hash_slice(&self.reviewed, state);
    }
}

impl Encoded {
    pub fn new(input: Input, target: Vec<Token>) -> Self {
        let runs = input.file_types.chunk_by(PartialEq::eq).map(|run| (run[0], run.len())).collect();
        Self { tokens: input.tokens, runs, lead: input.lead, target, reviewed: Vec::new() }
    }

    pub fn file_types(&self) -> impl Iterator<Item = Option<FileType>> {
        self.runs.iter().flat_map(|&(file_type, length)| std::iter::repeat_n(file_type, length))
    }

    pub fn has_type(&self, file_types: &[FileType]) -> bool {
        self.runs
            .iter()
            .any(|(file_type, _)| file_type.is_some_and(|file_type| file_types.contains(&file_type)))
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Augment {
    /// For training: some examples gain a hint, or lose context that a user may not have.
    On,
    Off,
}

/// Encodes lines of a corpus.
pub fn encode(encoder: InputEncoder, lines: &[&str], augmenting: Augment) -> Result<Vec<Encoded>> {
    let one = |line: &&str| {
        let mut example = Example::parse(line)?;
        let hint = if augmenting == Augment::On { augment(&mut example, hash(line)) } else { String::new() };
        let input = encoder.read(&example.change, &example.history, example.task(&hint));
        let tokens = |subject: &str| {
            let mut target = input.sketch.encode(subject, encoder.vocabulary);
            target.truncate(OUTPUT_POSITIONS - DECODER_START.len());
            target.push(END);
            target
        };
        // With one prefix for all, only their sentences decide which is likelier.
        let prefix = split_prefix(&example.subject).0;
        let reviewed = example.reviewed.iter().map(|one| ReviewedTarget {
            target: tokens(&format!("{prefix}{}", one.sentence)),
            verdict: one.verdict,
        });
        let (target, reviewed) = (tokens(&example.subject), reviewed.collect());
        Ok(Encoded { reviewed, ..Encoded::new(input, target) })
    };
    lines.par_iter().map(one).collect()
}

/// Varies an example by its `draw`, a hash, and returns its hint.
fn augment(example: &mut Example, draw: u64) -> String {
    let Some(subject) =
        example.authors_subject.take().filter(|_| draw % HINT_ONE_IN == 2 && example.reviewed.is_empty())
    else {
        drop_context(example, draw);
        return String::new();
    };
    // A hint is a loose part of what the author would write: here, most of its words.
    let mut rng = fastrand::Rng::with_seed(draw);
    let words = split_prefix(&subject).1.split(' ').skip(rng.usize(..2)).filter(|_| rng.u8(..5) > 0);
    let hint = words.collect::<Vec<_>>().join(" ").to_lowercase();
    example.subject = subject;
    hint
}

fn drop_context(example: &mut Example, draw: u64) {
    match example.pull_request.as_mut().filter(|_| draw.is_multiple_of(DROP_PATHS_ONE_IN)) {
        Some(request) => {
            (example.change, request.branch) = (Change::default(), String::new());
            if !(draw / DROP_PATHS_ONE_IN).is_multiple_of(KEEP_CAPITALS_ONE_IN) {
                let texts =
                    request.commits.iter_mut().chain([&mut request.description, &mut example.subject]);
                texts.for_each(|text| text.make_ascii_lowercase());
            }
        }
        None if draw % DROP_HISTORY_ONE_IN == 1 => {}
        None => return,
    }
    // With no history, the constraints allow no prefix.
    (example.history, example.subject) = (History::default(), split_prefix(&example.subject).1.to_owned());
}

/// One pass over the examples, in an order that only the seed decides.
pub fn epoch(examples: &[Encoded], size: usize, seed: u64) -> Vec<Vec<&Encoded>> {
    let mut rng = fastrand::Rng::with_seed(seed);
    let mut order: Vec<&Encoded> = examples.iter().collect();
    rng.shuffle(&mut order);
    let mut batches = Vec::new();
    for pool in order.chunks_mut(size * BATCHES_PER_POOL) {
        // Most inputs reach the limit, and among those the target's length decides the padding.
        pool.sort_by_key(|example| (example.tokens.len().div_ceil(8), example.target.len()));
        batches.extend(pool.chunks(size).map(<[_]>::to_vec));
    }
    rng.shuffle(&mut batches);
    batches
}

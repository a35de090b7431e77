//! Turns examples into tokens, and deals them out in batches of like length.

use anyhow::Result;
use gitmsg::history::History;
use gitmsg::input::Input;
use gitmsg::model::manifest::OUTPUT_POSITIONS;
use gitmsg::vocabulary::{DECODER_START, END, Token, Vocabulary};
use rayon::prelude::*;

use crate::corpus::Example;

/// How many batches are sorted by length together.
const BATCHES_PER_POOL: usize = 32;
/// One example in this many loses its history, so that a first commit gets a draft too.
const WITHOUT_HISTORY: u32 = 12;

#[derive(Clone)]
pub struct Encoded {
    pub input: Input,
    /// Ends with `END`.
    pub target: Vec<Token>,
}

#[derive(Clone, Copy)]
pub struct Encoder<'a> {
    pub vocabulary: &'a Vocabulary,
    pub input_tokens: usize,
}

impl Encoder<'_> {
    /// With a `seed`, as for training: some examples lose their history.
    pub fn all(&self, lines: &[&str], seed: Option<u64>) -> Result<Vec<Encoded>> {
        let mut rng = seed.map(fastrand::Rng::with_seed);
        let forgets: Vec<bool> =
            lines.iter().map(|_| rng.as_mut().is_some_and(|rng| rng.u32(..WITHOUT_HISTORY) == 0)).collect();
        lines
            .par_iter()
            .zip(forgets)
            .map(|(line, forgets)| Ok(self.one(&Example::parse(line)?, forgets)))
            .collect()
    }

    fn one(&self, example: &Example, forgets: bool) -> Encoded {
        let history = if forgets { &History::default() } else { &example.history };
        let input = match &example.pull_request {
            Some(request) => {
                Input::pull_request(request, &example.change, history, self.vocabulary, self.input_tokens)
            }
            None => Input::commit(&example.change, history, self.vocabulary, self.input_tokens),
        };
        let mut target = input.sketch.encode(&example.subject, self.vocabulary);
        target.truncate(OUTPUT_POSITIONS - DECODER_START.len());
        target.push(END);
        Encoded { input, target }
    }
}

/// Batches in an order that only the seed decides, so that any step can be reached again.
pub struct Batches<'a> {
    lines: &'a [&'a str],
    encoder: Encoder<'a>,
    size: usize,
    seed: u64,
    pool: Option<(usize, Vec<Vec<Encoded>>)>,
}

impl<'a> Batches<'a> {
    pub fn new(lines: &'a [&'a str], encoder: Encoder<'a>, size: usize, seed: u64) -> Self {
        Self { lines, encoder, size, seed, pool: None }
    }

    pub fn at(&mut self, step: usize) -> Result<&[Encoded]> {
        let per_epoch = self.lines.len().div_ceil(self.size);
        let (epoch, batch) = (step / per_epoch, step % per_epoch);
        let first_step = step - batch % BATCHES_PER_POOL;
        let pool = match self.pool.take() {
            Some((start, pool)) if start == first_step => pool,
            _ => {
                let mut order = self.lines.to_vec();
                fastrand::Rng::with_seed(self.seed.wrapping_add(epoch as u64)).shuffle(&mut order);
                let lines = order
                    .chunks(self.size * BATCHES_PER_POOL)
                    .nth(batch / BATCHES_PER_POOL)
                    .unwrap_or_default();
                let seed = self.seed ^ (first_step as u64) << 20;
                let mut pool = by_length(self.encoder.all(lines, Some(seed))?, self.size);
                fastrand::Rng::with_seed(seed).shuffle(&mut pool);
                pool
            }
        };
        Ok(&self.pool.insert((first_step, pool)).1[batch % BATCHES_PER_POOL])
    }
}

pub fn by_length(mut examples: Vec<Encoded>, size: usize) -> Vec<Vec<Encoded>> {
    // Most inputs reach the limit, and among those the target's length decides the padding.
    examples.sort_by_key(|example| (example.input.tokens.len().div_ceil(8), example.target.len()));
    examples.chunks(size).map(<[Encoded]>::to_vec).collect()
}

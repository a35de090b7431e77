//! Beam search. The constraints act inside it, so a refused token makes room for another.

use anyhow::{Result, ensure};

use super::constraints::Constraints;
use super::token_mass::TokenMass;
use crate::change::text::lossy;
use crate::model::manifest::OUTPUT_POSITIONS;
use crate::model::ranker::{VERDICT_GAIN, softmax};
use crate::model::runtime::Decoder;
use crate::model::vocabulary::{DECODER_START, END, PAD, Token};

/// How far down a beam's likeliest tokens the search looks for allowed ones.
const TOKENS_TRIED: usize = 24;
/// An ending less likely than this, in nats, would cut a sentence short.
const LEAST_ENDING: f32 = -4.0;
/// How many ways one beam may go on. With more, all beams soon share one beginning.
const SIBLINGS: usize = 2;
/// A subject that the user wrote joins the candidates with a score this many nats below the best.
const READY_MADE: f32 = 5.0;
/// A token less likely than this adds nothing to the token mass.
const LEAST_MASS: f32 = 0.001;
/// Flattens the beams' scores: the model is surer of its favourite than it should be.
const TEMPERATURE: f32 = 2.0;

#[derive(Clone, Copy, Debug)]
pub struct Search {
    pub beams: usize,
    /// What each token earns, in nats. Without it the shortest and vaguest subject always wins.
    pub reward: f32,
    /// The search ends once every beam is this many nats behind the best finished subject. It can be
    /// negative, because ending a beam will lower its score further.
    pub margin: f32,
}

impl Default for Search {
    fn default() -> Self {
        Self { beams: 6, reward: 0.6, margin: -2.0 }
    }
}

/// A finished subject.
#[derive(Clone, Debug)]
pub struct Candidate {
    pub text: String,
    /// Its log-probability and the reward for its length.
    pub score: f32,
    pub likelihood: Likelihood,
    /// The logits of the verdicts that the model expects. They mean nothing unless it learned from reviews.
    pub verdicts: [f32; 4],
}

/// The log-probabilities of the tokens that the model was free to choose.
#[derive(Clone, Copy, Debug, Default)]
pub struct Likelihood {
    pub total: f32,
    pub least: f32,
    pub tokens: usize,
}

impl Likelihood {
    fn and(self, token: f32) -> Self {
        Self { total: self.total + token, least: self.least.min(token), tokens: self.tokens + 1 }
    }
}

/// What the search for one input yields.
#[derive(Default)]
pub struct Outcome {
    pub found: Vec<Candidate>,
    pub token_mass: TokenMass,
}

#[derive(Clone, Default)]
struct Beam {
    tokens: Vec<Token>,
    text: Vec<u8>,
    score: f32,
    likelihood: Likelihood,
    parent: usize,
}

/// One way to continue the beam `parent`.
struct Step {
    score: f32,
    parent: usize,
    token: Token,
}

/// The search for one input. It is over when no beam is left.
struct Frontier<'a> {
    constraints: &'a Constraints<'a>,
    beams: Vec<Beam>,
    outcome: Outcome,
}

impl Frontier<'_> {
    /// Adds what the author has already written, which the search may have missed.
    fn finish(mut self) -> Outcome {
        let best = best(&self.outcome.found);
        let is_new =
            |text: &String| self.outcome.found.iter().all(|one| !one.text.eq_ignore_ascii_case(text));
        let ready = self.constraints.ready_made().filter(is_new);
        if let Some(text) = ready {
            let likelihood = Likelihood::default().and(-READY_MADE);
            self.outcome.found.push(Candidate {
                text,
                score: best - READY_MADE,
                likelihood,
                verdicts: [0.0; 4],
            });
        }
        self.outcome
    }
}

impl Search {
    /// What was found for each of the decoder's inputs, which have their own constraints.
    pub fn run(self, decoder: &mut Decoder, constraints: &[Constraints]) -> Result<Vec<Outcome>> {
        let size = constraints[0].vocabulary.size();
        let mut frontiers: Vec<Frontier> = constraints
            .iter()
            .map(|constraints| Frontier {
                constraints,
                beams: vec![Beam::default()],
                outcome: Outcome::default(),
            })
            .collect();
        let start =
            decoder.step(&Vec::from_iter(0..constraints.len()), &DECODER_START.repeat(constraints.len()))?;
        let per_input = DECODER_START.len() * size;
        ensure!(
            start.len() == constraints.len() * per_input,
            "the model's vocabulary does not match its weights"
        );
        let mut predicted: Vec<f32> =
            start.chunks(per_input).flat_map(|row| &row[per_input - size..]).copied().collect();
        let mut rows = 1;
        for _ in 1..OUTPUT_POSITIONS - DECODER_START.len() {
            for (frontier, predicted) in frontiers.iter_mut().zip(predicted.chunks(rows * size)) {
                self.advance(frontier, predicted);
            }
            let widest = frontiers.iter().map(|frontier| frontier.beams.len()).max().unwrap_or(0);
            if widest == 0 {
                break;
            }
            // Inputs have equally many rows, so those with fewer beams fill up with idle ones.
            let continued = frontiers.iter().enumerate().flat_map(|(input, frontier)| {
                (0..widest).map(move |at| match frontier.beams.get(at) {
                    Some(beam) => (input * rows + beam.parent, beam.tokens[beam.tokens.len() - 1]),
                    None => (input * rows, PAD),
                })
            });
            let (parents, tokens): (Vec<usize>, Vec<Token>) = continued.unzip();
            (predicted, rows) = (decoder.step(&parents, &tokens)?, widest);
        }
        Ok(frontiers.into_iter().map(Frontier::finish).collect())
    }

    fn advance(self, Frontier { constraints, beams, outcome }: &mut Frontier, predicted: &[f32]) {
        let Outcome { found, token_mass } = outcome;
        let beam_probabilities = softmax(beams.iter().map(|beam| beam.score / TEMPERATURE));
        let mut options: Vec<Step> = Vec::new();
        for (row, (beam, next)) in
            beams.iter().zip(predicted.chunks(constraints.vocabulary.size())).enumerate()
        {
            let after = |token: Token| beam.score + next[token as usize] + self.reward;
            let tokens = constraints.required(&beam.tokens).unwrap_or_else(|| {
                if next[END as usize] > LEAST_ENDING
                    && let Some(text) = constraints.finished(&beam.text)
                {
                    let likelihood = beam.likelihood.and(next[END as usize]);
                    let verdicts = constraints
                        .vocabulary
                        .verdict_tokens()
                        .map(|token| VERDICT_GAIN * next[token as usize]);
                    found.push(Candidate { text, score: after(END), likelihood, verdicts });
                }
                likeliest(next)
            });
            for &token in &tokens {
                let probability = beam_probabilities[row] * next[token as usize].exp();
                if probability > LEAST_MASS
                    && let Some(spelling) = constraints.spelt(&[], token)
                {
                    token_mass.add(&lossy(&spelling), probability, beam.tokens.len());
                }
            }
            options.extend(tokens.into_iter().map(|token| Step { score: after(token), parent: row, token }));
        }
        options.sort_by(|a, b| b.score.total_cmp(&a.score));

        let mut next: Vec<Beam> = Vec::new();
        for Step { score, parent, token } in options {
            if beams.len() * SIBLINGS >= self.beams
                && next.iter().filter(|beam| beam.parent == parent).count() == SIBLINGS
            {
                continue;
            }
            let Some(text) = constraints.extend(&beams[parent].text, token) else { continue };
            // A name can be spelt out or written as its placeholder.
            if next.iter().all(|beam| beam.text != text) {
                let Beam { tokens, likelihood, .. } = &beams[parent];
                let is_free = constraints.required(tokens).is_none();
                next.push(Beam {
                    likelihood: if is_free {
                        likelihood.and(score - beams[parent].score - self.reward)
                    } else {
                        *likelihood
                    },
                    tokens: [&tokens[..], &[token]].concat(),
                    text,
                    score,
                    parent,
                });
            }
            if next.len() == self.beams {
                break;
            }
        }
        let best = best(found);
        let is_over =
            found.len() >= 2 * self.beams && next.iter().all(|beam| beam.score < best - self.margin);
        *beams = if is_over { Vec::new() } else { next };
    }
}

fn best(found: &[Candidate]) -> f32 {
    found.iter().map(|one| one.score).fold(f32::MIN, f32::max)
}

fn likeliest(log_probabilities: &[f32]) -> Vec<Token> {
    const LANES: usize = 32;
    let mut best: Vec<(f32, Token)> = Vec::with_capacity(TOKENS_TRIED + 1);
    let mut floor = f32::NEG_INFINITY;
    for (chunk, first) in log_probabilities.chunks(LANES).zip((0..).step_by(LANES)) {
        // Nearly every chunk fails this test, which has no branch and so runs on vectors.
        if !chunk.iter().fold(false, |any, &value| any | (value > floor)) {
            continue;
        }
        for (&value, token) in chunk.iter().zip(first..) {
            if value > floor {
                best.insert(best.partition_point(|(other, _)| *other >= value), (value, token));
                best.truncate(TOKENS_TRIED);
                floor = best.get(TOKENS_TRIED - 1).map_or(floor, |last| last.0);
            }
        }
    }
    best.into_iter().map(|(_, token)| token).collect()
}

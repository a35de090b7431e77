//! Beam search. The rules act inside it, so a refused token makes room for another.

use anyhow::Result;

use super::rules::Rules;
use crate::model::manifest::OUTPUT_POSITIONS;
use crate::runtime::Decoder;
use crate::vocabulary::{DECODER_START, END, Token};

/// How far down a beam's likeliest tokens the search looks for allowed ones.
const TOKENS_TRIED: usize = 24;
/// An ending less likely than this, in nats, would cut a sentence short.
const LEAST_ENDING: f32 = -4.0;
/// What each token earns, in nats. Without it the shortest and vaguest subject always wins.
const REWARD: f32 = 0.6;
/// The search ends once every beam is this many nats behind the best finished subject.
const MARGIN: f32 = 2.0;
/// How many ways one beam may go on. With more, all beams soon share one beginning.
const SIBLINGS: usize = 2;

/// A finished subject.
#[derive(Clone, Debug)]
pub struct Found {
    pub text: String,
    pub log_probability: f32,
    pub tokens: usize,
}

#[derive(Clone, Default)]
struct Beam {
    tokens: Vec<Token>,
    text: Vec<u8>,
    log_probability: f32,
    parent: usize,
}

pub fn search(decoder: &mut Decoder, rules: &Rules, width: usize) -> Result<Vec<Found>> {
    let size = rules.vocabulary.size();
    let mut beams = vec![Beam::default()];
    let mut found: Vec<Found> = Vec::new();
    let mut predicted = decoder.step(&[0], &DECODER_START)?;
    anyhow::ensure!(
        predicted.len() == DECODER_START.len() * size,
        "the model's vocabulary does not match its weights"
    );
    predicted.drain(..predicted.len() - size);
    for length in 1..OUTPUT_POSITIONS - DECODER_START.len() {
        let mut options: Vec<(f32, usize, Token)> = Vec::new();
        for (row, (beam, next)) in beams.iter().zip(predicted.chunks(size)).enumerate() {
            let tokens = rules.required(&beam.tokens).unwrap_or_else(|| {
                if let Some(text) = rules.finished(&beam.text).filter(|_| next[END as usize] > LEAST_ENDING) {
                    found.push(Found {
                        text,
                        log_probability: beam.log_probability + next[END as usize],
                        tokens: length,
                    });
                }
                likeliest(next)
            });
            options.extend(
                tokens.into_iter().map(|token| (beam.log_probability + next[token as usize], row, token)),
            );
        }
        options.sort_by(|a, b| b.0.total_cmp(&a.0));

        let mut next: Vec<Beam> = Vec::new();
        for (log_probability, parent, token) in options {
            if beams.len() * SIBLINGS >= width
                && next.iter().filter(|beam| beam.parent == parent).count() == SIBLINGS
            {
                continue;
            }
            let Some(text) = rules.extend(&beams[parent].text, token) else { continue };
            // A name can be spelt out or written as its placeholder.
            if next.iter().all(|beam| beam.text != text) {
                next.push(Beam {
                    tokens: [&beams[parent].tokens[..], &[token]].concat(),
                    text,
                    log_probability,
                    parent,
                });
            }
            if next.len() == width {
                break;
            }
        }
        beams = next;
        let best = found.iter().map(Found::score).fold(f32::NEG_INFINITY, f32::max);
        let is_hopeless = |beam: &Beam| score(beam.log_probability, length) < best - MARGIN;
        if beams.is_empty() || (found.len() >= 2 * width && beams.iter().all(is_hopeless)) {
            break;
        }
        let (parents, tokens): (Vec<usize>, Vec<Token>) =
            beams.iter().map(|beam| (beam.parent, beam.tokens[length - 1])).unzip();
        predicted = decoder.step(&parents, &tokens)?;
    }
    Ok(found)
}

impl Found {
    pub fn score(&self) -> f32 {
        score(self.log_probability, self.tokens)
    }
}

fn score(log_probability: f32, tokens: usize) -> f32 {
    log_probability + REWARD * tokens as f32
}

fn likeliest(log_probabilities: &[f32]) -> Vec<Token> {
    let mut best: Vec<(f32, Token)> = Vec::with_capacity(TOKENS_TRIED + 1);
    let mut floor = f32::NEG_INFINITY;
    for (&value, token) in log_probabilities.iter().zip(0..) {
        if value > floor {
            best.insert(best.partition_point(|(other, _)| *other >= value), (value, token));
            best.truncate(TOKENS_TRIED);
            floor = best.get(TOKENS_TRIED - 1).map_or(floor, |last| last.0);
        }
    }
    best.into_iter().map(|(_, token)| token).collect()
}

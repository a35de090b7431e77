//! Orders candidates by the verdicts that the model's ranker expects for them.

use super::rerank::{gist, steering};
use super::search::Outcome;
use super::{Basis, Draft, DraftContext, features};
use crate::change::text::{rouge_l, words};
use crate::model::ranker::{Chances, Ranker, Verdict};

/// A draft with more chance than this of being false is marked as unsure, and is not offered first.
/// On validation repositories this cut false first drafts by a seventh, and hardly any that were kept.
const UNSURE: f32 = 0.25;
/// What a further draft loses for having all the words of one before it.
const SAMENESS_COST: f32 = 0.5;

/// A candidate that may still be picked.
#[derive(Clone)]
struct Open<'a> {
    text: &'a str,
    words: Vec<String>,
    gist: Vec<String>,
    chances: Chances,
    worth: f32,
    /// Its greatest overlap with a draft that has been picked.
    sameness: f32,
}

/// The best draft, and then those that are good and differ from it.
pub fn rank(outcome: &Outcome, context: &DraftContext, ranker: &Ranker, count: usize) -> Vec<Draft> {
    let mut open: Vec<Open> = std::iter::zip(&outcome.found, features::of(outcome, context))
        .map(|(one, features)| {
            let (words, chances) = (words(&one.text), ranker.chances(&features));
            let worth = chances.worth() + steering(&words, context);
            Open { text: &one.text, gist: gist(&one.text), words, chances, worth, sameness: 0.0 }
        })
        .collect();
    let mut drafts: Vec<Draft> = Vec::new();
    let worth = |one: &Open| one.worth - SAMENESS_COST * one.sameness;
    while drafts.len() < count
        && let Some(best) = open.iter().max_by(|a, b| worth(a).total_cmp(&worth(b))).cloned()
    {
        open.retain(|other| other.gist != best.gist);
        for other in &mut open {
            other.sameness = other.sameness.max(rouge_l(&other.words, &best.words));
        }
        let basis = if best.chances.of(Verdict::False) > UNSURE { Basis::Unsure } else { Basis::Model };
        drafts.push(Draft {
            subject: best.text.to_owned(),
            score: Some(best.chances.of(Verdict::Keep)),
            basis,
        });
    }
    drafts
}

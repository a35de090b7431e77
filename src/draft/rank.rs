//! Orders candidates by the verdicts that the model's ranker expects for them.

use super::rerank::{gist, steering};
use super::search::Outcome;
use super::{Basis, Draft, DraftContext, features};
use crate::change::text::{rouge_l, words};
use crate::model::ranker::{Chances, Ranker};

/// What a draft that needs an edit is worth, and what a false one costs. One that is kept is worth 1.
const EDIT_WORTH: f32 = 0.5;
const FALSE_COST: f32 = 1.0;
/// A draft with more chance than this of being false is marked as unsure, and is not offered first.
/// On validation repositories this cut false first drafts by a third, and kept ones by a fifteenth.
const UNSURE: f32 = 0.25;
/// What a further draft loses for having all the words of one before it.
const SAMENESS_COST: f32 = 0.5;

/// The best draft, and then those that are good and differ from it.
pub fn rank(outcome: &Outcome, context: &DraftContext, ranker: &Ranker, count: usize) -> Vec<Draft> {
    let mut open: Vec<(&String, Chances)> = std::iter::zip(&outcome.found, features::of(outcome, context))
        .map(|(one, features)| (&one.text, ranker.chances(&features)))
        .collect();
    let mut drafts: Vec<Draft> = Vec::new();
    while drafts.len() < count {
        let worth = |(text, chances): &(&String, Chances)| {
            let ours = words(text);
            let sameness =
                drafts.iter().map(|draft| rouge_l(&ours, &words(&draft.subject))).fold(0.0, f32::max);
            chances.keep + EDIT_WORTH * chances.edit - FALSE_COST * chances.wrong + steering(&ours, context)
                - SAMENESS_COST * sameness
        };
        let Some(&(text, chances)) = open.iter().max_by(|a, b| worth(a).total_cmp(&worth(b))) else { break };
        open.retain(|(other, _)| gist(other) != gist(text));
        let basis = if chances.wrong > UNSURE { Basis::Unsure } else { Basis::Model };
        drafts.push(Draft { subject: text.clone(), score: Some(chances.keep), basis });
    }
    drafts
}

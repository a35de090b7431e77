//! Picks drafts from the search's candidates, where there is no fitted ranker to do it.
//!
//! The candidates, and related subjects that people wrote, serve as guesses at what the author will write.
//! The first draft has the best score, which is mostly its overlap with those guesses and its token mass.
//! The others are picked for variety: each overlaps most with the guesses that the drafts before it miss.

use super::search::{Candidate, Outcome};
use super::weights::Weights;
use super::{Basis, Draft, DraftContext};
use crate::change::text::{rouge_l, words};
use crate::model::ranker::softmax;

/// Two subjects that overlap this much are one choice.
const ALIKE: f32 = 0.85;
/// Flattens the scores: the model is surer of its favourite than it should be.
const TEMPERATURE: f32 = 4.0;
/// Scores span about one, so a hint outweighs the rest.
const HINT_WEIGHT: f32 = 2.0;
/// A branch's name speaks of all its commits, so it only tips the balance.
const BRANCH_WEIGHT: f32 = 0.15;
/// The length of a typical subject. Dividing by both lengths makes token mass an estimate of F1.
const USUAL_WORDS: f32 = 7.0;

pub fn rerank(
    Outcome { mut found, token_mass }: Outcome,
    context: &DraftContext,
    count: usize,
) -> Vec<Draft> {
    found.sort_by(|a, b| b.score.total_cmp(&a.score));
    let weights = Weights::of(context);
    let probabilities = softmax(found.iter().map(|one| one.score / TEMPERATURE));
    let likely = found
        .iter()
        .zip(probabilities)
        .map(|(one, probability)| (words(&one.text), weights.candidates * probability));
    let precedents =
        weights.precedents(context).into_iter().map(|(subject, weight)| (words(subject), weight));
    let (guesses, guess_weights): (Vec<Vec<String>>, Vec<f32>) = likely.chain(precedents).unzip();
    let overlaps: Vec<Vec<f32>> = guesses[..found.len()]
        .iter()
        .map(|ours| guesses.iter().map(|theirs| rouge_l(ours, theirs)).collect())
        .collect();
    let gain = |at: usize, covered: &[f32]| -> f32 {
        (0..guesses.len())
            .map(|guess| guess_weights[guess] * (overlaps[at][guess] - covered[guess]).max(0.0))
            .sum()
    };
    // For each guess, its best overlap with a draft that has been picked.
    let mut covered = vec![0.0_f32; guesses.len()];
    let score = |(at, one): (usize, &Candidate)| {
        let length = guesses[at].len() as f32;
        let mass = token_mass.of_words(&guesses[at]) / (length + USUAL_WORDS);
        gain(at, &covered)
            + steering(&guesses[at], context)
            + weights.token_mass * mass
            + weights.per_word * length
            - weights.per_nat * (found[0].score - one.score)
    };
    let scores: Vec<f32> = found.iter().enumerate().map(score).collect();
    let gists: Vec<Vec<String>> = found.iter().map(|one| gist(&one.text)).collect();

    let mut picked: Vec<usize> = Vec::new();
    while picked.len() < count {
        let worth = |at: usize| if picked.is_empty() { scores[at] } else { gain(at, &covered) };
        let open = (0..found.len()).filter(|&at| picked.iter().all(|&other| gists[at] != gists[other]));
        let ranked = open.rev().map(|at| (covered[at] < ALIKE, worth(at), at));
        let Some((.., at)) = ranked.max_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1))) else { break };
        covered.iter_mut().zip(&overlaps[at]).for_each(|(covered, overlap)| *covered = covered.max(*overlap));
        picked.push(at);
    }
    let draft = |at: usize| Draft {
        subject: found[at].text.clone(),
        score: Some(scores[at].clamp(0.0, 1.0)),
        basis: Basis::Model,
    };
    picked.into_iter().map(draft).collect()
}

/// What a subject's words earn for following the user's hint and the branch's name.
pub fn steering(subject: &[String], context: &DraftContext) -> f32 {
    HINT_WEIGHT * rouge_l(subject, &words(&context.hint))
        + BRANCH_WEIGHT * rouge_l(subject, &words(&context.branch))
}

/// What is left of a subject without its word order, case, endings and small words.
pub fn gist(subject: &str) -> Vec<String> {
    const SMALL: [&str; 8] = ["a", "an", "the", "for", "and", "with", "in", "of"];
    let root = |word: &String| {
        let root = ["ing", "ed", "es", "e", "s"].iter().find_map(|ending| word.strip_suffix(ending));
        root.unwrap_or(word).to_owned()
    };
    let mut gist: Vec<String> =
        words(subject).iter().filter(|word| !SMALL.contains(&word.as_str())).map(root).collect();
    gist.sort_unstable();
    gist.dedup();
    gist
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_consensus_comes_first_and_respellings_never() {
        let texts = [
            "Tidy up",
            "Close the ledger on exit",
            "Closed ledger on exit.",
            "close the ledgers on exit",
            "Flush the journal",
        ];
        let found = texts.map(|text| Candidate {
            text: text.into(),
            score: -2.0,
            likelihood: Default::default(),
            verdicts: [0.0; 4],
        });
        assert_eq!(
            rerank(
                Outcome { found: found.into(), ..Outcome::default() },
                &DraftContext::new(Default::default(), &[], None, &Default::default()),
                5
            )
            .into_iter()
            .map(|draft| draft.subject)
            .collect::<Vec<_>>(),
            ["Close the ledger on exit", "Tidy up", "Flush the journal"]
        );
    }
}

//! Picks drafts from what the search found. The likely subjects and the closest earlier ones stand
//! in for what the author will write. The first draft agrees most with them, and each further one
//! covers most of what those before it miss.

use super::search::Found;
use super::{Brief, Draft};
use crate::text::{overlap, words};

/// Two subjects that overlap this much are one choice.
const ALIKE: f32 = 0.85;
/// Flattens the scores: the model is surer of its favourite than it should be.
const TEMPERATURE: f32 = 4.0;
/// The weight of each earlier subject, where all found subjects together weigh 1.
const PRECEDENT: f32 = 0.14;
const PRECEDENTS: usize = 6;
/// The weight of a branch's first subject, which authors often take for its title.
const FIRST_COMMIT: f32 = 0.5;
/// The weight of its next subjects together.
const OTHER_COMMITS: f32 = 0.3;

pub fn choose(mut found: Vec<Found>, brief: &Brief, count: usize) -> Vec<Draft> {
    found.sort_by(|a, b| b.score.total_cmp(&a.score));
    let likelihood = |one: &Found| ((one.score - found[0].score) / TEMPERATURE).exp();
    let total: f32 = found.iter().map(likelihood).sum();
    let likely = found.iter().map(|one| (words(&one.text), likelihood(one) / total));
    let earlier = precedents(brief).into_iter().map(|(subject, weight)| (words(subject), weight));
    let (guesses, weights): (Vec<Vec<String>>, Vec<f32>) = likely.chain(earlier).unzip();
    let overlaps: Vec<Vec<f32>> = guesses[..found.len()]
        .iter()
        .map(|ours| guesses.iter().map(|theirs| overlap(ours, theirs)).collect())
        .collect();
    let gists: Vec<Vec<String>> = found.iter().map(|one| gist(&one.text)).collect();

    let mut covered = vec![0.0_f32; guesses.len()];
    let mut picked: Vec<usize> = Vec::new();
    while picked.len() < count {
        let gain = |at: usize| -> f32 {
            (0..guesses.len())
                .map(|guess| weights[guess] * (overlaps[at][guess] - covered[guess]).max(0.0))
                .sum()
        };
        let open = (0..found.len()).filter(|&at| picked.iter().all(|&other| gists[at] != gists[other]));
        let ranked = open.rev().map(|at| (covered[at] < ALIKE, gain(at), at));
        let Some((.., at)) = ranked.max_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1))) else { break };
        covered.iter_mut().zip(&overlaps[at]).for_each(|(covered, overlap)| *covered = covered.max(*overlap));
        picked.push(at);
    }
    let agreement =
        |at: usize| overlaps[at].iter().zip(&weights).map(|(overlap, weight)| overlap * weight).sum::<f32>();
    let all: f32 = weights.iter().sum();
    picked
        .into_iter()
        .map(|at| Draft { subject: found[at].text.clone(), score: Some(agreement(at) / all) })
        .collect()
}

/// What people wrote that the author may well write too, each with its weight.
fn precedents(brief: &Brief) -> Vec<(&String, f32)> {
    match brief.request.as_ref().and_then(|request| request.commits.split_first()) {
        Some((first, others)) => {
            let others = &others[..others.len().min(2 * PRECEDENTS)];
            let weighed = others.iter().map(|subject| (subject, OTHER_COMMITS / others.len() as f32));
            weighed.chain([(first, FIRST_COMMIT)]).collect()
        }
        None => brief
            .history
            .subjects
            .iter()
            .take(PRECEDENTS)
            .map(|earlier| (&earlier.subject, PRECEDENT))
            .collect(),
    }
}

/// What is left of a subject without its word order, case, endings and small words.
fn gist(subject: &str) -> Vec<String> {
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
        let found = texts.map(|text| Found { text: text.into(), score: -2.0 });
        assert_eq!(
            choose(found.into(), &Brief::new(Default::default(), &[], None, &Default::default()), 5)
                .into_iter()
                .map(|draft| draft.subject)
                .collect::<Vec<_>>(),
            ["Close the ledger on exit", "Tidy up", "Flush the journal"]
        );
    }
}

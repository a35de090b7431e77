//! Picks drafts from what the search found: first the one that agrees most with the likely
//! others, then each time the one that covers most of what the picked ones miss.

use super::search::{Found, tune};
use crate::eval::metrics::{overlap, words};
use crate::text::stems;

/// Two subjects that overlap this much are one choice.
const ALIKE: f32 = 0.85;

pub fn choose(mut found: Vec<Found>, count: usize) -> Vec<String> {
    found.sort_by(|a, b| b.score().total_cmp(&a.score()));
    let best = found.first().map_or(0.0, Found::score);
    let weights: Vec<f32> =
        found.iter().map(|one| ((one.score() - best) / tune("TEMP", 2.0)).exp()).collect();
    let words: Vec<Vec<String>> = found.iter().map(|one| words(&one.text)).collect();
    let overlaps: Vec<Vec<f32>> =
        words.iter().map(|ours| words.iter().map(|theirs| overlap(ours, theirs)).collect()).collect();
    let gists: Vec<Vec<u64>> = found.iter().map(|one| gist(&one.text)).collect();

    let mut covered = vec![0.0_f32; found.len()];
    let mut picked: Vec<usize> = Vec::new();
    while picked.len() < count {
        let gain = |at: usize| {
            (0..found.len())
                .map(|other| weights[other] * (overlaps[at][other] - covered[other]).max(0.0))
                .sum::<f32>()
        };
        let open = (0..found.len()).filter(|&at| picked.iter().all(|&other| gists[at] != gists[other]));
        let Some(at) = open
            .map(|at| (covered[at] < ALIKE, gain(at), at))
            .rev()
            .max_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)))
            .map(|best| best.2)
        else {
            break;
        };
        covered.iter_mut().zip(&overlaps[at]).for_each(|(covered, overlap)| *covered = covered.max(*overlap));
        picked.push(at);
    }
    picked.into_iter().map(|at| found[at].text.clone()).collect()
}

/// What is left of a subject without its word order, case, endings and small words.
fn gist(subject: &str) -> Vec<u64> {
    let small: Vec<u64> = stems("the for and with from some").collect();
    let lower = subject.to_lowercase() + " ";
    let mut gist: Vec<u64> =
        stems(&lower.replace("ed ", " ").replace("ing ", " ").replace("es ", " ").replace("e ", " "))
            .filter(|stem| !small.contains(stem))
            .collect();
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
        let found = texts.map(|text| Found { text: text.into(), log_probability: -5.0, tokens: 5 });
        assert_eq!(choose(found.into(), 5), ["Close the ledger on exit", "Tidy up", "Flush the journal"]);
    }
}

//! Shares the token budget among the edits of all files.
//!
//! The numbers here were chosen by eye. The model is trained on what they select, so a change needs retraining.

use rustc_hash::{FxHashMap, FxHashSet};

use super::InputFormat;
use super::edits::{Edit, Mark, edits};
use crate::change::FileChange;

/// A file's edits are worth half once it has had this many tokens, which leaves room for other files.
const FAIR_SHARE: f32 = 96.0;
/// An edit is worth half if this many come before it in its file.
const POSITION_HALVED_AT: f32 = 100.0;
/// What an edit's signs cost, counted in words.
const EDIT_OVERHEAD: f32 = 2.0;
/// A word that is only added or only removed is worth one, and this much more for the logarithm of its files.
const SPREAD_BONUS: f32 = 0.7;
/// The worth of any other word.
const OLD_WORD: f32 = 0.4;
/// What is left of the worth of a word of up to three bytes.
const SHORT_WORD: f32 = 0.5;

/// The words of all edits. A word counts once for each mark that it has.
struct Words {
    /// The worth of each distinct word, which falls to zero once it has been shown.
    worth: Vec<f32>,
    /// For each file and each of its edits, the edit's words as indexes into `worth`.
    numbered: Vec<Vec<Vec<usize>>>,
}

/// For each file, the edits to show, in their own order. Edits are taken greedily, by how much
/// they say that has not been said. `cost` counts tokens, with the edit's definition if told to.
pub fn choose<'a>(
    files: &'a [FileChange],
    format: InputFormat,
    mut room: usize,
    cost: impl Fn(&Edit, bool) -> usize,
) -> Vec<Vec<Edit<'a>>> {
    let hunks = || files.iter().flat_map(|file| &file.hunks);
    let removed: FxHashSet<&str> = hunks().flat_map(|hunk| &hunk.removed).map(String::as_str).collect();
    let moved = hunks()
        .flat_map(|hunk| &hunk.added)
        .map(String::as_str)
        .filter(|line| removed.contains(line))
        .collect();
    let all: Vec<Vec<Edit>> = files.iter().map(|file| edits(file, &moved, format)).collect();

    let Words { mut worth, numbered } = weigh_words(&all);
    let mut open: Vec<(usize, usize)> =
        all.iter().enumerate().flat_map(|(file, edits)| (0..edits.len()).map(move |at| (file, at))).collect();
    let role_weights: Vec<f32> = files.iter().map(|file| file.role().weight().sqrt()).collect();
    let mut spent = vec![0; files.len()];
    let mut chosen = FxHashSet::default();
    let mut definitions = FxHashSet::default();
    while room > 2 {
        let value = |&(file, at): &(usize, usize)| {
            let edit = &all[file][at];
            let unshown: f32 = numbered[file][at].iter().map(|&word| worth[word]).sum();
            role_weights[file] * edit.weight * unshown
                / (edit.words.len() as f32 + EDIT_OVERHEAD)
                / (1.0 + spent[file] as f32 / FAIR_SHARE)
                / (1.0 + at as f32 / POSITION_HALVED_AT)
        };
        let best = open.iter().map(value).enumerate().rev().max_by(|a, b| a.1.total_cmp(&b.1));
        let Some((position, _)) = best.filter(|&(_, value)| value > 0.0) else { break };
        let (file, at) = open.remove(position);
        let edit = &all[file][at];
        let definition = (file, edit.hunk.definition.as_str());
        let tokens = cost(edit, !definitions.contains(&definition));
        if tokens > room {
            // Each edit that does not fit costs a token, so that the search for one that does soon ends.
            room -= 1;
            continue;
        }
        room -= tokens;
        spent[file] += tokens;
        definitions.insert(definition);
        chosen.insert((file, at));
        numbered[file][at].iter().for_each(|&word| worth[word] = 0.0);
    }
    let keep = |(file, edits): (usize, Vec<Edit<'a>>)| {
        edits
            .into_iter()
            .enumerate()
            .filter(|(at, _)| chosen.contains(&(file, *at)))
            .map(|(_, edit)| edit)
            .collect()
    };
    all.into_iter().enumerate().map(keep).collect()
}

fn weigh_words(all: &[Vec<Edit>]) -> Words {
    let mut numbers: FxHashMap<(Mark, &str), usize> = FxHashMap::default();
    let mut spread: Vec<FxHashSet<usize>> = Vec::new();
    let mut numbered = Vec::new();
    for (file, edits) in all.iter().enumerate() {
        let mut of_file = Vec::new();
        for edit in edits {
            let mut words = Vec::new();
            for &word in &edit.words {
                let number = *numbers.entry(word).or_insert(spread.len());
                spread.resize_with(numbers.len(), FxHashSet::default);
                spread[number].insert(file);
                words.push(number);
            }
            words.sort_unstable();
            words.dedup();
            of_file.push(words);
        }
        numbered.push(of_file);
    }
    let mut worth = vec![0.0; spread.len()];
    for (&(mark, word), &number) in &numbers {
        let has = |mark: Mark| numbers.contains_key(&(mark, word));
        let comes_or_goes =
            matches!(mark, Mark::Added | Mark::Removed) && has(Mark::Added) != has(Mark::Removed);
        // A word that appears or disappears in several files is what ties them together.
        let base =
            if comes_or_goes { 1.0 + SPREAD_BONUS * (spread[number].len() as f32).ln() } else { OLD_WORD };
        worth[number] = base * if word.len() > 3 { 1.0 } else { SHORT_WORD };
    }
    Words { worth, numbered }
}

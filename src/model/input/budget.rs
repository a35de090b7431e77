//! Shares the token budget among the edits of all files.

use rustc_hash::{FxHashMap, FxHashSet};

use super::InputFormat;
use super::edits::{Edit, Mark, edits};
use crate::change::FileChange;

/// A file's claim halves once it has had this many tokens, so that the first is not taken for the whole.
const FAIR_SHARE: f32 = 96.0;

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

    let (mut worth, numbered) = weigh_words(&all);
    let mut open: Vec<(usize, usize)> =
        all.iter().enumerate().flat_map(|(file, edits)| (0..edits.len()).map(move |at| (file, at))).collect();
    let claims: Vec<f32> = files.iter().map(|file| file.role().weight().sqrt()).collect();
    let mut spent = vec![0; files.len()];
    let mut chosen = FxHashSet::default();
    let mut definitions = FxHashSet::default();
    while room > 2 {
        let value = |&(file, at): &(usize, usize)| {
            let edit = &all[file][at];
            let news: f32 = numbered[file][at].iter().map(|&word| worth[word]).sum();
            claims[file] * edit.weight * news
                / (edit.words.len() as f32 + 2.0)
                / (1.0 + spent[file] as f32 / FAIR_SHARE)
                / (1.0 + at as f32 / 100.0)
        };
        let best = open.iter().map(value).enumerate().rev().max_by(|a, b| a.1.total_cmp(&b.1));
        let Some((position, _)) = best.filter(|&(_, value)| value > 0.0) else { break };
        let (file, at) = open.remove(position);
        let edit = &all[file][at];
        let definition = (file, edit.hunk.definition.as_str());
        let tokens = cost(edit, !definitions.contains(&definition));
        if tokens > room {
            // Each miss costs a token, which ends the search for an edit that still fits.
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

/// The worth of each distinct marked word, and each edit's words as indexes into that.
fn weigh_words(all: &[Vec<Edit>]) -> (Vec<f32>, Vec<Vec<Vec<usize>>>) {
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
        let is_news = matches!(mark, Mark::Added | Mark::Removed) && has(Mark::Added) != has(Mark::Removed);
        // A word that appears or disappears in several files is what ties them together.
        let base = if is_news { 1.0 + 0.7 * (spread[number].len() as f32).ln() } else { 0.4 };
        worth[number] = base * if word.len() > 3 { 1.0 } else { 0.5 };
    }
    (worth, numbered)
}

//! Chooses what the model is told about a repository's earlier commits.

use std::hash::BuildHasher;
use std::rc::Rc;

use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use crate::change::file_type::Role;
use crate::change::text::stems;
use crate::change::{Change, split_path};
use crate::message::subject::split_prefix;

const SUBJECTS: usize = 8;
/// How many of the most similar commits have a say in the prefix and the wording.
const VOTERS: usize = 40;
const PREFIXES: usize = 3;
const PATHS_COMPARED: usize = 24;

/// An earlier commit, reduced to what it is compared by.
pub struct PastCommit {
    /// The subject with its tickets.
    pub written: String,
    pub subject: String,
    pub paths: Vec<String>,
    places: Features,
    words: Features,
}

/// Distinct hashes, each with a weight.
type Features = Vec<(u64, f32)>;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct History {
    /// The subjects most likely to resemble the next one, best first.
    pub subjects: Vec<RelatedSubject>,
    /// The `area: ` or `type(scope): ` prefixes of similar commits, likeliest first. One may be empty.
    pub prefixes: Vec<String>,
    /// More subjects than the model reads, with weights that sum to one. They help to choose a draft.
    #[serde(skip)]
    pub voters: Vec<(String, f32)>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RelatedSubject {
    pub subject: String,
    /// From 0 to 1: how far that commit touched the same files.
    pub overlap: f32,
    /// How many described commits came after it.
    #[serde(default)]
    pub age: usize,
}

impl PastCommit {
    pub fn new<'a>(written: String, subject: String, paths: impl Iterator<Item = &'a str>) -> Self {
        let words = distinct(stems(&subject).map(|stem| (stem, 1.0)).collect());
        let paths: Vec<String> = paths.take(PATHS_COMPARED).map(str::to_owned).collect();
        Self { written, subject, places: places(paths.iter().map(String::as_str)), paths, words }
    }
}

impl History {
    /// Ranks `earlier`, which is newest first, by shared files, by words found in the change, and by age.
    pub fn of(change: &Change, earlier: &[Rc<PastCommit>]) -> Self {
        let place_rarity = rarity(earlier.iter().map(|commit| &commit.places));
        let word_rarity = rarity(earlier.iter().map(|commit| &commit.words));
        let ours: FxHashMap<u64, f32> =
            places(change.files.iter().map(|file| file.path.as_str())).into_iter().collect();
        let words: FxHashSet<u64> = change.texts().flat_map(stems).collect();
        let square = |&(key, weight): &(u64, f32)| (weight * place_rarity(key)).powi(2);
        let our_norm = ours.iter().map(|(&key, &weight)| square(&(key, weight))).sum::<f32>().sqrt();
        // A large change holds most words by chance.
        let word_weight = 0.8 / (1.0 + words.len() as f32 / 500.0);

        let mut ranked: Vec<(f32, f32, usize, &str)> = Vec::new();
        for (age, commit) in earlier.iter().enumerate() {
            let shared: f32 =
                commit.places.iter().filter(|(key, _)| ours.contains_key(key)).map(square).sum();
            let overlap =
                shared / (our_norm * commit.places.iter().map(square).sum::<f32>().sqrt()).max(1e-6);
            let mass = |found: bool| {
                commit
                    .words
                    .iter()
                    .filter(|(stem, _)| words.contains(stem) == found)
                    .map(|&(stem, _)| word_rarity(stem))
                    .sum::<f32>()
            };
            let (found, missing) = (mass(true), mass(false));
            let echo = found / (found + missing + 3.0);
            let recency = 0.2 / (1.0 + age as f32 / 20.0);
            ranked.push((overlap + word_weight * echo + recency, overlap, age, &commit.subject));
        }
        ranked.sort_by(|a, b| b.0.total_cmp(&a.0));

        let voters = &ranked[..ranked.len().min(VOTERS)];
        let total: f32 = voters.iter().map(|(score, ..)| score.powi(2)).sum();
        let mut votes: Vec<(&str, f32)> = Vec::new();
        for &(score, .., subject) in voters {
            let (prefix, vote) = (split_prefix(subject).0, score.powi(3));
            match votes.iter_mut().find(|(known, _)| *known == prefix) {
                Some((_, total)) => *total += vote,
                None => votes.push((prefix, vote)),
            }
        }
        votes.sort_by(|a, b| b.1.total_cmp(&a.1));

        let mut seen = FxHashSet::default();
        let subjects = ranked.iter().filter(|(.., subject)| seen.insert(*subject)).take(SUBJECTS);
        Self {
            subjects: subjects
                .map(|&(_, overlap, age, subject)| RelatedSubject {
                    subject: subject.to_owned(),
                    overlap,
                    age,
                })
                .collect(),
            prefixes: votes.iter().take(PREFIXES).map(|(prefix, _)| (*prefix).to_owned()).collect(),
            voters: voters
                .iter()
                .map(|&(score, .., subject)| (subject.to_owned(), score.powi(2) / total))
                .collect(),
        }
    }
}

/// Each path, its folders and its extension, so that near misses count for something.
fn places<'a>(paths: impl Iterator<Item = &'a str>) -> Features {
    let mut features = Vec::new();
    for path in paths.take(PATHS_COMPARED) {
        let weight = if Role::of(path) == Role::Test { 0.6 } else { 1.0 };
        let (folder, name) = split_path(path);
        let near = [folder, split_path(folder).0, name.rsplit('.').next().unwrap_or(name)];
        features.push((FxBuildHasher.hash_one(path), weight));
        features.extend(near.iter().enumerate().map(|kind| (FxBuildHasher.hash_one(kind), weight)));
    }
    distinct(features)
}

fn distinct(mut features: Features) -> Features {
    features.sort_by(|a, b| a.0.cmp(&b.0).then(b.1.total_cmp(&a.1)));
    features.dedup_by_key(|feature| feature.0);
    features
}

/// Inverse document frequency.
fn rarity<'a>(commits: impl ExactSizeIterator<Item = &'a Features>) -> impl Fn(u64) -> f32 {
    let total = commits.len() as f32 + 2.0;
    let mut counts: FxHashMap<u64, f32> =
        FxHashMap::with_capacity_and_hasher(4 * commits.len(), FxBuildHasher);
    commits.flatten().for_each(|(key, _)| *counts.entry(*key).or_default() += 1.0);
    counts.values_mut().for_each(|count| *count = (total / (1.0 + *count)).ln());
    move |key| counts.get(&key).copied().unwrap_or_else(|| total.ln())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::change::edited;

    #[test]
    fn commits_to_the_same_files_come_first_and_then_the_newest() {
        let commit = |subject: &str, path| {
            Rc::new(PastCommit::new(subject.into(), subject.into(), [path].into_iter()))
        };
        let earlier = [
            commit("docs: say more", "a/x.md"),
            commit("ci: cache builds", "b/y.yml"),
            commit("net: retry twice", "src/net.c"),
        ];
        let history = History::of(&edited("src/net.c", "", "int z;"), &earlier);
        let subjects: Vec<_> = history.subjects.iter().map(|related| related.subject.as_str()).collect();
        assert_eq!(subjects, ["net: retry twice", "docs: say more", "ci: cache builds"]);
        assert_eq!(history.prefixes[0], "net: ");
    }
}

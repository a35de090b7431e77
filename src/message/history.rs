//! Chooses what the model is told about a repository's earlier commits.

use std::hash::BuildHasher;
use std::rc::Rc;

use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use super::subject::split_prefix;
use crate::change::file_type::Role;
use crate::change::text::stems;
use crate::change::{Change, split_path};

const SUBJECTS: usize = 8;
/// How many of the most similar commits have a say in the prefix and the wording.
const VOTERS: usize = 40;
const PREFIXES: usize = 3;
const PATHS_COMPARED: usize = 24;

// A past commit's score is its overlap in paths, from 0 to 1, plus a part for its words and one for its age.
// The numbers for those parts were chosen by eye.

/// The most that a subject earns for having its words in the change.
const WORDS_WEIGHT: f32 = 0.8;
/// A large change holds most words by chance, so that weight halves at this many distinct words.
const WORDS_HALVED_AT: f32 = 500.0;
/// Added to the rarity of a subject's words, so that one or two matches are not a perfect score.
const WORDS_SMOOTHING: f32 = 3.0;
/// What the newest commit earns, and the age in commits at which that halves.
const RECENCY_WEIGHT: f32 = 0.2;
const RECENCY_HALVED_AT: f32 = 20.0;
/// What a test's path counts for, where any other counts for one.
const TEST_PATH_WEIGHT: f32 = 0.6;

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
    pub voters: Vec<Voter>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Voter {
    pub subject: String,
    pub weight: f32,
}

/// A past commit, compared with the change.
struct Scored<'a> {
    subject: &'a str,
    score: f32,
    overlap: f32,
    age: usize,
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
    /// Ranks `past`, which is newest first, by shared files, by words found in the change, and by age.
    pub fn of(change: &Change, past: &[Rc<PastCommit>]) -> Self {
        let mut ranked = scored(change, past);
        ranked.sort_by(|a, b| b.score.total_cmp(&a.score));

        let mut seen = FxHashSet::default();
        let related = |one: &Scored| RelatedSubject {
            subject: one.subject.to_owned(),
            overlap: one.overlap,
            age: one.age,
        };
        let subjects =
            ranked.iter().filter(|one| seen.insert(one.subject)).take(SUBJECTS).map(related).collect();

        let best = &ranked[..ranked.len().min(VOTERS)];
        let total: f32 = best.iter().map(|one| one.score.powi(2)).sum();
        let voter =
            |one: &Scored| Voter { subject: one.subject.to_owned(), weight: one.score.powi(2) / total };
        Self { subjects, prefixes: likeliest_prefixes(best), voters: best.iter().map(voter).collect() }
    }
}

fn scored<'a>(change: &Change, past: &'a [Rc<PastCommit>]) -> Vec<Scored<'a>> {
    let place_rarity = rarity(past.iter().map(|commit| &commit.places));
    let word_rarity = rarity(past.iter().map(|commit| &commit.words));
    let ours: FxHashMap<u64, f32> =
        places(change.files.iter().map(|file| file.path.as_str())).into_iter().collect();
    let words: FxHashSet<u64> = change.texts().flat_map(stems).collect();
    let square = |&(key, weight): &(u64, f32)| (weight * place_rarity(key)).powi(2);
    let our_norm = ours.iter().map(|(&key, &weight)| square(&(key, weight))).sum::<f32>().sqrt();
    let words_weight = WORDS_WEIGHT / (1.0 + words.len() as f32 / WORDS_HALVED_AT);

    let mut scored = Vec::new();
    for (age, commit) in past.iter().enumerate() {
        // The cosine similarity of the two sets of places, in which rare ones count for more.
        let shared: f32 = commit.places.iter().filter(|(key, _)| ours.contains_key(key)).map(square).sum();
        let overlap = shared / (our_norm * commit.places.iter().map(square).sum::<f32>().sqrt()).max(1e-6);

        let stems = || commit.words.iter().map(|&(stem, _)| stem);
        let found: f32 = stems().filter(|stem| words.contains(stem)).map(&word_rarity).sum();
        let missing: f32 = stems().filter(|stem| !words.contains(stem)).map(&word_rarity).sum();
        let share_found = found / (found + missing + WORDS_SMOOTHING);

        let recency = RECENCY_WEIGHT / (1.0 + age as f32 / RECENCY_HALVED_AT);
        let score = overlap + words_weight * share_found + recency;
        scored.push(Scored { subject: &commit.subject, score, overlap, age });
    }
    scored
}

/// Each commit votes for its prefix with the cube of its score, so that the closest few decide.
fn likeliest_prefixes(commits: &[Scored]) -> Vec<String> {
    let mut votes: Vec<(&str, f32)> = Vec::new();
    for commit in commits {
        let (prefix, vote) = (split_prefix(commit.subject).0, commit.score.powi(3));
        match votes.iter_mut().find(|(known, _)| *known == prefix) {
            Some((_, total)) => *total += vote,
            None => votes.push((prefix, vote)),
        }
    }
    votes.sort_by(|a, b| b.1.total_cmp(&a.1));
    votes.iter().take(PREFIXES).map(|(prefix, _)| (*prefix).to_owned()).collect()
}

/// Each path, its folders and its extension, so that near misses count for something.
fn places<'a>(paths: impl Iterator<Item = &'a str>) -> Features {
    let mut features = Vec::new();
    for path in paths.take(PATHS_COMPARED) {
        let weight = if Role::of(path) == Role::Test { TEST_PATH_WEIGHT } else { 1.0 };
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

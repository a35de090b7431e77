//! NNGen (Liu et al., 2018): reuse the message of the most similar known diff.

use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::metrics::Grams;

const NEAREST: usize = 5;

/// Known diffs, numbered from 0 in the order that they were added.
#[derive(Default)]
pub struct Index {
    diffs: Vec<Vec<u64>>,
    /// For each word, the diffs that have it and its weight in them.
    postings: FxHashMap<u64, Vec<(u32, f32)>>,
}

impl Index {
    pub fn add<'a>(&mut self, words: impl Iterator<Item = &'a str>) -> usize {
        let (words, bag) = read(words);
        let number = self.diffs.len();
        bag.into_iter()
            .for_each(|(word, weight)| self.postings.entry(word).or_default().push((number as u32, weight)));
        self.diffs.push(words);
        number
    }

    /// The five `candidates` nearest by cosine, ordered by the BLEU of their diffs, each with that BLEU.
    pub fn nearest<'a>(
        &self,
        words: impl Iterator<Item = &'a str>,
        candidates: impl Iterator<Item = usize>,
    ) -> Vec<(usize, f32)> {
        let (words, bag) = read(words);
        let mut cosines = vec![0.0_f32; self.diffs.len()];
        for (word, weight) in bag {
            let postings = self.postings.get(&word).into_iter().flatten();
            postings.for_each(|&(number, other)| cosines[number as usize] += weight * other);
        }
        let mut nearest: Vec<(usize, f32)> = Vec::new();
        for number in candidates {
            if nearest.get(NEAREST - 1).is_none_or(|last| cosines[number] > last.1) {
                let place = nearest.partition_point(|other| other.1 >= cosines[number]);
                nearest.insert(place, (number, cosines[number]));
                nearest.truncate(NEAREST);
            }
        }
        nearest
            .iter_mut()
            .for_each(|(number, score)| *score = Grams::of(&words, &self.diffs[*number]).smoothed_bleu());
        nearest.sort_by(|a, b| b.1.total_cmp(&a.1));
        nearest
    }
}

/// A diff's words as hashes, and their counts scaled to length one. Marks and lone letters are not counted.
fn read<'a>(words: impl Iterator<Item = &'a str>) -> (Vec<u64>, FxHashMap<u64, f32>) {
    let (mut hashes, mut bag) = (Vec::new(), FxHashMap::<u64, f32>::default());
    for word in words {
        hashes.push(FxBuildHasher.hash_one(word));
        if word.len() > 1 {
            *bag.entry(FxBuildHasher.hash_one(word.to_lowercase())).or_default() += 1.0;
        }
    }
    let length = bag.values().map(|count| count * count).sum::<f32>().sqrt();
    bag.values_mut().for_each(|count| *count /= length);
    (hashes, bag)
}

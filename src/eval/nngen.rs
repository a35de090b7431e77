//! NNGen (Liu et al., 2018): reuse the subject of the most similar earlier diff.

use std::hash::BuildHasher;
use std::rc::Rc;

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::metrics::bleu;
use crate::change::Change;
use crate::git::{Commit, Repo};
use crate::text::names;

/// How many earlier commits are searched.
const POOL: usize = 1000;
const NEAREST: usize = 5;

struct Diff {
    words: Vec<u64>,
    /// Word counts, scaled to length one.
    bag: FxHashMap<u64, f32>,
}

#[derive(Default)]
pub struct Neighbours {
    read: FxHashMap<String, Rc<Diff>>,
}

impl Diff {
    fn of(change: &Change) -> Self {
        let words: Vec<u64> =
            change.texts().flat_map(names).map(|(_, word)| FxBuildHasher.hash_one(word)).collect();
        let mut bag: FxHashMap<u64, f32> = FxHashMap::default();
        words.iter().for_each(|word| *bag.entry(*word).or_default() += 1.0);
        let length = bag.values().map(|count| count * count).sum::<f32>().sqrt();
        bag.values_mut().for_each(|count| *count /= length);
        Self { words, bag }
    }

    fn cosine(&self, other: &Self) -> f32 {
        self.bag.iter().filter_map(|(word, count)| Some(count * other.bag.get(word)?)).sum()
    }
}

impl Neighbours {
    /// The subjects of the five ancestors nearest by cosine, ordered by the BLEU of their diffs.
    pub fn drafts(&mut self, repo: &Repo, commit: &Commit, change: &Change) -> Vec<String> {
        let query = Diff::of(change);
        let mut scored = Vec::new();
        for earlier in
            repo.log(repo.parent(commit, 0)).filter(|earlier| repo.as_earlier(earlier).is_some()).take(POOL)
        {
            let diff = self
                .read
                .entry(earlier.id())
                .or_insert_with(|| Rc::new(Diff::of(&repo.change(&earlier).unwrap_or_default())));
            scored.push((query.cosine(diff), diff.clone(), earlier));
        }
        scored.sort_by(|a, b| b.0.total_cmp(&a.0));
        scored.truncate(NEAREST);
        scored.iter_mut().for_each(|(score, diff, _)| *score = bleu(&diff.words, &query.words));
        scored.sort_by(|a, b| b.0.total_cmp(&a.0));
        scored.iter().filter_map(|(.., earlier)| earlier.description()).collect()
    }
}

//! How close a draft is to what the author wrote. Scores run from 0 to 1.

use std::hash::Hash;
use std::ops::AddAssign;

use rustc_hash::FxHashMap;

use crate::change::text::{self, words};

pub fn rouge_l(draft: &str, reference: &str) -> f32 {
    text::rouge_l(&words(draft), &words(reference))
}

/// One minus the Levenshtein distance in characters, over the longer length.
pub(crate) fn edit_similarity(draft: &str, reference: &str) -> f32 {
    strsim::normalized_levenshtein(draft, reference) as f32
}

/// Smoothed sentence BLEU-4 on lower-cased words and marks.
pub(crate) fn b_norm(draft: &str, reference: &str) -> f32 {
    let [draft, reference] = [draft, reference].map(|text| {
        let spaced: String = text
            .to_lowercase()
            .chars()
            .flat_map(|c| if c.is_alphanumeric() { vec![c] } else { vec![' ', c, ' '] })
            .collect();
        spaced.split_whitespace().map(str::to_owned).collect::<Vec<_>>()
    });
    Grams::of(&draft, &reference).smoothed_bleu()
}

/// The F1 of the runs of `order` words that both have.
pub(crate) fn rouge_n(draft: &[String], reference: &[String], order: usize) -> f32 {
    let all = draft.windows(order).len() + reference.windows(order).len();
    2.0 * shared(draft, reference, order) as f32 / all.max(1) as f32
}

/// How many of the draft's runs of `order` words the reference has, each as often as it has it.
fn shared<T: Eq + Hash>(draft: &[T], reference: &[T], order: usize) -> usize {
    let mut left: FxHashMap<&[T], usize> = FxHashMap::default();
    reference.windows(order).for_each(|gram| *left.entry(gram).or_default() += 1);
    let mut shared = 0;
    for gram in draft.windows(order) {
        if let Some(count @ 1..) = left.get_mut(gram) {
            *count -= 1;
            shared += 1;
        }
    }
    shared
}

/// What BLEU-4 is computed from. Those of several drafts add up to those of a corpus.
#[derive(Clone, Copy, Default)]
pub struct Grams {
    /// For runs of one to four words: how many are in the reference, and how many the draft has.
    orders: [[usize; 2]; 4],
    reference_length: usize,
}

impl Grams {
    pub fn of<T: Eq + Hash>(draft: &[T], reference: &[T]) -> Self {
        let orders = [1, 2, 3, 4].map(|order| [shared(draft, reference, order), draft.windows(order).len()]);
        Self { orders, reference_length: reference.len() }
    }

    /// As Moses's `multi-bleu.perl` computes it.
    pub(crate) fn bleu(&self) -> f32 {
        self.bleu_with(0)
    }

    /// With one added to the counts of the higher orders and to both lengths.
    pub(crate) fn smoothed_bleu(&self) -> f32 {
        self.bleu_with(1)
    }

    fn bleu_with(&self, added: usize) -> f32 {
        let ratio =
            |above: usize, below: usize, added: usize| (above + added) as f32 / (below + added).max(1) as f32;
        let precisions = self
            .orders
            .iter()
            .zip([0, added, added, added])
            .map(|(&[found, all], added)| ratio(found, all, added));
        let brevity = (1.0 - ratio(self.reference_length, self.orders[0][1], added)).min(0.0).exp();
        brevity * precisions.product::<f32>().powf(0.25)
    }

    pub(crate) fn length_ratio(&self) -> f32 {
        self.orders[0][1] as f32 / self.reference_length.max(1) as f32
    }
}

impl AddAssign for Grams {
    fn add_assign(&mut self, other: Self) {
        let counts = self.orders.as_flattened_mut().iter_mut().zip(other.orders.as_flattened());
        counts.for_each(|(ours, theirs)| *ours += theirs);
        self.reference_length += other.reference_length;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn corpus_bleu_pools_its_counts() {
        let mut grams = Grams::of(b"abcd", b"abcde");
        grams += Grams::of(b"aab", b"abb");
        // Precisions 6/7, 4/5, 2/3 and 1/1; lengths 7 and 8.
        let expected = (6.0_f32 / 7.0 * 0.8 * 2.0 / 3.0).powf(0.25) * (-1.0_f32 / 7.0).exp();
        assert!((grams.bleu() - expected).abs() < 1e-6);
    }

    #[test]
    fn scores_match_values_worked_out_on_paper() {
        assert_eq!(rouge_l("Close the old ledger", "close ledger, the end now!"), 4.0 / 9.0);
        assert_eq!(edit_similarity("sort", "port"), 0.75);
        // Precisions 2/2, 2/2, 1/1 and 1/1; lengths 2 and 4.
        assert!((b_norm("Fix it", "fix it now.") - (1.0_f32 - 5.0 / 3.0).exp()).abs() < 1e-6);
        assert_eq!([rouge_l("", "a"), b_norm("", "a"), b_norm("a b.", "A b .")], [0.0, 0.0, 1.0]);
    }
}

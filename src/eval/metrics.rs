//! How close a draft is to what the author wrote. Scores run from 0 to 1.

use std::hash::Hash;

use rustc_hash::FxHashMap;

/// Lower-cased runs of letters and digits.
pub fn words(text: &str) -> Vec<String> {
    text.split(|c: char| !c.is_alphanumeric())
        .filter(|word| !word.is_empty())
        .map(str::to_lowercase)
        .collect()
}

/// The F1 of the longest common subsequence.
pub fn overlap(ours: &[String], theirs: &[String]) -> f32 {
    let mut row = vec![0_u16; theirs.len() + 1];
    for word in ours {
        let mut diagonal = 0;
        for (at, other) in theirs.iter().enumerate() {
            let length = if word == other { diagonal + 1 } else { row[at].max(row[at + 1]) };
            diagonal = std::mem::replace(&mut row[at + 1], length);
        }
    }
    2.0 * f32::from(row[theirs.len()]) / (ours.len() + theirs.len()).max(1) as f32
}

pub fn rouge_l(draft: &str, reference: &str) -> f32 {
    overlap(&words(draft), &words(reference))
}

/// One minus the Levenshtein distance in characters, over the longer length.
pub fn edit_similarity(draft: &str, reference: &str) -> f32 {
    strsim::normalized_levenshtein(draft, reference) as f32
}

/// Smoothed sentence BLEU-4 on lower-cased words and marks.
pub fn b_norm(draft: &str, reference: &str) -> f32 {
    let [draft, reference] = [draft, reference].map(|text| {
        let spaced: String = text
            .to_lowercase()
            .chars()
            .flat_map(|c| if c.is_alphanumeric() { vec![c] } else { vec![' ', c, ' '] })
            .collect();
        spaced.split_whitespace().map(str::to_owned).collect::<Vec<_>>()
    });
    bleu(&draft, &reference)
}

/// BLEU-4 with one added to the counts of the higher orders and to both lengths.
pub fn bleu<T: Eq + Hash>(draft: &[T], reference: &[T]) -> f32 {
    let precision = |order: usize| {
        let mut left: FxHashMap<&[T], usize> = FxHashMap::default();
        reference.windows(order).for_each(|gram| *left.entry(gram).or_default() += 1);
        let matched = draft
            .windows(order)
            .filter(|gram| left.get_mut(gram).filter(|count| **count > 0).map(|count| *count -= 1).is_some())
            .count();
        let smoothing = usize::from(order > 1);
        (matched + smoothing) as f32 / (draft.windows(order).len() + smoothing).max(1) as f32
    };
    let brevity = (1.0 - (reference.len() + 1) as f32 / (draft.len() + 1) as f32).min(0.0).exp();
    brevity * (1..=4).map(precision).product::<f32>().powf(0.25)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn scores_match_values_worked_out_on_paper() {
        assert_eq!(rouge_l("Close the old ledger", "close ledger, the end now!"), 4.0 / 9.0);
        assert_eq!(edit_similarity("sort", "port"), 0.75);
        // Precisions 2/2, 2/2, 1/1 and 1/1; lengths 2 and 4.
        assert!((b_norm("Fix it", "fix it now.") - (1.0_f32 - 5.0 / 3.0).exp()).abs() < 1e-6);
        assert_eq!([rouge_l("", "a"), b_norm("", "a"), b_norm("a b.", "A b .")], [0.0, 0.0, 1.0]);
    }
}

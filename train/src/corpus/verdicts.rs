//! Reviews of a model's own subjects: which to have reviewed, and the file of verdicts.

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::{Context, Result};
use gitmsg::message::subject::split_prefix;
use gitmsg::model::ranker::Verdict;
use serde::{Deserialize, Serialize};

use super::labels::{self, ByCommit};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Reviewed {
    /// With no prefix, which a reviewer ignores.
    pub sentence: String,
    pub verdict: Verdict,
}

impl Reviewed {
    pub fn is_of(&self, subject: &str) -> bool {
        self.sentence.eq_ignore_ascii_case(split_prefix(subject).1)
    }
}

pub fn read(paths: &[PathBuf]) -> Result<ByCommit<Vec<Reviewed>>> {
    let mut reviews: ByCommit<Vec<Reviewed>> = BTreeMap::new();
    for path in paths {
        for row in labels::rows(path)? {
            let reviewed = row.text.split_once('\t').and_then(|(letter, subject)| {
                Some(Reviewed {
                    sentence: split_prefix(subject).1.to_owned(),
                    verdict: Verdict::parse(letter)?,
                })
            });
            let reviewed = reviewed.with_context(|| {
                format!("line {} of {} lacks K, E, V or F before its subject", row.line, path.display())
            })?;
            reviews.entry(row.repository).or_default().entry(row.commit).or_default().push(reviewed);
        }
    }
    Ok(reviews)
}

/// The sentences of up to `count` of the `subjects`, which come likeliest first. Half are the likeliest, and
/// the others are spread over the rest, where a better one may be.
pub fn worth_review<'a>(subjects: impl Iterator<Item = &'a str>, count: usize) -> Vec<String> {
    let mut distinct: Vec<&str> = Vec::new();
    for sentence in subjects.map(|subject| split_prefix(subject).1) {
        if !distinct.iter().any(|other| other.eq_ignore_ascii_case(sentence)) {
            distinct.push(sentence);
        }
    }
    let (likeliest, rest) = distinct.split_at(count.div_ceil(2).min(distinct.len()));
    let step = (rest.len() / (count / 2 + 1)).max(1);
    let spread = rest.iter().skip(step - 1).step_by(step);
    likeliest.iter().chain(spread).take(count).map(|&sentence| sentence.to_owned()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_likeliest_and_a_spread_of_the_rest_are_reviewed() {
        let subjects = ["fix: A", "feat: a", "b", "c", "d", "e", "f", "g", "h"];
        assert_eq!(worth_review(subjects.into_iter(), 4), ["A", "b", "d", "f"]);
        assert_eq!(worth_review(subjects.into_iter().take(3), 4), ["A", "b"]);
    }
}

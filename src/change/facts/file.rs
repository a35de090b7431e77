//! One changed file while its facts are gathered.

use std::collections::BTreeSet;
use std::ops::Range;

use super::credential;
use super::fact::Fact;
use super::source::Source;
use super::syntax::Syntax;

/// Indexes of the two sides, in every pair of this module.
pub const OLD: usize = 0;
pub const NEW: usize = 1;

pub fn opposite(side: usize) -> usize {
    1 - side
}

pub struct File<'a> {
    pub path: &'a str,
    pub syntax: Syntax,
    pub sides: [Source<'a>; 2],
    /// The removed and the added lines of each hunk.
    pub hunks: &'a [[Range<usize>; 2]],
    /// The changed lines that no fact explains yet. Blank lines are left out.
    pub open: [BTreeSet<usize>; 2],
    pub facts: Vec<Fact>,
}

impl<'a> File<'a> {
    /// The changed lines of a side that are not blank.
    pub fn changed(&self, side: usize) -> impl Iterator<Item = usize> {
        let lines = self.hunks.iter().flat_map(move |hunk| hunk[side].clone());
        lines.filter(move |&line| !self.sides[side].lines[line].trim().is_empty())
    }

    pub fn is_changed(&self, side: usize, line: usize) -> bool {
        let next = self.hunks.get(self.hunks.partition_point(|hunk| hunk[side].end <= line));
        next.is_some_and(|hunk| hunk[side].contains(&line))
    }

    pub fn open_in(&self, side: usize, lines: &Range<usize>) -> Vec<usize> {
        self.open[side].range(lines.clone()).copied().collect()
    }

    /// Each open old line with the new line that took its place, where a hunk has equally many of both.
    pub fn pairs(&self) -> Vec<[usize; 2]> {
        let mut pairs = Vec::new();
        for hunk in self.hunks {
            let mut lines = [OLD, NEW].map(|side| self.open_in(side, &hunk[side]));
            if lines[OLD].len() != lines[NEW].len() {
                for side in [OLD, NEW] {
                    lines[side].retain(|&line| !self.sides[side].is_comment(line));
                }
            }
            if lines[OLD].len() == lines[NEW].len() {
                pairs.extend(lines[OLD].iter().zip(&lines[NEW]).map(|(&old, &new)| [old, new]));
            }
        }
        pairs
    }

    pub fn texts(&self, pair: [usize; 2]) -> [&'a str; 2] {
        [OLD, NEW].map(|side| self.sides[side].lines[pair[side]])
    }

    pub fn note(&mut self, fact: Fact) {
        if !self.facts.contains(&fact) {
            self.facts.push(fact);
        }
    }

    /// Marks lines as explained.
    pub fn close(&mut self, side: usize, lines: impl IntoIterator<Item = usize>) {
        for line in lines {
            self.open[side].remove(&line);
        }
    }

    pub fn close_pair(&mut self, pair: [usize; 2]) {
        self.close(OLD, [pair[OLD]]);
        self.close(NEW, [pair[NEW]]);
    }

    pub fn close_hunk(&mut self, hunk: &[Range<usize>; 2]) {
        self.close(OLD, hunk[OLD].clone());
        self.close(NEW, hunk[NEW].clone());
    }

    /// Whether anything around either line of a pair speaks of a credential.
    pub fn is_near_credential(&self, pair: [usize; 2]) -> bool {
        [OLD, NEW].into_iter().any(|side| credential::is_near(self, side, pair[side]))
    }

    /// Notes a fact that explains the whole file.
    pub fn settle(&mut self, fact: Fact) {
        self.note(fact);
        self.open = Default::default();
    }
}

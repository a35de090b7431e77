//! Compares pieces of code by the tokens that they have, in any order.

use rustc_hash::FxHashMap;

use super::source::{Class, Source, Token};

const LINES_READ: usize = 400;

/// Tokens, each with its count.
#[derive(Default)]
pub struct Bag<'a>(FxHashMap<&'a str, usize>);

impl<'a> Bag<'a> {
    pub fn of(source: &Source<'a>, lines: impl Iterator<Item = usize>) -> Self {
        Self::of_tokens(lines.take(LINES_READ).flat_map(|line| source.code(line)))
    }

    pub fn of_tokens(tokens: impl Iterator<Item = Token<'a>>) -> Self {
        let mut bag = Self::default();
        for token in tokens {
            if token.class != Class::Mark || !"(){};,".contains(token.text) {
                *bag.0.entry(token.text).or_default() += 1;
            }
        }
        bag
    }

    pub fn len(&self) -> usize {
        self.0.values().sum()
    }

    /// The share of these tokens that `other` has too.
    pub fn share_in(&self, other: &Self) -> f32 {
        let shared =
            self.0.iter().map(|(token, &count)| other.0.get(token).map_or(0, |&theirs| count.min(theirs)));
        shared.sum::<usize>() as f32 / self.len().max(1) as f32
    }

    pub fn is_like(&self, other: &Self, share: f32) -> bool {
        self.share_in(other).min(other.share_in(self)) >= share
    }
}

//! How much probability the model gave each word, at any step of a search. The few subjects that a search
//! finishes hold little of the total, so this keeps what the model thought of the paths not taken.

use rustc_hash::FxHashMap;

/// Each step counts this much of the one before, since later tokens depend on the beam more than on the change.
const FADING: f32 = 0.85;
/// The share that a word gets of a token that is only its start: of up to two letters, and of a longer one.
const SHORT_START: f32 = 0.3;
const LONG_START: f32 = 0.7;

/// The summed probability of each token, by its lower-cased letters.
#[derive(Default)]
pub struct TokenMass(FxHashMap<String, f32>);

impl TokenMass {
    pub fn add(&mut self, spelling: &str, probability: f32, step: usize) {
        *self.0.entry(spelling.trim().to_lowercase()).or_default() += probability * FADING.powi(step as i32);
    }

    /// How many of these lower-cased words the author can be expected to use.
    pub fn of_words(&self, words: &[String]) -> f32 {
        let distinct = words.iter().enumerate().filter(|(at, word)| !words[..*at].contains(word));
        distinct.map(|(_, word)| self.toward(word)).sum()
    }

    fn toward(&self, word: &str) -> f32 {
        let found =
            (1..=word.len()).rev().find_map(|end| Some((end, self.0.get(word.get(..end)?)?.min(1.0))));
        match found {
            None => 0.0,
            Some((end, mass)) if end == word.len() => mass,
            Some((..=2, mass)) => mass * SHORT_START,
            Some((_, mass)) => mass * LONG_START,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_word_gains_from_every_spelling_and_less_from_its_beginning() {
        let mut token_mass = TokenMass::default();
        [" Ledger", "ledger", " größ"].iter().for_each(|spelling| token_mass.add(spelling, 0.25, 0));
        assert_eq!(token_mass.toward("ledger"), 0.5);
        assert!((0.01..0.25).contains(&token_mass.toward("größer")));
        assert_eq!(token_mass.toward("éclair"), 0.0);
    }
}

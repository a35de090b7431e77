//! The words that a draft may use. Tokens can spell anything, such as a package that does not exist.

use crate::change::text::{names, subwords};

/// Lower-cased, sorted and distinct.
#[derive(Clone, Debug, Default)]
pub struct Lexicon(Vec<String>);

impl Lexicon {
    /// The words of some texts, and their names both whole and taken apart.
    pub fn of<'a>(texts: impl IntoIterator<Item = &'a str>) -> Self {
        let found = texts.into_iter().flat_map(names).flat_map(|(_, name)| subwords(name).chain([name]));
        let distinct: rustc_hash::FxHashSet<&str> = found.filter(|word| is_checked(word)).collect();
        Self::listed(distinct)
    }

    /// For words that need no taking apart, such as those of a model's list.
    pub fn listed<'a>(words: impl IntoIterator<Item = &'a str>) -> Self {
        let mut words: Vec<String> = words.into_iter().map(str::to_ascii_lowercase).collect();
        words.sort_unstable();
        words.dedup();
        Self(words)
    }

    pub fn words(&self) -> &[String] {
        &self.0
    }

    /// If the word `is_open`, it need only be the start of a known one.
    pub(crate) fn has(&self, word: &str, is_open: bool) -> bool {
        let next = self.0.get(self.0.partition_point(|known| known.as_str() < word));
        next.is_some_and(|known| known == word || (is_open && known.starts_with(word)))
    }
}

/// Whether one of the lexicons has each word. Until the sentence is `finished`, its last word may grow.
pub(crate) fn covers(lexicons: &[&Lexicon], sentence: &str, finished: bool) -> bool {
    let end = sentence.as_bytes().as_ptr_range().end;
    subwords(sentence).filter(|word| is_checked(word)).all(|word| {
        let is_open = !finished && word.as_bytes().as_ptr_range().end == end;
        let word = word.to_ascii_lowercase();
        lexicons.iter().any(|lexicon| {
            lexicon.has(&word, is_open) || word.strip_suffix('s').is_some_and(|one| lexicon.has(one, false))
        })
    })
}

/// A word with a digit in it is checked against the change alone, by `Evidence`.
fn is_checked(word: &str) -> bool {
    word.chars().all(char::is_alphabetic)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_word_is_common_or_comes_from_the_change() {
        let (common, change) = (Lexicon::of(["bump the"]), Lexicon::of(["import LeftPad"]));
        let lexicons = [&common, &change];
        assert!(covers(&lexicons, "Bump the leftpad pads 2", true) && covers(&lexicons, "Bump leftp", false));
        assert!(!covers(&lexicons, "Bump rightpad", true) && !covers(&lexicons, "Bump leftp ", false));
    }
}

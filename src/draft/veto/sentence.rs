//! A subject as words and phrases, while it is being written.

use crate::change::text::is_one_of;

/// A phrase ends before one of these linking words.
const LINKS: &str =
    "to from in for on of with when and as into by at that if after before instead via so but or than using";

/// A sentence's words without the marks around them. Until it `is_whole`, more may follow.
pub struct Sentence<'a> {
    pub words: Vec<&'a str>,
    pub is_whole: bool,
}

impl<'a> Sentence<'a> {
    /// `None` until the first word is complete. Unless the text is `finished`, its last word is left out.
    pub fn parse(text: &'a str, finished: bool) -> Option<Self> {
        let whole = if finished { text } else { text.rsplit_once(' ')?.0 };
        let bare = |word: &'a str| {
            word.trim_matches(['`', '"', '\'', ',', '(', ')', ':', ';']).trim_end_matches('.')
        };
        let words: Vec<&str> = whole.split(' ').map(bare).filter(|word| !word.is_empty()).collect();
        (!words.is_empty()).then_some(Self { words, is_whole: finished })
    }

    /// Whether the first word is one of `verbs`.
    pub fn starts_with(&self, verbs: &str) -> bool {
        is_one_of(self.words[0], verbs)
    }

    /// The words from `start` to the next linking word, once that has been written.
    pub fn phrase(&self, start: usize) -> Option<&[&'a str]> {
        let rest = self.words.get(start..)?;
        let end =
            rest.iter().position(|word| is_one_of(word, LINKS)).or(self.is_whole.then_some(rest.len()))?;
        Some(&rest[..end]).filter(|phrase| !phrase.is_empty())
    }

    /// The words from the last linking word or the verb up to `end`.
    pub fn phrase_before(&self, end: usize) -> &[&'a str] {
        let start =
            self.words[..end].iter().rposition(|word| is_one_of(word, LINKS)).map_or(1, |link| link + 1);
        self.words.get(start..end).unwrap_or_default()
    }

    /// The index of the first of `words` from `start` on.
    pub fn find(&self, start: usize, words: &str) -> Option<usize> {
        (start..self.words.len()).find(|&at| is_one_of(self.words[at], words))
    }
}

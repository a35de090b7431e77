//! Checks on a sentence's form, which need nothing but its text.

use crate::change::text::{is_name_char, names};

/// Whether every bracket and quote that opens also closes.
pub fn is_closed(text: &str) -> bool {
    let count = |mark: char| text.matches(mark).count();
    let is_quote_open = text.rfind(" '").is_some_and(|at| !text[at + 2..].contains('\''));
    [('(', ')'), ('[', ']'), ('{', '}')].iter().all(|&(open, close)| count(open) == count(close))
        && ['`', '"'].iter().all(|&quote| count(quote).is_multiple_of(2))
        && !is_quote_open
}

/// Whether the last word needs another. "in" and "on" do not, as in "log in".
pub fn dangles(sentence: &str) -> bool {
    let last = sentence.trim_end_matches('.').rsplit(' ').next().unwrap_or_default();
    ["a", "an", "and", "as", "by", "for", "from", "into", "of", "or", "the", "to", "when", "with"]
        .contains(&last)
}

/// Whether a long word or a pair of words comes twice, or a short word as in "a a" or "a to a".
pub fn repeats(sentence: &str, finished: bool) -> bool {
    let lower = sentence.to_lowercase();
    let mut words: Vec<&str> = names(&lower).map(|(_, word)| word).collect();
    if !finished && lower.ends_with(is_name_char) {
        words.pop();
    }
    // The parts of versions do repeat.
    words.retain(|word| !word.starts_with(|c: char| c.is_ascii_digit()));
    let pairs: Vec<&[&str]> = words.windows(2).collect();
    words.iter().enumerate().any(|(at, word)| word.len() > 3 && words[..at].contains(word))
        || pairs.iter().enumerate().any(|(at, pair)| pair[0] == pair[1] || pairs[..at].contains(pair))
        || words.windows(3).any(|three| {
            three[0] == three[2] && ["and", "or", "to", "with", "in", "for", "from", "of"].contains(&three[1])
        })
}

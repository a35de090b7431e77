//! What a team has written down about its subjects, whichever tool it wrote that for.

use super::gitmoji::Spelling;
use crate::change::text::{lossy, regex};

/// The default has no rules, and leaves everything to the history.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Rules {
    /// Whether every subject starts with `type: ` or `type(scope): `.
    pub is_conventional: bool,
    pub types: Names,
    pub scopes: Names,
    /// Whether a scope is required or forbidden.
    pub has_scope: Option<bool>,
    /// The case of the words after the prefix.
    pub case: Option<Case>,
    pub full_stop: Option<bool>,
    /// The most characters in the whole line.
    pub max_length: Option<usize>,
    /// The most characters after the prefix.
    pub max_sentence_length: Option<usize>,
    /// An emoji starts every subject, spelt this way.
    pub gitmoji: Option<Spelling>,
}

/// The rules for types, or for scopes.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Names {
    /// Empty if no list is known.
    pub listed: Vec<String>,
    /// Whether a program computes the list, so that only names from the history are safe.
    pub is_computed: bool,
    pub banned: Vec<String>,
    /// A name must be in one of these cases, if there are any.
    pub cases: Vec<NameCase>,
    pub max_length: Option<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Case {
    Capital,
    NoCapital,
    /// No capital anywhere, outside quotes.
    Lower,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NameCase {
    Lower,
    Upper,
    Kebab,
    Snake,
    Camel,
    Pascal,
    Sentence,
}

impl Names {
    pub fn allows(&self, name: &str) -> bool {
        let is_in = |names: &[String]| names.iter().any(|known| known == name);
        (self.listed.is_empty() || is_in(&self.listed))
            && !is_in(&self.banned)
            && (self.cases.is_empty() || self.cases.iter().any(|case| case.fits(name)))
            && self.max_length.is_none_or(|most| name.chars().count() <= most)
    }
}

impl NameCase {
    fn fits(self, name: &str) -> bool {
        let is_lower = !name.contains(char::is_uppercase);
        let is_joined_by = |mark: Option<char>| name.chars().all(|c| c.is_alphanumeric() || Some(c) == mark);
        match self {
            Self::Lower => is_lower,
            Self::Upper => !name.contains(char::is_lowercase),
            Self::Kebab => is_lower && is_joined_by(Some('-')),
            Self::Snake => is_lower && is_joined_by(Some('_')),
            Self::Camel => is_joined_by(None) && !name.starts_with(char::is_uppercase),
            Self::Pascal => is_joined_by(None) && !name.starts_with(char::is_lowercase),
            Self::Sentence => !name.starts_with(char::is_lowercase),
        }
    }
}

/// Puts each name with a capital in backquotes, where commitlint's rule on case leaves it alone.
pub(super) fn quote_capitals(sentence: &str) -> String {
    let quoted_or_name = regex!(r#"`.*?`|".*?"|'.*?'|\.?[\w\x80-\xff]+(?:[./-][\w\x80-\xff]+)*"#);
    lossy(&quoted_or_name.replace_all(sentence.as_bytes(), |found: &regex::bytes::Captures| {
        let text = lossy(&found[0]);
        let needs_quotes = text.contains(char::is_uppercase) && !text.starts_with(['`', '"', '\'']);
        if needs_quotes { format!("`{text}`") } else { text }
    }))
}

//! The Java sketch: names become numbered placeholders, and a dictionary brings them back.

mod java;

use serde::{Deserialize, Serialize};

use crate::text::{names, subwords};
use crate::vocabulary::{FIRST_PLACEHOLDER, Token, Vocabulary};
pub use java::parse_kinds;

const PER_KIND: usize = 16;
pub const PLACEHOLDERS: usize = PER_KIND * Kind::ALL.len();

/// A placeholder brings its own leading space, except after one of these.
const JOINERS: &[u8] = b" `(.#'\"[/@<:";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    Constant,
    Class,
    Method,
    Variable,
}

impl Kind {
    const ALL: [Self; 4] = [Self::Constant, Self::Class, Self::Method, Self::Variable];

    /// The kind that a name's spelling suggests. A lone capitalised word may just start a sentence.
    pub fn by_naming(name: &str, is_called: bool) -> Option<Self> {
        subwords(name).nth(1)?;
        Some(match name {
            _ if !name.contains(char::is_lowercase) => Self::Constant,
            _ if name.starts_with(char::is_uppercase) => Self::Class,
            _ if is_called => Self::Method,
            _ => Self::Variable,
        })
    }
}

/// A single lower-case word, or a class that all Java uses, is already what the model would write.
pub fn is_sketched(name: &str) -> bool {
    const COMMON: [&str; 16] = [
        "String",
        "Object",
        "Class",
        "Integer",
        "Long",
        "Boolean",
        "List",
        "Map",
        "Set",
        "Optional",
        "Exception",
        "Override",
        "Test",
        "Nullable",
        "Deprecated",
        "System",
    ];
    name.len() > 2
        && !COMMON.contains(&name)
        && !name.starts_with(|c: char| c.is_ascii_digit())
        && name.contains(|c: char| c.is_uppercase() || c == '_')
}

/// The name that stands for a placeholder token in listings, such as `METHOD_0`.
pub fn label(token: Token) -> Option<String> {
    let index = token.checked_sub(FIRST_PLACEHOLDER)? as usize;
    Some(format!("{:?}_{}", Kind::ALL.get(index / PER_KIND)?, index % PER_KIND).to_uppercase())
}

/// The dictionary of one change.
#[derive(Clone, Debug, Default)]
pub struct Sketch {
    entries: Vec<(Token, String)>,
}

impl Sketch {
    pub fn entries(&self) -> &[(Token, String)] {
        &self.entries
    }

    pub fn placeholder(&self, name: &str) -> Option<Token> {
        self.entries.iter().find(|(_, known)| known == name).map(|(token, _)| *token)
    }

    /// Gives a name the next placeholder of its kind, if one is left.
    pub fn add(&mut self, name: &str, kind: Kind) -> Option<Token> {
        let first = FIRST_PLACEHOLDER + (kind as usize * PER_KIND) as Token;
        let token = (first..first + PER_KIND as Token).find(|token| self.name(*token).is_none())?;
        self.entries.push((token, name.to_owned()));
        Some(token)
    }

    fn name(&self, token: Token) -> Option<&str> {
        self.entries.iter().find(|(known, _)| *known == token).map(|(_, name)| name.as_str())
    }

    /// A message as the decoder writes it: after a space, with placeholders for known names.
    pub fn encode(&self, message: &str, vocabulary: &Vocabulary) -> Vec<Token> {
        let text = format!(" {message}");
        let (mut tokens, mut done) = (Vec::new(), 0);
        for (at, name) in names(&text) {
            let Some(token) = self.placeholder(name) else { continue };
            let before = &text.as_bytes()[..at];
            let end = match before.strip_suffix(b" ") {
                Some(rest) if !is_joined(rest) => at - 1,
                _ if is_joined(before) => at,
                _ => continue,
            };
            vocabulary.encode(&text[done..end], &mut tokens);
            tokens.push(token);
            done = at + name.len();
        }
        vocabulary.encode(&text[done..], &mut tokens);
        tokens
    }

    /// Appends what a token spells. False for a special token or a placeholder with no entry.
    pub fn spell(&self, token: Token, vocabulary: &Vocabulary, text: &mut Vec<u8>) -> bool {
        if let Some(bytes) = vocabulary.bytes(token) {
            text.extend(bytes);
            return true;
        }
        let Some(name) = self.name(token) else { return false };
        if !is_joined(text) {
            text.push(b' ');
        }
        text.extend(name.as_bytes());
        true
    }
}

fn is_joined(before: &[u8]) -> bool {
    before.last().is_some_and(|byte| JOINERS.contains(byte))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::text::arbitrary;

    #[test]
    fn any_message_comes_back_exactly() {
        let vocabulary = Vocabulary::of_bytes();
        let mut sketch = Sketch::default();
        sketch.add("parseValue", Kind::Method);
        sketch.add("MAX_SIZE", Kind::Constant);
        for message in (0..2000).map(arbitrary) {
            let mut text = Vec::new();
            assert!(sketch.encode(&message, &vocabulary).iter().all(|&token| sketch.spell(
                token,
                &vocabulary,
                &mut text
            )));
            assert_eq!(String::from_utf8(text).unwrap(), format!(" {message}"));
        }
    }

    #[test]
    fn a_placeholder_with_no_entry_cannot_be_spelt() {
        assert!(!Sketch::default().spell(FIRST_PLACEHOLDER, &Vocabulary::of_bytes(), &mut Vec::new()));
    }
}

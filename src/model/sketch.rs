//! The Java sketch: names become numbered placeholders, and a dictionary brings them back.

use super::vocabulary::{FIRST_PLACEHOLDER, Token, Vocabulary};
use crate::change::name_kind::NameKind;
use crate::change::text::names;

const PER_KIND: usize = 16;
pub const PLACEHOLDERS: usize = PER_KIND * NameKind::ALL.len();

/// A placeholder brings its own leading space, except after one of these.
const JOINERS: &[u8] = b" `(.#'\"[/@<:";

/// The name that stands for a placeholder token in listings, such as `METHOD_0`.
pub fn label(token: Token) -> Option<String> {
    let index = token.checked_sub(FIRST_PLACEHOLDER)? as usize;
    Some(format!("{:?}_{}", NameKind::ALL.get(index / PER_KIND)?, index % PER_KIND).to_uppercase())
}

/// The placeholders of one change, each with the name that it stands for.
#[derive(Clone, Debug, Default)]
pub struct Sketch {
    entries: Vec<(Token, String)>,
}

impl Sketch {
    pub(crate) fn entries(&self) -> &[(Token, String)] {
        &self.entries
    }

    pub(crate) fn placeholder(&self, name: &str) -> Option<Token> {
        self.entries.iter().find(|(_, known)| known == name).map(|(token, _)| *token)
    }

    /// Gives a name the next placeholder of its kind, if one is left.
    pub fn add(&mut self, name: &str, kind: NameKind) -> Option<Token> {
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
    pub(crate) fn spell(&self, token: Token, vocabulary: &Vocabulary, text: &mut Vec<u8>) -> bool {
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
    use crate::change::text::arbitrary;

    #[test]
    fn any_message_comes_back_exactly() {
        let vocabulary = Vocabulary::of_bytes();
        let mut sketch = Sketch::default();
        sketch.add("parseValue", NameKind::Method);
        sketch.add("MAX_SIZE", NameKind::Constant);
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

//! Byte-level BPE over a trimmed vocabulary. Words are first cut at case humps, so that
//! `parseValue` is spelt with the same tokens in a diff and in a message.

use anyhow::{Context, Result, ensure};
use rustc_hash::FxHashMap;

use super::sketch::PLACEHOLDERS;
use crate::change::text::is_hump;

pub type Token = u32;

pub(crate) const BEGIN: Token = 0;
pub const PAD: Token = 1;
pub const END: Token = 2;
pub const FIRST_PLACEHOLDER: Token = 3;
pub const FIRST_TEXT: Token = FIRST_PLACEHOLDER + PLACEHOLDERS as Token;
/// What the decoder reads before its first word, as BART did in pretraining.
pub const DECODER_START: [Token; 2] = [END, BEGIN];

/// Merging is quadratic in the length of a piece.
const PIECE_BYTES: usize = 32;

pub struct Vocabulary {
    /// In merge order: a lower token merges first.
    pieces: Vec<Box<[u8]>>,
    tokens: FxHashMap<Box<[u8]>, Token>,
}

impl Vocabulary {
    /// Reads pieces in GPT-2's printable spelling: all 256 bytes, then merged pieces in merge order.
    pub fn parse<'a>(lines: impl IntoIterator<Item = &'a str>) -> Result<Self> {
        let bytes: FxHashMap<char, u8> = alphabet().collect();
        let piece = |line: &str| {
            line.chars()
                .map(|c| bytes.get(&c).copied())
                .collect::<Option<Box<[u8]>>>()
                .with_context(|| format!("{line:?} is not a vocabulary entry"))
        };
        let pieces = lines.into_iter().map(piece).collect::<Result<Vec<_>>>()?;
        let tokens: FxHashMap<_, _> = pieces.iter().cloned().zip(FIRST_TEXT..).collect();
        ensure!(
            (0..=255).all(|byte| tokens.contains_key(&[byte][..])),
            "the vocabulary does not spell every byte"
        );
        Ok(Self { pieces, tokens })
    }

    /// The number of tokens, special ones included.
    pub fn size(&self) -> usize {
        FIRST_TEXT as usize + self.pieces.len()
    }

    /// `None` for special tokens and placeholders.
    pub fn bytes(&self, token: Token) -> Option<&[u8]> {
        self.pieces.get(token.checked_sub(FIRST_TEXT)? as usize).map(|piece| &**piece)
    }

    /// The tokens that stand for keep, edit, vague and false. They are control bytes, which no subject has, so
    /// where a subject ends their odds are free to say which verdict the model expects.
    pub fn verdict_tokens(&self) -> [Token; 4] {
        [1, 2, 3, 4].map(|byte| self.tokens[&[byte][..]])
    }

    pub fn encode(&self, text: &str, tokens: &mut Vec<Token>) {
        split(text).for_each(|piece| self.merge(piece, tokens));
    }

    fn merge(&self, piece: &[u8], tokens: &mut Vec<Token>) {
        if let Some(&token) = self.tokens.get(piece) {
            return tokens.push(token);
        }
        let mut cuts: Vec<usize> = (0..=piece.len()).collect();
        while let Some((_, at)) = cuts
            .windows(3)
            .enumerate()
            .filter_map(|(at, cut)| Some((self.tokens.get(&piece[cut[0]..cut[2]])?, at)))
            .min()
        {
            cuts.remove(at + 1);
        }
        tokens.extend(cuts.windows(2).map(|cut| self.tokens[&piece[cut[0]..cut[1]]]));
    }

    /// The vocabulary that merges nothing.
    pub fn of_bytes() -> Self {
        let letters: Vec<String> = alphabet().map(|(letter, _)| letter.to_string()).collect();
        Self::parse(letters.iter().map(String::as_str)).expect("the alphabet spells every byte")
    }
}

/// Cuts text where no token may span.
pub fn split(text: &str) -> impl Iterator<Item = &[u8]> {
    let (text, mut start) = (text.as_bytes(), 0);
    (1..=text.len()).filter_map(move |at| {
        let is_cut = at == text.len() || at - start == PIECE_BYTES || starts_piece(text, at);
        is_cut.then(|| &text[std::mem::replace(&mut start, at)..at])
    })
}

/// A piece is a run of letters, digits or marks, with the space before it.
fn starts_piece(text: &[u8], at: usize) -> bool {
    let class = |byte: u8| (byte.is_ascii_alphabetic() || !byte.is_ascii(), byte.is_ascii_digit());
    let (before, byte) = (text[at - 1], text[at]);
    byte.is_ascii_whitespace()
        || (before != b' ' && (before == b'\n' || class(before) != class(byte) || is_hump(text, at)))
}

/// GPT-2's printable letter for each byte.
pub fn alphabet() -> impl Iterator<Item = (char, u8)> {
    let mut spare = '\u{100}'..;
    (0..=255).filter_map(move |byte: u8| match byte {
        b'!'..=b'~' | 0xa1..=0xac | 0xae.. => Some((char::from(byte), byte)),
        _ => Some((spare.next()?, byte)),
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::change::text::arbitrary;

    fn pieces(text: &str) -> Vec<Vec<u8>> {
        let letters: Vec<String> = alphabet().map(|(letter, _)| letter.to_string()).collect();
        let vocabulary =
            Vocabulary::parse(letters.iter().map(String::as_str).chain(["ix", "fi", "Ġf", "Ġfix", "xV"]))
                .unwrap();
        let mut tokens = Vec::new();
        vocabulary.encode(text, &mut tokens);
        tokens.iter().map(|&token| vocabulary.bytes(token).unwrap().to_vec()).collect()
    }

    #[test]
    fn earlier_merges_win_and_humps_divide() {
        assert_eq!(pieces("fix fixV"), ["f", "ix", " fix", "V"].map(str::as_bytes));
    }

    #[test]
    fn any_text_comes_back_exactly() {
        for text in (0..500).map(arbitrary) {
            assert_eq!(pieces(&text).concat(), text.as_bytes());
        }
    }
}

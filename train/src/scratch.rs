//! A GRU network with random weights, and a vocabulary learned from the corpus alone.

use std::collections::HashMap;

use anyhow::Result;
use clap::{Args, ValueEnum};
use gitmsg::model::input::{InputEncoder, InputFormat};
use gitmsg::model::manifest::{Architecture, Shape};
use gitmsg::model::vocabulary::{self, FIRST_TEXT, Vocabulary, alphabet};

use crate::corpus::Example;
use crate::dataset::sample;
use crate::network::{EMBEDDING, gru};
use crate::weights::{RANK, Weights, random};

const EXAMPLES_COUNTED: usize = 30_000;
/// Inputs are counted as bytes, which take several times the room of tokens.
const BYTES_READ: usize = 600;

#[derive(Args, Debug)]
#[command(next_help_heading = "With --arch gru")]
pub struct Gru {
    /// Layers in the encoder, and in the decoder
    #[arg(long, value_name = "N", default_value_t = 2, value_parser = clap::value_parser!(u8).range(1..=8))]
    depth: u8,
    /// The width of each layer
    #[arg(long, value_name = "N", default_value_t = 256, value_parser = clap::value_parser!(u16).range(8..=2048))]
    width: u16,
    /// Add each layer's input to its output
    #[arg(long)]
    residual: bool,
    /// Let the decoder copy the tokens that it attends to
    #[arg(long)]
    copying: bool,
    /// What the vocabulary holds beside all bytes
    #[arg(long, value_name = "KIND", default_value = "bpe")]
    vocabulary: Pieces,
    /// The most entries in the vocabulary
    #[arg(long, value_name = "N", default_value_t = 8000, value_parser = clap::value_parser!(u16).range(256..))]
    vocabulary_size: u16,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
enum Pieces {
    /// The commonest words; others are spelt in bytes
    Word,
    /// Byte pairs, merged by how often they occur
    Bpe,
}

impl Gru {
    pub fn create(&self, examples: &[&str]) -> Result<Weights> {
        let (words, room) = (count_words(examples)?, usize::from(self.vocabulary_size) - 256);
        let learned = match self.vocabulary {
            Pieces::Word => {
                words.into_iter().map(|(word, _)| word).filter(|word| word.len() > 1).take(room).collect()
            }
            Pieces::Bpe => merges(&words, room),
        };
        let letters: Vec<char> = alphabet().map(|(letter, _)| letter).collect();
        let spelt =
            learned.iter().map(|piece| piece.iter().map(|&byte| letters[usize::from(byte)]).collect());
        let pieces: Vec<String> = letters.iter().map(char::to_string).chain(spelt).collect();

        let shape = Shape {
            architecture: Architecture::Gru { residual: self.residual, copying: self.copying },
            width: self.width.into(),
            heads: 1,
            encoder_layers: self.depth.into(),
            decoder_layers: self.depth.into(),
            rank: RANK,
        };
        let mut rng = fastrand::Rng::with_seed(0);
        let tensors =
            gru::weights(shape, FIRST_TEXT as usize + pieces.len()).into_iter().map(|(name, size)| {
                let spread = match size[..] {
                    [_] => 0.0,
                    _ if name == EMBEDDING => 0.1,
                    _ => (3.0 / size[size.len() - 1] as f64).sqrt(),
                };
                let tensor = random(&mut rng, &size) * spread;
                (name, tensor)
            });
        Ok(Weights::new("none", shape, tensors.collect(), pieces))
    }
}

/// The words of inputs and subjects that occur more than once, commonest first.
fn count_words(examples: &[&str]) -> Result<Vec<(Vec<u8>, usize)>> {
    let bytes = Vocabulary::of_bytes();
    let encoder = InputEncoder {
        format: InputFormat::Words,
        vocabulary: &bytes,
        limit: BYTES_READ,
        without: &[gitmsg::model::input::Part::History],
    };
    let mut counts: HashMap<Vec<u8>, usize> = HashMap::new();
    for line in sample(examples, EXAMPLES_COUNTED) {
        let example = Example::parse(line)?;
        let input = encoder.read(&example.change, &example.history, example.task(""));
        let text = format!("{} {}", input.display(&bytes), example.subject);
        vocabulary::split(&text).for_each(|word| *counts.entry(word.to_vec()).or_default() += 1);
    }
    let mut words: Vec<_> = counts.into_iter().filter(|(_, count)| *count > 1).collect();
    words.sort_by(|a, b| b.1.cmp(&a.1).then(a.0.cmp(&b.0)));
    Ok(words)
}

/// Byte-pair encoding: the commonest pair of neighbours becomes one piece, again and again.
fn merges(words: &[(Vec<u8>, usize)], most: usize) -> Vec<Vec<u8>> {
    let mut cuts: Vec<Vec<usize>> = words.iter().map(|(word, _)| (0..=word.len()).collect()).collect();
    // Each possible piece, with its count and the words that have had it.
    let mut pairs: HashMap<&[u8], (usize, Vec<usize>)> = HashMap::new();
    for (at, (word, count)) in words.iter().enumerate() {
        for piece in word.windows(2) {
            let pair = pairs.entry(piece).or_default();
            pair.0 += count;
            pair.1.push(at);
        }
    }
    let mut merged = Vec::new();
    while merged.len() < most {
        let Some((1.., best)) = pairs.iter().map(|(piece, (count, _))| (*count, *piece)).max() else { break };
        for at in pairs.remove(best).unwrap_or_default().1 {
            let ((word, count), cuts) = (&words[at], &mut cuts[at]);
            let Some(place) = cuts.windows(3).position(|cut| &word[cut[0]..cut[2]] == best) else { continue };
            for cut in cuts.windows(3) {
                pairs.entry(&word[cut[0]..cut[2]]).and_modify(|pair| pair.0 = pair.0.saturating_sub(*count));
            }
            cuts.remove(place + 1);
            for piece in cuts.windows(3).map(|cut| &word[cut[0]..cut[2]]).filter(|piece| *piece != best) {
                let pair = pairs.entry(piece).or_default();
                pair.0 += count;
                pair.1.push(at);
            }
        }
        if !merged.iter().any(|known| known == best) {
            merged.push(best.to_vec());
        }
    }
    merged
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_commonest_pairs_merge_first() {
        let words = [("hens", 3), ("pen", 2)].map(|(word, count)| (word.as_bytes().to_vec(), count));
        assert_eq!(merges(&words, 9), ["en", "hen", "hens", "pen"].map(str::as_bytes));
    }
}

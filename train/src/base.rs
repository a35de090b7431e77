//! Cuts a pretrained BART down to gitmsg's network: half the decoder and a trimmed vocabulary.

use std::collections::{BTreeSet, HashMap};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use gitmsg::change::text::lossy;
use gitmsg::model::input::{InputEncoder, InputFormat};
use gitmsg::model::manifest::{Architecture, INPUT_POSITIONS, OUTPUT_POSITIONS, Shape};
use gitmsg::model::sketch::PLACEHOLDERS;
use gitmsg::model::storage;
use gitmsg::model::vocabulary::{FIRST_TEXT, Vocabulary, alphabet};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use tch::{Device, Kind, Tensor};

use crate::data::{Augment, encode};
use crate::dataset::sample;
use crate::hub;
use crate::network::{EMBEDDING, OUTPUT_BIAS};
use crate::weights::{self, RANK, Tensors, Weights};

const FILES: [&str; 4] = ["config.json", "vocab.json", "merges.txt", "model.safetensors"];
/// The most that keeps bart-base under 90 MB in int8.
const VOCABULARY_SIZE: usize = 18_000;
const EXAMPLES_COUNTED: usize = 40_000;
const TOKENS_COUNTED: usize = 256;
/// BART's position tables start with two unused rows.
const POSITION_OFFSET: i64 = 2;

#[derive(Deserialize)]
struct Config {
    model_type: String,
    d_model: usize,
    encoder_layers: usize,
    decoder_layers: usize,
    encoder_attention_heads: usize,
}

/// `examples` decide which tokens stay.
pub fn load(name: &str, examples: &[&str]) -> Result<Weights> {
    let folder = hub::folder(name, &FILES)?;
    let config: Config = read_json(&folder.join("config.json")).context("the base model must be a BART")?;
    ensure!(
        config.model_type == "bart",
        "the base model must be a BART, and {name} is a {}",
        config.model_type
    );
    let ids: HashMap<String, i64> = read_json(&folder.join("vocab.json"))?;
    let merges = lossy(&storage::read(&folder.join("merges.txt"))?);
    let merges: Vec<(&str, &str)> = merges
        .lines()
        .filter(|line| !line.starts_with("#version"))
        .filter_map(|line| line.split_once(' '))
        .collect();
    let (pieces, dropped) = trim(&merges, examples)?;

    // A placeholder starts as a proper noun that the corpus never uses, which BART can already copy.
    let mut nouns: Vec<&String> = dropped
        .iter()
        .filter(|piece| {
            piece.len() > 7
                && piece.strip_prefix('Ġ').is_some_and(|word| word.starts_with(char::is_uppercase))
        })
        .collect();
    nouns.extend(pieces.iter().take(PLACEHOLDERS.saturating_sub(nouns.len())));
    let placeholders =
        nouns.iter().step_by(nouns.len() / PLACEHOLDERS).take(PLACEHOLDERS).map(|piece| piece.as_str());
    let kept =
        ["<s>", "<pad>", "</s>"].into_iter().chain(placeholders).chain(pieces.iter().map(String::as_str));
    let rows = kept
        .map(|piece| ids.get(piece).copied().with_context(|| format!("vocab.json lacks {piece}")))
        .collect::<Result<Vec<i64>>>()?;

    let shape = Shape {
        architecture: Architecture::Bart,
        width: config.d_model,
        heads: config.encoder_attention_heads,
        encoder_layers: config.encoder_layers,
        decoder_layers: config.decoder_layers.div_ceil(2),
        rank: RANK,
    };
    let path = folder.join("model.safetensors");
    let pretrained = weights::deserialize(&storage::read(&path)?)
        .with_context(|| format!("cannot use {}", path.display()))?;
    Ok(Weights::new(name, shape, cut_down(pretrained, shape, config.decoder_layers, &rows)?, pieces))
}

fn read_json<T: DeserializeOwned>(path: &Path) -> Result<T> {
    serde_json::from_slice(&storage::read(path)?).with_context(|| format!("cannot use {}", path.display()))
}

/// The pieces to keep and those to drop. A kept piece keeps the pieces that it is merged from.
fn trim(merges: &[(&str, &str)], examples: &[&str]) -> Result<(Vec<String>, Vec<String>)> {
    let bytes = alphabet().map(|(letter, _)| letter.to_string());
    let all: Vec<String> = bytes.chain(merges.iter().map(|(left, right)| format!("{left}{right}"))).collect();
    let vocabulary = Vocabulary::parse(all.iter().map(String::as_str))?;
    let encoder = InputEncoder {
        vocabulary: &vocabulary,
        limit: TOKENS_COUNTED,
        without: &[],
        format: InputFormat::Facts,
    };
    let mut counts = vec![0_usize; vocabulary.size()];
    for example in encode(encoder, &sample(examples, EXAMPLES_COUNTED), Augment::Off)? {
        // Counted once an example, so that one project's jargon does not crowd out common words.
        example
            .tokens
            .iter()
            .collect::<BTreeSet<_>>()
            .into_iter()
            .for_each(|&token| counts[token as usize] += 1);
        example.target.iter().for_each(|&token| counts[token as usize] += 3);
    }
    let counts = &counts[FIRST_TEXT as usize..];
    let mut commonest: Vec<usize> = (0..all.len()).filter(|&at| counts[at] > 0).collect();
    commonest.sort_by_key(|&at| std::cmp::Reverse(counts[at]));

    let places: HashMap<&str, usize> = all.iter().map(String::as_str).zip(0..).collect();
    let mut kept: BTreeSet<usize> = (0..256).collect();
    for at in commonest {
        let mut needed = vec![at];
        while let Some(at) = needed.pop() {
            if kept.len() + (FIRST_TEXT as usize) < VOCABULARY_SIZE && kept.insert(at) {
                let (left, right) = merges[at - 256];
                needed.extend([left, right].iter().filter_map(|part| places.get(part)));
            }
        }
    }
    let unused = (0..all.len()).filter(|at| counts[*at] == 0 && !kept.contains(at));
    Ok((kept.iter().map(|&at| all[at].clone()).collect(), unused.map(|at| all[at].clone()).collect()))
}

fn cut_down(pretrained: Tensors, shape: Shape, decoder_layers: usize, rows: &[i64]) -> Result<Tensors> {
    // Evenly spaced, with the first and the last: 0, 3 and 5 of six.
    let layers: Vec<usize> = (0..shape.decoder_layers)
        .map(|at| (at * (decoder_layers - 1)).div_ceil((shape.decoder_layers - 1).max(1)))
        .collect();
    let mut tensors = Tensors::new();
    for (name, tensor) in pretrained {
        let (name, tensor) = (name.trim_start_matches("model."), tensor.to_kind(Kind::Float));
        if let Some((layer, rest)) =
            name.strip_prefix("decoder.layers.").and_then(|rest| rest.split_once('.'))
        {
            if let Some(at) = layers.iter().position(|kept| kept.to_string() == layer) {
                tensors.insert(format!("decoder.layers.{at}.{rest}"), tensor);
            }
        } else if name.ends_with("embed_positions.weight") {
            let length = if name.starts_with("encoder") { INPUT_POSITIONS } else { OUTPUT_POSITIONS };
            tensors.insert(name.to_owned(), tensor.f_narrow(0, POSITION_OFFSET, length as i64)?.copy());
        } else if name == EMBEDDING || name.ends_with("embed_tokens.weight") {
            tensors.insert(EMBEDDING.to_owned(), tensor.f_index_select(0, &Tensor::from_slice(rows))?);
        } else if name.starts_with("encoder.") || name.starts_with("decoder.") {
            tensors.insert(name.to_owned(), tensor);
        }
    }
    ensure!(tensors.contains_key(EMBEDDING), "the base model has no {EMBEDDING}");
    let options = (Kind::Float, Device::Cpu);
    tensors.insert(OUTPUT_BIAS.to_owned(), Tensor::zeros([rows.len() as i64], options));
    Ok(tensors)
}

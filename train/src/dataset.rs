//! All that a run learns from, encoded for one vocabulary. Packed into a file, it is small enough to
//! send to a machine with a GPU.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use gitmsg::model::input::{InputEncoder, Part};
use gitmsg::model::storage;
use serde::{Deserialize, Serialize};

use crate::corpus::Corpus;
use crate::data::{Augment, Encoded, encode};

const FILE: &str = "examples.bin";
const FORMAT: u32 = 2;
const FIRST_FORMAT_WITH_REVIEWS: u32 = 2;
const VALIDATION_EXAMPLES: usize = 4000;

#[derive(Default, Serialize, Deserialize)]
pub struct Dataset {
    pub examples: Vec<Encoded>,
    pub validation: Vec<Encoded>,
    pub input_tokens: usize,
    pub without: Vec<Part>,
    /// The repositories that `examples` come from, and the words that they have in common.
    pub repositories: Vec<String>,
    pub words: Vec<String>,
}

impl Dataset {
    pub fn of(corpus: &Corpus, encoder: InputEncoder) -> Result<Self> {
        let trained = corpus.sources.iter().filter(|source| !source.validation);
        Ok(Self {
            examples: encode(encoder, &corpus.split(false), Augment::On)?,
            validation: encode(encoder, &sample(&corpus.split(true), VALIDATION_EXAMPLES), Augment::Off)?,
            input_tokens: encoder.limit,
            without: encoder.without.to_vec(),
            repositories: trained.map(|source| source.name.clone()).collect(),
            words: corpus.common_words()?,
        })
    }

    pub fn write(&self, folder: &Path) -> Result<()> {
        let reviews = Vec::from_iter(self.examples.iter().map(|example| &example.reviewed));
        storage::write(&folder.join(FILE), &postcard::to_stdvec(&(FORMAT, self, reviews))?)
    }

    pub fn read(folder: &Path) -> Result<Self> {
        let path = folder.join(FILE);
        let bytes = storage::read(&path)?;
        let parse = || -> Result<Self> {
            let (format, rest): (u32, _) = postcard::take_from_bytes(&bytes)?;
            ensure!(format <= FORMAT, "it has format {format} and this gitmsg reads format {FORMAT}");
            let (mut dataset, rest): (Self, _) = postcard::take_from_bytes(rest)?;
            if format >= FIRST_FORMAT_WITH_REVIEWS {
                for (example, reviewed) in
                    dataset.examples.iter_mut().zip(postcard::from_bytes::<Vec<_>>(rest)?)
                {
                    example.reviewed = reviewed;
                }
            }
            Ok(dataset)
        };
        parse().with_context(|| format!("cannot use {}; pack it again", path.display()))
    }
}

/// At most `count` lines, evenly spaced.
pub fn sample<'a>(lines: &[&'a str], count: usize) -> Vec<&'a str> {
    lines.iter().copied().step_by(lines.len().div_ceil(count).max(1)).collect()
}

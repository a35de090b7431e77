//! A model folder: manifest, vocabulary, graphs, shared weights, and an adapter for each file type.

pub mod adapters;
pub mod input;
pub mod lexicon;
pub mod manifest;
pub mod ranker;
pub mod runtime;
pub mod sketch;
pub mod storage;
pub mod vocabulary;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::change::file_type::FileType;
use crate::change::text::lossy;
use crate::git::Repo;
use input::InputEncoder;
use lexicon::Lexicon;
use manifest::Manifest;
use vocabulary::Vocabulary;

pub const VOCABULARY: &str = "vocabulary.txt";
pub const WORDS: &str = "words.txt";
/// The folder of the model's own adapters.
pub const TYPES: &str = "types";
/// The folder in a work tree that holds the adapters trained on it.
pub const ADAPTED: &str = ".gitmsg";

/// How a graph multiplies by the int8 weights. Both kinds read the same weight files.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Precision {
    /// Activations are quantised too. Only the CPU provider has that operator.
    Integer,
    /// Weights are widened as they load.
    Float,
}

impl Precision {
    /// The file of the "encoder" or the "decoder".
    pub fn graph(self, part: &str) -> String {
        match self {
            Self::Integer => format!("{part}.onnx"),
            Self::Float => format!("{part}.float.onnx"),
        }
    }
}

pub struct Model {
    pub folder: PathBuf,
    pub manifest: Manifest,
    pub vocabulary: Vocabulary,
    /// The words that many repositories use in their subjects.
    pub words: Lexicon,
    /// Adapters trained on a repository, which replace the model's own.
    adapted: BTreeMap<FileType, Vec<f32>>,
}

impl Model {
    pub fn open(folder: &Path) -> Result<Self> {
        let manifest = Manifest::read(folder)?;
        let path = folder.join(VOCABULARY);
        let vocabulary = Vocabulary::parse(lossy(&storage::read(&path)?).lines())
            .with_context(|| format!("cannot use {}", path.display()))?;
        let words = Lexicon::listed(lossy(&storage::read(&folder.join(WORDS))?).lines());
        Ok(Self { folder: folder.to_owned(), manifest, vocabulary, words, adapted: BTreeMap::new() })
    }

    pub fn input_encoder(&self) -> InputEncoder<'_> {
        let limit = self.manifest.input_tokens.clamp(32, manifest::INPUT_POSITIONS);
        InputEncoder {
            vocabulary: &self.vocabulary,
            limit,
            without: &self.manifest.without,
            format: self.manifest.input_format,
        }
    }

    /// Prefers the adapters that `gitmsg train` left in a repository.
    pub fn adapt(&mut self, repo: &Repo) -> Result<()> {
        self.adapt_from(&repo.root().join(ADAPTED))
    }

    /// Prefers the adapters in `folder`. Unless all of them fit, none is used.
    pub fn adapt_from(&mut self, folder: &Path) -> Result<()> {
        self.adapted.clear();
        let present = FileType::ALL
            .into_iter()
            .map(|file_type| (file_type, adapters::path(folder, file_type)))
            .filter(|(_, path)| path.is_file());
        self.adapted = present
            .map(|(file_type, path)| Ok((file_type, adapters::read(&path, &self.manifest)?)))
            .collect::<Result<_>>()?;
        Ok(())
    }

    pub fn is_adapted(&self, file_type: FileType) -> bool {
        self.adapted.contains_key(&file_type)
    }

    pub fn adapter(&self, file_type: FileType) -> Result<Vec<f32>> {
        match self.adapted.get(&file_type) {
            Some(weights) => Ok(weights.clone()),
            None => adapters::read(&adapters::path(&self.folder.join(TYPES), file_type), &self.manifest),
        }
    }
}

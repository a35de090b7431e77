//! What a model folder says about itself.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::input::{InputFormat, Part};
use super::ranker::Ranker;
use super::storage;

/// Covers the folder's layout, the graphs' inputs and outputs, and the encoder's input text.
pub const FORMAT: u32 = 3;
/// The graphs have been the same since this format.
pub const OLDEST_RUNNABLE: u32 = 2;
const MANIFEST: &str = "manifest.json";

/// The most tokens that the encoder and the decoder have positions for.
pub const INPUT_POSITIONS: usize = 512;
pub const OUTPUT_POSITIONS: usize = 64;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Manifest {
    pub format: u32,
    /// Names the shared weights. Adapters fit only the network that they were trained on.
    pub id: String,
    pub base_model: String,
    pub shape: Shape,
    pub input_tokens: usize,
    #[serde(default)]
    pub input_format: InputFormat,
    /// Whether the int8 weights are within ±63, so that their products cannot overflow on a CPU without VNNI.
    #[serde(default)]
    pub has_narrow_weights: bool,
    /// What the network was trained without, and so does not read.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub without: Vec<Part>,
    pub examples_seen: usize,
    pub training_minutes: f64,
    pub repositories: Vec<String>,
    /// Fitted to reviews of these very weights. Without one, drafts are chosen by their agreement.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub ranker: Option<Ranker>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Shape {
    #[serde(default)]
    pub architecture: Architecture,
    pub width: usize,
    pub heads: usize,
    pub encoder_layers: usize,
    pub decoder_layers: usize,
    /// The rank of each adapter's matrices.
    pub rank: usize,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Architecture {
    #[default]
    Bart,
    Gru {
        residual: bool,
        copying: bool,
    },
}

impl Shape {
    /// The lower half of the encoder is the same for all file types.
    pub fn shared_layers(&self) -> usize {
        self.encoder_layers / 2
    }

    /// How many encoder layers have adapters.
    pub fn encoder_sites(&self) -> usize {
        self.encoder_layers - self.shared_layers()
    }

    /// One adapter: a down and an up matrix for each layer above the shared ones.
    pub fn adapter_dimensions(&self) -> [usize; 3] {
        [2 * (self.encoder_sites() + self.decoder_layers), self.rank, self.width]
    }
}

impl Manifest {
    pub fn read(folder: &Path) -> Result<Self> {
        let path = folder.join(MANIFEST);
        parse_versioned(&storage::read(&path)?, FORMAT)
            .with_context(|| format!("cannot use {}", path.display()))
    }

    pub fn write(&self, folder: &Path) -> Result<()> {
        storage::write(&folder.join(MANIFEST), (serde_json::to_string_pretty(self)? + "\n").as_bytes())
    }
}

/// Parses JSON once its `format` is known not to be above this one, so that a newer file is named as such.
pub fn parse_versioned<T: DeserializeOwned>(json: &[u8], format: u32) -> Result<T> {
    #[derive(Deserialize)]
    struct Versioned {
        format: u32,
    }
    let found = serde_json::from_slice::<Versioned>(json)?.format;
    ensure!(found <= format, "it has format {found} and this gitmsg reads format {format}; upgrade gitmsg");
    Ok(serde_json::from_slice(json)?)
}

//! The command line of `gitmsg train`.

use std::path::PathBuf;

use clap::{Parser, ValueEnum};
use gitmsg::change::file_type::FileType;
use gitmsg::model::input::Part;

use crate::fit::{Recipe, Scope};
use crate::scratch::Gru;

/// Adapt gitmsg to this repository, or train a whole model on others
#[derive(Parser)]
#[command(name = "gitmsg train", bin_name = "gitmsg train", version)]
#[command(group(clap::ArgGroup::new("whole").args(["repositories", "corpus", "data", "packed", "from"]).multiple(true)))]
pub struct Options {
    /// Local clones to mine and train on [default: adapt to the current repository]
    #[arg(value_name = "REPO")]
    pub repositories: Vec<PathBuf>,
    /// The corpus file: written when REPOs are given, read otherwise [default: corpus.jsonl in --work]
    #[arg(long, value_name = "FILE")]
    pub corpus: Option<PathBuf>,
    /// Train on the aligned .diff and .msg files of a published data set
    #[arg(long, value_name = "DIR", conflicts_with_all = ["repositories", "corpus"])]
    pub data: Option<PathBuf>,
    /// Write the starting model and the encoded examples here and stop, to train on another machine
    #[arg(long, value_name = "DIR", requires = "whole")]
    pub pack: Option<PathBuf>,
    /// Train from a folder that --pack wrote
    #[arg(long, value_name = "DIR", conflicts_with_all = ["repositories", "corpus", "data", "base", "input_tokens", "without"])]
    pub packed: Option<PathBuf>,
    /// Write the corpus and stop
    #[arg(long, requires = "repositories")]
    pub mine_only: bool,
    /// Write what the model reads of each REPO's commits here and stop, so that subjects can be written for them
    #[arg(long, value_name = "FILE", requires = "repositories", conflicts_with = "mine_only")]
    pub inputs: Option<PathBuf>,
    /// With --inputs, also write this many of the model's subjects for each commit, to be reviewed
    #[arg(long, value_name = "N", requires = "inputs", value_parser = count)]
    pub candidates: Option<usize>,
    /// Learn these subjects instead of the authors': lines of repository, commit and subject, with tabs; may be repeated
    #[arg(long, value_name = "FILE", requires = "repositories")]
    pub subjects: Vec<PathBuf>,
    /// With --subjects, also learn to prefer the better of these drafts: lines as for --verdicts; may be repeated
    #[arg(long, value_name = "FILE", requires = "subjects")]
    pub reviews: Vec<PathBuf>,
    /// Descriptions for merged branches: lines of repository, commit, description and any issue's title, with tabs
    #[arg(long, value_name = "FILE", requires = "repositories")]
    pub descriptions: Option<PathBuf>,
    /// Also learn the invented changes in this file, which are laid out as in data/fixes.txt
    #[arg(long, value_name = "FILE", requires = "repositories")]
    pub invented: Option<PathBuf>,
    /// Only fit the ranker of the --from model: lines of repository, commit, K, E, V or F, and subject, with tabs
    #[arg(long, value_name = "FILE", requires_all = ["repositories", "from"], conflicts_with_all = ["mine_only", "subjects", "inputs"])]
    pub verdicts: Option<PathBuf>,
    /// The most commits to take from one repository [default: 600, or 3000 when adapting]
    #[arg(long, value_name = "N", value_parser = count)]
    pub cap: Option<usize>,
    /// The most branches to take titles from in one repository [default: a fifth of --cap]
    #[arg(long, value_name = "N", requires = "repositories")]
    pub titles: Option<usize>,
    /// Mine no commit whose title is in this PRTiger file
    #[arg(long, value_name = "FILE", requires = "repositories")]
    pub withhold: Option<PathBuf>,
    /// Where the model goes [default: model in --work]
    #[arg(long, value_name = "DIR", requires = "whole")]
    pub out: Option<PathBuf>,
    /// Also write the model with 16-bit weights, which drafts only on CUDA, to see what 8 bits cost
    #[arg(long, value_name = "DIR", requires = "whole")]
    pub unrounded: Option<PathBuf>,
    /// The folder for the checkpoint; a run found there is resumed [default: training in the cache folder]
    #[arg(long, value_name = "DIR", requires = "whole")]
    pub work: Option<PathBuf>,
    /// The time budget [default: 60, or 10 when adapting; none with --steps]
    #[arg(long, value_name = "N", value_parser = positive)]
    pub minutes: Option<f64>,
    /// Stop after this many batches, which makes a run repeatable; 0 with --from only writes that model anew
    #[arg(long, value_name = "N")]
    pub steps: Option<usize>,
    /// The network to train
    #[arg(long, value_name = "NAME", default_value = "bart", requires = "whole", conflicts_with_all = ["from", "packed"])]
    pub arch: Arch,
    /// Train without this part of the input; may be repeated
    #[arg(long, value_name = "PART", requires = "whole")]
    pub without: Vec<Part>,
    /// The pretrained BART to start from: a Hugging Face name or a folder
    #[arg(long, value_name = "NAME", default_value = "facebook/bart-base")]
    pub base: String,
    /// Go on from this gitmsg model folder instead
    #[arg(long, value_name = "DIR", conflicts_with = "base")]
    pub from: Option<PathBuf>,
    /// Train only this file type's adapter; may be repeated
    #[arg(long = "type", value_name = "TYPE")]
    pub types: Vec<FileType>,
    /// The input limit [default: that of the model to go on from, or 256]
    #[arg(long, value_name = "N")]
    #[arg(value_parser = clap::value_parser!(u16).range(32..=512))]
    pub input_tokens: Option<u16>,
    /// Examples in a batch
    #[arg(long, value_name = "N", default_value_t = 24, value_parser = count)]
    pub batch: usize,
    /// The peak learning rate
    #[arg(long, value_name = "RATE", default_value_t = 1.2e-4, value_parser = positive)]
    pub learning_rate: f64,
    /// The share of activations to drop, for runs of several passes
    #[arg(long, value_name = "SHARE", default_value_t = 0.0, value_parser = share)]
    pub dropout: f64,
    /// How many of the lowest encoder layers stay as they are, with the embedding [default: 2, or 0 for a GRU]
    #[arg(long, value_name = "N")]
    freeze: Option<usize>,
    /// Decides the order of the examples
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub seed: u64,
    /// Minutes of training between checkpoints
    #[arg(long, value_name = "N", default_value_t = 5.0, value_parser = positive)]
    pub checkpoint_minutes: f64,
    #[command(flatten)]
    pub gru: Gru,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Arch {
    /// A pretrained transformer
    Bart,
    /// The sketch paper's network, from scratch
    Gru,
}

impl Options {
    /// With nothing else to train on, the current repository is meant.
    pub fn adapts(&self) -> bool {
        self.repositories.is_empty()
            && [&self.corpus, &self.data, &self.packed, &self.out, &self.pack]
                .iter()
                .all(|path| path.is_none())
    }

    pub fn freeze(&self) -> usize {
        self.freeze.unwrap_or(if self.arch == Arch::Gru { 0 } else { 2 })
    }

    pub fn minutes(&self, default: f64) -> Option<f64> {
        self.minutes.or(self.steps.is_none().then_some(default))
    }

    pub fn recipe(&self, corpus: u64, scope: Scope) -> Recipe {
        let start = match (&self.from, self.arch) {
            (Some(folder), _) => folder.display().to_string(),
            (None, Arch::Bart) => self.base.clone(),
            (None, Arch::Gru) => format!("{:?}", self.gru),
        };
        Recipe {
            start,
            corpus,
            dropout: self.dropout,
            batch: self.batch,
            learning_rate: self.learning_rate,
            seed: self.seed,
            scope,
        }
    }
}

fn positive(text: &str) -> Result<f64, &'static str> {
    text.parse()
        .ok()
        .filter(|number: &f64| number.is_finite() && *number > 0.0)
        .ok_or("expected a number above 0")
}

fn share(text: &str) -> Result<f64, &'static str> {
    text.parse()
        .ok()
        .filter(|number| (0.0..1.0).contains(number))
        .ok_or("expected a number from 0 to below 1")
}

fn count(text: &str) -> Result<usize, &'static str> {
    text.parse().ok().filter(|&number| number > 0).ok_or("expected a whole number above 0")
}

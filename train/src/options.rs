//! The command line of `gitmsg train`.

use std::path::PathBuf;

use clap::Parser;
use gitmsg::route::Route;

use crate::fit::{Recipe, Scope};

/// Adapt gitmsg to this repository, or train a whole model on others
#[derive(Parser)]
#[command(name = "gitmsg train", bin_name = "gitmsg train", version)]
#[command(group(clap::ArgGroup::new("data").args(["repositories", "corpus"]).multiple(true)))]
pub struct Options {
    /// Local clones to mine and train on [default: adapt to the current repository]
    #[arg(value_name = "REPO")]
    pub repositories: Vec<PathBuf>,
    /// The corpus file: written when REPOs are given, read otherwise [default: corpus.jsonl in --work]
    #[arg(long, value_name = "FILE")]
    pub corpus: Option<PathBuf>,
    /// Write the corpus and stop
    #[arg(long, requires = "repositories")]
    pub mine_only: bool,
    /// The most commits to take from one repository [default: 600, or 3000 when adapting]
    #[arg(long, value_name = "N", value_parser = count)]
    pub cap: Option<usize>,
    /// Where the model goes [default: model in --work]
    #[arg(long, value_name = "DIR", requires = "data")]
    pub out: Option<PathBuf>,
    /// The folder for the checkpoint; a run found there is resumed [default: training in the cache folder]
    #[arg(long, value_name = "DIR", requires = "data")]
    pub work: Option<PathBuf>,
    /// The time budget [default: 60, or 10 when adapting; none with --steps]
    #[arg(long, value_name = "N", value_parser = positive)]
    pub minutes: Option<f64>,
    /// Stop after this many batches, which makes a run repeatable
    #[arg(long, value_name = "N", value_parser = count)]
    pub steps: Option<usize>,
    /// The pretrained BART to start from: a Hugging Face name or a folder
    #[arg(long, value_name = "NAME", default_value = "facebook/bart-base")]
    pub base: String,
    /// Go on from this gitmsg model folder instead
    #[arg(long, value_name = "DIR", conflicts_with = "base")]
    pub from: Option<PathBuf>,
    /// Train only this file type's weights; may be repeated
    #[arg(long = "type", value_name = "TYPE")]
    pub types: Vec<Route>,
    /// The input limit
    #[arg(long, value_name = "N", default_value_t = 256)]
    #[arg(value_parser = clap::value_parser!(u16).range(32..=512))]
    pub input_tokens: u16,
    /// Examples in a batch
    #[arg(long, value_name = "N", default_value_t = 24, value_parser = count)]
    pub batch: usize,
    /// The peak learning rate
    #[arg(long, value_name = "RATE", default_value_t = 1.2e-4, value_parser = positive)]
    pub learning_rate: f64,
    /// How many of the lowest encoder layers stay as they are
    #[arg(long, value_name = "N", default_value_t = 2)]
    pub freeze: usize,
    /// Decides the order of the examples
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub seed: u64,
    /// Minutes of training between checkpoints
    #[arg(long, value_name = "N", default_value_t = 5.0, value_parser = positive)]
    pub checkpoint_minutes: f64,
}

impl Options {
    /// With nothing else to train on, the current repository is meant.
    pub fn adapts(&self) -> bool {
        self.repositories.is_empty() && self.corpus.is_none()
    }

    pub fn minutes(&self, default: f64) -> Option<f64> {
        self.minutes.or(self.steps.is_none().then_some(default))
    }

    pub fn recipe(&self, corpus: u64, scope: Scope) -> Recipe {
        let start =
            self.from.as_ref().map_or_else(|| self.base.clone(), |folder| folder.display().to_string());
        Recipe {
            start,
            corpus,
            input_tokens: self.input_tokens.into(),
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

fn count(text: &str) -> Result<usize, &'static str> {
    text.parse().ok().filter(|&number| number > 0).ok_or("expected a whole number above 0")
}

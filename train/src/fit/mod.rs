//! The training loop.

mod adam;
pub mod checkpoint;
mod report;

use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;

use anyhow::{Result, bail, ensure};
use gitmsg::model::manifest::Architecture;
use gitmsg::model::vocabulary::Token;
use serde::{Deserialize, Serialize};

use crate::data::{Encoded, epoch};
use crate::network::{EMBEDDING, OUTPUT_BIAS};
use crate::torch;
use crate::weights::{ADAPTER_PREFIX, Tensors, Weights};
use adam::Adam;
use report::Report;

const WARMUP: f64 = 0.03;
/// Weights that start from nothing learn this much faster than pretrained ones.
const FRESH_RATE: f64 = 8.0;
const VALIDATION_BATCHES: usize = 20;
const VALIDATIONS: f64 = 8.0;

/// Set from a signal handler to end the run at the next step, with a checkpoint.
pub static INTERRUPTED: AtomicBool = AtomicBool::new(false);

/// All that decides a run's result but its length. A checkpoint resumes only under the same recipe.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Recipe {
    pub start: String,
    pub corpus: u64,
    #[serde(default)]
    pub dropout: f64,
    pub batch: usize,
    pub learning_rate: f64,
    pub seed: u64,
    pub scope: Scope,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Scope {
    /// All but this many of the lowest encoder layers, and the token embedding below them.
    Above(usize),
    /// Only the adapters with these tensor names.
    Types(Vec<String>),
}

/// A run ends at whichever limit comes first.
#[derive(Clone, Copy)]
pub struct Budget {
    pub minutes: Option<f64>,
    pub steps: Option<usize>,
}

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Position {
    pub step: usize,
    pub examples: usize,
    pub seconds: f64,
}

pub struct Saving<'a> {
    pub path: &'a Path,
    pub every_seconds: f64,
}

pub struct Run {
    pub weights: Weights,
    pub progress: Progress,
}

pub struct Progress {
    pub recipe: Recipe,
    pub position: Position,
    adam: Adam,
}

impl Scope {
    fn trains(&self, name: &str) -> bool {
        match self {
            Self::Types(names) => names.iter().any(|trained| trained == name),
            Self::Above(frozen) => match name.strip_prefix("encoder.") {
                Some(rest) => {
                    rest.split('.').nth(1).and_then(|layer| layer.parse().ok()).unwrap_or(0) >= *frozen
                }
                None => name != EMBEDDING || *frozen == 0,
            },
        }
    }
}

impl Budget {
    fn share_used(&self, position: Position) -> f64 {
        let by_time = self.minutes.map_or(0.0, |minutes| position.seconds / 60.0 / minutes);
        by_time.max(self.steps.map_or(0.0, |steps| position.step as f64 / steps as f64))
    }
}

impl Run {
    pub fn new(weights: Weights, recipe: Recipe) -> Self {
        Self { weights, progress: Progress { recipe, position: Position::default(), adam: Adam::default() } }
    }

    /// Trains until the budget is used. The learning rate rises briefly, then falls to zero at its end.
    pub fn fit(
        &mut self,
        examples: &[Encoded],
        validation: &[Encoded],
        budget: Budget,
        saving: Option<Saving>,
    ) -> Result<()> {
        let Recipe { batch: size, seed, .. } = self.progress.recipe;
        let per_epoch = examples.len().div_ceil(size);
        let mut batches = (self.progress.position.step / per_epoch..)
            .flat_map(|number| epoch(examples, size, seed.wrapping_add(number as u64)))
            .skip(self.progress.position.step % per_epoch);
        let mut validation = epoch(validation, size, 0);
        validation.truncate(VALIDATION_BATCHES);
        let mut working = self.working_copy();
        let verdicts = self.weights.vocabulary()?.verdict_tokens();

        let mut done = budget.share_used(self.progress.position);
        let mut report = Report::new(self.progress.position, done);
        let mut saved_at = self.progress.position.seconds;
        while done < 1.0
            && let Some(batch) = batches.next()
        {
            let began = Instant::now();
            let loss = self.step(&batch, &mut working, done, verdicts)?;
            self.advance(batch.len(), began.elapsed().as_secs_f64());

            let before = std::mem::replace(&mut done, budget.share_used(self.progress.position));
            report.step(self.progress.position, done, loss, target_tokens(&batch));
            if !validation.is_empty() && (done * VALIDATIONS).floor() > (before * VALIDATIONS).floor() {
                report.line(&format!(
                    "step {}: validation loss {:.3}",
                    self.progress.position.step,
                    self.mean_loss(&working, &validation, verdicts)
                ));
            }
            let is_interrupted = INTERRUPTED.load(Ordering::Relaxed);
            if let Some(saving) = &saving
                && (is_interrupted
                    || done >= 1.0
                    || self.progress.position.seconds - saved_at >= saving.every_seconds)
            {
                checkpoint::save(self, saving.path)?;
                saved_at = self.progress.position.seconds;
            }
            if is_interrupted {
                bail!("stopped at step {}; run the same command to resume", self.progress.position.step);
            }
        }
        Ok(())
    }

    /// Moves the run to the best device, and returns the weights in the type to compute in.
    fn working_copy(&mut self) -> Tensors {
        let (device, kind) = torch::hardware(self.weights.manifest.shape);
        eprintln!("training on {device:?} in {kind:?}");
        self.weights
            .tensors
            .values_mut()
            .chain(self.progress.adam.moments.values_mut())
            .for_each(|tensor| *tensor = tensor.to(device));
        let copies = self.weights.tensors.iter().map(|(name, tensor)| {
            (
                name.clone(),
                tensor.to_dtype(kind, false, true).set_requires_grad(self.progress.recipe.scope.trains(name)),
            )
        });
        copies.collect()
    }

    fn step(
        &mut self,
        batch: &[&Encoded],
        working: &mut Tensors,
        done: f64,
        verdicts: [Token; 4],
    ) -> Result<f64> {
        // Seeded by the step, so that a resumed run drops the same activations.
        tch::manual_seed((self.progress.recipe.seed << 32) as i64 ^ self.progress.position.step as i64);
        let loss =
            torch::loss(working, self.weights.manifest.shape, batch, self.progress.recipe.dropout, verdicts);
        let rate = self.progress.recipe.learning_rate * (done / WARMUP).clamp(0.01, 1.0) * (1.0 - done);
        let is_pretrained = self.weights.manifest.shape.architecture == Architecture::Bart;
        let is_fresh = |name: &str| name.starts_with(ADAPTER_PREFIX) || name == OUTPUT_BIAS;
        let rate = |name: &str| if is_pretrained && is_fresh(name) { rate * FRESH_RATE } else { rate };
        // Batches hold subjects of like length, so dividing by their tokens would favour short ones.
        self.progress.adam.update(
            &(&loss.total / batch.len() as f64),
            &mut self.weights.tensors,
            working,
            self.progress.position.step + 1,
            rate,
        );
        // Read last, since this waits for the device.
        let value = loss.targets.double_value(&[]);
        ensure!(
            value.is_finite(),
            "the loss is no longer a number; start again with a lower --learning-rate"
        );
        Ok(value)
    }

    fn advance(&mut self, examples: usize, seconds: f64) {
        let Position { step, seconds: before, .. } = self.progress.position;
        // A step that took many times the mean was suspended, and that is not training time.
        let longest = if step < 10 { f64::INFINITY } else { 3.0 * before / step as f64 };
        self.progress.position = Position {
            step: step + 1,
            examples: self.progress.position.examples + examples,
            seconds: before + seconds.min(longest),
        };
    }

    fn mean_loss(&self, working: &Tensors, batches: &[Vec<&Encoded>], verdicts: [Token; 4]) -> f64 {
        let _no_grad = tch::no_grad_guard();
        let total: f64 = batches
            .iter()
            .map(|batch| {
                torch::loss(working, self.weights.manifest.shape, batch, 0.0, verdicts)
                    .targets
                    .double_value(&[])
            })
            .sum();
        total / batches.iter().map(|batch| target_tokens(batch)).sum::<usize>() as f64
    }
}

fn target_tokens(batch: &[&Encoded]) -> usize {
    batch.iter().map(|example| example.target.len()).sum()
}

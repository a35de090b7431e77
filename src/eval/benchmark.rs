//! Scores messages on a published data set, by corpus BLEU-4 as its papers do.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result};
use rustc_hash::FxHashSet;
use serde::Serialize;

use super::aligned::{self, Pair, Split, Training, spaced_out};
use super::metrics::{Grams, b_norm};
use super::report::{Tabular, percent};
use super::{System, template};
use crate::draft::{DraftContext, DraftOptions, Drafter};
use crate::model::input::Part;

pub struct Benchmark {
    training: Training,
    pub pairs: Vec<Pair>,
}

/// Scores are from 0 to 100.
#[derive(Serialize)]
pub struct Line {
    group: String,
    system: String,
    rows: usize,
    bleu: f32,
    b_norm: f32,
    /// The messages' length, as a share of the references'.
    length: f32,
}

impl Benchmark {
    pub fn read(folder: &Path, split: Split) -> Result<Self> {
        Ok(Self { training: Training::read(folder)?, pairs: aligned::read(folder, split)? })
    }

    /// One message for each row, spaced out as the references are.
    pub fn messages(
        &self,
        system: System,
        drafter: Option<&mut Drafter>,
        is_constrained: bool,
        tick: impl Fn(),
    ) -> Result<Vec<String>> {
        let nearest =
            |pair: &Pair| self.training.nearest(pair, None).next().map(|(other, _)| other.message.clone());
        let context = |pair: &Pair, drafter: &Drafter| -> Result<DraftContext> {
            let mut context = DraftContext::new(pair.change()?, &[], None, &DraftOptions::default());
            if !drafter.model.manifest.without.contains(&Part::History) {
                context.history = self.training.history(pair, None);
            }
            context.is_constrained = is_constrained;
            Ok(context)
        };
        match system {
            System::Nngen => Ok(self.pairs.iter().filter_map(nearest).collect()),
            System::Template => {
                self.pairs.iter().map(|pair| Ok(spaced_out(&template(&pair.change()?)))).collect()
            }
            System::Model => {
                let drafter = drafter.context("no model is loaded")?;
                let contexts =
                    self.pairs.iter().map(|pair| context(pair, drafter)).collect::<Result<Vec<_>>>()?;
                Ok(drafter
                    .draft_all(&contexts, 1, tick)?
                    .iter()
                    .map(|drafts| spaced_out(&drafts[0].subject))
                    .collect())
            }
        }
    }

    /// Scores for all rows, for those whose diff is not in training, and for each file type.
    pub fn score(&self, systems: &[(String, Vec<String>)]) -> Result<Vec<Line>> {
        let trained: FxHashSet<&str> = self.training.pairs.iter().map(|pair| pair.diff.as_str()).collect();
        let mut groups: BTreeMap<String, Vec<usize>> = BTreeMap::new();
        for (at, pair) in self.pairs.iter().enumerate() {
            let unseen = (!trained.contains(pair.diff.as_str())).then(|| "not in training".to_owned());
            let java = pair.writes_java().then(|| "paper's Java rows".to_owned());
            let kind = pair.change()?.files.first().map(|file| format!("type {}", file.file_type().name()));
            for group in ["all".to_owned()].into_iter().chain(unseen).chain(java).chain(kind) {
                groups.entry(group).or_default().push(at);
            }
        }
        let lines = groups.iter().flat_map(|(group, rows)| {
            systems.iter().map(move |(system, messages)| {
                Line::of(group, system, rows.iter().map(|&at| (&messages[at], &self.pairs[at].message)))
            })
        });
        Ok(lines.collect())
    }
}

impl Line {
    /// `pairs` are messages with their references.
    pub fn of<'a>(group: &str, system: &str, pairs: impl Iterator<Item = (&'a String, &'a String)>) -> Self {
        let (mut grams, mut normed) = (Grams::default(), Vec::new());
        for (message, reference) in pairs {
            let [ours, theirs] = [message, reference].map(|text| text.split_whitespace().collect::<Vec<_>>());
            grams += Grams::of(&ours, &theirs);
            normed.push(b_norm(message, reference));
        }
        Self {
            group: group.to_owned(),
            system: system.to_owned(),
            rows: normed.len(),
            bleu: (10_000.0 * grams.bleu()).round() / 100.0,
            b_norm: percent(normed),
            length: percent([grams.length_ratio()]),
        }
    }
}

impl Tabular for Line {
    const HEADINGS: &[&str] = &["rows", "BLEU-4", "B-Norm", "length"];

    fn cells(&self) -> Vec<String> {
        let Self { group, system, rows, bleu, b_norm, length } = self;
        vec![
            group.clone(),
            system.clone(),
            rows.to_string(),
            format!("{bleu:.2}"),
            format!("{b_norm:.1}"),
            format!("{length:.0}%"),
        ]
    }
}

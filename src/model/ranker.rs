//! A model's ranker: multinomial logistic regression from a draft's features to its verdict in review.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

/// For each feature's name, its weight toward keep, edit, vague and false.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Ranker(pub BTreeMap<String, [f32; 4]>);

pub type Features = Vec<(&'static str, f32)>;

/// The embeddings of the tokens that stand for verdicts are much alike, so their logits are spread by this.
pub const VERDICT_GAIN: f32 = 2.0;

/// What a reviewer says of a draft.
#[derive(Clone, Copy, Debug, PartialEq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    Keep,
    Edit,
    Vague,
    False,
}

/// The chance of each verdict.
#[derive(Clone, Copy, Debug)]
pub struct Chances([f32; 4]);

impl Verdict {
    pub const ALL: [Self; 4] = [Self::Keep, Self::Edit, Self::Vague, Self::False];

    pub fn parse(letter: &str) -> Option<Self> {
        Some(Self::ALL[["K", "E", "V", "F"].iter().position(|known| *known == letter)?])
    }

    /// What such a draft gives the user.
    pub fn worth(self) -> f32 {
        match self {
            Self::Keep => 1.0,
            Self::Edit => 0.5,
            Self::Vague => 0.0,
            Self::False => -1.0,
        }
    }
}

impl Chances {
    pub fn from_logits(logits: [f32; 4]) -> Self {
        let chances = softmax(logits.into_iter());
        Self(std::array::from_fn(|at| chances[at]))
    }

    pub fn of(self, verdict: Verdict) -> f32 {
        self.0[verdict as usize]
    }

    /// The expected worth.
    pub fn worth(self) -> f32 {
        Verdict::ALL.iter().map(|&verdict| self.of(verdict) * verdict.worth()).sum()
    }
}

impl Ranker {
    /// A feature that the ranker was not fitted with counts for nothing.
    pub fn chances(&self, features: &Features) -> Chances {
        Chances::from_logits(std::array::from_fn(|verdict| {
            features.iter().filter_map(|(name, value)| Some(self.0.get(*name)?[verdict] * value)).sum()
        }))
    }
}

/// Probabilities that sum to one, from their logarithms.
pub fn softmax(logarithms: impl Iterator<Item = f32> + Clone) -> Vec<f32> {
    let most = logarithms.clone().fold(f32::NEG_INFINITY, f32::max);
    let raised = logarithms.map(|logarithm| (logarithm - most).exp());
    let total: f32 = raised.clone().sum();
    raised.map(|value| value / total).collect()
}

//! A model's ranker: multinomial logistic regression from a draft's features to its verdict in review.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

/// For each feature's name, its weight toward keep, edit, vague and false.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Ranker(pub BTreeMap<String, [f32; 4]>);

pub type Features = Vec<(&'static str, f32)>;

/// The chances of three verdicts. What is left is the chance of "vague".
#[derive(Clone, Copy, Debug)]
pub struct Chances {
    pub keep: f32,
    pub edit: f32,
    pub wrong: f32,
}

impl Ranker {
    /// A feature that the ranker was not fitted with counts for nothing.
    pub fn chances(&self, features: &Features) -> Chances {
        let logit = |verdict: usize| -> f32 {
            features.iter().filter_map(|(name, value)| Some(self.0.get(*name)?[verdict] * value)).sum()
        };
        let chances = softmax((0..4).map(logit));
        Chances { keep: chances[0], edit: chances[1], wrong: chances[3] }
    }
}

/// Probabilities that sum to one, from their logarithms.
pub fn softmax(logarithms: impl Iterator<Item = f32> + Clone) -> Vec<f32> {
    let most = logarithms.clone().fold(f32::NEG_INFINITY, f32::max);
    let raised = logarithms.map(|logarithm| (logarithm - most).exp());
    let total: f32 = raised.clone().sum();
    raised.map(|value| value / total).collect()
}

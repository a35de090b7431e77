//! The loss on a model's own subjects, once they have been reviewed.

use gitmsg::model::ranker::{VERDICT_GAIN, Verdict};
use tch::{Kind, Tensor};

use crate::data::Encoded;

/// A lead of this many nats should make a subject e times as likely to be the better one.
const TEMPERATURE: f64 = 2.0;
/// How much the order of subjects counts beside the likelihood of the label.
const RANKING_WEIGHT: f64 = 2.0;

/// A pairwise ranking loss as in BRIO (Liu et al., 2022): of two subjects for one change, the better should
/// score higher in the search. A pair counts by how far its verdicts lie apart. `likelihoods` has a value
/// for each reviewed subject of the batch.
pub fn ranking(batch: &[&Encoded], likelihoods: &Tensor) -> Tensor {
    let reviewed =
        batch.iter().enumerate().flat_map(|(at, one)| one.reviewed.iter().map(move |own| (at, own)));
    let reviewed: Vec<_> = reviewed.collect();
    let gaps = reviewed.iter().flat_map(|(ours, better)| {
        reviewed.iter().map(move |(theirs, worse)| {
            f32::from(ours == theirs) * (better.verdict.worth() - worse.verdict.worth()).max(0.0)
        })
    });
    let reward = gitmsg::draft::Search::default().reward;
    let rewards = reviewed.iter().map(|(_, one)| reward * one.target.len() as f32);
    let tensor = |values: Vec<f32>| Tensor::from_slice(&values).to(likelihoods.device());
    let scores = (likelihoods + tensor(rewards.collect())) / TEMPERATURE;
    let leads = scores.unsqueeze(1) - scores.unsqueeze(0);
    -(leads.log_sigmoid().flatten(0, 1) * tensor(gaps.collect())).sum(Kind::Float) * RANKING_WEIGHT
}

/// The cross-entropy of the verdicts that the model expects where each subject ends. `logits` is
/// `[reviewed subject, position, verdict]`.
pub fn verdicts(batch: &[&Encoded], logits: &Tensor) -> Tensor {
    let reviewed = || batch.iter().flat_map(|one| &one.reviewed);
    let tensor = |values: Vec<i64>| Tensor::from_slice(&values).to(logits.device());
    let ends = tensor(reviewed().map(|one| one.target.len() as i64 - 1).collect());
    let given = tensor(reviewed().map(|one| one.verdict as i64).collect());
    let logits =
        logits.gather(1, &ends.view([-1, 1, 1]).expand([-1, 1, Verdict::ALL.len() as i64], false), false);
    let expected = (logits.squeeze_dim(1) * f64::from(VERDICT_GAIN)).log_softmax(1, Kind::Float);
    -expected.gather(1, &given.unsqueeze(1), false).sum(Kind::Float)
}

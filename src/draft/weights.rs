//! What counts when `rerank` picks a first draft. The weights for commits and titles are least-squares
//! fits to the ROUGE-L of what the search found in the validation repositories, rounded.

use super::DraftContext;
use crate::message::pull_request::PullRequest;

/// What each part of a candidate's score is multiplied by.
#[derive(Clone, Copy)]
pub struct Weights {
    /// Its overlap with the other candidates.
    pub candidates: f32,
    /// The probability that the model gave its words.
    pub token_mass: f32,
    /// Subtracted for each nat that it is behind the likeliest candidate.
    pub per_nat: f32,
    /// Its length.
    pub per_word: f32,
    /// Its overlap with the subjects of similar past commits.
    history: f32,
    /// Its overlap with a pull request's first commit. An issue's title gets the same weight, since a
    /// clone has no issues to fit one to.
    first_commit: f32,
    /// Its overlap with the name of a pull request's branch.
    branch: f32,
}

const NONE: Weights = Weights {
    candidates: 0.0,
    token_mass: 0.0,
    per_nat: 0.0,
    per_word: 0.0,
    history: 0.0,
    first_commit: 0.0,
    branch: 0.0,
};
const COMMIT: Weights =
    Weights { candidates: 0.13, token_mass: 1.25, per_nat: 0.0037, history: 0.42, ..NONE };
/// A published benchmark has no repository to fit to, so it goes by overlap alone. Chosen by eye.
const BENCHMARK: Weights = Weights { candidates: 0.5, history: 0.35, ..NONE };
const DESCRIBED_TITLE: Weights = Weights {
    candidates: 0.15,
    token_mass: 1.3,
    per_nat: 0.004,
    per_word: 0.01,
    first_commit: 0.07,
    branch: 0.07,
    ..NONE
};
/// Those who write no description often keep the first subject or the branch's name as the title.
const UNDESCRIBED_TITLE: Weights =
    Weights { candidates: 0.2, token_mass: 0.9, per_nat: 0.0035, first_commit: 0.23, branch: 0.25, ..NONE };

impl Weights {
    pub fn of(context: &DraftContext) -> Self {
        match &context.request {
            Some(request) if request.is_described => DESCRIBED_TITLE,
            Some(_) => UNDESCRIBED_TITLE,
            None if context.is_constrained => COMMIT,
            None => BENCHMARK,
        }
    }

    /// What people wrote that the author may well write too, each with the weight of overlapping with it.
    pub fn precedents(self, context: &DraftContext) -> Vec<(&String, f32)> {
        let Some(PullRequest { commits, issues, branch, .. }) = &context.request else {
            let voters = context.history.voters.iter();
            return voters.map(|voter| (&voter.subject, self.history * voter.weight)).collect();
        };
        let firsts = commits.first().into_iter().chain(issues.first());
        firsts.map(|subject| (subject, self.first_commit)).chain([(branch, self.branch)]).collect()
    }
}

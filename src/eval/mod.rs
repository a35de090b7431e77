//! Scores gitmsg and its baselines: on a repository's own history, and on published data sets.

pub mod aligned;
pub(crate) mod benchmark;
pub mod metrics;
mod nngen;
pub mod prtiger;
pub mod replay;
pub mod report;
pub(crate) mod titles;

use serde::Serialize;

use crate::change::{Change, split_path};
use crate::message::subject;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum System {
    /// gitmsg itself
    Model,
    /// The subject of the most similar earlier diff
    Nngen,
    /// "Update FILE"
    Template,
}

impl System {
    pub fn name(self) -> String {
        format!("{self:?}").to_lowercase()
    }
}

/// The authors who are known to have gitmsg in a repository.
pub enum Users {
    /// The repository has the team's settings file.
    Everyone,
    /// Whoever runs the evaluation, by address.
    Only(Option<String>),
}

impl Users {
    /// Whether `reference` is a draft that its author took, which would then be scored against itself.
    /// A commit keeps no trace of that, so a user's subject that equals the draft counts as one.
    fn accepted(&self, author_email: &str, draft: &str, reference: &str) -> bool {
        let is_user = match self {
            Self::Everyone => true,
            Self::Only(email) => email.as_ref().is_some_and(|email| email.eq_ignore_ascii_case(author_email)),
        };
        is_user && subject::clean(draft) == reference
    }
}

fn template(change: &Change) -> String {
    format!("Update {}", change.files.first().map_or("", |file| split_path(&file.path).1))
}

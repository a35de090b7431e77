//! Scores gitmsg and its baselines: on a repository's own history, and on published data sets.

pub mod aligned;
pub mod benchmark;
pub mod metrics;
mod nngen;
pub mod prtiger;
pub mod replay;
pub mod report;
pub mod titles;

use serde::Serialize;

use crate::change::{Change, split_path};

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

fn template(change: &Change) -> String {
    format!("Update {}", change.files.first().map_or("", |file| split_path(&file.path).1))
}

//! Writes what the model reads of commits, for a larger model or a person to write subjects from.

use std::path::{Path, PathBuf};

use anyhow::Result;
use gitmsg::change::Change;
use gitmsg::cli::progress;
use gitmsg::draft::exact;
use gitmsg::eval::replay;
use gitmsg::message::history::History;
use gitmsg::model::input::{InputEncoder, InputFormat, Part, Task};
use gitmsg::model::{Model, storage};
use rayon::prelude::*;
use serde_json::json;

use super::mine;

/// Neighbouring commits are often alike, so one in this many is taken.
const STRIDE: usize = 3;
/// The room that three past subjects take in a real input. It is left unused here, so that whoever writes a
/// subject sees no more of the change than the model will.
const HISTORY_TOKENS: usize = 40;

/// JSON Lines of up to `cap` commits of each clone, leaving out those that need no model.
pub fn write(paths: &[PathBuf], cap: usize, model: &Model, limit: usize, out: &Path) -> Result<()> {
    let limit = limit.saturating_sub(HISTORY_TOKENS).max(32);
    let encoder = InputEncoder {
        vocabulary: &model.vocabulary,
        limit,
        without: &[Part::Sketch],
        format: InputFormat::Facts,
    };
    let progress = progress::bar("reading", paths.len());
    let lines = |path: &PathBuf| -> Result<String> {
        let (repo, options) = mine::open(path)?;
        let needs_model = |change: &Change| change.lines() > 0 && exact::exact_wording(change).is_none();
        let line = |commit: std::rc::Rc<gitmsg::git::Commit>| {
            let change = mine::own_change(&repo, &commit, &options.exclude).filter(needs_model)?;
            let input = encoder
                .read(&change, &History::default(), Task::Commit { hint: "" })
                .display(encoder.vocabulary);
            Some(format!("{}\n", json!({ "repository": repo.name(), "commit": commit.id(), "input": input })))
        };
        let lines = replay::newest(&repo).step_by(STRIDE).filter_map(line).take(cap).collect();
        progress.inc(1);
        Ok(lines)
    };
    let lines = paths.par_iter().with_max_len(1).map(lines).collect::<Result<String>>()?;
    progress.finish_and_clear();
    storage::write(out, lines.as_bytes())
}

//! Writes what the model reads of commits, and what it drafts for them, for a larger model or a person to
//! write subjects from and to review.

use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Mutex;

use anyhow::Result;
use gitmsg::change::Change;
use gitmsg::cli::progress;
use gitmsg::draft::{DraftContext, Drafter, exact};
use gitmsg::eval::replay;
use gitmsg::git::Commit;
use gitmsg::message::history::History;
use gitmsg::model::input::{InputEncoder, InputFormat, Part, Task};
use gitmsg::model::runtime::{DevicePreference, Workload};
use gitmsg::model::{Model, storage};
use rayon::prelude::*;
use serde::Serialize;

use super::labels::{self, Labels};
use super::{mine, verdicts};

/// Neighbouring commits are often alike, so one in this many is taken.
const STRIDE: usize = 3;
/// The room that three past subjects take in a real input. It is left unused here, so that whoever writes a
/// subject sees no more of the change than the model will.
const HISTORY_TOKENS: usize = 40;

pub struct Wanted<'a> {
    /// The most commits of one clone.
    pub commits: usize,
    /// The most candidates of one commit.
    pub candidates: usize,
    pub input_tokens: usize,
    /// Commits that have a subject here are passed over.
    pub labelled: &'a Labels,
}

#[derive(Serialize)]
struct Line {
    repository: String,
    commit: String,
    input: String,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    candidates: Vec<String>,
}

/// JSON Lines of each clone's commits, leaving out those that need no model.
pub fn write(paths: &[PathBuf], wanted: Wanted, model: &Model, out: &Path) -> Result<()> {
    let encoder = InputEncoder {
        vocabulary: &model.vocabulary,
        limit: wanted.input_tokens.saturating_sub(HISTORY_TOKENS).max(32),
        without: &[Part::Sketch],
        format: InputFormat::Facts,
    };
    let workload = Workload { drafts: wanted.commits * paths.len() };
    let load =
        || Drafter::load(Model::open(&model.folder)?, DevicePreference::Auto, workload).map(Mutex::new);
    let drafter = (wanted.candidates > 0).then(load).transpose()?;
    let progress = progress::bar("reading", paths.len());
    let lines = |path: &PathBuf| -> Result<String> {
        let (repo, options) = mine::open(path)?;
        let name = repo.name();
        let is_new = |commit: &Rc<Commit>| labels::find(wanted.labelled, &name, &commit.id()).is_none();
        let needs_model = |change: &Change| change.lines() > 0 && exact::exact_wording(change).is_none();
        let with_change = |commit: Rc<Commit>| {
            Some((mine::own_change(&repo, &commit, &options.exclude).filter(needs_model)?, commit))
        };
        let line = |(change, commit): (Change, Rc<Commit>)| -> Result<String> {
            let input = encoder.read(&change, &History::default(), Task::Commit { hint: "" });
            let mut candidates = Vec::new();
            if let Some(drafter) = &drafter {
                let past = repo.past_commits(repo.parent(&commit, 0));
                let context = DraftContext::new(change, &past, None, &options);
                let found = drafter.lock().expect("no draft panics").candidates(&context)?;
                candidates = verdicts::worth_review(
                    found.iter().map(|(subject, _)| subject.as_str()),
                    wanted.candidates,
                );
            }
            let input = input.display(encoder.vocabulary);
            let line = Line { repository: name.clone(), commit: commit.id(), input, candidates };
            Ok(serde_json::to_string(&line)? + "\n")
        };
        let commits = replay::newest(&repo).filter(is_new).step_by(STRIDE).filter_map(with_change);
        let lines = commits.take(wanted.commits).map(line).collect();
        progress.inc(1);
        lines
    };
    let lines = paths.par_iter().with_max_len(1).map(lines).collect::<Result<String>>()?;
    progress.finish_and_clear();
    storage::write(out, lines.as_bytes())
}

//! Replays commits, each with only what was known before it, and scores the drafts.

use std::rc::Rc;

use anyhow::{Context, Result};
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;

use super::nngen::Index;
use super::{System, Users, template};
use crate::change::Change;
use crate::change::text::names;
use crate::draft::{DraftContext, DraftOptions, Drafter};
use crate::git::{Commit, Repo};
use crate::message::subject::split_prefix;

const DRAFTS: usize = 5;
/// How many commits are read before any is drafted, so that a GPU gets them in batches.
const READ_AHEAD: usize = 256;
/// How many earlier commits NNGen searches.
const POOL: usize = 1000;

/// One system's drafts for one commit.
#[derive(Serialize)]
pub struct Row {
    pub repository: String,
    pub commit: String,
    #[serde(skip)]
    pub author_email: String,
    pub system: System,
    pub file_type: &'static str,
    pub lines: usize,
    pub reference: String,
    pub drafts: Vec<String>,
    /// Whether the first draft has an identifier, file name or number that the change lacks.
    pub invented: bool,
}

pub struct Replay<'a> {
    pub repo: &'a Repo,
    pub options: &'a DraftOptions,
    pub systems: &'a [System],
}

/// The commits that a person described, newest first.
pub fn newest(repo: &Repo) -> impl Iterator<Item = Rc<Commit>> {
    repo.log(repo.head()).filter(|commit| commit.description().is_some())
}

/// Leaves out, for every system, the commits whose subject is a draft that its author accepted.
/// Returns how many commits those were.
pub(crate) fn drop_accepted(rows: &mut Vec<Row>, users: &Users) -> usize {
    let accepted = rows.iter().filter(|row| {
        row.system == System::Model
            && row.drafts.iter().any(|draft| users.accepted(&row.author_email, draft, &row.reference))
    });
    let accepted: FxHashSet<String> = accepted.map(|row| row.commit.clone()).collect();
    rows.retain(|row| !accepted.contains(&row.commit));
    accepted.len()
}

impl Replay<'_> {
    /// Calls `tick` after each of the model's drafts. Only `System::Model` needs the drafter.
    pub fn run(
        &self,
        commits: &[Rc<Commit>],
        mut drafter: Option<&mut Drafter>,
        tick: impl Fn(),
    ) -> Result<Vec<Row>> {
        let (mut rows, mut neighbours, repository) = (Vec::new(), Neighbours::default(), self.repo.name());
        for commits in commits.chunks(READ_AHEAD) {
            let contexts = commits.iter().map(|commit| DraftContext::before(self.repo, commit, self.options));
            let contexts = contexts.collect::<Result<Vec<_>>>()?;
            let mut drafted = vec![Vec::new(); contexts.len()];
            if self.systems.contains(&System::Model) {
                drafted = drafter
                    .as_deref_mut()
                    .context("no model is loaded")?
                    .draft_all(&contexts, DRAFTS, &tick)?;
            }
            for ((commit, context), drafted) in commits.iter().zip(&contexts).zip(drafted) {
                let Some(lead) = context.change.files.first() else { continue };
                for &system in self.systems {
                    let drafts = match system {
                        System::Model => drafted.iter().map(|draft| draft.subject.clone()).collect(),
                        System::Nngen => neighbours.drafts(self, commit, &context.change),
                        System::Template => vec![template(&context.change)],
                    };
                    rows.push(Row {
                        repository: repository.clone(),
                        commit: commit.id(),
                        author_email: commit.author_email.clone(),
                        system,
                        file_type: lead.file_type().name(),
                        lines: context.change.lines(),
                        reference: crate::message::subject::clean(&commit.subject),
                        invented: drafts
                            .first()
                            .is_some_and(|draft| context.evidence().lacks(split_prefix(draft).1)),
                        drafts,
                    });
                }
            }
        }
        Ok(rows)
    }
}

/// The commits that NNGen has read so far.
#[derive(Default)]
struct Neighbours {
    index: Index,
    numbers: FxHashMap<String, usize>,
    subjects: Vec<String>,
}

impl Neighbours {
    /// The subjects of the ancestors whose diffs are nearest.
    fn drafts(&mut self, replay: &Replay, commit: &Commit, change: &Change) -> Vec<String> {
        let Replay { repo, options, .. } = replay;
        let described =
            repo.log(repo.parent(commit, 0)).filter_map(|ancestor| Some((ancestor.description()?, ancestor)));
        let mut pool = Vec::new();
        for (subject, ancestor) in described.take(POOL) {
            pool.push(*self.numbers.entry(ancestor.id()).or_insert_with(|| {
                self.subjects.push(subject);
                self.index.add(words(&repo.change(&ancestor, &options.exclude).unwrap_or_default()))
            }));
        }
        let nearest = self.index.nearest(words(change), pool.into_iter());
        nearest.into_iter().map(|(number, _)| self.subjects[number].clone()).collect()
    }
}

fn words(change: &Change) -> impl Iterator<Item = &str> {
    change.texts().flat_map(names).map(|(_, word)| word)
}

//! Replays commits, each with only what was known before it, and scores the drafts.

pub mod metrics;
mod nngen;
pub mod report;

use std::rc::Rc;

use anyhow::{Context, Result};
use clap::ValueEnum;
use serde::Serialize;

use crate::change::split_path;
use crate::draft::{Brief, Drafter};
use crate::git::{Commit, Repo};
use crate::grounding::Evidence;
use crate::history::History;
use crate::input::Input;
use crate::settings::Settings;
use crate::subject::split_prefix;
use nngen::Neighbours;

const DRAFTS: usize = 5;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, ValueEnum, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum System {
    /// gitmsg itself
    Model,
    /// The subject of the most similar earlier diff
    Nngen,
    /// "Update FILE"
    Template,
}

/// A part of the model's input that can be left out, to see what it is worth.
#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Part {
    History,
    Routing,
    Sketch,
}

/// One system's drafts for one commit.
#[derive(Serialize)]
pub struct Row {
    pub repository: String,
    pub commit: String,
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
    pub settings: &'a Settings,
    pub systems: &'a [System],
    pub without: &'a [Part],
}

/// The commits that a person described, newest first.
pub fn newest(repo: &Repo) -> impl Iterator<Item = Rc<Commit>> {
    repo.log(repo.head()).filter(|commit| commit.description().is_some())
}

impl Replay<'_> {
    /// Calls `tick` after each commit. Only `System::Model` needs the drafter.
    pub fn run(
        &self,
        commits: &[Rc<Commit>],
        mut drafter: Option<&mut Drafter>,
        tick: impl Fn(),
    ) -> Result<Vec<Row>> {
        let (mut rows, mut neighbours) = (Vec::new(), Neighbours::default());
        for commit in commits {
            tick();
            let brief = Brief::before(self.repo, commit, self.settings)?;
            let Some(lead) = brief.change.files.first() else { continue };
            let evidence = Evidence::of(&brief.change);
            for &system in self.systems {
                let drafts = match system {
                    System::Model => {
                        self.draft(drafter.as_deref_mut().context("no model is loaded")?, &brief)?
                    }
                    System::Nngen => neighbours.drafts(self.repo, commit, &brief.change),
                    System::Template => vec![format!("Update {}", split_path(&lead.path).1)],
                };
                rows.push(Row {
                    repository: self.repo.name(),
                    commit: commit.id(),
                    system,
                    file_type: lead.route().name(),
                    lines: brief.change.lines(),
                    reference: crate::subject::clean(&commit.subject),
                    invented: drafts.first().is_some_and(|draft| evidence.lacks(split_prefix(draft).1)),
                    drafts,
                });
            }
        }
        Ok(rows)
    }

    fn draft(&self, drafter: &mut Drafter, brief: &Brief) -> Result<Vec<String>> {
        let (model, has) = (&drafter.model, |part: Part| !self.without.contains(&part));
        let history = if has(Part::History) { &brief.history } else { &History::default() };
        let mut input = Input::commit_with(
            &brief.change,
            history,
            &model.vocabulary,
            model.input_tokens(),
            has(Part::Sketch),
        );
        if !has(Part::Routing) {
            input.routes.fill(None);
            input.lead = None;
        }
        drafter.draft_from(brief, &input, DRAFTS)
    }
}

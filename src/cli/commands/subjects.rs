//! The subjects that are offered for one commit, which may have a subject already.

use std::collections::HashSet;

use anyhow::Result;
use serde::Serialize;

use super::ask;
use crate::cli::settings::Ask;
use crate::draft::{Basis, Draft, DraftContext, DraftOptions, Drafter};
use crate::git::{Commit, Repo, Written};
use crate::message::references::References;
use crate::message::style::Form;
use crate::model::Model;

/// The fewest characters that old tickets leave to a draft.
const LEAST_ROOM: usize = 20;

/// What the user wants of the drafts.
#[derive(Clone, Default)]
pub struct Request {
    pub count: usize,
    /// The first words of each.
    pub typed: String,
    /// Why the change was made.
    pub hint: String,
    /// Whether `gitmsg.command` is run.
    pub asks: bool,
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Origin {
    Gitmsg,
    /// The subject that the commit has, or that git has prepared for it.
    Present,
    /// The program in `gitmsg.command`.
    Command,
}

#[derive(Clone, Serialize)]
pub struct Offer {
    #[serde(flatten)]
    pub draft: Draft,
    pub origin: Origin,
}

impl Offer {
    pub fn local(draft: Draft) -> Self {
        Self { draft, origin: Origin::Gitmsg }
    }

    /// The word beside it in the picker, if any.
    pub fn mark(&self) -> &'static str {
        match (self.origin, self.draft.basis) {
            (Origin::Present, _) => "as it is",
            (Origin::Command, _) => "asked",
            (Origin::Gitmsg, Basis::Exact) => "exact",
            (Origin::Gitmsg, Basis::Unsure) => "unsure",
            (Origin::Gitmsg, _) => "",
        }
    }
}

impl Request {
    pub fn steer(&self, context: &mut DraftContext) {
        context.typed.clone_from(&self.typed);
        context.hint.clone_from(&self.hint);
    }

    /// The subjects of `gitmsg.command` if they are wanted, and then the `local` drafts.
    pub fn gather(
        &self,
        context: &DraftContext,
        model: &Model,
        ask: &Ask,
        local: Vec<Draft>,
    ) -> Result<Vec<Offer>> {
        let mut offers = if self.asks { ask::offers_or_none(context, model, ask)? } else { Vec::new() };
        offers.extend(local.into_iter().map(Offer::local));
        Ok(offers)
    }

    /// The first different `offers`, as many as are wanted.
    pub fn keep(&self, offers: impl IntoIterator<Item = Offer>) -> Vec<Offer> {
        let mut seen = HashSet::new();
        offers.into_iter().filter(|offer| seen.insert(offer.draft.subject.clone())).take(self.count).collect()
    }
}

pub struct Subjects {
    pub context: DraftContext,
    /// The tickets of the subject that is replaced.
    references: References,
    /// A subject that is offered before any draft.
    present: Option<String>,
}

impl Subjects {
    pub fn new(context: DraftContext) -> Self {
        Self { context, references: References::default(), present: None }
    }

    /// For an earlier commit. `None` if it changes no file.
    pub fn of_commit(
        repo: &Repo,
        commit: &Commit,
        written: &Written,
        options: &DraftOptions,
    ) -> Result<Option<Self>> {
        repo.base_of(commit)?;
        let context = DraftContext::before(repo, commit, options)?;
        Ok((!context.change.files.is_empty()).then(|| Self::new(context).replacing(&written.subject)))
    }

    /// `subject` will come before any draft.
    pub fn offering(self, subject: &str) -> Self {
        Self { present: Some(subject.to_owned()).filter(|subject| !subject.trim().is_empty()), ..self }
    }

    /// Drafts will carry the tickets of `subject`.
    pub fn replacing(mut self, subject: &str) -> Self {
        self.references = References::of(subject);
        let style = &mut self.context.style;
        if style.form == Form::Conventional {
            self.references.move_start_to_end();
        }
        let sample = style.finish("x");
        let width = self.references.added_to(&sample, "").chars().count() - sample.chars().count();
        style.room = style.room.saturating_sub(width).max(LEAST_ROOM.min(style.room));
        self
    }

    /// At least one subject, best first.
    pub fn offer(&mut self, drafter: &mut Drafter, ask: &Ask, request: &Request) -> Result<Vec<Offer>> {
        request.steer(&mut self.context);
        let local = drafter.draft(&self.context, request.count)?;
        Ok(self.finish(request.gather(&self.context, &drafter.model, ask, local)?, request))
    }

    /// Adds the old tickets and the present subject, and drops repeats.
    pub fn finish(&self, mut offers: Vec<Offer>, request: &Request) -> Vec<Offer> {
        for offer in &mut offers {
            offer.draft.subject = self.references.added_to(&offer.draft.subject, &request.typed);
        }
        let present = self.present.clone().filter(|_| request.typed.is_empty());
        let present =
            present.map(|subject| Offer { draft: Draft::unscored(subject), origin: Origin::Present });
        request.keep(present.into_iter().chain(offers))
    }
}

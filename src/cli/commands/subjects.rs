//! The subjects that are offered for one commit, which may have a subject already.

use anyhow::Result;
use serde::Serialize;

use crate::draft::{Draft, DraftContext, DraftOptions, Drafter};
use crate::git::{Commit, Repo, Written};
use crate::message::references::References;

/// The fewest characters that old tickets leave to a draft.
const LEAST_ROOM: usize = 20;

/// What the user wants of the drafts.
#[derive(Clone, Default)]
pub struct Request {
    pub count: usize,
    /// The first words of each.
    pub typed: String,
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Origin {
    Gitmsg,
    /// The subject that the commit has, or that git has prepared for it.
    Present,
}

#[derive(Serialize)]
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
        match self.origin {
            Origin::Present => "as it is",
            Origin::Gitmsg => "",
        }
    }
}

impl Request {
    pub fn steer(&self, context: &mut DraftContext) {
        context.typed.clone_from(&self.typed);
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
        let sample = style.finish("x");
        let width = self.references.added_to(&sample, "").chars().count() - sample.chars().count();
        style.room = style.room.saturating_sub(width).max(LEAST_ROOM.min(style.room));
        self
    }

    /// At least one subject, best first.
    pub fn offer(&mut self, drafter: &mut Drafter, request: &Request) -> Result<Vec<Offer>> {
        request.steer(&mut self.context);
        let drafts = drafter.draft(&self.context, request.count)?;
        Ok(self.finish(drafts.into_iter().map(Offer::local), request))
    }

    /// Adds the old tickets and the present subject, and drops repeats.
    fn finish(&self, drafts: impl Iterator<Item = Offer>, request: &Request) -> Vec<Offer> {
        let present = self.present.clone().filter(|_| request.typed.is_empty());
        let mut offers = Vec::from_iter(
            present.map(|subject| Offer { draft: Draft::unscored(subject), origin: Origin::Present }),
        );
        for mut new in drafts {
            new.draft.subject = self.references.added_to(&new.draft.subject, &request.typed);
            if offers.len() < request.count
                && !offers.iter().any(|old| old.draft.subject == new.draft.subject)
            {
                offers.push(new);
            }
        }
        offers
    }
}

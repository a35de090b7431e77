//! The subjects that are offered for one commit, which may have a subject already.

use anyhow::Result;

use crate::draft::{Draft, DraftContext, DraftOptions, Drafter};
use crate::git::{Commit, Repo, Written};
use crate::message::references::References;

/// The fewest characters that old tickets leave to a draft.
const LEAST_ROOM: usize = 20;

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
        Ok((!context.change.files.is_empty()).then(|| Self::new(context).replacing(&written.subject, false)))
    }

    /// Drafts will carry the tickets of `subject`, which comes first itself if it `is_offered`.
    pub fn replacing(mut self, subject: &str, is_offered: bool) -> Self {
        self.references = References::of(subject);
        self.present = (is_offered && !subject.trim().is_empty()).then(|| subject.to_owned());
        let style = &mut self.context.style;
        let sample = style.finish("x");
        let width = self.references.added_to(&sample, "").chars().count() - sample.chars().count();
        style.room = style.room.saturating_sub(width).max(LEAST_ROOM.min(style.room));
        self
    }

    pub fn draft(&self, drafter: &mut Drafter, count: usize) -> Result<Vec<Draft>> {
        let mut drafts = drafter.draft(&self.context, count)?;
        for draft in &mut drafts {
            draft.subject = self.references.added_to(&draft.subject, &self.context.typed);
        }
        if let Some(present) = self.present.clone().filter(|_| self.context.typed.is_empty()) {
            drafts.retain(|draft| draft.subject != present);
            drafts.insert(0, Draft::unscored(present));
            drafts.truncate(count);
        }
        Ok(drafts)
    }
}

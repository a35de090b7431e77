//! A pull request's title.

use anyhow::Result;

use super::{Draft, DraftContext, DraftOptions, Drafter};
use crate::change::text::printable;
use crate::git::{Branch, Repo};
use crate::message::pull_request::PullRequest;
use crate::message::subject;

/// What a user says about a pull request, beside its commits.
#[derive(Default)]
pub struct PullRequestNotes<'a> {
    pub description: &'a str,
    pub issues: &'a [String],
    /// The branch's name, which may hold a ticket and often sums the branch up.
    pub name: Option<&'a str>,
}

pub struct TitleContext {
    pub context: DraftContext,
    /// The subject of the only commit that says something, as its author wrote it.
    pub lone: Option<String>,
}

impl TitleContext {
    pub fn new(repo: &Repo, branch: Branch, notes: &PullRequestNotes, options: &DraftOptions) -> Self {
        let messages: Vec<String> = branch.commits.iter().map(|commit| repo.message(commit)).collect();
        let request =
            PullRequest::new(notes.description, &messages, notes.issues, &repo.templates(&branch.fork))
                .on(notes.name);
        let subjects = branch.commits.iter().map(|commit| repo.written_subject(commit));
        let mut subjects =
            subjects.filter(|written| !subject::is_fixup(written) && !subject::says_nothing(written));
        let lone = subjects.next().filter(|_| subjects.next().is_none());
        let is_only = branch.commits.iter().filter(|commit| !subject::is_fixup(&commit.subject)).count() == 1;
        // Among other commits, one that is marked unfinished does not speak for them.
        let lone = lone
            .filter(|written| is_only || !subject::is_unfinished(written))
            .map(|written| printable(&written));
        let context =
            DraftContext::new(branch.change, &repo.past_commits(Some(branch.fork)), notes.name, options);
        Self { context: context.titling(request), lone }
    }

    /// Whether the model is needed to offer `count` titles.
    pub fn needs_model(&self, count: usize) -> bool {
        self.lone.is_none() || count > 1 || !self.context.typed.is_empty()
    }

    pub fn titles(&self, drafter: &mut Drafter, count: usize) -> Result<Vec<Draft>> {
        let lone = self.lone.clone().filter(|_| self.context.typed.is_empty());
        let mut drafts = drafter.draft(&self.context, count)?;
        drafts.retain(|draft| Some(&draft.subject) != lone.as_ref());
        Ok(lone.map(Draft::unscored).into_iter().chain(drafts).take(count).collect())
    }
}

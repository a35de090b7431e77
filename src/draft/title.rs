//! A pull request's title and summary.

use anyhow::Result;

use super::{Draft, DraftContext, Drafter};
use crate::change::text::printable;
use crate::draft::DraftOptions;
use crate::git::{Branch, Repo};
use crate::message::pull_request::PullRequest;

const COMMITS_LISTED: usize = 50;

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
    /// The subject of the only commit, as its author wrote it.
    pub lone: Option<String>,
}

impl TitleContext {
    pub fn new(repo: &Repo, branch: Branch, remarks: &PullRequestNotes, options: &DraftOptions) -> Self {
        let messages: Vec<String> = branch.commits.iter().map(|commit| repo.message(commit)).collect();
        let request =
            PullRequest::new(remarks.description, &messages, remarks.issues, &repo.templates(&branch.fork))
                .on(remarks.name);
        let described: Vec<_> =
            branch.commits.iter().filter(|commit| commit.description().is_some()).collect();
        let lone = match (&branch.commits[..], &described[..]) {
            ([commit], _) => Some(commit),
            (_, [commit]) => Some(*commit),
            _ => None,
        };
        let lone = lone.map(|commit| printable(&commit.subject)).filter(|subject| !subject.is_empty());
        let context =
            DraftContext::new(branch.change, &repo.earlier(Some(branch.fork)), remarks.name, options);
        Self { context: context.titling(request), lone }
    }

    /// Whether `count` titles take the model.
    pub fn needs_model(&self, count: usize) -> bool {
        self.lone.is_none() || count > 1 || !self.context.typed.is_empty()
    }

    pub fn titles(&self, drafter: &mut Drafter, count: usize) -> Result<Vec<Draft>> {
        let lone = self.lone.clone().filter(|_| self.context.typed.is_empty());
        let mut drafts = drafter.draft(&self.context, count)?;
        drafts.retain(|draft| Some(&draft.subject) != lone.as_ref());
        Ok(lone.map(Draft::unscored).into_iter().chain(drafts).take(count).collect())
    }

    /// The commits as a Markdown list.
    pub fn summary(&self) -> String {
        let commits = self.context.request.as_ref().map_or(&[][..], |request| &request.commits);
        let listed = commits.iter().take(COMMITS_LISTED).map(|subject| format!("- {}\n", escaped(subject)));
        let more = commits.len().checked_sub(COMMITS_LISTED).filter(|&more| more > 0);
        listed.chain(more.map(|more| format!("- and {more} more\n"))).collect()
    }
}

/// A subject that Markdown shows as it was written. Its code spans stay code.
fn escaped(subject: &str) -> String {
    let has_spans = subject.matches('`').count().is_multiple_of(2) && !subject.contains("``");
    let (mut text, mut is_code) = (String::new(), false);
    for (at, c) in subject.char_indices() {
        is_code ^= has_spans && c == '`';
        let opens_block = subject[..at].bytes().all(|byte| byte.is_ascii_digit()) && "#+-.)".contains(c);
        if !is_code && (opens_block || "\\*_[]<>&~".contains(c) || (c == '`' && !has_spans)) {
            text.push('\\');
        }
        text.push(c);
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn markup_in_a_subject_stays_text() {
        assert_eq!(escaped("# Drop <b> from `a_<b>` and *c"), r"\# Drop \<b\> from `a_<b>` and \*c");
    }
}

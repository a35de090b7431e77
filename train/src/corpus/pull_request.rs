//! Recovers pull requests from what a code host leaves in a clone.

use gitmsg::git::{Commit, Repo};
use gitmsg::message::pull_request::PullRequest;
use gitmsg::message::subject;

const MOST_COMMITS: usize = 60;
/// A description shorter than this is no summary of the change.
const LEAST_DESCRIPTION: usize = 100;

/// What a title was written from.
#[derive(Clone, Copy)]
pub enum Sources {
    Commits,
    /// A commit's body stands in for a description, as squashing makes it one.
    Description,
    Both,
}

pub struct Pair {
    pub title: String,
    pub request: PullRequest,
    pub sources: Sources,
}

/// `written` is a description to use instead of the clone's, and perhaps a tab and the title of an issue.
pub fn recover(repo: &Repo, commit: &Commit, written: Option<&String>) -> Option<Pair> {
    let body = repo.body(commit);
    let (title, description) = commit.merged_title(&body).or_else(|| Some((commit.description()?, &body)))?;
    // GitHub lists the squashed messages, each after a star and a blank line.
    let list = description.strip_prefix("* ").filter(|_| !commit.is_merge() && commit.subject.contains("(#"));
    let messages: Vec<String> = match repo.merged(commit, MOST_COMMITS) {
        Some(commits) => commits.iter().map(|commit| repo.message(commit)).collect(),
        None if commit.is_merge() => return None,
        None => list.iter().flat_map(|list| list.split("\n\n* ")).map(str::to_owned).collect(),
    };
    let description = if list.is_some() { "" } else { description };
    let mut written = written.into_iter().flat_map(|text| text.split('\t'));
    let description = written.next().unwrap_or(description);
    let issues: Vec<String> = written.map(str::to_owned).collect();
    let request = PullRequest::new(description, &messages, &issues, "").on(commit.merged_name().as_deref());
    // Read alone, because the request's description also holds the commits' bodies.
    let is_long = || PullRequest::new(description, &[], &[], "").description.len() >= LEAST_DESCRIPTION;
    let sources = match request.commits.len() {
        0 if request.description.len() >= LEAST_DESCRIPTION => Sources::Description,
        // One commit gives its own subject, so no model is asked.
        0 | 1 => return None,
        _ if is_long() => Sources::Both,
        _ => Sources::Commits,
    };
    (!subject::is_noise(&title)).then_some(Pair { title, request, sources })
}

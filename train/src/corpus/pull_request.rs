//! Recovers pull requests from what a code host leaves in a clone.

use gitmsg::git::{Commit, Repo};
use gitmsg::pull_request::PullRequest;
use gitmsg::subject;

const MOST_COMMITS: usize = 60;
/// A description shorter than this is no summary of the change.
const LEAST_DESCRIPTION: usize = 100;

/// A title, and what it was written from. A commit's body stands in for a description, as
/// squashing makes it one.
pub fn recover(repo: &Repo, commit: &Commit) -> Option<(String, PullRequest)> {
    let body = repo.body(commit);
    let (title, request) = if let Some((title, description)) = commit.merged_title(&body) {
        let messages: Vec<String> =
            repo.merged(commit, MOST_COMMITS)?.iter().map(|commit| repo.message(commit)).collect();
        (title, PullRequest::new(description, &messages, &[], ""))
    } else if body.starts_with("* ") && commit.subject.contains("(#") {
        // GitHub lists the squashed messages, each after a star and a blank line.
        let messages: Vec<String> = body[2..].split("\n\n* ").map(str::to_owned).collect();
        (commit.description()?, PullRequest::new("", &messages, &[], ""))
    } else {
        (commit.description()?, PullRequest::new(&body, &[], &[], ""))
    };
    let has_sources = request.commits.len() > 1 || request.description.len() >= LEAST_DESCRIPTION;
    (has_sources && !subject::is_noise(&title)).then_some((title, request))
}

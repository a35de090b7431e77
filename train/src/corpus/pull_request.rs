//! Recovers pull requests from what GitHub leaves in a clone.

use gitmsg::git::{Commit, Repo};
use gitmsg::input::PullRequest;
use gitmsg::subject;

const MOST_COMMITS: usize = 20;

/// The title and sources of the pull request that a commit merged or squashed.
pub fn recover(repo: &Repo, commit: &Commit) -> Option<(String, PullRequest)> {
    let (title, request) = if commit.is_merge() && commit.subject.starts_with("Merge pull request #") {
        let commits =
            repo.merged(commit, MOST_COMMITS)?.iter().filter_map(|commit| commit.description()).collect();
        (subject::clean(repo.body(commit).lines().next()?), PullRequest { commits, ..PullRequest::default() })
    } else if commit.subject.ends_with(')') && commit.subject.contains("(#") {
        (commit.description()?, squashed(&repo.body(commit)))
    } else {
        return None;
    };
    // GitHub proposes a lone commit's subject as the title, which teaches only copying.
    let has_sources = request.commits.len() > 1 || request.description.len() > 60;
    (has_sources && !subject::is_noise(&title)).then_some((title, request))
}

/// A squash commit's body is either GitHub's `* subject` list or the description.
fn squashed(body: &str) -> PullRequest {
    if body.starts_with("* ") {
        let commits = body
            .split("\n\n")
            .filter_map(|block| block.strip_prefix("* ")?.lines().next())
            .map(subject::clean);
        return PullRequest { commits: commits.take(MOST_COMMITS).collect(), ..PullRequest::default() };
    }
    let is_trailer =
        |line: &str| line.split_once(": ").is_some_and(|(key, _)| key.contains('-') && !key.contains(' '));
    let lines: Vec<&str> = body.lines().filter(|line| !is_trailer(line)).collect();
    PullRequest { description: lines.join("\n").trim().to_owned(), ..PullRequest::default() }
}

//! The input for a pull request's title.

use rustc_hash::{FxHashMap, FxHashSet};

use super::writer::Writer;
use super::{Input, InputEncoder};
use crate::change::Change;
use crate::change::text::stems;
use crate::message::history::History;
use crate::message::pull_request::PullRequest;

const SUBJECTS_SHOWN: usize = 2;
const LINE_TOKENS: usize = 32;
/// Paths say little that the commits do not.
const PATH_TOKENS: usize = 40;

pub fn write(encoder: &InputEncoder, request: &PullRequest, change: &Change, history: &History) -> Input {
    let mut writer = Writer::new(encoder, " pull request");
    writer.history(history, SUBJECTS_SHOWN, encoder.limit / 4);
    if !request.branch.is_empty() {
        writer.clipped(&format!("\n branch {}", request.branch), LINE_TOKENS / 2);
    }
    let headers = writer.headers(change, PATH_TOKENS.min(encoder.limit / 8));
    let for_paths: usize = headers.iter().map(|header| writer.count(header)).sum();
    // An issue's title states a problem, so it opens the description.
    let issues: String =
        request.issues.iter().map(|issue| format!("{}. ", issue.trim_end_matches('.'))).collect();
    let said = issues + &request.description;
    let description = format!("\n description {}", said.trim_end());
    let room = writer.room().saturating_sub(for_paths);

    let lines: Vec<String> = request.commits.iter().map(|line| format!("\n commit {line}")).collect();
    let mut left = room - writer.count(&description).min(room / 2);
    let mut shown = ranked(request);
    shown.retain(|&at| {
        let tokens = writer.count(&lines[at]).min(LINE_TOKENS);
        let fits = tokens <= left;
        if fits {
            left -= tokens;
        }
        fits
    });
    shown.sort_unstable();
    shown.iter().for_each(|&at| writer.clipped(&lines[at], LINE_TOKENS));
    if !said.is_empty() {
        writer.clipped(&description, writer.room().saturating_sub(for_paths));
    }
    writer.files(change, &headers, &[], false);
    writer.finish()
}

/// Indexes into the commits, the most telling first: the first commit, and then those that share most
/// words with the rest of the branch.
fn ranked(request: &PullRequest) -> Vec<usize> {
    let distinct = |text: &str| stems(text).collect::<FxHashSet<u64>>();
    let mut uses: FxHashMap<u64, usize> = FxHashMap::default();
    request.texts().flat_map(distinct).for_each(|stem| *uses.entry(stem).or_default() += 1);
    let mut order: Vec<usize> = (0..request.commits.len()).collect();
    order.sort_by_cached_key(|&at| {
        let shared = request.commits.get(at).filter(|_| at > 0).map_or(usize::MAX, |subject| {
            let stems = distinct(subject);
            100 * stems.iter().map(|stem| uses[stem] - 1).sum::<usize>() / (stems.len() + 2)
        });
        std::cmp::Reverse(shared)
    });
    order
}

//! Walks history newest first. A sorted libgit2 revwalk would read all of it before it began.

use std::cell::OnceCell;
use std::collections::BinaryHeap;
use std::rc::Rc;

use git2::Oid;
use rustc_hash::FxHashSet;

use super::Repo;
use super::entries::{Comparison, Limits};
use crate::change::secret;
use crate::change::text::{cut, lossy, regex};
use crate::message::history::PastCommit;
use crate::message::subject;

/// How many earlier commits a draft can draw on.
const WINDOW: usize = 300;
/// How many commits are passed in search of those.
const SEARCHED: usize = 1500;
const PATHS_PER_COMMIT: usize = 24;
/// Each commit in a huge folder has its own copy of that folder's listing. Once a walk has visited
/// this many entries, it names large folders without opening them.
const ENTRIES_VISITED: usize = 500_000;
/// About 800 files.
const LARGE_FOLDER_BYTES: usize = 32 << 10;

pub struct Commit {
    pub(super) id: Oid,
    time: i64,
    pub(super) parents: Vec<Oid>,
    /// The first line, as written but for secrets.
    pub subject: String,
    pub is_by_bot: bool,
    pub author_email: String,
    full_reading: OnceCell<Option<Reading>>,
    quick_reading: OnceCell<Option<Reading>>,
}

/// A commit as part of the history, and how many tree entries were visited to find its paths.
#[derive(Clone)]
struct Reading {
    past: Rc<PastCommit>,
    visited: usize,
}

impl Commit {
    pub fn id(&self) -> String {
        self.id.to_string()
    }

    pub(crate) fn is_root(&self) -> bool {
        self.parents.is_empty()
    }

    pub fn is_merge(&self) -> bool {
        self.parents.len() > 1
    }

    /// The cleaned subject, if a person wrote it to describe this one change.
    pub fn description(&self) -> Option<String> {
        (!self.is_merge() && !self.is_by_bot)
            .then(|| subject::clean(&self.subject))
            .filter(|cleaned| !subject::is_noise(cleaned))
    }

    /// The title and the description of the pull request that this commit merged, given its `body`.
    pub fn merged_title<'a>(&self, body: &'a str) -> Option<(String, &'a str)> {
        let names_number = regex!(r"^(?:Merge pull request|Auto merge of|Rollup merge of) #\d");
        let (title, description) = match self.subject.as_str() {
            _ if !self.is_merge() => return None,
            line if names_number.is_match(line.as_bytes()) => body.split_once('\n')?,
            line if line.ends_with(')') && line.contains("(#") => (line, body),
            _ => return None,
        };
        Some((subject::clean(title), description))
    }

    /// The name of the branch that this commit merged, if its host noted it.
    pub fn merged_name(&self) -> Option<String> {
        let noted = regex!(r"^(?:Merge pull request #\d+ from [^/ ]+/|\w+ merge of #\d+ - [^: ]+:)([^, ]+)");
        Some(lossy(&noted.captures(self.subject.as_bytes())?[1]))
    }
}

impl Repo {
    /// `None` where a shallow or damaged clone lacks the commit.
    pub(super) fn commit(&self, id: Oid) -> Option<Rc<Commit>> {
        if let Some(known) = self.commits.borrow().get(&id) {
            return Some(known.clone());
        }
        let found = self.git.find_commit(id).ok()?;
        let author = found.author();
        let commit = Rc::new(Commit {
            id,
            time: found.time().seconds(),
            parents: found.parent_ids().collect(),
            subject: secret::redact_line(cut(&lossy(found.summary_bytes().unwrap_or_default()), 200)),
            is_by_bot: subject::is_bot(&lossy(author.name_bytes()), &lossy(author.email_bytes())),
            author_email: lossy(author.email_bytes()),
            full_reading: OnceCell::new(),
            quick_reading: OnceCell::new(),
        });
        self.commits.borrow_mut().insert(id, commit.clone());
        Some(commit)
    }

    pub fn parent(&self, commit: &Commit, index: usize) -> Option<Rc<Commit>> {
        self.commit(*commit.parents.get(index)?)
    }

    /// The whole subject, to show to the user. The model reads only `Commit::subject`.
    pub(crate) fn written_subject(&self, commit: &Commit) -> String {
        let found = self.git.find_commit(commit.id).ok();
        found.and_then(|found| found.summary_bytes().map(lossy)).unwrap_or_default()
    }

    /// The message below the subject.
    pub fn body(&self, commit: &Commit) -> String {
        let body = self
            .git
            .find_commit(commit.id)
            .ok()
            .and_then(|found| found.body_bytes().map(lossy))
            .unwrap_or_default();
        cut(&body, 4000).lines().map(|line| secret::redact_line(line) + "\n").collect()
    }

    pub fn message(&self, commit: &Commit) -> String {
        format!("{}\n\n{}", commit.subject, self.body(commit))
    }

    /// `start` and its ancestors.
    pub fn log(&self, start: Option<Rc<Commit>>) -> impl Iterator<Item = Rc<Commit>> {
        let mut queue: BinaryHeap<(i64, Oid)> = start.iter().map(|commit| (commit.time, commit.id)).collect();
        let mut seen = FxHashSet::default();
        std::iter::from_fn(move || {
            let commit = self.commit(queue.pop()?.1)?;
            let parents =
                commit.parents.iter().filter(|id| seen.insert(**id)).filter_map(|id| self.commit(*id));
            queue.extend(parents.map(|parent| (parent.time, parent.id)));
            Some(commit)
        })
    }

    /// The commits that a merge brought in or a squash replaced, oldest first, unless there are more
    /// than `limit`. Only a mirror of a GitHub repository still has a squashed branch.
    pub fn merged(&self, merge: &Commit, limit: usize) -> Option<Vec<Rc<Commit>>> {
        let head = self.parent(merge, 1).or_else(|| {
            let number = lossy(&regex!(r"\(#(\d+)\)$").captures(merge.subject.as_bytes())?[1]);
            self.commit(self.git.refname_to_id(&format!("refs/pull/{number}/head")).ok()?)
        })?;
        let mainline: FxHashSet<Oid> =
            self.log(self.parent(merge, 0)).take(SEARCHED).map(|commit| commit.id).collect();
        let branch = std::iter::successors(Some(head), |commit| self.parent(commit, 0));
        let mut commits: Vec<_> =
            branch.take_while(|commit| !mainline.contains(&commit.id)).take(limit + 1).collect();
        commits.reverse();
        (commits.len() <= limit).then_some(commits)
    }

    /// The history that a draft for a commit on top of `parent` draws on, newest first.
    pub fn past_commits(&self, parent: Option<Rc<Commit>>) -> Vec<Rc<PastCommit>> {
        let mut visited = 0;
        let read = |commit: Rc<Commit>| {
            let reading = self.read_past(&commit, visited < ENTRIES_VISITED)?;
            visited += reading.visited;
            Some(reading.past)
        };
        self.log(parent).take(SEARCHED).filter_map(read).take(WINDOW).collect()
    }

    /// `None` for a commit without a description.
    fn read_past(&self, commit: &Commit, opens_large_folders: bool) -> Option<Reading> {
        let (known, folder_bytes) = match opens_large_folders {
            true => (&commit.full_reading, None),
            false => (&commit.quick_reading, Some(LARGE_FOLDER_BYTES)),
        };
        let read = || {
            let subject = commit.description()?;
            let limits = Limits { files: PATHS_PER_COMMIT, folder_bytes };
            let comparison =
                Comparison::of(&self.git, commit.parents.first().copied(), commit.id, limits).ok();
            let paths = comparison.iter().flat_map(|done| &done.found).map(|entry| entry.path.as_str());
            let past = Rc::new(PastCommit::new(commit.subject.clone(), subject, paths));
            Some(Reading { past, visited: comparison.map_or(0, |done| done.visited) })
        };
        known.get_or_init(read).clone()
    }
}

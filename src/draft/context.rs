//! All that is known before a commit is made or a pull request opened.

use std::rc::Rc;

use anyhow::Result;

use super::grounding::Evidence;
use super::stages::timed;
use super::wording::Wording;
use crate::change::text::{is_one_of, printable, words};
use crate::change::{Change, private};
use crate::git::{Commit, Repo};
use crate::message::history::{History, PastCommit};
use crate::message::pull_request::PullRequest;
use crate::message::style::{Form, Style, StyleOptions};
use crate::message::subject::split_prefix;
use crate::model::Model;
use crate::model::input::{Input, Task};

/// The nouns of subjects that are written from facts. Using one quotes no value.
const OWN_WORDS: &str =
    "typo typos translation translations version comments files import imports table index column";

/// The settings that change what is drafted.
#[derive(Clone, Debug, Default)]
pub struct DraftOptions {
    pub style: StyleOptions,
    /// Pathspecs of files that are named but not read.
    pub exclude: Vec<String>,
}

impl DraftOptions {
    pub(crate) fn styled(form: Form, max_length: usize) -> Self {
        Self { style: StyleOptions { form, max_length, ..StyleOptions::default() }, ..Self::default() }
    }
}

#[derive(Clone)]
pub struct DraftContext {
    pub change: Change,
    pub history: History,
    pub style: Style,
    /// Present when the draft is a pull request's title.
    pub request: Option<PullRequest>,
    /// The user's own first words, which every draft starts with.
    pub typed: String,
    /// What the user says the change is for. Drafts lean toward its words, and may quote them.
    pub hint: String,
    /// The words of the branch's name, which steer drafts as a weaker hint does.
    pub branch: String,
    /// Whether the search applies its `Constraints`. Published benchmarks have none.
    pub is_constrained: bool,
    /// The words of related subjects that a draft may not repeat: each was written once, for another change.
    pub(super) used_subjects: Vec<Vec<String>>,
}

impl DraftContext {
    pub fn new(
        change: Change,
        past: &[Rc<PastCommit>],
        branch: Option<&str>,
        options: &DraftOptions,
    ) -> Self {
        let style = Style::learn(past, &change, branch, &options.style);
        let mut history = History::of(&change, past);
        let related = history.subjects.iter().map(|related| &related.subject);
        let is_unique = |subject: &&String| {
            past.iter().filter(|commit| commit.subject.eq_ignore_ascii_case(subject)).count() == 1
        };
        let used_subjects = related.filter(is_unique).map(|subject| words(subject)).collect();
        if style.form == Form::Plain {
            // The model would copy a prefix that it is then not allowed to write.
            history.prefixes.clear();
            let shown = history.subjects.iter_mut().map(|related| &mut related.subject);
            for subject in shown.chain(history.voters.iter_mut().map(|voter| &mut voter.subject)) {
                *subject = split_prefix(subject).1.to_owned();
            }
        }
        let branch = PullRequest::default().on(branch).branch;
        Self {
            change,
            history,
            style,
            request: None,
            hint: String::new(),
            branch,
            typed: String::new(),
            is_constrained: true,
            used_subjects,
        }
    }

    /// The context for the title of `request`. With no description and no commits, it is drafted as a commit is.
    pub(crate) fn titling(self, request: PullRequest) -> Self {
        // A branch's name alone says less than the change.
        let has_text = request.is_described || !request.commits.is_empty();
        Self { request: has_text.then_some(request), ..self }
    }

    /// For the index as a commit on top of `parent`. `None` if that would change nothing.
    pub fn staged(repo: &Repo, parent: Option<Rc<Commit>>, options: &DraftOptions) -> Result<Option<Self>> {
        let change = timed("diff", || repo.staged(parent.as_deref(), &options.exclude))?;
        let has_files = !change.files.is_empty();
        let context = || Self::new(change, &repo.past_commits(parent), repo.branch().as_deref(), options);
        Ok(has_files.then(|| timed("history", context)))
    }

    /// What was known just before `commit`.
    pub fn before(repo: &Repo, commit: &Commit, options: &DraftOptions) -> Result<Self> {
        Ok(Self::new(
            repo.change(commit, &options.exclude)?,
            &repo.past_commits(repo.parent(commit, 0)),
            None,
            options,
        ))
    }

    pub fn input(&self, model: &Model) -> Input {
        let task = self.request.as_ref().map_or(Task::Commit { hint: &self.hint }, Task::Title);
        model.input_encoder().read(&self.change, &self.history, task)
    }

    /// What the user wrote about the change: a pull request's texts, the first words and the hint.
    pub(super) fn remarks(&self) -> impl Iterator<Item = &str> {
        self.request.iter().flat_map(PullRequest::texts).chain([self.typed.as_str(), &self.hint])
    }

    pub fn evidence(&self) -> Evidence {
        let mut evidence = Evidence::of(&self.change);
        self.remarks().chain([self.branch.as_str()]).for_each(|text| evidence.extend(text));
        evidence
    }

    /// Whether a sentence repeats a private value that the user has not written too.
    pub fn quotes_private(&self, sentence: &str, is_common: impl Fn(&str) -> bool) -> bool {
        let said: Vec<String> = self.remarks().flat_map(words).collect();
        let unsaid = sentence
            .split(|c: char| !c.is_alphanumeric())
            .filter(|word| !said.contains(&word.to_lowercase()));
        let unsaid = if said.is_empty() { sentence.to_owned() } else { unsaid.collect::<Vec<_>>().join(" ") };
        private::is_quoted(self.change.private_values(), &unsaid, is_common)
    }

    /// The first of the sentences that fits and keeps values private, with a prefix where one is due.
    pub(super) fn styled(&self, wording: Wording) -> Option<String> {
        let prefix = self.style.prefix_for(wording.intent, &self.change, &self.history);
        // The first word is gitmsg's own verb, so it quotes nothing.
        let is_safe = |sentence: &&String| {
            !sentence.contains("***")
                && !self.quotes_private(sentence.split_once(' ').unwrap_or_default().1, |word| {
                    is_one_of(word, OWN_WORDS)
                })
        };
        let mut subjects = wording
            .sentences
            .iter()
            .filter(is_safe)
            .map(|sentence| printable(&format!("{prefix}{sentence}")));
        subjects.find(|subject| self.style.allows(subject))
    }

    /// Whether the model has anything to read beyond paths.
    pub(crate) fn has_text(&self) -> bool {
        self.remarks().any(|text| !text.is_empty())
            || self.change.hunks().any(|hunk| !hunk.added.is_empty() || !hunk.removed.is_empty())
    }
}

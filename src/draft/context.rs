//! All that is known before a commit is made or a pull request opened.

use std::rc::Rc;

use anyhow::Result;

use crate::change::Change;
use crate::change::text::words;
use crate::draft::grounding::Evidence;
use crate::draft::stages::timed;
use crate::git::{Commit, Repo};
use crate::message::history::{History, PastCommit};
use crate::message::pull_request::PullRequest;
use crate::message::style::{Form, Style, StyleOptions};
use crate::message::subject::split_prefix;
use crate::model::Model;
use crate::model::input::Input;

/// The settings that change what is drafted.
#[derive(Clone, Debug, Default)]
pub struct DraftOptions {
    pub style: StyleOptions,
    /// Pathspecs of files that are named but not read.
    pub exclude: Vec<String>,
}

impl DraftOptions {
    pub fn styled(form: Form, max_length: usize) -> Self {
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
    /// Whether style and grounding are enforced. Published benchmarks enforce neither.
    pub has_rules: bool,
    /// Related subjects that were written only once, and so describe some other change.
    pub(super) taken: Vec<Vec<String>>,
}

impl DraftContext {
    pub fn new(
        change: Change,
        earlier: &[Rc<PastCommit>],
        branch: Option<&str>,
        options: &DraftOptions,
    ) -> Self {
        let style = Style::learn(earlier, &change, branch, &options.style);
        let mut history = History::of(&change, earlier);
        let related = history.subjects.iter().map(|related| &related.subject);
        let is_unique = |subject: &&String| {
            earlier.iter().filter(|commit| commit.subject.eq_ignore_ascii_case(subject)).count() == 1
        };
        let taken = related.filter(is_unique).map(|subject| words(subject)).collect();
        if style.form == Form::Plain {
            // The model would copy a prefix that it is then not allowed to write.
            history.prefixes.clear();
            let shown = history.subjects.iter_mut().map(|related| &mut related.subject);
            for subject in shown.chain(history.voters.iter_mut().map(|(subject, _)| subject)) {
                *subject = split_prefix(subject).1.to_owned();
            }
        }
        Self { change, history, style, request: None, typed: String::new(), has_rules: true, taken }
    }

    /// The brief for the title of `request`. If that says nothing, the change has to speak.
    pub fn titling(self, request: PullRequest) -> Self {
        // A branch's name alone says less than the change.
        let has_text = request.is_described || !request.commits.is_empty();
        Self { request: has_text.then_some(request), ..self }
    }

    /// For the index as a commit on top of `parent`. `None` if that would change nothing.
    pub fn staged(repo: &Repo, parent: Option<Rc<Commit>>, options: &DraftOptions) -> Result<Option<Self>> {
        let change = timed("diff", || repo.staged(parent.as_deref(), &options.exclude))?;
        let has_files = !change.files.is_empty();
        let context = || Self::new(change, &repo.earlier(parent), repo.branch().as_deref(), options);
        Ok(has_files.then(|| timed("history", context)))
    }

    /// What was known just before `commit`.
    pub fn before(repo: &Repo, commit: &Commit, options: &DraftOptions) -> Result<Self> {
        Ok(Self::new(
            repo.change(commit, &options.exclude)?,
            &repo.earlier(repo.parent(commit, 0)),
            None,
            options,
        ))
    }

    pub fn input(&self, model: &Model) -> Input {
        model.input_encoder().read(&self.change, &self.history, self.request.as_ref())
    }

    /// What was said about the change, beside the change itself.
    pub(super) fn remarks(&self) -> impl Iterator<Item = &str> {
        self.request.iter().flat_map(PullRequest::texts).chain([self.typed.as_str()])
    }

    pub fn evidence(&self) -> Evidence {
        let mut evidence = Evidence::of(&self.change);
        self.remarks().for_each(|text| evidence.extend(text));
        evidence
    }

    /// Whether the model has anything to read beyond paths.
    pub fn has_text(&self) -> bool {
        let mut hunks = self.change.files.iter().flat_map(|file| &file.hunks);
        self.remarks().any(|text| !text.is_empty())
            || hunks.any(|hunk| !hunk.added.is_empty() || !hunk.removed.is_empty())
    }
}

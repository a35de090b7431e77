//! From a change and its history to finished subjects.

mod choose;
mod literal;
mod rules;
mod search;

use std::rc::Rc;

use anyhow::Result;

use crate::change::Change;
use crate::eval::metrics::words;
use crate::git::{Commit, Repo};
use crate::history::{Earlier, History};
use crate::input::Input;
use crate::model::{Arithmetic, Model};
use crate::runtime::{Device, Engine, Workload};
use crate::settings::Settings;
use crate::style::{Form, Style};
use crate::subject::split_prefix;
use rules::Rules;

pub const MOST_DRAFTS: usize = 10;
const BEAMS: usize = 8;

/// All that is known before a commit is made.
pub struct Brief {
    pub change: Change,
    pub history: History,
    pub style: Style,
    /// Related subjects that were written only once, and so describe some other change.
    taken: Vec<Vec<String>>,
}

impl Brief {
    pub fn new(change: Change, earlier: &[Rc<Earlier>], branch: Option<&str>, settings: &Settings) -> Self {
        let style = Style::learn(earlier, &change, branch, settings);
        let mut history = History::of(&change, earlier);
        let related = history.subjects.iter().map(|precedent| &precedent.subject);
        let is_unique = |subject: &&String| {
            earlier.iter().filter(|commit| commit.subject.eq_ignore_ascii_case(subject)).count() == 1
        };
        let taken = related.filter(is_unique).map(|subject| words(subject)).collect();
        if style.form == Form::Plain {
            // The model would copy a prefix that it is then not allowed to write.
            history.prefixes.clear();
            history
                .subjects
                .iter_mut()
                .for_each(|precedent| precedent.subject = split_prefix(&precedent.subject).1.to_owned());
        }
        Self { change, history, style, taken }
    }

    /// `None` if nothing is staged.
    pub fn staged(repo: &Repo, settings: &Settings) -> Result<Option<Self>> {
        let change = repo.staged(&settings.exclude)?;
        Ok((!change.files.is_empty())
            .then(|| Self::new(change, &repo.earlier(repo.head()), repo.branch().as_deref(), settings)))
    }

    /// What was known just before `commit`.
    pub fn before(repo: &Repo, commit: &Commit, settings: &Settings) -> Result<Self> {
        Ok(Self::new(repo.change(commit)?, &repo.earlier(repo.parent(commit, 0)), None, settings))
    }

    pub fn input(&self, model: &Model) -> Input {
        Input::commit(&self.change, &self.history, &model.vocabulary, model.input_tokens())
    }

    /// Whether the model has anything to read beyond paths.
    pub fn has_text(&self) -> bool {
        self.change
            .files
            .iter()
            .flat_map(|file| &file.hunks)
            .any(|hunk| !hunk.added.is_empty() || !hunk.removed.is_empty())
    }
}

pub struct Drafter {
    pub model: Model,
    engine: Engine,
}

impl Drafter {
    pub fn load(model: Model, device: Device, workload: Workload) -> Result<Self> {
        let arithmetic = if device == Device::Cuda { Arithmetic::Float } else { Arithmetic::Integer };
        Ok(Self { engine: Engine::load(&model, device, arithmetic, workload)?, model })
    }

    /// At least one subject and at most `count`, best first.
    pub fn draft(&mut self, brief: &Brief, count: usize) -> Result<Vec<String>> {
        self.draft_from(brief, &brief.input(&self.model), count)
    }

    pub fn draft_from(&mut self, brief: &Brief, input: &Input, count: usize) -> Result<Vec<String>> {
        // With only paths to go on, the model would guess.
        let mut drafts = if brief.has_text() { Vec::new() } else { vec![literal::subject(brief)] };
        if drafts.len() < count {
            let rules = Rules::new(brief, &input.sketch, &self.model.vocabulary, &self.model.words);
            let mut decoder = self.engine.encode(&self.model, input)?;
            let mut found = search::search(&mut decoder, &rules, BEAMS.max(count + 1))?;
            found.retain(|one| !brief.taken.contains(&words(&one.text)));
            drafts.extend(choose::choose(found, &brief.history, count));
        }
        drafts.push(literal::subject(brief));
        let mut finished: Vec<String> = Vec::new();
        for draft in drafts.iter().map(|draft| brief.style.finish(draft)) {
            if finished.len() < count && !finished.iter().any(|other| other.eq_ignore_ascii_case(&draft)) {
                finished.push(draft);
            }
        }
        Ok(finished)
    }
}

//! From a change and its history to finished subjects.

mod body;
mod constraints;
mod context;
pub mod grounding;
mod literal;
mod rerank;
mod search;
pub mod stages;
mod summary;
mod title;
mod token_mass;
mod weights;

use anyhow::Result;
use serde::Serialize;

use crate::draft::stages::timed;
use crate::model::Model;
use crate::model::input::Input;
use crate::model::runtime::{DevicePreference, Engine, Workload};
use constraints::Constraints;
pub use context::{DraftContext, DraftOptions};
use search::Outcome;
pub use search::Search;
pub use summary::Summary;
pub use title::{PullRequestNotes, TitleContext};

pub const MOST_DRAFTS: usize = 20;
/// How many nats further a title's search follows a beam. Titles are longer, and no editor waits for them.
const TITLE_PATIENCE: f32 = 2.0;

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Draft {
    pub subject: String,
    /// From 0 to 1: a guess at its overlap with what the author will write. `None` if it was not
    /// chosen among others.
    pub score: Option<f32>,
}

pub struct Drafter {
    pub model: Model,
    pub search: Search,
    pub engine: Engine,
}

impl Draft {
    pub fn unscored(subject: String) -> Self {
        Self { subject, score: None }
    }
}

impl Drafter {
    pub fn load(model: Model, choice: DevicePreference, workload: Workload) -> Result<Self> {
        Ok(Self { engine: choice.load(&model, workload)?, search: Search::default(), model })
    }

    /// At least one draft and at most `count`, best first.
    pub fn draft(&mut self, context: &DraftContext, count: usize) -> Result<Vec<Draft>> {
        Ok(self.draft_all(std::slice::from_ref(context), count, || ())?.concat())
    }

    /// The drafts of each brief. Calls `tick` after each.
    pub fn draft_all(
        &mut self,
        contexts: &[DraftContext],
        count: usize,
        tick: impl Fn(),
    ) -> Result<Vec<Vec<Draft>>> {
        self.draft_with(self.search.beams, contexts, count, tick)
    }

    fn draft_with(
        &mut self,
        beams: usize,
        contexts: &[DraftContext],
        count: usize,
        tick: impl Fn(),
    ) -> Result<Vec<Vec<Draft>>> {
        let patience =
            if contexts.iter().any(|context| context.request.is_some()) { TITLE_PATIENCE } else { 0.0 };
        let search =
            Search { beams: beams.max(count + 1), margin: self.search.margin + patience, ..self.search };
        let mut drafts = Vec::new();
        for contexts in contexts.chunks(self.engine.batch()) {
            let outcomes = if count == 1 && contexts.iter().all(is_literal) {
                contexts.iter().map(|_| Outcome::default()).collect()
            } else {
                let model = &self.model;
                let inputs: Vec<Input> =
                    timed("input", || contexts.iter().map(|context| context.input(model)).collect());
                let rules = contexts.iter().zip(&inputs).map(|(context, input)| {
                    Constraints::new(context, &input.sketch, &model.vocabulary, &model.words)
                });
                let mut decoder = timed("encoder", || self.engine.encode(model, &inputs))?;
                timed("search", || search.run(&mut decoder, &rules.collect::<Vec<_>>()))?
            };
            for (context, outcome) in contexts.iter().zip(outcomes) {
                drafts.push(finish(context, outcome, count));
                tick();
            }
        }
        Ok(drafts)
    }
}

/// With only paths to go on, the model would guess.
fn is_literal(context: &DraftContext) -> bool {
    context.has_rules && !context.has_text()
}

fn finish(context: &DraftContext, outcome: Outcome, count: usize) -> Vec<Draft> {
    let mut drafts = rerank::rerank(outcome, context, count);
    let plain = if context.typed.is_empty() {
        literal::subject(context)
    } else {
        context.typed.trim_end().to_owned()
    };
    drafts.insert(if is_literal(context) { 0 } else { drafts.len() }, Draft::unscored(plain));
    let mut finished: Vec<Draft> = Vec::new();
    for Draft { subject, score } in drafts {
        // What the user typed stays as it is, whatever the repository's habit.
        let styled = Some(context.style.finish(&subject))
            .filter(|styled| styled.starts_with(context.typed.trim_end()));
        let subject = styled.unwrap_or(subject);
        if finished.len() < count
            && !finished.iter().any(|other| other.subject.eq_ignore_ascii_case(&subject))
        {
            finished.push(Draft { subject, score });
        }
    }
    finished
}

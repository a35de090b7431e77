//! From a change and its history to finished subjects.

mod body;
mod brief;
mod choose;
mod leanings;
mod literal;
mod rules;
mod search;
mod title;
mod weights;

use anyhow::Result;
use serde::Serialize;

use crate::input::Input;
use crate::model::Model;
use crate::runtime::{Choice, Engine, Workload};
use crate::stages::timed;
pub use brief::Brief;
use rules::Rules;
use search::Outcome;
pub use search::Search;
pub use title::{Proposal, Remarks};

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
    pub fn load(model: Model, choice: Choice, workload: Workload) -> Result<Self> {
        Ok(Self { engine: choice.load(&model, workload)?, search: Search::default(), model })
    }

    /// At least one draft and at most `count`, best first.
    pub fn draft(&mut self, brief: &Brief, count: usize) -> Result<Vec<Draft>> {
        Ok(self.draft_all(std::slice::from_ref(brief), count, || ())?.concat())
    }

    /// The drafts of each brief. Calls `tick` after each.
    pub fn draft_all(&mut self, briefs: &[Brief], count: usize, tick: impl Fn()) -> Result<Vec<Vec<Draft>>> {
        self.draft_with(self.search.beams, briefs, count, tick)
    }

    fn draft_with(
        &mut self,
        beams: usize,
        briefs: &[Brief],
        count: usize,
        tick: impl Fn(),
    ) -> Result<Vec<Vec<Draft>>> {
        let patience = if briefs.iter().any(|brief| brief.request.is_some()) { TITLE_PATIENCE } else { 0.0 };
        let search =
            Search { beams: beams.max(count + 1), margin: self.search.margin + patience, ..self.search };
        let mut drafts = Vec::new();
        for briefs in briefs.chunks(self.engine.batch()) {
            let outcomes = if count == 1 && briefs.iter().all(is_literal) {
                briefs.iter().map(|_| Outcome::default()).collect()
            } else {
                let model = &self.model;
                let inputs: Vec<Input> =
                    timed("input", || briefs.iter().map(|brief| brief.input(model)).collect());
                let rules = briefs
                    .iter()
                    .zip(&inputs)
                    .map(|(brief, input)| Rules::new(brief, &input.sketch, &model.vocabulary, &model.words));
                let mut decoder = timed("encoder", || self.engine.encode(model, &inputs))?;
                timed("search", || search.run(&mut decoder, &rules.collect::<Vec<_>>()))?
            };
            for (brief, outcome) in briefs.iter().zip(outcomes) {
                drafts.push(finish(brief, outcome, count));
                tick();
            }
        }
        Ok(drafts)
    }
}

/// With only paths to go on, the model would guess.
fn is_literal(brief: &Brief) -> bool {
    brief.has_rules && !brief.has_text()
}

fn finish(brief: &Brief, outcome: Outcome, count: usize) -> Vec<Draft> {
    let mut drafts = choose::choose(outcome, brief, count);
    let plain =
        if brief.typed.is_empty() { literal::subject(brief) } else { brief.typed.trim_end().to_owned() };
    drafts.insert(if is_literal(brief) { 0 } else { drafts.len() }, Draft::unscored(plain));
    let mut finished: Vec<Draft> = Vec::new();
    for Draft { subject, score } in drafts {
        // What the user typed stays as it is, whatever the repository's habit.
        let styled =
            Some(brief.style.finish(&subject)).filter(|styled| styled.starts_with(brief.typed.trim_end()));
        let subject = styled.unwrap_or(subject);
        if finished.len() < count
            && !finished.iter().any(|other| other.subject.eq_ignore_ascii_case(&subject))
        {
            finished.push(Draft { subject, score });
        }
    }
    finished
}

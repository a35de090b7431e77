//! From a change and its history to finished subjects.

mod body;
mod claims;
mod constraints;
mod context;
mod edit_counts;
pub mod exact;
mod features;
pub mod grounding;
mod literal;
mod rank;
mod rerank;
mod search;
mod shareable;
pub(crate) mod stages;
mod summary;
mod title;
mod token_mass;
mod veto;
mod weights;
mod well_formed;
mod wording;

use anyhow::Result;
use serde::Serialize;

use crate::model::Model;
use crate::model::input::Input;
use crate::model::ranker::{Features, Ranker};
use crate::model::runtime::{DevicePreference, Engine, Workload};
use constraints::Constraints;
pub use context::{DraftContext, DraftOptions};
use search::Outcome;
pub use search::Search;
use stages::timed;
pub(crate) use summary::Summary;
pub(crate) use title::{PullRequestNotes, TitleContext};

pub(crate) const MOST_DRAFTS: usize = 20;
/// How many nats further a title's search follows a beam. Titles are longer, and no editor waits for them.
const TITLE_PATIENCE: f32 = 2.0;

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Draft {
    pub subject: String,
    /// From 0 to 1: the chance that it is kept as it stands, or from a model with no ranker a guess at its
    /// overlap with what the author will write. `None` if the model did not write it.
    pub score: Option<f32>,
    pub basis: Basis,
}

/// What a draft rests on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Basis {
    /// Facts that tell the whole change.
    Exact,
    /// One fact or the paths: true, but perhaps not the point.
    Modest,
    Model,
    /// The model, where its draft is likely to be false.
    Unsure,
    /// The user's own words, or their program's.
    Given,
}

pub struct Drafter {
    pub model: Model,
    pub search: Search,
    pub engine: Engine,
}

impl Draft {
    pub(crate) fn unscored(subject: String) -> Self {
        Self { subject, score: None, basis: Basis::Given }
    }
}

impl Drafter {
    pub fn load(model: Model, device: DevicePreference, workload: Workload) -> Result<Self> {
        Ok(Self { engine: device.load(&model, workload)?, search: Search::default(), model })
    }

    /// At least one draft and at most `count`, best first.
    pub fn draft(&mut self, context: &DraftContext, count: usize) -> Result<Vec<Draft>> {
        Ok(self.draft_all(std::slice::from_ref(context), count, || ())?.concat())
    }

    /// The drafts of each context. Calls `tick` after each.
    pub(crate) fn draft_all(
        &mut self,
        contexts: &[DraftContext],
        count: usize,
        tick: impl Fn(),
    ) -> Result<Vec<Vec<Draft>>> {
        self.draft_with(self.search.beams, contexts, count, tick)
    }

    /// Every subject that the search finds, likeliest first, with the features that a ranker is fitted to.
    pub fn candidates(&mut self, context: &DraftContext) -> Result<Vec<(String, Features)>> {
        let mut outcome = self.outcomes(self.search, std::slice::from_ref(context))?.remove(0);
        outcome.found.sort_by(|a, b| b.score.total_cmp(&a.score));
        let subjects = outcome.found.iter().map(|one| context.style.finish(&one.text));
        Ok(subjects.zip(features::of(&outcome, context)).collect())
    }

    fn outcomes(&mut self, search: Search, contexts: &[DraftContext]) -> Result<Vec<Outcome>> {
        let model = &self.model;
        let inputs: Vec<Input> =
            timed("input", || contexts.iter().map(|context| context.input(model)).collect());
        let constraints = contexts.iter().zip(&inputs).map(|(context, input)| {
            Constraints::new(context, &input.sketch, &model.vocabulary, &model.words)
        });
        let mut decoder = timed("encoder", || self.engine.encode(model, &inputs))?;
        timed("search", || search.run(&mut decoder, &constraints.collect::<Vec<_>>()))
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
            let certain: Vec<Option<Draft>> = contexts.iter().map(certain).collect();
            let outcomes = if count == 1 && certain.iter().all(Option::is_some) {
                contexts.iter().map(|_| Outcome::default()).collect()
            } else {
                self.outcomes(search, contexts)?
            };
            for ((context, certain), outcome) in contexts.iter().zip(certain).zip(outcomes) {
                drafts.push(finish(context, certain, outcome, self.model.manifest.ranker.as_ref(), count));
                tick();
            }
        }
        Ok(drafts)
    }
}

/// The draft that comes first whatever the model says.
fn certain(context: &DraftContext) -> Option<Draft> {
    let draft = |subject: String, basis: Basis| Draft { subject, score: None, basis };
    if !context.is_constrained || context.remarks().any(|text| !text.is_empty()) {
        return None;
    }
    let exact = exact::exact(context).map(|subject| draft(subject, Basis::Exact));
    // With only paths to go on, the model would guess.
    exact.or_else(|| (!context.has_text()).then(|| draft(exact::modest(context), Basis::Modest)))
}

fn finish(
    context: &DraftContext,
    certain: Option<Draft>,
    outcome: Outcome,
    ranker: Option<&Ranker>,
    count: usize,
) -> Vec<Draft> {
    let last = match context.typed.trim_end() {
        "" => Draft { subject: exact::modest(context), score: None, basis: Basis::Modest },
        typed => Draft::unscored(typed.to_owned()),
    };
    // A ranker is fitted only to commit subjects that were drafted with constraints.
    let mut written = match ranker.filter(|_| context.is_constrained && context.request.is_none()) {
        Some(ranker) => rank::rank(&outcome, context, ranker, count),
        None => rerank::rerank(outcome, context, count),
    };
    let is_unsure = written.first().is_some_and(|draft| draft.basis == Basis::Unsure)
        && context.remarks().all(str::is_empty);
    let first = certain.or_else(|| is_unsure.then(|| last.clone()));
    // With an exact subject on offer, drafts that are likely to be false are dropped.
    written.retain(|draft| {
        draft.basis != Basis::Unsure || first.as_ref().is_none_or(|first| first.basis != Basis::Exact)
    });
    let drafts = first.into_iter().chain(written).chain([last]);
    let mut finished: Vec<Draft> = Vec::new();
    for Draft { subject, score, basis } in drafts {
        // What the user typed stays as it is, whatever the repository's habit.
        let styled = Some(context.style.finish(&subject))
            .filter(|styled| styled.starts_with(context.typed.trim_end()));
        let subject = styled.unwrap_or(subject);
        if finished.len() < count
            && !finished.iter().any(|other| other.subject.eq_ignore_ascii_case(&subject))
        {
            finished.push(Draft { subject, score, basis });
        }
    }
    finished
}

//! The checks on what a sentence says. They apply whoever wrote it.

use super::DraftContext;
use super::grounding::Evidence;
use super::veto::Veto;
use crate::change::text::is_one_of;

const VERBS: &str = "add remove fix update use set change allow make show hide move rename replace support handle skip enable \
    disable document test bump drop return pass check run keep log reject require";

pub struct Claims<'a> {
    context: &'a DraftContext,
    evidence: Evidence,
    veto: Veto<'a>,
}

impl<'a> Claims<'a> {
    pub fn new(context: &'a DraftContext) -> Self {
        Self { context, evidence: context.evidence(), veto: context.veto() }
    }

    /// Whether a sentence, or the start of one, names only what the change has, fits its facts, and quotes no
    /// private value.
    pub fn allow(&self, sentence: &str, finished: bool, is_common: impl Fn(&str) -> bool) -> bool {
        let whole = if finished { sentence } else { sentence.rsplit_once(' ').unwrap_or_default().0 };
        // The opening verb does not count as quoting a value, even if some value has that word.
        let claim =
            whole.split_once(' ').filter(|(verb, _)| is_one_of(verb, VERBS)).map_or(whole, |(_, rest)| rest);
        // Whatever the user typed is theirs to say.
        let is_vetoed = || {
            self.context.typed.is_empty()
                && self.context.request.is_none()
                && self.veto.objection(sentence, finished).is_some()
        };
        self.evidence.supports(sentence, finished)
            && !is_vetoed()
            && (is_one_of(claim, VERBS) || !self.context.quotes_private(claim, is_common))
    }
}

impl DraftContext {
    /// Whether a model that knows all its words could draft this sentence.
    pub fn allows(&self, sentence: &str) -> bool {
        Claims::new(self).allow(sentence, true, |_| true)
    }
}

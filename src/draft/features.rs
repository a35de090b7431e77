//! What the ranker knows of each candidate. Each number is scaled to be about one in size.

use rustc_hash::FxHashSet;

use super::DraftContext;
use super::edit_counts::{EditCounts, roots};
use super::search::{Candidate, Outcome};
use crate::change::file_type::Role;
use crate::change::text::{is_one_of, rouge_l, subwords, words};
use crate::change::{Change, split_path};
use crate::message::subject::split_prefix;
use crate::model::ranker::{Features, Verdict, softmax};

/// Flattens the scores: the model is surer of its favourite than it should be.
const TEMPERATURE: f32 = 2.0;
const SMALL_WORDS: &str = "the for and with from when into not its instead";

/// The roots of the words in each part of a change.
struct ChangeRoots {
    all: FxHashSet<String>,
    /// Of the most important file.
    lead: FxHashSet<String>,
    /// Of that file's name, and of the definitions that its hunks are in.
    places: FxHashSet<String>,
    /// Of the first three main facts.
    facts: FxHashSet<String>,
}

impl ChangeRoots {
    fn of(change: &Change) -> Self {
        let lead = change.files.first();
        let places = lead.iter().flat_map(|file| {
            file.hunks.iter().map(|hunk| hunk.definition.as_str()).chain([split_path(&file.path).1])
        });
        let facts: Vec<String> = change.main_facts().iter().take(3).map(ToString::to_string).collect();
        Self {
            all: change.texts().flat_map(roots).collect(),
            lead: lead.iter().flat_map(|file| file.texts()).flat_map(roots).collect(),
            places: places.flat_map(roots).collect(),
            facts: facts.iter().flat_map(|fact| roots(fact)).collect(),
        }
    }
}

/// The share of the changed lines that were added.
fn added_share(change: &Change) -> f32 {
    let added: usize = change.hunks().map(|hunk| hunk.added.len()).sum();
    let removed: usize = change.hunks().map(|hunk| hunk.removed.len()).sum();
    added as f32 / (added + removed).max(1) as f32
}

/// The features of each of the outcome's candidates, in their order. A manifest stores weights by these names.
pub fn of(outcome: &Outcome, context: &DraftContext) -> Vec<Features> {
    let change = &context.change;
    let (counts, known) = (EditCounts::of(change), ChangeRoots::of(change));
    let (lead, added_share) = (change.files.first(), added_share(change));

    let sentences: Vec<Vec<String>> =
        outcome.found.iter().map(|one| words(split_prefix(&one.text).1)).collect();
    let probabilities = softmax(outcome.found.iter().map(|one| one.score / TEMPERATURE));
    let best = outcome.found.iter().map(|one| one.likelihood.total).fold(f32::MIN, f32::max);
    let features = |(one, ours): (&Candidate, &Vec<String>)| {
        let sentence = split_prefix(&one.text).1;
        let (verb, rest) = sentence.split_once(' ').unwrap_or((sentence, ""));
        let said: Vec<String> =
            rest.split(' ').filter(|word| !is_one_of(word, SMALL_WORDS)).flat_map(roots).collect();
        let count = |test: &dyn Fn(&String) -> bool| said.iter().filter(|root| test(root)).count() as f32;
        let share = |test: &dyn Fn(&String) -> bool| count(test) / said.len().max(1) as f32;
        let is_verb = |list: &str| f32::from(is_one_of(verb, list));
        let has = |list: &str| f32::from(ours.iter().skip(1).any(|word| is_one_of(word, list)));
        let gain = |root: &String| counts.gain_of_root(root).unwrap_or(0);
        // The mean over all candidates, each weighted by its probability.
        let agreement = |test: &dyn Fn(&Vec<String>) -> f32| {
            sentences
                .iter()
                .zip(&probabilities)
                .map(|(theirs, probability)| probability * test(theirs))
                .sum::<f32>()
        };
        let likelihood = one.likelihood;
        let expects =
            |verdict: Verdict| one.verdicts[verdict as usize] - one.verdicts[Verdict::Edit as usize];
        vec![
            ("bias", 1.0),
            ("log_likelihood", likelihood.total / 5.0),
            ("log_likelihood_per_token", likelihood.total / likelihood.tokens.max(1) as f32),
            ("least_likely_token", likelihood.least / 2.0),
            ("best_log_likelihood", best / 5.0),
            ("expects_keep", expects(Verdict::Keep)),
            ("expects_vague", expects(Verdict::Vague)),
            ("expects_false", expects(Verdict::False)),
            ("agreement", 2.0 * agreement(&|theirs| rouge_l(ours, theirs))),
            ("verb_agreement", agreement(&|theirs| f32::from(theirs.first() == ours.first()))),
            ("token_mass", 2.0 * outcome.token_mass.of_words(ours) / ours.len().max(1) as f32),
            ("words", (ours.len().max(1) as f32).ln()),
            ("is_short", f32::from(said.len() <= 2)),
            ("repeated_roots", (said.len() - FxHashSet::from_iter(&said).len()) as f32),
            ("identifiers", rest.split(' ').filter(|word| subwords(word).count() > 1).count().min(3) as f32),
            ("changed_roots", count(&|root| gain(root) != 0).min(5.0) / 2.0),
            ("absent_roots", count(&|root| !known.all.contains(root)).min(3.0)),
            ("share_in_lead_file", share(&|root| known.lead.contains(root))),
            ("share_in_facts", share(&|root| known.facts.contains(root))),
            ("share_of_places", share(&|root| known.places.contains(root))),
            ("adds", is_verb("add")),
            ("adds_by_added_share", is_verb("add") * added_share),
            ("removes", is_verb("remove drop delete stop")),
            ("removes_by_added_share", is_verb("remove drop delete stop") * added_share),
            ("replaces", is_verb("replace rename switch").max(has("instead"))),
            ("moves", is_verb("move extract split inline")),
            ("updates", is_verb("update improve refactor rework tidy simplify clean adjust")),
            ("fixes", is_verb("fix")),
            ("documents", is_verb("document clarify explain mention describe note")),
            ("bumps", is_verb("bump upgrade pin")),
            ("has_and", has("and")),
            ("has_condition", has("when if only before after without")),
            (
                "names_tests_beside_code",
                has("test tests spec specs") * f32::from(lead.is_some_and(|file| file.role() != Role::Test)),
            ),
            ("lead_is_code", f32::from(lead.is_some_and(|file| file.role() == Role::Code))),
            ("lines", (1.0 + change.lines() as f32).ln() / 2.0),
            ("files", (change.file_count().max(1) as f32).ln()),
            ("added_share", added_share),
        ]
    };
    outcome.found.iter().zip(&sentences).map(features).collect()
}

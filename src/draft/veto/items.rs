//! Checks claims that something was added or removed.

use super::Veto;
use super::sentence::Sentence;
use crate::change::Status;
use crate::change::facts::{Fact, ItemKind, Shift};
use crate::change::text::{has_name, is_one_of, subwords};
use crate::draft::edit_counts::roots;

const ADDS: &str = "add adds added adding introduce create";
const REMOVES: &str = "remove removes removed removing delete deleted drop dropped";
/// After a name, these say what it is, so that the phrase is still about the name.
const KINDS: &str = "function method class parameter param argument option field flag property constant variable helper type \
    dependency import attribute setting table column";

impl Veto<'_> {
    pub(super) fn reverses_an_item(&self, sentence: &Sentence) -> bool {
        let mut verbs = (0..sentence.words.len()).filter(|&at| at == 0 || sentence.words[at - 1] == "and");
        verbs.any(|at| self.is_false_clause(sentence, at))
    }

    /// For the clause whose verb is word `at`.
    fn is_false_clause(&self, sentence: &Sentence, at: usize) -> bool {
        let shift = match sentence.words[at] {
            verb if is_one_of(verb, ADDS) => Shift::Added,
            verb if is_one_of(verb, REMOVES) => Shift::Removed,
            _ => return false,
        };
        let Some(phrase) = sentence.phrase(at + 1) else {
            return at == 0 && shift == Shift::Added && !self.counts.has_any(shift);
        };
        // "Remove listeners when done" tells what the program does, and not what the edit does.
        let tells_behaviour = sentence.find(at + 1, "when once before after if on by while").is_some();
        let can_judge = shift == Shift::Added || (sentence.is_whole && !tells_behaviour);
        can_judge && self.contradicts(phrase, shift)
    }

    /// Whether the thing in `phrase` was not added, or not removed, as `claimed`.
    fn contradicts(&self, phrase: &[&str], claimed: Shift) -> bool {
        let is_only_fact = self.facts.len() == 1 && self.change.is_explained();
        let mut has_opposite_fact = false;
        for fact in &self.facts {
            let Fact::Item { shift, kind, name, .. } = fact else { continue };
            let is_named = phrase.contains(&name.as_str());
            let is_schema = matches!(kind, ItemKind::Table | ItemKind::Column | ItemKind::Index);
            if *shift == claimed && (is_named || is_schema) {
                return false;
            }
            has_opposite_fact |= *shift != claimed && (is_named || is_only_fact);
        }
        has_opposite_fact
            || named_definition(phrase).is_some_and(|name| self.definition_stayed(name, claimed))
            || named_identifier(phrase).is_some_and(|name| self.counts.never_shifts(name, claimed))
            || self.words_go_the_other_way(phrase, claimed)
            || !self.counts.has_any(claimed)
    }

    fn definition_stayed(&self, name: &str, claimed: Shift) -> bool {
        let is_shown = || self.change.texts().any(|text| has_name(text, name));
        self.counts.gain_of_root(&roots(name).collect::<String>()) == Some(0)
            || (is_shown() && self.counts.never_shifts(name, claimed))
    }

    /// Whether some word of the phrase shifts against the claim, and none with it.
    fn words_go_the_other_way(&self, phrase: &[&str], claimed: Shift) -> bool {
        // A word of a modified file's path may only say where the change is.
        let modified = || self.change.files.iter().filter(|file| file.status == Status::Modified);
        let is_place = |root: &String| modified().any(|file| roots(&file.path).any(|own| own == *root));
        let said = phrase.iter().flat_map(|word| roots(word)).filter(|root| !is_place(root));
        let gains = said.filter_map(|root| self.counts.gain_of_root(&root));
        let gains: Vec<i32> = gains.map(|gain| claimed.pick(gain, -gain)).collect();
        gains.iter().all(|&gain| gain <= 0) && gains.iter().any(|&gain| gain < 0)
    }
}

/// The name in "parse function" or "class Ledger".
fn named_definition<'a>(phrase: &[&'a str]) -> Option<&'a str> {
    match phrase {
        [kind, name] | [name, kind] if is_one_of(kind, "function method class") => Some(name),
        _ => None,
    }
}

/// An identifier of several words that the phrase is about, as in "unused max_rows parameter".
fn named_identifier<'a>(phrase: &[&'a str]) -> Option<&'a str> {
    let is_identifier = |word: &str| subwords(word).count() > 1 && !word.contains('-');
    let ends_phrase = |at: usize| phrase[at + 1..].iter().all(|word| is_one_of(word, KINDS));
    (0..phrase.len()).find(|&at| is_identifier(phrase[at]) && ends_phrase(at)).map(|at| phrase[at])
}

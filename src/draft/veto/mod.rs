//! Refuses a subject that contradicts the facts or the edits. It cannot prove a subject true, so a
//! claim that the change neither supports nor contradicts passes.

mod directions;
mod items;
mod layout;
mod replacements;
mod sentence;

use rustc_hash::FxHashSet;

use super::edit_counts::{EditCounts, roots};
use crate::change::Change;
use crate::change::facts::Fact;
use layout::{COMMENT_WORDS, LAYOUT_WORDS};
use sentence::Sentence;

/// Words that suit any change, so that sharing them with an earlier subject is no borrowing.
const GENERAL_WORDS: &str = "add remove fix update use test tests support missing unused new when with from for the and not \
    into instead docs documentation dependency dependencies version error errors handling check option method function class \
    type types file files code config name names default bump typo comment comments only all more before after than via \
    release changelog readme workflow link links page message example helper import imports its are without deprecated build \
    minimum maximum development directory entry section reference api same";

pub struct Veto<'a> {
    change: &'a Change,
    facts: Vec<&'a Fact>,
    counts: EditCounts<'a>,
    /// The roots of words that related earlier subjects have and this change does not.
    foreign: FxHashSet<String>,
}

type Check<'a> = fn(&Veto<'a>, &Sentence) -> bool;

impl<'a> Veto<'a> {
    /// `said` is what the user wrote about the change.
    pub fn new<'b>(
        change: &'a Change,
        related: impl Iterator<Item = &'b str>,
        said: impl Iterator<Item = &'b str>,
    ) -> Self {
        let counts = EditCounts::of(change);
        let mut own: FxHashSet<String> = said.flat_map(roots).collect();
        if change.is_explained() {
            // The facts are the whole change, so the words of the lines around it do not count.
            own.extend(change.files.iter().flat_map(|file| roots(&file.path)));
            for fact in change.facts() {
                own.extend(roots(&fact.to_string()));
            }
        } else {
            own.extend(change.texts().flat_map(roots));
        }
        own.extend(change.hunks().flat_map(|hunk| roots(&hunk.definition)));
        own.extend([GENERAL_WORDS, LAYOUT_WORDS, COMMENT_WORDS].into_iter().flat_map(roots));
        let foreign =
            related.flat_map(roots).filter(|root| !own.contains(root) && !counts.has_root(root)).collect();
        Self { change, facts: change.facts(), counts, foreign }
    }

    /// Why a sentence is false, if it is. Until it is `finished`, its last word may still grow.
    pub fn objection(&self, sentence: &str, finished: bool) -> Option<&'static str> {
        let sentence = Sentence::parse(sentence, finished)?;
        let checks: [(Check<'a>, &str); 6] = [
            (Self::reverses_an_item, "what it adds or removes"),
            (Self::reverses_a_direction, "a direction"),
            (Self::misstates_a_replacement, "a replacement"),
            (Self::invents_a_typo, "a typo"),
            (Self::mistakes_layout, "layout or behaviour"),
            (Self::borrows, "an earlier subject's words"),
        ];
        checks.iter().find(|(check, _)| check(self, &sentence)).map(|(_, reason)| *reason)
    }

    /// Whether the sentence copies words from a past subject that have nothing to do with this change.
    fn borrows(&self, sentence: &Sentence) -> bool {
        let foreign = |word: &&&str| roots(word).any(|root| self.foreign.contains(&root));
        // A change of only values or definitions needs no word that it lacks, so one such word is too many.
        let is_plain = self.change.is_explained()
            && self
                .facts
                .iter()
                .all(|fact| matches!(fact, Fact::Number { .. } | Fact::Switch { .. } | Fact::Item { .. }));
        sentence.words[1..].iter().filter(foreign).count() >= if is_plain { 1 } else { 2 }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::change::edited;
    use crate::change::facts::{Cosmetic, Direction};
    use crate::change::text::arbitrary;

    fn refuses(change: &Change, sentence: &str) -> bool {
        Veto::new(change, ["Paint the barn roof"].into_iter(), [].into_iter())
            .objection(sentence, true)
            .is_some()
    }

    #[test]
    fn a_subject_must_agree_with_the_edits() {
        let change = edited("pen.py", "pour_corn(hens)\nlog(spill)", "pour_oats(hens)");
        for sentence in
            ["Use pour_oats instead of pour_corn", "Replace corn with oats", "Remove spill log", "Feed oats"]
        {
            assert!(!refuses(&change, sentence), "{sentence}");
        }
        for sentence in [
            "Use pour_corn instead of pour_oats",
            "Rename pour_oats to pour_corn",
            "Switch from oats to corn",
            "Add spill log",
            "Remove pour_oats",
            "Add hens function",
            "Fix typo",
            "Repair the barn roof",
        ] {
            assert!(refuses(&change, sentence), "{sentence}");
        }
        assert!(!refuses(&edited("a.py", "f(hens)", "f(hen)"), "Rename hens to hen"));
        assert!(!refuses(&edited("a.md", "the hnes", "the hens"), "Fix typo"));
    }

    #[test]
    fn a_subject_must_agree_with_the_facts() {
        let lowered = Fact::Number { key: "timeout".into(), values: None, direction: Some(Direction::Down) };
        let denied = Fact::Switch { key: "disable_cache".into(), is_on: true };
        for (fact, right, wrong) in [
            (lowered, "Reduce the timeout", "Bump the timeout"),
            (denied, "Turn the cache off", "Enable caching"),
            (Fact::Cosmetic(Cosmetic::Indentation), "Fix indentation", "Fix the timeout"),
        ] {
            let mut change = edited("a.py", "a", "b");
            change.files[0].facts.push(fact);
            assert!(!refuses(&change, right) && refuses(&change, wrong), "{right}");
        }
    }

    #[test]
    fn no_sentence_is_refused_before_its_first_word_has_ended() {
        for seed in 0..500 {
            let change = edited("a.py", &arbitrary(seed), &arbitrary(seed + 1));
            let veto = Veto::new(&change, [].into_iter(), [].into_iter());
            veto.objection(&format!("Replace {} with {}", arbitrary(seed + 2), arbitrary(seed + 3)), true);
            assert_eq!(veto.objection(&arbitrary(seed + 2).replace(' ', ""), false), None);
        }
    }
}

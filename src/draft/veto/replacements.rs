//! Checks claims that one thing took the place of another, or that a typo was fixed.

use super::Veto;
use super::sentence::Sentence;
use crate::change::facts::Fact;
use crate::change::text::has_name;

/// Verbs that go on with "from A to B".
const FROM_TO_VERBS: &str =
    "change switch rename migrate bump update upgrade downgrade raise lower increase decrease reduce";

/// The phrases for what was replaced, and for what replaced it.
struct Claim<'a> {
    old: &'a [&'a str],
    new: &'a [&'a str],
}

impl<'a> Claim<'a> {
    fn of(sentence: &'a Sentence<'a>) -> Option<Self> {
        let between = |start: usize, link: &str| {
            Some(Self {
                old: sentence.phrase(start)?,
                new: sentence.phrase(sentence.find(start, link)? + 1)?,
            })
        };
        if sentence.starts_with(FROM_TO_VERBS)
            && let Some(from) = sentence.find(1, "from")
        {
            between(from + 1, "to")
        } else if sentence.starts_with("rename renamed") {
            between(1, "to")
        } else if sentence.starts_with("replace replaced") {
            between(1, "with by")
        } else {
            let instead = sentence.find(1, "instead")?;
            Some(Self { old: sentence.phrase(instead + 2)?, new: sentence.phrase_before(instead) })
        }
    }

    fn states(&self, fact: &Fact) -> bool {
        let (Fact::Renamed { old, new } | Fact::Replaced { old, new, .. }) = fact else { return false };
        let has = |phrase: &[&str], name: &str| phrase.iter().any(|word| has_name(word, name));
        has(self.old, old) && has(self.new, new)
    }
}

impl Veto<'_> {
    pub(super) fn misstates_a_replacement(&self, sentence: &Sentence) -> bool {
        if sentence.is_whole
            && sentence.starts_with("rename renamed replace replaced")
            && !self.counts.has_both_sides()
        {
            return true;
        }
        let Some(claim) = Claim::of(sentence) else { return false };
        let is_fact = self.facts.iter().any(|fact| claim.states(fact));
        claim.old == claim.new || !(is_fact || self.counts.may_have_replaced(claim.old, claim.new))
    }

    pub(super) fn invents_a_typo(&self, sentence: &Sentence) -> bool {
        sentence.find(0, "typo typos spelling misspelling misspelled").is_some()
            && !self.counts.has_respelling()
    }
}

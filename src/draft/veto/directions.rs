//! Checks claims that something was raised or lowered, switched on or off, or exposed or hidden.

use rustc_hash::FxHashSet;

use super::Veto;
use super::sentence::Sentence;
use crate::change::facts::{Direction, Fact, Shift, switched};
use crate::change::text::is_one_of;
use crate::draft::edit_counts::roots;

const RAISES: &str = "bump bumped upgrade upgraded increase increased raise raised extend enlarge lengthen";
const LOWERS: &str = "lower lowered decrease decreased reduce reduced downgrade downgraded shorten shrink";
const ENABLES: &str = "enable enabled re-enable reenable activate uncomment unskip";
const DISABLES: &str = "disable disabled deactivate skip comment";

/// Which way a sentence says that things went. Each is `None` if it does not say.
struct Claims {
    raises: Option<bool>,
    enables: Option<bool>,
    exposes: Option<bool>,
}

/// A fact beside the claim of its kind.
struct Comparison {
    /// What the fact is about.
    name: String,
    agrees: bool,
}

impl Veto<'_> {
    /// Whether the sentence speaks of some facts, and has the direction of all of them wrong.
    pub(super) fn reverses_a_direction(&self, sentence: &Sentence) -> bool {
        let claims = Claims::of(sentence);
        let said: FxHashSet<String> = sentence.words[1..].iter().flat_map(|word| roots(word)).collect();
        // Where the facts are the whole change, the sentence can be about nothing else.
        let is_meant = |one: &Comparison| {
            roots(&one.name).any(|root| said.contains(&root)) || self.change.is_explained()
        };
        let meant: Vec<Comparison> =
            self.facts.iter().filter_map(|fact| claims.compare(fact, sentence)).filter(is_meant).collect();
        !meant.is_empty() && meant.iter().all(|one| !one.agrees)
    }
}

impl Claims {
    fn of(sentence: &Sentence) -> Self {
        let either = |yes: bool, no: bool| (yes || no).then_some(yes);
        let turns = |way: &str| sentence.starts_with("turn") && sentence.words.contains(&way);
        let visibility = sentence.words.iter().find(|word| is_one_of(word, "public private expose hide"));
        Self {
            raises: either(sentence.starts_with(RAISES), sentence.starts_with(LOWERS)),
            enables: either(
                sentence.starts_with(ENABLES) || turns("on"),
                sentence.starts_with(DISABLES) || turns("off"),
            ),
            exposes: visibility.map(|word| is_one_of(word, "public expose")),
        }
    }

    /// `None` if the fact has no direction, or the sentence claims none of its kind.
    fn compare(&self, fact: &Fact, sentence: &Sentence) -> Option<Comparison> {
        let is_up = |direction: Direction| direction == Direction::Up;
        let (name, agrees) = match fact {
            Fact::Number { key, direction, .. } => (key.clone(), self.raises? == is_up((*direction)?)),
            Fact::Version { name, direction, .. } => {
                (name.clone().unwrap_or("version".into()), self.raises? == is_up((*direction)?))
            }
            Fact::Switch { key, is_on } => {
                let (feature, is_on) = switched(key, *is_on)?;
                // "Enable disable_cache" names the key, and not what it turns off.
                if feature != *key && sentence.words.contains(&key.as_str()) {
                    return None;
                }
                (feature, self.enables? == is_on)
            }
            Fact::Skip { shift, test: name } | Fact::CommentedOut { shift, name } => {
                (name.clone(), self.enables? == (*shift == Shift::Removed))
            }
            Fact::Visibility { name, direction, .. } => (name.clone(), self.exposes? == is_up(*direction)),
            _ => return None,
        };
        Some(Comparison { name, agrees })
    }
}

//! Refuses a subject that contradicts the facts or the edits. It cannot prove a subject true, so where
//! the change is silent it lets the subject pass.

use rustc_hash::FxHashSet;

use super::edit_counts::{EditCounts, roots};
use crate::change::facts::{Cosmetic, Direction, Fact, ItemKind, Shift, switched};
use crate::change::text::{has_name, is_one_of, subwords};
use crate::change::{Change, Content, Status};

const ADDS: &str = "add adds added adding introduce create";
const REMOVES: &str = "remove removes removed removing delete deleted drop dropped";
const RAISES: &str = "bump bumped upgrade upgraded increase increased raise raised extend enlarge lengthen";
const LOWERS: &str = "lower lowered decrease decreased reduce reduced downgrade downgraded shorten shrink";
const ENABLES: &str = "enable enabled re-enable reenable activate uncomment unskip";
const DISABLES: &str = "disable disabled deactivate skip comment";
/// A phrase ends before one of these.
const LINKS: &str =
    "to from in for on of with when and as into by at that if after before instead via so but or than using";
/// After a name, these say what it is, so that the phrase is still about the name.
const KINDS: &str = "function method class parameter param argument option field flag property constant variable helper type \
    dependency import attribute setting table column";
const LAYOUT_WORDS: &str = "format reformat formatting whitespace space spaces spacing indent reindent indentation style \
    newline blank wrap rewrap quotes import imports order lint prettier align \
    table comma semicolon semicolons mark";
const COMMENT_WORDS: &str = "comment comments doc docs document documentation docstring docstrings javadoc typo typos note \
    explain clarify todo link links copyright license licence spelling wording describe description mention example examples \
    grammar reword correct header annotation suppress silence ignore lint deprecate mark type types warning tag directive pragma pragmas notes jsdoc todos";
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

/// A sentence's words without the marks around them. Until it `is_whole`, more may follow.
struct Sentence<'a> {
    words: Vec<&'a str>,
    is_whole: bool,
}

impl<'a> Sentence<'a> {
    /// The words from `start` to the next link, once that has been written.
    fn phrase(&self, start: usize) -> Option<&[&'a str]> {
        let rest = self.words.get(start..)?;
        let end =
            rest.iter().position(|word| is_one_of(word, LINKS)).or(self.is_whole.then_some(rest.len()))?;
        Some(&rest[..end]).filter(|phrase| !phrase.is_empty())
    }

    /// The words from the last link or the verb up to `end`.
    fn phrase_before(&self, end: usize) -> &[&'a str] {
        let start =
            self.words[..end].iter().rposition(|word| is_one_of(word, LINKS)).map_or(1, |link| link + 1);
        self.words.get(start..end).unwrap_or_default()
    }

    fn find(&self, start: usize, words: &str) -> Option<usize> {
        (start..self.words.len()).find(|&at| is_one_of(self.words[at], words))
    }
}

impl<'a> Veto<'a> {
    /// `said` is what the user wrote about the change.
    pub fn new<'b>(
        change: &'a Change,
        related: impl Iterator<Item = &'b str>,
        said: impl Iterator<Item = &'b str>,
    ) -> Self {
        let counts = EditCounts::of(change);
        let mut own: FxHashSet<String> = said.flat_map(roots).collect();
        match change.is_explained() {
            // The lines around such a change are known to be no part of it.
            true => {
                own.extend(change.files.iter().flat_map(|file| roots(&file.path)).chain(
                    change.facts().iter().flat_map(|fact| roots(&fact.to_string()).collect::<Vec<_>>()),
                ))
            }
            false => own.extend(change.texts().flat_map(roots)),
        }
        own.extend(
            change
                .files
                .iter()
                .flat_map(|file| &file.hunks)
                .flat_map(|hunk| roots(&hunk.definition))
                .chain([GENERAL_WORDS, LAYOUT_WORDS, COMMENT_WORDS].into_iter().flat_map(roots)),
        );
        let foreign =
            related.flat_map(roots).filter(|root| !own.contains(root) && !counts.has_root(root)).collect();
        Self { change, facts: change.facts(), counts, foreign }
    }

    /// Why a sentence is false, if it is. Until it is `finished`, its last word may still grow.
    pub fn objection(&self, sentence: &str, finished: bool) -> Option<&'static str> {
        let whole = if finished { sentence } else { sentence.rsplit_once(' ')?.0 };
        let trimmed = whole
            .split(' ')
            .map(|word| word.trim_matches(['`', '"', '\'', ',', '(', ')', ':', ';']).trim_end_matches('.'));
        let sentence =
            Sentence { words: trimmed.filter(|word| !word.is_empty()).collect(), is_whole: finished };
        let checks: [(Check<'a>, &str); 6] = [
            (Self::reverses_an_item, "what it adds or removes"),
            (Self::reverses_a_direction, "a direction"),
            (Self::misstates_a_replacement, "a replacement"),
            (Self::invents_a_typo, "a typo"),
            (Self::mistakes_layout, "layout or behaviour"),
            (Self::borrows, "an earlier subject's words"),
        ];
        sentence.words.first()?;
        checks.iter().find(|(check, _)| check(self, &sentence)).map(|(_, reason)| *reason)
    }

    fn reverses_an_item(&self, sentence: &Sentence) -> bool {
        let verbs = (0..sentence.words.len()).filter(|&at| at == 0 || sentence.words[at - 1] == "and");
        verbs.into_iter().any(|at| {
            let shift = match sentence.words[at] {
                verb if is_one_of(verb, ADDS) => Shift::Added,
                verb if is_one_of(verb, REMOVES) => Shift::Removed,
                _ => return false,
            };
            let Some(phrase) = sentence.phrase(at + 1) else {
                return at == 0 && shift == Shift::Added && !self.counts.has_any(shift);
            };
            // "Remove listeners when done" tells what the program does, and not what the edit does.
            let is_behaviour = sentence.find(at + 1, "when once before after if on by while").is_some();
            (sentence.is_whole || shift == Shift::Added)
                && !(is_behaviour && shift == Shift::Removed)
                && self.is_unmoved(phrase, shift)
        })
    }

    /// Whether the thing in `phrase` did not come, or go, as `shift` says.
    fn is_unmoved(&self, phrase: &[&str], shift: Shift) -> bool {
        let named = |way: bool| {
            self.facts.iter().any(|fact| matches!(fact, Fact::Item { shift: theirs, name, .. } if (*theirs == shift) == way && (phrase.contains(&name.as_str()) || !way && self.change.is_explained() && self.facts.len() == 1)))
        };
        let has_fact = self.facts.iter().any(|fact| matches!(fact, Fact::Item { shift: theirs, kind: ItemKind::Table | ItemKind::Column | ItemKind::Index, .. } if *theirs == shift));
        if named(true) || has_fact {
            return false;
        }
        let is_about_name = |at: usize| phrase[at + 1..].iter().all(|word| is_one_of(word, KINDS));
        let name = (0..phrase.len())
            .find(|&at| subwords(phrase[at]).count() > 1 && !phrase[at].contains('-') && is_about_name(at));
        let gains: Vec<i32> =
            phrase
                .iter()
                .flat_map(|word| roots(word))
                .filter(|root| {
                    !self.change.files.iter().any(|file| {
                        file.status == Status::Modified && roots(&file.path).any(|own| own == *root)
                    })
                })
                .filter_map(|root| self.counts.gain_of_root(&root))
                .map(|gain| shift.pick(gain, -gain))
                .collect();
        let defined = match phrase {
            [kind, name] | [name, kind] if is_one_of(kind, "function method class") => Some(name),
            _ => None,
        };
        named(false)
            || defined.is_some_and(|name| {
                self.counts.gain_of_root(&roots(name).collect::<String>()) == Some(0)
                    || self.change.texts().any(|text| has_name(text, name))
                        && self.counts.is_only_against(name, shift)
            })
            || name.is_some_and(|at| self.counts.is_only_against(phrase[at], shift))
            || (gains.iter().all(|&gain| gain <= 0) && gains.iter().any(|&gain| gain < 0))
            || !self.counts.has_any(shift)
    }

    fn reverses_a_direction(&self, sentence: &Sentence) -> bool {
        let (verb, said) = (
            sentence.words[0],
            FxHashSet::from_iter(sentence.words[1..].iter().flat_map(|word| roots(word))),
        );
        let turns = |word: &str| verb.eq_ignore_ascii_case("turn") && sentence.words.contains(&word);
        let amount = (is_one_of(verb, RAISES) || is_one_of(verb, LOWERS)).then(|| is_one_of(verb, RAISES));
        let is_on = is_one_of(verb, ENABLES) || turns("on");
        let switch = (is_on || is_one_of(verb, DISABLES) || turns("off")).then_some(is_on);
        let openness = sentence
            .words
            .iter()
            .find(|word| is_one_of(word, "public private expose hide"))
            .map(|word| is_one_of(word, "public expose"));
        // For each fact of the sentence's kind: whether the sentence names it, and whether they agree.
        let verdicts = self.facts.iter().filter_map(|fact| {
            let (name, agrees) = match fact {
                Fact::Number { key, direction, .. } => {
                    (key.clone(), amount? == ((*direction)? == Direction::Up))
                }
                Fact::Version { name, direction, .. } => {
                    (name.clone().unwrap_or("version".into()), amount? == ((*direction)? == Direction::Up))
                }
                Fact::Switch { key, is_on } => {
                    let (feature, is_on) = switched(key, *is_on)?;
                    // "Enable disable_cache" names the key, and not what it turns off.
                    (!sentence.words.contains(&key.as_str()) || feature == *key).then_some(())?;
                    (feature, switch? == is_on)
                }
                Fact::Skip { shift, test: name } | Fact::CommentedOut { shift, name } => {
                    (name.clone(), switch? == (*shift == Shift::Removed))
                }
                Fact::Visibility { name, direction, .. } => {
                    (name.clone(), openness? == (*direction == Direction::Up))
                }
                _ => return None,
            };
            Some((roots(&name).any(|root| said.contains(&root)) || self.change.is_explained(), agrees))
        });
        let agreements: Vec<bool> =
            verdicts.filter(|(is_named, _)| *is_named).map(|(_, agrees)| agrees).collect();
        !agreements.is_empty() && !agreements.contains(&true)
    }

    fn misstates_a_replacement(&self, sentence: &Sentence) -> bool {
        let verb = sentence.words[0];
        let between = |old: usize, link: &str| {
            Some((sentence.phrase(old)?, sentence.phrase(sentence.find(old, link)? + 1)?))
        };
        let instead = sentence
            .find(1, "instead")
            .and_then(|at| Some((sentence.phrase(at + 2)?, sentence.phrase_before(at))));
        let from = sentence.find(1, "from").filter(|_| is_one_of(verb, "change switch rename migrate bump update upgrade downgrade raise lower increase decrease reduce"));
        let claim = match from {
            Some(from) => between(from + 1, "to"),
            None if is_one_of(verb, "rename renamed") => between(1, "to"),
            None if is_one_of(verb, "replace replaced") => between(1, "with by"),
            None => instead,
        };
        let denies_rename = sentence.is_whole
            && is_one_of(verb, "rename renamed replace replaced")
            && !(self.counts.has_any(Shift::Added) && self.counts.has_any(Shift::Removed));
        let is_fact = |before: &[&str], after: &[&str]| {
            let has = |phrase: &[&str], text: &str| phrase.iter().any(|word| has_name(word, text));
            self.facts.iter().any(|fact| matches!(fact, Fact::Renamed { old, new } | Fact::Replaced { old, new, .. } if has(before, old) && has(after, new)))
        };
        denies_rename
            || claim.is_some_and(|(old, new)| {
                old == new || !(is_fact(old, new) || self.counts.may_have_replaced(old, new))
            })
    }

    fn invents_a_typo(&self, sentence: &Sentence) -> bool {
        sentence.find(0, "typo typos spelling misspelling misspelled").is_some()
            && !self.counts.has_respelling()
    }

    /// A change of layout or of comments alone has no other subject, and no other change has that one.
    fn mistakes_layout(&self, sentence: &Sentence) -> bool {
        let kinds = self.change.files.iter().filter(|file| file.content != Content::Generated).map(|file| {
            file.facts
                .iter()
                .find_map(|fact| if let Fact::Cosmetic(kind) = fact { Some(*kind) } else { None })
        });
        let says = |words: &str| {
            sentence.words.iter().flat_map(|word| word.split('-')).any(|word| is_one_of(word, words))
        };
        match kinds.collect::<Option<Vec<Cosmetic>>>().filter(|kinds| !kinds.is_empty()) {
            Some(kinds) if kinds.contains(&Cosmetic::Comments) => {
                sentence.is_whole && !says(COMMENT_WORDS) && !says(LAYOUT_WORDS)
            }
            Some(kinds) => {
                let reorders = is_one_of(sentence.words[0], "sort reorder move")
                    && !kinds.contains(&Cosmetic::ImportOrder);
                reorders
                    || is_one_of(sentence.words[0], "replace rename")
                    || (sentence.is_whole
                        && !says(LAYOUT_WORDS)
                        && !kinds.iter().any(|kind| says(own_words(*kind))))
            }
            None => {
                is_one_of(sentence.words[0], "reformat reindent")
                    && self.change.is_explained()
                    && !self.facts.is_empty()
                    && !self.facts.iter().any(|fact| fact.is_cosmetic())
            }
        }
    }

    fn borrows(&self, sentence: &Sentence) -> bool {
        let foreign = |word: &&&str| roots(word).any(|root| self.foreign.contains(&root));
        // Where a value or a definition is all there is, nothing can be inferred that it does not name.
        let is_plain = self.change.is_explained()
            && self
                .facts
                .iter()
                .all(|fact| matches!(fact, Fact::Number { .. } | Fact::Switch { .. } | Fact::Item { .. }));
        sentence.words[1..].iter().filter(foreign).count() >= if is_plain { 1 } else { 2 }
    }
}

/// The words that tell of one kind of layout, and would be false of the others.
fn own_words(kind: Cosmetic) -> &'static str {
    match kind {
        Cosmetic::LineEndings { .. } => "endings crlf lf",
        Cosmetic::NotebookOutputs { .. } => "output outputs run rerun",
        Cosmetic::Formatting => "line lines",
        _ => "",
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::change::edited;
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

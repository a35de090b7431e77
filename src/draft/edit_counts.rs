//! Which words a change gains and which it loses, for the veto.

use rustc_hash::FxHashMap;

use crate::change::facts::Shift;
use crate::change::text::{count_name, has_name, names, subwords};
use crate::change::{Change, Content, Status};

/// How many of a hunk's lost words, and of its gained ones, are compared for a respelling.
const WORDS_COMPARED: usize = 60;

/// A hunk with more words than this on both sides is assumed to have a respelling.
const WORDS_SEARCHED: usize = 600;
/// A file with this many changed lines may have been cut: `git::hunks` keeps no more of one side of a hunk.
const LINES_KEPT: usize = 120;
/// A diff may show a replacement as a removal and a later addition, so this many edits in a row count as one.
const NEIGHBOURS: usize = 3;

/// The removed and the added lines of one hunk, or the old and the new path of one file.
struct Edit<'a> {
    old: Vec<&'a str>,
    new: Vec<&'a str>,
}

pub struct EditCounts<'a> {
    edits: Vec<Edit<'a>>,
    /// How much more often each root is added than removed.
    gains: FxHashMap<String, i32>,
    /// False where a limit has cut the change, so that anything may be in the rest.
    is_complete: bool,
}

/// The words of a text without their endings, so that "caching" matches `cache_size`.
pub fn roots(text: &str) -> impl Iterator<Item = String> {
    subwords(text).filter(|word| word.len() > 2 || word.contains(|c: char| c.is_ascii_digit())).map(|word| {
        let word = word.to_lowercase();
        let root = ["ing", "ies", "ed", "es", "s", "e", "y"]
            .iter()
            .find_map(|end| word.strip_suffix(end).filter(|root| root.len() > 2));
        root.unwrap_or(&word).chars().take(6).collect()
    })
}

impl<'a> EditCounts<'a> {
    pub fn of(change: &'a Change) -> Self {
        let mut edits: Vec<Edit> = Vec::new();
        let mut is_complete = change.unlisted == 0;
        for file in &change.files {
            match &file.status {
                Status::Added => edits.push(Edit { old: vec![], new: vec![&file.path] }),
                Status::Deleted => edits.push(Edit { old: vec![&file.path], new: vec![] }),
                Status::Renamed { from } => edits.push(Edit { old: vec![from], new: vec![&file.path] }),
                Status::Modified => {}
            }
            let texts = |lines: &'a [String]| lines.iter().map(String::as_str).collect();
            edits.extend(
                file.hunks.iter().map(|hunk| Edit { old: texts(&hunk.removed), new: texts(&hunk.added) }),
            );
            let kept: usize = file.hunks.iter().map(|hunk| hunk.removed.len() + hunk.added.len()).sum();
            // `file.lines` alone would not tell, since it also counts blank lines, which are never kept.
            is_complete &= file.content != Content::Unread && (kept < LINES_KEPT || file.lines < LINES_KEPT);
        }
        let mut gains: FxHashMap<String, i32> = FxHashMap::default();
        for Edit { old, new } in &edits {
            for (texts, gain) in [(old, -1), (new, 1)] {
                for root in texts.iter().flat_map(|text| roots(text)) {
                    *gains.entry(root).or_default() += gain;
                }
            }
        }
        Self { edits, gains, is_complete }
    }

    pub fn has_root(&self, root: &str) -> bool {
        self.gains.contains_key(root)
    }

    /// `None` if no edit has it, or not all edits are known.
    pub fn gain_of_root(&self, root: &str) -> Option<i32> {
        self.gains.get(root).copied().filter(|_| self.is_complete)
    }

    /// Whether anything at all may have been added, or removed.
    pub fn has_any(&self, shift: Shift) -> bool {
        !self.is_complete || self.edits.is_empty() || self.edits.iter().any(|edit| edit.has_any(shift))
    }

    /// Whether it is certain that no edit adds, or removes, an occurrence of `name`.
    pub fn never_shifts(&self, name: &str, shift: Shift) -> bool {
        let name = name.trim_end_matches("()");
        let count = |texts: &[&str]| texts.iter().map(|text| text.matches(name).count()).sum::<usize>();
        self.is_complete
            && self
                .edits
                .iter()
                .map(|edit| edit.sides(shift))
                .all(|[ours, theirs]| count(ours) <= count(theirs))
    }

    /// Whether the phrase `new` can have taken the place of the phrase `old`.
    pub fn may_have_replaced(&self, old: &[&str], new: &[&str]) -> bool {
        let count = self.edits.len();
        let runs = (0..count).flat_map(|at| [at..at + 1, at..count.min(at + NEIGHBOURS)]);
        let replaces = |edit: Edit| {
            !edit.old.is_empty()
                && !edit.new.is_empty()
                && self.may_shift(&edit, Shift::Removed, old, new)
                && self.may_shift(&edit, Shift::Added, new, old)
        };
        !self.is_complete || runs.map(|run| Edit::joined(&self.edits[run])).any(replaces)
    }

    /// Whether an edit can have added, or removed, the words that `phrase` has and `other` lacks.
    fn may_shift(&self, edit: &Edit, shift: Shift, phrase: &[&str], other: &[&str]) -> bool {
        let [ours, theirs] = edit.sides(shift);
        let shifts = |count: &dyn Fn(&str) -> usize| {
            let total = |texts: &[&str]| texts.iter().map(|text| count(text)).sum::<usize>();
            total(ours) > total(theirs)
        };
        let name_shifts = |name: &str| shifts(&|text| count_name(text, name));
        let root_shifts = |root: &String| shifts(&|text| roots(text).filter(|found| found == root).count());

        let own =
            || phrase.iter().filter(|word| !other.contains(word)).map(|word| word.trim_end_matches("()"));
        let known: Vec<String> = own().flat_map(roots).filter(|root| self.has_root(root)).collect();
        // "22" replaces "22-ea" without becoming more frequent.
        let is_part_of_other = |word: &str| other.iter().any(|longer| has_name(longer, word));
        // Words that no edit has only describe the change, and cannot contradict it.
        let is_description = || {
            let is_in_other =
                |root: &String| other.iter().flat_map(|word| roots(word)).any(|theirs| theirs == *root);
            known.iter().all(is_in_other) && !own().any(|word| self.has_name(word))
        };
        own().any(|word| name_shifts(word.trim_start_matches('v')) || name_shifts(word))
            || known.iter().any(root_shifts)
            || own().any(is_part_of_other)
            || is_description()
    }

    /// Whether the change has both old text and new text, as any replacement has.
    pub fn has_both_sides(&self) -> bool {
        let has = |side: fn(&Edit) -> bool| self.edits.iter().any(side);
        !self.is_complete || (has(|edit| !edit.old.is_empty()) && has(|edit| !edit.new.is_empty()))
    }

    fn has_name(&self, name: &str) -> bool {
        self.edits.iter().flat_map(|edit| edit.old.iter().chain(&edit.new)).any(|text| has_name(text, name))
    }

    /// Whether some word was replaced by one that is spelt nearly like it, or a doubled word was removed.
    pub fn has_respelling(&self) -> bool {
        self.edits.iter().any(Edit::has_respelling)
    }
}

impl<'a> Edit<'a> {
    fn joined(edits: &[Self]) -> Self {
        Self {
            old: edits.iter().flat_map(|edit| &edit.old).copied().collect(),
            new: edits.iter().flat_map(|edit| &edit.new).copied().collect(),
        }
    }

    /// The side that has what was added, or removed, and then the other side.
    fn sides(&self, shift: Shift) -> [&[&'a str]; 2] {
        shift.pick([&self.new, &self.old], [&self.old, &self.new])
    }

    fn has_any(&self, shift: Shift) -> bool {
        let [ours, theirs] = self.sides(shift);
        // If the other side has all these letters in their order, this side has nothing of its own.
        let mut letters = theirs.iter().flat_map(|text| text.chars());
        let is_contained =
            ours.iter().flat_map(|text| text.chars()).all(|letter| letters.any(|other| other == letter));
        !is_contained || ours.len() > theirs.len()
    }

    fn has_respelling(&self) -> bool {
        let [old, new] = [&self.old, &self.new]
            .map(|texts| texts.iter().flat_map(|text| names(text)).map(|(_, name)| name).collect::<Vec<_>>());
        if old.len().min(new.len()) > WORDS_SEARCHED {
            return true;
        }
        let doubles = |words: &[&str]| words.windows(2).filter(|two| two[0] == two[1]).count();
        let is_respaced = old != new && old.concat() == new.concat();
        let (lost, gained) = (surplus(&old, &new), surplus(&new, &old));
        doubles(&old) > doubles(&new)
            || is_respaced
            || lost.iter().any(|old| gained.iter().any(|new| may_be_typo(old, new)))
    }
}

/// The words that come more often in `ours` than in `theirs`.
fn surplus<'a>(ours: &[&'a str], theirs: &[&str]) -> Vec<&'a str> {
    let count = |words: &[&str], word: &str| words.iter().filter(|other| **other == word).count();
    ours.iter().copied().filter(|word| count(ours, word) > count(theirs, word)).take(WORDS_COMPARED).collect()
}

/// Looser than `text::is_near_spelling`, which must prove a typo where this need only allow one.
fn may_be_typo(old: &str, new: &str) -> bool {
    let slips = strsim::damerau_levenshtein(&old.to_lowercase(), &new.to_lowercase());
    // Two slips at the start make another word, as in "supported" and "unsupported".
    let allowed = if old.chars().next() == new.chars().next() { 1 + old.len().min(new.len()) / 5 } else { 1 };
    !old.starts_with(|c: char| c.is_ascii_digit()) && slips <= allowed
}

//! Which words a change gains and which it loses, for the veto.

use rustc_hash::FxHashMap;

use crate::change::facts::Shift;
use crate::change::text::{count_name, has_name, names, subwords};
use crate::change::{Change, Content, Status};

/// Past this many words on a side of a hunk, a respelling among them is taken on trust.
const WORDS_COMPARED: usize = 60;

/// The removed and the added texts of one hunk, or the old and the new path of one file.
type Edit<'a> = [Vec<&'a str>; 2];

pub struct EditCounts<'a> {
    edits: Vec<Edit<'a>>,
    /// How much more often each root is added than removed.
    gains: FxHashMap<String, i32>,
    /// False where a limit has cut the change, so that anything may be in the rest.
    is_complete: bool,
}

/// The words of a text without their endings, so that "caching" meets `cache_size`.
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
                Status::Added => edits.push([vec![], vec![&file.path]]),
                Status::Deleted => edits.push([vec![&file.path], vec![]]),
                Status::Renamed { from } => edits.push([vec![from], vec![&file.path]]),
                Status::Modified => {}
            }
            let hunks = file.hunks.iter().map(|hunk| {
                [&hunk.removed, &hunk.added].map(|lines| lines.iter().map(String::as_str).collect())
            });
            edits.extend(hunks);
            let kept: usize = file.hunks.iter().map(|hunk| hunk.removed.len() + hunk.added.len()).sum();
            // Blank lines are counted and not kept.
            is_complete &= file.content != Content::Unread && (kept < 120 || file.lines < 120);
        }
        let mut gains: FxHashMap<String, i32> = FxHashMap::default();
        for (texts, sign) in edits.iter().flat_map(|edit| edit.iter().zip([-1, 1])) {
            texts
                .iter()
                .flat_map(|text| roots(text))
                .for_each(|root| *gains.entry(root).or_default() += sign);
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
        let has_more = |edit: &Edit| {
            let [ours, theirs] = shift.pick([&edit[1], &edit[0]], [&edit[0], &edit[1]]);
            // Letters that all stay, in their order, have only gained others between them.
            let mut letters = theirs.iter().flat_map(|text| text.chars());
            !ours.iter().flat_map(|text| text.chars()).all(|letter| letters.any(|other| other == letter))
                || ours.len() > theirs.len()
        };
        !self.is_complete || self.edits.is_empty() || self.edits.iter().any(has_more)
    }

    /// Whether no edit has more of a name on the side that `shift` speaks of.
    pub fn is_only_against(&self, name: &str, shift: Shift) -> bool {
        let name = name.trim_end_matches("()");
        let count = |texts: &[&str]| texts.iter().map(|text| text.matches(name).count()).sum::<usize>();
        self.is_complete
            && self
                .edits
                .iter()
                .all(|[old, new]| shift.pick(count(new) <= count(old), count(old) <= count(new)))
    }

    /// Whether `new` can have taken the place of `old`. Words that no edit has are only descriptions,
    /// and prove nothing.
    pub fn may_have_replaced(&self, old: &[&str], new: &[&str]) -> bool {
        let loses = |[before, after]: [&[&str]; 2], phrase: &[&str], other: &[&str]| {
            let falls = |count: &dyn Fn(&str) -> usize| {
                before.iter().map(|text| count(text)).sum::<usize>()
                    > after.iter().map(|text| count(text)).sum()
            };
            let own =
                || phrase.iter().filter(|word| !other.contains(word)).map(|word| word.trim_end_matches("()"));
            let known: Vec<String> = own().flat_map(roots).filter(|root| self.has_root(root)).collect();
            let is_kept =
                |root: &String| other.iter().flat_map(|word| roots(word)).any(|theirs| theirs == *root);
            let is_shown =
                |word: &str| self.edits.iter().flatten().flatten().any(|text| has_name(text, word));
            own().any(|word| falls(&|text| count_name(text, word.trim_start_matches('v'))) || falls(&|text| count_name(text, word)))
                || known.iter().any(|root| falls(&|text| roots(text).filter(|found| found == root).count()))
                // "22" replaces "22-ea" without becoming more frequent.
                || own().any(|word| other.iter().any(|longer| has_name(longer, word)))
                || (known.iter().all(is_kept) && !own().any(is_shown))
        };
        // A diff may part a replacement into a removal and an addition, so neighbours count as one place.
        let places = (0..self.edits.len()).flat_map(|at| [at..at + 1, at..self.edits.len().min(at + 3)]);
        let is_place = |edits: &[Edit]| {
            let [before, after] =
                [0, 1].map(|side| edits.iter().flat_map(|edit| &edit[side]).copied().collect::<Vec<_>>());
            !before.is_empty()
                && !after.is_empty()
                && loses([&before, &after], old, new)
                && loses([&after, &before], new, old)
        };
        !self.is_complete || places.into_iter().any(|place| is_place(&self.edits[place]))
    }

    /// Whether some word gave way to one that is spelt nearly like it, or a doubled word went.
    pub fn has_respelling(&self) -> bool {
        self.edits.iter().any(|edit| {
            let [old, new] = edit.each_ref().map(|texts| {
                texts.iter().flat_map(|text| names(text)).map(|(_, name)| name).collect::<Vec<_>>()
            });
            let doubles = |words: &[&str]| words.windows(2).filter(|two| two[0] == two[1]).count();
            let count = |words: &[&str], word: &str| words.iter().filter(|other| **other == word).count();
            if old.len().min(new.len()) > 10 * WORDS_COMPARED {
                return true;
            }
            let [gone, come] = [[&old, &new], [&new, &old]].map(|[ours, theirs]| {
                ours.iter()
                    .filter(|word| count(ours, word) > count(theirs, word))
                    .take(WORDS_COMPARED)
                    .collect::<Vec<_>>()
            });
            let is_near = |a: &str, b: &str| {
                let slips = strsim::damerau_levenshtein(&a.to_lowercase(), &b.to_lowercase());
                !a.starts_with(|c: char| c.is_ascii_digit()) && slips <= 1 + a.len().min(b.len()) / 5
            };
            doubles(&old) > doubles(&new)
                || (old != new && old.concat() == new.concat())
                || gone.iter().any(|a| come.iter().any(|b| is_near(a, b)))
        })
    }
}

//! The emoji that some repositories put on every subject. The model never reads or writes them.

use std::rc::Rc;

use super::{Intent, commonest};
use crate::change::text::words;
use crate::message::history::PastCommit;
use crate::message::subject::{split_prefix, take_emoji};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Spelling {
    /// `✨`
    Character,
    /// `:sparkles:`
    Code,
}

/// An emoji with an agreed meaning.
struct Standard {
    intent: Intent,
    /// The verbs that it is kept for. Empty for the intent's main emoji.
    verbs: &'static [&'static str],
    character: &'static str,
    code: &'static str,
}

const fn standard(
    intent: Intent,
    verbs: &'static [&'static str],
    character: &'static str,
    code: &'static str,
) -> Standard {
    Standard { intent, verbs, character, code }
}

/// For each intent, those for particular verbs come first.
const STANDARDS: [Standard; 16] = [
    standard(Intent::Feature, &[], "✨", ":sparkles:"),
    standard(Intent::Fix, &[], "🐛", ":bug:"),
    standard(Intent::Dependencies, &["add"], "➕", ":heavy_plus_sign:"),
    standard(Intent::Dependencies, &["remove", "drop"], "➖", ":heavy_minus_sign:"),
    standard(Intent::Dependencies, &["downgrade"], "⬇️", ":arrow_down:"),
    standard(Intent::Dependencies, &[], "⬆️", ":arrow_up:"),
    standard(Intent::Release, &[], "🔖", ":bookmark:"),
    standard(Intent::Docs, &[], "📝", ":memo:"),
    standard(Intent::Test, &[], "✅", ":white_check_mark:"),
    standard(Intent::Format, &[], "🎨", ":art:"),
    standard(Intent::Refactor, &["move", "rename"], "🚚", ":truck:"),
    standard(Intent::Refactor, &[], "♻️", ":recycle:"),
    standard(Intent::Removal, &[], "🔥", ":fire:"),
    standard(Intent::Settings, &[], "🔧", ":wrench:"),
    standard(Intent::Ci, &[], "👷", ":construction_worker:"),
    standard(Intent::Other, &[], "♻️", ":recycle:"),
];
/// An emoji is the repository's own for an intent once it has been used this often for it.
const LEAST_USES: usize = 2;

#[derive(Clone, Debug)]
pub struct Gitmoji {
    spelling: Spelling,
    pub is_after_prefix: bool,
    uses: Vec<Use>,
}

#[derive(Clone, Debug)]
struct Use {
    emoji: String,
    intent: Intent,
}

impl Gitmoji {
    /// `None` unless the rules ask for emoji, or most of the `recent` commits have one.
    pub fn learn(recent: &[Rc<PastCommit>], required: Option<Spelling>) -> Option<Self> {
        let found: Vec<_> =
            recent.iter().filter_map(|commit| Some((take_emoji(&commit.written).0?, commit))).collect();
        if required.is_none() && found.len() * 2 <= recent.len() {
            return None;
        }
        let spelling = required.or(commonest(found.iter().map(|(emoji, _)| Spelling::of(emoji.text))))?;
        let uses =
            found.iter().filter(|(emoji, _)| Spelling::of(emoji.text) == spelling).map(|(emoji, commit)| {
                Use { emoji: emoji.text.to_owned(), intent: Intent::of_subject(&commit.subject) }
            });
        let is_after_prefix = commonest(found.iter().map(|(emoji, _)| emoji.is_after_prefix)) == Some(true);
        Some(Self { spelling, is_after_prefix, uses: uses.collect() })
    }

    /// The most that an emoji and its space add to a subject. commitlint counts in UTF-16.
    pub fn width(&self) -> usize {
        let standards = STANDARDS.iter().map(|standard| standard.spelt(self.spelling));
        let all = standards.chain(self.uses.iter().map(|used| used.emoji.as_str()));
        all.map(|emoji| emoji.encode_utf16().count() + 1).max().unwrap_or(0)
    }

    /// The repository's own emoji for the intent, or else the agreed one.
    pub fn choose(&self, intent: Intent, subject: &str) -> &str {
        let verb = words(split_prefix(subject).1).into_iter().next().unwrap_or_default();
        let agreed = STANDARDS
            .iter()
            .filter(|standard| standard.intent == intent)
            .find(|standard| standard.verbs.is_empty() || standard.verbs.contains(&verb.as_str()))
            .expect("every intent has a main emoji");
        // The intent of an earlier subject is a guess, which an emoji's agreed meaning overrules.
        let may_mean_it = |emoji: &&str| {
            STANDARDS.iter().find(|standard| standard.is(emoji)).is_none_or(|standard| {
                standard.is(agreed.code)
                    || (intent == Intent::Other && matches!(standard.intent, Intent::Feature | Intent::Fix))
            })
        };
        let alike = self.uses.iter().filter(|used| used.intent == intent).map(|used| used.emoji.as_str());
        let alike = alike.filter(may_mean_it);
        let is_habit = |emoji: &&str| alike.clone().filter(|other| other == emoji).count() >= LEAST_USES;
        commonest(alike.clone()).filter(is_habit).unwrap_or(agreed.spelt(self.spelling))
    }
}

impl Spelling {
    fn of(emoji: &str) -> Self {
        if emoji.starts_with(':') { Self::Code } else { Self::Character }
    }
}

impl Standard {
    fn spelt(&self, spelling: Spelling) -> &'static str {
        match spelling {
            Spelling::Character => self.character,
            Spelling::Code => self.code,
        }
    }

    /// People write an emoji with or without the selector that asks for it in colour.
    fn is(&self, emoji: &str) -> bool {
        emoji == self.code || emoji.chars().next() == self.character.chars().next()
    }
}

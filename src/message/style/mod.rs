//! How a repository writes its subjects, by its written rules and by its history.

mod choice;
mod gitmoji;
mod intent;
mod places;
mod prefixes;
mod rules;
#[cfg(test)]
mod tests;
mod ticket;

use std::collections::BTreeSet;
use std::rc::Rc;

use super::history::{History, PastCommit};
use super::subject::{split_prefix, take_emoji};
use crate::change::Change;
use gitmoji::Gitmoji;
pub(crate) use gitmoji::Spelling;
pub(crate) use intent::Intent;
use prefixes::Usage;
pub(crate) use prefixes::{TYPES, is_type};
pub(crate) use rules::{Case, NameCase, Names, Rules};
use ticket::Ticket;

/// Habits are judged on this many of the newest subjects.
const RECENT: usize = 60;
/// commitlint's limit for a header.
const CONVENTIONAL_LENGTH: usize = 100;
/// The shortest sentence that a prefix must leave room for.
const LEAST_SENTENCE: usize = 8;
/// The shares of subjects with a prefix from which one is required, and below which none is allowed. Chosen by eye.
const MOSTLY: f32 = 0.7;
const SELDOM: f32 = 0.12;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    /// As a setting, learn the form. As a result, the repository mixes forms and a prefix is optional.
    Auto,
    Conventional,
    Area,
    Plain,
}

/// What the user asks of a subject, whatever the history shows.
#[derive(Clone, Debug)]
pub struct StyleOptions {
    pub form: Form,
    pub max_length: usize,
    pub rules: Rules,
}

impl Default for StyleOptions {
    fn default() -> Self {
        Self { form: Form::Auto, max_length: 72, rules: Rules::default() }
    }
}

#[derive(Clone, Debug)]
pub struct Style {
    pub form: Form,
    /// The prefixes that a draft may carry, each with its space.
    pub prefixes: BTreeSet<String>,
    /// The most characters that the model may write.
    pub room: usize,
    /// The most characters in a finished subject.
    length: usize,
    habits: Habits,
    /// The case that commitlint would enforce.
    case: Option<Case>,
    ticket: Ticket,
    gitmoji: Option<Gitmoji>,
    uses: Vec<Usage>,
    /// What the changed files agree on.
    intent: Option<Intent>,
}

/// How subjects start and end. Each is `None` where the repository has no clear habit.
#[derive(Clone, Copy, Debug)]
struct Habits {
    capital: Option<bool>,
    capital_after_prefix: Option<bool>,
    full_stop: Option<bool>,
}

impl Habits {
    fn learn(recent: &[Rc<PastCommit>]) -> Self {
        let subjects = recent.iter().map(|commit| split_prefix(&commit.subject));
        let capital = |has_prefix: bool| {
            let alike = subjects.clone().filter(|(prefix, _)| prefix.is_empty() != has_prefix);
            let firsts = alike.filter_map(|(_, sentence)| sentence.chars().next());
            habit(firsts.filter(|first| first.is_alphabetic()).map(char::is_uppercase))
        };
        let full_stop = habit(subjects.clone().map(|(_, sentence)| sentence.ends_with('.')));
        Self { capital: capital(false), capital_after_prefix: capital(true), full_stop }
    }
}

impl Form {
    fn learn(recent: &[Rc<PastCommit>], habits: Habits) -> Self {
        let share = |test: fn(&str) -> bool| {
            let count = recent.iter().filter(|commit| test(split_prefix(&commit.subject).0)).count();
            count as f32 / recent.len().max(1) as f32
        };
        // commitlint refuses `fix: Add x`, so a repository that writes so does not follow Conventional Commits.
        let suits_commitlint = habits.capital_after_prefix != Some(true) && habits.full_stop != Some(true);
        match share(|prefix| !prefix.is_empty()) {
            _ if suits_commitlint && share(prefixes::is_conventional) >= MOSTLY => Self::Conventional,
            MOSTLY.. => Self::Area,
            ..SELDOM => Self::Plain,
            _ => Self::Auto,
        }
    }
}

impl Style {
    pub(crate) fn learn(
        past: &[Rc<PastCommit>],
        change: &Change,
        branch: Option<&str>,
        options: &StyleOptions,
    ) -> Self {
        let (recent, rules) = (&past[..past.len().min(RECENT)], &options.rules);
        let mut habits = Habits::learn(recent);
        let form = match options.form {
            Form::Auto if rules.is_conventional => Form::Conventional,
            Form::Auto => Form::learn(recent, habits),
            form => form,
        };
        let written: Vec<&str> = recent.iter().map(|commit| commit.written.as_str()).collect();
        let mut ticket = branch.and_then(|branch| Ticket::find(branch, &written, change)).unwrap_or_default();
        let mut length = options.max_length.min(rules.max_length.unwrap_or(usize::MAX));
        let mut case = rules.case;
        if form == Form::Conventional {
            ticket.suit_commitlint();
            // Unless the rules name a case, use commitlint's default. A team with rules may keep its capitals.
            if !rules.is_conventional || habits.capital_after_prefix != Some(true) {
                case = case.or(Some(Case::NoCapital));
            }
            habits.full_stop = Some(rules.is_conventional && habits.full_stop == Some(true));
            length = length.min(rules.max_length.unwrap_or(CONVENTIONAL_LENGTH));
        }
        if let Some(case) = case {
            habits.capital = Some(case == Case::Capital);
            habits.capital_after_prefix = habits.capital;
        }
        habits.full_stop = rules.full_stop.or(habits.full_stop);

        let uses: Vec<Usage> = past.iter().map(|commit| Usage::of(commit, change)).collect();
        let prefixes = match form {
            Form::Plain => BTreeSet::new(),
            Form::Area | Form::Auto => prefixes::of_areas(&uses, change),
            Form::Conventional => prefixes::of_types(&uses, change, rules),
        };
        let (gitmoji, intent) = (Gitmoji::learn(recent, rules.gitmoji), Intent::of_change(change));
        let mut style =
            Self { form, prefixes, room: length, length, habits, case, ticket, gitmoji, uses, intent };
        style.keep_dependency_prefix(change);
        style.keep_feature_type(change);
        style.make_room(rules.max_sentence_length);
        style
    }

    /// A change of dependencies has one right prefix, if the repository has shown or listed it.
    fn keep_dependency_prefix(&mut self, change: &Change) {
        if self.intent != Some(Intent::Dependencies) {
            return;
        }
        let usual = prefixes::usual(&self.uses, Intent::Dependencies, change, |prefix| {
            self.prefixes.contains(prefix)
        });
        let named = || {
            Some(self.prefix_for(Intent::Dependencies, change, &History::default()))
                .filter(|prefix| prefixes::place(prefix).is_some_and(intent::names_dependencies))
        };
        if let Some(prefix) = usual.map(str::to_owned).or_else(named) {
            self.prefixes = BTreeSet::from([prefix]);
        }
    }

    /// The first code of a package is a feature: there is nothing in it yet to fix or to tidy.
    fn keep_feature_type(&mut self, change: &Change) {
        let is_feature = |prefix: &String| Intent::Feature.types().contains(&prefixes::parts(prefix).0);
        let is_new_package =
            places::adds_product_code(change) && !self.uses.iter().any(|usage| usage.is_near);
        if is_new_package && self.form == Form::Conventional && self.prefixes.iter().any(is_feature) {
            self.prefixes.retain(is_feature);
        }
    }

    /// Sets aside what `finish` adds, and drops whatever would leave too little for the sentence.
    fn make_room(&mut self, max_sentence_length: Option<usize>) {
        if let Some(most) = max_sentence_length {
            let shortest = self.prefixes.iter().map(String::len).min().filter(|_| self.needs_prefix());
            self.length = self.length.min(most.saturating_add(shortest.unwrap_or(0)));
        }
        let is_too_wide = |width: usize| width * 3 > self.length * 2;
        self.gitmoji.take_if(|gitmoji| is_too_wide(gitmoji.width()));
        let emoji = self.gitmoji.as_ref().map_or(0, Gitmoji::width);
        if is_too_wide(emoji + self.ticket.width()) {
            self.ticket = Ticket::default();
        }
        let full_stop = usize::from(self.habits.full_stop == Some(true));
        self.room = self.length.saturating_sub(emoji + self.ticket.width() + full_stop);
        self.prefixes.retain(|prefix| prefix.len() + LEAST_SENTENCE <= self.room);
        if self.prefixes.is_empty() {
            self.form = Form::Plain;
        }
    }

    /// For a line of a body: a capital and no full stop.
    pub(crate) fn make_list_item(&mut self) {
        self.habits =
            Habits { capital: Some(true), capital_after_prefix: Some(true), full_stop: Some(false) };
    }

    pub(crate) fn needs_prefix(&self) -> bool {
        matches!(self.form, Form::Conventional | Form::Area)
    }

    /// Whether a subject, or the start of one, can be brought into this style.
    pub(crate) fn allows(&self, text: &str) -> bool {
        // A prefix is judged as soon as its colon is written.
        let padded = format!("{text} ");
        let (prefix, sentence) = split_prefix(&padded);
        let first_word = sentence.split(' ').next().unwrap_or_default();
        // An identifier cannot change its case to suit commitlint.
        let is_wrong_case = match self.case {
            Some(Case::NoCapital) => first_word.starts_with(char::is_uppercase),
            Some(Case::Capital) => first_word.starts_with(char::is_lowercase),
            Some(Case::Lower) | None => false,
        };
        let is_refused = is_wrong_case && !prefix.is_empty() && !is_plain(first_word);
        (prefix.is_empty() || self.prefixes.contains(prefix))
            && !is_refused
            && text.chars().count() <= self.room
    }

    /// A sentence with the first letter that the repository would give it after `prefix`.
    pub fn cased(&self, prefix: &str, sentence: &str) -> String {
        let mut sentence = sentence.to_owned();
        if is_plain(sentence.split(' ').next().unwrap_or_default()) {
            match if prefix.is_empty() { self.habits.capital } else { self.habits.capital_after_prefix } {
                Some(true) => sentence[..1].make_ascii_uppercase(),
                Some(false) => sentence[..1].make_ascii_lowercase(),
                None => {}
            }
        }
        sentence
    }

    /// Gives a subject the repository's capital, full stop, ticket and emoji.
    pub fn finish(&self, subject: &str) -> String {
        let (prefix, sentence) = split_prefix(subject);
        let mut sentence = self.cased(prefix, sentence);
        if let Some(full_stop) = self.habits.full_stop {
            sentence = sentence.trim_end_matches(['.', ' ']).to_owned() + if full_stop { "." } else { "" };
        }
        let gitmoji = self.gitmoji.as_ref().filter(|_| take_emoji(subject).0.is_none());
        let emoji = |after_prefix: bool| {
            let gitmoji = gitmoji.filter(|gitmoji| gitmoji.is_after_prefix == after_prefix);
            let chosen =
                gitmoji.map(|gitmoji| gitmoji.choose(Intent::of_draft(subject, self.intent), subject));
            chosen.map_or(String::new(), |emoji| format!("{emoji} "))
        };
        let start = emoji(false);
        let line = self.ticket.place(prefix, &(emoji(true) + &sentence));
        if self.case != Some(Case::Lower) {
            return start + &line;
        }
        let (prefix, sentence) = split_prefix(&line);
        let quoted = format!("{start}{prefix}{}", rules::quote_capitals(sentence));
        let fits = quoted.encode_utf16().count() <= self.length;
        if fits { quoted } else { format!("{start}{prefix}{}", sentence.to_lowercase()) }
    }
}

/// An ordinary word, whose first letter can change case without renaming anything.
fn is_plain(word: &str) -> bool {
    word.starts_with(|c: char| c.is_ascii_alphabetic())
        && word[1..].chars().all(|c| c.is_lowercase() || "'-,".contains(c))
}

/// The item that comes most often, or the first of several.
fn commonest<T: Copy + PartialEq>(items: impl Iterator<Item = T>) -> Option<T> {
    let items: Vec<T> = items.collect();
    items.iter().rev().copied().max_by_key(|item| items.iter().filter(|other| *other == item).count())
}

/// The choice that at least four in five make, if there is one.
fn habit(choices: impl Iterator<Item = bool>) -> Option<bool> {
    let (yes, all) = choices.fold((0, 0), |(yes, all), choice| (yes + usize::from(choice), all + 1));
    [(true, yes), (false, all - yes)]
        .into_iter()
        .find(|&(_, count)| all > 0 && count * 5 >= all * 4)
        .map(|(choice, _)| choice)
}

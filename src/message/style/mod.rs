//! How a repository writes its subjects, learned from its history each time.

mod choice;
mod intent;
mod places;
mod prefixes;
mod ticket;

use std::collections::BTreeSet;
use std::rc::Rc;

use crate::change::Change;
use crate::message::history::PastCommit;
use crate::message::subject::split_prefix;
pub use intent::Intent;
pub use prefixes::TYPES;
use prefixes::Usage;
use ticket::Ticket;

/// Habits are judged on this many of the newest subjects.
const RECENT: usize = 60;
/// commitlint's limit for a header.
const CONVENTIONAL_LENGTH: usize = 100;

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
}

impl Default for StyleOptions {
    fn default() -> Self {
        Self { form: Form::Auto, max_length: 72 }
    }
}

#[derive(Clone, Debug)]
pub struct Style {
    pub form: Form,
    /// The prefixes that a draft may carry, each with its space.
    pub prefixes: BTreeSet<String>,
    /// The most characters that the model may write.
    pub room: usize,
    /// Whether the sentence starts with a capital, without and with a prefix. `None` if that varies.
    capital: [Option<bool>; 2],
    full_stop: Option<bool>,
    ticket: Ticket,
    uses: Vec<Usage>,
}

impl Style {
    pub fn learn(
        earlier: &[Rc<PastCommit>],
        change: &Change,
        branch: Option<&str>,
        options: &StyleOptions,
    ) -> Self {
        let all: Vec<(&str, &str)> = earlier.iter().map(|commit| split_prefix(&commit.subject)).collect();
        let recent = &all[..all.len().min(RECENT)];
        let mut capital = [true, false].map(|bare| {
            let firsts = recent
                .iter()
                .filter(|(prefix, _)| prefix.is_empty() == bare)
                .filter_map(|(_, sentence)| sentence.chars().next());
            habit(firsts.filter(|first| first.is_alphabetic()).map(char::is_uppercase))
        });
        let mut full_stop = habit(recent.iter().map(|(_, sentence)| sentence.ends_with('.')));
        let share = |test: fn(&str) -> bool| {
            recent.iter().filter(|(prefix, _)| test(prefix)).count() as f32 / recent.len().max(1) as f32
        };
        let (prefixed, typed) = (share(|prefix| !prefix.is_empty()), share(prefixes::is_conventional));
        let mut form = match options.form {
            // Types before a capital are the repository's own form, which commitlint would refuse.
            Form::Auto if typed >= 0.7 && capital[1] != Some(true) && full_stop != Some(true) => {
                Form::Conventional
            }
            Form::Auto if prefixed >= 0.7 => Form::Area,
            Form::Auto if prefixed < 0.12 => Form::Plain,
            form => form,
        };

        let uses: Vec<Usage> = earlier.iter().map(|commit| Usage::of(commit, change)).collect();
        let written: Vec<&str> = earlier.iter().take(RECENT).map(|commit| commit.written.as_str()).collect();
        let mut ticket = branch.and_then(|branch| Ticket::find(branch, &written)).unwrap_or_default();
        let mut length = options.max_length;
        let mut prefixes = match form {
            Form::Plain => BTreeSet::new(),
            Form::Area | Form::Auto => prefixes::of_areas(&uses, change),
            Form::Conventional => {
                (capital, full_stop, length) =
                    ([Some(false); 2], Some(false), length.min(CONVENTIONAL_LENGTH));
                ticket.suit_commitlint();
                prefixes::of_types(&uses, change)
            }
        };
        if ticket.width() * 3 > length * 2 {
            ticket = Ticket::default();
        }
        let room = length - ticket.width() - usize::from(full_stop == Some(true));
        prefixes.retain(|prefix| prefix.len() + 8 <= room);
        if Intent::of_change(change) == Some(Intent::Dependencies)
            && let Some(usual) =
                prefixes::usual(&uses, Intent::Dependencies, change, |prefix| prefixes.contains(prefix))
        {
            prefixes = BTreeSet::from([usual.to_owned()]);
        }
        if prefixes.is_empty() {
            form = Form::Plain;
        }
        Self { form, prefixes, room, capital, full_stop, ticket, uses }
    }

    /// For a line of a body: a capital and no full stop.
    pub fn make_list_item(&mut self) {
        (self.capital, self.full_stop) = ([Some(true); 2], Some(false));
    }

    pub fn needs_prefix(&self) -> bool {
        matches!(self.form, Form::Conventional | Form::Area)
    }

    /// Whether a subject, or the start of one, can be brought into this style.
    pub fn allows(&self, text: &str) -> bool {
        // A prefix is judged as soon as its colon is written.
        let padded = format!("{text} ");
        let (prefix, sentence) = split_prefix(&padded);
        let first_word = sentence.split(' ').next().unwrap_or_default();
        // An identifier cannot be lower-cased, and commitlint refuses a capital.
        let is_refused = self.form == Form::Conventional
            && !prefix.is_empty()
            && first_word.starts_with(char::is_uppercase)
            && !is_plain(first_word);
        (prefix.is_empty() || self.prefixes.contains(prefix))
            && !is_refused
            && text.chars().count() <= self.room
    }

    /// Gives a subject the repository's capital, full stop and ticket.
    pub fn finish(&self, subject: &str) -> String {
        let (prefix, sentence) = split_prefix(subject);
        let mut sentence = sentence.to_owned();
        if is_plain(sentence.split(' ').next().unwrap_or_default()) {
            match self.capital[usize::from(!prefix.is_empty())] {
                Some(true) => sentence[..1].make_ascii_uppercase(),
                Some(false) => sentence[..1].make_ascii_lowercase(),
                None => {}
            }
        }
        if let Some(full_stop) = self.full_stop {
            sentence = sentence.trim_end_matches(['.', ' ']).to_owned() + if full_stop { "." } else { "" };
        }
        self.ticket.place(prefix, &sentence)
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

/// What four in five agree on.
fn habit(choices: impl Iterator<Item = bool>) -> Option<bool> {
    let (yes, all) = choices.fold((0, 0), |(yes, all), choice| (yes + usize::from(choice), all + 1));
    [(true, yes), (false, all - yes)]
        .into_iter()
        .find(|&(_, count)| all > 0 && count * 5 >= all * 4)
        .map(|(choice, _)| choice)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::change::edited;
    use crate::change::text::arbitrary;
    use crate::message::history::History;
    use crate::message::subject::clean;

    fn style(subjects: &[&str], branch: &str, form: Form, max_length: usize) -> Style {
        let earlier: Vec<_> = subjects
            .iter()
            .cycle()
            .take(40)
            .map(|&subject| Rc::new(PastCommit::new(subject.into(), clean(subject), [].into_iter())))
            .collect();
        Style::learn(
            &earlier,
            &edited("net/socket.c", "", "x"),
            Some(branch),
            &StyleOptions { form, max_length },
        )
    }

    #[test]
    fn a_conventional_repository_keeps_to_its_types_and_scopes() {
        let style = style(
            &["fix(css): keep order", "feat: add themes", "docs(cli): say more", "release: v2"],
            "main",
            Form::Auto,
            72,
        );
        assert_eq!(style.form, Form::Conventional);
        assert!(style.allows("feat(css): Sort") && style.allows("fix(cli):"));
        assert!(
            !style.allows("fix(ccs):") && !style.allows("perf: sort") && !style.allows("fix: JsonReader")
        );
        assert_eq!(style.finish("fix: Sort rules."), "fix: sort rules");
    }

    /// Each earlier commit is a subject and the one path that it touched.
    fn learned(commits: &[(&str, &str)], change: &Change, options: &StyleOptions) -> (Style, History) {
        let commit = |&(subject, path): &(&str, &str)| {
            Rc::new(PastCommit::new(subject.into(), clean(subject), [path].into_iter()))
        };
        let earlier: Vec<_> = commits.iter().map(commit).collect();
        (Style::learn(&earlier, change, None, options), History::of(change, &earlier))
    }

    const SCOPED: [(&str, &str); 5] = [
        ("feat(server): stream replies", "apps/backend/reply.ts"),
        ("build(deps-dev): bump jest to 29.1", "package.json"),
        ("fix(ui): wrap long names", "apps/ui/name.ts"),
        ("build(deps): bump zod to 3.2", "package.json"),
        ("chore(release): 1.2.0", "package.json"),
    ];
    const AREAS: [(&str, &str); 4] = [
        ("Net: Retry twice", "net/retry.c"),
        ("Docs: Say more", "docs/a.md"),
        ("Vendor: Upgrade zlib to 1.3", "requirements.txt"),
        ("Disk: Sync less", "fs/sync.c"),
    ];

    #[test]
    fn an_intent_gets_the_prefix_that_the_repository_would_give() {
        for (commits, path, added, intent, expected) in [
            (&SCOPED[..], "apps/ui/package.json", "\"pg\": \"8.1.0\"", Intent::Dependencies, "build(deps): "),
            (&SCOPED, "requirements-dev.txt", "ruff==0.4", Intent::Dependencies, "build(deps-dev): "),
            (&SCOPED, "package.json", "\"version\": \"1.3.0\"", Intent::Release, "chore(release): "),
            (&SCOPED, "package.json", "\"private\": true", Intent::Settings, "chore: "),
            (&SCOPED, "apps/ui/list.ts", "x", Intent::Fix, "fix(ui): "),
            (&SCOPED, "apps/backend/reply.ts", "x", Intent::Refactor, "refactor(server): "),
            (&SCOPED, "apps/mailer/send.ts", "x", Intent::Feature, "feat(mailer): "),
            (&SCOPED, "docs/start.md", "x", Intent::Docs, "docs: "),
            (&AREAS, "fs/sync.c", "x", Intent::Fix, "Disk: "),
            (&AREAS, "README.md", "x", Intent::Docs, "Docs: "),
            (&AREAS, "go.mod", "zip v1.2.0", Intent::Dependencies, "Vendor: "),
            (&[("Sync less", "fs/sync.c")], "fs/sync.c", "x", Intent::Fix, ""),
        ] {
            let change = edited(path, "", added);
            let (style, history) = learned(commits, &change, &StyleOptions::default());
            assert_eq!(style.prefix_for(intent, &change, &history), expected, "{path}");
        }
    }

    #[test]
    fn the_model_cannot_take_the_scope_of_other_work() {
        let allowed = |commits: &[(&str, &str)], path, added| {
            learned(commits, &edited(path, "", added), &StyleOptions::default()).0.prefixes
        };
        assert_eq!(Vec::from_iter(allowed(&SCOPED, "go.mod", "zip v1.2.0")), ["build(deps): "]);
        let new = allowed(&SCOPED, "apps/mailer/send.ts", "x");
        assert!(new.iter().all(|prefix| matches!(prefixes::place(prefix), None | Some("mailer"))));
        let areas = allowed(&AREAS, "sound/mix.c", "x");
        assert!(areas.contains("Sound: ") && !areas.contains("Net: "));
    }

    #[test]
    fn areas_are_spelt_as_they_are_there() {
        let style = style(&["Core: Keep order.", "API: Add themes."], "main", Form::Auto, 72);
        assert!(style.needs_prefix() && style.allows("API: x") && !style.allows("api: x"));
        assert_eq!(style.finish("Core: sort rules"), "Core: Sort rules.");
        assert_eq!(style.finish("Core: parseValue sorts"), "Core: parseValue sorts.");
    }

    #[test]
    fn a_plain_repository_gets_no_prefix_but_its_ticket() {
        let style = style(&["[PAY-10] Keep order"], "PAY-77-sort", Form::Auto, 72);
        assert!(!style.allows("fix: sort"));
        assert_eq!((style.finish("sort rules").as_str(), style.room), ("[PAY-77] Sort rules", 63));
    }

    #[test]
    fn settings_override_what_was_learned() {
        let conventional = style(&["PAY-10: Keep order."], "PAY-77", Form::Conventional, 72);
        assert_eq!(conventional.finish("fix: Sort rules."), "fix: sort rules (PAY-77)");
        assert_eq!(
            Vec::from_iter(style(&["Keep order"], "main", Form::Area, 72).prefixes),
            ["net: ", "socket: "]
        );
        assert!(!style(&["fix: keep order"], "main", Form::Plain, 72).allows("fix: sort"));
        assert!(!style(&[], "main", Form::Auto, 20).allows("Sort the rules by name"));
    }

    #[test]
    fn what_is_allowed_stays_within_the_limit() {
        for seed in 0..300 {
            let style = style(&[&arbitrary(seed), "[AB-12] Sort."], &arbitrary(seed + 1), Form::Auto, 30);
            let subject = clean(&arbitrary(seed + 2));
            assert!(!style.allows(&subject) || style.finish(&subject).chars().count() <= 30);
        }
    }
}

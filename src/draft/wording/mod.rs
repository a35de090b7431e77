//! Puts one fact, or a few alike, into the words of a subject.

mod cosmetic;
mod items;
pub mod names;
mod versions;

use crate::change::facts::{Fact, Shift, switched};
use crate::change::text::subwords;
use crate::change::{Change, FileChange, Status};
use crate::message::style::Intent;
use names::{distinct_names, file_name, listed, named, place};

/// What a subject says, before it has the repository's style.
pub struct Wording {
    pub intent: Intent,
    /// From the fullest to the shortest. The first that fits and repeats no private value is used.
    pub sentences: Vec<String>,
}

/// The most names that a subject lists.
const MOST_NAMED: usize = 3;

impl Wording {
    fn new<const N: usize>(intent: Intent, sentences: [String; N]) -> Self {
        Self { intent, sentences: sentences.into() }
    }

    /// Puts a fuller form before each sentence, which ends in "in PLACE".
    fn placed(mut self, place: Option<String>) -> Self {
        if let Some(place) = place {
            self.sentences = self
                .sentences
                .into_iter()
                .flat_map(|sentence| [format!("{sentence} in {place}"), sentence])
                .collect();
        }
        self
    }

    /// `None` unless the facts are of one kind and go one way.
    pub fn of(facts: &[&Fact], change: &Change) -> Option<Self> {
        let files: Vec<&FileChange> =
            change.files.iter().filter(|file| file.facts.iter().any(|fact| facts.contains(&fact))).collect();
        match facts {
            [Fact::Cosmetic(_), ..] => cosmetic::wording(facts, &files),
            [Fact::Version { .. }, ..] => versions::wording(facts),
            [Fact::Item { .. }, ..] => items::wording(facts, &files),
            [Fact::Respelt { .. }, _, ..]
                if facts.iter().all(|fact| matches!(fact, Fact::Respelt { .. })) =>
            {
                Some(Self::new(Intent::Docs, [format!("Fix typos in {}", named(&files)), "Fix typos".into()]))
            }
            [fact] => single(fact, &files),
            _ => several(facts),
        }
    }
}

fn single(fact: &Fact, files: &[&FileChange]) -> Option<Wording> {
    use Intent::*;
    let place = place(files);
    Some(match fact {
        Fact::Renamed { old, new } => Wording::new(Refactor, [format!("Rename {old} to {new}")])
            .placed(place.filter(|place| place != old && place != new)),
        Fact::Moved { name, from, to } => {
            let [from, to] = distinct_names([from, to]);
            Wording::new(
                Refactor,
                [format!("Move {name} from {from} to {to}"), format!("Move {name} to {to}")],
            )
        }
        Fact::Helper { shift, name, callers } => {
            let (verb, link) = shift.pick(("Extract", "from"), ("Inline", "into"));
            // A reader must be able to find each name in the diff.
            let is_shown = |caller: &String| {
                let mut hunks = files.iter().flat_map(|file| &file.hunks);
                hunks.any(|hunk| {
                    hunk.definition == *caller && !hunk.is_definition_distant
                        || hunk.lines().any(|line| line.contains(caller))
                })
            };
            let full = ((1..=2).contains(&callers.len()) && callers.iter().all(is_shown))
                .then(|| format!("{verb} {name} {link} {}", listed(callers)));
            Wording {
                intent: Refactor,
                sentences: full.into_iter().chain([format!("{verb} {name}")]).collect(),
            }
        }
        Fact::Visibility { name, new, .. } if new == "exported" => {
            Wording::new(Refactor, [format!("Export {name}")]).placed(file_name(files))
        }
        Fact::Visibility { name, new, .. } => Wording::new(Refactor, [format!("Make {name} {new}")])
            .placed(file_name(files).filter(|file| !file.starts_with(name))),
        Fact::Skip { shift, test } => {
            let verb = shift.pick("Skip", "Re-enable");
            let full = if test.contains(' ') {
                format!("{verb} the \"{test}\" test")
            } else {
                format!("{verb} {test}")
            };
            Wording::new(Test, [full, format!("{verb} a test in {}", named(files))])
        }
        Fact::CommentedOut { shift, name } => {
            Wording::new(Other, [format!("{} {name}", shift.pick("Comment out", "Uncomment"))])
                .placed(place.filter(|place| place != name))
        }
        Fact::Number { key, values, direction } => {
            let verb = direction.map_or("Change", |way| way.pick("Raise", "Lower"));
            let full = values.iter().flat_map(|[old, new]| {
                [format!("{verb} {key} from {old} to {new}"), format!("{verb} {key} to {new}")]
            });
            let wording =
                Wording { intent: Settings, sentences: full.chain([format!("{verb} {key}")]).collect() };
            wording.placed(
                place.filter(|place| subwords(key).count() <= 2 && !key.contains(place) && place.len() > 2),
            )
        }
        Fact::Switch { key, is_on } => {
            let sentence = match switched(key, *is_on) {
                Some((feature, is_on)) => format!("{} {feature}", if is_on { "Enable" } else { "Disable" }),
                None => format!("Set {key} to {is_on}"),
            };
            Wording::new(Settings, [sentence]).placed(place.filter(|place| !key.contains(place)))
        }
        Fact::Pin { shift: Shift::Added, name, version } => {
            Wording::new(Dependencies, [format!("Pin {name} to {version}"), format!("Pin {name}")])
        }
        Fact::Pin { name, .. } => Wording::new(Dependencies, [format!("Unpin {name}")]),
        Fact::Replaced { old, new, .. } => {
            let [old, new] =
                [old, new].map(|text| if text.contains(' ') { format!("\"{text}\"") } else { text.clone() });
            Wording::new(Other, [format!("Replace {old} with {new}")]).placed(place)
        }
        Fact::Respelt { old, new } => Wording::new(
            Docs,
            [
                format!("Fix typo in {} ({old} -> {new})", named(files)),
                format!("Fix typo ({old} -> {new})"),
                format!("Fix typo in {}", named(files)),
            ],
        ),
        Fact::Translation { language } => {
            let is_new = files.iter().all(|file| file.status == Status::Added);
            Wording::new(Other, [format!("{} {language} translation", if is_new { "Add" } else { "Update" })])
        }
        Fact::Item { .. } | Fact::Version { .. } | Fact::Cosmetic(_) => return None,
    })
}

/// A fact as `VERB NAME ENDING`, in which several names can be listed.
struct Clause {
    intent: Intent,
    verb: &'static str,
    name: String,
    ending: String,
}

impl Clause {
    fn of(fact: &Fact) -> Option<Self> {
        use Intent::*;
        let clause =
            |intent, verb, name: &str| Self { intent, verb, name: name.to_owned(), ending: String::new() };
        Some(match fact {
            Fact::Number { key, direction, .. } => {
                clause(Settings, (*direction)?.pick("Raise", "Lower"), key)
            }
            Fact::Switch { key, is_on } => {
                let (feature, is_on) = switched(key, *is_on)?;
                clause(Settings, if is_on { "Enable" } else { "Disable" }, &feature)
            }
            Fact::Moved { name, from, to } => Self {
                ending: format!(" to {}", distinct_names([from, to])[1]),
                ..clause(Refactor, "Move", name)
            },
            Fact::Visibility { name, new, .. } => {
                Self { ending: format!(" {new}"), ..clause(Refactor, "Make", name) }
            }
            Fact::Skip { shift, test } if !test.contains(' ') => {
                clause(Test, shift.pick("Skip", "Re-enable"), test)
            }
            Fact::Pin { shift, name, .. } => clause(Dependencies, shift.pick("Pin", "Unpin"), name),
            Fact::Translation { language } => {
                Self { ending: " translations".into(), ..clause(Other, "Update", language) }
            }
            _ => return None,
        })
    }
}

/// For facts that share a verb and an ending, and differ only in their names.
fn several(facts: &[&Fact]) -> Option<Wording> {
    let clauses: Vec<Clause> = facts.iter().map(|fact| Clause::of(fact)).collect::<Option<_>>()?;
    let Clause { intent, verb, ending, .. } = clauses.first()?;
    let mut names: Vec<&String> = clauses.iter().map(|clause| &clause.name).collect();
    names.dedup();
    let is_alike = clauses.iter().all(|clause| clause.verb == *verb && clause.ending == *ending);
    (is_alike && names.len() <= MOST_NAMED)
        .then(|| Wording::new(*intent, [format!("{verb} {}{ending}", listed(&names))]))
}

//! Subjects for functions, dependencies and other named things that were added or removed.

use super::names::{file_name, listed, named};
use super::{MOST_NAMED, Wording};
use crate::change::FileChange;
use crate::change::facts::{Fact, ItemKind};
use crate::message::style::Intent;

pub fn wording(facts: &[&Fact], files: &[&FileChange]) -> Option<Wording> {
    let Fact::Item { shift, kind, owner, .. } = facts[0] else { return None };
    let (mut names, mut owner) = (Vec::new(), owner.as_ref());
    for fact in facts {
        let Fact::Item { shift: way, kind: other, name, owner: theirs } = fact else { return None };
        if way != shift || other != kind {
            return None;
        }
        if !names.contains(&name) {
            names.push(name);
        }
        owner = owner.filter(|owner| theirs.as_ref() == Some(owner));
    }
    let (verb, link) = shift.pick(("Add", "to"), ("Remove", "from"));
    let word = if *kind == ItemKind::Function && owner.is_some() { "method" } else { kind.word() };
    let word = if names.len() == 1 { word.to_owned() } else { plural(word) };
    let (list, home) = (listed(&names), owner.cloned().unwrap_or_else(|| named(files)));
    let intent = shift.pick(Intent::Feature, Intent::Removal);
    Some(match kind {
        ItemKind::UnusedImport => {
            let named = (names.len() == 1).then(|| format!("{verb} unused {list} import {link} {home}"));
            Wording {
                intent: Intent::Format,
                sentences: named
                    .into_iter()
                    .chain([format!("{verb} {word} {link} {home}"), format!("{verb} {word}")])
                    .collect(),
            }
        }
        _ if names.len() > MOST_NAMED => return None,
        ItemKind::IgnoreRule => {
            let sentence =
                Wording::new(Intent::Other, [format!("{} {list}", shift.pick("Ignore", "Stop ignoring"))]);
            sentence.placed(file_name(files))
        }
        ItemKind::Dependency => Wording::new(Intent::Dependencies, [format!("{verb} {list} {word}")]),
        ItemKind::Table => Wording::new(intent, [format!("{} {list} {word}", shift.pick("Add", "Drop"))]),
        ItemKind::Index if owner.is_some() => Wording::new(
            intent,
            [format!("{verb} {word} on {list} of {home}"), format!("{verb} {word} on {home}")],
        ),
        ItemKind::Constructor => Wording::new(intent, [format!("{verb} {word} {link} {list}")]),
        ItemKind::Test if list.contains(' ') && names.len() == 1 => {
            Wording::new(Intent::Test, [format!("{verb} test \"{list}\"")])
        }
        ItemKind::Test => Wording::new(Intent::Test, [format!("{verb} {list}")]),
        _ if home.starts_with(&list) => Wording::new(intent, [format!("{verb} {list} {word}")]),
        _ => Wording::new(
            intent,
            [
                format!("{verb} {list} {word} {link} {home}"),
                format!("{verb} {list} {word}"),
                format!("{verb} {list}"),
            ],
        ),
    })
}

fn plural(word: &str) -> String {
    match word.strip_suffix('y') {
        Some(stem) => format!("{stem}ies"),
        None if word.ends_with(['s', 'x']) => format!("{word}es"),
        None => format!("{word}s"),
    }
}

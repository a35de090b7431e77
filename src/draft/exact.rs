//! Subjects that are written from the facts, with no model.

use super::wording::{Wording, names};
use super::{DraftContext, literal};
use crate::change::facts::{Cosmetic, Fact, ItemKind, Shift};
use crate::change::file_type::Role;
use crate::change::text::{is_name_char, subwords};
use crate::change::{Change, Content, FileChange, Status};
use crate::message::style::Intent;

/// A changelog entry longer than this describes more than the facts of the other files.
const CHANGELOG_LINES: usize = 8;
/// "Add NAME function" is enough for a change of up to this many lines.
const NEW_CODE_LINES: usize = 15;
const FEW_STRINGS_LINES: usize = 4;

/// The subject of a change that its facts tell in full.
pub fn exact(context: &DraftContext) -> Option<String> {
    context.styled(exact_wording(&context.change)?)
}

/// A subject that says little and is surely true: the main fact, or where the change is.
pub fn modest(context: &DraftContext) -> String {
    of_main_fact(context).unwrap_or_else(|| of_place(context))
}

/// From the first fact of the most important file, with those like it if they fit.
fn of_main_fact(context: &DraftContext) -> Option<String> {
    let change = &context.change;
    let facts = &change.files.first()?.facts;
    let first = facts.first().filter(|fact| !fact.is_cosmetic() || change.files.len() == 1)?;
    let alike: Vec<&Fact> = facts.iter().filter(|fact| fact.rank() == first.rank()).collect();
    context.styled(Wording::of(&alike, change)?).or_else(|| context.styled(Wording::of(&[first], change)?))
}

fn of_place(context: &DraftContext) -> String {
    let mut wording = literal::wording(&context.change);
    if let [file] = &context.change.files[..]
        && let Some(definition) = names::place(&[file])
        && !file.path.ends_with(&definition)
    {
        wording.sentences.insert(0, format!("Update {definition} in {}", names::named(&[file])));
    }
    let shortest = wording.sentences.last().cloned().unwrap_or_default();
    context.styled(wording).unwrap_or(shortest)
}

/// The files that a subject must account for. Generated files and short changelog entries follow from those.
fn main_files(change: &Change) -> Vec<&FileChange> {
    let is_release = change.facts().iter().any(|fact| matches!(fact, Fact::Version { name: None, .. }));
    let has_other_facts =
        change.files.iter().any(|file| file.role() != Role::Changelog && !file.facts.is_empty());
    let follows = |file: &FileChange| match file.role() {
        Role::Generated => true,
        Role::Changelog => has_other_facts && (is_release || file.lines <= CHANGELOG_LINES),
        _ => false,
    };
    change.files.iter().filter(|file| !follows(file)).collect()
}

/// `None` unless the facts tell the whole change.
pub fn exact_wording(change: &Change) -> Option<Wording> {
    let (mut facts, files) = (change.facts(), main_files(change));
    if change.unlisted > 0 || files.is_empty() {
        return None;
    }
    facts.retain(|fact| files.iter().any(|file| file.facts.contains(fact)));
    if let Some(wording) = of_paths(&files, &facts) {
        return Some(wording);
    }
    // Layout that changes along with anything else is not worth a word.
    if facts.iter().any(|fact| !fact.is_cosmetic()) {
        facts.retain(|fact| !fact.is_cosmetic());
    } else if files.len() < change.files.len() {
        return None;
    }
    let moves_names = matches!(
        facts.first()?,
        Fact::Renamed { .. } | Fact::Moved { .. } | Fact::Replaced { .. } | Fact::Helper { .. }
    );
    let is_told = |file: &&FileChange| match file.status {
        Status::Renamed { .. } if !moves_names => false,
        _ if file.content == Content::Unchanged => true,
        // A file with no fact has changed only its imports.
        _ => file.is_explained && (moves_names || !file.facts.is_empty()),
    };
    // Several numbers do not fit one subject with their values.
    let numbers = facts.iter().filter(|fact| matches!(fact, Fact::Number { .. })).count();
    // What changed in a project file or a snapshot may be the point, and a number beside it only bookkeeping.
    let is_all_read = files.len() == change.files.len();
    let is_exact = numbers <= usize::from(is_all_read)
        && files.iter().all(is_told)
        && facts.iter().all(|fact| is_enough(fact, &files));
    if is_exact { Wording::of(&facts, change) } else { None }
}

/// Whether naming the fact says what the change does. The name of much new code seldom does, nor does a
/// word that was replaced in one file.
fn is_enough(fact: &Fact, files: &[&FileChange]) -> bool {
    match fact {
        Fact::Item { kind: ItemKind::Test | ItemKind::Parameter | ItemKind::Constructor, .. }
        | Fact::Cosmetic(Cosmetic::Comments) => false,
        Fact::Item {
            shift: Shift::Added,
            kind: ItemKind::Function | ItemKind::Class | ItemKind::Interface | ItemKind::Type | ItemKind::Enum,
            ..
        } => {
            matches!(files, [file] if file.lines <= NEW_CODE_LINES && !file.path.contains("migrat"))
        }
        Fact::Replaced { old, new, .. } => {
            let is_name = |text: &String| subwords(text).count() > 1 && text.chars().all(is_name_char);
            is_name(old)
                && is_name(new)
                && files.len() > 1
                && files.iter().all(|file| file.old_path().is_none())
        }
        Fact::CommentedOut { name, .. } => name != "name",
        Fact::Cosmetic(Cosmetic::Formatting) => files.len() <= 2,
        // Of a few corrected strings, a subject should say which. A catalogue's keys are private values.
        Fact::Translation { .. } => {
            files.iter().any(|file| file.lines > FEW_STRINGS_LINES || file.path.ends_with(".po"))
        }
        Fact::Version { direction: None, .. } => false,
        _ => true,
    }
}

/// For a file that was only deleted, or renamed with the imports that name them.
fn of_paths(files: &[&FileChange], facts: &[&Fact]) -> Option<Wording> {
    let (moved, others): (Vec<&FileChange>, Vec<&FileChange>) =
        files.iter().partition(|file| file.old_path().is_some());
    let has_only_imports = |file: &&FileChange| {
        file.content == Content::Unchanged
            || (file.is_explained && file.facts.iter().all(|fact| matches!(fact, Fact::Replaced { .. })))
    };
    let told = if matches!(files, [file] if file.status == Status::Deleted) {
        files
    } else if moved.len() == 1 && facts.len() <= 1 && moved.iter().chain(&others).all(has_only_imports) {
        &moved
    } else {
        return None;
    };
    let change = Change {
        files: told.iter().map(|file| FileChange::unread(file.path.clone(), file.status.clone())).collect(),
        unlisted: 0,
    };
    let mut wording = literal::wording(&change);
    wording.sentences.truncate(1);
    wording.intent = if moved.is_empty() { Intent::Removal } else { Intent::Refactor };
    Some(wording)
}

//! A true subject from paths and statuses alone, for a change with no text to read.

use super::wording::Wording;
use super::wording::names::telling_name;
use crate::change::{Change, Content, FileChange, Status, split_path};
use crate::message::style::Intent;

pub fn wording(change: &Change) -> Wording {
    Wording { intent: Intent::Other, sentences: sentences(change).into() }
}

/// From the fullest to the shortest.
fn sentences(change: &Change) -> [String; 3] {
    let files = &change.files;
    let (verb, after) = files
        .first()
        .map(action)
        .filter(|first| files.iter().all(|file| action(file) == *first))
        .unwrap_or(("Update", ""));
    let name = |file: &FileChange| {
        if verb == "Remove" { telling_name(&file.path) } else { split_path(&file.path).1 }.to_owned()
    };
    let some = if change.file_count() == 1 { "a file" } else { "files" };
    let folder = files
        .first()
        .map(|file| split_path(&file.path).0)
        .filter(|folder| !folder.is_empty() && change.unlisted == 0);
    let shared = folder.filter(|folder| files.iter().all(|file| split_path(&file.path).0 == *folder));
    let place = if verb == "Move" { "to" } else { "in" };
    let short = match &files[..] {
        [file] => name(file),
        _ => shared.map_or(some.to_owned(), |folder| format!("files {place} {folder}")),
    };
    let full = match (&files[..], files.first().and_then(FileChange::old_path)) {
        ([file], Some(_)) if verb == "Move" => {
            format!("{} to {}", name(file), folder.unwrap_or("the top folder"))
        }
        ([file], Some(from)) => format!("{} to {}", split_path(from).1, name(file)),
        ([first, second], _) if name(first) != name(second) => {
            format!("{} and {}", name(first), name(second))
        }
        _ => short.clone(),
    };
    [
        format!("{verb} {full}{after}"),
        format!("{verb} {short}{after}"),
        if after.is_empty() { format!("{verb} {some}") } else { "Update".into() },
    ]
}

/// The words before and after the file's name.
fn action(file: &FileChange) -> (&'static str, &'static str) {
    match (&file.status, file.content) {
        (Status::Added, _) => ("Add", ""),
        (Status::Deleted, _) => ("Remove", ""),
        (Status::Renamed { from }, _) if split_path(from).1 == split_path(&file.path).1 => ("Move", ""),
        (Status::Renamed { .. }, _) => ("Rename", ""),
        (_, Content::MadeExecutable) => ("Make", " executable"),
        (_, Content::MadePlain) => ("Make", " not executable"),
        (_, Content::LineEndings) => ("Convert", " line endings"),
        _ => ("Update", ""),
    }
}

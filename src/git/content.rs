//! Reads the changed files into a `Change`, within fixed bounds.

use std::cmp::Reverse;

use git2::{Oid, Repository};
use rustc_hash::FxHashMap;

use super::entries::{Entry, Side};
use super::{hunks, renames};
use crate::change::facts::{self, Versions};
use crate::change::file_type::Role;
use crate::change::text::{cut, lossy, without_bom};
use crate::change::{Change, Content, FileChange, Status, secret};

const FILES_LISTED: usize = 200;
const FILES_READ: usize = 24;
const FILE_BYTES: usize = 1 << 20;
/// Reading stops once this much text has been compared.
const TOTAL_BYTES: usize = 4 << 20;
const LFS_POINTER: &[u8] = b"version https://git-lfs.github.com/spec/";

const EXECUTABLE: u32 = 0o100755;
const SYMLINK: u32 = 0o120000;
const SUBMODULE: u32 = 0o160000;

/// Where the sides of entries are read from.
pub enum Source<'a> {
    Objects(&'a Repository),
    /// Whole files, or the fragments that a patch shows. A binary side has no text.
    Texts {
        texts: &'a FxHashMap<Oid, &'a str>,
        is_whole: bool,
    },
}

/// `is_generated` tells what the settings or attributes say of a path, if they say anything.
pub fn read(from: &Source, entries: Vec<Entry>, is_generated: &dyn Fn(&str) -> Option<bool>) -> Change {
    let mut entries = renames::pair(entries, &|path, side| {
        Some(without_bom(&text(from, path, Some(side)).ok()?).to_owned())
    });
    // Weights are positive, so their bits sort as they do.
    let weight = |entry: &Entry| Reverse(listing_weight(&entry.path).to_bits());
    entries.sort_by_cached_key(|entry| (weight(entry), entry.old.is_some() && entry.new.is_some()));
    let unlisted = entries.len().saturating_sub(FILES_LISTED);
    entries.truncate(FILES_LISTED);
    // Measuring a file costs a lookup, so only the listed ones are measured, and only if some must go unread.
    if entries.len() > FILES_READ {
        entries.sort_by_cached_key(|entry| (weight(entry), Reverse(growth(from, entry))));
    } else {
        entries.sort_by_cached_key(|entry| (weight(entry), entry.path.clone()));
    }

    let mut files = Vec::new();
    let (mut files_read, mut bytes_read) = (0, 0);
    for entry in entries {
        let mut file = FileChange::unread(secret::mask_path(&entry.path), status(&entry));
        let mut versions = Versions {
            is_whole: !matches!(from, Source::Texts { is_whole: false, .. }),
            ..Versions::default()
        };
        if let Some(content) = known_without_reading(&entry, is_generated) {
            file.content = content;
        } else if files_read < FILES_READ && bytes_read < TOTAL_BYTES {
            files_read += 1;
            match (text(from, &entry.path, entry.old), text(from, &entry.path, entry.new)) {
                (Ok(old), Ok(new)) => {
                    bytes_read += old.len() + new.len();
                    versions.texts = [old, new];
                    file.content = hunks::compare(&mut versions, &mut file).unwrap_or(Content::Unread);
                }
                (Err(content), _) | (_, Err(content)) => file.content = content,
            }
        }
        files.push((file, versions));
    }
    files.sort_by(|a, b| b.0.importance().total_cmp(&a.0.importance()));
    let (mut files, versions): (Vec<FileChange>, Vec<Versions>) = files.into_iter().unzip();
    facts::gather(&mut files, &versions);
    Change { files, unlisted }
}

/// By how many bytes a file grew or shrank: a guess at its importance that needs no reading.
fn growth(from: &Source, entry: &Entry) -> usize {
    let [old, new] = [entry.old, entry.new].map(|side| side.and_then(|side| size(from, side)).unwrap_or(0));
    old.abs_diff(new)
}

fn size(from: &Source, side: Side) -> Option<usize> {
    match from {
        Source::Objects(git) => Some(git.odb().ok()?.read_header(side.id).ok()?.0),
        Source::Texts { texts, .. } => texts.get(&side.id).map(|text| text.len()),
    }
}

fn listing_weight(path: &str) -> f32 {
    match Role::of(path) {
        // Its entry often says what the change does, so it is read even in a large one.
        Role::Changelog => 2.0,
        role => role.weight(),
    }
}

fn status(entry: &Entry) -> Status {
    match (&entry.renamed_from, entry.old, entry.new) {
        (Some(from), ..) => Status::Renamed { from: secret::mask_path(from) },
        (_, None, _) => Status::Added,
        (_, _, None) => Status::Deleted,
        _ => Status::Modified,
    }
}

fn known_without_reading(entry: &Entry, is_generated: &dyn Fn(&str) -> Option<bool>) -> Option<Content> {
    match (entry.old, entry.new, entry.new.or(entry.old)?.mode) {
        (.., SUBMODULE) => Some(Content::Submodule),
        (.., SYMLINK) => Some(Content::Symlink),
        (Some(old), Some(new), _) if old == new => Some(Content::Unchanged),
        (Some(old), Some(new), EXECUTABLE) if old.id == new.id => Some(Content::MadeExecutable),
        (Some(old), Some(new), _) if old.id == new.id => Some(Content::MadePlain),
        // A new name does not make an excluded file readable.
        _ if entry
            .renamed_from
            .as_deref()
            .is_some_and(|from| secret::is_store(from) || is_generated(from) == Some(true)) =>
        {
            Some(Content::Unread)
        }
        _ if is_generated(&entry.path).unwrap_or_else(|| Role::of(&entry.path) == Role::Generated) => {
            Some(Content::Generated)
        }
        _ => None,
    }
}

/// One side's text, or why there is none. An absent side is empty.
fn text(from: &Source, path: &str, side: Option<Side>) -> Result<String, Content> {
    let Some(side) = side else { return Ok(String::new()) };
    let git = match from {
        _ if secret::is_store(path) => return Err(Content::Unread),
        Source::Texts { texts, .. } => {
            let text = texts.get(&side.id).filter(|text| !text.as_bytes().starts_with(LFS_POINTER));
            return text.map(|text| cut(text, FILE_BYTES).to_owned()).ok_or(Content::Binary);
        }
        Source::Objects(git) => git,
    };
    let size = size(from, side).ok_or(Content::Unread)?;
    if size > FILE_BYTES {
        return Err(Content::Unread);
    }
    let blob = git.find_blob(side.id).map_err(|_| Content::Unread)?;
    // Git's own test. A pointer of Git LFS stands for a binary.
    if blob.content()[..size.min(8000)].contains(&0) || blob.content().starts_with(LFS_POINTER) {
        return Err(Content::Binary);
    }
    Ok(lossy(blob.content()))
}

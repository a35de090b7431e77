//! Reads the changed files into a `Change`, within fixed bounds.

use std::collections::BTreeMap;
use std::iter::zip;

use git2::{DiffOptions, Oid, Patch, Repository};
use rustc_hash::FxHashMap;

use super::entries::{Entry, Side};
use super::{definition, renames};
use crate::change::file_type::{FileType, Role};
use crate::change::secret;
use crate::change::text::{cut, lossy};
use crate::change::{Change, Content, FileChange, Hunk, Status};

const FILES_LISTED: usize = 200;
const FILES_READ: usize = 24;
const FILE_BYTES: usize = 1 << 20;
/// Reading stops once this much text has been compared.
const TOTAL_BYTES: usize = 4 << 20;
/// Java is parsed, most important file first, up to this much source.
const PARSED_BYTES: usize = 96 << 10;
const LINES_PER_FILE: usize = 240;
const LINES_PER_SIDE: usize = 120;
const LINE_BYTES: usize = 400;
/// The equal lines kept around the changed ones, so that git can still slide a hunk to its natural place.
const SLIDING_LINES: usize = 12;

const EXECUTABLE: u32 = 0o100755;
const SYMLINK: u32 = 0o120000;
const SUBMODULE: u32 = 0o160000;

/// Where the sides of entries are read from.
pub enum Source<'a> {
    Objects(&'a Repository),
    /// The fragments that a patch shows. A binary side has none.
    Fragments(&'a FxHashMap<Oid, &'a str>),
}

pub fn read(from: &Source, entries: Vec<Entry>, is_generated: &dyn Fn(&str) -> bool) -> Change {
    let mut entries = renames::pair(entries, &|path, side| text(from, path, Some(side)).ok());
    // Weights are positive, so their bits sort as they do.
    entries.sort_by_cached_key(|entry| std::cmp::Reverse(listing_weight(&entry.path).to_bits()));
    let unlisted = entries.len().saturating_sub(FILES_LISTED);
    entries.truncate(FILES_LISTED);

    let mut files = Vec::new();
    let (mut files_read, mut bytes_read) = (0, 0);
    for entry in entries {
        let mut file = FileChange {
            path: entry.path.clone(),
            status: status(&entry),
            content: Content::Unread,
            lines: 0,
            hunks: Vec::new(),
            kinds: BTreeMap::new(),
        };
        let mut source = String::new();
        if let Some(content) = known_without_reading(&entry, is_generated) {
            file.content = content;
        } else if files_read < FILES_READ && bytes_read < TOTAL_BYTES {
            files_read += 1;
            match (text(from, &entry.path, entry.old), text(from, &entry.path, entry.new)) {
                (Ok(old), Ok(new)) => {
                    bytes_read += old.len() + new.len();
                    file.content = diff(&old, &new, &mut file).unwrap_or(Content::Unread);
                    source = if new.is_empty() { old } else { new };
                }
                (Err(content), _) | (_, Err(content)) => file.content = content,
            }
        }
        files.push((file, source));
    }
    files.sort_by(|a, b| b.0.importance().total_cmp(&a.0.importance()));

    let mut parsed = 0;
    for (file, source) in &mut files {
        let is_whole = matches!(from, Source::Objects(_));
        if file.file_type() == FileType::Java
            && is_whole
            && !file.hunks.is_empty()
            && parsed + source.len() <= PARSED_BYTES
        {
            parsed += source.len();
            file.kinds = crate::change::parse_kinds(source, file.texts());
        }
    }
    Change { files: files.into_iter().map(|(file, _)| file).collect(), unlisted }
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
        (Some(from), ..) => Status::Renamed { from: from.clone() },
        (_, None, _) => Status::Added,
        (_, _, None) => Status::Deleted,
        _ => Status::Modified,
    }
}

fn known_without_reading(entry: &Entry, is_generated: &dyn Fn(&str) -> bool) -> Option<Content> {
    match (entry.old, entry.new, entry.new.or(entry.old)?.mode) {
        (.., SUBMODULE) => Some(Content::Submodule),
        (.., SYMLINK) => Some(Content::Symlink),
        (Some(old), Some(new), _) if old == new => Some(Content::Unchanged),
        (Some(old), Some(new), EXECUTABLE) if old.id == new.id => Some(Content::MadeExecutable),
        (Some(old), Some(new), _) if old.id == new.id => Some(Content::MadePlain),
        _ if Role::of(&entry.path) == Role::Generated || is_generated(&entry.path) => {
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
        Source::Fragments(texts) => {
            return texts.get(&side.id).map(|text| cut(text, FILE_BYTES).to_owned()).ok_or(Content::Binary);
        }
        Source::Objects(git) => git,
    };
    let size = git.odb().and_then(|odb| odb.read_header(side.id)).map_err(|_| Content::Unread)?.0;
    if size > FILE_BYTES {
        return Err(Content::Unread);
    }
    let blob = git.find_blob(side.id).map_err(|_| Content::Unread)?;
    // Git's own test.
    if blob.content()[..size.min(8000)].contains(&0) {
        return Err(Content::Binary);
    }
    Ok(lossy(blob.content().strip_prefix("\u{feff}".as_bytes()).unwrap_or(blob.content())))
}

fn diff(old: &str, new: &str, file: &mut FileChange) -> Result<Content, git2::Error> {
    let (old, new): (Vec<&str>, Vec<&str>) = (old.lines().collect(), new.lines().collect());
    if old == new && !old.is_empty() {
        return Ok(Content::LineEndings);
    }
    // libgit2 takes the SHA-1 of all that it compares, so the equal ends are left out.
    let head = zip(&old, &new).take_while(|(a, b)| a == b).count();
    let tail = zip(old[head..].iter().rev(), new[head..].iter().rev()).take_while(|(a, b)| a == b).count();
    let [head, tail] = [head, tail].map(|equal| equal.saturating_sub(SLIDING_LINES));
    let [before, after] =
        [&old, &new].map(|lines| [&lines[head..lines.len() - tail], &[""]].concat().join("\n"));
    let mut options = DiffOptions::new();
    options.context_lines(0).indent_heuristic(true).force_text(true);
    let patch = Patch::from_buffers(before.as_bytes(), None, after.as_bytes(), None, Some(&mut options))?;
    let file_type = file.file_type();
    let safe = |lines: &[&str], at: usize| {
        let above = at.checked_sub(1).map_or("", |above| cut(lines[above], LINE_BYTES));
        secret::redact(cut(lines[at].trim(), LINE_BYTES), above, file_type.is_code())
    };
    let kept = |lines: &[&str], start: usize, count: usize| -> Vec<String> {
        (start..start + count)
            .filter(|&at| !lines[at].trim().is_empty())
            .take(LINES_PER_SIDE)
            .map(|at| safe(lines, at))
            .collect()
    };
    let mut room = LINES_PER_FILE;
    for index in 0..patch.num_hunks() {
        let hunk = patch.hunk(index)?.0;
        let (removed, added) = (hunk.old_lines() as usize, hunk.new_lines() as usize);
        file.lines += removed + added;
        if room == 0 {
            continue;
        }
        // An empty side is numbered by the line before it.
        let old_start = head + hunk.old_start() as usize - usize::from(removed > 0);
        let new_start = head + hunk.new_start() as usize - usize::from(added > 0);
        let (lines, start, count) =
            if added > 0 { (&new, new_start, added) } else { (&old, old_start, removed) };
        let has_words = |at: &usize| lines[*at].contains(char::is_alphanumeric);
        let above = (start.saturating_sub(3)..start).rev().find(has_words);
        let definition = definition::enclosing(&lines[..start], &lines[start..start + count], file_type);
        let hunk = Hunk {
            is_definition_distant: !definition::is_in_diff(&definition, &lines[..start]),
            definition: secret::redact(&definition, "", true),
            above: above.map(|at| safe(lines, at)).unwrap_or_default(),
            removed: kept(&old, old_start, removed),
            added: kept(&new, new_start, added),
            below: (start + count..lines.len())
                .take(3)
                .find(has_words)
                .map(|at| safe(lines, at))
                .unwrap_or_default(),
        };
        room = room.saturating_sub(1 + hunk.removed.len() + hunk.added.len());
        file.hunks.push(hunk);
    }
    Ok(Content::Text)
}

//! Finds what can be proved about a change, from the old and the new text of its files.
//!
//! Each finder notes facts and closes the changed lines that they explain. Later finders see only the
//! lines that are still open. A file with no open line left counts as explained.

mod cosmetic;
mod credential;
mod definitions;
mod dependencies;
mod fact;
mod file;
mod imports;
mod java_names;
mod key;
mod layout;
mod lists;
mod manifests;
mod marks;
mod outline;
mod parameters;
mod replacements;
mod settings;
mod source;
mod syntax;
#[cfg(test)]
pub(crate) mod tests;
mod token_bag;
mod values;
mod version;

use std::ops::Range;

use super::private::PrivateValue;
use super::text::without_bom;
use super::{FileChange, Status};
pub(super) use credential::SIGNS as CREDENTIAL_SIGNS;
pub use fact::{Cosmetic, Direction, Fact, ItemKind, Shift};
use file::{File, NEW, OLD, opposite};
use outline::{Grammar, Outline};
pub use settings::switched;
use source::Source;
use syntax::Syntax;

/// Files are parsed, most important first, up to this much source. The rest have only their lines.
const PARSED_BYTES: usize = 96 << 10;
/// Facts are sought, most important file first, in up to this many changed lines.
const CHANGED_LINES: usize = 3000;
const FACTS_PER_FILE: usize = 24;
/// The unchanged lines around a hunk that a `Change` may show.
const CONTEXT_LINES: usize = 4;
/// A fact also explains this many changed comment lines, since those mostly describe it.
const COMMENT_LINES: usize = 6;

/// A file's two texts and how they differ.
#[derive(Default)]
pub struct Versions {
    /// The old and the new, as they are stored.
    pub texts: [String; 2],
    /// The removed and the added lines of each hunk, counted from zero.
    pub hunks: Vec<[Range<usize>; 2]>,
    /// The lines of each side that the `FileChange` holds.
    pub shown: [Vec<usize>; 2],
    /// False for the fragments of a patch, which no grammar can read.
    pub is_whole: bool,
}

/// Fills in the facts, the private values and the kinds of Java names of each file.
pub fn gather(changes: &mut [FileChange], versions: &[Versions]) {
    let paths: Vec<String> = changes.iter().map(|change| change.path.clone()).collect();
    let old_paths: Vec<String> =
        changes.iter().map(|change| change.old_path().unwrap_or_default().to_owned()).collect();
    let (mut parsed, mut lines) = (0, 0);
    let mut files = Vec::new();
    for ((change, versions), path) in changes.iter_mut().zip(versions).zip(&paths) {
        let size = versions.texts.iter().map(String::len).max().unwrap_or(0);
        let grammar = Grammar::of(&Syntax::of(path))
            .filter(|_| versions.is_whole && !versions.hunks.is_empty() && parsed + size <= PARSED_BYTES);
        parsed += grammar.map_or(0, |_| size);
        let mut file = read(path, versions, grammar, change);
        change.is_explained =
            lines + change.lines <= CHANGED_LINES && !versions.texts.iter().all(String::is_empty);
        if change.is_explained {
            lines += change.lines;
            file.open = [OLD, NEW].map(|side| file.changed(side).collect());
            find_in(&mut file, versions);
        }
        files.push(file);
    }
    replacements::find(&mut files);
    files.iter_mut().for_each(parameters::find);
    definitions::find(&mut files);
    files.iter_mut().for_each(imports::find);

    let private = private_values(&files, versions, &old_paths);
    for ((change, mut file), private) in changes.iter_mut().zip(files).zip(private) {
        change.is_explained &= is_explained(&file, &change.status) && file.facts.len() <= FACTS_PER_FILE;
        // Names come from the text as it is stored, which the filter of secrets has not seen.
        let found = file.facts.len();
        file.facts.retain(|fact| !fact.to_string().split('/').any(super::secret::has_token));
        change.is_explained &= file.facts.len() == found;
        file.facts.sort_by_key(Fact::rank);
        file.facts.truncate(FACTS_PER_FILE);
        (change.facts, change.private) = (file.facts, private);
    }
}

/// For each file, the values on its shown lines that a draft may not quote.
fn private_values(files: &[File], versions: &[Versions], old_paths: &[String]) -> Vec<Vec<PrivateValue>> {
    let mut sorter = values::Sorter::default();
    for (at, (file, versions)) in files.iter().zip(versions).enumerate() {
        sorter.read_path(at, file.path);
        sorter.read_path(at, &old_paths[at]);
        for side in [OLD, NEW] {
            for definition in &file.sides[side].outline.definitions {
                sorter.add_name(definition.name);
            }
            for &line in &versions.shown[side] {
                sorter.read_line(at, file, side, line);
            }
        }
    }
    sorter.finish(files.len())
}

fn read<'a>(
    path: &'a str,
    versions: &'a Versions,
    grammar: Option<&Grammar>,
    change: &mut FileChange,
) -> File<'a> {
    let syntax = Syntax::of(path);
    let texts = versions.texts.each_ref().map(|text| without_bom(text));
    let parsed = grammar.and_then(|grammar| Some((grammar, grammar.parse(texts)?)));
    let sides = [OLD, NEW].map(|side| {
        let mut source =
            Source { text: texts[side], lines: texts[side].lines().collect(), outline: Outline::default() };
        if let (Some(first), Some(last)) = (versions.hunks.first(), versions.hunks.last()) {
            let end = source.offset(last[side].end + CONTEXT_LINES);
            source.outline = match &parsed {
                Some((grammar, trees)) => grammar.outline(
                    &trees[side],
                    source.text,
                    source.offset(first[side].start.saturating_sub(CONTEXT_LINES))..end,
                ),
                None => Outline { spans: syntax.scan(&source.text[..end]), ..Outline::default() },
            };
        }
        source
    });
    if let Some((_, trees)) = parsed.filter(|_| syntax.is("java")) {
        let side = if texts[NEW].is_empty() { OLD } else { NEW };
        change.kinds = java_names::kinds(&trees[side], texts[side], change.texts());
    }
    File { path, syntax, sides, hunks: &versions.hunks, open: Default::default(), facts: Vec::new() }
}

/// The facts that one file gives without the others.
fn find_in(file: &mut File, versions: &Versions) {
    let cosmetic = match file.hunks.is_empty() {
        true => cosmetic::of_same_lines(versions.texts.each_ref().map(String::as_str)),
        false => cosmetic::of_lines(file),
    };
    match cosmetic {
        // A word of the comments may have been respelt, so their lines stay open.
        Some(Cosmetic::Comments) => file.note(Fact::Cosmetic(Cosmetic::Comments)),
        Some(cosmetic) => file.settle(Fact::Cosmetic(cosmetic)),
        None => {
            lists::find(file);
            dependencies::find(file);
            marks::find(file);
            settings::find(file);
        }
    }
}

/// Whether the open lines only go along with the facts: imports, brackets and a few comments.
fn is_explained(file: &File, status: &Status) -> bool {
    let has_code_fact =
        file.facts.iter().any(|fact| !matches!(fact, Fact::Cosmetic(_) | Fact::Respelt { .. }));
    // The diff may keep the extracted lines in place, and move those around them.
    let is_extraction = file.facts.iter().any(|fact| matches!(fact, Fact::Helper { .. }));
    let mut comments = 0;
    let mut goes_along = |side: usize, line: usize| {
        let source = &file.sides[side];
        if source.is_comment(line) {
            // The comments of an added or deleted file are mostly its licence, and are not counted.
            comments += usize::from(matches!(status, Status::Modified | Status::Renamed { .. }));
            return has_code_fact && comments <= COMMENT_LINES;
        }
        // The last item of a list gains a comma when another follows.
        let bare = |text: &'_ str| text.trim().trim_end_matches(',').to_owned();
        let has_twin = || {
            file.open[opposite(side)].iter().take(50).any(|&other| {
                (is_extraction || file.sides[opposite(side)].lines[other] != source.lines[line])
                    && bare(file.sides[opposite(side)].lines[other]) == bare(source.lines[line])
            })
        };
        source.is_import(line)
            || (has_code_fact && (!source.lines[line].contains(char::is_alphanumeric) || has_twin()))
    };
    [OLD, NEW].into_iter().all(|side| file.open[side].iter().all(|&line| goes_along(side, line)))
}

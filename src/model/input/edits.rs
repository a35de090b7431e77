//! Cuts a file's hunks into short word-level edits, each with a guess at how much it tells.

use rustc_hash::FxHashSet;
use similar::{Algorithm, DiffOp, DiffTag};

use super::InputFormat;
use crate::change::file_type::{FileType, Role};
use crate::change::text::{cut, is_name_char};
use crate::change::{FileChange, Hunk};

const WORDS_PER_RUN: usize = 24;
const WORD_BYTES: usize = 48;
/// Longer hunks are shown by line, which bounds the word diff.
const WORDS_COMPARED: usize = 400;
/// A longer operator comes before any that it starts with, so that the longest match is found.
const OPERATORS: [&str; 20] = [
    "===", "!==", "==", "!=", "<=", ">=", "&&", "||", "??", "?.", "!", "<", ">", "+=", "-=", "+", "-", "*",
    "?", "&",
];
/// The first so many operators are comparisons and logic wherever they stand.
const DECIDING: usize = 10;
/// In a condition, so are `!`, `<` and `>`.
const DECIDING_IN_CONDITION: usize = DECIDING + 3;
/// The unchanged words and marks kept on each side of an edit within a line.
const CONTEXT_WORDS: usize = 5;
const WORDS_PER_INLINE_EDIT: usize = WORDS_PER_RUN + 8;
/// How many marks are shown of an edit that changes no word.
const MARKS_SHOWN: usize = 4;

/// How much an edit tells, where a plain added line tells one. An edit's weight is that of its place in the
/// hunk times that of its kind of line. All were chosen by eye, and a change needs a retrained model.
mod weight {
    pub const ADDED: f32 = 1.0;
    pub const ADDED_TO_CHANGELOG: f32 = 3.0;
    /// A comment's first line sums it up, so its other lines get this.
    pub const REST_OF_COMMENT: f32 = 0.6;
    pub const WITHIN_LINE: f32 = 1.4;
    pub const REMOVED: f32 = 0.8;
    /// Removed from a hunk that also adds lines.
    pub const REPLACED: f32 = 0.5;
    pub const MOVED: f32 = 0.3;
    pub const LINE_ABOVE: f32 = 0.15;
    pub const LINE_BELOW: f32 = 0.1;

    pub const PLAIN: f32 = 1.0;
    pub const DEFINITION: f32 = 2.0;
    pub const HEADING: f32 = 1.8;
    pub const COMMENT: f32 = 1.6;
    pub const IMPORT: f32 = 0.3;
    pub const LICENCE: f32 = 0.1;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Mark {
    Same,
    Removed,
    Added,
    /// Removed in one place and added in another, or only indented.
    Moved,
}

pub struct Edit<'a> {
    pub hunk: &'a Hunk,
    pub words: Vec<(Mark, &'a str)>,
    pub weight: f32,
}

impl Mark {
    pub fn sign(self) -> &'static str {
        match self {
            Self::Same => " =",
            Self::Removed => " -",
            Self::Added => " +",
            Self::Moved => " ~",
        }
    }
}

/// `moved` holds the lines that the change both removes and adds.
pub fn edits<'a>(file: &'a FileChange, moved: &FxHashSet<&str>, format: InputFormat) -> Vec<Edit<'a>> {
    let (file_type, is_changelog) = (file.file_type(), file.role() == Role::Changelog);
    let mut edits = Vec::new();
    for hunk in &file.hunks {
        let line_edit = |mark: Mark, line: &'a str, weight: f32| {
            let words =
                shown(&words(line, file_type, format), file_type, operators(format, file_type, line, mark))
                    .into_iter()
                    .map(|word| (mark, word))
                    .collect();
            Edit { hunk, words, weight: weight * line_weight(line, file_type) }
        };
        edits.push(line_edit(Mark::Same, &hunk.above, weight::LINE_ABOVE));
        let below = line_edit(Mark::Same, &hunk.below, weight::LINE_BELOW);
        if let Some(inline) = inline_edits(hunk, file_type, format) {
            edits.extend(inline.into_iter().chain([below]));
            continue;
        }
        let removed_weight = if hunk.added.is_empty() { weight::REMOVED } else { weight::REPLACED };
        edits.extend(
            hunk.removed
                .iter()
                .filter(|line| !moved.contains(line.as_str()))
                .map(|line| line_edit(Mark::Removed, line, removed_weight)),
        );
        let mut in_comment = false;
        for line in &hunk.added {
            edits.push(match line {
                _ if moved.contains(line.as_str()) => line_edit(Mark::Moved, line, weight::MOVED),
                _ if is_changelog => line_edit(Mark::Added, line, weight::ADDED_TO_CHANGELOG),
                _ if in_comment && is_comment(line) => line_edit(Mark::Added, line, weight::REST_OF_COMMENT),
                _ => line_edit(Mark::Added, line, weight::ADDED),
            });
            in_comment = is_comment(line) && (in_comment || is_word(line));
        }
        edits.push(below);
    }
    edits.retain(|edit| !edit.words.is_empty());
    edits
}

/// The changed words with a few around them, if at least half of the hunk stayed as it was.
fn inline_edits(hunk: &Hunk, file_type: FileType, format: InputFormat) -> Option<Vec<Edit<'_>>> {
    let [old, new] = [&hunk.removed, &hunk.added]
        .map(|lines| lines.iter().flat_map(|line| words(line, file_type, format)).collect::<Vec<_>>());
    if old.is_empty() || new.is_empty() || old == new || old.len().max(new.len()) > WORDS_COMPARED {
        return None;
    }
    let operations = similar::capture_diff_slices(Algorithm::Myers, &old, &new);
    let kept: usize = operations
        .iter()
        .filter(|operation| operation.tag() == DiffTag::Equal)
        .map(|operation| operation.old_range().len())
        .sum();
    if 4 * kept < old.len() + new.len() {
        return None;
    }
    let weight = weight::WITHIN_LINE * line_weight(&hunk.added[0], file_type);
    let edit = |group: Vec<DiffOp>| {
        let mut marked = Vec::new();
        let mut changed = group.iter().filter(|operation| operation.tag() != DiffTag::Equal);
        let changes_words = changed.any(|operation| {
            old[operation.old_range()].iter().chain(&new[operation.new_range()]).any(|word| is_word(word))
        });
        for operation in group {
            let (tag, before, after) = operation.as_tag_tuple();
            if tag == DiffTag::Equal {
                marked
                    .extend(old[before].iter().filter(|word| is_word(word)).map(|&word| (Mark::Same, word)));
                continue;
            }
            for (mark, run) in [(Mark::Removed, &old[before]), (Mark::Added, &new[after])] {
                let words = match format {
                    InputFormat::Words if changes_words => shown(run, FileType::Text, &[]),
                    InputFormat::Words => run.iter().copied().take(MARKS_SHOWN).collect(),
                    InputFormat::Facts if changes_words => {
                        shown(run, FileType::Text, if file_type.is_prose() { &[] } else { &OPERATORS })
                    }
                    InputFormat::Facts => run.iter().copied().take(MARKS_SHOWN).map(spelt).collect(),
                };
                marked.extend(words.into_iter().map(|word| (mark, word)));
            }
        }
        marked.truncate(WORDS_PER_INLINE_EDIT);
        Edit { hunk, words: marked, weight }
    };
    Some(similar::group_diff_ops(operations, CONTEXT_WORDS).into_iter().map(edit).collect())
}

/// Words and single marks. Versions, flags and, outside code, file names stay whole.
pub fn words(line: &str, file_type: FileType, format: InputFormat) -> Vec<&str> {
    let mut words = Vec::new();
    let mut rest = line.trim_start();
    while let Some(first) = rest.chars().next() {
        let mut end = first.len_utf8();
        let is_flag = rest.strip_prefix("--").is_some_and(|name| name.starts_with(char::is_alphabetic));
        if is_name_char(first) || is_flag {
            let mut chars = rest.char_indices().skip(if is_flag { 2 } else { 1 }).peekable();
            end = loop {
                let Some((at, c)) = chars.next() else { break rest.len() };
                let next = chars.peek().map_or(' ', |&(_, next)| next);
                let joins = match c {
                    '-' | '\'' => next.is_alphanumeric(),
                    '.' | '/' => next.is_ascii_digit() || (!file_type.is_code() && next.is_alphanumeric()),
                    _ => is_name_char(c),
                };
                if !joins {
                    break at;
                }
            };
        } else if format == InputFormat::Facts {
            end = OPERATORS
                .iter()
                .find(|operator| rest.starts_with(**operator))
                .map_or(end, |operator| operator.len());
        }
        words.push(cut(&rest[..end], WORD_BYTES));
        rest = rest[end..].trim_start();
    }
    words
}

pub fn is_word(word: &str) -> bool {
    word.contains(char::is_alphanumeric)
}

/// Punctuation and routine keywords would take half of the budget and say little.
fn shown<'a>(words: &[&'a str], file_type: FileType, operators: &[&str]) -> Vec<&'a str> {
    const ROUTINE: [&str; 12] =
        ["self", "this", "let", "var", "const", "final", "static", "public", "private", "void", "mut", "pub"];
    let telling = words.iter().filter(|word| {
        operators.contains(word) || is_word(word) && !(file_type.is_code() && ROUTINE.contains(word))
    });
    telling.copied().map(spelt).take(WORDS_PER_RUN).collect()
}

/// The operators to show of a whole line: in a condition, those that decide it.
fn operators(format: InputFormat, file_type: FileType, line: &str, mark: Mark) -> &'static [&'static str] {
    let is_condition = || ["if ", "if(", "while ", "unless "].iter().any(|word| line.contains(word));
    match format == InputFormat::Facts && !file_type.is_prose() && mark != Mark::Same && !is_comment(line) {
        true if is_condition() => &OPERATORS[..DECIDING_IN_CONDITION],
        true => &OPERATORS[..DECIDING],
        false => &[],
    }
}

/// An operator that looks like the sign of an edit is spelt out.
fn spelt(word: &str) -> &str {
    match word {
        "+" => "plus",
        "-" => "minus",
        "=" => "assign",
        _ => word,
    }
}

fn is_comment(line: &str) -> bool {
    line == "*" || ["//", "/*", "* ", "# ", "\"\"\""].iter().any(|start| line.starts_with(start))
}

fn line_weight(line: &str, file_type: FileType) -> f32 {
    const LICENCE: [&str; 8] = [
        "copyright",
        "licens",
        "warrant",
        "\"as is\"",
        "permission",
        "applicable law",
        "the software",
        "notice file",
    ];
    const IMPORTS: [&str; 7] = ["import", "from", "use", "using", "#include", "package", "require"];
    const DEFINITIONS: [&str; 19] = [
        "fn",
        "pub",
        "def",
        "func",
        "function",
        "fun",
        "class",
        "struct",
        "enum",
        "interface",
        "type",
        "public",
        "export",
        "static",
        "it",
        "test",
        "describe",
        "t.Run",
        "#define",
    ];
    let lower = line.to_ascii_lowercase();
    let first = line.split([' ', '(']).next().unwrap_or_default();
    if LICENCE.iter().any(|word| lower.contains(word)) {
        weight::LICENCE
    } else if file_type.is_prose() {
        if line.starts_with('#') { weight::HEADING } else { weight::PLAIN }
    } else if IMPORTS.contains(&first) {
        weight::IMPORT
    } else if DEFINITIONS.contains(&first) {
        weight::DEFINITION
    } else if is_comment(line) {
        weight::COMMENT
    } else {
        weight::PLAIN
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::change::text::arbitrary;

    #[test]
    fn versions_and_flags_stay_whole() {
        assert_eq!(
            words("run(--dry-run, a.b, v1.2.3-rc.1)", FileType::Go, InputFormat::Facts),
            ["run", "(", "--dry-run", ",", "a", ".", "b", ",", "v1.2.3-rc.1", ")"]
        );
    }

    #[test]
    fn words_lose_only_spaces() {
        for text in (0..1000).map(arbitrary) {
            let words = words(&text, FileType::Markdown, InputFormat::Facts);
            if words.iter().all(|word| word.len() < WORD_BYTES - 3) {
                assert_eq!(words.concat(), text.split_whitespace().collect::<String>());
            }
        }
    }
}

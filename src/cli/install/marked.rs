//! Adds lines to other tools' files as text, each with a mark, so that every other byte stays and
//! the lines can be taken out again.

use std::path::Path;

use anyhow::Result;

use super::manager::NEW_SCRIPT;
use super::{exists, remove_file};
use crate::change::text::regex;
use crate::model::storage;

const MARK: &str = " # gitmsg";
/// On a line of someone else's, whose list got one more item at its start.
const ITEM_MARK: &str = " # gitmsg: the first item";
/// Git's lists of patterns allow no comment after one, so there the mark has the line above.
const PATTERN_MARK: &str = "# gitmsg: the next line";
const BOM: &str = "\u{feff}";

/// Rewrites a text file, or makes it. False if it is a link or not text, or if `change` declines.
pub fn edit(path: &Path, change: impl FnOnce(&str) -> Option<String>) -> Result<bool> {
    if path.is_symlink() {
        return Ok(false);
    }
    let bytes = if exists(path) { storage::read(path)? } else { Vec::new() };
    let Some(text) = str::from_utf8(&bytes).ok().and_then(change) else { return Ok(false) };
    storage::write(path, text.as_bytes())?;
    Ok(true)
}

/// Takes the marked lines out of a file, and removes one that was made for them. False if it has none.
pub fn undo(path: &Path) -> Result<bool> {
    let mut is_spent = false;
    let had_marks = edit(path, |text| {
        let rest = has_mark(text).then(|| remove(text))?;
        is_spent = rest.is_empty() || rest.lines().eq(NEW_SCRIPT.lines());
        Some(rest)
    })?;
    if is_spent {
        remove_file(path)?;
    }
    Ok(had_marks)
}

pub fn has_mark(text: &str) -> bool {
    text.lines().any(|line| [MARK, ITEM_MARK, PATTERN_MARK].iter().any(|mark| line.ends_with(mark)))
}

/// `text` with `lines` put in at the offset `at`, which is the start of a line.
fn insert(text: &str, at: usize, lines: &str) -> String {
    let newline = if text.contains("\r\n") { "\r\n" } else { "\n" };
    let marked: String = lines.lines().flat_map(|line| [line, MARK, newline]).collect();
    [&text[..at], &marked, &text[at..]].concat()
}

/// Where the first line after any `opening` starts.
fn top(text: &str, opening: &regex::bytes::Regex) -> usize {
    let start = if text.starts_with(BOM) { BOM.len() } else { 0 };
    start + opening.find(&text.as_bytes()[start..]).map_or(0, |found| found.end())
}

/// A shell script that runs `command` first, where no `exit` can come before it.
pub fn add_command(script: &str, command: &str) -> String {
    insert(script, top(script, regex!(r"^#!.*\n")), command)
}

/// YAML with one more top-level key.
pub fn add_key(yaml: &str, key: &str, value: &str) -> String {
    insert(yaml, top(yaml, regex!(r"^(?:\s*[#%].*\n)*\s*---.*\n")), &format!("{key}: {value}"))
}

/// A list such as `.gitattributes` that starts with `pattern`.
pub fn add_pattern(list: &str, pattern: &str) -> String {
    if list.lines().any(|line| line == pattern) {
        return list.to_owned();
    }
    let (bom, rest) = list.split_at(top(list, regex!("^")));
    format!("{bom}{PATTERN_MARK}\n{pattern}\n{rest}")
}

pub fn remove(text: &str) -> String {
    let (bom, text) = text.split_at(top(text, regex!("^")));
    let (mut rest, mut lines) = (bom.to_owned(), text.split_inclusive('\n'));
    while let Some(line) = lines.next() {
        let content = line.trim_end_matches(['\r', '\n']);
        let list = content.strip_suffix(ITEM_MARK).and_then(|content| content.split_once('['));
        match list.and_then(|(before, items)| Some((before, items.split_once(", ")?.1))) {
            Some((before, items)) => rest.extend([before, "[", items, &line[content.len()..]]),
            None if content == PATTERN_MARK => _ = lines.next(),
            None if content.ends_with(MARK) => {}
            None => rest.push_str(line),
        }
    }
    rest
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::change::text::arbitrary;

    #[test]
    fn a_key_goes_inside_the_document() {
        assert_eq!(add_key("# Hi\r\n---\r\na: 1", "b", "2"), "# Hi\r\n---\r\nb: 2 # gitmsg\r\na: 1");
    }

    #[test]
    fn what_was_added_to_any_file_comes_out_exactly() {
        for seed in 0..1000 {
            let text = ["", BOM, "#!/bin/sh\n", "---\r\n"][seed as usize % 4].to_owned() + &arbitrary(seed);
            for added in [add_key(&text, "a", "b"), add_command(&text, "x"), add_pattern(&text, "/x y")] {
                assert!(has_mark(&added) && remove(&added) == text, "{added:?}");
            }
        }
    }
}

//! Adds lines to other tools' files as text, each with a mark, so that every other byte stays and
//! the lines can be taken out again.

use anyhow::{Result, bail};

use crate::change::text::regex;

const MARK: &str = " # gitmsg";
/// On a line of someone else's, whose list got one more item at its start.
const ITEM_MARK: &str = " # gitmsg: the first item";
const BOM: &str = "\u{feff}";

pub fn has_mark(text: &str) -> bool {
    text.lines().any(|line| line.ends_with(MARK) || line.ends_with(ITEM_MARK))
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

/// The offset after the colon of a top-level YAML key.
pub fn find_key(yaml: &str, key: &str) -> Option<usize> {
    yaml.split_inclusive('\n').find_map(|line| {
        let rest = line.trim_start_matches(['\u{feff}', '"', '\'']).strip_prefix(key)?;
        let rest = rest.trim_start_matches(['"', '\'', ' ']).strip_prefix(':')?;
        Some(rest.as_ptr() as usize - yaml.as_ptr() as usize)
    })
}

pub fn add_key(yaml: &str, key: &str, value: &str) -> String {
    insert(yaml, top(yaml, regex!(r"^(?:\s*[#%].*\n)*\s*---.*\n")), &format!("{key}: {value}"))
}

/// Adds an item to a top-level list, which is made with `others` if it is missing. An item of
/// several lines is a mapping.
pub fn add_item(yaml: &str, key: &str, item: &str, others: &str) -> Result<String> {
    let Some(after) = find_key(yaml, key) else {
        return Ok(add_key(yaml, key, &format!("[{others}{item}]")));
    };
    let rest = &yaml[after..];
    if let Some(block) =
        regex!(r"^[ \t]*(?:#.*)?\r?(\n)(?:[ \t]*(?:#.*)?\r?\n)*( *)-\s").captures(rest.as_bytes())
    {
        let indent = " ".repeat(block[2].len());
        let at = after + block.get(1).map_or(0, |newline| newline.end());
        return Ok(insert(yaml, at, &format!("{indent}- {}", item.replace('\n', &format!("\n{indent}  ")))));
    }
    let Some(flow) = regex!(r"^(?:\s|#.*)*\[").find(rest.as_bytes()).filter(|_| !item.contains('\n')) else {
        bail!("{key} is not a list with an item on each line");
    };
    let (before, rest) = yaml.split_at(after + flow.end());
    let (line, rest) = rest.split_at(rest.find(['\r', '\n']).unwrap_or(rest.len()));
    Ok(format!("{before}{item}, {line}{ITEM_MARK}{rest}"))
}

pub fn remove(text: &str) -> String {
    let restore = |line: &str| {
        let content = line.trim_end_matches(['\r', '\n']);
        let shared = content.strip_suffix(ITEM_MARK).and_then(|content| content.split_once('['));
        match shared.and_then(|(before, items)| Some((before, items.split_once(", ")?.1))) {
            Some((before, items)) => format!("{before}[{items}{}", &line[content.len()..]),
            None if content.ends_with(MARK) => String::from(if line.starts_with(BOM) { BOM } else { "" }),
            None => line.to_owned(),
        }
    };
    text.split_inclusive('\n').map(restore).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::change::text::arbitrary;

    #[test]
    fn an_item_joins_a_list_in_its_own_form() {
        for (yaml, expected) in [
            ("a: 1", "list: [x] # gitmsg\na: 1"),
            ("# Hi\n---\na: 1\n", "# Hi\n---\nlist: [x] # gitmsg\na: 1\n"),
            ("list: # why\r\n\r\n  - y\r\n", "list: # why\r\n  - x # gitmsg\r\n\r\n  - y\r\n"),
            ("list: [y]\n", "list: [x, y] # gitmsg: the first item\n"),
        ] {
            assert_eq!(add_item(yaml, "list", "x", "").unwrap(), expected);
        }
        assert!(add_item("list: y\n", "list", "x", "").is_err());
    }

    #[test]
    fn what_was_added_to_any_file_comes_out_exactly() {
        for seed in 0..1000 {
            let list = ["", "\nlist:\n- y", "\nlist: [y]", "\nlist: [\r\n  y]"][seed as usize % 4];
            let text = format!(
                "{}{}{list}{}",
                ["", BOM, "#!/bin/sh\n"][seed as usize % 3],
                arbitrary(seed),
                arbitrary(seed + 1)
            );
            for added in [add_item(&text, "list", "x", "").unwrap(), add_command(&text, "x")] {
                assert!(has_mark(&added) && remove(&added) == text, "{added:?}");
            }
        }
    }
}

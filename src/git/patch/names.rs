//! Finds a file's path in a patch's headers, where it may be quoted, prefixed or followed by a date.

use crate::change::text::{lossy, regex};

pub const ABSENT: &str = "/dev/null";

/// A name as it is, or out of the C quotes that git and diff put around an unusual one.
pub fn unquoted(name: &str) -> String {
    let Some(inner) = name.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) else {
        return name.to_owned();
    };
    lossy(&regex!(r"\\([0-3][0-7]{2}|.)").replace_all(inner.as_bytes(), |found: &regex::bytes::Captures| {
        [match &found[1] {
            &[letter] => {
                b"abtnvfr".iter().position(|&known| known == letter).map_or(letter, |at| 7 + at as u8)
            }
            digits => digits.iter().fold(0, |byte, digit| byte * 8 + (digit - b'0')),
        }]
    }))
}

/// The name on a `---` or `+++` line, which ends at a tab or where a date starts.
pub fn labelled(label: &str) -> String {
    let end = regex!(r"\t| +\d{4}-\d\d-\d\d \d\d:").find(label.as_bytes());
    unquoted(label[..end.map_or(label.len(), |end| end.start())].trim_end())
}

/// Whether a `---` or `+++` line has the date that `diff -N` gives to a missing file, in any time zone.
pub fn is_dated_absent(label: &str) -> bool {
    regex!(r"\s(?:1970-01-01 |1969-12-31 |Thu Jan  1 \S+ 1970|Wed Dec 31 \S+ 1969)")
        .is_match(label.as_bytes())
}

/// The two names in `text`. Either may hold the `separator`, so the split that makes them most alike wins.
pub fn pair(text: &str, separator: &str) -> Option<[String; 2]> {
    const MOST_SPLITS: usize = 64;
    let splits = text.match_indices(separator).take(MOST_SPLITS);
    let pairs = splits.map(|(at, _)| [&text[..at], &text[at + separator.len()..]].map(unquoted));
    pairs.max_by_key(|[old, new]| (shared_end(old, new).len(), new.starts_with("b/")))
}

/// The one path that the names of a file's two sides stand for, whatever prefixes they have.
pub fn path([old, new]: &[String; 2]) -> String {
    let shared = shared_end(old, new);
    let (bare_old, bare_new) = (old.strip_prefix("a/").unwrap_or(old), new.strip_prefix("b/").unwrap_or(new));
    let path = if !shared.is_empty() && old != ABSENT && new != ABSENT {
        shared
    } else if new == ABSENT || (old != ABSENT && (new == "-" || bare_new.starts_with(bare_old))) {
        // Of `x.py` and `x.py.new` or standard input, the first is the file's own name.
        bare_old
    } else {
        bare_new
    };
    path.trim_start_matches("./").trim_start_matches('/').to_owned()
}

/// The folders and the file name that both paths end in.
fn shared_end<'a>(old: &str, new: &'a str) -> &'a str {
    let shared = old.rsplit('/').zip(new.rsplit('/')).take_while(|(old, new)| old == new);
    let length: usize = shared.map(|(name, _)| name.len() + 1).sum();
    &new[new.len() - length.saturating_sub(1)..]
}

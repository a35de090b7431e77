//! Tells whether the identifiers, file names and numbers in a subject come from the change.

use std::ops::Range;

use crate::change::facts::Fact;
use crate::change::text::{is_hump, regex};
use crate::change::{Change, Hunk};

/// The text that a draft may take names from.
pub struct Evidence {
    all: String,
    removed: String,
    added: String,
}

impl Evidence {
    pub fn of(change: &Change) -> Self {
        let old_paths = || change.files.iter().filter_map(|file| file.old_path());
        let new_paths =
            change.files.iter().filter(|file| file.old_path().is_some()).map(|file| file.path.as_str());
        let paths = change.files.iter().map(|file| file.path.as_str()).chain(old_paths());
        // Whoever reads the commit must be able to find each name in its diff.
        let definitions =
            change.hunks().filter(|hunk| !hunk.is_definition_distant).map(|hunk| hunk.definition.as_str());
        let facts: Vec<String> = change.facts().into_iter().filter_map(qualified).collect();
        Self {
            all: joined(
                facts
                    .iter()
                    .map(String::as_str)
                    .chain(paths)
                    .chain(definitions)
                    .chain(change.hunks().flat_map(Hunk::lines)),
            ),
            removed: joined(
                change.hunks().flat_map(|hunk| &hunk.removed).map(String::as_str).chain(old_paths()),
            ),
            added: joined(change.hunks().flat_map(|hunk| &hunk.added).map(String::as_str).chain(new_paths)),
        }
    }

    /// Adds other text that the writer saw, such as a pull request's description.
    pub fn extend(&mut self, text: &str) {
        self.all.extend([text, "\n"]);
    }

    /// Whether a sentence names only what the change has, with versions in the right direction.
    /// Until it is `finished`, its last word may still grow.
    pub fn supports(&self, sentence: &str, finished: bool) -> bool {
        claims(sentence).all(|claim| {
            let is_open = !finished && matches!(&sentence[claim.end..], "" | "." | ":" | "::" | "#");
            let name = &sentence[claim.clone()];
            self.has(name, is_open)
                && !(is_version(name) && self.is_backwards(&sentence[..claim.start], name, is_open))
        })
    }

    /// Whether a whole sentence names something that the change lacks.
    pub(crate) fn lacks(&self, sentence: &str) -> bool {
        claims(sentence).any(|claim| !self.has(&sentence[claim], false))
    }

    /// A product such as GitHub is often in lower case in paths and commands.
    fn has(&self, name: &str, is_open: bool) -> bool {
        occurs(&self.all, name, is_open)
            || (name.starts_with(char::is_uppercase)
                && name.chars().all(char::is_alphabetic)
                && occurs(&self.all, &name.to_lowercase(), is_open))
    }

    /// "from" cannot go with a version that was only added, nor "to" with one that was only removed.
    fn is_backwards(&self, before: &str, version: &str, is_open: bool) -> bool {
        let only_in =
            |side: &str, other: &str| occurs(side, version, is_open) && !occurs(other, version, is_open);
        match before.split_whitespace().rfind(|word| word.contains(char::is_alphabetic) && *word != "version")
        {
            Some("from") => only_in(&self.added, &self.removed),
            Some("to") => only_in(&self.removed, &self.added),
            _ => false,
        }
    }
}

/// A member with its owner, in the ways that people join the two.
fn qualified(fact: &Fact) -> Option<String> {
    let Fact::Item { name, owner: Some(owner), .. } = fact else { return None };
    Some([".", "::", "#"].map(|joint| format!("{owner}{joint}{name} ")).concat())
}

fn joined<'a>(lines: impl Iterator<Item = &'a str>) -> String {
    lines.flat_map(|line| [line, "\n"]).collect()
}

fn is_version(name: &str) -> bool {
    name.trim_start_matches('v').starts_with(|c: char| c.is_ascii_digit())
}

/// Where a sentence has a number, a version, a file name, a compound identifier or quoted code.
fn claims(sentence: &str) -> impl Iterator<Item = Range<usize>> {
    let word = regex!(concat!(
        r"\w*\d(?:\.\d\w*)+|[\w-]+\.(?:[ch]|cc|cpp|cs|css|go|html|ini|java|[cm]?[jt]sx?|json|kts?",
        r"|lock|md|mod|php|py|rb|rs|rst|sh|toml|txt|xml|ya?ml)\b|[A-Za-z_]\w+(?:(?:\.|::|#)[A-Za-z_]\w+)+(?:\.\d\w*)*|\B\.[a-z]\w+(?:\.\d\w*)*|\w+"
    ));
    word.find_iter(sentence.as_bytes()).map(|found| found.range()).filter(move |range| {
        let name = sentence[range.clone()].as_bytes();
        let is_compound =
            name.windows(2).any(|pair| pair[0].is_ascii_lowercase() && pair[1].is_ascii_uppercase());
        let is_quoted = sentence[..range.start].matches('`').count() % 2 == 1;
        is_compound
            || is_quoted
            || sentence[range.end..].starts_with("()")
            || name.iter().any(|byte| byte.is_ascii_digit() || b"_.:#".contains(byte))
    })
}

/// Whether `name` is in `text` as whole words of an identifier, or as a whole number or version.
fn occurs(text: &str, name: &str, is_open: bool) -> bool {
    let bytes = text.as_bytes();
    let is_edge = |at: usize| {
        at == 0 || at == bytes.len() || {
            let (before, after) = (bytes[at - 1], bytes[at]);
            !(before.is_ascii_alphanumeric() && after.is_ascii_alphanumeric())
                || before.is_ascii_digit() != after.is_ascii_digit()
                || is_hump(bytes, at)
        }
    };
    // Neither 2.3 nor 1.2 is the version 1.2.3, although 1.2 is 1.2.0.
    let is_head =
        |end: usize| is_version(name) && regex!(r"^(?:\.0)*\.[1-9]|^(?:\.0)+-").is_match(&bytes[end..]);
    let is_tail =
        |at: usize| is_version(name) && at > 1 && bytes[at - 1] == b'.' && bytes[at - 2].is_ascii_digit();
    let name = name.strip_prefix('v').filter(|rest| is_version(rest) && rest.contains('.')).unwrap_or(name);
    text.match_indices(name).any(|(at, _)| {
        is_edge(at) && !is_tail(at) && (is_open || (is_edge(at + name.len()) && !is_head(at + name.len())))
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::change::edited;
    use crate::change::text::arbitrary;

    fn evidence() -> Evidence {
        Evidence::of(&edited("src/ledger.rs", "closeLedger(\"1.20.3\")", "closeLedger(\"1.21.0\", max_rows)"))
    }

    #[test]
    fn names_in_the_change_are_supported() {
        for subject in
            ["Pass max_rows to `closeLedger` in ledger.rs", "Bump from 1.20.3 to v1.21.0", "Move to 1.21"]
        {
            assert!(evidence().supports(subject, true), "{subject}");
        }
    }

    #[test]
    fn invented_names_and_wrong_directions_are_not() {
        for subject in [
            "Fix openLedger",
            "Edit main.rs",
            "Bump to 1.2",
            "Bump to 21.0",
            "Drop 1.20",
            "Fix #12",
            "Call `flush`",
            "Bump from 1.21.0 to 1.20.3",
            "Bump to 1.20.3",
        ] {
            assert!(!evidence().supports(subject, true), "{subject}");
        }
    }

    #[test]
    fn only_the_last_word_may_be_unfinished() {
        assert!(evidence().supports("Fix closeLed", false));
        assert!(!evidence().supports("Fix closeLed now", false));
    }

    #[test]
    fn any_line_supports_itself() {
        for text in (0..1000).map(arbitrary).map(|text| text.replace('\r', "")) {
            assert!(!Evidence::of(&edited("a", "", &text)).lacks(&text), "{text:?}");
        }
    }
}

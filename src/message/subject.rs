//! The parts of a commit subject: tickets, a prefix, and the sentence itself.

use crate::change::text::{is_unprintable, lossy, regex};

/// A subject without its emoji, tickets and issue numbers, which the model does not write.
pub(crate) fn clean(subject: &str) -> String {
    let trailing = regex!(concat!(
        r"(?i)(?:[\s,.;-]*[(\[](?:(?:fix(?:es)?|closes?|resolves|refs?|issue|pr):? )?(?:(?:#",
        r"|gh-)\d+[, ]*)+[)\]]|[\s,.;-]+(?:(?:fix(?:es)?|closes?|resolves|refs?|see|for",
        r"|issue):? )?#\d+|\s*[(\[](?-i:[A-Z][A-Z0-9]+-\d\d+)[)\]]|\s*\[(?:ci skip|skip ci)\])+\.?$"
    ));
    let spaced =
        subject.split(|c: char| c.is_whitespace() || is_unprintable(c)).filter(|word| !word.is_empty());
    let spaced = take_emoji(&spaced.collect::<Vec<_>>().join(" ")).1;
    let bare = lossy(&trailing.replace(without_leading_tickets(&spaced).as_bytes(), b""));
    // An emoji may also have stood behind a ticket.
    let bare = take_emoji(&bare).1;
    let (prefix, sentence) = split_prefix(&bare);
    format!("{prefix}{}", without_leading_tickets(sentence)).trim().to_owned()
}

fn without_leading_tickets(mut text: &str) -> &str {
    let ticket = regex!(concat!(
        r"^(?:\[(?:[A-Z][A-Z0-9]+-|(?i:fix(?:es)? )?#)\d+\]:?\s*|(?:[A-Z][A-Z0-9]+-\d\d+|#\d+",
        r"|(?i:issue|fix(?:es|ed)?) #\d+)(?:[:.,]| -+)?\s+|[A-Z][A-Z0-9]+-\d:\s+)"
    ));
    // Standards and algorithms are spelt like tickets, and are part of the sentence.
    const STANDARDS: [&str; 12] =
        ["AES", "CRC", "CWE", "ECMA", "FIPS", "IEEE", "ISO", "PEP", "RFC", "RSA", "SHA", "UTF"];
    let is_standard = |text: &str| text.split_once('-').is_some_and(|(name, _)| STANDARDS.contains(&name));
    while let Some(found) = ticket.find(text.as_bytes()).filter(|_| !is_standard(text)) {
        text = &text[found.end()..];
    }
    text
}

/// The first emoji of a subject, as a character or as a code such as `:bug:`.
#[derive(Clone, Copy, Debug)]
pub struct Emoji<'a> {
    pub text: &'a str,
    pub is_after_prefix: bool,
}

/// Takes the emoji from the start of a subject, or from behind its prefix, and gives what is left.
pub(crate) fn take_emoji(subject: &str) -> (Option<Emoji<'_>>, String) {
    let (prefix, mut rest) = split_prefix(subject);
    let first = leading_emoji(rest).map(|text| Emoji { text, is_after_prefix: !prefix.is_empty() });
    while let Some(emoji) = leading_emoji(rest) {
        rest = rest[emoji.len()..].trim_start();
    }
    (first, format!("{prefix}{rest}"))
}

fn leading_emoji(text: &str) -> Option<&str> {
    // The blocks of pictographs, with the joiner and the selector that combine them.
    let is_part = |c: char| {
        matches!(c, '\u{1f000}'..='\u{1faff}' | '\u{2600}'..='\u{27bf}' | '\u{2b00}'..='\u{2bff}')
            || matches!(c, '\u{23e9}'..='\u{23fa}' | '\u{200d}' | '\u{fe0f}')
    };
    let code = regex!(r"^(:[a-z0-9_+-]{1,32}:)(?:[ :A-Z]|$)").captures(text.as_bytes());
    let end = code.map_or(text.len() - text.trim_start_matches(is_part).len(), |code| code[1].len());
    (end > 0).then(|| &text[..end])
}

/// Splits `fix(cli): do it` or `[cli] do it` into the prefix, with its space, and the sentence.
pub fn split_prefix(subject: &str) -> (&str, &str) {
    let prefix = regex!(concat!(
        r"^(?:[\w./*{}+@-]+(?:(?:, ?| & )[\w./*{}+@-]+)*(?: [\w.]+)?(?:\([^()]*\))?!?: ",
        r"|\[[\w ./-]{1,24}\]:? )"
    ));
    subject.split_at(
        prefix.find(subject.as_bytes()).map(|found| found.end()).filter(|&end| end <= 48).unwrap_or(0),
    )
}

/// Whether git or a tool wrote the subject, or its author said nothing in it.
pub fn is_noise(subject: &str) -> bool {
    let mechanical = regex!(concat!(
        r#"(?i)^(?:merge (?:branch|pull|remote|tag|commit|pr\b|in\b|from|ma(?:in|ster)|'|")"#,
        r#"|merged? \S+ into|(?:auto|rollup) merge|revert\b|reapply\b|fixup!|squash!|amend!"#,
        r#"|\[maven-release-plugin\]|automated |no public description|internal change)"#
    ));
    mechanical.is_match(subject.as_bytes()) || is_unfinished(subject) || says_nothing(subject)
}

/// Whether a subject or its prefix says "wip".
pub(crate) fn is_unfinished(subject: &str) -> bool {
    [subject, split_prefix(subject).1].iter().any(|text| regex!(r"(?i)^\[?wip\b").is_match(text.as_bytes()))
}

/// Whether a subject has only words such as "wip" or "address review comments".
pub(crate) fn says_nothing(subject: &str) -> bool {
    let filler = regex!(concat!(
        r"(?i)^(?:(?:wip(?: ?\d+)?|more|minor|small|some|few|a|another|misc|various|quick|final",
        r"|address(?:ed|ing)?|apply|code|review|pr|from|suggestions?|feedback|comments|changes?",
        r"|fix(?:es|ed|up)?|updates?|updated|tweaks?|stuff|nits?|oops|tmp|temp|polish(?:ing)?",
        r"|clean ?ups?|try|again|it|progress|work)\b[[:punct:]\s]*)*$"
    ));
    let talk = split_prefix(subject).1;
    !talk.contains(char::is_alphanumeric) || filler.is_match(talk.as_bytes())
}

/// Whether `git rebase --autosquash` would fold this commit into another.
pub(crate) fn is_fixup(subject: &str) -> bool {
    fixup_target(subject).is_some()
}

/// What follows `fixup! `, `squash! ` or `amend! `: the start of the subject that it is folded into.
pub(crate) fn fixup_target(subject: &str) -> Option<&str> {
    ["fixup! ", "squash! ", "amend! "].into_iter().find_map(|mark| subject.strip_prefix(mark))
}

/// Whether an author is a program. People have names such as Jenkins, and work at firms with
/// "automation" in the address, so a word counts only where it makes up the account's own name.
pub(crate) fn is_bot(name: &str, email: &str) -> bool {
    let program = regex!(concat!(
        r"(?i)\[bot\]|dependabot|greenkeeper|github.actions|^renovate\b|buildmaster|releasebot",
        r"|(?:\b|_)(?:ro)?bot\W*$"
    ));
    let service = regex!(concat!(
        r"(?i)^(?:(?:ci|build|release|the)[\W_]*)*jenkins(?:[\W_]*(?:ci|x|build\w*|server|user|agent|job|admin|\d+))*$",
        r"|(?:\b|_)automation$"
    ));
    let mailbox = email.split('@').next().unwrap_or_default();
    program.is_match(name.as_bytes())
        || program.is_match(mailbox.as_bytes())
        || service.is_match(name.as_bytes())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::change::text::arbitrary;

    #[test]
    fn tickets_and_issue_numbers_go() {
        for subject in [
            "Close the ledger (#123)",
            "[PAY-12] Close the ledger",
            "PAY-12: Close the ledger (fix #4) (#5)",
            "Close the ledger, fixes #9",
            "Close the ledger (PAY-12)",
            "⬆️✨Close the ledger",
            ":bug: [PAY-12] Close the ledger",
            "PAY-12 🧑‍💻 Close the ledger",
        ] {
            assert_eq!(clean(subject), "Close the ledger");
        }
        for subject in ["UTF-8 names sort last", "SHA-256 replaces MD5", "fix: ISO-8601 dates parse"] {
            assert_eq!(clean(subject), subject);
            assert_eq!(clean(&format!("PAY-12 {subject}")), subject);
        }
    }

    #[test]
    fn prefixes_are_found() {
        for (subject, prefix) in [
            ("fix(cli)!: exit", "fix(cli)!: "),
            ("unix,win: exit", "unix,win: "),
            ("[docs] exit", "[docs] "),
            ("Say why it failed: no disk", ""),
        ] {
            assert_eq!(split_prefix(subject).0, prefix);
        }
    }

    #[test]
    fn noise_is_told_from_talk() {
        for subject in
            ["wip", "Address review comments", "Revert \"Add x\"", "cli: fixes", "...", "Merge branch 'x'"]
        {
            assert!(is_noise(subject), "{subject}");
        }
        for subject in ["Fix typo", "Merge adjacent ranges", "v1.2.0"] {
            assert!(!is_noise(subject), "{subject}");
        }
    }

    #[test]
    fn any_subject_cleans_to_one_line() {
        for text in (0..1000).map(arbitrary) {
            let cleaned = clean(&text);
            assert!(!cleaned.contains(char::is_control) && !cleaned.contains('\u{fffd}'), "{text:?}");
            let (prefix, sentence) = split_prefix(&cleaned);
            assert_eq!(format!("{prefix}{sentence}"), cleaned);
        }
    }
}

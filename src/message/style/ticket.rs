//! Puts the ticket of a branch's name where the repository puts tickets.

use regex::bytes::Captures;

use crate::change::Change;
use crate::change::text::{lossy, regex};
use crate::message::subject::{split_prefix, take_emoji};

/// One subject in this many must have a ticket before it counts as the repository's habit.
const HABIT: usize = 5;
/// Names of standards, algorithms and the like, which take a number as a project's key does.
const STANDARDS: &str = "AES AGPL ANSI ARM ASCII BASE BCP BIP BSD CP COVID CRC CVE CWE DIN ECMA EIP EPSG ERC ES FIPS \
    FNV GB GMT GPL HMAC HTTP IEC IEEE INT ISO JDK JEP JSR LGPL MD NIST OAUTH PEP PKCS PSR RFC RS RSA SHA SHA2 SHA3 \
    SSL TLS UCS UINT UTC UTF WCAG WIN WINDOWS X86";

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Ticket {
    place: Place,
    /// With its brackets and spacing. Empty if there is no ticket to place.
    text: String,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Place {
    #[default]
    Start,
    AfterPrefix,
    End,
}

impl Ticket {
    pub fn find(branch: &str, subjects: &[&str], change: &Change) -> Option<Self> {
        let mut named = regex!(r"(?i)([a-z][a-z0-9]+)-\d+").captures_iter(branch.as_bytes()).peekable();
        named.peek()?;
        let uses: Vec<(Self, String)> =
            subjects.iter().filter_map(|subject| Self::pattern(&take_emoji(subject).1)).collect();
        // In lower case only a known project counts, or `fix-2` would be a ticket.
        let is_project =
            |key: &[u8]| uses.iter().any(|(_, known)| known.as_bytes().eq_ignore_ascii_case(key));
        let (known, others): (Vec<_>, Vec<_>) = named.partition(|found| is_project(&found[1]));
        let has_many_projects = uses.iter().any(|(_, project)| *project != uses[0].1);
        let is_new_project = |found: &&Captures| {
            let before = &branch[..found.get_match().start()];
            let leads = regex!(r"(?i)(?:^|/)(?:(?:feat|feature|fix|bugfix|hotfix)[-_])?$")
                .is_match(before.as_bytes());
            regex!(r"^[A-Z][A-Z0-9]+-\d\d").is_match(&found[0])
                && (leads || has_many_projects)
                && !is_standard(&found[1])
                && !is_in_code(&lossy(&found[0]), change)
        };
        let ticket = known.first().or(others.iter().find(is_new_project))?;
        let (usual, _) = uses
            .iter()
            .rev()
            .max_by_key(|(pattern, _)| uses.iter().filter(|(other, _)| other == pattern).count())?;
        let text = usual.text.replace("{}", &lossy(&ticket[0]).to_uppercase());
        (uses.len() * HABIT >= subjects.len()).then_some(Self { place: usual.place, text })
    }

    /// How a subject places its ticket, with `{}` for the ticket, and the ticket's project.
    fn pattern(subject: &str) -> Option<(Self, String)> {
        let leading = regex!(r"^([\[(]?)([A-Z][A-Z0-9]+)-\d+([\])]?(?:[:.]| -)? )");
        let trailing = regex!(r"( [\[(]?)([A-Z][A-Z0-9]+)-\d+([\])]?)(?: \(#\d+\))?$");
        let places = [
            (Place::Start, leading, subject),
            (Place::AfterPrefix, leading, split_prefix(subject).1),
            (Place::End, trailing, subject),
        ];
        places.into_iter().find_map(|(place, pattern, text)| {
            let found = pattern.captures(text.as_bytes())?;
            // "UTF-16 names sort last" and "Hash with SHA-256" have no ticket.
            if is_standard(&found[2]) && !found[3].starts_with(b"]") && !found[3].starts_with(b":") {
                return None;
            }
            Some((
                Self { place, text: format!("{}{{}}{}", lossy(&found[1]), lossy(&found[3])) },
                lossy(&found[2]),
            ))
        })
    }

    pub fn width(&self) -> usize {
        self.text.len()
    }

    /// commitlint refuses a header, or a sentence, that starts with a bare ticket.
    pub fn suit_commitlint(&mut self) {
        let is_refused = self.place == Place::Start
            || (self.place == Place::AfterPrefix && self.text.starts_with(char::is_alphabetic));
        if is_refused && !self.text.is_empty() {
            *self = Self {
                place: Place::End,
                text: format!(" ({})", self.text.trim_matches(|c: char| !c.is_alphanumeric())),
            };
        }
    }

    pub fn place(&self, prefix: &str, sentence: &str) -> String {
        let ticket = &self.text;
        match self.place {
            Place::Start => format!("{ticket}{prefix}{sentence}"),
            Place::AfterPrefix => format!("{prefix}{ticket}{sentence}"),
            Place::End => format!("{prefix}{sentence}{ticket}"),
        }
    }
}

fn is_standard(key: &[u8]) -> bool {
    STANDARDS.split(' ').any(|name| name.as_bytes() == key)
}

/// Whether the change spells `NAME-12` as code would, as in `name12` or `NAME_12`. A ticket keeps its dash.
fn is_in_code(name: &str, change: &Change) -> bool {
    let spellings = ["", "_"].map(|joint| name.to_lowercase().replace('-', joint));
    let mut lines = change.files.iter().flat_map(|file| &file.hunks).flat_map(|hunk| hunk.lines());
    lines.any(|line| spellings.iter().any(|spelling| line.to_lowercase().contains(spelling)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::change::edited;

    #[test]
    fn the_ticket_goes_where_the_repository_puts_it() {
        for (branch, earlier, expected) in [
            ("feature/PAY-31-retry", "[PAY-2] net: Wait", "[PAY-31] net: Retry"),
            ("try-2-pay-31", "PAY-2: Wait", "PAY-31: net: Retry"),
            ("OPS-31", "net: PAY-2 Wait", "net: OPS-31 Retry"),
            ("PAY-31", "Wait (PAY-2) (#9)", "net: Retry (PAY-31)"),
            ("PAY-31", "Wait", "net: Retry"),
            ("ISO-8601-dates", "[PAY-2] Wait", "net: Retry"),
            ("XXH-64", "[PAY-2] Wait", "net: Retry"),
            ("read-DICOM-30", "[PAY-2] Wait", "net: Retry"),
            ("UTF-16-PAY-31", "[PAY-2] Wait", "[PAY-31] net: Retry"),
            ("utf-16", "Write UTF-32", "net: Retry"),
            ("RS-31", "🐛 [RS-2] Wait", "[RS-31] net: Retry"),
            ("fix-UTF-8", "[PAY-2] Wait", "net: Retry"),
        ] {
            assert_eq!(
                Ticket::find(branch, &[earlier], &edited("a.c", "", "xxh64(data); // OPS-31"))
                    .unwrap_or_default()
                    .place("net: ", "Retry"),
                expected
            );
        }
    }
}

//! Tells whether anything around a line speaks of a credential.

use super::file::File;
use super::syntax::Family;
use crate::change::secret::names_secret;
use crate::change::text::{cut, is_one_of, regex, subwords};

/// Words that suggest a credential, in addition to the names that `secret::names_secret` knows.
pub const SIGNS: &str = "password passwords passwd pass pw pwd passphrase passcode secret secrets token credential credentials \
    creds auth authenticate authorization bearer login signin pin otp totp psk ssid identified sshpass htpasswd chpasswd \
    requirepass masterauth salt cvv ssn dsn hmac keystore storepass keypass kennwort passwort";
const LINE_BYTES: usize = 400;

/// Whether a text speaks of a credential.
pub fn is_named(text: &str) -> bool {
    let text = cut(text, LINE_BYTES);
    let lower = text.to_ascii_lowercase();
    // The names of variables, such as PGPASSWORD, are often not divided into words.
    let undivided = ["password", "passwd", "secret", "log in ", "sign in ", "wifi"];
    subwords(text).any(|word| is_one_of(word, SIGNS))
        || undivided.iter().any(|sign| lower.contains(sign))
        || names_access_code(&lower)
        || (lower.contains("key") && names_secret(text))
        || has_url_with_user(&lower)
}

fn names_access_code(lower: &str) -> bool {
    let pattern = || {
        regex!(concat!(
            r"(?:door|access|unlock|lock|entry|gate|alarm|security|recovery|backup|verification|admin)",
            r"[_. -]?code"
        ))
    };
    lower.contains("code") && pattern().is_match(lower.as_bytes())
}

fn has_url_with_user(text: &str) -> bool {
    let host = text.split_once("://").and_then(|(_, rest)| rest.split('/').next());
    host.is_some_and(|host| host.contains('@'))
}

/// Looks at the line, its neighbours, the keys or the header that it is under, and a data file's name.
pub fn is_near(file: &File, side: usize, line: usize) -> bool {
    let source = &file.sides[side];
    let is_program = file.syntax.family == Family::Code && !file.syntax.is_settings();
    // In a program, a statement that has ended says nothing of the next.
    let goes_on = |line: &&str| line.trim_end().ends_with(['=', '(', '[', ',', '|', '+', '\\']);
    let is_continued =
        source.lines[..line].last().is_some_and(|above| goes_on(above) || source.is_comment(line - 1));
    let [above, below] = if is_program { [usize::from(is_continued), 0] } else { [2, 1] };
    let neighbours = &source.lines[line.saturating_sub(above)..source.lines.len().min(line + below + 1)];
    let parents = source
        .parents(line)
        .take(4)
        .take_while(|parent| !is_program || goes_on(parent) || parent.ends_with("= {"));
    let is_data = !is_program && (file.syntax.family != Family::Prose || file.syntax.is("txt"));
    // Every value in a Kubernetes `Secret` is one.
    let is_secret_resource = || {
        let mut document = source.lines[..line].iter().rev().take(200).take_while(|line| **line != "---");
        file.syntax.is("yml yaml")
            && document.any(|line| line.starts_with("kind:") && line.contains("Secret"))
    };
    neighbours.iter().copied().chain(parents).any(is_named)
        || (is_data && is_named(&file.syntax.name))
        || (file.syntax.family == Family::Table && is_named(source.lines[0]))
        || is_secret_resource()
}

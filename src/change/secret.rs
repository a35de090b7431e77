//! Removes keys, tokens and passwords from text as it is read, so nothing later can repeat them.

use regex::bytes::Captures;

use super::split_path;
use super::text::{lossy, regex};

const MASK: &[u8] = b"***";
/// Part of a name that holds a secret.
const NAME: &str = concat!(
    r"(?i:pass(?:w(?:or)?d|phrase)|pwd|(?:\b|_)pass\b|secret|token|credential|auth\b|authorization|bearer",
    r"|_key\b|(?:api|access|private|signing|auth|license|master|encryption)[_. -]?key)"
);

/// Whether a file exists to hold secrets, so that none of it should be read.
pub fn is_store(path: &str) -> bool {
    let name = split_path(path).1.to_ascii_lowercase();
    let extension = name.rsplit_once('.').map_or("", |(_, extension)| extension);
    name.starts_with(".env")
        || ["id_rsa", "id_dsa", "id_ecdsa", "id_ed25519", "credentials", "password", "token", "secret"]
            .contains(&name.as_str())
        || ["env", "pem", "key", "ppk", "netrc", "pgpass", "htpasswd", "secret", "token", "git-credentials"]
            .contains(&extension)
}

/// One line without its secrets. `above` is the line before, which may name the value on this one.
/// In `code`, an unquoted value is an expression and stays.
pub fn redact(line: &str, above: &str, code: bool) -> String {
    let mut text = line.as_bytes().to_vec();
    if names_secret(above) {
        let opens_value =
            above.trim_end().ends_with(['=', '|', '>', '(', ':', '-', '\\']) && !above.contains("</");
        if opens_value && (!code || line.trim_start().starts_with(['"', '\'', '`'])) {
            return lossy(MASK);
        }
        text = mask(regex!(r#"(?i)(^\W*value["']?\s*[:=]\s*).+"#), &text);
    }
    if names_secret(line) {
        text = mask_named(&text, code);
    }
    if line.contains('@') {
        text = mask(regex!(r"(://)[^/\s@]+@"), &text);
    }
    mask_tokens(&lossy(&text))
}

/// `redact` for a line that stands alone, such as a subject. An unquoted value stays, as in code.
pub fn redact_line(line: &str) -> String {
    redact(line, "", true)
}

pub fn has_token(text: &str) -> bool {
    mask_tokens(text) != text
}

/// A path or other text without what looks like an issued token or a key.
pub fn mask_tokens(text: &str) -> String {
    // Issued tokens, key material and hashes are long, and mix letters and digits as no name does.
    let unbroken = regex!(r"[A-Za-z0-9+/=_-]{16,}");
    lossy(&unbroken.replace_all(text.as_bytes(), |found: &Captures| {
        if looks_random(&found[0]) { MASK.to_vec() } else { found[0].to_vec() }
    }))
}

pub(super) fn names_secret(line: &str) -> bool {
    let lower = line.to_ascii_lowercase();
    // Tested first, so that most changes never compile a pattern for names.
    let hints = ["pass", "pwd", "secret", "token", "credential", "auth", "bearer", "key"];
    hints.iter().any(|word| lower.contains(word)) && regex!(NAME).is_match(line.as_bytes())
}

/// Masks what is assigned or passed to a secret's name.
fn mask_named(text: &[u8], code: bool) -> Vec<u8> {
    const GIVEN: &str = r"(?:[\w&:<>\[\]' ]{0,16}(?:=+>?|:)|[,(]|\s|value=)";
    const SPOKEN: &str = concat!(
        r"(?i)(--?(?:password|token|secret)[ =]|\bpassword(?: is |: )",
        r"|\b(?:password|pwd|token|secret|api_?key)=|^\s*(?:password|requirepass) +)[^\s,;)]+"
    );
    let quoted = regex!(&format!(r#"({NAME}[\w.-]*["'\]]*\s*{GIVEN}\s*[a-z@]?(?:[\w:.]+\()?)["'`].*"#));
    let mut text = mask(quoted, text);
    if !code {
        text = mask(regex!(&format!(r#"({NAME}[\w.-]*["']?\s*[:=>]\s*)\S.*"#)), &text);
    }
    mask(regex!(SPOKEN), &mask_after_scheme(&text))
}

/// Masks what follows HTTP's `Basic` or `Bearer`. Both are English too, so a plain word stays
/// unless it stands in a header or ends a string that the scheme starts.
fn mask_after_scheme(text: &[u8]) -> Vec<u8> {
    let scheme = regex!(r#"(?i)((authorization\W{0,4}|["'`=])?\b(?:bearer|basic)\s+)([^\s,;)]+)"#);
    let plain = regex!(r#"^(?:[A-Z]*[a-z]*|OAuth2)(?:[-/][A-Z]*[a-z]*)*[.:!?"'`]*$"#);
    let masked = scheme.replace_all(text, |found: &Captures| {
        let is_value = match found.get(2).map(|before| before.as_bytes()) {
            Some(quote @ (b"\"" | b"'" | b"`")) => found[3].ends_with(quote),
            before => before.is_some(),
        };
        if is_value || !plain.is_match(&found[3]) { [&found[1], MASK].concat() } else { found[0].to_vec() }
    });
    masked.into_owned()
}

fn mask(pattern: &regex::bytes::Regex, text: &[u8]) -> Vec<u8> {
    pattern.replace_all(text, |found: &Captures| [&found[1], MASK].concat()).into_owned()
}

/// Masks each part of a path alone, as a whole path is long and varied enough to pass for a key.
pub fn mask_path(path: &str) -> String {
    path.split('/').map(mask_tokens).collect::<Vec<_>>().join("/")
}

fn looks_random(run: &[u8]) -> bool {
    const ISSUERS: [&str; 16] = [
        "AKIA",
        "ASIA",
        "AIza",
        "ghp_",
        "gho_",
        "ghs_",
        "ghu_",
        "github_pat_",
        "glpat-",
        "xox",
        "sk-",
        "sk_live_",
        "sk_test_",
        "rk_live_",
        "eyJ",
        "pypi-Ag",
    ];
    let issued = run
        .split(|&byte| byte == b'=')
        .any(|part| ISSUERS.iter().any(|start| part.starts_with(start.as_bytes())));
    let is_jumbled = |part: &[u8]| {
        let count = |test: fn(u8, u8) -> bool| part.windows(2).filter(|pair| test(pair[0], pair[1])).count();
        let digit_edges = count(|a, b| a.is_ascii_digit() != b.is_ascii_digit());
        let humps = count(|a, b| a.is_ascii_lowercase() && b.is_ascii_uppercase());
        // Random text often switches between digits, capitals and small letters. Long names seldom do,
        // so a long run needs fewer switches to count as random.
        let one_in = if part.len() >= 32 { 4.5 } else { 3.5 };
        (digit_edges + humps) as f32 * one_in >= part.len() as f32
    };
    let mut parts = run.split(|byte| !byte.is_ascii_alphanumeric());
    issued || (run.len() >= 32 && is_jumbled(run)) || parts.any(|part| part.len() >= 12 && is_jumbled(part))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::change::text::arbitrary;

    #[test]
    fn secrets_are_removed() {
        for (above, line, code) in [
            ("", r#"String dbPassword = "hunter2";"#, true),
            ("", r#"const API_KEY: &str = "hunter2";"#, true),
            ("", r#"client.setToken("hunter2")"#, true),
            ("", r#"config["secret"] = 'hunter2'"#, true),
            ("", r#"connect("postgres://app:hunter2@db/main")"#, true),
            ("", r#"open("Server=db;Password=hunter2;")"#, true),
            ("", r#"  "client_secret": "hunter2","#, false),
            ("", r#"login(token_url, db_password = "hunter2")"#, true),
            ("", "STRIPE_KEY = 'hunter2'", true),
            ("", "db.password=hunter2", false),
            ("", "<password>hunter2</password>", false),
            ("", "curl -H 'Authorization: Bearer hunter2'", false),
            ("", "send Bearer hunter2 along", true),
            ("", "mysql --password hunter2", false),
            ("", "id = AKIAhunter2AAAAAAAAA", true),
            ("", "x = q8Zr4hunter2Kp0Lm9Xw3Vb7", true),
            ("- name: DB_PASSWORD", "  value: hunter2", false),
            ("private_key: |", "  hunter2", false),
            ("String password =", r#"    "hunter2";"#, true),
        ] {
            assert!(!redact(line, above, code).contains("hunter2"), "{line}");
        }
    }

    #[test]
    fn a_plain_word_is_removed_from_a_header() {
        for line in ["Authorization: Bearer swordfish", "send(url, 'Bearer swordfish')", "x=Bearer swordfish"]
        {
            assert!(!redact(line, "", true).contains("swordfish"), "{line}");
        }
    }

    #[test]
    fn lines_of_a_private_key_are_removed() {
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..200 {
            let line: String =
                (0..64).map(|_| if rng.u8(..32) == 0 { '/' } else { rng.alphanumeric() }).collect();
            assert_eq!(redact(&line, "", false), "***", "{line}");
        }
    }

    #[test]
    fn ordinary_lines_stay() {
        for line in [
            "let token = lexer.next_token();",
            "class AbstractHttp2ConnectionHandlerBuilder {",
            "version = \"1.20.3\"",
            "Add basic auth support",
            "fix(auth): Bearer tokens expire, as basic HTTP sessions do",
            "Revert \"Basic auth for the proxy\"",
        ] {
            assert_eq!(redact(line, "", true), line);
        }
    }

    #[test]
    fn redaction_never_breaks_a_character() {
        for seed in 0..1000 {
            assert!(!redact(&arbitrary(seed), &arbitrary(seed + 1), seed % 2 == 0).contains('\u{fffd}'));
        }
    }
}

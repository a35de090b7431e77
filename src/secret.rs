//! Removes keys, tokens and passwords from text as it is read, so nothing later can repeat them.

use regex::bytes::Captures;

use crate::change::split_path;
use crate::text::{lossy, regex};

const MASK: &[u8] = b"***";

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
        let keyword = regex!(
            r"(?i)(pass(w(or)?d|phrase)|pwd|\bpass\b|_pass\b|secret|token|credential|auth\b|authorization|bearer|(api|access|private|signing|auth|license|master|encryption)[_. -]?key)"
        );
        if let Some(found) = keyword.find(&text) {
            let (name, rest) = text.split_at(found.end());
            let mut rest = mask(
                regex!(
                    r#"(?i)(^[\w.-]*["'\]]*\s*(?:[\w&:<>\[\]' ]{0,16}(?:=+>?|:)|[,(]|\s|value=)\s*[a-z@]?(?:[\w:.]+\()?)["'`].*"#
                ),
                rest,
            );
            if !code {
                rest = mask(regex!(r#"(^[\w.-]*["']?\s*[:=>]\s*)\S.*"#), &rest);
            }
            text = [name, &rest].concat();
        }
        text = mask(
            regex!(
                r"(?i)(\b(?:bearer|basic)\s+|--?(?:password|token|secret)[ =]|\b(?:password|pwd|token|secret|api_?key)=|\bpassword(?: is |: )|^\s*(?:password|requirepass) +)[^\s,;)]+"
            ),
            &text,
        );
    }
    if line.contains('@') {
        text = mask(regex!(r"(://)[^/\s@]+@"), &text);
    }
    // Issued tokens, key material and hashes are long, and mix letters and digits as no name does.
    let unbroken = regex!(r"[A-Za-z0-9+/=_-]{16,}");
    lossy(&unbroken.replace_all(&text, |found: &Captures| {
        if looks_random(&found[0]) { MASK.to_vec() } else { found[0].to_vec() }
    }))
}

/// A cheap first test, so that most changes never compile the patterns above.
fn names_secret(line: &str) -> bool {
    let lower = line.to_ascii_lowercase();
    ["pass", "pwd", "secret", "token", "credential", "auth", "bearer", "key"]
        .iter()
        .any(|word| lower.contains(word))
}

fn mask(pattern: &regex::bytes::Regex, text: &[u8]) -> Vec<u8> {
    pattern.replace_all(text, |found: &Captures| [&found[1], MASK].concat()).into_owned()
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
    issued
        || run.split(|byte| !byte.is_ascii_alphanumeric()).any(|part| {
            let count =
                |test: fn(u8, u8) -> bool| part.windows(2).filter(|pair| test(pair[0], pair[1])).count();
            let digit_edges = count(|a, b| a.is_ascii_digit() != b.is_ascii_digit());
            let humps = count(|a, b| a.is_ascii_lowercase() && b.is_ascii_uppercase());
            part.len() >= 12 && (digit_edges >= 5 || (digit_edges + humps) * 7 >= part.len() * 2)
        })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::text::arbitrary;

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
            ("", "db.password=hunter2", false),
            ("", "<password>hunter2</password>", false),
            ("", "curl -H 'Authorization: Bearer hunter2'", false),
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
    fn ordinary_lines_stay() {
        for line in [
            "let token = lexer.next_token();",
            "class AbstractHttp2ConnectionHandlerBuilder {",
            "version = \"1.20.3\"",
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

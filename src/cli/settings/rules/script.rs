//! Reads what a JavaScript or TypeScript config plainly states, without running it.

use serde_json::Value;

use crate::change::text::{lossy, regex};

/// No rule nests deeper, and the parser's stack has an end.
const MOST_DEPTH: usize = 8;

/// An object with the first value written for each of `keys`, or null where a program computes it.
pub fn stated(program: &str, keys: &[&str]) -> Value {
    let token =
        regex!(r#"(?s)//[^\n]*|/\*.*?\*/|'(?:\\.|[^'\\\n])*'|"(?:\\.|[^"\\\n])*"|`[^`]*`|[\w.$]+|\S"#);
    let tokens: Vec<String> = token
        .find_iter(program.as_bytes())
        .map(|found| lossy(found.as_bytes()))
        .filter(|token| !token.starts_with("//") && !token.starts_with("/*"))
        .collect();
    let entry = |key: &&str| {
        let at =
            tokens.windows(2).position(|pair| pair[0].trim_matches(['\'', '"']) == *key && pair[1] == ":")?;
        Some((key.to_string(), literal(&tokens[at + 2..]).unwrap_or_default()))
    };
    keys.iter().filter_map(entry).collect()
}

/// The value that `tokens` start with, if it is only data.
fn literal(tokens: &[String]) -> Option<Value> {
    let (mut text, mut depth) = (String::new(), 0);
    for token in tokens {
        match token.as_str() {
            "," | "}" | "]" if depth == 0 => break,
            "[" | "{" if depth == MOST_DEPTH => return None,
            "[" | "{" => depth += 1,
            "]" | "}" => depth -= 1,
            _ => {}
        }
        text += match token.as_str() {
            "RuleConfigSeverity.Disabled" => "0",
            "RuleConfigSeverity.Warning" => "1",
            "RuleConfigSeverity.Error" => "2",
            "as" | "const" => "",
            token => token,
        };
    }
    json5::from_str(&text).ok()
}

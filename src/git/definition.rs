//! Finds the function, class, heading or key around a hunk, from indentation and shape.
//! Git's own hunk header takes the last unindented line, which in Java or Python is only the class.

use crate::change::file_type::FileType;
use crate::change::text::{cut, indent, lossy, regex};

const LINES_SEARCHED: usize = 400;

/// `above` is the file up to the hunk, and `changed` the hunk's own lines.
pub fn enclosing(above: &[&str], changed: &[&str], file_type: FileType) -> String {
    let has_text = |line: &&&str| !line.trim().is_empty();
    let mut depth = changed.iter().find(has_text).map_or(0, |line| indent(line));
    let mut below = "";
    for (distance, line) in above.iter().rev().take(LINES_SEARCHED).filter(has_text).enumerate() {
        let text = cut(line.trim(), 200);
        // A brace or the end of a parameter list continues a definition that starts further up.
        let encloses = indent(line) < depth && !text.starts_with(['{', ')', '#', '*', '/']);
        let name = match file_type {
            FileType::Markdown | FileType::Text => heading(text, below),
            FileType::Xml if distance < 2 => capture(regex!(r"<artifactId>([^<]+)"), text),
            FileType::Json | FileType::Properties if indent(line) == 0 && text.starts_with('[') => {
                capture(regex!(r"^\[+([^\]]+)"), text)
            }
            FileType::Json | FileType::Yaml if encloses => {
                capture(regex!(r#"^(?:- (?:name|repo|uses): )?"?([\w./@-]+)"#), text)
            }
            _ if encloses => declared(text),
            _ => None,
        };
        if let Some(name) = name {
            return name;
        }
        if encloses {
            depth = indent(line);
        }
        below = text;
    }
    String::new()
}

/// Whether `git diff` shows the name: in three lines of context, or in the hunk's header.
pub fn is_in_diff(name: &str, above: &[&str]) -> bool {
    let (far, context) = above.split_at(above.len().saturating_sub(3));
    let mut searched = far.iter().rev().take(LINES_SEARCHED);
    let header = searched.find(|line| line.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_'));
    context.iter().any(|line| line.contains(name)) || header.is_some_and(|line| cut(line, 80).contains(name))
}

fn heading(line: &str, below: &str) -> Option<String> {
    let is_underline = below.len() > 3 && below.bytes().all(|byte| b"=-~^".contains(&byte));
    (line.starts_with('#') || is_underline).then(|| line.trim_start_matches(['#', ' ']).to_owned())
}

fn declared(line: &str) -> Option<String> {
    const CONTROL: [&str; 14] = [
        "if",
        "else",
        "for",
        "while",
        "switch",
        "catch",
        "try",
        "return",
        "match",
        "when",
        "with",
        "elif",
        "synchronized",
        "throw",
    ];
    if line.ends_with(';') || CONTROL.contains(&line.split([' ', '(']).next()?) {
        return None;
    }
    let keyword = regex!(concat!(
        r"^(?:[\w()]+ )*(?:fn|def|defp|func|function\*?|fun|class|struct|enum|trait|interface|module",
        r"|type|impl(?:<[^>]*>)?(?: \S+ for)?) (?:\([^)]*\) |self\.)?(\w+)"
    ));
    let signature = regex!(concat!(
        r"^(?:(?:export )?(?:const|var|let) (\w+) = .*(?:=>|function|\{$)",
        r"|(?:[\w<>\[\]*&:,.?]+ +)*[*&]*(?:\w+::)*(\w+)\()"
    ));
    capture(keyword, line).or_else(|| capture(signature, line))
}

fn capture(pattern: &regex::bytes::Regex, line: &str) -> Option<String> {
    pattern.captures(line.as_bytes())?.iter().skip(1).flatten().next().map(|name| lossy(name.as_bytes()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn git_shows_a_class_in_its_header_but_a_method_only_as_context() {
        let above = ["class Books:", "    def close(self):", "        a", "        b", "        c"];
        assert!(
            is_in_diff("Books", &above) && is_in_diff("close", &above[..4]) && !is_in_diff("close", &above)
        );
    }

    #[test]
    fn the_last_line_is_placed_in_its_definition() {
        for (path, source, name) in [
            ("a.java", "class A {\n  public List<B> load(int x) {\n    if (x > 0) {\n      x++;", "load"),
            ("a.py", "class A:\n    def one(self):\n        pass\n\n    limit = 3", "A"),
            ("a.go", "func (s *Server) Close() error {\n\treturn nil", "Close"),
            ("a.c", "static int\nopen_all(void)\n{\n  return 0;", "open_all"),
            ("a.md", "# One\n\n## Two words\n\ntext\nmore", "Two words"),
            ("pom.xml", "  <artifactId>ledger</artifactId>\n  <version>2</version>", "ledger"),
            ("a.toml", "[dependencies]\na = 1\nb = 2", "dependencies"),
            ("a.rs", "fn one() {\n    two();\n}\nconst X: u8 = 1;", ""),
        ] {
            let lines: Vec<_> = source.lines().collect();
            let (above, changed) = lines.split_at(lines.len() - 1);
            assert_eq!(enclosing(above, changed, FileType::of(path)), name, "{path}");
        }
    }
}

//! What a file's name says about its syntax, and a scanner of comments and strings for the files
//! that no grammar parses.

use std::ops::Range;

use super::source::{Class, Span};
use crate::change::split_path;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Family {
    /// Values are quoted or are numbers, and every other word is a name.
    Code,
    /// A key, and then a value that needs no quotes. Unknown files count as settings, which keeps most private.
    Settings,
    /// Commands with their arguments.
    Shell,
    Markup,
    /// Rows of cells.
    Table,
    Prose,
    /// A pattern on each line, as in `.gitignore`.
    Patterns,
}

#[derive(Clone, Debug)]
pub struct Syntax {
    pub family: Family,
    /// In lower case, as is `extension`.
    pub name: String,
    pub extension: String,
    line_comments: &'static [&'static str],
    block_comment: Option<[&'static str; 2]>,
}

impl Syntax {
    pub fn of(path: &str) -> Self {
        use Family::*;
        const C: Option<[&str; 2]> = Some(["/*", "*/"]);
        const XML: Option<[&str; 2]> = Some(["<!--", "-->"]);
        let name = split_path(path).1.to_ascii_lowercase();
        let extension = name.rsplit('.').next().unwrap_or_default().to_owned();
        let (family, line_comments, block_comment): (_, &[&str], _) = match extension.as_str() {
            _ if name.starts_with('.') && name.ends_with("ignore") => (Patterns, &["#"], None),
            _ if name.contains("dockerfile") || name.contains("containerfile") => (Shell, &["#"], None),
            _ if name == "cmakelists.txt" => (Shell, &["#"], None),
            "txt" | "in" | "pip" if path.contains("requirements") || name.contains("constraints") => {
                (Settings, &["#"], None)
            }
            "java" | "js" | "jsx" | "mjs" | "cjs" | "ts" | "tsx" | "mts" | "cts" | "go" | "rs" | "c"
            | "h" | "cc" | "cpp" | "cxx" | "c++" | "hh" | "hpp" | "cs" | "kt" | "kts" | "swift" | "dart"
            | "scala" | "groovy" | "gradle" | "m" | "mm" | "zig" | "proto" | "css" | "scss" | "sass"
            | "less" | "vue" | "svelte" | "astro" | "json" | "jsonc" | "json5" | "ipynb" | "mod"
            | "prisma" | "cue" | "jenkinsfile" | "sol" | "fs" | "wgsl" | "glsl" | "ino" => (Code, &["//"], C),
            "php" | "tf" | "tfvars" | "hcl" | "nix" => (Code, &["//", "#"], C),
            "py" | "pyi" | "pyx" | "rb" | "rake" | "gemspec" | "gemfile" | "rakefile" | "podfile" | "ex"
            | "exs" | "pl" | "pm" | "r" | "jl" | "toml" | "bzl" | "bazel" | "graphql" | "coffee" | "po"
            | "pot" => (Code, &["#"], None),
            "sql" | "lua" | "hs" | "elm" => (Code, &["--"], C),
            "sh" | "bash" | "zsh" | "fish" | "bats" | "ps1" | "bat" | "cmd" | "makefile" | "mk" | "am"
            | "cmake" | "justfile" | "procfile" | "crontab" | "exp" => (Shell, &["#"], None),
            "xml" | "xsd" | "csproj" | "props" | "targets" | "plist" | "xaml" | "resx" | "config"
            | "html" | "htm" | "erb" | "twig" | "heex" | "hbs" | "cshtml" | "razor" | "jsp" => {
                (Markup, &[], XML)
            }
            "csv" | "tsv" | "psv" | "dat" => (Table, &[], None),
            "md" | "markdown" | "mdx" | "rst" | "adoc" | "asciidoc" | "rdoc" | "txt" | "tex" | "pod"
            | "1" | "readme" | "changelog" | "changes" | "news" | "license" | "notice" | "authors" => {
                (Prose, &[], None)
            }
            "ini" | "cfg" => (Settings, &["#", ";"], None),
            _ => (Settings, &["#"], None),
        };
        Self { family, name, extension, line_comments, block_comment }
    }

    /// Whether the extension is one of these, which spaces divide.
    pub fn is(&self, extensions: &str) -> bool {
        extensions.split(' ').any(|extension| extension == self.extension)
    }

    /// Whether the file holds settings or data, and no program.
    pub fn is_settings(&self) -> bool {
        matches!(self.family, Family::Settings | Family::Markup)
            || self.is("json jsonc json5 toml tf tfvars hcl")
    }

    /// The comments and strings of a text, in order.
    pub fn scan(&self, text: &str) -> Vec<Span> {
        let (mut spans, mut at) = (Vec::new(), 0);
        while at < text.len() && !matches!(self.family, Family::Prose | Family::Table) {
            let may_open =
                !text.as_bytes()[at].is_ascii_alphanumeric() && text.as_bytes()[at].is_ascii_graphic();
            match may_open.then(|| self.span_at(text, at)).flatten() {
                Some(span) => {
                    at = span.range.end;
                    spans.push(span);
                }
                None => at += 1,
            }
        }
        spans
    }

    fn span_at(&self, text: &str, at: usize) -> Option<Span> {
        let (before, rest) = (text.as_bytes()[..at].last().copied().unwrap_or(b'\n'), &text[at..]);
        let until = |open: &str, close: &str| -> Range<usize> {
            at..rest[open.len()..].find(close).map_or(text.len(), |end| at + open.len() + end + close.len())
        };
        // A `//` or `#` that is joined to the text before it is part of a URL or a pattern.
        let is_apart = before.is_ascii_whitespace() || b";,){}".contains(&before);
        let is_directive =
            ["#!", "#define", "#cmakedefine", "#undef", "#include"].iter().any(|word| rest.starts_with(word));
        if is_apart && !is_directive && self.line_comments.iter().any(|open| rest.starts_with(open)) {
            return Some(Span { range: until("", "\n"), class: Class::Comment });
        }
        if let Some([open, close]) = self.block_comment.filter(|[open, _]| rest.starts_with(open)) {
            return Some(Span { range: until(open, close), class: Class::Comment });
        }
        let is_code = self.family == Family::Code;
        let long =
            ["\"\"\"", "'''"].into_iter().chain(self.is("js jsx ts tsx mjs go vue svelte").then_some("`"));
        if let Some(quote) = long.into_iter().find(|quote| is_code && rest.starts_with(quote)) {
            return Some(Span { range: until(quote, quote), class: Class::Text });
        }
        let quote = rest.bytes().next().filter(|quote| b"\"'".contains(quote))?;
        if !is_code && before.is_ascii_alphanumeric() {
            return None;
        }
        let mut is_escaped = false;
        let length = rest.bytes().skip(1).take_while(|&byte| byte != b'\n').position(|byte| {
            let closes = byte == quote && !is_escaped;
            is_escaped = byte == b'\\' && !is_escaped;
            closes
        })?;
        Some(Span { range: at..at + length + 2, class: Class::Text })
    }
}

//! Strips from code all that a formatter may change, so that two versions can be compared.

use std::borrow::Cow;
use std::ops::Range;

use super::source::{Class, Source, Token, split};
use super::syntax::{Family, Syntax};
use crate::change::text::indent;

/// What is left of some lines without their layout.
#[derive(Default)]
pub struct Stripped<'a> {
    pub code: Vec<Cow<'a, str>>,
    /// Each word or mark of the comments, with how much code comes before it.
    pub comments: Vec<(usize, &'a str)>,
    open_brackets: i32,
}

/// Which parts of the layout have a meaning in a language.
struct Dialect {
    family: Family,
    indentation_matters: bool,
    line_breaks_matter: bool,
    has_optional_semicolons: bool,
    /// Whether `'a'` and `"a"` are the same string.
    has_equal_quotes: bool,
}

impl Dialect {
    fn of(syntax: &Syntax) -> Self {
        let indentation_matters = syntax.is("py pyi yml yaml sass coffee haml slim pug");
        let is_free_form = matches!(syntax.family, Family::Code | Family::Markup | Family::Prose);
        let has_optional_semicolons =
            syntax.is("js jsx mjs cjs ts tsx mts cts vue svelte kt kts groovy gradle");
        Self {
            family: syntax.family,
            indentation_matters,
            line_breaks_matter: !is_free_form && !indentation_matters,
            has_optional_semicolons,
            has_equal_quotes: has_optional_semicolons
                || syntax.is("py pyi rb php yml yaml css scss less toml html dart lua"),
        }
    }
}

impl<'a> Stripped<'a> {
    pub fn of(source: &Source<'a>, syntax: &Syntax, lines: Range<usize>) -> Self {
        let (mut stripped, dialect) = (Self::default(), Dialect::of(syntax));
        // The indentation of each block that is open. Only the lines above can tell how many there are.
        let mut blocks: Vec<usize> = Vec::new();
        let first = if dialect.indentation_matters { 0 } else { lines.start };
        for at in first..lines.end {
            let line = source.lines[at];
            if dialect.indentation_matters && !line.trim().is_empty() && !line.trim_start().starts_with('#') {
                blocks.retain(|&outer| outer < indent(line));
                blocks.push(indent(line));
            }
            if !lines.contains(&at) {
                continue;
            }
            let tokens = source.tokens(at);
            if tokens.first().is_some_and(|first| first.class != Class::Comment) {
                stripped.start_line(&dialect, blocks.len());
            }
            stripped.add_tokens(&dialect, &tokens, source.text);
        }
        stripped
    }

    fn start_line(&mut self, dialect: &Dialect, depth: usize) {
        if dialect.indentation_matters && self.open_brackets <= 0 {
            self.code.push(format!("\n{depth}").into());
        } else if dialect.line_breaks_matter {
            let is_continued = self.code.pop_if(|last| last == "\\").is_some();
            if !is_continued {
                self.code.push("\n".into());
            }
        }
    }

    /// `tokens` are those of one line of `file_text`.
    fn add_tokens(&mut self, dialect: &Dialect, tokens: &[Token<'a>], file_text: &str) {
        let is_code = dialect.family == Family::Code;
        for (index, token) in tokens.iter().enumerate() {
            match (token.class, token.text) {
                (Class::Comment, text) => {
                    let said = text.trim_matches(|c: char| c.is_whitespace() || "/*#".contains(c));
                    self.comments.extend(split(said).map(|part| (self.code.len(), part.text)));
                }
                (Class::Text, text) if dialect.has_equal_quotes && !text.contains(['$', '{']) => {
                    self.code.push(format!("\"{}", token.unquoted()).into());
                }
                (Class::Mark, ";") if dialect.has_optional_semicolons && index + 1 == tokens.len() => {}
                (Class::Mark, ")" | "]" | "}") if is_code => {
                    self.open_brackets -= 1;
                    // A trailing comma is layout, except that in Python it makes `(a,)` a tuple.
                    if token.text != ")" || index == 0 {
                        self.code.pop_if(|last| last == ",");
                    }
                    self.code.push(token.text.into());
                }
                (Class::Mark, ">") if dialect.has_optional_semicolons => self.close_arrow(),
                (_, text) => {
                    if is_code && matches!(text, "(" | "[" | "{") {
                        self.open_brackets += 1;
                    }
                    // A shell tells `a =b` from `a=b`.
                    let is_spaced = || file_text[..token.range_in(file_text).start].ends_with([' ', '\t']);
                    if dialect.family == Family::Shell && index > 0 && is_spaced() {
                        self.code.push(" ".into());
                    }
                    self.code.push(text.into());
                }
            }
        }
    }

    /// Adds `>`, and reads `(a) =>` as `a =>`.
    fn close_arrow(&mut self) {
        if let [.., open, _, close, equals] = &self.code[..]
            && [open, close, equals] == ["(", ")", "="]
        {
            self.code.remove(self.code.len() - 2);
            self.code.remove(self.code.len() - 3);
        }
        self.code.push(">".into());
    }
}

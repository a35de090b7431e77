//! One version of a file, as lines and tokens.

use std::ops::Range;

use super::outline::{Definition, Outline};
use crate::change::text::{cut, indent, is_name_char, offset_in, regex};

/// The rest of a longer line is one token.
const LINE_BYTES: usize = 1000;
/// How far up a line's parent is looked for.
const LINES_SEARCHED: usize = 400;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Class {
    Word,
    /// Starts with a digit, and so includes `30s` and `1.2.3`.
    Number,
    Mark,
    /// A string with its quotes, or the part of one that is on a line.
    Text,
    Comment,
}

#[derive(Clone, Debug)]
pub struct Span {
    pub range: Range<usize>,
    pub class: Class,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Token<'a> {
    pub class: Class,
    pub text: &'a str,
}

pub struct Source<'a> {
    pub text: &'a str,
    pub lines: Vec<&'a str>,
    /// It covers the changed lines and a few around them.
    pub outline: Outline<'a>,
}

impl<'a> Token<'a> {
    /// Where the token lies in `text`, which it was cut from.
    pub fn range_in(self, text: &str) -> Range<usize> {
        let start = offset_in(text, self.text);
        start..start + self.text.len()
    }

    /// The token with what dots and hyphens join to its start in `line`, as in `console.log`.
    pub fn dotted_name(self, line: &'a str) -> &'a str {
        let upto = &line[..self.range_in(line).end];
        upto.rsplit(|c: char| !c.is_alphanumeric() && !"_.-".contains(c)).next().unwrap_or_default()
    }

    /// A string without its quotes and any letters before them. Other tokens stay as they are.
    pub fn unquoted(self) -> &'a str {
        const QUOTES: [char; 3] = ['"', '\'', '`'];
        if self.class != Class::Text {
            return self.text;
        }
        let opened = self.text.find(QUOTES).filter(|&at| at <= 2).map_or(self.text, |at| &self.text[at..]);
        opened.trim_matches(QUOTES)
    }
}

impl<'a> Source<'a> {
    /// Where a line starts in the text. The line after the last starts at the end.
    pub fn offset(&self, line: usize) -> usize {
        self.lines.get(line).map_or(self.text.len(), |line| offset_in(self.text, line))
    }

    pub fn tokens(&self, line: usize) -> Vec<Token<'a>> {
        let (mut at, mut tokens) = (self.offset(line), Vec::new());
        let end = at + cut(self.lines[line], LINE_BYTES).len();
        let spans = &self.outline.spans;
        for span in &spans[spans.partition_point(|span| span.range.end <= at)..] {
            if span.range.start >= end {
                break;
            }
            let start = span.range.start.max(at);
            tokens.extend(split(&self.text[at..start]));
            at = span.range.end.min(end);
            tokens.push(Token { class: span.class, text: &self.text[start..at] });
        }
        tokens.extend(split(&self.text[at..end]));
        let rest = &self.lines[line][end - self.offset(line)..];
        if !rest.is_empty() {
            tokens.push(Token { class: Class::Text, text: rest });
        }
        tokens
    }

    /// A line's tokens without its comments.
    pub fn code(&self, line: usize) -> Vec<Token<'a>> {
        let mut tokens = self.tokens(line);
        tokens.retain(|token| token.class != Class::Comment);
        tokens
    }

    /// The text of each token of `code`.
    pub fn words(&self, line: usize) -> Vec<&'a str> {
        self.code(line).iter().map(|token| token.text).collect()
    }

    pub fn is_comment(&self, line: usize) -> bool {
        self.code(line).is_empty()
    }

    pub fn is_import(&self, line: usize) -> bool {
        let pattern = regex!(concat!(
            r#"^\s*(?:import\s+[\w{*"'@]|from \S+ import |(?:pub )?use [\w\\:]+[;:\\{ ]|using [\w.]+;|#\s*(?:include|import)"#,
            r#"|require(?:_relative)? ['"]|(?:const|var|let) .* = require\(|export .* from ['"]|package [\w.]+;?$)"#
        ));
        self.outline.imports.iter().any(|lines| lines.contains(&line))
            || pattern.is_match(self.lines[line].as_bytes())
    }

    /// The innermost definition around a line.
    pub fn enclosing(&self, line: usize) -> Option<&Definition<'a>> {
        let around = self.outline.definitions.iter().filter(|definition| definition.lines.contains(&line));
        around.min_by_key(|definition| definition.lines.len())
    }

    /// The lines that this one is nested under, nearest first: by indentation, and by a `[section]` heading.
    pub fn parents(&self, line: usize) -> impl Iterator<Item = &'a str> {
        // An item of a YAML list need not be indented under its key.
        let depth_of = move |line: &str| 2 * indent(line) + usize::from(line.trim_start().starts_with("- "));
        let (mut depth, mut has_section) = (depth_of(self.lines[line]), false);
        let above = self.lines[..line].iter().rev().take(LINES_SEARCHED);
        above.filter(|line| !line.trim().is_empty() && !line.trim_start().starts_with('#')).filter_map(
            move |line| {
                let is_section = !has_section && line.starts_with('[') && line.trim_end().ends_with(']');
                has_section |= is_section;
                (is_section || depth_of(line) < depth).then(|| {
                    depth = depth_of(line);
                    line.trim()
                })
            },
        )
    }
}

/// The words and numbers of a text, without its marks.
pub fn unmarked(text: &str) -> impl Iterator<Item = &str> {
    split(text).filter(|token| token.class != Class::Mark).map(|token| token.text)
}

/// Words, numbers and single marks, with no regard for strings and comments.
pub fn split(text: &str) -> impl Iterator<Item = Token<'_>> {
    let mut rest = text;
    std::iter::from_fn(move || {
        rest = rest.trim_start();
        let first = rest.chars().next()?;
        let class = match first {
            '0'..='9' => Class::Number,
            _ if is_name_char(first) => Class::Word,
            _ => Class::Mark,
        };
        let continues = |&(at, c): &(usize, char)| {
            is_name_char(c)
                || (class == Class::Number
                    && c == '.'
                    && rest[at + 1..].starts_with(|c: char| c.is_ascii_digit()))
        };
        let end = match class {
            Class::Mark => first.len_utf8(),
            _ => rest.char_indices().find(|next| !continues(next)).map_or(rest.len(), |(at, _)| at),
        };
        let text;
        (text, rest) = rest.split_at(end);
        Some(Token { class, text })
    })
}

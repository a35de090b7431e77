//! Finds the key that a value on a line of code or settings belongs to.

use super::file::{File, NEW};
use super::source::{Class, Source, Token, split};
use super::syntax::{Family, Syntax};
use crate::change::text::{is_one_of, subwords};

/// Keys that mean little without the key or section above them.
const VAGUE_KEYS: &str = "enabled enable disabled active value default size count max min limit cpu memory level length \
    interval string integer real";

/// The key of the value `tokens[at]` on a new line. `None` unless a larger value means more of what the key names.
pub fn of_value<'a>(file: &File<'a>, line: usize, tokens: &[Token<'a>], at: usize) -> Option<String> {
    let place = Place { source: &file.sides[NEW], syntax: &file.syntax, line, tokens, at };
    place.key().or_else(|| place.duration())
}

/// A value in its line.
struct Place<'p, 'a> {
    source: &'p Source<'a>,
    syntax: &'p Syntax,
    line: usize,
    tokens: &'p [Token<'a>],
    /// The value's index in `tokens`.
    at: usize,
}

impl<'a> Place<'_, 'a> {
    fn is_code(&self) -> bool {
        self.syntax.family == Family::Code
    }

    fn key(&self) -> Option<String> {
        let tokens = self.tokens;
        // The key ends before `end`, and `wrapper` is what stands between its sign and the value.
        let (end, wrapper) = match (0..self.at).rfind(|&index| self.assigns(index)) {
            Some(sign) => (sign, &tokens[sign + 1..self.at]),
            None => (self.end_without_sign()?, &[][..]),
        };
        if !self.grows_with_value(wrapper) {
            return None;
        }
        let end = self.before_type(end);
        let last = tokens[..end].iter().rposition(|token| token.class != Class::Mark)?;
        if last + 2 < end || !is_name(&tokens[last]) {
            return None;
        }
        let name = self.whole_name(tokens[last]);
        if !is_one_of(name, VAGUE_KEYS) {
            return (name.len() > 1 && !name.contains(' ')).then(|| name.to_owned());
        }
        let is_nested = !self.is_code() || self.syntax.is_settings() || tokens[end].text == ":";
        let above = || self.owner_above(name).filter(|_| is_nested);
        Some(match owner_beside(&tokens[..last]).or_else(above) {
            Some(owner) if is_one_of(name, "value default string integer real") => owner.to_owned(),
            Some(owner) => format!("{owner} {name}"),
            None => name.to_owned(),
        })
    }

    /// Whether a token gives a key its value, and is no part of an operator such as `==` or `::`.
    fn assigns(&self, index: usize) -> bool {
        let is_mark = |at: Option<usize>, marks: &str| {
            let token = at.and_then(|at| self.tokens.get(at));
            token.is_some_and(|token| token.class == Class::Mark && marks.contains(token.text))
        };
        let (previous, next) = (index.checked_sub(1), Some(index + 1));
        match self.tokens[index].text {
            "=" => !is_mark(previous, "=!<>+-*/|&") && !is_mark(next, "="),
            ":" => !is_mark(previous, ":") && !is_mark(next, ":="),
            ">" => self.syntax.family == Family::Markup,
            _ => false,
        }
    }

    /// Where the key ends in `setLimit(5)`, in `#define LIMIT 5`, or in a directive such as `gzip on`.
    fn end_without_sign(&self) -> Option<usize> {
        let (tokens, at) = (self.tokens, self.at);
        let has_directives = !self.is_code() || self.syntax.is("gradle");
        let ends_line = at + 2 >= tokens.len();
        match &tokens[..at] {
            [.., name, open]
                if open.text == "(" && tokens.get(at + 1)?.text == ")" && is_setter(name.text) =>
            {
                Some(at - 1)
            }
            [.., define, _] if define.text == "define" => Some(at),
            [first, ..] if has_directives && ends_line && is_name(first) && is_name(&tokens[at - 1]) => {
                Some(at)
            }
            _ => None,
        }
    }

    /// `Duration::from_secs(5)` and `60 * 5` grow with the number. `limit - 5` and `f(a, 5)` need not.
    fn grows_with_value(&self, wrapper: &[Token]) -> bool {
        let follows = self.tokens.get(self.at + 1).map_or("", |token| token.text);
        let is_plain =
            wrapper.iter().all(|token| token.class != Class::Mark || ".:(*>{".contains(token.text));
        let is_keyword = |token: &Token| is_one_of(token.text, "if else for while return case when assert");
        let is_in_condition = self.tokens[..self.at].iter().any(is_keyword);
        let has_more_arguments = follows == "," && wrapper.iter().any(|token| token.text == "(");
        let is_operand = matches!(follows, "-" | "+" | "?")
            || (matches!(follows, ":" | "/") && self.syntax.family != Family::Markup);
        let is_factor = wrapper.last().is_some_and(|token| token.text == "*");
        let follows_number = !is_factor && wrapper.iter().any(|token| token.class == Class::Number);
        is_plain && !is_in_condition && !has_more_arguments && !is_operand && !follows_number
    }

    /// In `limit: u32 = 5` the key ends at the colon, and not at the `end` that was found.
    fn before_type(&self, end: usize) -> usize {
        let tokens = self.tokens;
        let colon =
            (1..end).rfind(|&index| self.is_code() && tokens[index].text == ":" && self.assigns(index));
        let starts_type = |colon: &usize| {
            tokens[end].text == "=" && tokens[*colon..end].iter().all(|token| !",({".contains(token.text))
        };
        colon.filter(starts_type).unwrap_or(end)
    }

    /// A key with the parts that dots and hyphens join to it, where the syntax allows those.
    fn whole_name(&self, token: Token<'a>) -> &'a str {
        let has_joints = !self.is_code() || self.syntax.is("css scss less toml");
        if token.class == Class::Text || !has_joints {
            return token.unquoted();
        }
        token.dotted_name(self.source.lines[self.line]).trim_start_matches(['.', '-'])
    }

    /// What a vague key belongs to: a `name` or `<key>` on the line above, or else the line's parent.
    fn owner_above(&self, key: &str) -> Option<&'a str> {
        let names_it = |above: &&str| (key == "value" && above.contains("name")) || above.contains("<key>");
        let above = self.source.lines[..self.line].last().copied().filter(names_it);
        let parent = above.or_else(|| self.source.parents(self.line).next())?;
        split(parent).filter(is_label).last().map(|token| token.text)
    }

    /// What a number is the length of, where it is passed to a call such as `sleep` or `WithTimeout`.
    fn duration(&self) -> Option<String> {
        let (tokens, at) = (self.tokens, self.at);
        let calls =
            tokens[..at].windows(2).filter(|two| two[1].text == "(").flat_map(|two| subwords(two[0].text));
        let word = calls.filter(|word| is_one_of(word, "timeout sleep delay wait interval")).last()?;
        let is_factor = |token: Option<&Token>| token.is_none_or(|token| !"-/".contains(token.text));
        (tokens[at].class == Class::Number && is_factor(tokens.get(at - 1)) && is_factor(tokens.get(at + 1)))
            .then(|| word.to_lowercase())
    }
}

/// What a vague key belongs to on its own line, as in `cache.enabled = true` or `<add key="Retries" value="3"/>`.
fn owner_beside<'a>(before: &[Token<'a>]) -> Option<&'a str> {
    match before {
        [.., owner, dot] if dot.text == "." && is_label(owner) => Some(owner.unquoted()),
        [.., owner, colon, brace] if colon.text == ":" && brace.text == "{" => Some(owner.unquoted()),
        _ => before.iter().rfind(|token| token.class == Class::Text).map(|token| token.unquoted()),
    }
}

/// A name of several words, unless it makes a value, as `ofSeconds` and `from_secs` do.
fn is_setter(name: &str) -> bool {
    subwords(name).count() > 1 && !subwords(name).next().is_some_and(|word| is_one_of(word, "of from"))
}

fn is_name(token: &Token) -> bool {
    matches!(token.class, Class::Word | Class::Text)
}

fn is_label(token: &Token) -> bool {
    is_name(token)
        && !is_one_of(token.text, "self this name key variable const let var val export try else return")
}

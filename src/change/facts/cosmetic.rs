//! Changes that cannot change behaviour.

use std::borrow::Cow;

use serde_json::Value;

use super::fact::{Cosmetic, Shift};
use super::file::{File, NEW, OLD};
use super::source::{Class, Source, split};
use super::syntax::{Family, Syntax};

/// For two texts with the same lines. They come as they are stored, with any byte order mark.
pub fn of_same_lines([old, new]: [&str; 2]) -> Option<Cosmetic> {
    let gained = |has: fn(&str) -> bool| (has(old) != has(new)).then(|| Shift::of(has(new)));
    let [old_crlf, new_crlf] = [old, new].map(|text| text.trim_end().matches("\r\n").count());
    (old_crlf != new_crlf)
        .then_some(Cosmetic::LineEndings { to_crlf: new_crlf > old_crlf })
        .or(gained(|text| text.starts_with('\u{feff}')).map(Cosmetic::ByteOrderMark))
        .or(gained(|text| text.ends_with('\n')).map(Cosmetic::FinalNewline))
}

pub fn of_lines(file: &File) -> Option<Cosmetic> {
    if file.sides.iter().any(|side| side.lines.is_empty()) {
        return None;
    }
    if file.syntax.is("ipynb") {
        return notebook(file.sides.each_ref().map(|side| side.text));
    }
    let (first, last) = (file.hunks.first()?, file.hunks.last()?);
    let spans = [OLD, NEW].map(|side| &file.sides[side].lines[first[side].start..last[side].end]);
    let same = |trim: for<'t> fn(&'t str) -> &'t str| {
        let [old, new] =
            spans.map(|lines| lines.iter().map(|line| trim(line)).filter(|line| !line.trim().is_empty()));
        old.eq(new)
    };
    let grew = |size: fn(&[&str]) -> usize| Shift::of(size(spans[NEW]) > size(spans[OLD]));
    if same(|line| line) {
        return Some(match spans[OLD].len() == spans[NEW].len() {
            true => Cosmetic::Formatting,
            false => Cosmetic::BlankLines(grew(|lines| lines.len())),
        });
    }
    if same(str::trim_end) {
        return Some(Cosmetic::TrailingSpace(grew(|lines| {
            lines.iter().map(|line| line.len() - line.trim_end().len()).sum()
        })));
    }
    if is_import_order(file) {
        return Some(Cosmetic::ImportOrder);
    }
    // Most changes differ in their words, which spares reading the lines between the hunks.
    if sorted_words(file, OLD) != sorted_words(file, NEW) {
        return None;
    }
    let [old, new] = [OLD, NEW].map(|side| {
        // The line after the last hunk shows whether it now belongs to another block.
        let lines = &file.sides[side].lines;
        let end = (last[side].end..lines.len())
            .find(|&at| !lines[at].trim().is_empty())
            .map_or(lines.len(), |at| at + 1);
        Layout::without(&file.sides[side], &file.syntax, first[side].start..end)
    });
    (old.code == new.code).then(|| match () {
        _ if old.comments != new.comments => Cosmetic::Comments,
        _ if same(str::trim) => Cosmetic::Indentation,
        _ => Cosmetic::Formatting,
    })
}

/// The words outside comments on the changed lines.
fn sorted_words<'a>(file: &File<'a>, side: usize) -> Vec<&'a str> {
    let tokens = file.changed(side).flat_map(|line| file.sides[side].code(line));
    let mut words: Vec<&str> = tokens
        .flat_map(|token| split(token.unquoted()))
        .filter(|token| token.class != Class::Mark)
        .map(|token| token.text)
        .collect();
    words.sort_unstable();
    words
}

fn is_import_order(file: &File) -> bool {
    let imports = |side: usize| -> Option<Vec<Vec<&str>>> {
        let mut lines = Vec::new();
        for line in file.changed(side) {
            file.sides[side].is_import(line).then_some(())?;
            lines.push(
                split(file.sides[side].lines[line])
                    .filter(|token| token.class != Class::Mark)
                    .map(|token| token.text)
                    .collect::<Vec<_>>(),
            );
        }
        Some(lines)
    };
    let (Some(mut old), Some(mut new)) = (imports(OLD), imports(NEW)) else { return false };
    let is_in_place = file.hunks.len() == 1 && old.concat() == new.concat();
    let is_rewritten =
        file.hunks.iter().all(|hunk| !hunk[OLD].is_empty() && !hunk[NEW].is_empty()) && old == new;
    for lines in [&mut old, &mut new] {
        // Only a list of names may be in any order: `a.b` is not `b.a`.
        let is_list = |words: &Vec<&str>| words.len() > 3 && !file.syntax.is("java kt cs go");
        lines.iter_mut().filter(|words| is_list(words)).for_each(|words| words.sort_unstable());
        lines.sort();
    }
    old == new && !is_in_place && !is_rewritten
}

/// What is left of some lines without all that a formatter may change.
struct Layout<'a> {
    code: Vec<Cow<'a, str>>,
    /// Each word or mark, with how much code comes before it.
    comments: Vec<(usize, &'a str)>,
}

impl<'a> Layout<'a> {
    fn without(source: &Source<'a>, syntax: &Syntax, lines: std::ops::Range<usize>) -> Self {
        let mut layout = Self { code: Vec::new(), comments: Vec::new() };
        let counts_depth = syntax.is("py pyi yml yaml sass coffee haml slim pug");
        let counts_lines =
            !matches!(syntax.family, Family::Code | Family::Markup | Family::Prose) && !counts_depth;
        let drops_semicolons = syntax.is("js jsx mjs cjs ts tsx mts cts vue svelte kt kts groovy gradle");
        let mixes_quotes =
            drops_semicolons || syntax.is("py pyi rb php yml yaml css scss less toml html dart lua");
        let (mut indents, mut brackets) = (Vec::<usize>::new(), 0_i32);
        for at in if counts_depth { 0..lines.end } else { lines.clone() } {
            let line = source.lines[at];
            if counts_depth && !line.trim().is_empty() && !line.trim_start().starts_with('#') {
                let indent = line.len() - line.trim_start().len();
                indents.retain(|&outer| outer < indent);
                indents.push(indent);
            }
            let tokens = if lines.contains(&at) { source.tokens(at) } else { continue };
            if tokens.first().is_some_and(|first| first.class != Class::Comment) {
                if counts_depth && brackets <= 0 {
                    layout.code.push(format!("\n{}", indents.len()).into());
                } else if counts_lines && layout.code.pop_if(|last| last == "\\").is_none() {
                    layout.code.push("\n".into());
                }
            }
            for (index, token) in tokens.iter().enumerate() {
                match (token.class, token.text) {
                    (Class::Comment, text) => {
                        let said = text.trim_matches(|c: char| c.is_whitespace() || "/*#".contains(c));
                        layout.comments.extend(split(said).map(|part| (layout.code.len(), part.text)));
                    }
                    (Class::Text, _) if mixes_quotes && !token.text.contains(['$', '{']) => {
                        layout.code.push(format!("\"{}", token.unquoted()).into());
                    }
                    (Class::Mark, ";") if drops_semicolons && index + 1 == tokens.len() => {}
                    (Class::Mark, ")" | "]" | "}") if syntax.family == Family::Code => {
                        brackets -= 1;
                        // In Python a comma makes `(a,)` a tuple.
                        if token.text != ")" || index == 0 {
                            layout.code.pop_if(|last| last == ",");
                        }
                        layout.code.push(token.text.into());
                    }
                    (Class::Mark, ">") if drops_semicolons => layout.close_arrow(),
                    (_, text) => {
                        brackets +=
                            i32::from(syntax.family == Family::Code && matches!(text, "(" | "[" | "{"));
                        // A shell tells `a =b` from `a=b`.
                        let is_spaced = index > 0
                            && source.text[..text.as_ptr() as usize - source.text.as_ptr() as usize]
                                .ends_with([' ', '\t']);
                        layout
                            .code
                            .extend((is_spaced && syntax.family == Family::Shell).then_some(" ".into()));
                        layout.code.push(text.into());
                    }
                }
            }
        }
        layout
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

fn notebook(texts: [&str; 2]) -> Option<Cosmetic> {
    let [old, new] = texts.map(|text| serde_json::from_str::<Value>(text).ok());
    let (old, new) = (old?, new?);
    let part = |notebook: &Value, name: &str| -> Option<Vec<Value>> {
        Some(notebook["cells"].as_array()?.iter().map(|cell| cell[name].clone()).collect())
    };
    let outputs = part(&new, "outputs")?;
    let has_run =
        part(&old, "outputs")? != outputs || part(&old, "execution_count") != part(&new, "execution_count");
    let are_cleared = outputs.iter().all(|output| output.as_array().is_none_or(Vec::is_empty))
        && part(&new, "execution_count")?.iter().all(Value::is_null);
    (has_run && part(&old, "source") == part(&new, "source"))
        .then_some(Cosmetic::NotebookOutputs { are_cleared })
}

//! Changes that cannot change behaviour.

use serde_json::Value;

use super::fact::{Cosmetic, Shift};
use super::file::{File, NEW, OLD};
use super::layout::Stripped;
use super::source::unmarked;

/// For two texts with the same lines. They come as they are stored, with any byte order mark.
pub fn of_same_lines([old, new]: [&str; 2]) -> Option<Cosmetic> {
    let gained = |has: fn(&str) -> bool| (has(old) != has(new)).then(|| Shift::of(has(new)));
    let [old_crlf, new_crlf] = [old, new].map(|text| text.trim_end().matches("\r\n").count());
    (old_crlf != new_crlf)
        .then_some(Cosmetic::LineEndings { to_crlf: new_crlf > old_crlf })
        .or(gained(|text| text.starts_with('\u{feff}')).map(Cosmetic::ByteOrderMark))
        .or(gained(|text| text.ends_with('\n')).map(Cosmetic::FinalNewline))
}

/// For a file whose lines differ.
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
        Stripped::of(&file.sides[side], &file.syntax, first[side].start..end)
    });
    if old.code != new.code {
        None
    } else if old.comments != new.comments {
        Some(Cosmetic::Comments)
    } else if same(str::trim) {
        Some(Cosmetic::Indentation)
    } else if [OLD, NEW]
        .into_iter()
        .all(|side| file.changed(side).all(|line| file.sides[side].is_comment(line)))
    {
        Some(Cosmetic::CommentLayout)
    } else {
        Some(Cosmetic::Formatting)
    }
}

/// The words outside comments on the changed lines.
fn sorted_words<'a>(file: &File<'a>, side: usize) -> Vec<&'a str> {
    let tokens = file.changed(side).flat_map(|line| file.sides[side].code(line));
    let mut words: Vec<&str> = tokens.flat_map(|token| unmarked(token.unquoted())).collect();
    words.sort_unstable();
    words
}

fn is_import_order(file: &File) -> bool {
    let imports = |side: usize| -> Option<Vec<Vec<&str>>> {
        let source = &file.sides[side];
        file.changed(side)
            .map(|line| source.is_import(line).then(|| unmarked(source.lines[line]).collect()))
            .collect()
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

//! Facts about definitions: added, removed, renamed, moved, extracted or inlined.

use std::ops::Range;

use super::fact::{Fact, ItemKind, Shift};
use super::file::{File, NEW, OLD, opposite};
use super::outline::Definition;
use super::source::Source;
use super::token_bag::Bag;
use crate::change::file_type::Role;
use crate::change::text::{has_name, regex};

/// The share of their tokens that two bodies need in common to be one definition.
const SAME_BODY: f32 = 0.85;
/// The same for a new function and the code that it replaced, whose variables often get new names.
const SAME_CODE: f32 = 0.6;
/// Fewer tokens than this are alike by chance.
const LEAST_TOKENS: usize = 6;
/// Past this many definitions on a side, none are compared with each other.
const MOST_COMPARED: usize = 60;
/// How many definitions are looked through for one that holds or matches another.
pub const MOST_SEARCHED: usize = 600;
/// A hunk that calls a helper counts as explained if it has no more other lines than this.
const CALL_LINES: usize = 3;

/// A definition that only one side of a file has.
struct Lone<'a> {
    file: usize,
    definition: Definition<'a>,
    owner: Option<&'a str>,
    /// With the comments and attributes above it.
    lines: Range<usize>,
    body: Bag<'a>,
    /// Whether the diff shows only a new heading over lines that stay.
    is_only_heading: bool,
}

impl Lone<'_> {
    fn covers(&self, file: usize, line: usize) -> bool {
        self.file == file && self.lines.contains(&line)
    }

    /// Whether `inner` is a member of this definition.
    fn holds(&self, inner: &Self) -> bool {
        self.covers(inner.file, inner.definition.name_line)
            && self.definition.lines.len() > inner.definition.lines.len()
    }

    /// Notes a fact that explains the definition's lines on `side`.
    fn explain(&self, files: &mut [File], side: usize, fact: Fact) {
        files[self.file].note(fact);
        files[self.file].close(side, self.lines.clone());
    }
}

pub fn find(files: &mut [File]) {
    let [mut removed, mut added] = [OLD, NEW].map(|side| lone(files, side));
    if removed.len().max(added.len()) <= MOST_COMPARED {
        added.retain(|new| {
            let found =
                removed.iter().enumerate().find_map(|(at, old)| Some((at, rename_or_move(files, old, new)?)));
            let Some((at, fact)) = found else { return true };
            removed.remove(at).explain(files, OLD, fact.clone());
            new.explain(files, NEW, fact);
            false
        });
    }
    note_unpaired(files, OLD, &removed);
    note_unpaired(files, NEW, &added);
}

/// Notes the definitions of `side` that were neither renamed nor moved.
fn note_unpaired(files: &mut [File], side: usize, lone: &[Lone]) {
    for one in lone {
        // A member comes and goes with its class, and gets no fact of its own.
        let is_member = lone.iter().take(MOST_SEARCHED).any(|outer| outer.holds(one));
        if is_member && one.definition.kind != ItemKind::Test {
            continue;
        }
        if lone.len() <= MOST_COMPARED
            && let Some(fact) = helper(files, side, one)
        {
            one.explain(files, side, fact);
        } else if !one.is_only_heading {
            let fact = Fact::Item {
                shift: Shift::OF_SIDE[side],
                kind: one.definition.kind,
                name: one.definition.name.to_owned(),
                owner: one.owner.map(str::to_owned),
            };
            one.explain(files, side, fact);
        }
    }
}

/// The definitions that only `side` of their file has.
fn lone<'a>(files: &[File<'a>], side: usize) -> Vec<Lone<'a>> {
    let mut lone = Vec::new();
    for (at, file) in files.iter().enumerate() {
        let source = &file.sides[side];
        for definition in &source.outline.definitions {
            let name_line = definition.name_line;
            if !file.open[side].contains(&name_line) || is_on_side(file, opposite(side), definition.name) {
                continue;
            }
            let lines = heading_start(source, definition)..definition.lines.end.min(source.lines.len());
            let body_start = if lines.end > name_line + 1 { name_line + 1 } else { name_line };
            let mut definition = definition.clone();
            if is_test(file.path, &definition, &source.lines[lines.start..=name_line]) {
                definition.kind = ItemKind::Test;
            }
            lone.push(Lone {
                file: at,
                owner: owner(source, &definition),
                body: Bag::of(source, body_start..lines.end),
                is_only_heading: !is_mostly_changed(file, side, &definition),
                lines,
                definition,
            });
        }
    }
    lone
}

/// Whether the changed lines of `side` define `name`. Without a sure parse, any mention counts.
fn is_on_side(file: &File, side: usize, name: &str) -> bool {
    let source = &file.sides[side];
    if source.outline.is_certain {
        source.outline.definitions.iter().any(|one| one.name == name && file.is_changed(side, one.name_line))
    } else {
        file.changed(side).any(|line| has_name(source.lines[line], name))
    }
}

fn is_mostly_changed(file: &File, side: usize, definition: &Definition) -> bool {
    let has_words = |line: &usize| {
        file.sides[side].lines.get(*line).is_some_and(|line| line.contains(char::is_alphanumeric))
    };
    let body = definition.lines.clone().filter(has_words);
    2 * body.clone().filter(|&line| file.is_changed(side, line)).count() > body.count()
}

/// The first line of the comments and attributes above a definition, or else its own.
fn heading_start(source: &Source, definition: &Definition) -> usize {
    let is_heading = |line: &usize| {
        let text = source.lines[*line].trim_start();
        !text.is_empty()
            && (text.starts_with(['@', '[']) || text.starts_with("#[") || source.is_comment(*line))
    };
    (0..definition.lines.start).rev().take_while(is_heading).last().unwrap_or(definition.lines.start)
}

/// The name of the innermost definition around this one.
fn owner<'a>(source: &Source<'a>, definition: &Definition) -> Option<&'a str> {
    let around = source.outline.definitions.iter().filter(|outer| {
        outer.lines.contains(&definition.name_line) && outer.lines.len() > definition.lines.len()
    });
    around.min_by_key(|outer| outer.lines.len()).map(|outer| outer.name)
}

fn is_test(path: &str, definition: &Definition, heading: &[&str]) -> bool {
    let mark = regex!(r"^\s*(?:@\w*Test\b|#\[(?:\w+::)?test|\[(?:Test\w*|Fact|Theory)\b)");
    let is_named =
        || Role::of(path) == Role::Test && definition.name.to_ascii_lowercase().starts_with("test");
    definition.kind == ItemKind::Function
        && (is_named() || heading.iter().any(|line| mark.is_match(line.as_bytes())))
}

/// The fact that `new` is `old` under another name, or in another file.
fn rename_or_move(files: &[File], old: &Lone, new: &Lone) -> Option<Fact> {
    let names = [old, new].map(|one| one.definition.name.to_owned());
    if old.definition.kind != new.definition.kind || !old.body.is_like(&new.body, SAME_BODY) {
        None
    } else if old.file == new.file {
        let [old_name, new_name] = names;
        (new.body.len() >= LEAST_TOKENS && old_name != new_name)
            .then_some(Fact::Renamed { old: old_name, new: new_name })
    } else {
        let [from, to] = [old, new].map(|one| files[one.file].path.to_owned());
        let [name, new_name] = names;
        (name == new_name).then_some(Fact::Moved { name, from, to })
    }
}

/// The fact that a function or a constant was extracted or inlined: only `side` has it, and where that side
/// uses it, the other side has its body.
fn helper(files: &mut [File], side: usize, function: &Lone) -> Option<Fact> {
    let name = function.definition.name;
    let source = &files[function.file].sides[side];
    let value =
        source.code(function.definition.name_line).into_iter().skip_while(|token| token.text != "=").skip(1);
    let value = Bag::of_tokens(value);
    let (body, share) = match function.definition.kind {
        ItemKind::Function if function.body.len() >= LEAST_TOKENS - 2 => (&function.body, SAME_CODE),
        ItemKind::Constant | ItemKind::Field if value.len() > 0 && function.definition.lines.len() == 1 => {
            (&value, 1.0)
        }
        _ => return None,
    };
    let (mut calls, mut callers) = (Vec::new(), Vec::new());
    for (at, file) in files.iter().enumerate() {
        for hunk in file.hunks {
            let is_call = |line: &usize| {
                !function.covers(at, *line)
                    && has_name(file.sides[side].lines[*line], name)
                    && !file.sides[side].is_import(*line)
            };
            let Some(call) = hunk[side].clone().find(is_call) else { continue };
            let replaced = Bag::of(&file.sides[opposite(side)], hunk[opposite(side)].clone());
            if body.share_in(&replaced) >= share || (function.is_only_heading && at == function.file) {
                calls.push((at, hunk));
                callers.extend(file.sides[side].enclosing(call).map(|caller| caller.name.to_owned()));
            }
        }
    }
    for &(at, hunk) in &calls {
        let open = files[at].open_in(side, &hunk[side]);
        if open.into_iter().filter(|&line| !function.covers(at, line)).count() <= CALL_LINES {
            files[at].close_hunk(hunk);
        }
    }
    callers.dedup();
    (!calls.is_empty()).then(|| Fact::Helper { shift: Shift::OF_SIDE[side], name: name.to_owned(), callers })
}

//! Facts about definitions: added, removed, renamed, moved, extracted or inlined, and their parameters.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::fact::{Fact, ItemKind, Shift};
use super::file::{File, NEW, OLD};
use super::outline::Definition;
use super::source::{Class, Source, Token};
use crate::change::file_type::Role;
use crate::change::text::{has_name, names, regex};

/// The share of their tokens that two bodies need in common to be one definition.
const SAME_BODY: f32 = 0.85;
/// The same for a new function and the code that it replaced, whose variables often get new names.
const SAME_CODE: f32 = 0.6;
/// Fewer tokens than this are alike by chance.
const LEAST_TOKENS: usize = 6;
/// Past this many definitions on a side, none are compared with each other.
const MOST_COMPARED: usize = 60;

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

/// Tokens, each with its count.
#[derive(Default)]
struct Bag<'a>(FxHashMap<&'a str, usize>);

impl<'a> Bag<'a> {
    fn of(source: &Source<'a>, lines: impl Iterator<Item = usize>) -> Self {
        Self::of_tokens(lines.take(400).flat_map(|line| source.code(line)))
    }

    fn of_tokens(tokens: impl Iterator<Item = Token<'a>>) -> Self {
        let mut bag = Self::default();
        for token in tokens {
            if token.class != Class::Mark || !"(){};,".contains(token.text) {
                *bag.0.entry(token.text).or_default() += 1;
            }
        }
        bag
    }

    fn len(&self) -> usize {
        self.0.values().sum()
    }

    /// The share of these tokens that `other` has too.
    fn share_in(&self, other: &Self) -> f32 {
        let shared: usize = self
            .0
            .iter()
            .map(|(token, &count)| other.0.get(token).map_or(0, |&theirs| count.min(theirs)))
            .sum();
        shared as f32 / self.len().max(1) as f32
    }

    fn is_like(&self, other: &Self, share: f32) -> bool {
        self.share_in(other).min(other.share_in(self)) >= share
    }
}

pub fn find(files: &mut [File]) {
    files.iter_mut().for_each(parameters);
    let [mut removed, mut added] = [OLD, NEW].map(|side| lone(files, side));
    if removed.len().max(added.len()) <= MOST_COMPARED {
        added.retain(|new| {
            let found =
                removed.iter().enumerate().find_map(|(at, old)| Some((at, successor(files, old, new)?)));
            let Some((at, fact)) = found else { return true };
            for (side, one) in [&removed.remove(at), new].into_iter().enumerate() {
                files[one.file].note(fact.clone());
                files[one.file].close(side, one.lines.clone());
            }
            false
        });
    }
    for (side, lone) in [removed, added].into_iter().enumerate() {
        let may_compare = lone.len() <= MOST_COMPARED;
        for one in &lone {
            // A member comes and goes with its class.
            let holds = |outer: &Lone| {
                outer.file == one.file
                    && outer.definition.lines.len() > one.definition.lines.len()
                    && outer.lines.contains(&one.definition.name_line)
            };
            if lone.iter().take(10 * MOST_COMPARED).any(holds) && one.definition.kind != ItemKind::Test {
                continue;
            }
            let helper = may_compare.then(|| helper(files, side, one)).flatten();
            if helper.is_none() && one.is_only_heading {
                continue;
            }
            let fact = helper.unwrap_or_else(|| Fact::Item {
                shift: Shift::OF_SIDE[side],
                kind: one.definition.kind,
                name: one.definition.name.to_owned(),
                owner: one.owner.map(str::to_owned),
            });
            files[one.file].note(fact);
            files[one.file].close(side, one.lines.clone());
        }
    }
    files.iter_mut().for_each(unused_imports);
}

fn lone<'a>(files: &[File<'a>], side: usize) -> Vec<Lone<'a>> {
    let mut lone = Vec::new();
    for (at, file) in files.iter().enumerate() {
        let (source, other) = (&file.sides[side], &file.sides[1 - side]);
        for definition in
            source.outline.definitions.iter().filter(|one| file.open[side].contains(&one.name_line))
        {
            let is_kept = match other.outline.is_certain {
                true => other
                    .outline
                    .definitions
                    .iter()
                    .any(|one| one.name == definition.name && file.is_changed(1 - side, one.name_line)),
                false => file.changed(1 - side).any(|line| has_name(other.lines[line], definition.name)),
            };
            let has_words = |line: &usize| {
                source.lines.get(*line).is_some_and(|line| line.contains(char::is_alphanumeric))
            };
            let body: Vec<usize> = definition.lines.clone().filter(has_words).collect();
            let is_rewritten =
                2 * body.iter().filter(|&&line| file.is_changed(side, line)).count() > body.len();
            if is_kept {
                continue;
            }
            let is_heading = |line: &usize| {
                let text = source.lines[*line].trim_start();
                !text.is_empty()
                    && (text.starts_with(['@', '[']) || text.starts_with("#[") || source.is_comment(*line))
            };
            let start = (0..definition.lines.start)
                .rev()
                .take_while(is_heading)
                .last()
                .unwrap_or(definition.lines.start);
            let end = definition.lines.end.min(source.lines.len());
            let mut definition = definition.clone();
            if is_test(file.path, &definition, &source.lines[start..=definition.name_line]) {
                definition.kind = ItemKind::Test;
            }
            let owners = source.outline.definitions.iter().filter(|outer| {
                outer.lines.contains(&definition.name_line) && outer.lines.len() > definition.lines.len()
            });
            let owner = owners.min_by_key(|outer| outer.lines.len()).map(|outer| outer.name);
            let body =
                Bag::of(source, definition.name_line + usize::from(end > definition.name_line + 1)..end);
            lone.push(Lone {
                file: at,
                owner,
                lines: start..end,
                body,
                definition,
                is_only_heading: !is_rewritten,
            });
        }
    }
    lone
}

fn is_test(path: &str, definition: &Definition, heading: &[&str]) -> bool {
    let mark = regex!(r"^\s*(?:@\w*Test\b|#\[(?:\w+::)?test|\[(?:Test\w*|Fact|Theory)\b)");
    let is_named =
        || Role::of(path) == Role::Test && definition.name.to_ascii_lowercase().starts_with("test");
    definition.kind == ItemKind::Function
        && (is_named() || heading.iter().any(|line| mark.is_match(line.as_bytes())))
}

/// The fact that makes two definitions one, if there is such a fact.
fn successor(files: &[File], old: &Lone, new: &Lone) -> Option<Fact> {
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

/// Whether a function or a constant that only `side` has holds the code that the other side has in place of its calls.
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
                (at != function.file || !function.lines.contains(line))
                    && has_name(file.sides[side].lines[*line], name)
                    && !file.sides[side].is_import(*line)
            };
            let Some(call) = hunk[side].clone().find(is_call) else { continue };
            let replaced = Bag::of(&file.sides[1 - side], hunk[1 - side].clone());
            if body.share_in(&replaced) >= share || (function.is_only_heading && at == function.file) {
                calls.push((at, hunk));
                callers.extend(file.sides[side].enclosing(call).map(|caller| caller.name.to_owned()));
            }
        }
    }
    for &(at, hunk) in &calls {
        // Whatever else the hunk does may be more than this.
        let outside = files[at]
            .open_in(side, &hunk[side])
            .into_iter()
            .filter(|line| at != function.file || !function.lines.contains(line));
        if outside.count() <= 3 {
            [OLD, NEW].into_iter().for_each(|side| files[at].close(side, hunk[side].clone()));
        }
    }
    callers.dedup();
    (!calls.is_empty()).then(|| Fact::Helper { shift: Shift::OF_SIDE[side], name: name.to_owned(), callers })
}

fn parameters(file: &mut File) {
    let [old, new] = file.sides.each_ref().map(|side| &side.outline.definitions);
    let only = |all: &'_ [Definition<'_>], name: &str| all.iter().filter(|one| one.name == name).count() == 1;
    let mut facts = Vec::new();
    for after in new.iter().take(10 * MOST_COMPARED).filter(|one| only(new, one.name) && only(old, one.name))
    {
        let Some(before) = old.iter().find(|one| one.name == after.name) else { continue };
        // With as many as before, one may just have a new name.
        if before.parameters.len() != after.parameters.len() {
            for (side, [ours, theirs]) in [[before, after], [after, before]].into_iter().enumerate() {
                facts.extend(ours.parameters.iter().filter(|name| !theirs.parameters.contains(name)).map(
                    |&name| Fact::Item {
                        shift: Shift::OF_SIDE[side],
                        kind: ItemKind::Parameter,
                        name: name.to_owned(),
                        owner: Some(after.name.to_owned()),
                    },
                ));
            }
        }
    }
    facts.into_iter().for_each(|fact| file.note(fact));
}

/// Where only imports changed: the names that came or went, if nothing else in the file has them.
fn unused_imports(file: &mut File) {
    let has_only_imports =
        [OLD, NEW].into_iter().all(|side| file.changed(side).all(|line| file.sides[side].is_import(line)));
    // An include names no symbol, and a package's index imports in order to export.
    if !has_only_imports
        || !file.syntax.is("java kt py js jsx ts tsx go rs php")
        || file.syntax.name.starts_with("__init__")
    {
        return;
    }
    let imported = |side: usize| -> Option<Vec<&str>> {
        let mut found = Vec::new();
        for line in file.changed(side) {
            let text = file.sides[side].lines[line];
            let binds = !text.contains('*')
                && !regex!(r#"^\s*(?:import ["']|_ |pub |export |package |from __future__)"#)
                    .is_match(text.as_bytes())
                || file.syntax.is("go") && !text.contains("_ ");
            let bound = text.split(" from ").next()?.rsplit(" import ").next()?;
            found.extend(
                binds
                    .then_some(bound)?
                    .split(',')
                    .filter_map(|item| names(item).last())
                    .map(|(_, name)| name),
            );
        }
        Some(found)
    };
    let (Some(old), Some(new)) = (imported(OLD), imported(NEW)) else { return };
    let is_subset = |some: &[&str], all: &[&str]| some.iter().all(|name| all.contains(name));
    let (side, all, kept) = if is_subset(&new, &old) { (OLD, &old, &new) } else { (NEW, &new, &old) };
    let lone: Vec<String> =
        all.iter().filter(|name| !kept.contains(name)).map(|&name| name.to_owned()).collect();
    if is_subset(kept, all) && lone.iter().all(|name| !has_name(file.sides[1 - side].text, name)) {
        for name in lone {
            file.settle(Fact::Item {
                shift: Shift::OF_SIDE[side],
                kind: ItemKind::UnusedImport,
                name,
                owner: None,
            });
        }
    }
}

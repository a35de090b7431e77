//! Finds unused imports that came or went, in a file where only imports changed.

use super::fact::{Fact, ItemKind, Shift};
use super::file::{File, NEW, OLD, opposite};
use crate::change::text::{has_name, names, regex};

pub fn find(file: &mut File) {
    let has_only_imports =
        [OLD, NEW].into_iter().all(|side| file.changed(side).all(|line| file.sides[side].is_import(line)));
    // An include in C names no symbol, and a Python package's index imports in order to export.
    let can_tell =
        file.syntax.is("java kt py js jsx ts tsx go rs php") && !file.syntax.name.starts_with("__init__");
    if !has_only_imports || !can_tell {
        return;
    }
    let (Some(old), Some(new)) = (imported(file, OLD), imported(file, NEW)) else { return };
    let is_subset = |some: &[&str], all: &[&str]| some.iter().all(|name| all.contains(name));
    let (side, all, kept) = if is_subset(&new, &old) { (OLD, &old, &new) } else { (NEW, &new, &old) };
    let lone: Vec<&str> = all.iter().copied().filter(|name| !kept.contains(name)).collect();
    let are_unused = || lone.iter().all(|name| !has_name(file.sides[opposite(side)].text, name));
    if is_subset(kept, all) && are_unused() {
        for name in lone {
            file.settle(Fact::item(Shift::OF_SIDE[side], ItemKind::UnusedImport, name.to_owned()));
        }
    }
}

/// The names that the changed lines of a side bring in. `None` if a line may do more than that.
fn imported<'a>(file: &File<'a>, side: usize) -> Option<Vec<&'a str>> {
    let mut found = Vec::new();
    for line in file.changed(side) {
        let text = file.sides[side].lines[line];
        let is_go_package = file.syntax.is("go") && !text.contains("_ ");
        if !is_go_package && has_other_effects(text) {
            return None;
        }
        let bound = text.split(" from ").next()?.rsplit(" import ").next()?;
        found.extend(bound.split(',').filter_map(|item| names(item).last()).map(|(_, name)| name));
    }
    Some(found)
}

/// Whether an import is a wildcard, a re-export, or one that is there only to run its module.
fn has_other_effects(import: &str) -> bool {
    import.contains('*')
        || regex!(r#"^\s*(?:import ["']|_ |pub |export |package |from __future__)"#)
            .is_match(import.as_bytes())
}

//! Finds the parameters that a function gained or lost.

use super::definitions::MOST_SEARCHED;
use super::fact::{Fact, ItemKind, Shift};
use super::file::File;
use super::outline::Definition;

pub fn find(file: &mut File) {
    let [old, new] = file.sides.each_ref().map(|side| &side.outline.definitions);
    let mut facts = Vec::new();
    for name in new.iter().take(MOST_SEARCHED).map(|definition| definition.name) {
        let (Some(before), Some(after)) = (only(old, name), only(new, name)) else { continue };
        // With as many parameters as before, one may just have a new name.
        if before.parameters.len() != after.parameters.len() {
            facts.extend(missing_from(after, before, Shift::Removed));
            facts.extend(missing_from(before, after, Shift::Added));
        }
    }
    for fact in facts {
        file.note(fact);
    }
}

/// The definition with this name, unless it is overloaded.
fn only<'d, 'a>(definitions: &'d [Definition<'a>], name: &str) -> Option<&'d Definition<'a>> {
    let mut named = definitions.iter().filter(|definition| definition.name == name);
    named.next().filter(|_| named.next().is_none())
}

/// A fact for each parameter of `function` that `other` lacks.
fn missing_from(other: &Definition, function: &Definition, shift: Shift) -> Vec<Fact> {
    let missing = function.parameters.iter().filter(|name| !other.parameters.contains(name));
    let owner = || Some(function.name.to_owned());
    missing
        .map(|&name| Fact::Item { shift, kind: ItemKind::Parameter, name: name.to_owned(), owner: owner() })
        .collect()
}

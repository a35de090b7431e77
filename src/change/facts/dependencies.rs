//! Facts about dependencies and the project's own version, from the changed lines of manifests.

use super::fact::{Fact, ItemKind, Shift};
use super::file::{File, NEW, OLD, opposite};
use super::manifests::{Requirement, requirement};
use super::syntax::Family;
use super::version;
use crate::change::text::{regex, subwords};

pub fn find(file: &mut File) {
    let [mut old, new] = [OLD, NEW].map(|side| {
        let lines = file.open[side].iter();
        lines.filter_map(|&line| requirement(&file.sides[side], &file.syntax, line)).collect::<Vec<_>>()
    });
    let mut added = Vec::new();
    for after in new {
        match old.iter().position(|before| before.name == after.name && before.declares == after.declares) {
            Some(at) => compare(file, [old.remove(at), after]),
            None => added.push(after),
        }
    }
    // In a script or a workflow, a new image or action comes with a whole new step, which is the real change.
    let lists_packages = file.syntax.family != Family::Shell
        && (!file.syntax.is("yml yaml") || file.syntax.name == "pubspec.yaml");
    if lists_packages {
        note_unpaired(file, OLD, old);
        note_unpaired(file, NEW, added);
    }
    if file.facts.iter().any(|fact| matches!(fact, Fact::Version { .. })) {
        close_checksums(file);
    }
}

/// Notes the dependencies that only `side` has.
fn note_unpaired(file: &mut File, side: usize, requirements: Vec<Requirement>) {
    for Requirement { name, line, .. } in requirements.into_iter().filter(|one| one.declares) {
        // A second mention is no new dependency.
        let Some(name) = name.filter(|name| !mentions(file.sides[opposite(side)].text, name)) else {
            continue;
        };
        file.close(side, maven_block(&file.sides[side].lines, line));
        file.close(side, [line]);
        if !is_indirect(file.sides[side].lines[line]) {
            file.note(Fact::item(Shift::OF_SIDE[side], ItemKind::Dependency, name));
        }
    }
}

/// The other lines of a Maven dependency whose name is on `line`.
fn maven_block(lines: &[&str], line: usize) -> Vec<usize> {
    let part = regex!(r"^\s*</?(?:dependency|groupId|version|scope|optional)>");
    (line.saturating_sub(3)..lines.len().min(line + 6))
        .filter(|&at| part.is_match(lines[at].as_bytes()))
        .collect()
}

/// A checksum changes with its version, so the version explains it.
fn close_checksums(file: &mut File) {
    let checksum = regex!(r"(?i)sha-?\d+|checksum|integrity|--hash=|^\s*# via|^\s*#   ");
    for side in [OLD, NEW] {
        let lines = &file.sides[side].lines;
        file.open[side].retain(|&line| !checksum.is_match(lines[line].as_bytes()));
    }
}

fn mentions(text: &str, name: &str) -> bool {
    let is_name = |c: char| c.is_alphanumeric() || "_-".contains(c);
    text.match_indices(name)
        .any(|(at, _)| !text[..at].ends_with(is_name) && !text[at + name.len()..].starts_with(is_name))
}

fn is_indirect(line: &str) -> bool {
    line.ends_with("// indirect")
}

fn compare(file: &mut File, [old, new]: [Requirement; 2]) {
    let pair = [old.line, new.line];
    let texts = file.texts(pair);
    // The line is explained if nothing else on it changed.
    let rest = |text: &str, version: &str| {
        let text = text.replacen(version, "", 1);
        let words = subwords(&text).filter(|word| word.len() < 40 && !["indirect", "version"].contains(word));
        words.map(str::to_owned).collect::<Vec<_>>()
    };
    if rest(texts[OLD], old.version) == rest(texts[NEW], new.version) {
        file.close_pair(pair);
    }
    if old.version == new.version || is_indirect(texts[NEW]) {
        return;
    }
    // Cargo reads a bare version as a range.
    let is_exact = |version: &str| {
        version.starts_with('=')
            || (version.starts_with(|c: char| c.is_ascii_digit() || c == 'v')
                && file.syntax.name != "cargo.toml")
    };
    let [before, after] = [old.version, new.version].map(|version| version::bare(version).to_owned());
    file.note(match new.name {
        Some(name) if is_exact(old.version) != is_exact(new.version) => {
            let shift = Shift::of(is_exact(new.version));
            Fact::Pin { shift, name, version: shift.pick(after, before) }
        }
        name if before == after => {
            Fact::Version { name, old: old.version.into(), new: new.version.into(), direction: None }
        }
        name => {
            Fact::Version { name, direction: version::direction(&before, &after), old: before, new: after }
        }
    });
}

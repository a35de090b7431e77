//! Which prefixes a draft may carry.

use std::collections::{BTreeMap, BTreeSet};

use crate::change::{Change, split_path};

/// Those of commitlint's conventional preset.
pub const TYPES: [&str; 11] =
    ["build", "chore", "ci", "docs", "feat", "fix", "perf", "refactor", "revert", "style", "test"];
const PATHS_USED: usize = 4;

/// The type and scope of `type(scope): `.
pub fn conventional(prefix: &str) -> Option<(&str, Option<&str>)> {
    let head = prefix.strip_suffix(": ")?.trim_end_matches('!');
    let (kind, scope) = head
        .strip_suffix(')')
        .and_then(|head| head.split_once('('))
        .map_or((head, None), |(kind, scope)| (kind, Some(scope)));
    TYPES.contains(&kind).then_some((kind, scope))
}

/// Every pairing of the types and scopes in use. Nothing claims a breaking change.
pub fn of_types(used: &[&str], change: &Change) -> BTreeSet<String> {
    let parts: Vec<_> = used.iter().filter_map(|prefix| conventional(prefix)).collect();
    let mut types: BTreeSet<&str> = parts.iter().map(|(kind, _)| *kind).collect();
    // A young repository has not shown all its types yet.
    if parts.len() < 30 {
        types.extend(TYPES);
    }
    types.remove("revert");
    let scopes = with_new_areas(
        parts.iter().filter_map(|(_, scope)| *scope).filter(|scope| !scope.is_empty()).collect(),
        change,
    );
    let scoped = types.iter().flat_map(|kind| scopes.iter().map(move |scope| format!("{kind}({scope}): ")));
    types.iter().map(|kind| format!("{kind}: ")).chain(scoped).collect()
}

/// The prefixes in use, and new ones in their usual spelling.
pub fn of_areas(used: &[&str], change: &Change) -> BTreeSet<String> {
    let bracketed = used.iter().filter(|prefix| prefix.starts_with('[')).count() * 2 > used.len();
    let known: Vec<&str> = used.iter().map(|prefix| prefix.trim_matches(['[', ']', ':', ' '])).collect();
    let areas = if used.is_empty() { path_areas(change) } else { with_new_areas(known.clone(), change) };
    let new = areas
        .into_iter()
        .filter(|area| !known.contains(&area.as_str()))
        .map(|area| if bracketed { format!("[{area}] ") } else { format!("{area}: ") });
    used.iter().filter(|prefix| !prefix.contains('!')).map(|&prefix| prefix.to_owned()).chain(new).collect()
}

/// Where many areas were used only once, the next may well be new, and is then named for a path.
fn with_new_areas(used: Vec<&str>, change: &Change) -> BTreeSet<String> {
    let mut counts: BTreeMap<&str, usize> = BTreeMap::new();
    used.iter().for_each(|area| *counts.entry(area).or_default() += 1);
    let mut areas: BTreeSet<String> = counts.keys().map(|&area| area.to_owned()).collect();
    if used.len() >= 30 && counts.values().filter(|&&count| count == 1).count() * 5 > used.len() {
        areas.extend(
            path_areas(change)
                .into_iter()
                .filter(|area| !counts.keys().any(|known| known.eq_ignore_ascii_case(area))),
        );
    }
    areas
}

/// Each folder, each tail of the folder's path, and the file's stem.
fn path_areas(change: &Change) -> BTreeSet<String> {
    let mut areas = BTreeSet::new();
    for file in change.files.iter().take(PATHS_USED) {
        let (folder, name) = split_path(&file.path);
        areas.extend(
            folder
                .split('/')
                .chain([folder])
                .chain(folder.match_indices('/').map(|(at, _)| &folder[at + 1..])),
        );
        areas.extend(name.split('.').find(|part| !part.is_empty()));
    }
    let is_tidy = |area: &&str| {
        (1..=32).contains(&area.len())
            && area.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-/".contains(&byte))
    };
    areas.into_iter().filter(is_tidy).map(str::to_owned).collect()
}

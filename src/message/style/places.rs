//! What a change's paths say about its scope or area.

use std::collections::BTreeSet;
use std::path::Path;

use crate::change::file_type::Role;
use crate::change::text::words;
use crate::change::{Change, FileChange, Status, split_path};

const PATHS_USED: usize = 4;
/// Folders that hold packages and are not packages themselves.
const CONTAINERS: [&str; 16] = [
    "apps",
    "cmd",
    "components",
    "crates",
    "extensions",
    "features",
    "internal",
    "lib",
    "libs",
    "modules",
    "packages",
    "pkg",
    "plugins",
    "projects",
    "services",
    "src",
];

/// Folders whose code supports a project and is no part of its product.
const TOOLING: [&str; 12] = [
    "bench",
    "benches",
    "benchmarks",
    "build",
    "ci",
    "config",
    "doc",
    "docs",
    "examples",
    "hack",
    "scripts",
    "tools",
];

/// Whether a change only adds files, with some code of the product in a package.
pub fn adds_product_code(change: &Change) -> bool {
    let is_product = |file: &FileChange| {
        let name = split_path(package(&file.path)).1;
        let is_tooling = name.is_empty() || name.starts_with('.') || TOOLING.contains(&name);
        file.role() == Role::Code && file.file_type().is_code() && !is_tooling
    };
    let is_added = |file: &FileChange| file.status == Status::Added || file.role() == Role::Generated;
    change.files.iter().all(is_added) && change.files.iter().any(is_product)
}

/// The path up to its first folder that is no container: `packages/api` for `packages/api/src/a.js`.
pub fn package(path: &str) -> &str {
    let folder = split_path(path).0;
    let is_container = |name: &str| CONTAINERS.contains(&name) || name.starts_with('@');
    let containers = folder.split('/').take_while(|name| is_container(name)).count();
    folder.match_indices('/').nth(containers).map_or(folder, |(end, _)| &folder[..end])
}

/// The name of the first file's package, or else the file's stem.
pub fn new_area(change: &Change) -> Option<&str> {
    let path = &change.files.first()?.path;
    let name = split_path(package(path)).1;
    Some(name)
        .filter(|name| is_tidy(name) && !CONTAINERS.contains(name))
        .or(stem(path).filter(|stem| is_tidy(stem)))
}

/// Whether the words of `area` stand in a row in `path`, in the singular or the plural.
pub fn is_named(area: &str, path: &str) -> bool {
    let singular = |text: &str| -> Vec<String> {
        words(text).iter().map(|word| word.trim_end_matches('s').to_owned()).collect()
    };
    // The extension would make every `.json` file belong to a scope `json`.
    let path = Path::new(path).with_extension("");
    let (area, path) = (singular(area), singular(&path.to_string_lossy()));
    !area.is_empty() && path.windows(area.len()).any(|run| run == area)
}

pub fn main_paths(change: &Change) -> impl Iterator<Item = &str> {
    change.files.iter().take(PATHS_USED).map(|file| file.path.as_str())
}

/// Each folder, each tail of the folder's path, and the file's stem.
pub fn areas(change: &Change) -> BTreeSet<String> {
    let mut areas = BTreeSet::new();
    for path in main_paths(change) {
        let folder = split_path(path).0;
        let tails = folder.match_indices('/').map(|(at, _)| &folder[at + 1..]);
        areas.extend(folder.split('/').chain([folder]).chain(tails).chain(stem(path)));
    }
    areas.into_iter().filter(|area| is_tidy(area)).map(str::to_owned).collect()
}

fn stem(path: &str) -> Option<&str> {
    split_path(path).1.split('.').find(|part| !part.is_empty())
}

fn is_tidy(area: &str) -> bool {
    (1..=32).contains(&area.len())
        && area.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-/".contains(&byte))
}

//! How a subject names files, places and lists of things.

use crate::change::text::is_one_of;
use crate::change::{FileChange, split_path};

/// The one definition of a program that all hunks are in, or else the one file.
pub fn place(files: &[&FileChange]) -> Option<String> {
    let [file] = files else { return None };
    let definition = file.hunks.first().map(|hunk| &hunk.definition);
    let is_shared = |name: &&String| {
        name.len() > 3
            && file.hunks.iter().all(|hunk| hunk.definition == **name && !hunk.is_definition_distant)
    };
    definition.filter(|_| file.file_type().is_code()).filter(is_shared).cloned().or_else(|| file_name(files))
}

pub fn file_name(files: &[&FileChange]) -> Option<String> {
    (files.len() == 1).then(|| named(files))
}

/// One or two files by their names, and more by their folder.
pub fn named(files: &[&FileChange]) -> String {
    let mut names: Vec<&str> = files.iter().map(|file| telling_name(&file.path)).collect();
    names.dedup();
    let folder = files.first().map_or("", |file| split_path(&file.path).0);
    let mut shared = std::iter::successors(Some(folder), |folder| Some(split_path(folder).0))
        .take_while(|folder| !folder.is_empty());
    match shared.find(|folder| files.iter().all(|file| file.path.starts_with(&format!("{folder}/")))) {
        _ if names.len() <= 2 => listed(&names),
        Some(folder) => format!("{} files", split_path(folder).1),
        None => "several files".to_owned(),
    }
}

/// A file's name, with its folder where many files have that name.
pub fn telling_name(path: &str) -> &str {
    let (folder, name) = split_path(path);
    let is_common =
        is_one_of(name.split('.').next().unwrap_or(name), "index main mod lib page route __init__ readme");
    if is_common { &path[folder.rfind('/').map_or(0, |slash| slash + 1)..] } else { name }
}

/// Two files by their names, or by their paths where the names are the same.
pub fn distinct_names(paths: [&String; 2]) -> [&str; 2] {
    let names = paths.map(|path| split_path(path).1);
    if names[0] == names[1] { paths.map(String::as_str) } else { names }
}

pub fn listed(names: &[impl AsRef<str>]) -> String {
    let names: Vec<&str> = names.iter().map(AsRef::as_ref).collect();
    match names.split_last() {
        Some((last, others @ [_, ..])) => format!("{} and {last}", others.join(", ")),
        _ => names.concat(),
    }
}

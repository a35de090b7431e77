//! Lists which files changed, without reading them.

use std::collections::BTreeMap;

use anyhow::{Context, Result};
use git2::{Delta, DiffFile, DiffOptions, IndexEntryExtendedFlag, ObjectType, Oid, Repository, Tree};

use crate::change::text::lossy;

const TREE: u32 = 0o040000;

#[derive(Clone, Copy, PartialEq)]
pub struct Side {
    pub id: Oid,
    pub mode: u32,
}

pub struct Entry {
    pub path: String,
    pub renamed_from: Option<String>,
    pub old: Option<Side>,
    pub new: Option<Side>,
}

impl Entry {
    fn new(path: &[u8], old: Option<Side>, new: Option<Side>) -> Self {
        Self { path: lossy(path), renamed_from: None, old, new }
    }
}

impl Side {
    fn present(id: Oid, mode: u32) -> Option<Self> {
        (mode != 0).then_some(Self { id, mode })
    }
}

/// How the index differs from `parent`, or from nothing.
pub fn staged(git: &Repository, parent: Option<Oid>) -> Result<Vec<Entry>> {
    // libgit2 refuses split and sparse indexes.
    let Ok(index) = git.index() else { return staged_by_git(git, parent) };
    let head = parent.map(|parent| git.find_commit(parent)?.tree()).transpose()?;
    let diff = git.diff_tree_to_index(
        head.as_ref(),
        Some(&index),
        Some(DiffOptions::new().include_typechange(true)),
    )?;
    let side = |file: DiffFile| Side::present(file.id(), file.mode().into());
    let only_intended = |file: DiffFile| {
        let entry = file.path().and_then(|path| index.get_path(path, 0));
        entry.is_some_and(|entry| {
            IndexEntryExtendedFlag::from_bits_truncate(entry.flags_extended).is_intent_to_add()
        })
    };
    Ok(diff
        .deltas()
        .filter(|delta| delta.status() != Delta::Conflicted && !only_intended(delta.new_file()))
        .map(|delta| {
            Entry::new(
                delta.new_file().path_bytes().unwrap_or_default(),
                side(delta.old_file()),
                side(delta.new_file()),
            )
        })
        .collect())
}

fn staged_by_git(git: &Repository, parent: Option<Oid>) -> Result<Vec<Entry>> {
    let empty = || Oid::hash_object_ext(ObjectType::Tree, b"", git.object_format());
    let base = parent.map_or_else(empty, Ok)?.to_string();
    let raw = super::run(&[
        "diff",
        "--cached",
        "--raw",
        "-z",
        "--no-abbrev",
        "--no-renames",
        "--no-relative",
        "--no-color",
        "--diff-filter=u",
        &base,
        "--",
    ])?;
    let fields: Vec<&[u8]> = raw.split(|&byte| byte == 0).collect();
    let entries = fields.chunks_exact(2).map(|record| {
        let header = lossy(record[0]);
        let words: Vec<&str> = header.trim_start_matches(':').split(' ').collect();
        let side = |at: usize| -> Result<Option<Side>> {
            let id = Oid::from_str_ext(
                words.get(at + 2).context("git diff printed a short record")?,
                git.object_format(),
            )?;
            Ok(Side::present(id, u32::from_str_radix(words[at], 8)?))
        };
        Ok(Entry::new(record[1], side(0)?, side(1)?))
    });
    entries.collect()
}

/// The first `limit` files that differ between two commits.
pub fn between(git: &Repository, old: Option<Oid>, new: Oid, limit: usize) -> Result<Vec<Entry>> {
    let tree = |id: Oid| git.find_commit(id)?.tree();
    let mut entries = Vec::new();
    compare(git, b"", [old.map(tree).transpose()?, Some(tree(new)?)], limit, &mut entries)?;
    Ok(entries)
}

/// libgit2's tree diff visits every file of both trees; this skips the subtrees that are equal.
fn compare(
    git: &Repository,
    folder: &[u8],
    trees: [Option<Tree>; 2],
    limit: usize,
    found: &mut Vec<Entry>,
) -> Result<()> {
    let mut differing: BTreeMap<(Vec<u8>, bool), [Option<Side>; 2]> = BTreeMap::new();
    let mut cursors = trees.each_ref().map(|tree| tree.iter().flat_map(Tree::iter).peekable());
    loop {
        let order = match cursors.each_mut().map(|cursor| cursor.peek()) {
            [None, None] => break,
            [Some(old), Some(new)]
                if old.id() == new.id()
                    && old.filemode() == new.filemode()
                    && old.name_bytes() == new.name_bytes() =>
            {
                None
            }
            [Some(old), Some(new)] => Some(usize::from(old > new)),
            [old, _] => Some(usize::from(old.is_none())),
        };
        let Some(side) = order else {
            cursors.iter_mut().for_each(|cursor| drop(cursor.next()));
            continue;
        };
        if let Some(entry) = cursors[side].next() {
            let mode = entry.filemode() as u32;
            differing.entry((entry.name_bytes().to_vec(), mode == TREE)).or_default()[side] =
                Side::present(entry.id(), mode);
        }
    }
    for ((name, is_tree), [old, new]) in differing {
        if found.len() >= limit {
            break;
        }
        let path = [folder, &name].concat();
        if is_tree {
            let open = |side: Option<Side>| side.map(|side| git.find_tree(side.id)).transpose();
            compare(git, &[&path[..], b"/"].concat(), [open(old)?, open(new)?], limit, found)?;
        } else {
            found.push(Entry::new(&path, old, new));
        }
    }
    Ok(())
}

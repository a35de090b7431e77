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

/// The files that differ between two commits.
pub fn between(git: &Repository, old: Option<Oid>, new: Oid) -> Result<Vec<Entry>> {
    Ok(Comparison::of(git, old, new, Limits { files: usize::MAX, folder_bytes: None })?.found)
}

#[derive(Clone, Copy)]
pub struct Limits {
    pub files: usize,
    /// A folder whose tree is larger is not opened. Its own path, ending in `/`, stands for its files.
    pub folder_bytes: Option<usize>,
}

/// libgit2's tree diff visits every file of both trees; this skips the subtrees that are equal.
pub struct Comparison<'a> {
    git: &'a Repository,
    limits: Limits,
    pub found: Vec<Entry>,
    /// How many entries the opened folders had, which is what the comparison cost.
    pub visited: usize,
}

impl<'a> Comparison<'a> {
    pub fn of(git: &'a Repository, old: Option<Oid>, new: Oid, limits: Limits) -> Result<Self> {
        let tree = |id: Oid| git.find_commit(id).map(|commit| commit.tree_id());
        let mut comparison = Self { git, limits, found: Vec::new(), visited: 0 };
        comparison.compare(b"", [old.map(tree).transpose()?, Some(tree(new)?)])?;
        Ok(comparison)
    }

    fn compare(&mut self, folder: &[u8], ids: [Option<Oid>; 2]) -> Result<()> {
        if let Some(most) = self.limits.folder_bytes {
            let odb = self.git.odb()?;
            if ids.iter().flatten().any(|&id| odb.read_header(id).is_ok_and(|(size, _)| size > most)) {
                if !folder.is_empty() {
                    self.found.push(Entry::new(folder, None, None));
                }
                return Ok(());
            }
        }
        let [old, new] = ids.map(|id| id.map(|id| self.git.find_tree(id)).transpose());
        let trees = [old?, new?];
        self.visited += trees.iter().flatten().map(Tree::len).sum::<usize>();
        for ((name, is_tree), [old, new]) in differing(&trees) {
            if self.found.len() >= self.limits.files {
                break;
            }
            let path = [folder, &name].concat();
            if is_tree {
                self.compare(&[&path[..], b"/"].concat(), [old, new].map(|side| Some(side?.id)))?;
            } else {
                self.found.push(Entry::new(&path, old, new));
            }
        }
        Ok(())
    }
}

/// The sides of the entries that differ, by their name and whether they are a folder.
fn differing(trees: &[Option<Tree>; 2]) -> BTreeMap<(Vec<u8>, bool), [Option<Side>; 2]> {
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
    differing
}

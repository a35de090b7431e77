//! Pairs deleted files with added ones. libgit2's own search has no overall bound.

use git2::Oid;
use rustc_hash::{FxHashMap, FxHashSet};

use super::entries::{Entry, Side};
use crate::change::facts::Shift;

/// How many deleted files, and how many added ones, are compared by content.
const COMPARED: usize = 12;
/// The percentage of their lines that two files must share, as in git.
const SIMILAR: usize = 50;

/// Turns each pair into one entry. `text` reads a side, where it can be read.
pub fn pair(mut entries: Vec<Entry>, text: &dyn Fn(&str, Side) -> Option<String>) -> Vec<Entry> {
    let mut deleted: FxHashMap<Oid, Vec<usize>> = FxHashMap::default();
    for (at, side) in one_sided(&entries, Shift::Removed).into_iter().rev() {
        deleted.entry(side.id).or_default().push(at);
    }
    for (to, side) in one_sided(&entries, Shift::Added) {
        if let Some(from) = deleted.get_mut(&side.id).and_then(Vec::pop) {
            join(&mut entries, from, to);
        }
    }

    let unpaired = [Shift::Removed, Shift::Added].map(|shift| one_sided(&entries, shift));
    if unpaired.iter().all(|sides| !sides.is_empty()) {
        let [deleted, added] = unpaired.map(|sides| {
            let read = sides
                .into_iter()
                .take(COMPARED)
                .filter_map(|(at, side)| Some((at, text(&entries[at].path, side)?)));
            read.collect::<Vec<_>>()
        });
        let mut deleted: Vec<_> = deleted.iter().map(|(at, text)| (*at, lines(text))).collect();
        for (to, text) in &added {
            let new = lines(text);
            let shared = |old: &FxHashSet<&str>| {
                100 * old.intersection(&new).count() / old.len().max(new.len()).max(1)
            };
            let best = deleted.iter().enumerate().map(|(at, (_, old))| (shared(old), at)).max();
            if let Some((SIMILAR.., at)) = best {
                join(&mut entries, deleted.remove(at).0, *to);
            }
        }
    }
    entries.retain(|entry| entry.old.is_some() || entry.new.is_some());
    entries
}

/// The added files, or the removed ones, each with its index.
fn one_sided(entries: &[Entry], shift: Shift) -> Vec<(usize, Side)> {
    let sides = entries.iter().enumerate().filter_map(|(at, entry)| match (entry.old, entry.new, shift) {
        (None, Some(side), Shift::Added) | (Some(side), None, Shift::Removed) => Some((at, side)),
        _ => None,
    });
    sides.collect()
}

fn join(entries: &mut [Entry], from: usize, to: usize) {
    entries[to].old = entries[from].old.take();
    entries[to].renamed_from = Some(entries[from].path.clone());
}

fn lines(text: &str) -> FxHashSet<&str> {
    // Comment blocks are left out, or a licence header would make any two short files alike.
    text.lines().map(str::trim).filter(|line| line.len() > 2 && !line.starts_with(['*', '/'])).collect()
}

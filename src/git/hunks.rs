//! Compares the two texts of a file, and keeps a bounded part of what differs.

use std::iter::zip;
use std::ops::Range;

use git2::{DiffOptions, Patch};

use super::definition;
use crate::change::facts::Versions;
use crate::change::text::{common_ends, cut, without_bom};
use crate::change::{Content, FileChange, Hunk, secret};

const LINES_PER_FILE: usize = 240;
const LINES_PER_SIDE: usize = 120;
const LINE_BYTES: usize = 400;
/// The equal lines kept around the changed ones, so that git can still slide a hunk to its natural place.
const SLIDING_LINES: usize = 12;
/// Comparing takes time that grows with the square of the lines, so only this many of each side are
/// compared from where they first differ.
const LINES_COMPARED: usize = 10_000;

/// Gives `file` its hunks, and `versions` the numbers of their lines.
pub fn compare(versions: &mut Versions, file: &mut FileChange) -> Result<Content, git2::Error> {
    let sides = versions.texts.each_ref().map(|text| without_bom(text).lines().collect::<Vec<_>>());
    if sides[0] == sides[1] && !sides[0].is_empty() {
        return Ok(Content::LineEndings);
    }
    versions.hunks = differing(&sides)?;
    file.lines = versions.hunks.iter().flatten().map(Range::len).sum();
    let file_type = file.file_type();
    let mut show = |side: usize, at: usize| {
        versions.shown[side].push(at);
        let above = at.checked_sub(1).map_or("", |above| cut(sides[side][above], LINE_BYTES));
        secret::redact(cut(sides[side][at].trim(), LINE_BYTES), above, file_type.is_code())
    };
    let mut room = LINES_PER_FILE;
    for ranges in &versions.hunks {
        if room == 0 {
            break;
        }
        let [removed, added] = [0, 1].map(|side| {
            let lines = ranges[side].clone().filter(|&at| !sides[side][at].trim().is_empty());
            lines.take(LINES_PER_SIDE).map(|at| show(side, at)).collect::<Vec<_>>()
        });
        let side = usize::from(!ranges[1].is_empty());
        let (lines, Range { start, end }) = (&sides[side], ranges[side].clone());
        let has_words = |at: &usize| lines[*at].contains(char::is_alphanumeric);
        let around = [
            (start.saturating_sub(3)..start).rev().find(has_words),
            (end..lines.len()).take(3).find(has_words),
        ];
        let [above, below] = around.map(|at| at.map(|at| show(side, at)).unwrap_or_default());
        let definition = definition::enclosing(&lines[..start], &lines[start..end], file_type);
        room = room.saturating_sub(1 + removed.len() + added.len());
        file.hunks.push(Hunk {
            is_definition_distant: !definition::is_in_diff(&definition, &lines[..start]),
            definition: secret::redact_line(&definition),
            above,
            removed,
            added,
            below,
        });
    }
    Ok(Content::Text)
}

/// The removed and the added lines of each hunk.
fn differing([old, new]: &[Vec<&str>; 2]) -> Result<Vec<[Range<usize>; 2]>, git2::Error> {
    // libgit2 takes the SHA-1 of all that it compares, so the equal ends are left out.
    let (head, tail) = common_ends(old, new);
    let [head, tail] = [head, tail].map(|equal| equal.saturating_sub(SLIDING_LINES));
    let ends = [old, new].map(|lines| lines.len() - tail);
    let compared = ends.map(|end| end.min(head + LINES_COMPARED));
    let [before, after] =
        [&old[head..compared[0]], &new[head..compared[1]]].map(|lines| [lines, &[""]].concat().join("\n"));
    let mut options = DiffOptions::new();
    options.context_lines(0).indent_heuristic(true).force_text(true);
    let patch = Patch::from_buffers(before.as_bytes(), None, after.as_bytes(), None, Some(&mut options))?;
    let mut hunks = Vec::new();
    for index in 0..patch.num_hunks() {
        let hunk = patch.hunk(index)?.0;
        hunks.push([(hunk.old_start(), hunk.old_lines()), (hunk.new_start(), hunk.new_lines())].map(
            |(start, count)| {
                // An empty side is numbered by the line before it.
                let start = head + start as usize - usize::from(count > 0);
                start..start + count as usize
            },
        ));
    }
    if compared != ends {
        // The lines past the limit become one last hunk, less any equal lines at its start. A hunk
        // that ends at the limit may be due to the cut alone, so it joins that one.
        let at_cut = hunks.pop_if(|last| last[0].end == compared[0] && last[1].end == compared[1]);
        let starts = at_cut.map_or(compared, |last| last.map(|lines| lines.start));
        let equal =
            zip(&old[starts[0]..ends[0]], &new[starts[1]..ends[1]]).take_while(|(a, b)| a == b).count();
        hunks.push([0, 1].map(|side| starts[side] + equal..ends[side]));
        hunks.pop_if(|last| last.iter().all(Range::is_empty));
    }
    Ok(hunks)
}

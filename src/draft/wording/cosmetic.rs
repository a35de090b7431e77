//! Subjects for changes of layout and comments.

use super::Wording;
use super::names::{named, place};
use crate::change::FileChange;
use crate::change::facts::{Cosmetic, Fact};
use crate::message::style::Intent;

pub fn wording(facts: &[&Fact], files: &[&FileChange]) -> Option<Wording> {
    let kinds: Vec<Cosmetic> = facts.iter().map(|fact| fact.cosmetic()).collect::<Option<_>>()?;
    let sentence = |files: &str| match kinds[..] {
        [Cosmetic::LineEndings { to_crlf }] => {
            format!("Convert {files} line endings to {}", if to_crlf { "CRLF" } else { "LF" })
        }
        [Cosmetic::ByteOrderMark(shift)] => {
            format!("{} {files}", shift.pick("Add byte order mark to", "Remove byte order mark from"))
        }
        [Cosmetic::FinalNewline(shift)] => {
            format!("{} {files}", shift.pick("Add final newline to", "Remove final newline from"))
        }
        [Cosmetic::TrailingSpace(shift)] => {
            format!("{} trailing whitespace in {files}", shift.pick("Add", "Remove"))
        }
        [Cosmetic::BlankLines(shift)] => format!("{} blank lines in {files}", shift.pick("Add", "Remove")),
        [Cosmetic::Indentation] => format!("Reindent {files}"),
        [Cosmetic::CommentLayout] => format!("Reformat comments in {files}"),
        [Cosmetic::ImportOrder] => format!("Reorder imports in {files}"),
        [Cosmetic::NotebookOutputs { are_cleared: true }] => format!("Clear outputs of {files}"),
        [Cosmetic::NotebookOutputs { .. }] => format!("Re-run {files}"),
        _ if kinds.contains(&Cosmetic::Comments) => format!("Update comments in {files}"),
        _ => format!("Reformat {files}"),
    };
    let intent = if kinds.contains(&Cosmetic::Comments) { Intent::Docs } else { Intent::Format };
    let within = place(files).filter(|place| {
        !files[0].path.ends_with(place) && matches!(kinds[..], [Cosmetic::Formatting | Cosmetic::Indentation])
    });
    let within = within.map_or(named(files), |definition| format!("{definition} in {}", named(files)));
    Some(Wording::new(
        intent,
        [
            sentence(&within),
            sentence(&named(files)),
            sentence(if files.len() == 1 { "a file" } else { "files" }),
        ],
    ))
}

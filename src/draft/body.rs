//! The list under a subject: a line for each part of a change, drafted from that part alone.

use anyhow::Result;

use super::{DraftContext, DraftOptions, Drafter};
use crate::change::file_type::Role;
use crate::change::text::{rouge_l, words};
use crate::change::{Change, FileChange, split_path};
use crate::message::history::RelatedSubject;
use crate::message::style::Form;
use crate::message::subject::split_prefix;

const MOST_PARTS: usize = 6;
/// A change of fewer lines and files than these is small, and its subject says it all.
const LEAST_LINES: usize = 20;
const LEAST_FILES: usize = 4;
const WIDTH: usize = 72;
const BULLET: &str = "- ";
/// A line that overlaps this much with one above it is a repeat.
const ALIKE: f32 = 0.7;
const CHOICES: usize = 3;
const EXAMPLES: usize = 2;

impl Drafter {
    /// No lines for a small change, and otherwise at least two.
    pub fn body(&mut self, whole: &DraftContext, subject: &str) -> Result<Vec<String>> {
        let options = DraftOptions::styled(Form::Plain, WIDTH - BULLET.len());
        let context = |files: Vec<FileChange>| {
            let mut context = DraftContext::new(Change { files, unlisted: 0 }, &[], None, &options);
            context.style.make_list_item();
            // With no earlier subject to show that lines are plain, the model would start on a prefix.
            let plain = |related: &RelatedSubject| RelatedSubject {
                subject: split_prefix(&related.subject).1.to_owned(),
                overlap: 0.0,
                age: usize::MAX,
            };
            context.history.subjects =
                whole.history.subjects.iter().rev().take(EXAMPLES).map(plain).collect();
            context.used_subjects =
                context.history.subjects.iter().map(|related| words(&related.subject)).collect();
            context
        };
        let contexts: Vec<DraftContext> = parts(&whole.change).into_iter().map(context).collect();
        let drafts = self.draft_with(CHOICES + 1, &contexts, CHOICES, || ())?;

        let (mut said, mut lines) = (vec![words(split_prefix(subject).1)], Vec::new());
        for drafts in drafts {
            let is_new = |line: &&super::Draft| {
                line.subject.contains(' ')
                    && said.iter().all(|other| rouge_l(other, &words(&line.subject)) < ALIKE)
            };
            if let Some(draft) = drafts.iter().find(is_new) {
                said.push(words(&draft.subject));
                lines.push(format!("{BULLET}{}", draft.subject));
            }
        }
        Ok(if lines.len() < 2 { Vec::new() } else { lines })
    }
}

/// Each file alone, or else by ever wider folders, until the parts are few. Most important first.
fn parts(change: &Change) -> Vec<Vec<FileChange>> {
    let files: Vec<&FileChange> = change.files.iter().filter(|file| file.role() != Role::Generated).collect();
    if files.len() < 2 || (change.lines() < LEAST_LINES && files.len() < LEAST_FILES) {
        return Vec::new();
    }
    let depth = files.iter().map(|file| file.path.split('/').count()).max().unwrap_or(0);
    let mut parts: Vec<Vec<&FileChange>> = Vec::new();
    for depth in (0..=depth).rev() {
        let key = |file: &FileChange| {
            let is_few = files.len() <= MOST_PARTS;
            let place = if is_few { file.path.as_str() } else { split_path(&file.path).0 };
            (file.role(), file.file_type(), place.split('/').take(depth).collect::<Vec<_>>().join("/"))
        };
        parts.clear();
        for file in &files {
            match parts.iter_mut().find(|part| key(part[0]) == key(file)) {
                Some(part) => part.push(file),
                None => parts.push(vec![file]),
            }
        }
        if parts.len() <= MOST_PARTS {
            break;
        }
    }
    // A list needs several lines, so a single group is split into its files again.
    if parts.len() == 1 {
        parts = files.iter().map(|&file| vec![file]).collect();
    }
    parts.into_iter().take(MOST_PARTS).map(|part| part.into_iter().cloned().collect()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::change::edited;

    fn sizes(paths: &str) -> Vec<usize> {
        let files = paths.split(' ').flat_map(|path| edited(path, "a", "b").files).collect();
        parts(&Change { files, unlisted: 0 }).iter().map(Vec::len).collect()
    }

    #[test]
    fn many_files_are_grouped_and_a_small_change_has_no_parts() {
        assert!(sizes("a.py b.md x.lock y.lock").is_empty());
        assert_eq!(sizes("a.py b.py c.md d.go"), [1; 4]);
        assert_eq!(sizes("a/1.py a/2.py a/3.py b/4.py b/5.py tests/6.py 7.md"), [3, 2, 1, 1]);
    }
}

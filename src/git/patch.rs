//! Reads a change from a patch, which shows only fragments of its files.

use anyhow::{Result, anyhow, ensure};
use git2::{Delta, Diff, DiffFile, ObjectType, Oid, Patch};
use rustc_hash::FxHashMap;

use super::content::{self, Source};
use super::entries::{Entry, Side};
use crate::change::Change;
use crate::change::text::lossy;

pub const PLAIN_MODE: u32 = 0o100644;

/// One file of a patch. Each pair is the old side and the new one.
#[derive(Clone, Debug)]
pub struct Patched {
    pub paths: [String; 2],
    /// Zero for a side that is absent.
    pub modes: [u32; 2],
    pub texts: [String; 2],
    pub is_binary: bool,
}

impl Default for Patched {
    fn default() -> Self {
        Self {
            paths: Default::default(),
            modes: [PLAIN_MODE; 2],
            texts: Default::default(),
            is_binary: false,
        }
    }
}

impl Patched {
    /// Adds a line that has the sign `+`, `-` or any other for an unchanged one.
    pub fn push(&mut self, sign: char, line: &str) {
        let sides = self.texts.iter_mut().zip(['+', '-']).filter(|(_, absent)| sign != *absent);
        sides.for_each(|(text, _)| text.extend([line.trim_start_matches('\u{feff}').trim_end(), "\n"]));
    }
}

/// Reads what `git diff`, `git show` or `git format-patch` wrote.
pub fn parse(bytes: &[u8], exclude: &[String]) -> Result<Change> {
    let text: String =
        lossy(bytes).trim_start_matches('\u{feff}').lines().flat_map(|line| [line, "\n"]).collect();
    let files =
        files(&text).map_err(|error| anyhow!("it is not a patch in git's format: {}", error.message()))?;
    ensure!(!files.is_empty(), "the patch is empty");
    change(&files, exclude)
}

fn files(text: &str) -> Result<Vec<Patched>, git2::Error> {
    let diff = Diff::from_buffer(text.as_bytes())?;
    let mut files = Vec::new();
    for (at, delta) in diff.deltas().enumerate() {
        let path = |file: DiffFile| lossy(file.path_bytes().unwrap_or_default());
        let mode = |file: DiffFile, absent: Delta| match u32::from(file.mode()) {
            _ if delta.status() == absent => 0,
            0 => PLAIN_MODE,
            mode => mode,
        };
        let mut file = Patched {
            paths: [path(delta.old_file()), path(delta.new_file())],
            modes: [mode(delta.old_file(), Delta::Added), mode(delta.new_file(), Delta::Deleted)],
            is_binary: delta.flags().is_binary(),
            ..Patched::default()
        };
        if let Some(patch) = Patch::from_diff(&diff, at)? {
            for index in 0..patch.num_hunks() {
                let (hunk, lines) = patch.hunk(index)?;
                let header = lossy(hunk.header());
                header.split_once(" @@ ").into_iter().for_each(|(_, definition)| file.push(' ', definition));
                for line in 0..lines {
                    let line = patch.line_in_hunk(index, line)?;
                    if " +-".contains(line.origin()) {
                        file.push(line.origin(), &lossy(line.content()));
                    }
                }
            }
        }
        files.push(file);
    }
    Ok(files)
}

pub fn change(files: &[Patched], exclude: &[String]) -> Result<Change> {
    let (mut entries, mut texts) = (Vec::new(), FxHashMap::default());
    for file in files {
        let mut side = |at: usize| -> Result<Option<Side>> {
            // Only a file's own sides may be equal, or unrelated files would pass for a rename.
            let name = (&file.paths, &file.texts[at], file.is_binary.then_some(at));
            let id = Oid::hash_object(ObjectType::Blob, format!("{name:?}").as_bytes())?;
            texts.extend((!file.is_binary).then_some((id, file.texts[at].as_str())));
            Ok((file.modes[at] != 0).then_some(Side { id, mode: file.modes[at] }))
        };
        let (old, new) = (side(0)?, side(1)?);
        let [from, to] = file.paths.clone();
        let renamed_from = (old.is_some() && new.is_some() && from != to).then(|| from.clone());
        entries.push(Entry { path: if new.is_some() { to } else { from }, renamed_from, old, new });
    }
    Ok(content::read(&Source::Fragments(&texts), entries, &super::matcher(exclude)?))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::change::text::arbitrary;
    use crate::change::{Content, Status};

    const PATCH: &str = "Subject: [PATCH] - x\n\ndiff --git a/a.py b/a.py\nindex 1234567..2345678 100644\n\
        --- a/a.py\n+++ b/a.py\n@@ -7,2 +7,2 @@ def close():\n     flush()\n-    wait(1)\n+    wait(2)\n\
        diff --git a/old.md b/new.md\nsimilarity index 100%\nrename from old.md\nrename to new.md\n\
        diff --git a/i.png b/i.png\nnew file mode 100644\nindex 0000000..2345678\nBinary files /dev/null and b/i.png differ\n";

    #[test]
    fn a_patch_reads_as_a_change_however_it_was_saved() {
        let change = parse(PATCH.as_bytes(), &[]).unwrap();
        let hunk = &change.files[0].hunks[0];
        assert_eq!(
            (hunk.definition.as_str(), hunk.lines().collect()),
            ("close", vec!["flush()", "wait(1)", "wait(2)", ""])
        );
        let others: Vec<_> =
            change.files[1..].iter().map(|file| (file.status.clone(), file.content)).collect();
        assert_eq!(
            others,
            [
                (Status::Added, Content::Binary),
                (Status::Renamed { from: "old.md".into() }, Content::Unchanged)
            ]
        );
        assert_eq!(
            parse(format!("\u{feff}{}", PATCH.replace('\n', "\r\n")).as_bytes(), &[]).unwrap(),
            change
        );
    }

    #[test]
    fn any_damage_gives_a_change_or_an_error() {
        for seed in 0..1000 {
            let at = seed as usize * 7 % PATCH.len();
            let damaged = format!("{}{}{}", &PATCH[..at], arbitrary(seed), &PATCH[at..]);
            assert!(
                parse(damaged.as_bytes(), &[])
                    .ok()
                    .is_none_or(|change| (1..=3).contains(&change.files.len()))
            );
        }
    }
}

//! Reads a change from a patch, which shows only fragments of its files.

mod names;
mod unified;

use anyhow::{Result, ensure};
use git2::{ObjectType, Oid};
use rustc_hash::FxHashMap;

use super::Excludes;
use super::content::{self, Source};
use super::entries::{Entry, Side};
use crate::change::Change;
use crate::change::text::{decoded, lossy, regex};

pub(crate) const PLAIN_MODE: u32 = 0o100644;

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

/// Reads what `git diff`, `git show`, `git format-patch` or `diff -u` wrote.
pub fn parse(bytes: &[u8], exclude: &[String]) -> Result<Change> {
    let text = lossy(&regex!(r"\x1b\[[0-9;]*m").replace_all(decoded(bytes).as_bytes(), b""));
    ensure!(!text.trim().is_empty(), "the patch is empty");
    let files = unified::files(&text)?;
    ensure!(!files.is_empty(), "it is not a patch; write one with `git diff` or `diff -u`");
    change(&files, exclude)
}

pub fn change(files: &[Patched], exclude: &[String]) -> Result<Change> {
    read(files, exclude, false)
}

/// For a file that is shown whole, so that a grammar can read it.
pub fn of_whole(file: Patched) -> Result<Change> {
    read(&[file], &[], true)
}

fn read(files: &[Patched], exclude: &[String], is_whole: bool) -> Result<Change> {
    let excludes = Excludes::parse(exclude)?;
    let (mut entries, mut texts) = (Vec::new(), FxHashMap::default());
    for file in files {
        let mut side = |at: usize| -> Result<Option<Side>> {
            // The id includes the paths, or two files with equal fragments would be taken for a rename.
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
    Ok(content::read(&Source::Texts { texts: &texts, is_whole }, entries, &|path| {
        excludes.contains(path).then_some(true)
    }))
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
                    .is_none_or(|change| (1..=4).contains(&change.files.len()))
            );
        }
    }
}

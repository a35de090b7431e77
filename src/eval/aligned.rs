//! Reads the data sets of Jiang and of Liu: `.diff` and `.msg` files that are aligned by line.
//! Their punctuation is spaced out, `<nl>` is a line break, and `mmm` and `ppp` are `---` and `+++`.

use std::path::Path;

use anyhow::{Context, Result, ensure};

use super::nngen::Index;
use crate::change::Change;
use crate::change::text::{lossy, regex};
use crate::git::patch::{self, PLAIN_MODE, Patched};
use crate::message::history::{History, RelatedSubject, Voter};
use crate::model::storage;

#[derive(Clone, Copy, Debug)]
pub enum Split {
    Train,
    Valid,
    Test,
}

/// One row, as the files have it.
pub struct Pair {
    pub diff: String,
    pub message: String,
}

/// The training rows, ready to be searched.
pub struct Training {
    pub pairs: Vec<Pair>,
    index: Index,
}

pub fn read(folder: &Path, split: Split) -> Result<Vec<Pair>> {
    let [diff_path, message_path] =
        ["diff", "msg"].map(|kind| folder.join(format!("{split:?}.{kind}").to_lowercase()));
    let (diffs, messages) = (lines(&diff_path)?, lines(&message_path)?);
    let shorter = if diffs.len() < messages.len() { &diff_path } else { &message_path };
    let missing = diffs.len().min(messages.len()) + 1;
    ensure!(
        diffs.len() == messages.len() && missing > 1,
        "{} has no line {missing}; each diff needs a message",
        shorter.display()
    );
    let pair = |((diff, message), line): ((String, String), usize)| {
        ensure!(!message.is_empty(), "line {line} of {} is empty", message_path.display());
        files(&diff).with_context(|| format!("line {line} of {} is not a diff", diff_path.display()))?;
        Ok(Pair { diff, message })
    };
    diffs.into_iter().zip(messages).zip(1..).map(pair).collect()
}

pub fn lines(path: &Path) -> Result<Vec<String>> {
    Ok(lossy(&storage::read(path)?)
        .trim_start_matches('\u{feff}')
        .lines()
        .map(|line| line.trim().to_owned())
        .collect())
}

impl Pair {
    /// Whether the sketch paper counts this among its Java rows.
    pub(crate) fn writes_java(&self) -> bool {
        regex!(r"ppp b / [^<]*\. java <nl>").is_match(self.diff.as_bytes())
    }

    pub fn change(&self) -> Result<Change> {
        patch::change(&files(&self.diff).unwrap_or_default(), &[])
    }
}

impl Training {
    pub fn read(folder: &Path) -> Result<Self> {
        let (pairs, mut index) = (read(folder, Split::Train)?, Index::default());
        for pair in &pairs {
            index.add(pair.diff.split_whitespace());
        }
        Ok(Self { pairs, index })
    }

    /// The rows most like `pair`, with how alike they are. A training row gives its `own` number.
    pub(crate) fn nearest(&self, pair: &Pair, own: Option<usize>) -> impl Iterator<Item = (&Pair, f32)> {
        let others = (0..self.pairs.len()).filter(|&at| Some(at) != own);
        let nearest = self.index.nearest(pair.diff.split_whitespace(), others);
        nearest.into_iter().map(|(at, likeness)| (&self.pairs[at], likeness))
    }

    /// The nearest rows' messages, standing in for earlier commits. Only an identical diff counts as recent.
    pub fn history(&self, pair: &Pair, own: Option<usize>) -> History {
        let subjects = self.nearest(pair, own).map(|(other, overlap)| RelatedSubject {
            subject: closed_up(&other.message),
            overlap,
            age: if other.diff == pair.diff { 0 } else { self.pairs.len() + 100 },
        });
        let subjects: Vec<RelatedSubject> = subjects.collect();
        let voters = subjects
            .iter()
            .map(|row| Voter { subject: row.subject.clone(), weight: 1.0 / subjects.len() as f32 })
            .collect();
        History { subjects, prefixes: Vec::new(), voters }
    }
}

/// Puts marks back against their words, roughly. `spaced_out` undoes it exactly.
pub fn closed_up(text: &str) -> String {
    let mut closed = String::new();
    let mut is_glued = true;
    for word in text.split_whitespace() {
        let joins = [".", "-", "/", "'"].contains(&word);
        if !is_glued && !joins && ![",", ":", ";", ")"].contains(&word) {
            closed.push(' ');
        }
        closed += word;
        is_glued = joins || ["(", "#", "@"].contains(&word);
    }
    closed
}

pub(crate) fn spaced_out(text: &str) -> String {
    let spaced = lossy(&regex!(r"[[:punct:]&&[^_]]").replace_all(text.as_bytes(), b" $0 "));
    spaced.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// The files of a row, or `None` if it has no header.
fn files(diff: &str) -> Option<Vec<Patched>> {
    let header = regex!(
        r"^(?:mmm|ppp|Binary files|(?:new|deleted) file mode|(?:old|new) mode|rename (?:from|to)|index|similarity index) "
    );
    let path = |spaced: &str| {
        spaced.strip_prefix("a / ").or(spaced.strip_prefix("b / ")).map(|path| path.replace(' ', ""))
    };
    let (mut files, mut file) = (Vec::new(), Patched::default());
    // The headers of one file come in this order, so one that goes back starts the next file.
    let mut stage = 0;
    for line in diff.split("<nl>").map(str::trim).filter(|line| !line.starts_with("\\ No newline")) {
        let found = header.find(line.as_bytes()).map(|found| line.split_at(found.end()));
        let (key, value) = found.map_or(("", line), |(key, value)| (key.trim_end(), value));
        let both = value
            .strip_suffix(" differ")
            .and_then(|both| both.split_once(" and b / ").or(both.split_once(" and / dev")));
        let rank = match key {
            "old mode" | "new file mode" | "deleted file mode" => 1,
            "new mode" => 2,
            "similarity index" => 3,
            "rename from" => 4,
            "rename to" => 5,
            "index" if value.contains(" . . ") => 6,
            "mmm" => 7,
            "ppp" => 8,
            "Binary files" if both.is_some() => 9,
            _ => {
                let sign = line.chars().next().filter(|sign| "+-".contains(*sign));
                file.push(sign.unwrap_or(' '), &closed_up(&line[sign.map_or(0, char::len_utf8)..]));
                continue;
            }
        };
        let names_another = key == "mmm"
            && stage >= 5
            && path(value).is_some_and(|path| !file.paths[0].is_empty() && path != file.paths[0]);
        if rank <= stage || (rank == 9 && stage == 8) || names_another {
            files.push(std::mem::take(&mut file));
        }
        stage = rank;
        let mut name = |side: usize, path: Option<String>| match path {
            Some(path) => file.paths[side] = path,
            None => file.modes[side] = 0,
        };
        match (key, both) {
            ("rename from" | "rename to", _) => name(rank - 4, Some(value.replace(' ', ""))),
            ("new file mode", _) => name(0, None),
            ("deleted file mode", _) => name(1, None),
            ("mmm" | "ppp", _) => name(rank - 7, path(value)),
            ("Binary files", Some((old, new))) => {
                name(0, path(old));
                name(1, (new != " / null").then(|| new.replace(' ', "")));
                file.is_binary = true;
            }
            ("old mode" | "new mode", _) => {
                file.modes[rank - 1] = u32::from_str_radix(value, 8).unwrap_or(PLAIN_MODE)
            }
            _ => {}
        }
    }
    files.push(file);
    let is_named = |file: &Patched| file.paths.iter().any(|path| !path.is_empty());
    if files.iter().any(is_named) {
        files.retain(is_named);
    } else {
        // The data has lost the names of empty files, and of those that changed only their mode.
        files.iter_mut().for_each(|file| file.paths = ["file", "file"].map(String::from));
    }
    (stage > 0).then_some(files)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::change::text::arbitrary;

    #[test]
    fn a_row_becomes_a_change() {
        let diff = "similarity index 100 % <nl> rename from a . txt <nl> rename to b . txt <nl> mmm a / web / pom . xml <nl> \
                    ppp b / web / pom . xml <nl> < a > <nl> - v 1 . 2 - rc <nl> + v 1 . 3 <nl> \
                    Binary files / dev / null and b / i . png differ <nl>";
        let change = Pair { diff: diff.into(), message: String::new() }.change().unwrap();
        let files: Vec<_> =
            change.files.iter().map(|file| format!("{} {}", file.status.word(), file.path)).collect();
        assert_eq!(files, ["modified web/pom.xml", "added i.png", "renamed b.txt"]);
        assert_eq!(change.files[0].hunks[0].lines().collect::<Vec<_>>(), ["< a >", "v 1.2-rc", "v 1.3", ""]);
    }

    #[test]
    fn any_text_is_closed_up_without_loss_and_any_row_is_read() {
        for text in (0..1000).map(arbitrary).map(|text| spaced_out(&text)) {
            assert_eq!(spaced_out(&closed_up(&text)), text);
            let diff = format!("mmm a / x <nl> ppp b / x <nl> + {text} <nl> {text}");
            assert_eq!(Pair { diff, message: text }.change().unwrap().files[0].path, "x");
        }
    }
}

//! Parses unified diffs. libgit2's parser takes only git's default form, and not all of that.

use std::iter::{Peekable, Zip};
use std::ops::RangeFrom;
use std::str::Lines;

use anyhow::{Context, Result, bail, ensure};

use super::Patched;
use super::names::{self, ABSENT};
use crate::change::text::{lossy, regex};

/// The files of a patch. Text between them, such as a commit's message, is passed over.
pub fn files(text: &str) -> Result<Vec<Patched>> {
    let (mut parser, mut files) = (Parser { lines: text.lines().zip(1..).peekable() }, Vec::new());
    while let Some((line, number)) = parser.lines.next() {
        let combined = || line.strip_prefix("diff --cc ").or(line.strip_prefix("diff --combined "));
        if let Some(both) = line.strip_prefix("diff --git ") {
            let sides = names::pair(both.trim_end(), " ");
            let sides = sides.with_context(|| format!("line {number} does not name two files"))?;
            files.push(parser.git_file(names::path(&sides))?);
        } else if let Some(name) = combined() {
            files.push(parser.git_file(names::unquoted(name.trim_end()))?);
        } else if let Some(old) = line.strip_prefix("--- ") {
            files.extend(parser.plain_file(old)?);
        } else if let Some(sides) = binary_names(line) {
            files.push(Patched { is_binary: true, ..named(&sides) });
        } else {
            ensure!(HunkHeader::parse(line).is_none(), "line {number} starts a hunk that belongs to no file");
        }
    }
    Ok(files)
}

struct Parser<'a> {
    /// Each with its number.
    lines: Peekable<Zip<Lines<'a>, RangeFrom<usize>>>,
}

impl<'a> Parser<'a> {
    /// Takes the next line if `read` makes something of it.
    fn take<T>(&mut self, read: impl FnOnce(&'a str) -> Option<T>) -> Option<T> {
        let found = read(self.lines.peek()?.0)?;
        self.lines.next();
        Some(found)
    }

    /// What follows a `diff --git` line.
    fn git_file(&mut self, path: String) -> Result<Patched> {
        let mut file = Patched { paths: [path.clone(), path], ..Patched::default() };
        let headers =
            std::iter::from_fn(|| self.take(|line| read_header(&mut file, line.trim_end()))).count();
        ensure!(headers > 0, "it does not say how {} changed; write it again", file.paths[1]);
        self.hunks(&mut file)?;
        Ok(file)
    }

    /// What follows a `---` line of `diff -u`, unless that line is only part of a message.
    fn plain_file(&mut self, old: &str) -> Result<Option<Patched>> {
        let Some(new) = self.take(|line| line.strip_prefix("+++ ")) else { return Ok(None) };
        let mut file = named(&[old, new].map(names::labelled));
        self.hunks(&mut file)?;
        for (side, label) in [old, new].into_iter().enumerate() {
            if names::is_dated_absent(label) && file.texts[side].is_empty() {
                file.modes[side] = 0;
            }
        }
        Ok(file.texts.iter().any(|text| !text.is_empty()).then_some(file))
    }

    fn hunks(&mut self, file: &mut Patched) -> Result<()> {
        while let Some(mut hunk) = self.take(HunkHeader::parse) {
            if !hunk.definition.is_empty() {
                file.push(' ', &hunk.definition);
            }
            while hunk.left != [0, 0] {
                let Some((line, number)) = self.lines.next() else {
                    // Editors and shells drop blank lines from the end, and those are unchanged lines.
                    ensure!(hunk.left[0] == hunk.left[1], "it is cut off inside a hunk; write it again");
                    break;
                };
                hunk.read_line(file, line).with_context(|| {
                    format!(
                        "line {number} does not fit its hunk; write the patch again with plain `git diff`"
                    )
                })?;
            }
            while self.take(|line| (line.starts_with('\\') || line.trim().is_empty()).then_some(())).is_some()
            {
            }
        }
        match self.lines.peek() {
            Some((line, number)) if line.starts_with("@@") => bail!("line {number} is a damaged hunk header"),
            _ => Ok(()),
        }
    }
}

struct HunkHeader {
    /// More than one in the combined diff of a merge, which is read against its first parent.
    parents: usize,
    /// How many lines of the old side and of the new one are still to come.
    left: [usize; 2],
    definition: String,
}

impl HunkHeader {
    fn parse(line: &str) -> Option<Self> {
        let header = regex!(r"^@(@+) -\d+(?:,(\d+))?(?: -[\d,]+)* \+\d+(?:,(\d+))? @@+(.*)");
        let found = header.captures(line.as_bytes())?;
        let count = |group| found.get(group).map_or(Some(1), |digits| lossy(digits.as_bytes()).parse().ok());
        let definition = lossy(&found[4]);
        let definition = definition.strip_prefix(' ').unwrap_or(&definition).trim_end().to_owned();
        Some(Self { parents: found[1].len(), left: [count(2)?, count(3)?], definition })
    }

    /// `None` if the hunk can have no such line.
    fn read_line(&mut self, file: &mut Patched, line: &str) -> Option<()> {
        if line.starts_with('\\') {
            return Some(());
        }
        // An unchanged blank line often loses its space.
        let (signs, text) = line.split_at_checked(self.parents.min(line.len()))?;
        let sign = match signs.chars().next().unwrap_or(' ') {
            _ if signs.contains(|sign| !" +-".contains(sign)) => return None,
            // Only another parent had this line.
            ' ' if signs.contains('-') => return Some(()),
            sign => sign,
        };
        for (left, absent) in self.left.iter_mut().zip(['+', '-']) {
            *left = left.checked_sub(usize::from(sign != absent))?;
        }
        file.push(sign, text);
        Some(())
    }
}

/// Notes what one of git's header lines says. `None` if the line is no header.
fn read_header(file: &mut Patched, line: &str) -> Option<()> {
    let header = regex!(concat!(
        r"^(?:(?:old|new|deleted file|new file) mode|mode|(?:rename|copy) (?:from|to)",
        r"|(?:dis)?similarity index|index|---|\+\+\+|Binary files|GIT binary) "
    ));
    let (key, value) = line.split_at(header.find(line.as_bytes())?.end());
    let mode = value.rsplit(' ').next().and_then(|digits| u32::from_str_radix(digits, 8).ok());
    match (key.trim_end(), mode) {
        ("old mode", Some(mode)) => file.modes[0] = mode,
        ("new mode", Some(mode)) => file.modes[1] = mode,
        ("new file mode", Some(mode)) => file.modes = [0, mode],
        ("deleted file mode", Some(mode)) => file.modes = [mode, 0],
        ("index", Some(mode)) => file.modes = file.modes.map(|known| if known == 0 { 0 } else { mode }),
        ("rename from", _) => file.paths[0] = names::unquoted(value),
        ("rename to" | "copy to", _) => file.paths[1] = names::unquoted(value),
        // The original stays, so a copy is a new file.
        ("copy from", _) => file.modes[0] = 0,
        ("---", _) if value == ABSENT => file.modes[0] = 0,
        ("+++", _) if value == ABSENT => file.modes[1] = 0,
        ("Binary files" | "GIT binary", _) => file.is_binary = true,
        _ => {}
    }
    Some(())
}

fn binary_names(line: &str) -> Option<[String; 2]> {
    names::pair(line.strip_prefix("Binary files ")?.trim_end().strip_suffix(" differ")?, " and ")
}

fn named(sides: &[String; 2]) -> Patched {
    let path = names::path(sides);
    let modes = sides.each_ref().map(|name| if name == ABSENT { 0 } else { super::PLAIN_MODE });
    Patched { paths: [path.clone(), path], modes, ..Patched::default() }
}

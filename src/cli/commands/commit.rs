//! Runs `git commit` with a picked subject, and reads the flags that the user has for it.

use std::ffi::OsString;
use std::io::Write;
use std::process::Command;

use anyhow::{Context, Result, bail, ensure};
use bstr::ByteSlice;

use super::interrupts::Interrupts;
use crate::change::text::{lossy, quoted};
use crate::cli::hook::message::above_scissors;
use crate::cli::settings::Settings;
use crate::git::{Repo, Selection};
use crate::model::storage;

/// The flags of `git commit` that decide what is described or how the message is treated, and all that take a value.
const KNOWN: [Known; 20] = [
    Known::switch("all", b'a'),
    Known::switch("amend", 0),
    Known::switch("edit", b'e'),
    Known::switch("no-edit", 0),
    Known::switch("include", b'i'),
    Known::switch("only", b'o'),
    Known::switch("signoff", b's'),
    Known::valued("author", 0),
    Known::valued("cleanup", 0),
    Known::valued("date", 0),
    Known::valued("file", b'F'),
    Known::valued("fixup", 0),
    Known::valued("inter-hunk-context", 0),
    Known::valued("message", b'm'),
    Known::valued("reedit-message", b'c'),
    Known::valued("reuse-message", b'C'),
    Known::valued("squash", 0),
    Known::valued("template", b't'),
    Known::valued("trailer", 0),
    Known::valued("unified", b'U'),
];
const OWN_MESSAGE: [&str; 5] = ["file", "fixup", "message", "reedit-message", "reuse-message"];

struct Known {
    name: &'static str,
    /// 0 if it has no short form.
    letter: u8,
    takes_value: bool,
}

impl Known {
    const fn switch(name: &'static str, letter: u8) -> Self {
        Self { name, letter, takes_value: false }
    }

    const fn valued(name: &'static str, letter: u8) -> Self {
        Self { name, letter, takes_value: true }
    }
}

/// One flag with its value. The name is empty if it is not among `KNOWN`.
struct Flag {
    name: &'static str,
    words: Vec<OsString>,
}

#[derive(Default)]
pub struct Commit {
    flags: Vec<Flag>,
    paths: Vec<OsString>,
}

impl Commit {
    /// Reads arguments as `git commit` does.
    pub fn parse(arguments: impl IntoIterator<Item = OsString>) -> Result<Self> {
        let (mut commit, mut arguments) = (Self::default(), arguments.into_iter());
        while let Some(argument) = arguments.next() {
            let mut add = |known: Option<&Known>, word: &[u8], has_value: bool| {
                let mut words = vec![word.to_os_str_lossy().into_owned()];
                if known.is_some_and(|known| known.takes_value) && !has_value {
                    words.extend(arguments.next());
                }
                commit.flags.push(Flag { name: known.map_or("", |known| known.name), words });
            };
            match argument.as_encoded_bytes() {
                b"--" => commit.paths.extend(arguments.by_ref()),
                word @ [b'-', b'-', long @ ..] => {
                    let long = lossy(long);
                    let name = long.split('=').next().unwrap_or_default();
                    ensure!(
                        !name.starts_with("pathspec-fr"),
                        "name the paths themselves, in place of --{name}"
                    );
                    // Git accepts an abbreviated flag, such as `--am` for `--amend`.
                    add(KNOWN.iter().find(|known| known.name.starts_with(name)), word, long.contains('='));
                }
                [b'-', letters @ ..] if !letters.is_empty() => {
                    for (at, letter) in letters.iter().enumerate() {
                        let known = KNOWN.iter().find(|known| known.letter == *letter);
                        // The rest of the word is a value, which for -S and -u is optional.
                        if known.is_some_and(|known| known.takes_value) || b"Su".contains(letter) {
                            add(known, &[b"-", &letters[at..]].concat(), at + 1 < letters.len());
                            break;
                        }
                        add(known, &[b'-', *letter], false);
                    }
                }
                _ => commit.paths.push(argument),
            }
        }
        if let Some(name) = OWN_MESSAGE.into_iter().find(|name| commit.has(name)) {
            bail!("--{name} gives the commit a message of its own; run `git commit` itself for that");
        }
        Ok(commit)
    }

    pub(crate) fn add_paths(&mut self, paths: &[OsString]) {
        self.paths.extend_from_slice(paths);
    }

    fn has(&self, name: &str) -> bool {
        self.flags.iter().any(|flag| flag.name == name)
    }

    pub(crate) fn amends(&self) -> bool {
        self.has("amend")
    }

    pub(crate) fn selection(&self) -> Result<Selection<'_>> {
        ensure!(!self.has("all") || self.paths.is_empty(), "give -a or paths, but not both");
        Ok(if self.has("all") || (self.has("include") && !self.paths.is_empty()) {
            Selection::Also(&self.paths)
        } else if self.has("only") || !self.paths.is_empty() {
            Selection::Only(&self.paths)
        } else {
            Selection::Staged
        })
    }

    /// The message's file is removed only once the commit has worked.
    pub fn run(&self, repo: &Repo, settings: &Settings, message: &[u8], wants_editor: bool) -> Result<()> {
        let file = tempfile::Builder::new().prefix("gitmsg-").suffix(".txt").tempfile_in(repo.git_dir());
        let (mut file, path) = file.context("cannot write to the git folder")?.keep()?;
        file.write_all(message)?;
        let edited = repo.git_dir().join("COMMIT_EDITMSG");
        let edited_at = || edited.metadata().and_then(|file| file.modified()).ok();
        let before = edited_at();
        let last_wish = self.flags.iter().rfind(|flag| flag.name.ends_with("edit"));
        let edits = wants_editor || last_wish.is_some_and(|flag| flag.name == "edit");

        let arguments = |edits: bool, left_out: &[&str]| {
            let mut words: Vec<OsString> = Vec::new();
            // A message that git prepared is in the configured encoding already.
            if !settings.writes_utf8 && str::from_utf8(message).is_ok() {
                words.extend(["-c", "i18n.commitEncoding=UTF-8"].map(Into::into));
            }
            // Neither mode takes a line of the message, such as `#12 is related`, for a comment.
            let cleanup = if edits { "--cleanup=scissors" } else { "--cleanup=verbatim" };
            words.extend(["commit".into(), cleanup.into(), "-F".into(), path.clone().into()]);
            let flags = self.flags.iter().filter(|flag| !left_out.contains(&flag.name));
            words.extend(flags.flat_map(|flag| flag.words.clone()));
            words.extend(edits.then(|| "-e".into()));
            words.extend((!self.paths.is_empty()).then(|| "--".into()));
            words.extend_from_slice(&self.paths);
            words
        };
        let _interrupts = Interrupts::note();
        let mut left_out = vec!["edit", "no-edit"];
        let status =
            Command::new("git").args(arguments(edits, &left_out)).status().context("cannot run git")?;
        if status.success() {
            return Ok(std::fs::remove_file(&path)?);
        }
        // The next commit would overwrite what was written in the editor.
        if edits && edited_at() != before {
            let text = above_scissors(&storage::read(&edited)?).concat();
            if lossy(&text)
                .lines()
                .any(|line| !line.trim().is_empty() && !line.starts_with(&settings.comment))
            {
                storage::write(&path, &text)?;
                // The saved text already has what these flags add.
                left_out.extend(["signoff", "trailer", "squash"]);
            }
        }
        let retry: Vec<String> =
            arguments(true, &left_out).iter().map(|word| for_shell(&word.to_string_lossy())).collect();
        super::warn(&format!(
            "the commit failed, and your message is kept; try again with: git {}",
            retry.join(" ")
        ));
        Err(super::Exit(status.code().unwrap_or(super::Exit::CANCELLED.0)).into())
    }
}

fn for_shell(word: &str) -> String {
    let is_plain = !word.is_empty() && word.chars().all(|c| c.is_ascii_alphanumeric() || "-_=./".contains(c));
    if is_plain { word.to_owned() } else { quoted(word) }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::change::text::arbitrary;

    fn parsed(line: &str) -> Result<Commit> {
        Commit::parse(line.split(' ').map(OsString::from))
    }

    #[test]
    fn values_are_told_from_flags_and_paths() {
        let commit = parsed("-vsSmaa --author -a --date=now --amen a.py -- -e").unwrap();
        let names: Vec<&str> = commit.flags.iter().map(|flag| flag.name).collect();
        assert_eq!(names, ["", "signoff", "", "author", "date", "amend"]);
        assert_eq!(commit.paths, ["a.py", "-e"]);
        assert!(parsed("--allow-empty").is_ok_and(|commit| !commit.has("all")));
        assert!(parsed("-am Mine").is_err() && parsed("--file=x").is_err());
    }

    #[test]
    fn any_value_or_path_reaches_git_whole() {
        for text in (0..300).map(arbitrary).map(OsString::from) {
            let commit =
                Commit::parse(["--trailer".into(), text.clone(), "--".into(), text.clone()]).unwrap();
            assert_eq!((&commit.flags[0].words[1], &commit.paths[0]), (&text, &text));
        }
    }
}

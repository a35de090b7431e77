//! Adds drafts to git's message file. Every byte that was there stays, in order.

use crate::cli::settings::{Prefill, Settings};

const SIGN: &str = "gitmsg:";
const SCISSORS: &[u8] = b"------------------------ >8 ------------------------";
/// What `core.commentChar=auto` chooses from.
const AUTOMATIC_COMMENTS: [char; 10] = ['#', ';', '@', '!', '$', '%', '^', '&', '|', ':'];

pub struct Message<'a> {
    bytes: &'a [u8],
    /// The prefix of comments, if it is certain that git will strip them, and where git's own begin.
    stripped: Option<(&'a str, usize)>,
    comment: &'a str,
    /// The lines above any scissors.
    lines: Vec<&'a [u8]>,
}

impl<'a> Message<'a> {
    pub fn parse(bytes: &'a [u8], configured_comment: &'a str) -> Self {
        let all = bytes.split_inclusive(|&byte| byte == b'\n');
        let lines: Vec<&[u8]> = all.take_while(|line| !line.trim_ascii_end().ends_with(SCISSORS)).collect();
        // `--cleanup` is not passed to hooks, so only git's own promise tells that comments are safe.
        let promise = lines.iter().enumerate().rev().find_map(|(at, line)| {
            let (prefix, rest) = str::from_utf8(line).ok()?.split_once(" with '")?;
            let fate = rest.strip_prefix(prefix)?.strip_prefix("' will be ")?;
            Some((prefix, fate.starts_with("ignored"), lines[..at.saturating_sub(1)].concat().len()))
        });
        let stripped =
            promise.filter(|(_, is_stripped, _)| *is_stripped).map(|(prefix, _, start)| (prefix, start));
        Self { bytes, stripped, comment: promise.map_or(configured_comment, |promise| promise.0), lines }
    }

    /// Whether gitmsg has been here already, as when it is installed twice.
    pub fn is_drafted(&self) -> bool {
        self.lines.iter().any(|line| line.starts_with(format!("{} {SIGN}", self.comment).as_bytes()))
    }

    /// Whether a template or another hook has written anything but comments and sign-offs.
    fn has_text(&self) -> bool {
        let is_text =
            |line: &[u8]| !(line.trim_ascii().is_empty() || line.starts_with(self.comment.as_bytes()));
        let is_trailer = |line: &[u8]| {
            line.split(|&byte| byte == b':')
                .next()
                .is_some_and(|key| key.to_ascii_lowercase().ends_with(b"-by"))
        };
        self.lines.iter().any(|line| is_text(line) && !is_trailer(line))
    }

    fn prefills(&self, settings: &Settings) -> bool {
        settings.prefill == Prefill::Subject && !self.has_text()
    }

    pub fn has_room(&self, settings: &Settings) -> bool {
        !self.is_drafted() && (self.prefills(settings) || self.stripped.is_some())
    }

    /// The file with `drafts`, which are single lines and at least one, and the lines of the first one's `body`.
    pub fn with(&self, drafts: &[String], body: &[String], settings: &Settings) -> Vec<u8> {
        let newline =
            if self.lines.first().is_some_and(|line| line.ends_with(b"\r\n")) { "\r\n" } else { "\n" };
        let comments = |heading: &str, drafts: &[String]| -> String {
            let lines = [format!("{SIGN} {heading}")]
                .into_iter()
                .chain(drafts.iter().map(|draft| format!("  {draft}")));
            lines.map(|line| format!("{} {line}", self.comment)).collect::<Vec<_>>().join(newline)
        };
        if !self.prefills(settings) {
            let Some((_, start)) = self.stripped else { return self.bytes.to_vec() };
            let block = format!(
                "{}{newline}{}{newline}",
                comments("drafts for the subject:", &[drafts, body].concat()),
                self.comment
            );
            return [&self.bytes[..start], block.as_bytes(), &self.bytes[start..]].concat();
        }
        let gap = body.first().map(|_| "");
        let lines = [drafts[0].as_str()].into_iter().chain(gap).chain(body.iter().map(String::as_str));
        let mut top = lines.map(|line| uncommented(line, self.comment)).collect::<Vec<_>>().join(newline);
        if self.stripped.is_some() {
            let others = if drafts.len() > 1 { " Other drafts:" } else { "" };
            top += &format!(
                "{newline}{newline}{}",
                comments(
                    &format!("to cancel the commit, delete the draft above and save.{others}"),
                    &drafts[1..]
                )
            );
        }
        if !self.bytes.starts_with(newline.as_bytes()) {
            top += newline;
        }
        [top.as_bytes(), self.bytes].concat()
    }
}

/// Git would strip a line that looks like a comment, but not after a space.
pub fn uncommented(line: &str, comment: &str) -> String {
    let is_comment = line.starts_with(comment) || (comment == "auto" && line.starts_with(AUTOMATIC_COMMENTS));
    format!("{}{line}", if is_comment { " " } else { "" })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::change::text::arbitrary;

    const HELP: &str = "; Please enter the commit message for your changes. Lines starting\n; with ';' will be ignored, and an empty message aborts the commit.\n";

    fn drafted(file: &str, draft: &str) -> String {
        String::from_utf8(Message::parse(file.as_bytes(), "#").with(&[draft.into()], &[], &Settings::of("")))
            .unwrap()
    }

    #[test]
    fn a_draft_that_looks_like_a_comment_survives() {
        assert!(drafted(&format!("\n{HELP}"), ";12 Sort").starts_with(" ;12 Sort\n\n; gitmsg:"));
    }

    #[test]
    fn no_comment_is_written_without_gits_promise() {
        let kept = format!("\n{}", HELP.replace("ignored", "kept"));
        assert_eq!(drafted(&kept, "Sort"), format!("Sort{kept}"));
        assert_eq!(drafted("", "Sort"), "Sort\n");
    }

    #[test]
    fn every_byte_of_any_file_stays_in_order() {
        for seed in 0..1000 {
            let file = [
                arbitrary(seed),
                ["", "\n"][seed as usize % 2].into(),
                ["", HELP, HELP][seed as usize % 3].into(),
                arbitrary(seed + 1),
            ]
            .concat();
            let result = drafted(&file, "Sort");
            let kept_at = |at: usize| {
                result.as_bytes().starts_with(&file.as_bytes()[..at])
                    && result.as_bytes().ends_with(&file.as_bytes()[at..])
            };
            assert!(result.len() >= file.len() && (0..=file.len()).any(kept_at), "{file:?}");
        }
    }
}

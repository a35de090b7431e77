//! Adds drafts to git's message file. Every byte that was there stays, in order.

use super::notice::Notice;
use crate::change::text::regex;
use crate::cli::settings::{Prefill, Settings};

const SIGN: &str = "gitmsg:";
const SCISSORS: &[u8] = b"------------------------ >8 ------------------------";
/// What `core.commentChar=auto` chooses from.
const AUTOMATIC_COMMENTS: [char; 10] = ['#', ';', '@', '!', '$', '%', '^', '&', '|', ':'];

pub struct Message<'a> {
    bytes: &'a [u8],
    /// Where git's own comments begin, if it is certain that git will strip comments.
    stripped: Option<usize>,
    comment: &'a str,
    /// The lines above any scissors.
    lines: Vec<&'a [u8]>,
}

impl<'a> Message<'a> {
    pub fn parse(bytes: &'a [u8], configured_comment: &'a str) -> Self {
        let lines = above_scissors(bytes);
        // Git's status comes last, so the last line shows which prefix `auto` chose.
        let last = lines.iter().rfind(|line| !line.trim_ascii().is_empty()).copied().unwrap_or_default();
        let chosen = last.get(..1).and_then(|first| str::from_utf8(first).ok());
        let comment = match configured_comment {
            "auto" => chosen.filter(|first| first.starts_with(AUTOMATIC_COMMENTS)).unwrap_or("#"),
            comment => comment,
        };
        let has_comments = lines.iter().any(|line| line.starts_with(comment.as_bytes()));
        let notice =
            Notice::english(&lines).or_else(|| has_comments.then(|| Notice::translated(&lines, comment))?);
        let stripped =
            notice.as_ref().filter(|notice| notice.strips).map(|notice| lines[..notice.line].concat().len());
        Self { bytes, stripped, comment: notice.map_or(comment, |notice| notice.comment), lines }
    }

    /// Whether the file already has gitmsg's drafts, as when it is installed twice.
    pub fn is_drafted(&self) -> bool {
        self.lines.iter().any(|line| line.starts_with(format!("{} {SIGN}", self.comment).as_bytes()))
    }

    /// Whether a template or another hook has written anything but comments, and trailers below a free first line.
    fn has_text(&self) -> bool {
        let mut lines = self.lines.iter().filter(|line| !line.starts_with(self.comment.as_bytes()));
        let is_below = lines.clone().next().is_none_or(|line| line.trim_ascii().is_empty());
        let is_trailer = |line: &[u8]| is_below && regex!(r"^[\w-]+ ?[:=#] ?\S").is_match(line);
        lines.any(|line| !line.trim_ascii().is_empty() && !is_trailer(line))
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
            let Some(start) = self.stripped else { return self.bytes.to_vec() };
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
        // `--trailer` writes on line two, where it would become part of the subject.
        let second = self.lines.get(1).copied().unwrap_or_default();
        if self.stripped.is_none()
            && self.bytes.starts_with(newline.as_bytes())
            && !(second.trim_ascii().is_empty() || second.starts_with(self.comment.as_bytes()))
        {
            top += newline;
        }
        [top.as_bytes(), self.bytes].concat()
    }
}

/// Git would strip a line that looks like a comment, but not after a space.
fn uncommented(line: &str, comment: &str) -> String {
    format!("{}{line}", if line.starts_with(comment) { " " } else { "" })
}

/// The lines of a message file that can become the message, each with its line break.
pub fn above_scissors(bytes: &[u8]) -> Vec<&[u8]> {
    let lines = bytes.split_inclusive(|&byte| byte == b'\n');
    lines.take_while(|line| !line.trim_ascii_end().ends_with(SCISSORS)).collect()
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

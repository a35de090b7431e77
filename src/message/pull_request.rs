//! What a pull request's title is written from, without the parts that every pull request has.

use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use super::subject;
use crate::change::text::{cut, lossy, regex};
use crate::change::{secret, split_path};

/// How much of one description or commit message is read.
const READ_BYTES: usize = 16 << 10;
/// More than the model has room for.
const KEPT_BYTES: usize = 2000;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct PullRequest {
    /// The description, and then the bodies of the commits.
    pub description: String,
    /// Distinct subjects, oldest first.
    pub commits: Vec<String>,
    pub issues: Vec<String>,
    /// The words of the branch's name.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub branch: String,
    /// Whether the author said anything beside the commits.
    #[serde(skip)]
    pub is_described: bool,
}

impl PullRequest {
    /// `messages` are whole commit messages, oldest first. Lines of the `template` say nothing.
    pub fn new(description: &str, messages: &[String], issues: &[String], template: &str) -> Self {
        let template: FxHashSet<&str> = lines(template).collect();
        let mut description = prose(description, &template);
        let is_described = !description.is_empty() || !issues.is_empty();
        let (mut commits, mut seen) = (Vec::new(), FxHashSet::default());
        for message in messages {
            let (first, body) = message.split_once('\n').unwrap_or((message, ""));
            let Some(subject) = title(first).filter(|subject| seen.insert(subject.clone())) else { continue };
            commits.push(subject);
            if description.len() < KEPT_BYTES {
                // Hosts fill a description with a commit's body.
                let body = Some(prose(body, &template)).filter(|body| !description.contains(body));
                description.extend(body.map(|body| format!(" {body}")));
            }
        }
        let description = cut(description.trim(), KEPT_BYTES).to_owned();
        let issues = issues.iter().filter_map(|issue| title(issue)).collect();
        Self { description, commits, issues, branch: String::new(), is_described }
    }

    /// Adds what the branch's name says: its last part, without tickets and numbers.
    pub fn on(self, branch: Option<&str>) -> Self {
        let name = secret::redact_line(cut(split_path(branch.unwrap_or_default()).1, 200));
        let name = lossy(&regex!(r"[A-Z][A-Z0-9]+-\d+").replace_all(name.as_bytes(), b""));
        let words = name.split(|c: char| !c.is_alphanumeric());
        let words: Vec<&str> =
            words.filter(|word| !word.is_empty() && !word.contains(char::is_numeric)).collect();
        // One word is seldom a title, and often "main", "patch" or a person.
        Self { branch: if words.len() > 1 { words.join(" ") } else { String::new() }, ..self }
    }

    pub fn texts(&self) -> impl Iterator<Item = &str> {
        self.issues.iter().chain(&self.commits).chain([&self.description, &self.branch]).map(String::as_str)
    }
}

fn title(line: &str) -> Option<String> {
    Some(subject::clean(&secret::redact_line(cut(line, 200)))).filter(|line| !subject::is_noise(line))
}

fn lines(text: &str) -> impl Iterator<Item = &str> {
    text.trim_start_matches('\u{feff}').lines().map(str::trim)
}

/// The sentences of a description, on one line.
fn prose(text: &str, template: &FxHashSet<&str>) -> String {
    let hidden = regex!(r"(?s)<!--.*?(?:-->|$)|```.*?(?:```|$)|!\[[^\]\n]*\]|\(?https?://[!-~]+");
    let routine = regex!(concat!(
        r"(?i)^(?:(?:[-*+]|\d+\.)? ?\[[ x]?\]|#+ |\w+(?:-\w+)+: |(?:cc|r\?) |\(cherry picked |\w+=\S+$",
        r"|(?:bug|cc|closes|fixes|refs?|resolves|reviewers|see also):? *(?:\S*\d+\W*)*$)"
    ));
    // Markdown also ends a line at a lone carriage return.
    let text = cut(text, READ_BYTES).replace("\r\n", "\n").replace('\r', "\n");
    let shown = lossy(&hidden.replace_all(text.as_bytes(), b""));
    let (mut words, mut above) = (String::new(), "");
    for line in lines(&shown) {
        if line.contains(char::is_alphabetic)
            && !routine.is_match(line.as_bytes())
            && !template.contains(line)
        {
            secret::redact(line, above, true).split_whitespace().for_each(|word| words.extend([word, " "]));
        }
        above = line;
    }
    words.trim_end().to_owned()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::change::text::arbitrary;

    #[test]
    fn only_what_a_person_said_is_kept() {
        let description = "\u{feff}## Why\r\nDescribe your change.\r\n<!-- Be\r\nbrief -->\r\nHens get wet.\r\n\
                           - [x] Tests pass\r\n```\r\nlog\r\n```\r\nFixes #12\r\nUse token=hunter2 to try it.";
        let messages = [
            "Build a roof (#3)\n\nIt is tin.\n\nSigned-off-by: A <a@example.com>",
            "fixup! Build a roof\n\nMore tin.",
            "Merge branch 'main' into roof",
            "Build a roof",
        ];
        let request =
            PullRequest::new(description, &messages.map(String::from), &[], "Describe your change.\n");
        assert_eq!(request.description, "Hens get wet. Use token=*** to try it. It is tin.");
        assert_eq!(request.commits, ["Build a roof"]);
    }

    #[test]
    fn a_branch_gives_its_words_but_no_ticket_or_owner() {
        let words = |name: &str| PullRequest::default().on(Some(name)).branch;
        assert_eq!(words("me/PAY-12-roof_the-pen-v2"), "roof the pen");
        assert_eq!([words("main"), words("patch-1")], ["", ""]);
    }

    #[test]
    fn a_body_that_the_description_repeats_is_read_once() {
        let request = PullRequest::new("It is tin.", &["Build a roof\n\nIt is\ntin.".into()], &[], "");
        assert_eq!(request.description, "It is tin.");
    }

    #[test]
    fn any_text_becomes_whole_single_lines() {
        for seed in 0..500 {
            let [description, message, issue] = [0, 1, 2].map(|offset| arbitrary(seed + offset));
            let request = PullRequest::new(&description, &[message], &[issue], "").on(Some(&description));
            assert!(request.texts().all(|text| !text.contains(['\n', '\r', '\u{fffd}'])), "{request:?}");
        }
    }
}

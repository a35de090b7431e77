//! Builds what the encoder reads. Training, evaluation and the hook all come through here,
//! and any change to the result needs a retrained model.

mod budget;
mod edits;
mod request;
mod writer;

use serde::{Deserialize, Serialize};

use super::sketch::{self, Sketch};
use super::vocabulary::{END, Token, Vocabulary};
use crate::change::file_type::FileType;
use crate::change::text::lossy;
use crate::change::{Change, FileChange};
use crate::message::history::History;
use crate::message::pull_request::PullRequest;
use edits::Edit;
use writer::{Writer, left_out, render};

/// The facts get at most one token in this many.
const FACTS_SHARE: usize = 6;
const HINT_TOKENS: usize = 24;

/// How a change is written as text. A model reads the format that it was trained on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum InputFormat {
    /// Six earlier subjects and the changed words. A manifest that names no format has this one.
    #[default]
    Words,
    /// Three earlier subjects, the facts, and the changed words with their operators and keywords.
    Facts,
}

/// A part of the input that can be left out, to see what it is worth.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Part {
    History,
    Routing,
    Sketch,
}

#[derive(Clone, Debug, Default)]
pub struct Input {
    pub tokens: Vec<Token>,
    /// The file type whose adapter reads each token. History and tags have no adapter.
    pub file_types: Vec<Option<FileType>>,
    /// The type of the most important file, whose adapter the decoder uses.
    pub lead: Option<FileType>,
    pub sketch: Sketch,
    /// How many tokens each of the first files got. The others are only counted.
    pub file_tokens: Vec<usize>,
}

/// What the model is asked to write.
#[derive(Clone, Copy)]
pub enum Task<'a> {
    /// The hint is what the user says of the change, and is mostly empty.
    Commit {
        hint: &'a str,
    },
    Title(&'a PullRequest),
}

/// Turns a change into the input that one model was trained on.
#[derive(Clone, Copy)]
pub struct InputEncoder<'a> {
    pub vocabulary: &'a Vocabulary,
    /// The most tokens in an input.
    pub limit: usize,
    pub without: &'a [Part],
    pub format: InputFormat,
}

impl InputEncoder<'_> {
    pub fn read(&self, change: &Change, history: &History, task: Task) -> Input {
        let history = if self.without.contains(&Part::History) { &History::default() } else { history };
        let mut input = match task {
            Task::Title(request) => request::write(self, request, change, history),
            Task::Commit { hint } => self.commit(change, history, hint),
        };
        if self.without.contains(&Part::Routing) {
            input.file_types.fill(None);
            input.lead = None;
        }
        input
    }

    fn commit(&self, change: &Change, history: &History, hint: &str) -> Input {
        let mut writer = Writer::new(self, " commit");
        match self.format {
            InputFormat::Words => writer.history(history, 6, self.limit / 4),
            InputFormat::Facts => writer.history(history, 3, self.limit / 8),
        }
        writer.text(match change.lines() {
            0..=4 => " tiny",
            5..=20 => " small",
            21..=150 => " medium",
            _ => " large",
        });
        if self.format == InputFormat::Facts {
            if !hint.is_empty() {
                writer.clipped(&format!("\n hint {hint}"), HINT_TOKENS);
            }
            writer.facts(change, self.limit / FACTS_SHARE);
        }
        let headers = writer.headers(change, writer.room() * 2 / 5);
        let reserved = headers.iter().map(|header| writer.count(header)).sum::<usize>()
            + writer.count(&left_out(change, headers.len()));
        let cost = |edit: &Edit, with_definition: bool| writer.count(&render(edit, with_definition));
        let chosen = budget::choose(
            &change.files[..headers.len()],
            self.format,
            writer.room().saturating_sub(reserved),
            cost,
        );
        writer.files(change, &headers, &chosen, !self.without.contains(&Part::Sketch));
        Input { lead: change.files.first().map(FileChange::file_type), ..writer.finish() }
    }
}

impl Input {
    /// The input as text, with placeholders by their labels.
    pub fn display(&self, vocabulary: &Vocabulary) -> String {
        let spell = |&token: &Token| match (vocabulary.bytes(token), sketch::label(token)) {
            (Some(bytes), _) => bytes.to_vec(),
            (_, Some(label)) => format!(" <{label}>").into_bytes(),
            _ if token == END => b"\n".to_vec(),
            _ => Vec::new(),
        };
        lossy(&self.tokens.iter().flat_map(spell).collect::<Vec<u8>>())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::change::edited;
    use crate::change::text::arbitrary;

    fn read(change: &Change, request: Option<&PullRequest>, limit: usize) -> Input {
        InputEncoder { vocabulary: &Vocabulary::of_bytes(), limit, without: &[], format: InputFormat::Words }
            .read(change, &History::default(), request.map_or(Task::Commit { hint: "" }, Task::Title))
    }

    fn shown(change: &Change, limit: usize) -> String {
        read(change, None, limit).display(&Vocabulary::of_bytes())
    }

    #[test]
    fn a_long_branch_is_shown_by_its_first_and_its_most_typical_commits() {
        let mut commits: Vec<String> =
            (b'a'..=b'z').map(|c| format!("{0}{0}{0}x {0}{0}{0}y", char::from(c))).collect();
        commits.extend(["Build roof", "Paint roof", "Seal roof"].map(String::from));
        let request = PullRequest { commits, ..PullRequest::default() };
        let text = read(&Change::default(), Some(&request), 110).display(&Vocabulary::of_bytes());
        assert!(
            text.contains("aaax") && text.matches("roof").count() == 3 && !text.contains("zzzx"),
            "{text}"
        );
    }

    #[test]
    fn a_small_edit_is_shown_by_word() {
        let change = edited("web/package.json", r#""left-pad": "1.2.0","#, r#""left-pad": "1.3.0","#);
        assert_eq!(
            shown(&change, 256),
            " commit\n tiny\n modified web package.json = left-pad - 1.2.0 + 1.3.0\n"
        );
    }

    #[test]
    fn a_java_method_goes_into_the_sketch_and_comes_back_exactly() {
        let vocabulary = Vocabulary::of_bytes();
        let change =
            edited("Books.java", "", "public int settleXMLLedger_v2() {\nretry(settleXMLLedger_v2());");
        let input = read(&change, None, 256);
        let text = input.display(&vocabulary);
        assert!(text.contains("+ int <METHOD_0> settle xml ledger v2 + retry <METHOD_0>\n"), "{text}");

        let target = input.sketch.encode("Add settleXMLLedger_v2", &vocabulary);
        assert_eq!(sketch::label(target[4]).unwrap(), "METHOD_0");
        let mut draft = Vec::new();
        assert!(target[..5].iter().all(|&token| input.sketch.spell(token, &vocabulary, &mut draft)));
        assert_eq!(draft, b" Add settleXMLLedger_v2");
    }

    #[test]
    fn a_long_file_leaves_room_for_others_and_the_rest_are_counted() {
        let long: String = (0..100).map(|n| format!("call{n}(value{n})\n")).collect();
        let mut change = edited("a.py", "", &long);
        change.files.extend(edited("b.go", "", "closeLedger()").files);
        change.unlisted = 7;
        let text = shown(&change, 256);
        assert!(text.contains("7 more files") && text.contains("closeLedger"), "{text}");
    }

    #[test]
    fn any_input_fits_its_limit() {
        for seed in 0..300 {
            let change = edited(
                &(arbitrary(seed) + [".java", ".md"][seed as usize % 2]),
                &arbitrary(seed + 1),
                &arbitrary(seed + 2),
            );
            let request = PullRequest {
                description: arbitrary(seed + 3),
                commits: vec![arbitrary(seed + 4)],
                issues: vec![arbitrary(seed + 5)],
                branch: arbitrary(seed + 6),
                is_described: true,
            };
            let limit = 16 + seed as usize;
            for input in [None, Some(&request)].map(|request| read(&change, request, limit)) {
                assert!(input.tokens.len() <= limit && input.tokens.len() == input.file_types.len());
            }
        }
    }
}

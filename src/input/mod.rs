//! Builds what the encoder reads. Training, evaluation and the hook all come through here,
//! and any change to the result needs a retrained model.

mod budget;
mod edits;

use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use crate::change::{Change, Content, FileChange, split_path};
use crate::history::History;
use crate::route::Route;
use crate::sketch::{self, Kind, Sketch};
use crate::text::{cut, lossy, names, subwords};
use crate::vocabulary::{BEGIN, END, Token, Vocabulary};
use edits::Edit;

const SUBJECTS_SHOWN: usize = 4;
const SUBJECT_TOKENS: usize = 24;

/// What a pull request's title is written from, beside its paths.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct PullRequest {
    pub description: String,
    pub commits: Vec<String>,
    pub issues: Vec<String>,
}

#[derive(Clone, Debug)]
pub struct Input {
    pub tokens: Vec<Token>,
    /// The file type that reads each token. History and tags have only the shared network.
    pub routes: Vec<Option<Route>>,
    /// The type of the most important file, whose weights the decoder uses.
    pub lead: Option<Route>,
    pub sketch: Sketch,
    /// How many tokens each of the first files got. The others are only counted.
    pub file_tokens: Vec<usize>,
}

impl Input {
    /// The input for a commit subject, in at most `limit` tokens.
    pub fn commit(change: &Change, history: &History, vocabulary: &Vocabulary, limit: usize) -> Self {
        Self::commit_with(change, history, vocabulary, limit, true)
    }

    /// The same, with the sketch as a choice, so that its worth can be measured.
    pub fn commit_with(
        change: &Change,
        history: &History,
        vocabulary: &Vocabulary,
        limit: usize,
        sketched: bool,
    ) -> Self {
        let mut writer = Writer::new(vocabulary, limit, " commit");
        writer.history(history, SUBJECTS_SHOWN);
        writer.text(match change.lines() {
            0..=4 => " tiny",
            5..=20 => " small",
            21..=150 => " medium",
            _ => " large",
        });
        let headers = writer.headers(change, writer.room() * 2 / 5);
        let reserved = headers.iter().map(|header| writer.count(header)).sum::<usize>()
            + writer.count(&left_out(change, headers.len()));
        let cost = |edit: &Edit, with_definition: bool| writer.count(&render(edit, with_definition));
        let chosen =
            budget::choose(&change.files[..headers.len()], writer.room().saturating_sub(reserved), cost);
        writer.files(change, &headers, &chosen, sketched);
        writer.input.lead = change.files.first().map(FileChange::route);
        writer.finish()
    }

    /// The input for a pull request title, in at most `limit` tokens.
    pub fn pull_request(
        request: &PullRequest,
        change: &Change,
        history: &History,
        vocabulary: &Vocabulary,
        limit: usize,
    ) -> Self {
        let mut writer = Writer::new(vocabulary, limit, " pull request");
        writer.history(history, 2);
        for (tag, lines, share) in [("issue", &request.issues, 4), ("commit", &request.commits, 2)] {
            let floor = writer.room() - writer.room() / share;
            for line in lines {
                writer.clipped(
                    &format!("\n {tag} {line}"),
                    SUBJECT_TOKENS.min(writer.room().saturating_sub(floor)),
                );
            }
        }
        if !request.description.trim().is_empty() {
            let words: Vec<&str> = cut(&request.description, 8 * limit).split_whitespace().collect();
            writer.clipped(&format!("\n description {}", words.join(" ")), writer.room() * 2 / 3);
        }
        let headers = writer.headers(change, writer.room().min(limit / 5));
        writer.files(change, &headers, &[], false);
        writer.finish()
    }

    /// The input as text, with placeholders by their labels.
    pub fn display(&self, vocabulary: &Vocabulary) -> String {
        let spell = |&token: &Token| match (vocabulary.bytes(token), sketch::label(token)) {
            (Some(bytes), _) => bytes.to_vec(),
            (_, Some(label)) => format!(" <{label}>").into_bytes(),
            _ => {
                if token == END {
                    b"\n".to_vec()
                } else {
                    Vec::new()
                }
            }
        };
        lossy(&self.tokens.iter().flat_map(spell).collect::<Vec<u8>>())
    }
}

struct Writer<'a> {
    vocabulary: &'a Vocabulary,
    limit: usize,
    input: Input,
}

impl<'a> Writer<'a> {
    fn new(vocabulary: &'a Vocabulary, limit: usize, task: &str) -> Self {
        let input = Input {
            tokens: vec![BEGIN],
            routes: Vec::new(),
            lead: None,
            sketch: Sketch::default(),
            file_tokens: Vec::new(),
        };
        let mut writer = Self { vocabulary, limit, input };
        writer.text(task);
        writer
    }

    fn room(&self) -> usize {
        self.limit.saturating_sub(self.input.tokens.len() + 1)
    }

    fn count(&self, text: &str) -> usize {
        let mut tokens = Vec::new();
        self.vocabulary.encode(text, &mut tokens);
        tokens.len()
    }

    fn text(&mut self, text: &str) {
        self.vocabulary.encode(text, &mut self.input.tokens);
    }

    fn clipped(&mut self, text: &str, most: usize) {
        let end = self.input.tokens.len() + most;
        self.text(text);
        self.input.tokens.truncate(end);
    }

    fn history(&mut self, history: &History, subjects: usize) {
        if history.prefixes.iter().any(|prefix| !prefix.is_empty()) {
            for prefix in &history.prefixes {
                self.clipped(&format!(" {}", if prefix.is_empty() { "none" } else { prefix.trim_end() }), 10);
            }
        }
        for precedent in history.subjects.iter().take(subjects) {
            if self.input.tokens.len() > self.limit * 3 / 10 {
                break;
            }
            let nearness = match precedent.overlap {
                0.85.. => "same",
                0.4.. => "near",
                _ => "far",
            };
            self.clipped(&format!("\n {nearness} {}", precedent.subject), SUBJECT_TOKENS);
        }
        self.input.tokens.push(END);
    }

    /// The headers of as many files as fit in `room`, and at least of the first.
    fn headers(&self, change: &Change, room: usize) -> Vec<String> {
        let (mut headers, mut spent, mut folders) = (Vec::new(), 0, FxHashSet::default());
        for file in &change.files {
            let header = header(file, folders.insert(split_path(&file.path).0));
            spent += self.count(&header);
            if spent > room && !headers.is_empty() {
                break;
            }
            headers.push(header);
        }
        headers
    }

    fn files(&mut self, change: &Change, headers: &[String], chosen: &[Vec<Edit>], sketched: bool) {
        // Written first, so that no cut at the end can lose it.
        self.text(&left_out(change, headers.len()));
        for (at, (file, header)) in change.files.iter().zip(headers).enumerate() {
            let start = self.input.tokens.len();
            let mut text = header.clone();
            let mut definitions = FxHashSet::default();
            for edit in chosen.get(at).into_iter().flatten() {
                text += &render(edit, definitions.insert(&edit.hunk.definition));
            }
            match file.route() {
                Route::Java if sketched => self.sketched(&text, file),
                _ => self.text(&text),
            }
            self.input.routes.resize(start, None);
            self.input.routes.resize(self.input.tokens.len(), Some(file.route()));
            self.input.file_tokens.push(self.input.tokens.len() - start);
        }
    }

    /// Writes names as placeholders. The first use of each is followed by its words, since a
    /// pretrained network gains from what a name means.
    fn sketched(&mut self, text: &str, file: &FileChange) {
        let mut done = 0;
        for (at, name) in
            names(text).filter(|&(at, name)| sketch::is_sketched(name) && text[..at].ends_with(' '))
        {
            let known = self.input.sketch.placeholder(name);
            let kind = || {
                let call = format!("{name}(");
                file.kinds
                    .get(name)
                    .copied()
                    .or_else(|| Kind::by_naming(name, file.texts().any(|line| line.contains(&call))))
            };
            let Some(token) = known.or_else(|| self.input.sketch.add(name, kind()?)) else { continue };
            self.text(&text[done..at - 1]);
            self.input.tokens.push(token);
            if known.is_none() {
                subwords(name).for_each(|word| self.text(&format!(" {}", word.to_lowercase())));
            }
            done = at + name.len();
        }
        self.text(&text[done..]);
    }

    fn finish(mut self) -> Input {
        self.input.tokens.truncate(self.limit - 1);
        self.input.routes.resize(self.input.tokens.len(), None);
        self.input.tokens.push(END);
        self.input.routes.push(None);
        self.input
    }
}

fn left_out(change: &Change, shown: usize) -> String {
    match change.file_count() - shown {
        0 => String::new(),
        count => format!(" {count} more files"),
    }
}

fn header(file: &FileChange, with_folder: bool) -> String {
    let content = match file.content {
        Content::Text | Content::Unread | Content::Unchanged | Content::Generated => "",
        Content::Binary => " binary",
        Content::Symlink => " link",
        Content::Submodule => " submodule",
        Content::LineEndings => " line endings",
        Content::MadeExecutable => " executable",
        Content::MadePlain => " not executable",
    };
    let from = file
        .old_path()
        .map(|from| format!("{} to", short_path(from, split_path(from).0 != split_path(&file.path).0)));
    format!(
        "\n {}{content}{}{}",
        file.status.word(),
        from.unwrap_or_default(),
        short_path(&file.path, with_folder)
    )
}

/// A path as words, without the folders that every project has.
fn short_path(path: &str, with_folder: bool) -> String {
    let (folder, name) = split_path(path);
    let routine = ["", "src", "main", "java", "kotlin", "org", "com", "resources"];
    let mut parts: Vec<&str> =
        folder.split('/').filter(|part| with_folder && !routine.contains(part)).collect();
    if parts.len() > 4 {
        parts.drain(2..parts.len() - 2);
    }
    parts.push(name);
    parts.iter().map(|part| format!(" {}", cut(part, 60))).collect()
}

fn render(edit: &Edit, with_definition: bool) -> String {
    let mut text = String::new();
    if with_definition && !edit.hunk.definition.is_empty() {
        text += " @";
        let words = edits::words(&edit.hunk.definition, Route::Text);
        words
            .into_iter()
            .filter(|word| edits::is_word(word))
            .take(5)
            .for_each(|word| text.extend([" ", word]));
    }
    for run in edit.words.chunk_by(|a, b| a.0 == b.0) {
        text += run[0].0.sign();
        run.iter().for_each(|(_, word)| text.extend([" ", word]));
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::change::edited;
    use crate::text::arbitrary;

    fn shown(change: &Change, limit: usize) -> String {
        let vocabulary = Vocabulary::of_bytes();
        Input::commit(change, &History::default(), &vocabulary, limit).display(&vocabulary)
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
        let input = Input::commit(&change, &History::default(), &vocabulary, 256);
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
        let vocabulary = Vocabulary::of_bytes();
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
            };
            let (history, limit) = (History::default(), 16 + seed as usize);
            for input in [
                Input::commit(&change, &history, &vocabulary, limit),
                Input::pull_request(&request, &change, &history, &vocabulary, limit),
            ] {
                assert!(input.tokens.len() <= limit && input.tokens.len() == input.routes.len());
            }
        }
    }
}

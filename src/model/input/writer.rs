//! Spells history, paths and edits as tokens, within a limit.

use rustc_hash::FxHashSet;

use super::edits::{self, Edit};
use super::{Input, InputEncoder, InputFormat};
use crate::change::file_type::FileType;
use crate::change::name_kind::{NameKind, is_sketched};
use crate::change::text::{cut, names, subwords};
use crate::change::{Change, Content, FileChange, split_path};
use crate::message::history::History;
use crate::model::vocabulary::{BEGIN, END, Vocabulary};

const SUBJECT_TOKENS: usize = 26;
const FACT_BYTES: usize = 100;

pub struct Writer<'a> {
    vocabulary: &'a Vocabulary,
    limit: usize,
    input: Input,
}

impl<'a> Writer<'a> {
    pub fn new(encoder: &InputEncoder<'a>, task: &str) -> Self {
        let input = Input { tokens: vec![BEGIN], ..Input::default() };
        let mut writer = Self { vocabulary: encoder.vocabulary, limit: encoder.limit, input };
        writer.text(task);
        writer
    }

    pub fn room(&self) -> usize {
        self.limit.saturating_sub(self.input.tokens.len() + 1)
    }

    pub fn count(&self, text: &str) -> usize {
        let mut tokens = Vec::new();
        self.vocabulary.encode(text, &mut tokens);
        tokens.len()
    }

    pub fn text(&mut self, text: &str) {
        self.vocabulary.encode(text, &mut self.input.tokens);
    }

    pub fn clipped(&mut self, text: &str, most: usize) {
        let end = self.input.tokens.len() + most;
        self.text(text);
        self.input.tokens.truncate(end);
    }

    /// Writes the likely prefixes and up to `subjects` past subjects. It stops once the input is over `tokens` long.
    pub fn history(&mut self, history: &History, subjects: usize, tokens: usize) {
        if history.prefixes.iter().any(|prefix| !prefix.is_empty()) {
            for prefix in &history.prefixes {
                self.clipped(&format!(" {}", if prefix.is_empty() { "none" } else { prefix.trim_end() }), 10);
            }
        }
        for related in history.subjects.iter().take(subjects) {
            if self.input.tokens.len() > tokens {
                break;
            }
            let nearness = match related.overlap {
                0.85.. => "same",
                0.4.. => "near",
                _ => "far",
            };
            let age = match related.age {
                0 => " last",
                1..=7 => " recent",
                _ => "",
            };
            self.clipped(&format!("\n{age} {nearness} {}", related.subject), SUBJECT_TOKENS);
        }
        self.input.tokens.push(END);
    }

    /// The most telling facts that fit in `room`. Of many alike, two are named and the rest counted.
    pub fn facts(&mut self, change: &Change, mut room: usize) {
        let mut facts = change.main_facts();
        facts.sort_by_key(|fact| fact.rank());
        for alike in facts.chunk_by(|a, b| a.rank() == b.rank()) {
            let mut named = 0;
            for fact in alike.iter().take(if alike.len() == 3 { 3 } else { 2 }) {
                let text = format!("\n {}", cut(&fact.to_string(), FACT_BYTES));
                let tokens = self.count(&text);
                if tokens <= room {
                    room -= tokens;
                    named += 1;
                    self.text(&text);
                }
            }
            if (1..alike.len()).contains(&named) {
                self.text(&format!(" and {} more", alike.len() - named));
            }
        }
        if change.is_explained() && !facts.is_empty() {
            self.text("\n nothing else");
        }
        self.text("\n");
    }

    /// The headers of as many files as fit in `room`, and at least of the first.
    pub fn headers(&self, change: &Change, room: usize) -> Vec<String> {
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

    pub fn files(&mut self, change: &Change, headers: &[String], chosen: &[Vec<Edit>], sketched: bool) {
        // Written first, so that no cut at the end can lose it.
        self.text(&left_out(change, headers.len()));
        for (at, (file, header)) in change.files.iter().zip(headers).enumerate() {
            let start = self.input.tokens.len();
            let mut text = header.clone();
            let mut definitions = FxHashSet::default();
            for edit in chosen.get(at).into_iter().flatten() {
                text += &render(edit, definitions.insert(&edit.hunk.definition));
            }
            match file.file_type() {
                FileType::Java if sketched => self.sketched(&text, file),
                _ => self.text(&text),
            }
            self.input.file_types.resize(start, None);
            self.input.file_types.resize(self.input.tokens.len(), Some(file.file_type()));
            self.input.file_tokens.push(self.input.tokens.len() - start);
        }
    }

    /// Writes names as placeholders. The first use of each is followed by its words, since a
    /// pretrained network gains from what a name means.
    fn sketched(&mut self, text: &str, file: &FileChange) {
        let mut done = 0;
        for (at, name) in names(text).filter(|&(at, name)| is_sketched(name) && text[..at].ends_with(' ')) {
            let known = self.input.sketch.placeholder(name);
            let kind = || {
                let call = format!("{name}(");
                file.kinds
                    .get(name)
                    .copied()
                    .or_else(|| NameKind::by_naming(name, file.texts().any(|line| line.contains(&call))))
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

    pub fn finish(mut self) -> Input {
        self.input.tokens.truncate(self.limit - 1);
        self.input.file_types.resize(self.input.tokens.len(), None);
        self.input.tokens.push(END);
        self.input.file_types.push(None);
        self.input
    }
}

pub fn left_out(change: &Change, shown: usize) -> String {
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

pub fn render(edit: &Edit, with_definition: bool) -> String {
    let mut text = String::new();
    if with_definition && !edit.hunk.definition.is_empty() {
        text += " @";
        let words = edits::words(&edit.hunk.definition, FileType::Text, InputFormat::Words);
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

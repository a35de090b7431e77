//! One change to a repository, as plain data. The hook, the trainer and evaluation all read this.

pub(crate) mod facts;
pub mod file_type;
pub(crate) mod name_kind;
pub(crate) mod private;
pub(crate) mod secret;
pub mod text;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use facts::{Fact, ItemKind};
use file_type::{FileType, Role};
use name_kind::NameKind;
use private::PrivateValue;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Change {
    /// Most important first.
    pub files: Vec<FileChange>,
    /// How many more files changed than `files` lists.
    pub unlisted: usize,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FileChange {
    pub path: String,
    pub status: Status,
    pub content: Content,
    /// Lines added plus lines removed, including those cut from `hunks`.
    pub lines: usize,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub hunks: Vec<Hunk>,
    /// What the Java parser found the names in `hunks` to be.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub kinds: BTreeMap<String, NameKind>,
    /// Most telling first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub facts: Vec<Fact>,
    /// Whether the facts account for every changed line but imports.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_explained: bool,
    /// Never stored, since these include what `hunks` have masked.
    #[serde(skip)]
    pub private: Vec<PrivateValue>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    Added,
    Deleted,
    Modified,
    Renamed { from: String },
}

/// What is known of a file's content. Only `Text` comes with hunks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Content {
    Text,
    Binary,
    /// A lock file, or generated, vendored or excluded.
    Generated,
    /// Too large, absent from a partial clone, past the file limit, or a store of secrets.
    Unread,
    Symlink,
    Submodule,
    /// Only the name changed.
    Unchanged,
    LineEndings,
    MadeExecutable,
    MadePlain,
}

/// A run of changed lines, trimmed and with secrets removed.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Hunk {
    /// The enclosing function, class, heading or key.
    pub definition: String,
    /// Whether the definition is too far up to appear in `git diff`.
    #[serde(default)]
    pub is_definition_distant: bool,
    /// The unchanged line above.
    pub above: String,
    pub removed: Vec<String>,
    pub added: Vec<String>,
    /// The unchanged line below.
    #[serde(default)]
    pub below: String,
}

impl Change {
    pub fn file_count(&self) -> usize {
        self.files.len() + self.unlisted
    }

    pub fn lines(&self) -> usize {
        self.files.iter().map(|file| file.lines).sum()
    }

    pub fn has_type(&self, file_types: &[FileType]) -> bool {
        self.files.iter().any(|file| file_types.contains(&file.file_type()))
    }

    /// The distinct facts of all files. Those of the more important files come first.
    pub fn facts(&self) -> Vec<&Fact> {
        let mut seen = rustc_hash::FxHashSet::default();
        self.files.iter().flat_map(|file| &file.facts).filter(|fact| seen.insert(*fact)).collect()
    }

    /// The facts without the side effects of a larger change: helpers in tests, one file's layout, or a word
    /// that was replaced once or twice.
    pub(crate) fn main_facts(&self) -> Vec<&Fact> {
        let written = || self.files.iter().filter(|file| file.role() != Role::Generated);
        let is_all_cosmetic = written().all(|file| file.facts.iter().any(Fact::is_cosmetic));
        let has_code = written().any(|file| file.role() == Role::Code);
        let is_outside_tests =
            |fact: &Fact| written().any(|file| file.role() != Role::Test && file.facts.contains(fact));
        let mut facts = self.facts();
        facts.retain(|fact| match fact {
            Fact::Cosmetic(_) => is_all_cosmetic,
            Fact::Respelt { .. } | Fact::Replaced { places: ..3, .. } => self.is_explained(),
            Fact::Item { kind: ItemKind::Test, .. } => true,
            _ => !has_code || is_outside_tests(fact),
        });
        facts
    }

    /// Whether paths and facts tell all that changed, outside generated files.
    pub fn is_explained(&self) -> bool {
        let is_told = |file: &FileChange| {
            file.is_explained || matches!(file.content, Content::Generated | Content::Unchanged)
        };
        self.unlisted == 0 && self.files.iter().all(is_told)
    }

    pub fn hunks(&self) -> impl Iterator<Item = &Hunk> {
        self.files.iter().flat_map(|file| &file.hunks)
    }

    pub(crate) fn private_values(&self) -> impl Iterator<Item = &PrivateValue> {
        self.files.iter().flat_map(|file| &file.private)
    }

    /// Every path, definition and line, one after another.
    pub fn texts(&self) -> impl Iterator<Item = &str> {
        self.files.iter().flat_map(FileChange::texts)
    }
}

impl FileChange {
    /// A file of which nothing has been read yet.
    pub(crate) fn unread(path: String, status: Status) -> Self {
        Self {
            path,
            status,
            content: Content::Unread,
            lines: 0,
            hunks: Vec::new(),
            kinds: BTreeMap::new(),
            facts: Vec::new(),
            is_explained: false,
            private: Vec::new(),
        }
    }

    pub fn file_type(&self) -> FileType {
        match self.content {
            Content::Submodule => FileType::Subproject,
            _ => FileType::of(&self.path),
        }
    }

    pub(crate) fn role(&self) -> Role {
        match self.content {
            Content::Generated => Role::Generated,
            // Its path looks generated, but it was read because a git attribute says otherwise.
            Content::Text if Role::of(&self.path) == Role::Generated => Role::Code,
            _ => Role::of(&self.path),
        }
    }

    pub(crate) fn importance(&self) -> f32 {
        self.role().weight() * (2.0 + self.lines as f32).ln()
    }

    pub(crate) fn old_path(&self) -> Option<&str> {
        match &self.status {
            Status::Renamed { from } => Some(from),
            _ => None,
        }
    }

    pub fn texts(&self) -> impl Iterator<Item = &str> {
        let lines =
            self.hunks.iter().flat_map(|hunk| [hunk.definition.as_str()].into_iter().chain(hunk.lines()));
        [self.path.as_str()].into_iter().chain(self.old_path()).chain(lines)
    }
}

impl Hunk {
    pub fn lines(&self) -> impl Iterator<Item = &str> {
        [&self.above]
            .into_iter()
            .chain(&self.removed)
            .chain(&self.added)
            .chain([&self.below])
            .map(String::as_str)
    }
}

impl Status {
    pub fn word(&self) -> &'static str {
        match self {
            Self::Added => "added",
            Self::Deleted => "deleted",
            Self::Modified => "modified",
            Self::Renamed { .. } => "renamed",
        }
    }
}

/// Splits a path into its folder, which may be empty, and its file name.
pub(crate) fn split_path(path: &str) -> (&str, &str) {
    path.rsplit_once('/').unwrap_or(("", path))
}

/// A change of one hunk in one file.
#[cfg(test)]
pub(crate) fn edited(path: &str, removed: &str, added: &str) -> Change {
    let lines = |text: &str| text.lines().map(str::to_owned).collect();
    let hunks = vec![Hunk { removed: lines(removed), added: lines(added), ..Hunk::default() }];
    let file = FileChange {
        content: if Role::of(path) == Role::Generated { Content::Generated } else { Content::Text },
        lines: 2,
        hunks,
        ..FileChange::unread(path.into(), Status::Modified)
    };
    Change { files: vec![file], unlisted: 0 }
}

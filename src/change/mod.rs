//! One change to a repository, as plain data. The hook, the trainer and evaluation all read this.

pub mod file_type;
mod java;
pub mod name_kind;
pub mod secret;
pub mod text;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::change::file_type::{FileType, Role};
pub use java::parse_kinds;
use name_kind::NameKind;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Change {
    /// Most important first.
    pub files: Vec<FileChange>,
    /// Changed files past the listing limit.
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

    /// Every path, definition and line, one after another.
    pub fn texts(&self) -> impl Iterator<Item = &str> {
        self.files.iter().flat_map(FileChange::texts)
    }
}

impl FileChange {
    pub fn file_type(&self) -> FileType {
        match self.content {
            Content::Submodule => FileType::Subproject,
            _ => FileType::of(&self.path),
        }
    }

    pub fn role(&self) -> Role {
        match self.content {
            Content::Generated => Role::Generated,
            _ => Role::of(&self.path),
        }
    }

    pub fn importance(&self) -> f32 {
        self.role().weight() * (2.0 + self.lines as f32).ln()
    }

    pub fn old_path(&self) -> Option<&str> {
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
pub fn split_path(path: &str) -> (&str, &str) {
    path.rsplit_once('/').unwrap_or(("", path))
}

/// A change of one hunk in one file.
#[cfg(test)]
pub(crate) fn edited(path: &str, removed: &str, added: &str) -> Change {
    let lines = |text: &str| text.lines().map(str::to_owned).collect();
    let hunks = vec![Hunk { removed: lines(removed), added: lines(added), ..Hunk::default() }];
    let file = FileChange {
        path: path.into(),
        status: Status::Modified,
        content: Content::Text,
        lines: 2,
        hunks,
        kinds: BTreeMap::new(),
    };
    Change { files: vec![file], unlisted: 0 }
}

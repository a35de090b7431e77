//! What a parser can prove about a change, as plain data.

use std::cmp::Ordering;
use std::fmt;

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Fact {
    /// Something with a name came or went. `owner` is the class, function or table that has it.
    Item {
        shift: Shift,
        kind: ItemKind,
        name: String,
        owner: Option<String>,
    },
    Renamed {
        old: String,
        new: String,
    },
    /// A definition went from one file to another.
    Moved {
        name: String,
        from: String,
        to: String,
    },
    /// Code was extracted into a new function (`Added`), or a function was inlined (`Removed`).
    Helper {
        shift: Shift,
        name: String,
        callers: Vec<String>,
    },
    /// `new` is `public`, `private` or the like.
    Visibility {
        name: String,
        new: String,
        direction: Direction,
    },
    /// A test's skip mark came or went.
    Skip {
        shift: Shift,
        test: String,
    },
    /// The comment marks before a line of code came or went.
    CommentedOut {
        shift: Shift,
        name: String,
    },
    /// `values` are the old and the new one, unless a credential is near. An identifier, such as a
    /// port, has no `direction`.
    Number {
        key: String,
        values: Option<[String; 2]>,
        direction: Option<Direction>,
    },
    /// `key` is spelt as in the file, so a key such as `disable_cache` turns the meaning round.
    Switch {
        key: String,
        is_on: bool,
    },
    /// A dependency's version, or with no `name` the project's own.
    Version {
        name: Option<String>,
        old: String,
        new: String,
        direction: Option<Direction>,
    },
    /// A dependency was fixed at `version` (`Added`), or set free from it (`Removed`).
    Pin {
        shift: Shift,
        name: String,
        version: String,
    },
    Replaced {
        old: String,
        new: String,
        places: usize,
    },
    /// A word of a comment or other text was replaced by one spelt nearly the same.
    Respelt {
        old: String,
        new: String,
    },
    Translation {
        language: String,
    },
    /// The whole file changed in a way that cannot change behaviour.
    Cosmetic(Cosmetic),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Shift {
    Added,
    Removed,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Direction {
    Up,
    Down,
}

/// From what says most about a change to what says least.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ItemKind {
    Table,
    Class,
    Interface,
    Type,
    Enum,
    Function,
    Constructor,
    Parameter,
    Column,
    Index,
    Dependency,
    Constant,
    Field,
    IgnoreRule,
    UnusedImport,
    Test,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Cosmetic {
    LineEndings {
        to_crlf: bool,
    },
    ByteOrderMark(Shift),
    FinalNewline(Shift),
    TrailingSpace(Shift),
    BlankLines(Shift),
    Indentation,
    Formatting,
    /// Comments that say the same in another layout.
    CommentLayout,
    ImportOrder,
    Comments,
    NotebookOutputs {
        are_cleared: bool,
    },
}

impl Shift {
    /// For the old side and the new one: what it means that only this side has something.
    pub const OF_SIDE: [Self; 2] = [Self::Removed, Self::Added];

    pub fn pick<T>(self, added: T, removed: T) -> T {
        if self == Self::Added { added } else { removed }
    }

    pub(super) fn of(is_added: bool) -> Self {
        Self::OF_SIDE[usize::from(is_added)]
    }
}

impl Direction {
    pub fn pick<T>(self, up: T, down: T) -> T {
        if self == Self::Up { up } else { down }
    }

    pub(super) fn between<T: PartialOrd>(old: T, new: T) -> Option<Self> {
        match old.partial_cmp(&new)? {
            Ordering::Less => Some(Self::Up),
            Ordering::Greater => Some(Self::Down),
            Ordering::Equal => None,
        }
    }
}

impl ItemKind {
    pub fn word(self) -> &'static str {
        match self {
            Self::Table => "table",
            Self::Class => "class",
            Self::Interface => "interface",
            Self::Type => "type",
            Self::Enum => "enum",
            Self::Function => "function",
            Self::Constructor => "constructor",
            Self::Parameter => "parameter",
            Self::Column => "column",
            Self::Index => "index",
            Self::Dependency => "dependency",
            Self::Constant => "constant",
            Self::Field => "field",
            Self::IgnoreRule => "ignore rule",
            Self::UnusedImport => "unused import",
            Self::Test => "test",
        }
    }
}

impl Fact {
    /// An `Item` that belongs to no class, function or table.
    pub(super) fn item(shift: Shift, kind: ItemKind, name: String) -> Self {
        Self::Item { shift, kind, name, owner: None }
    }

    pub fn cosmetic(&self) -> Option<Cosmetic> {
        if let Self::Cosmetic(kind) = self { Some(*kind) } else { None }
    }

    pub fn is_cosmetic(&self) -> bool {
        self.cosmetic().is_some()
    }

    /// Facts with a lower rank say more about a change.
    pub fn rank(&self) -> u8 {
        match self {
            Self::Moved { .. } | Self::Helper { .. } | Self::Renamed { .. } => 0,
            Self::Item { kind, .. } => 2 + *kind as u8,
            Self::Cosmetic(_) | Self::Respelt { .. } | Self::Translation { .. } => 20,
            _ => 1,
        }
    }
}

/// Models are trained on these words, so changing them takes a new input format.
impl fmt::Display for Fact {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let moved =
            |direction: &Option<Direction>| direction.map_or("changed", |way| way.pick("raised", "lowered"));
        match self {
            Self::Item { shift, kind, name, owner } => {
                write!(out, "{} {} {name}", shift.pick("added", "removed"), kind.word())?;
                if let Some(owner) = owner {
                    write!(out, " of {owner}")?;
                }
                Ok(())
            }
            Self::Renamed { old, new } => write!(out, "renamed {old} to {new}"),
            Self::Moved { name, to, .. } => {
                write!(out, "moved {name} to {}", crate::change::split_path(to).1)
            }
            Self::Helper { shift, name, .. } => write!(out, "{} {name}", shift.pick("extracted", "inlined")),
            Self::Visibility { name, new, .. } => write!(out, "made {name} {new}"),
            Self::Skip { shift, test } => {
                write!(out, "{} test {test}", shift.pick("skipped", "stopped skipping"))
            }
            Self::CommentedOut { shift, name } => {
                write!(out, "{} {name}", shift.pick("commented out", "uncommented"))
            }
            Self::Number { key, values, direction } => {
                write!(out, "{} {key}", moved(direction))?;
                if let Some([old, new]) = values {
                    write!(out, " from {old} to {new}")?;
                }
                Ok(())
            }
            Self::Switch { key, is_on } => write!(out, "turned {} {key}", if *is_on { "on" } else { "off" }),
            Self::Version { name, new, direction, .. } => {
                write!(out, "{} {} to {new}", moved(direction), name.as_deref().unwrap_or("own version"))
            }
            Self::Pin { shift, name, .. } => write!(out, "{} {name}", shift.pick("pinned", "unpinned")),
            Self::Replaced { old, new, places: 1 } => write!(out, "replaced {old} with {new}"),
            Self::Replaced { old, new, places } => write!(out, "replaced {old} with {new} {places} times"),
            Self::Respelt { old, new } => write!(out, "respelt {old} as {new}"),
            Self::Translation { language } => write!(out, "{language} translation"),
            Self::Cosmetic(cosmetic) => write!(
                out,
                "only {}",
                match cosmetic {
                    Cosmetic::LineEndings { .. } => "line endings",
                    Cosmetic::ByteOrderMark(_) => "the byte order mark",
                    Cosmetic::FinalNewline(_) => "the final newline",
                    Cosmetic::TrailingSpace(_) => "trailing space",
                    Cosmetic::BlankLines(_) => "blank lines",
                    Cosmetic::Indentation => "indentation",
                    Cosmetic::Formatting | Cosmetic::CommentLayout => "formatting",
                    Cosmetic::ImportOrder => "import order",
                    Cosmetic::Comments => "comments",
                    Cosmetic::NotebookOutputs { .. } => "notebook outputs",
                }
            ),
        }
    }
}

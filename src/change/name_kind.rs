//! The kinds of Java names that the sketch tells apart.

use serde::{Deserialize, Serialize};

use super::text::subwords;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum NameKind {
    Constant,
    Class,
    Method,
    Variable,
}

impl NameKind {
    pub const ALL: [Self; 4] = [Self::Constant, Self::Class, Self::Method, Self::Variable];

    /// The kind that a name's spelling suggests. A lone capitalised word may just start a sentence.
    pub fn by_naming(name: &str, is_called: bool) -> Option<Self> {
        if subwords(name).count() < 2 {
            return None;
        }
        Some(match name {
            _ if !name.contains(char::is_lowercase) => Self::Constant,
            _ if name.starts_with(char::is_uppercase) => Self::Class,
            _ if is_called => Self::Method,
            _ => Self::Variable,
        })
    }
}

/// Whether a name gets a placeholder. The model can spell a lower-case word or a standard class by itself.
pub fn is_sketched(name: &str) -> bool {
    const COMMON: [&str; 16] = [
        "String",
        "Object",
        "Class",
        "Integer",
        "Long",
        "Boolean",
        "List",
        "Map",
        "Set",
        "Optional",
        "Exception",
        "Override",
        "Test",
        "Nullable",
        "Deprecated",
        "System",
    ];
    name.len() > 2
        && !COMMON.contains(&name)
        && !name.starts_with(|c: char| c.is_ascii_digit())
        && name.contains(|c: char| c.is_uppercase() || c == '_')
}

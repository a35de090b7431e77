//! What a path says about its file: which adapter reads it, and how much it tells about a change.

use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::split_path;

/// A file type with an adapter of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum FileType {
    Java,
    Xml,
    Gradle,
    Markdown,
    Gitignore,
    Properties,
    Text,
    Yaml,
    Subproject,
    Python,
    JavaScript,
    Rust,
    Go,
    C,
    Json,
    Other,
}

impl FileType {
    pub const ALL: [Self; 16] = [
        Self::Java,
        Self::Xml,
        Self::Gradle,
        Self::Markdown,
        Self::Gitignore,
        Self::Properties,
        Self::Text,
        Self::Yaml,
        Self::Subproject,
        Self::Python,
        Self::JavaScript,
        Self::Rust,
        Self::Go,
        Self::C,
        Self::Json,
        Self::Other,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::Java => "java",
            Self::Xml => "xml",
            Self::Gradle => "gradle",
            Self::Markdown => "md",
            Self::Gitignore => "gitignore",
            Self::Properties => "properties",
            Self::Text => "txt",
            Self::Yaml => "yml",
            Self::Subproject => "subproject",
            Self::Python => "python",
            Self::JavaScript => "js",
            Self::Rust => "rust",
            Self::Go => "go",
            Self::C => "c",
            Self::Json => "json",
            Self::Other => "other",
        }
    }

    pub fn of(path: &str) -> Self {
        let name = split_path(path).1.to_ascii_lowercase();
        match name.rsplit_once('.').map_or("", |(_, extension)| extension) {
            "java" => Self::Java,
            "xml" | "xsd" | "csproj" | "props" => Self::Xml,
            "gradle" => Self::Gradle,
            "kts" if name.ends_with(".gradle.kts") => Self::Gradle,
            "md" | "markdown" | "mdx" => Self::Markdown,
            "gitignore" => Self::Gitignore,
            "properties" | "ini" | "cfg" => Self::Properties,
            "txt" | "rst" | "adoc" | "rdoc" => Self::Text,
            "yml" | "yaml" => Self::Yaml,
            "gitrepo" | "gitmodules" => Self::Subproject,
            "py" | "pyi" => Self::Python,
            "js" | "jsx" | "mjs" | "cjs" | "ts" | "tsx" | "mts" | "cts" | "vue" | "svelte" => {
                Self::JavaScript
            }
            "rs" => Self::Rust,
            "go" => Self::Go,
            "c" | "h" | "cc" | "cpp" | "cxx" | "c++" | "hh" | "hpp" => Self::C,
            "json" | "json5" | "jsonc" | "toml" => Self::Json,
            _ => Self::Other,
        }
    }

    pub(crate) fn is_prose(self) -> bool {
        matches!(self, Self::Markdown | Self::Text)
    }

    /// Whether the type is known to be a programming language.
    pub(crate) fn is_code(self) -> bool {
        matches!(self, Self::Java | Self::Python | Self::JavaScript | Self::Rust | Self::Go | Self::C)
    }

    fn is_settings(self) -> bool {
        !(self.is_code() || self.is_prose() || self == Self::Other)
    }
}

impl FromStr for FileType {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        let found = Self::ALL.into_iter().find(|file_type| file_type.name() == name);
        found.ok_or_else(|| format!("the file types are {}", Self::ALL.map(Self::name).join(", ")))
    }
}

/// The part that a file plays in a project.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Code,
    Test,
    Docs,
    Changelog,
    Settings,
    Generated,
}

const LOCK_FILES: [&str; 5] =
    ["package-lock.json", "pnpm-lock.yaml", "npm-shrinkwrap.json", "go.sum", "packages.lock.json"];
const GENERATED_ENDINGS: [&str; 16] = [
    ".meta",
    ".pbxproj",
    ".designer.cs",
    ".g.dart",
    ".lock.hcl",
    "package.resolved",
    ".lock",
    ".lockfile",
    ".min.js",
    ".min.css",
    ".js.map",
    ".css.map",
    ".pb.go",
    "_pb2.py",
    ".snap",
    ".svg",
];
const VENDOR_FOLDERS: [&str; 8] =
    ["vendor", "vendored", "_vendor", "third_party", "third-party", "thirdparty", "3rdparty", "node_modules"];
const TEST_FOLDERS: [&str; 9] =
    ["test", "tests", "__tests__", "spec", "testdata", "fixtures", "testing", "e2e", "testsuite"];
const CHANGELOG_NAMES: [&str; 8] = [
    "changelog",
    "changes",
    "news",
    "history",
    "release-notes",
    "releasenotes",
    "newsfragments",
    "changeset",
];

impl Role {
    pub fn of(path: &str) -> Self {
        let lower = path.to_ascii_lowercase();
        let (folder, name) = split_path(&lower);
        let file_type = FileType::of(path);
        let under =
            |names: &[&str]| folder.split('/').any(|part| names.contains(&part.trim_start_matches('.')));
        let stem = name.split('.').next().unwrap_or(name);
        if is_vendored(&lower)
            || LOCK_FILES.contains(&name)
            || GENERATED_ENDINGS.iter().any(|end| name.ends_with(end))
        {
            Self::Generated
        } else if (file_type.is_prose() || stem == name)
            && (CHANGELOG_NAMES.contains(&stem) || under(&CHANGELOG_NAMES))
        {
            Self::Changelog
        } else if under(&TEST_FOLDERS)
            || name.starts_with("test_")
            || ["_test.", ".test.", ".spec.", "_spec."].iter().any(|part| name.contains(part))
        {
            Self::Test
        } else if file_type.is_prose() {
            Self::Docs
        } else if file_type.is_settings() {
            Self::Settings
        } else {
            Self::Code
        }
    }

    /// How likely a file in this role is to be what the change is about. Chosen by eye.
    pub fn weight(self) -> f32 {
        match self {
            Self::Code => 1.0,
            Self::Changelog => 0.8,
            Self::Docs | Self::Settings => 0.7,
            Self::Test => 0.45,
            Self::Generated => 0.05,
        }
    }
}

/// Whether a path holds another project's code, which may be under another licence.
pub fn is_vendored(path: &str) -> bool {
    path.starts_with("deps/") || split_path(path).0.split('/').any(|part| VENDOR_FOLDERS.contains(&part))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn paths_find_their_type_and_role() {
        for (path, file_type, role) in [
            ("src/main/java/Ledger.java", "java", Role::Code),
            ("app/build.gradle.kts", "gradle", Role::Settings),
            (".gitignore", "gitignore", Role::Settings),
            ("CHANGES.rst", "txt", Role::Changelog),
            ("src/history.rs", "rust", Role::Code),
            ("pkg/ledger_test.go", "go", Role::Test),
            ("Cargo.lock", "other", Role::Generated),
            ("vendor/zip/zip.C", "c", Role::Generated),
        ] {
            assert_eq!((FileType::of(path), Role::of(path)), (file_type.parse().unwrap(), role), "{path}");
        }
    }

    #[test]
    fn a_route_is_its_own_index() {
        assert!(FileType::ALL.iter().enumerate().all(|(index, file_type)| *file_type as usize == index));
    }
}

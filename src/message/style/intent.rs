//! What a change is for, as far as its files or its subject tell.

use super::prefixes::parts;
use crate::change::facts::{Fact, ItemKind};
use crate::change::file_type::Role;
use crate::change::text::regex;
use crate::change::{Change, FileChange, Status};
use crate::message::subject::split_prefix;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Intent {
    Feature,
    Fix,
    Dependencies,
    Release,
    Docs,
    Test,
    Format,
    Refactor,
    Removal,
    Settings,
    Ci,
    Other,
}

impl Intent {
    /// The conventional types that can stand for this, best first.
    pub(super) fn types(self) -> &'static [&'static str] {
        match self {
            Self::Feature => &["feat", "feature", "new"],
            Self::Fix => &["fix", "bugfix", "bug"],
            Self::Dependencies => &["deps", "chore", "build"],
            Self::Release => &["release", "chore", "build"],
            Self::Docs => &["docs", "doc"],
            Self::Test => &["test", "tests"],
            Self::Format => &["style"],
            Self::Refactor | Self::Removal => &["refactor"],
            Self::Settings => &["chore", "build"],
            Self::Ci => &["ci", "build"],
            Self::Other => &["chore"],
        }
    }

    /// Whether such work gets the same prefix in whichever package it is done.
    pub(super) fn is_anywhere(self) -> bool {
        matches!(self, Self::Dependencies | Self::Release | Self::Ci)
    }

    /// From a subject's prefix, or else its words.
    pub(super) fn of_subject(subject: &str) -> Self {
        let lower = subject.to_ascii_lowercase();
        let (prefix, sentence) = split_prefix(&lower);
        let (kind, scope) = parts(prefix);
        let release = regex!(concat!(
            r"^(?:(?:(?:prepare|bump|set|update|publish|release|the|to|for|version|from) )*v?\d+\.\d+",
            r"|(?:bump|increment) (?:the )?version$|release$)"
        ));
        let upgrade = regex!(concat!(
            r"^(?:(?:bump|upgrade|update|pin|downgrade)\w* (?:\S+ ){1,2}(?:from|to) [v^~]?\d+\.\d",
            r"|(?:bump|upgrade|downgrade)\w* \S+(?: (?:from|to) v?\d+.*)?$",
            r"|(?:bump|upgrade|update|pin|add|remove|drop)\w* (?:\S+ ){0,3}(?:deps|dependenc\w+)\b)"
        ));
        let either = |test: fn(&str) -> bool| test(kind) || scope.is_some_and(test);
        if either(names_dependencies) {
            return Self::Dependencies;
        } else if either(|name| name == "release") || release.is_match(sentence.as_bytes()) {
            return Self::Release;
        } else if either(|name| name == "ci") {
            return Self::Ci;
        } else if upgrade.is_match(sentence.as_bytes()) && !Self::Docs.types().contains(&kind) {
            return Self::Dependencies;
        }
        [Self::Feature, Self::Fix, Self::Docs, Self::Test, Self::Format, Self::Refactor]
            .into_iter()
            .find(|intent| intent.types().contains(&kind))
            .unwrap_or_else(|| Self::of_words(sentence))
    }

    fn of_words(sentence: &str) -> Self {
        let mut words = sentence.split(' ');
        let verb = words.next().unwrap_or_default();
        let object = words.take(2).find_map(|word| match word {
            "test" | "tests" => Some(Self::Test),
            "docs" | "documentation" | "readme" | "readme.md" | "changelog" => Some(Self::Docs),
            "formatting" | "indentation" | "whitespace" => Some(Self::Format),
            _ => None,
        });
        // "Added", "fixes" and "dropped" count as their verbs do.
        let is_one_of = |verbs: &str| {
            verbs
                .split(' ')
                .filter_map(|known| verb.strip_prefix(known))
                .any(|ending| ["", "s", "es", "d", "ed", "ped", "ted"].contains(&ending))
        };
        let verbs = [
            (Self::Feature, "add support implement introduce allow create show enable expose provide"),
            (Self::Fix, "fix correct prevent avoid handle reject guard check ensure resolve repair don't"),
            (Self::Docs, "document describe explain clarify mention"),
            (Self::Test, "test cover"),
            (Self::Format, "format reformat indent lint"),
            (Self::Refactor, "refactor rename move extract simplify inline split tidy clean reorganize"),
            (Self::Removal, "remove delete drop"),
            (Self::Settings, "configure"),
        ];
        let by_verb = || verbs.into_iter().find(|(_, verbs)| is_one_of(verbs)).map(|(intent, _)| intent);
        object.or_else(by_verb).unwrap_or(Self::Other)
    }

    /// For a draft: its type decides, then what the files leave no doubt about, then its words.
    pub(super) fn of_draft(subject: &str, of_files: Option<Self>) -> Self {
        let said = Self::of_subject(subject);
        let has_type = said != Self::Other && said.types().contains(&parts(split_prefix(subject).0).0);
        match of_files {
            Some(Self::Settings) if said == Self::Fix => said,
            Some(seen) if !has_type => seen,
            _ => said,
        }
    }

    /// What all the files agree on, if anything.
    pub(super) fn of_change(change: &Change) -> Option<Self> {
        let is_aside = |file: &&FileChange| matches!(file.role(), Role::Generated | Role::Changelog);
        let mut files: Vec<&FileChange> = change.files.iter().filter(|file| !is_aside(file)).collect();
        if files.is_empty() {
            files = change.files.iter().collect();
        }
        let first = Self::of_file(files.first()?)?;
        files[1..].iter().all(|file| Self::of_file(file) == Some(first)).then_some(first)
    }

    fn of_file(file: &FileChange) -> Option<Self> {
        let lock = regex!(r"(?:[.-]lock(?:file|\.json|\.yaml)?|go\.sum|shrinkwrap\.json)$");
        let ci =
            regex!(r"^(?:\.github/workflows/|\.circleci/|\.gitlab-ci|\.travis|azure-pipelines|Jenkinsfile)");
        if lock.is_match(file.path.as_bytes()) {
            return Some(Self::Dependencies);
        } else if ci.is_match(file.path.as_bytes()) {
            return Some(Self::Ci);
        } else if is_manifest(&file.path) {
            return Some(Self::of_manifest(file));
        }
        match file.role() {
            Role::Docs | Role::Changelog => Some(Self::Docs),
            Role::Test => Some(Self::Test),
            Role::Settings => Some(Self::Settings),
            _ if file.status == Status::Deleted => Some(Self::Removal),
            Role::Code if file.status == Status::Added => Some(Self::Feature),
            Role::Code | Role::Generated => None,
        }
    }

    fn of_manifest(file: &FileChange) -> Self {
        let of_fact = |fact: &Fact| match fact {
            Fact::Version { name: None, .. } => Self::Release,
            Fact::Version { .. } | Fact::Pin { .. } | Fact::Item { kind: ItemKind::Dependency, .. } => {
                Self::Dependencies
            }
            _ => Self::Settings,
        };
        let mut intents = file.facts.iter().map(of_fact);
        let first = intents.next().filter(|first| intents.all(|intent| intent == *first));
        first.unwrap_or(Self::Settings)
    }
}

/// Whether a type, a scope or an area is one that is kept for dependencies.
pub(super) fn names_dependencies(name: &str) -> bool {
    name.to_ascii_lowercase()
        .split(['-', '_', '/'])
        .any(|word| ["dep", "deps", "dependency", "dependencies"].contains(&word))
}

/// Whether only the dependencies of development change.
pub(super) fn is_for_development(change: &Change) -> bool {
    let marked = regex!(r"(?i)dev-?dependencies|[-_./]dev\b");
    let mut places = change
        .files
        .iter()
        .filter(|file| is_manifest(&file.path))
        .flat_map(|file| file.hunks.iter().map(|hunk| [&file.path, &hunk.definition, &hunk.above]));
    places.clone().next().is_some()
        && places.all(|texts| texts.iter().any(|text| marked.is_match(text.as_bytes())))
}

fn is_manifest(path: &str) -> bool {
    let names = regex!(concat!(
        r"(?:^|/)(?:package\.json|composer\.json|Cargo\.toml|pyproject\.toml|Pipfile|go\.mod|Gemfile|pom\.xml",
        r"|pubspec\.yaml|mix\.exs|build\.gradle(?:\.kts)?|libs\.versions\.toml|requirements[^.]*\.(?:txt|in)",
        r"|[^/]*\.csproj)$"
    ));
    names.is_match(path.as_bytes())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::change::facts::tests::parsed;

    #[test]
    fn a_subject_tells_its_intent() {
        for (subject, intent) in [
            ("build(deps-dev): raise jest", Intent::Dependencies),
            ("Update left-pad from 1.0 to 1.1", Intent::Dependencies),
            ("Bump version to 2.1.0", Intent::Release),
            ("v2.1.0", Intent::Release),
            ("fix(net): add a retry", Intent::Fix),
            ("net: Added a retry", Intent::Feature),
            ("Add unit tests for retries", Intent::Test),
            ("Dropped the cache", Intent::Removal),
            ("Address the reader", Intent::Other),
            ("Update timeout to 30", Intent::Other),
        ] {
            assert_eq!(Intent::of_subject(subject), intent, "{subject}");
        }
    }

    #[test]
    fn files_tell_their_intent() {
        for (path, frame, intent) in [
            (
                "web/package.json",
                "{\n \"dependencies\": {\n  \"pg\": \"^8.{}.0\"\n",
                Some(Intent::Dependencies),
            ),
            ("package.json", "{\n \"version\": \"1.{}.0\",\n", Some(Intent::Release)),
            ("package.json", "{\n \"lint\": \"eslint {}\",\n", Some(Intent::Settings)),
            ("Cargo.toml", "[dependencies]\nserde = \"{}\"\n", Some(Intent::Dependencies)),
            ("Cargo.toml", "[package]\nedition = \"202{}\"\n", Some(Intent::Settings)),
            ("requirements.txt", "flask=={}\n", Some(Intent::Dependencies)),
            ("go.mod", "require golang.org/x/net v0.{}.0\n", Some(Intent::Dependencies)),
            ("yarn.lock", "{}", Some(Intent::Dependencies)),
            (".github/workflows/test.yml", "on: push{}", Some(Intent::Ci)),
            ("net.c", "x = 1.{};", None),
        ] {
            let [old, new] = ["1", "4"].map(|number| frame.replace("{}", number));
            assert_eq!(Intent::of_change(&parsed(&[(path, &old, &new)])), intent, "{path}: {new}");
        }
    }
}

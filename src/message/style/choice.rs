//! Chooses a prefix without the model, for a subject that is written from facts.

use super::intent::names_dependencies;
use super::prefixes::{self, is_type, parts, place};
use super::{Form, Intent, Style, places};
use crate::change::Change;
use crate::message::history::History;
use crate::message::subject::split_prefix;

/// The overlap in files from which a past commit's scope is reused.
const SAME_FILES: f32 = 0.5;
/// For a repository that has no type for an intent, from the least to the most telling.
const NEUTRAL_TYPES: [&str; 5] = ["chore", "build", "refactor", "fix", "feat"];

impl Style {
    /// The prefix that this repository would give such a change, with its space, or none.
    pub(crate) fn prefix_for(&self, intent: Intent, change: &Change, history: &History) -> String {
        let is_allowed =
            |prefix: &str| self.prefixes.contains(prefix) || (prefix.is_empty() && !self.needs_prefix());
        let usual = prefixes::usual(&self.uses, intent, change, is_allowed).filter(|_| intent.is_anywhere());
        let is_bare = self.form == Form::Auto && history.prefixes.first().is_none_or(String::is_empty);
        if usual.is_some() || is_bare {
            return usual.unwrap_or_default().to_owned();
        }
        let has_types = self.form == Form::Conventional
            || self.prefixes.iter().filter(|prefix| is_type(parts(prefix).0)).count() * 2
                > self.prefixes.len();
        let neutral = NEUTRAL_TYPES.iter().filter(|_| has_types);
        // A repository that uses areas may take `docs: ` as one, but not `fix: `.
        let is_place = intent.is_anywhere() || matches!(intent, Intent::Docs | Intent::Test);
        let types: Vec<&str> =
            intent.types().iter().filter(|_| has_types || is_place).chain(neutral).copied().collect();
        let rank = |prefix: &&String| {
            let (kind, scope) = parts(prefix);
            let area = if has_types { scope } else { place(prefix) };
            let type_rank = types.iter().position(|known| known.eq_ignore_ascii_case(kind));
            let fit = match area {
                // `docs(docs): ` says it twice.
                Some(area) if has_types && places::is_named(area, kind) => Fit::Unrelated,
                Some(area) => Fit::of(area, intent, change, history),
                None if has_types => Fit::Unscoped,
                None => Fit::Unrelated,
            };
            let vote = history.prefixes.iter().position(|known| place(known) == area);
            (type_rank.unwrap_or(usize::MAX), fit, vote.unwrap_or(usize::MAX))
        };
        self.prefixes.iter().min_by_key(rank).cloned().unwrap_or_default()
    }
}

/// How well a scope or an area suits a change, best first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Fit {
    KeptForIntent,
    UsedForFilesAndNamed,
    NamesPackage,
    UsedForFiles,
    InPaths,
    Unscoped,
    InSomePaths,
    Unrelated,
}

impl Fit {
    fn of(area: &str, intent: Intent, change: &Change, history: &History) -> Self {
        let paths: Vec<&str> = places::main_paths(change).collect();
        let naming = paths.iter().filter(|path| places::is_named(area, path)).count();
        let closest = history.subjects.first().filter(|related| related.overlap >= SAME_FILES);
        let is_used = closest.is_some_and(|related| place(split_prefix(&related.subject).0) == Some(area));
        if names_dependencies(area) || area.eq_ignore_ascii_case("release") {
            let own = if names_dependencies(area) { Intent::Dependencies } else { Intent::Release };
            if intent == own { Self::KeptForIntent } else { Self::Unrelated }
        } else if is_used && naming > 0 {
            Self::UsedForFilesAndNamed
        } else if paths.iter().all(|path| places::is_named(area, places::package(path))) {
            Self::NamesPackage
        } else if is_used && !intent.is_anywhere() {
            Self::UsedForFiles
        } else if naming == paths.len() {
            Self::InPaths
        } else if naming > 0 {
            Self::InSomePaths
        } else {
            Self::Unrelated
        }
    }
}

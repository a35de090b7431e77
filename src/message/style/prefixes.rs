//! Which prefixes a draft may carry.

use std::collections::{BTreeMap, BTreeSet};

use super::intent::{Intent, is_for_development, names_dependencies};
use super::{Rules, commonest, places};
use crate::change::Change;
use crate::change::text::{is_unprintable, words};
use crate::message::history::PastCommit;
use crate::message::subject::split_prefix;

/// Those of commitlint's conventional preset.
pub const TYPES: [&str; 11] =
    ["build", "chore", "ci", "docs", "feat", "fix", "perf", "refactor", "revert", "style", "test"];
/// With fewer prefixes than this, a repository has not shown all its habits yet.
const YOUNG: usize = 30;
/// The search weighs every pairing of a type and a scope, so longer lists in the rules are cut.
const MOST_LISTED: usize = 40;

/// The prefix of an earlier commit, which may be empty.
#[derive(Clone, Debug)]
pub struct Usage {
    pub prefix: String,
    pub intent: Intent,
    /// Whether that commit touched a package that this change touches.
    pub is_near: bool,
}

impl Usage {
    pub fn of(commit: &PastCommit, change: &Change) -> Self {
        let is_ours = |path: &String| {
            places::main_paths(change).any(|ours| places::package(ours) == places::package(path))
        };
        Self {
            prefix: split_prefix(&commit.subject).0.to_owned(),
            intent: Intent::of_subject(&commit.subject),
            is_near: commit.paths.is_empty() || commit.paths.iter().any(is_ours),
        }
    }
}

/// The type and scope of `type(scope): `. An area, as in `[net] `, comes back as the type.
pub fn parts(prefix: &str) -> (&str, Option<&str>) {
    let head = prefix.trim_matches(['[', ']', ':', ' ', '!']);
    let scoped = head.strip_suffix(')').and_then(|head| head.split_once('('));
    scoped.map_or((head, None), |(kind, scope)| (kind, Some(scope).filter(|scope| !scope.is_empty())))
}

pub fn is_type(word: &str) -> bool {
    TYPES.iter().any(|kind| kind.eq_ignore_ascii_case(word))
}

pub fn is_conventional(prefix: &str) -> bool {
    !prefix.starts_with('[') && TYPES.contains(&parts(prefix).0)
}

/// The part of a prefix that says where a change is: its scope, or its area.
pub fn place(prefix: &str) -> Option<&str> {
    let (kind, scope) = parts(prefix);
    scope.or(Some(kind).filter(|kind| !kind.is_empty() && !is_type(kind)))
}

/// Every pairing of the types and scopes that are in use or listed. Nothing claims a breaking change.
pub fn of_types(uses: &[Usage], change: &Change, rules: &Rules) -> BTreeSet<String> {
    let is_typed = |prefix: &str| match rules.is_conventional {
        true => prefix.ends_with(": ") && !prefix.starts_with('[') && rules.types.allows(parts(prefix).0),
        false => is_conventional(prefix),
    };
    let typed: Vec<&str> =
        uses.iter().map(|usage| usage.prefix.as_str()).filter(|prefix| is_typed(prefix)).collect();
    let mut types: BTreeSet<&str> = typed.iter().map(|prefix| parts(prefix).0).collect();
    if !rules.types.listed.is_empty() {
        types.extend(rules.types.listed.iter().take(MOST_LISTED).map(String::as_str));
    } else if rules.types.is_computed {
        types.extend(["feat", "fix"]);
    } else if typed.len() < YOUNG {
        types.extend(TYPES);
    }
    types.retain(|kind| *kind != "revert" && rules.types.allows(kind));

    let used: Vec<&str> = typed.iter().filter_map(|prefix| parts(prefix).1).collect();
    let scopes = scopes(&used, uses, change, rules);
    let scoped = types.iter().flat_map(|kind| scopes.iter().map(move |scope| format!("{kind}({scope}): ")));
    let may_be_bare = rules.has_scope != Some(true) || scopes.is_empty();
    let bare = types.iter().filter(|_| may_be_bare).map(|kind| format!("{kind}: "));
    // A name from a config file can be any text.
    bare.chain(scoped)
        .filter(|prefix| split_prefix(prefix).0 == prefix && !prefix.contains(is_unprintable))
        .collect()
}

/// The scopes that the change may take, given those `used` before.
fn scopes(used: &[&str], uses: &[Usage], change: &Change, rules: &Rules) -> BTreeSet<String> {
    let names = &rules.scopes;
    let allowed = |scopes: &mut dyn Iterator<Item = &str>| -> BTreeSet<String> {
        scopes.filter(|scope| names.allows(scope)).take(MOST_LISTED).map(str::to_owned).collect()
    };
    if rules.has_scope == Some(false) {
        return BTreeSet::new();
    }
    let mut scopes = with_new_areas(used, change);
    scopes.retain(|scope| names.allows(scope) && (!names.is_computed || used.contains(&scope.as_str())));
    let is_upgrade = Intent::of_change(change) == Some(Intent::Dependencies);
    let is_apt = |scope: &&str| {
        places::main_paths(change).any(|path| places::is_named(scope, path))
            || (is_upgrade && names_dependencies(scope))
    };
    scopes.extend(allowed(&mut names.listed.iter().map(String::as_str).filter(is_apt)));
    let is_placed = keep_related(&mut scopes, uses, change);

    let is_required = rules.has_scope == Some(true);
    if scopes.is_empty() && !names.is_computed && (is_required || (is_placed && !used.is_empty())) {
        let new = if is_upgrade { Some("deps") } else { places::new_area(change) };
        let lower = new.filter(|name| !names.allows(name)).map(|name| words(name).join("-"));
        scopes = allowed(&mut new.into_iter().chain(lower.as_deref()));
    }
    if scopes.is_empty() && is_required {
        let known = names.listed.iter().map(String::as_str).chain(used.iter().copied());
        scopes = allowed(&mut known.filter(|scope| is_upgrade || !names_dependencies(scope)));
    }
    scopes
}

/// The prefixes in use, and new ones in their usual spelling.
pub fn of_areas(uses: &[Usage], change: &Change) -> BTreeSet<String> {
    let used: Vec<&str> =
        uses.iter().map(|usage| usage.prefix.as_str()).filter(|prefix| !prefix.is_empty()).collect();
    let known: Vec<&str> = used.iter().filter_map(|prefix| place(prefix)).collect();
    let mut areas = if used.is_empty() { places::areas(change) } else { with_new_areas(&known, change) };
    let has_types = used.iter().filter(|prefix| is_type(parts(prefix).0)).count() * 2 > used.len();
    if keep_related(&mut areas, uses, change) && areas.is_empty() {
        areas.extend(places::new_area(change).map(|area| spelt_like(area, &known)));
    }
    let bracketed = used.iter().filter(|prefix| prefix.starts_with('[')).count() * 2 > used.len();
    let new = areas
        .iter()
        .filter(|area| !has_types && !known.contains(&area.as_str()))
        .map(|area| if bracketed { format!("[{area}] ") } else { format!("{area}: ") });
    let old = used.iter().filter(|prefix| !prefix.contains('!')).map(|&prefix| match place(prefix) {
        Some(area) if !areas.contains(area) => parts(prefix).1.map(|_| format!("{}: ", parts(prefix).0)),
        _ => Some(prefix.to_owned()),
    });
    old.flatten().chain(new).collect()
}

/// The prefix that this repository keeps for changes of one kind, among those that `is_allowed`.
pub fn usual<'a>(
    uses: &'a [Usage],
    intent: Intent,
    change: &Change,
    is_allowed: impl Fn(&str) -> bool,
) -> Option<&'a str> {
    let is_named_for_it = |prefix: &&str| {
        place(prefix).is_some_and(|area| names_dependencies(area) || intent.types()[0] == area)
    };
    // A scope counts only if it was used more than once, and mostly for this intent.
    let is_kept_for_it = |area: &str| {
        let all: Vec<&Usage> = uses.iter().filter(|usage| place(&usage.prefix) == Some(area)).collect();
        all.len() > 1 && all.iter().filter(|usage| usage.intent == intent).count() * 2 > all.len()
    };
    // An upgrade that was called `fix:` was named for its effect, and shows no habit for upgrades.
    let is_routine = |prefix: &&str| {
        let kind = parts(prefix).0.to_ascii_lowercase();
        (!is_type(&kind) || intent.types().contains(&kind.as_str()))
            && place(prefix).is_none_or(is_kept_for_it)
    };
    let used = uses.iter().filter(|usage| usage.intent == intent && is_allowed(&usage.prefix));
    let used = used.map(|usage| usage.prefix.as_str()).filter(|prefix| parts(prefix).0 != "feat");
    let mut fitting: Vec<&str> = used.clone().filter(is_named_for_it).collect();
    if fitting.is_empty() {
        fitting = used.filter(is_routine).collect();
    }
    let is_dev = intent == Intent::Dependencies && is_for_development(change);
    let alike = fitting.iter().copied().filter(|prefix| prefix.contains("dev") == is_dev);
    commonest(alike).or(commonest(fitting.iter().copied()))
}

/// Drops the areas of other packages, where the change is in a new one or its paths name an area.
/// Returns whether that was so.
fn keep_related(areas: &mut BTreeSet<String>, uses: &[Usage], change: &Change) -> bool {
    let is_named = |area: &str| places::main_paths(change).any(|path| places::is_named(area, path));
    let is_package =
        |area: &String| places::main_paths(change).any(|path| places::is_named(area, places::package(path)));
    let intent = Intent::of_change(change);
    let related: BTreeSet<&str> = uses
        .iter()
        .filter(|usage| usage.is_near || (Some(usage.intent) == intent && usage.intent.is_anywhere()))
        .filter_map(|usage| place(&usage.prefix))
        .collect();
    let is_new = !uses.iter().any(|usage| usage.is_near);
    let is_placed = is_new || areas.iter().any(is_package);
    let is_for_this = |area: &str| intent == Some(Intent::Dependencies) && names_dependencies(area);
    areas.retain(|area| !is_placed || related.contains(area.as_str()) || is_named(area) || is_for_this(area));
    is_placed
}

/// With a capital, if most of `others` have one.
fn spelt_like(area: &str, others: &[&str]) -> String {
    let mut area = area.to_owned();
    if others.iter().filter(|other| other.starts_with(char::is_uppercase)).count() * 2 > others.len() {
        area[..1].make_ascii_uppercase();
    }
    area
}

/// Where many areas were used only once, the next may well be new, and is then named for a path.
fn with_new_areas(used: &[&str], change: &Change) -> BTreeSet<String> {
    let mut counts: BTreeMap<&str, usize> = BTreeMap::new();
    used.iter().for_each(|area| *counts.entry(area).or_default() += 1);
    let mut areas: BTreeSet<String> = counts.keys().map(|&area| area.to_owned()).collect();
    if used.len() >= YOUNG && counts.values().filter(|&&count| count == 1).count() * 5 > used.len() {
        let is_new = |area: &String| !counts.keys().any(|known| known.eq_ignore_ascii_case(area));
        areas.extend(places::areas(change).into_iter().filter(is_new));
    }
    areas
}

//! Puts one fact, or a few alike, into the words of a subject.

use crate::change::facts::{Cosmetic, Direction, Fact, ItemKind, Shift, switched};
use crate::change::text::{is_one_of, subwords};
use crate::change::{Change, FileChange, split_path};
use crate::message::style::Intent;

/// What a subject says, before it has the repository's style.
pub struct Wording {
    pub intent: Intent,
    /// From the fullest to the shortest. The first that fits and repeats no private value is used.
    pub sentences: Vec<String>,
}

/// More names than these are counted.
const MOST_NAMED: usize = 3;

impl Wording {
    fn new<const N: usize>(intent: Intent, sentences: [String; N]) -> Self {
        Self { intent, sentences: sentences.into() }
    }

    /// Offers each sentence first with the place of the change.
    fn placed(mut self, place: &Option<String>) -> Self {
        if let Some(place) = place {
            self.sentences = self
                .sentences
                .into_iter()
                .flat_map(|sentence| [format!("{sentence} in {place}"), sentence])
                .collect();
        }
        self
    }

    /// `None` unless the facts are of one kind and go one way.
    pub fn of(facts: &[&Fact], change: &Change) -> Option<Self> {
        let files: Vec<&FileChange> =
            change.files.iter().filter(|file| file.facts.iter().any(|fact| facts.contains(&fact))).collect();
        match facts {
            [Fact::Cosmetic(_), ..] => cosmetic(facts, &files),
            [Fact::Version { .. }, ..] => versions(facts),
            [Fact::Item { .. }, ..] => items(facts, &files),
            [Fact::Respelt { .. }, _, ..]
                if facts.iter().all(|fact| matches!(fact, Fact::Respelt { .. })) =>
            {
                Some(Self::new(Intent::Docs, [format!("Fix typos in {}", named(&files)), "Fix typos".into()]))
            }
            [fact] => single(fact, &files),
            _ => several(facts),
        }
    }
}

fn single(fact: &Fact, files: &[&FileChange]) -> Option<Wording> {
    use Intent::*;
    let place = &place(files);
    Some(match fact {
        Fact::Renamed { old, new } => Wording::new(Refactor, [format!("Rename {old} to {new}")])
            .placed(&place.clone().filter(|place| place != old && place != new)),
        Fact::Moved { name, from, to } => {
            let [from, to] = distinct_names([from, to]);
            Wording::new(
                Refactor,
                [format!("Move {name} from {from} to {to}"), format!("Move {name} to {to}")],
            )
        }
        Fact::Helper { shift, name, callers } => {
            let (verb, link) = shift.pick(("Extract", "from"), ("Inline", "into"));
            let full =
                (1..=2).contains(&callers.len()).then(|| format!("{verb} {name} {link} {}", listed(callers)));
            Wording {
                intent: Refactor,
                sentences: full.into_iter().chain([format!("{verb} {name}")]).collect(),
            }
        }
        Fact::Visibility { name, new, .. } if new == "exported" => {
            Wording::new(Refactor, [format!("Export {name}")]).placed(&file_name(files))
        }
        Fact::Visibility { name, new, .. } => Wording::new(Refactor, [format!("Make {name} {new}")])
            .placed(&file_name(files).filter(|file| !file.starts_with(name))),
        Fact::Skip { shift, test } => {
            let verb = shift.pick("Skip", "Re-enable");
            let full = if test.contains(' ') {
                format!("{verb} the \"{test}\" test")
            } else {
                format!("{verb} {test}")
            };
            Wording::new(Test, [full, format!("{verb} a test in {}", named(files))])
        }
        Fact::CommentedOut { shift, name } => {
            Wording::new(Other, [format!("{} {name}", shift.pick("Comment out", "Uncomment"))])
                .placed(&place.clone().filter(|place| place != name))
        }
        Fact::Number { key, values, direction } => {
            let verb = direction.map_or("Change", |way| way.pick("Raise", "Lower"));
            let full = values.iter().flat_map(|[old, new]| {
                [format!("{verb} {key} from {old} to {new}"), format!("{verb} {key} to {new}")]
            });
            let wording =
                Wording { intent: Settings, sentences: full.chain([format!("{verb} {key}")]).collect() };
            wording.placed(
                &place
                    .clone()
                    .filter(|place| subwords(key).count() <= 2 && !key.contains(place) && place.len() > 2),
            )
        }
        Fact::Switch { key, is_on } => {
            let sentence = match switched(key, *is_on) {
                Some((feature, is_on)) => format!("{} {feature}", if is_on { "Enable" } else { "Disable" }),
                None => format!("Set {key} to {is_on}"),
            };
            Wording::new(Settings, [sentence]).placed(&place.clone().filter(|place| !key.contains(place)))
        }
        Fact::Pin { shift: Shift::Added, name, version } => {
            Wording::new(Dependencies, [format!("Pin {name} to {version}"), format!("Pin {name}")])
        }
        Fact::Pin { name, .. } => Wording::new(Dependencies, [format!("Unpin {name}")]),
        Fact::Replaced { old, new, .. } => {
            let [old, new] =
                [old, new].map(|text| if text.contains(' ') { format!("\"{text}\"") } else { text.clone() });
            Wording::new(Other, [format!("Replace {old} with {new}")]).placed(place)
        }
        Fact::Respelt { old, new } => Wording::new(
            Docs,
            [
                format!("Fix typo in {} ({old} -> {new})", named(files)),
                format!("Fix typo ({old} -> {new})"),
                format!("Fix typo in {}", named(files)),
            ],
        ),
        Fact::Translation { language } => {
            let is_new = files.iter().all(|file| file.status == crate::change::Status::Added);
            Wording::new(Other, [format!("{} {language} translation", if is_new { "Add" } else { "Update" })])
        }
        Fact::Item { .. } | Fact::Version { .. } | Fact::Cosmetic(_) => return None,
    })
}

/// Facts that one verb tells, each with its own name.
fn several(facts: &[&Fact]) -> Option<Wording> {
    let parts = |fact: &Fact| {
        Some(match fact {
            Fact::Number { key, direction, .. } => {
                (Intent::Settings, (*direction)?.pick("Raise", "Lower"), key.clone(), String::new())
            }
            Fact::Switch { key, is_on } => {
                let (feature, is_on) = switched(key, *is_on)?;
                (Intent::Settings, if is_on { "Enable" } else { "Disable" }, feature, String::new())
            }
            Fact::Moved { name, from, to } => {
                (Intent::Refactor, "Move", name.clone(), format!(" to {}", distinct_names([from, to])[1]))
            }
            Fact::Visibility { name, new, .. } => (Intent::Refactor, "Make", name.clone(), format!(" {new}")),
            Fact::Skip { shift, test } if !test.contains(' ') => {
                (Intent::Test, shift.pick("Skip", "Re-enable"), test.clone(), String::new())
            }
            Fact::Pin { shift, name, .. } => {
                (Intent::Dependencies, shift.pick("Pin", "Unpin"), name.clone(), String::new())
            }
            Fact::Translation { language } => {
                (Intent::Other, "Update", language.clone(), " translations".into())
            }
            _ => return None,
        })
    };
    let all = facts.iter().map(|fact| parts(fact)).collect::<Option<Vec<_>>>()?;
    let (intent, verb, _, ending) = all.first()?;
    let mut names: Vec<&String> = all.iter().map(|(_, _, name, _)| name).collect();
    names.dedup();
    let is_alike = all.iter().all(|(_, other, _, end)| other == verb && end == ending);
    (is_alike && names.len() <= MOST_NAMED)
        .then(|| Wording::new(*intent, [format!("{verb} {}{ending}", listed(&names))]))
}

fn versions(facts: &[&Fact]) -> Option<Wording> {
    let Fact::Version { old, new, direction, .. } = facts[0] else { return None };
    let (mut names, mut has_own, mut is_one_version) = (Vec::new(), false, true);
    for fact in facts {
        let Fact::Version { name, new: other, direction: way, .. } = fact else { return None };
        (way == direction).then_some(())?;
        has_own |= name.is_none();
        is_one_version &= other == new;
        names.extend(name.as_ref().filter(|name| !names.contains(name)));
    }
    let verb = direction.map_or("Change", |way| way.pick("Bump", "Downgrade"));
    if has_own {
        // The parts of a workspace move with it.
        // A snapshot is above the milestones that are cut from it, but nobody calls those a step down.
        let verb = if *direction == Some(Direction::Up) {
            verb
        } else if old.contains("SNAPSHOT") {
            "Set"
        } else {
            direction.map_or("Set", |_| "Lower")
        };
        return is_one_version.then(|| Wording::new(Intent::Release, [format!("{verb} version to {new}")]));
    }
    let some = listed(&names[..names.len().min(MOST_NAMED)]);
    let family = names[0]
        .split(['/', '-', '.'])
        .next()
        .filter(|family| names.iter().all(|name| name.starts_with(family)));
    let sentences = match names[..] {
        [name] if facts.len() == 1 => {
            vec![format!("{verb} {name} from {old} to {new}"), format!("{verb} {name} to {new}")]
        }
        _ => {
            let ending = if is_one_version { format!(" to {new}") } else { String::new() };
            let named = (names.len() <= MOST_NAMED)
                .then(|| [format!("{verb} {some}{ending}"), format!("{verb} {some}")]);
            let grouped = family.map(|family| format!("{verb} {family} packages{ending}"));
            let counted = [2, 1].into_iter().filter(|shown| names.len() > shown + 1).map(|shown| {
                let first: Vec<&str> = names[..shown].iter().map(|name| name.as_str()).collect();
                format!("{verb} {} and {} other dependencies", first.join(", "), names.len() - shown)
            });
            named.into_iter().flatten().chain(grouped).chain(counted).collect()
        }
    };
    Some(Wording { intent: Intent::Dependencies, sentences })
}

fn items(facts: &[&Fact], files: &[&FileChange]) -> Option<Wording> {
    let Fact::Item { shift, kind, owner, .. } = facts[0] else { return None };
    let (mut names, mut owner) = (Vec::new(), owner.as_ref());
    for fact in facts {
        let Fact::Item { shift: way, kind: other, name, owner: theirs } = fact else { return None };
        (way == shift && other == kind).then_some(())?;
        names.extend(Some(name).filter(|name| !names.contains(name)));
        owner = owner.filter(|owner| theirs.as_ref() == Some(owner));
    }
    let (verb, link) = shift.pick(("Add", "to"), ("Remove", "from"));
    let word = if *kind == ItemKind::Function && owner.is_some() { "method" } else { kind.word() };
    let word = match word.strip_suffix('y') {
        _ if names.len() == 1 => word.to_owned(),
        Some(stem) => format!("{stem}ies"),
        None => format!("{word}{}", if word.ends_with(['s', 'x']) { "es" } else { "s" }),
    };
    let (list, home) = (listed(&names), owner.cloned().unwrap_or_else(|| named(files)));
    let intent = shift.pick(Intent::Feature, Intent::Removal);
    Some(match kind {
        ItemKind::UnusedImport => {
            let named = (names.len() == 1).then(|| format!("{verb} unused {list} import {link} {home}"));
            Wording {
                intent: Intent::Format,
                sentences: named
                    .into_iter()
                    .chain([format!("{verb} {word} {link} {home}"), format!("{verb} {word}")])
                    .collect(),
            }
        }
        _ if names.len() > MOST_NAMED => return None,
        ItemKind::IgnoreRule => {
            let sentence =
                Wording::new(Intent::Other, [format!("{} {list}", shift.pick("Ignore", "Stop ignoring"))]);
            sentence.placed(&file_name(files))
        }
        ItemKind::Dependency => Wording::new(Intent::Dependencies, [format!("{verb} {list} {word}")]),
        ItemKind::Table => Wording::new(intent, [format!("{} {list} {word}", shift.pick("Add", "Drop"))]),
        ItemKind::Index if owner.is_some() => Wording::new(
            intent,
            [format!("{verb} {word} on {list} of {home}"), format!("{verb} {word} on {home}")],
        ),
        ItemKind::Constructor => Wording::new(intent, [format!("{verb} {word} {link} {list}")]),
        ItemKind::Test if list.contains(' ') && names.len() == 1 => {
            Wording::new(Intent::Test, [format!("{verb} test \"{list}\"")])
        }
        ItemKind::Test => Wording::new(Intent::Test, [format!("{verb} {list}")]),
        _ if home.starts_with(&list) => Wording::new(intent, [format!("{verb} {list} {word}")]),
        _ => Wording::new(
            intent,
            [
                format!("{verb} {list} {word} {link} {home}"),
                format!("{verb} {list} {word}"),
                format!("{verb} {list}"),
            ],
        ),
    })
}

fn cosmetic(facts: &[&Fact], files: &[&FileChange]) -> Option<Wording> {
    let kinds = facts.iter().map(|fact| if let Fact::Cosmetic(kind) = fact { Some(*kind) } else { None });
    let kinds = kinds.collect::<Option<Vec<Cosmetic>>>()?;
    let sentence = |files: &str| match kinds[..] {
        [Cosmetic::LineEndings { to_crlf }] => {
            format!("Convert {files} line endings to {}", if to_crlf { "CRLF" } else { "LF" })
        }
        [Cosmetic::ByteOrderMark(shift)] => {
            format!("{} {files}", shift.pick("Add byte order mark to", "Remove byte order mark from"))
        }
        [Cosmetic::FinalNewline(shift)] => {
            format!("{} {files}", shift.pick("Add final newline to", "Remove final newline from"))
        }
        [Cosmetic::TrailingSpace(shift)] => {
            format!("{} trailing whitespace in {files}", shift.pick("Add", "Remove"))
        }
        [Cosmetic::BlankLines(shift)] => format!("{} blank lines in {files}", shift.pick("Add", "Remove")),
        [Cosmetic::Indentation] => format!("Reindent {files}"),
        [Cosmetic::ImportOrder] => format!("Reorder imports in {files}"),
        [Cosmetic::NotebookOutputs { are_cleared: true }] => format!("Clear outputs of {files}"),
        [Cosmetic::NotebookOutputs { .. }] => format!("Re-run {files}"),
        _ if kinds.contains(&Cosmetic::Comments) => format!("Update comments in {files}"),
        _ => format!("Reformat {files}"),
    };
    let intent = if kinds.contains(&Cosmetic::Comments) { Intent::Docs } else { Intent::Format };
    let within = place(files).filter(|place| {
        !files[0].path.ends_with(place) && matches!(kinds[..], [Cosmetic::Formatting | Cosmetic::Indentation])
    });
    let within = within.map_or(named(files), |definition| format!("{definition} in {}", named(files)));
    Some(Wording::new(
        intent,
        [
            sentence(&within),
            sentence(&named(files)),
            sentence(if files.len() == 1 { "a file" } else { "files" }),
        ],
    ))
}

/// The one definition of a program that all hunks are in, or else the one file.
pub fn place(files: &[&FileChange]) -> Option<String> {
    let [file] = files else { return None };
    let definition = file.hunks.first().map(|hunk| &hunk.definition);
    let is_shared = |name: &&String| {
        name.len() > 3
            && file.hunks.iter().all(|hunk| hunk.definition == **name && !hunk.is_definition_distant)
    };
    definition.filter(|_| file.file_type().is_code()).filter(is_shared).cloned().or_else(|| file_name(files))
}

fn file_name(files: &[&FileChange]) -> Option<String> {
    (files.len() == 1).then(|| named(files))
}

/// One or two files by their names, and more by their folder.
pub fn named(files: &[&FileChange]) -> String {
    let mut names: Vec<&str> = files.iter().map(|file| telling_name(&file.path)).collect();
    names.dedup();
    let folder = files.first().map_or("", |file| split_path(&file.path).0);
    let mut shared = std::iter::successors(Some(folder), |folder| Some(split_path(folder).0))
        .take_while(|folder| !folder.is_empty());
    match shared.find(|folder| files.iter().all(|file| file.path.starts_with(&format!("{folder}/")))) {
        _ if names.len() <= 2 => listed(&names),
        Some(folder) => format!("{} files", split_path(folder).1),
        None => "several files".to_owned(),
    }
}

/// A file's name, with its folder where many files have that name.
pub fn telling_name(path: &str) -> &str {
    let (folder, name) = split_path(path);
    let is_common =
        is_one_of(name.split('.').next().unwrap_or(name), "index main mod lib page route __init__ readme");
    if is_common { &path[folder.rfind('/').map_or(0, |slash| slash + 1)..] } else { name }
}

/// Two files by their names, or by their paths where the names are the same.
fn distinct_names(paths: [&String; 2]) -> [&str; 2] {
    let names = paths.map(|path| split_path(path).1);
    if names[0] == names[1] { paths.map(String::as_str) } else { names }
}

fn listed(names: &[impl AsRef<str>]) -> String {
    let names: Vec<&str> = names.iter().map(AsRef::as_ref).collect();
    match names.split_last() {
        Some((last, others @ [_, ..])) => format!("{} and {last}", others.join(", ")),
        _ => names.concat(),
    }
}

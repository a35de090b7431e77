//! Subjects for new versions of the project or of its dependencies.

use super::names::listed;
use super::{MOST_NAMED, Wording};
use crate::change::facts::{Direction, Fact};
use crate::message::style::Intent;

pub fn wording(facts: &[&Fact]) -> Option<Wording> {
    let Fact::Version { old, new, direction, .. } = facts[0] else { return None };
    let (mut names, mut has_own, mut is_one_version) = (Vec::new(), false, true);
    for fact in facts {
        let Fact::Version { name, new: other, direction: way, .. } = fact else { return None };
        if way != direction {
            return None;
        }
        is_one_version &= other == new;
        match name.as_deref() {
            None => has_own = true,
            Some(name) if !names.contains(&name) => names.push(name),
            Some(_) => {}
        }
    }
    if has_own {
        // Dependencies that move to the same version are the project's own packages.
        let sentence = format!("{} version to {new}", release_verb(old, *direction));
        return is_one_version.then(|| Wording::new(Intent::Release, [sentence]));
    }
    let verb = direction.map_or("Change", |way| way.pick("Bump", "Downgrade"));
    let sentences = match names[..] {
        [name] if facts.len() == 1 => {
            vec![format!("{verb} {name} from {old} to {new}"), format!("{verb} {name} to {new}")]
        }
        _ if is_one_version => of_several(verb, &names, &format!(" to {new}")),
        _ => of_several(verb, &names, ""),
    };
    Some(Wording { intent: Intent::Dependencies, sentences })
}

fn release_verb(old: &str, direction: Option<Direction>) -> &'static str {
    match direction {
        Some(Direction::Up) => "Bump",
        // `2.0-M1` sorts below the `2.0-SNAPSHOT` that it is cut from, but nobody calls that a step down.
        Some(Direction::Down) if !old.contains("SNAPSHOT") => "Lower",
        _ => "Set",
    }
}

/// Names the dependencies, then groups them by a shared first part, then counts them.
fn of_several(verb: &str, names: &[&str], ending: &str) -> Vec<String> {
    let mut sentences = Vec::new();
    if names.len() <= MOST_NAMED {
        let list = listed(names);
        sentences.extend([format!("{verb} {list}{ending}"), format!("{verb} {list}")]);
    }
    if let Some(family) = names[0].split(['/', '-', '.']).next()
        && names.iter().all(|name| name.starts_with(family))
    {
        sentences.push(format!("{verb} {family} packages{ending}"));
    }
    for shown in [2, 1] {
        if names.len() > shown + 1 {
            let (first, others) = (names[..shown].join(", "), names.len() - shown);
            sentences.push(format!("{verb} {first} and {others} other dependencies"));
        }
    }
    sentences
}

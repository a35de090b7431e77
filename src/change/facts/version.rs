//! Orders versions. SemVer, PEP 440, Maven, RubyGems, NuGet and Go agree on all that is used here.

use super::fact::Direction;
use crate::change::text::regex;

/// The stage of a plain number. Stages before a release, such as "beta", are below it.
const RELEASE: i8 = 0;

/// `None` where the two cannot be ordered, as with a branch, a hash or another variant of an image.
pub fn direction(old: &str, new: &str) -> Option<Direction> {
    let ((mut old, old_variant), (mut new, new_variant)) = (parts(old)?, parts(new)?);
    let length = old.len().max(new.len());
    old.resize(length, (RELEASE, 0));
    new.resize(length, (RELEASE, 0));
    // `3.12-slim` is neither above nor below `3.12-alpine`.
    Direction::between(&old, &new)
        .filter(|_| old_variant == new_variant || old[0..length.min(3)] != new[0..length.min(3)])
}

/// A requirement without its operator: `1.2` for `^1.2`. A range stays as it is.
pub fn bare(requirement: &str) -> &str {
    let bare = requirement.trim_start_matches(['^', '~', '=', '>', ' ']);
    if bare.contains([',', ' ', '|', '<']) { requirement } else { bare }
}

/// Each stage with its number, and the words that are no stage.
fn parts(version: &str) -> Option<(Vec<(i8, u64)>, String)> {
    let version = bare(version).trim_start_matches(['v', 'V']).split('+').next()?.to_ascii_lowercase();
    let is_hash =
        version.len() >= 7 && !version.contains(['.', '-']) && version.contains(char::is_alphabetic);
    if !version.starts_with(|c: char| c.is_ascii_digit()) || version.contains([',', ' ', '|']) || is_hash {
        return None;
    }
    let (mut parts, mut variant) = (Vec::new(), String::new());
    for found in regex!(r"\d+|[a-z]+").find_iter(version.as_bytes()) {
        let stage = match &version[found.range()] {
            "dev" => -6,
            "a" | "alpha" | "canary" | "next" => -5,
            "b" | "beta" => -4,
            "m" | "milestone" | "pre" | "preview" => -3,
            "rc" | "cr" => -2,
            "snapshot" => -1,
            "final" | "ga" | "release" | "x" => continue,
            "post" | "sp" => 1,
            text => {
                match text.parse() {
                    Ok(number) => parts.push((RELEASE, number)),
                    Err(_) => variant += text,
                }
                continue;
            }
        };
        // 1.0rc1 and 1.0.0-rc2 must have their stages in the same place.
        parts.resize(parts.len().max(4), (RELEASE, 0));
        parts.push((stage, 0));
    }
    Some((parts, variant))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn versions_rise_in_their_ecosystems_order() {
        let rising = [
            "0.9",
            "1.0.dev1",
            "1.0a1",
            "1.0.0-beta.2",
            "1.0.0-M1",
            "1.0rc1",
            "1.0-SNAPSHOT",
            "^1.0.0",
            "1.0.post1",
            "v1.9",
            "~> 1.10",
        ];
        for (at, old) in rising.iter().enumerate() {
            for new in &rising[at + 1..] {
                assert_eq!(
                    [direction(old, new), direction(new, old)],
                    [Some(Direction::Up), Some(Direction::Down)],
                    "{old} {new}"
                );
            }
        }
        for (old, new) in
            [("1.0", "1.0.0"), ("main", "1.0"), ("3.12-slim", "3.12-alpine"), ("1a2b3c4d", "9f8e7d6c")]
        {
            assert_eq!(direction(old, new), None, "{old} {new}");
        }
    }
}

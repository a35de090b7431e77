//! Reads dependencies and the project's own version from the changed lines of manifests.

use regex::bytes::Regex;

use super::fact::{Fact, ItemKind, Shift};
use super::file::{File, NEW, OLD};
use super::source::Source;
use super::syntax::{Family, Syntax};
use super::version;
use crate::change::split_path;
use crate::change::text::{cut, regex, subwords};

/// A line that names a dependency or a version.
#[derive(Clone, Debug)]
pub struct Requirement<'a> {
    /// `None` for the project itself.
    name: Option<String>,
    /// With any operator. Empty if none is asked for.
    version: &'a str,
    /// Whether the line declares the dependency, and does not only hold its version.
    declares: bool,
    line: usize,
}

pub fn find(file: &mut File) {
    let [mut old, new] = [OLD, NEW].map(|side| {
        let lines = file.open[side].iter();
        lines.filter_map(|&line| requirement(&file.sides[side], &file.syntax, line)).collect::<Vec<_>>()
    });
    let mut added = Vec::new();
    for after in new {
        match old.iter().position(|before| before.name == after.name && before.declares == after.declares) {
            Some(at) => compare(file, [old.remove(at), after]),
            None => added.push(after),
        }
    }
    // A new step or service is more than the action or image that it uses.
    let lists_packages = file.syntax.family != Family::Shell
        && (!file.syntax.is("yml yaml") || file.syntax.name == "pubspec.yaml");
    for (side, requirements) in [old, added].into_iter().enumerate() {
        for Requirement { name, line, .. } in
            requirements.into_iter().filter(|one| one.declares && lists_packages)
        {
            // A second mention is no new dependency.
            let Some(name) = name.filter(|name| !mentions(file.sides[1 - side].text, name)) else { continue };
            // The other lines of a Maven dependency go with its name.
            let lines = &file.sides[side].lines;
            let is_part = |at: &usize| {
                regex!(r"^\s*</?(?:dependency|groupId|version|scope|optional)>")
                    .is_match(lines[*at].as_bytes())
            };
            let block: Vec<usize> =
                (line.saturating_sub(3)..lines.len().min(line + 6)).filter(is_part).collect();
            file.close(side, block.into_iter().chain([line]));
            if !is_indirect(file.sides[side].lines[line]) {
                file.note(Fact::Item {
                    shift: Shift::OF_SIDE[side],
                    kind: ItemKind::Dependency,
                    name,
                    owner: None,
                });
            }
        }
    }
    if file.facts.iter().any(|fact| matches!(fact, Fact::Version { .. })) {
        // A checksum changes with its version.
        let checksum = regex!(r"(?i)sha-?\d+|checksum|integrity|--hash=|^\s*# via|^\s*#   ");
        for side in [OLD, NEW] {
            let lines = &file.sides[side].lines;
            file.open[side].retain(|&line| !checksum.is_match(lines[line].as_bytes()));
        }
    }
}

fn mentions(text: &str, name: &str) -> bool {
    let is_name = |c: char| c.is_alphanumeric() || "_-".contains(c);
    text.match_indices(name)
        .any(|(at, _)| !text[..at].ends_with(is_name) && !text[at + name.len()..].starts_with(is_name))
}

fn is_indirect(line: &str) -> bool {
    line.ends_with("// indirect")
}

fn compare(file: &mut File, [old, new]: [Requirement; 2]) {
    let pair = [old.line, new.line];
    let texts = file.texts(pair);
    let rest = |text: &str, version: &str| {
        let text = text.replacen(version, "", 1);
        let words = subwords(&text).filter(|word| word.len() < 40 && !["indirect", "version"].contains(word));
        words.map(str::to_owned).collect::<Vec<_>>()
    };
    if rest(texts[OLD], old.version) == rest(texts[NEW], new.version) {
        file.close_pair(pair);
    }
    if old.version == new.version || is_indirect(texts[NEW]) {
        return;
    }
    // Cargo reads a bare version as a range.
    let is_exact = |version: &str| {
        version.starts_with('=')
            || (version.starts_with(|c: char| c.is_ascii_digit() || c == 'v')
                && file.syntax.name != "cargo.toml")
    };
    let [before, after] = [old.version, new.version].map(|version| version::bare(version).to_owned());
    file.note(match new.name {
        Some(name) if is_exact(old.version) != is_exact(new.version) => {
            let shift = Shift::of(is_exact(new.version));
            Fact::Pin { shift, name, version: shift.pick(after, before) }
        }
        name if before == after => {
            Fact::Version { name, old: old.version.into(), new: new.version.into(), direction: None }
        }
        name => {
            Fact::Version { name, direction: version::direction(&before, &after), old: before, new: after }
        }
    });
}

/// The first two groups of a match, as text. A group that took no part is empty.
fn groups<'a>(pattern: &Regex, text: &'a str) -> Option<(&'a str, &'a str)> {
    let found = pattern.captures(text.as_bytes())?;
    let group = |at: usize| found.get(at).map_or(Some(""), |group| text.get(group.range()));
    Some((group(1)?, group(2)?))
}

pub fn requirement<'a>(source: &Source<'a>, syntax: &Syntax, line: usize) -> Option<Requirement<'a>> {
    let text = cut(source.lines[line].trim(), 300);
    if syntax.family == Family::Prose || source.is_comment(line) {
        return None;
    }
    let declared = declaration(source, syntax, line, text).map(|(name, version)| {
        let name = name.strip_prefix("github.com/").unwrap_or(name);
        Requirement { name: Some(name.to_owned()), version: version.trim(), declares: true, line }
    });
    declared.or_else(|| {
        let (name, version) = versioned(source, syntax, line, text)?;
        Some(Requirement { name, version, declares: false, line })
    })
}

/// A dependency's name and version, in the way of its manifest.
fn declaration<'a>(
    source: &Source<'a>,
    syntax: &Syntax,
    line: usize,
    text: &'a str,
) -> Option<(&'a str, &'a str)> {
    let is_under = |pattern: &Regex| {
        source.parents(line).next().is_some_and(|parent| pattern.is_match(parent.as_bytes()))
    };
    let is_listed = || {
        is_under(regex!(
            r#"(?i)(?:dependencies|packages|require(?:-dev)?|overrides|resolutions|catalog)["\]]*\s*(?::\s*\{?)?$"#
        ))
    };
    let python = || {
        groups(
            regex!(
                r#"^["']?([A-Za-z][\w.-]*)(?:\[[^\]]*\])?\s*((?:[=~<>!]=|[<>])[^;#"'\\]*)?(?:[;#"'\\]|$)"#
            ),
            text,
        )
    };
    let image = || {
        groups(
            regex!(
                r#"^(?:FROM(?: --\S+)?|(?:- )?image:)\s+["']?(?:[\w.-]+\.\w+/)?([\w./-]+)(?::([\w.-]+))?"#
            ),
            text,
        )
    };
    match syntax.extension.as_str() {
        "json" if is_listed() => groups(regex!(r#"^"([^"]+)":\s*"([~^<>=v*\d][^"]*|latest)""#), text),
        "toml" | "pipfile" if is_listed() || is_under(regex!(r"^\[versions\]")) => {
            groups(regex!(r#"^"?([\w.-]+)"?\s*=\s*(?:\{.*?\bversion\s*=\s*)?"([~^<>=*\d][^"]*)""#), text)
        }
        "toml" | "cfg" | "ini" | "py"
            if is_under(regex!(r"(?i)(?:dependencies|require\w*|deps)\b.*[=\[]$")) =>
        {
            python()
        }
        "toml" if text.starts_with('"') => python().filter(|(_, version)| !version.is_empty()),
        "txt" | "in" | "pip" if syntax.family == Family::Settings => python(),
        "mod" => groups(regex!(r"^(?:require )?([\w-]+\.[\w./~-]+) (v\d\S*)"), text),
        "xml"
            if is_under(regex!("<dependency>"))
                || syntax.name == "pom.xml"
                    && source.lines[line.saturating_sub(2)..line].concat().contains("<dependency>") =>
        {
            groups(regex!(r"^<artifactId>([^<]+)"), text)
        }
        "csproj" | "props" | "config" | "targets" => groups(
            regex!(r#"(?i)^<Package\w* (?:Include|Update|id)="([^"]+)"(?:.*?Version="([^"]+)")?"#),
            text,
        ),
        "gradle" | "kts" | "toml" => {
            groups(regex!(r#"["'][\w-]+(?:\.[\w-]+)*:([\w.-]+):(\d[\w.+-]*)["']"#), text).or_else(|| {
                groups(regex!(r#"^(?:id|kotlin)[ (]+["']([\w.-]+)["']\)? version ["']([^"']+)"#), text)
            })
        }
        "gemfile" | "gemspec" | "podfile" => groups(
            regex!(r#"^(?:gem|pod|\w+\.add_\w*dependency)[ (]+["']([^"']+)["'](?:,\s*["']([^"']+))?"#),
            text,
        ),
        "exs" => groups(regex!(r#"^\{:(\w+), "([~>=\d][^"]*)""#), text),
        "yml" | "yaml" if is_listed() => {
            groups(regex!(r#"^["']?([\w@/.-]+)["']?: ["']?([~^>=\d][^"'#]*)"#), text)
                .filter(|(name, _)| *name != "version")
        }
        "yml" | "yaml" => {
            groups(regex!(r#"^(?:- )?uses: ["']?([\w./-]+)@(?:[0-9a-f]{40} +# *)?([\w.-]+)"#), text)
                .or_else(image)
        }
        _ if syntax.family == Family::Shell => image(),
        _ => None,
    }
}

/// A version under a key, and whose it is.
fn versioned<'a>(
    source: &Source<'a>,
    syntax: &Syntax,
    line: usize,
    text: &'a str,
) -> Option<(Option<String>, &'a str)> {
    let tool = match syntax.name.as_str() {
        ".nvmrc" => Some(("node", text)),
        ".tool-versions" => text.split_once(' '),
        "go.mod" => text.split_once(' ').filter(|(key, _)| ["go", "toolchain"].contains(key)),
        "version" | "version.txt" => return Some((None, text)).filter(|_| source.lines.len() == 1),
        name if name.ends_with("-wrapper.properties") => {
            groups(regex!(r"(gradle|maven)-(\d[\w.-]*?)-(?:bin|all)\.zip"), text)
        }
        name => name.strip_prefix('.').and_then(|name| name.strip_suffix("-version")).map(|_| ("", text)),
    };
    if let Some((tool, version)) = tool {
        let named = || syntax.name[1..].trim_end_matches("-version");
        return Some((Some(if tool.is_empty() { named() } else { tool }.to_owned()), version));
    }
    let lower = text.to_ascii_lowercase();
    if !["version", "rev:", "tag:"].iter().any(|word| lower.contains(word)) {
        return None;
    }
    let (key, version) = groups(
        regex!(
            r#"(?i)([\w.-]*version[\w.-]*|^rev|^tag)["']?(?:\s*:\s*[&\w]+ =|\s*(?:[:?]?=|[:>]|\s))\s*["']?([~^>= ]*v?\d[\w.+-]*)["']?(?:[;,]|</.*|\.freeze|\s+(?:#|//).*)?$"#
        ),
        text,
    )?;
    let is_filler = |word: &&str| {
        [
            "version",
            "versions",
            "name",
            "string",
            "current",
            "app",
            "package",
            "ext",
            "rev",
            "tag",
            "marketing",
        ]
        .contains(&word.to_ascii_lowercase().as_str())
    };
    let words: Vec<&str> = subwords(key).filter(|word| !is_filler(word)).collect();
    // A whole number is mostly a counter, such as that of a schema or a build.
    let is_counter =
        !version.contains(['.', 'v']) && !key.ends_with("-version") && !key.ends_with(".version");
    if is_counter || crate::change::secret::names_secret(key) {
        return None;
    }
    if !words.is_empty() {
        // `LangVersion` is one name, while `NODE_VERSION` and `junit.version` name another.
        let is_one_name = !key.contains(['.', '_', '-']) && key.starts_with(char::is_uppercase);
        return Some((
            Some(if is_one_name { key.to_owned() } else { words.join("-").to_ascii_lowercase() }),
            version,
        ));
    }
    let sibling = |pattern: &Regex| {
        let above = source.lines[line.saturating_sub(3)..line].iter().rev();
        above
            .into_iter()
            .find_map(|line| groups(pattern, line.trim()))
            .map(|(name, _)| split_path(name.trim_end_matches(".git")).1.to_owned())
    };
    let parent = source.parents(line).next().unwrap_or_default();
    let is_borrowed = |line: &&str| {
        ["<dependency>", "<plugin>", "<parent>", "<path>", "<extension>"].contains(&line.trim())
    };
    let name = match syntax.extension.as_str() {
        "xml" if source.lines[line.saturating_sub(4)..line].iter().any(is_borrowed) => {
            Some(sibling(regex!(r"<artifactId>([^<]+)"))?)
        }
        "yml" | "yaml" if !parent.is_empty() => {
            Some(sibling(regex!(r#"^(?:- )?(?:repo|name|repository|chart): ["']?([^\s"']+)["']?$"#))?)
        }
        "toml" if parent.contains("dependencies.") => {
            parent.trim_end_matches(']').rsplit('.').next().map(str::to_owned)
        }
        "json" | "tf" if parent.len() > 1 => Some(subwords(parent).next()?.to_owned()),
        "yml" | "yaml" if syntax.name.contains("compose") => return None,
        _ => None,
    };
    Some((name, version))
}

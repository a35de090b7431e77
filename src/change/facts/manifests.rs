//! Reads the dependency or the version that one line of a manifest names.

use regex::bytes::Regex;

use super::source::Source;
use super::syntax::{Family, Syntax};
use crate::change::secret::names_secret;
use crate::change::split_path;
use crate::change::text::{cut, is_one_of, regex, subwords};

/// A line that names a dependency or a version.
#[derive(Clone, Debug)]
pub struct Requirement<'a> {
    /// `None` for the project itself.
    pub name: Option<String>,
    /// With any operator. Empty if none is asked for.
    pub version: &'a str,
    /// Whether the line declares the dependency, and does not only hold its version.
    pub declares: bool,
    pub line: usize,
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

/// A dependency's name and version, as this kind of manifest writes them.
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

/// A version, and what it is the version of. No name means the project itself.
type Versioned<'a> = (Option<String>, &'a str);

/// A line that gives a version without declaring a dependency.
fn versioned<'a>(source: &Source<'a>, syntax: &Syntax, line: usize, text: &'a str) -> Option<Versioned<'a>> {
    if matches!(syntax.name.as_str(), "version" | "version.txt") {
        return (source.lines.len() == 1).then_some((None, text));
    }
    tool_version(syntax, text).or_else(|| keyed_version(source, syntax, line, text))
}

/// A line of a file that pins a tool, such as `.nvmrc` or `.python-version`.
fn tool_version<'a>(syntax: &Syntax, text: &'a str) -> Option<Versioned<'a>> {
    let (tool, version) = match syntax.name.as_str() {
        ".nvmrc" => ("node", text),
        ".tool-versions" => text.split_once(' ')?,
        "go.mod" => text.split_once(' ').filter(|(key, _)| ["go", "toolchain"].contains(key))?,
        name if name.ends_with("-wrapper.properties") => {
            groups(regex!(r"(gradle|maven)-(\d[\w.-]*?)-(?:bin|all)\.zip"), text)?
        }
        name => (name.strip_prefix('.')?.strip_suffix("-version")?.trim_end_matches("-version"), text),
    };
    Some((Some(tool.to_owned()), version))
}

/// A version under a key such as `version`, `NODE_VERSION` or `rev`.
fn keyed_version<'a>(
    source: &Source<'a>,
    syntax: &Syntax,
    line: usize,
    text: &'a str,
) -> Option<Versioned<'a>> {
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
    const FILLERS: &str = "version versions name string current app package ext rev tag marketing";
    let words: Vec<&str> = subwords(key).filter(|word| !is_one_of(word, FILLERS)).collect();
    // A whole number is mostly a counter, such as that of a schema or a build.
    let is_counter =
        !version.contains(['.', 'v']) && !key.ends_with("-version") && !key.ends_with(".version");
    if is_counter || names_secret(key) {
        return None;
    }
    if !words.is_empty() {
        // `LangVersion` is one name, while `NODE_VERSION` and `junit.version` name another.
        let is_one_name = (!key.contains(['.', '_', '-']) && key.starts_with(char::is_uppercase))
            || words.iter().all(|word| is_one_of(word, "default min max minimum latest required target"));
        return Some((
            Some(if is_one_name { key.to_owned() } else { words.join("-").to_ascii_lowercase() }),
            version,
        ));
    }
    // The key names nothing, so the lines above tell whose version it is.
    let sibling = |pattern: &Regex| {
        source.lines[line.saturating_sub(3)..line]
            .iter()
            .rev()
            .find_map(|line| groups(pattern, line.trim()))
            .map(|(name, _)| split_path(name.trim_end_matches(".git")).1.to_owned())
    };
    let parent = source.parents(line).next().unwrap_or_default();
    let opens_other_artifact = |line: &&str| {
        ["<dependency>", "<plugin>", "<parent>", "<path>", "<extension>"].contains(&line.trim())
    };
    let name = match syntax.extension.as_str() {
        "xml" if source.lines[line.saturating_sub(4)..line].iter().any(opens_other_artifact) => {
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

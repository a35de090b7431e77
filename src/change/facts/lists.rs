//! Facts of files that are lists of statements: ignore rules, migrations and translations.

use super::fact::{Fact, ItemKind, Shift};
use super::file::{File, NEW, OLD, opposite};
use super::syntax::Family;
use crate::change::text::{is_one_of, lossy, regex};

/// Each code is followed by its language's name.
const LANGUAGES: &str = "ar Arabic bg Bulgarian bn Bengali ca Catalan cs Czech da Danish de German el Greek eo Esperanto \
    es Spanish et Estonian eu Basque fa Persian fi Finnish fr French gl Galician he Hebrew hi Hindi hr Croatian hu Hungarian \
    id Indonesian it Italian ja Japanese ko Korean lt Lithuanian lv Latvian nb Norwegian nl Dutch pl Polish pt Portuguese \
    ro Romanian ru Russian sk Slovak sl Slovenian sr Serbian sv Swedish ta Tamil th Thai tr Turkish uk Ukrainian \
    vi Vietnamese zh Chinese";

pub fn find(file: &mut File) {
    if file.syntax.family == Family::Patterns {
        ignore_rules(file);
    } else if let Some(language) = translated_into(file) {
        file.settle(Fact::Translation { language });
    } else if file.open[OLD].is_empty() && (file.syntax.is("sql") || file.path.contains("migrat")) {
        migration(file);
    }
}

fn ignore_rules(file: &mut File) {
    for side in [OLD, NEW] {
        for line in file.open[side].clone() {
            let rule = file.sides[side].lines[line].trim();
            let is_kept = file.sides[opposite(side)].lines.iter().any(|other| other.trim() == rule);
            if !is_kept && !file.sides[side].is_comment(line) {
                // Adding an exception such as `!a` stops ignoring `a`.
                let shift = Shift::of((side == NEW) != rule.starts_with('!'));
                let name = rule.trim_start_matches(['!', '/']).to_owned();
                file.note(Fact::item(shift, ItemKind::IgnoreRule, name));
            }
            file.close(side, [line]);
        }
    }
}

/// The language of a file that holds translated strings.
fn translated_into(file: &File) -> Option<String> {
    let place = || {
        regex!(concat!(
            r"(?i)(?:^|/)(?:locales?|i18n|l10n|lang|languages?|translations?",
            r"|values-\w+(?:-\w+)?|messages_\w+\.\w+$)(?:/|$)"
        ))
    };
    let is_catalogue = file.syntax.is("po xlf xliff arb strings ftl")
        || (file.syntax.is("json yml yaml xml properties resx php ts js toml ini")
            && place().is_match(file.path.as_bytes()));
    if !is_catalogue {
        return None;
    }
    let names: Vec<&str> = LANGUAGES.split_whitespace().collect();
    let stem = file.path.rsplit_once('.')?.0;
    // A language's code is in lower case, so the region in `pt-BR` or `de-CH` is never taken for one.
    let codes = stem.rsplit(['/', '.', '_', '-']).take(6);
    let language = codes.clone().find_map(|code| names.chunks(2).find(|pair| pair[0] == code))?[1];
    let has =
        |regions: &str| codes.clone().any(|code| is_one_of(code.strip_prefix('r').unwrap_or(code), regions));
    let variant = match language {
        "Chinese" if has("hant tw hk") => "Traditional ",
        "Chinese" if has("hans cn") => "Simplified ",
        "Portuguese" if has("br") => "Brazilian ",
        _ => "",
    };
    Some(format!("{variant}{language}"))
}

/// What new statements in SQL or in a Rails migration do to the schema.
fn migration(file: &mut File) {
    let source = &file.sides[NEW];
    let undoes = regex!(r"(?i)^\s*(?:--.*\bdown\b|def (?:self\.)?down)");
    let lines =
        file.open[NEW].iter().copied().take_while(|&line| !undoes.is_match(source.lines[line].as_bytes()));
    let lines: Vec<&str> =
        lines.filter(|&line| !source.is_comment(line)).map(|line| source.lines[line].trim()).collect();
    if file.syntax.name.contains("down.sql") {
        return file.open[NEW].clear();
    }
    let text = lines.join(if file.syntax.is("sql") { " " } else { ";" }).replace(['"', '`'], "");
    let statements = text.split(';').map(str::trim).filter(|statement| !statement.is_empty());
    // Statements that only surround the changes to the schema.
    let frame = regex!(r"(?i)^(?:begin|commit|end$|class |def |t\.|disable_ddl)");
    let facts: Vec<Option<Fact>> =
        statements.filter(|text| !frame.is_match(text.as_bytes())).map(statement).collect();
    if !facts.is_empty() && facts.iter().all(Option::is_some) {
        file.open[NEW].clear();
    }
    facts.into_iter().flatten().for_each(|fact| file.note(fact));
}

fn statement(text: &str) -> Option<Fact> {
    let patterns = [
        (
            ItemKind::Table,
            regex!(
                r"(?i)^(?<verb>create|drop)[ _]table[ (:']+(?:if (?:not )?exists )?(?:\w+\.)?(?<name>\w+)"
            ),
        ),
        (
            ItemKind::Index,
            regex!(
                r"(?i)^(?<verb>create) (?:unique )?index .*?\bon (?:\w+\.)?(?<owner>\w+)[^(]*\((?<name>[\w, ]+)"
            ),
        ),
        (ItemKind::Index, regex!(r"(?i)^(?<verb>drop) index (?:concurrently )?(?:if exists )?(?<name>\w+)")),
        (ItemKind::Index, regex!(r"^(?<verb>add|remove)_index[ (:]+(?<owner>\w+), :(?<name>\w+)")),
        (ItemKind::Column, regex!(r"^(?<verb>add|remove)_column[ (:]+(?<owner>\w+), :(?<name>\w+)")),
        (
            ItemKind::Column,
            regex!(
                r"(?i)^alter table (?:\w+\.)?(?<owner>\w+)\s+(?<verb>add|drop) (?:column )?(?:if (?:not )?exists )?(?<name>\w+)(?:[^,]|,\s*\d)*$"
            ),
        ),
    ];
    let (kind, found) =
        patterns.iter().find_map(|(kind, pattern)| Some((*kind, pattern.captures(text.as_bytes())?)))?;
    let name = lossy(&found["name"]);
    // The verb is "create" or "add", or else "drop" or "remove".
    let shift = Shift::of(b"cCaA".contains(&found["verb"][0]));
    let owner = found.name("owner").map(|owner| lossy(owner.as_bytes()));
    (!is_one_of(&name, "constraint primary foreign unique index key check")).then_some(Fact::Item {
        shift,
        kind,
        name,
        owner,
    })
}

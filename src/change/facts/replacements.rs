//! Finds words that were replaced by others: renames, respellings, and one edit made in many places.

use rustc_hash::FxHashMap;

use super::credential;
use super::fact::Fact;
use super::file::{File, NEW, OLD, opposite};
use super::outline::Definition;
use super::source::{Class, Token, split};
use super::syntax::Family;
use crate::change::secret::redact_line;
use crate::change::text::{common_ends, has_name, is_near_spelling, is_one_of};

/// The most tokens and bytes in either side of a replacement.
const MOST_TOKENS: usize = 7;
const MOST_BYTES: usize = 48;
/// How many tokens of a line are compared.
const LINE_TOKENS: usize = 300;
/// How far below a function's name its parameters may stand.
const SIGNATURE_LINES: usize = 8;

/// One place where `texts[OLD]` became `texts[NEW]`.
#[derive(Clone, Copy)]
struct Swap<'a> {
    texts: [&'a str; 2],
    /// Whether it is outside comments and strings.
    is_code: bool,
    /// Whether the line declares the name.
    declares: bool,
}

/// A pair of lines that differ only by swaps.
struct Site<'a> {
    file: usize,
    pair: [usize; 2],
    swaps: Vec<Swap<'a>>,
}

pub fn find(files: &mut [File]) {
    let mut sites = Vec::new();
    for (at, file) in files.iter().enumerate().filter(|(_, file)| file.syntax.family != Family::Table) {
        sites.extend(
            file.pairs()
                .into_iter()
                .filter_map(|pair| Some(Site { file: at, pair, swaps: swaps(file, pair)? })),
        );
    }
    let mut places: FxHashMap<[&str; 2], Vec<Swap>> = FxHashMap::default();
    for swap in sites.iter().flat_map(|site| &site.swaps) {
        places.entry(swap.texts).or_default().push(*swap);
    }
    let is_only = places.len() == 1;
    let facts: FxHashMap<[&str; 2], Fact> =
        places.iter().filter_map(|(&texts, swaps)| Some((texts, judge(files, swaps, is_only)?))).collect();
    for site in &sites {
        let found: Vec<&Fact> = site.swaps.iter().filter_map(|swap| facts.get(&swap.texts)).collect();
        if found.len() == site.swaps.len() {
            files[site.file].close_pair(site.pair);
        }
        found.into_iter().for_each(|fact| files[site.file].note(fact.clone()));
    }
}

/// What all the places of one replacement amount to. One made fewer than three times counts only if it
/// `is_only`: the change has no other replacement.
fn judge(files: &[File], swaps: &[Swap], is_only: bool) -> Option<Fact> {
    let texts = swaps[0].texts;
    let [old, new] = texts.map(str::to_owned);
    let is_code = swaps.iter().any(|swap| swap.is_code);
    if !is_code && is_near_spelling(&old, &new) {
        return Some(Fact::Respelt { old, new });
    }
    // In a rename, the old name is gone from the new side, and the new one was not on the old side.
    let is_exclusive = |side: usize| is_only_on_side(files, side, texts[side]);
    if swaps.iter().any(|swap| swap.declares) && is_exclusive(OLD) && is_exclusive(NEW) {
        return Some(Fact::Renamed { old, new });
    }
    let is_telling = texts.iter().all(|text| !is_one_of(text, "a an the is are to of in"));
    (is_telling && (swaps.len() >= 3 || is_only)).then_some(Fact::Replaced { old, new, places: swaps.len() })
}

/// Whether each file that has `name` on `side` lacks it in the changed code of the other side.
fn is_only_on_side(files: &[File], side: usize, name: &str) -> bool {
    files.iter().filter(|file| has_name(file.sides[side].text, name)).all(|file| {
        let other = &file.sides[opposite(side)];
        !file.changed(opposite(side)).any(|line| has_name(other.lines[line], name) && !other.is_comment(line))
    })
}

/// How one line became another, if only by replacing a few tokens.
fn swaps<'a>(file: &File<'a>, pair: [usize; 2]) -> Option<Vec<Swap<'a>>> {
    let [old, new] = file.texts(pair).map(|line| split(line).take(LINE_TOKENS).collect::<Vec<_>>());
    let swaps = differing_runs(&old, &new).into_iter().map(|run| swap(file, pair, run));
    swaps.collect::<Option<Vec<_>>>().filter(|swaps| !swaps.is_empty())
}

/// The old and the new tokens of each place where two lines differ.
fn differing_runs<'t, 'a>(old: &'t [Token<'a>], new: &'t [Token<'a>]) -> Vec<[&'t [Token<'a>]; 2]> {
    let lines_up = |(a, b): (&Token, &Token)| a.class == b.class && (a == b || a.class != Class::Mark);
    if old.len() != new.len() || !old.iter().zip(new).all(lines_up) {
        let (head, tail) = common_ends(old, new);
        return vec![[old, new].map(|tokens| &tokens[head..tokens.len() - tail])];
    }
    let differing: Vec<usize> = (0..old.len()).filter(|&at| old[at] != new[at]).collect();
    // Neighbours that change together, as in `a.b` to `c.d`, are one replacement.
    let runs = differing.chunk_by(|&a, &b| b == a + 1 || (b == a + 2 && ".-".contains(old[a + 1].text)));
    runs.map(|run| [old, new].map(|tokens| &tokens[run[0]..=run[run.len() - 1]])).collect()
}

/// `None` if either side is no short name or phrase, or may be a secret.
fn swap<'a>(file: &File<'a>, pair: [usize; 2], run: [&[Token<'a>]; 2]) -> Option<Swap<'a>> {
    let lines = file.texts(pair);
    let texts = [spanned(lines[OLD], run[OLD])?, spanned(lines[NEW], run[NEW])?];
    let is_code = file.syntax.family != Family::Prose && is_outside_text(file, pair[NEW], texts[NEW]);
    let has_unquoted_values = !matches!(file.syntax.family, Family::Code | Family::Prose);
    let may_be_secret = |side: usize| {
        let is_masked = !redact_line(lines[side]).contains(texts[side]);
        let is_value = !is_code || has_unquoted_values || run[side][0].class == Class::Number;
        is_masked || (is_value && credential::is_near(file, side, pair[side]))
    };
    if may_be_secret(OLD) || may_be_secret(NEW) {
        return None;
    }
    let declares_name = |side: usize| run[side].len() == 1 && declares(file, side, pair[side], texts[side]);
    Some(Swap { texts, is_code, declares: is_code && declares_name(OLD) && declares_name(NEW) })
}

/// The text of some tokens, if they are few and read as a name or a phrase.
fn spanned<'a>(line: &'a str, tokens: &[Token<'a>]) -> Option<&'a str> {
    let (first, last) = (tokens.first()?, tokens.last()?);
    let text = &line[first.range_in(line).start..last.range_in(line).end];
    let is_whole = first.class != Class::Mark
        && last.class != Class::Mark
        && !text.contains(['(', ')', '[', ']', '{', '}', '"', '\'', '`', ',', '=']);
    (is_whole && tokens.len() <= MOST_TOKENS && text.len() <= MOST_BYTES).then_some(text)
}

/// Whether `part`, a slice of a new line, starts outside its strings and comments.
fn is_outside_text(file: &File, line: usize, part: &str) -> bool {
    let tokens = file.sides[NEW].tokens(line);
    let around = tokens.iter().find(|token| token.text.as_bytes().as_ptr_range().contains(&part.as_ptr()));
    around.is_some_and(|token| !matches!(token.class, Class::Text | Class::Comment))
}

/// Whether a line declares `name` as a definition, a parameter or a variable.
fn declares(file: &File, side: usize, line: usize, name: &str) -> bool {
    let defines = |one: &Definition| {
        let is_in_signature = (one.lines.start..=one.name_line + SIGNATURE_LINES).contains(&line);
        (one.name_line == line && one.name == name) || (is_in_signature && one.parameters.contains(&name))
    };
    file.sides[side].outline.definitions.iter().any(defines) || declares_variable(file, side, line, name)
}

fn declares_variable(file: &File, side: usize, line: usize, name: &str) -> bool {
    let source = &file.sides[side];
    let follows_keyword =
        |two: &[&str]| two[1] == name && is_one_of(two[0], "let var val const mut def func class struct");
    let after_name = source.lines[line].trim_start().trim_start_matches('$').strip_prefix(name);
    let is_assigned = after_name.is_some_and(|rest| rest.starts_with(" = ") || rest.starts_with(" := "));
    // If the other side has the name too, this line only assigns to it.
    let is_new = || !has_name(file.sides[opposite(side)].text, name);
    file.syntax.family == Family::Code
        && (is_assigned || source.words(line).windows(2).any(follows_keyword))
        && is_new()
}

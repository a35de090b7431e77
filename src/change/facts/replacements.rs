//! Finds words that were replaced by others: renames, respellings, and one edit made in many places.

use rustc_hash::FxHashMap;

use super::credential;
use super::fact::Fact;
use super::file::{File, NEW, OLD};
use super::source::{Class, Token, split};
use super::syntax::Family;
use crate::change::secret::redact;
use crate::change::text::{has_name, is_near_spelling, is_one_of};

/// The most tokens and bytes in either side of a replacement.
const MOST_TOKENS: usize = 7;
const MOST_BYTES: usize = 48;

/// One place where `texts[OLD]` became `texts[NEW]`.
#[derive(Clone, Copy)]
struct Swap<'a> {
    texts: [&'a str; 2],
    /// Whether it is outside comments and strings.
    is_code: bool,
    /// Whether the line brings the name into being.
    declares: bool,
}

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

/// What all the places of one replacement amount to. One made only once counts if there `is_only` that.
fn judge(files: &[File], swaps: &[Swap], is_only: bool) -> Option<Fact> {
    let texts = swaps[0].texts;
    let [old, new] = texts.map(str::to_owned);
    let is_code = swaps.iter().any(|swap| swap.is_code);
    if !is_code && is_near_spelling(&old, &new) {
        return Some(Fact::Respelt { old, new });
    }
    // In a rename, each name is only on its own side of the files that declare it.
    let is_exclusive = |side: usize| {
        let mut declaring = files.iter().filter(|file| has_name(file.sides[side].text, texts[side]));
        declaring.all(|file| {
            !file.changed(1 - side).any(|line| {
                has_name(file.sides[1 - side].lines[line], texts[side])
                    && !file.sides[1 - side].is_comment(line)
            })
        })
    };
    if swaps.iter().any(|swap| swap.declares) && is_exclusive(OLD) && is_exclusive(NEW) {
        return Some(Fact::Renamed { old, new });
    }
    let is_telling = texts.iter().all(|text| !is_one_of(text, "a an the is are to of in"));
    (is_telling && (swaps.len() >= 3 || is_only)).then_some(Fact::Replaced { old, new, places: swaps.len() })
}

/// How one line became another, if only by replacing a few tokens.
fn swaps<'a>(file: &File<'a>, pair: [usize; 2]) -> Option<Vec<Swap<'a>>> {
    let lines = file.texts(pair);
    let [old, new] = lines.map(|line| split(line).take(300).collect::<Vec<_>>());
    let runs: Vec<[&[Token]; 2]> = if old.len() == new.len()
        && old.iter().zip(&new).all(|(a, b)| a.class == b.class && (a == b || a.class != Class::Mark))
    {
        let differing: Vec<usize> = (0..old.len()).filter(|&at| old[at] != new[at]).collect();
        // Neighbours that change together, as in `a.b` to `c.d`, are one replacement.
        let runs = differing.chunk_by(|&a, &b| b == a + 1 || (b == a + 2 && ".-".contains(old[a + 1].text)));
        runs.map(|run| [&old, &new].map(|tokens| &tokens[run[0]..=run[run.len() - 1]])).collect()
    } else {
        let head = old.iter().zip(&new).take_while(|(a, b)| a == b).count();
        let tail = old[head..].iter().rev().zip(new[head..].iter().rev()).take_while(|(a, b)| a == b).count();
        vec![[&old, &new].map(|tokens| &tokens[head..tokens.len() - tail])]
    };
    let swap = |run: &[&[Token<'a>]; 2]| {
        let [before, after] = [OLD, NEW].map(|side| spanned(lines[side], run[side]));
        let texts = [before?, after?];
        let is_code = file.syntax.family != Family::Prose && is_outside_text(file, pair[NEW], texts[NEW]);
        let is_bare_value = file.syntax.family != Family::Code && file.syntax.family != Family::Prose;
        let may_be_secret = [OLD, NEW].iter().any(|&side| {
            !redact(lines[side], "", true).contains(texts[side])
                || ((!is_code || is_bare_value || run[side][0].class == Class::Number)
                    && credential::is_near(file, side, pair[side]))
        });
        let declares = is_code && run.iter().all(|run| run.len() == 1) && declares(file, pair, texts);
        (!may_be_secret).then_some(Swap { texts, is_code, declares })
    };
    runs.iter().map(swap).collect::<Option<Vec<_>>>().filter(|swaps| !swaps.is_empty())
}

/// The text of some tokens, if they are few and read as a name or a phrase.
fn spanned<'a>(line: &'a str, tokens: &[Token<'a>]) -> Option<&'a str> {
    let offset = |token: &Token| token.text.as_ptr() as usize - line.as_ptr() as usize;
    let (first, last) = (tokens.first()?, tokens.last()?);
    let text = &line[offset(first)..offset(last) + last.text.len()];
    let is_whole = first.class != Class::Mark
        && last.class != Class::Mark
        && !text.contains(['(', ')', '[', ']', '{', '}', '"', '\'', '`', ',', '=']);
    (is_whole && tokens.len() <= MOST_TOKENS && text.len() <= MOST_BYTES).then_some(text)
}

fn is_outside_text(file: &File, line: usize, part: &str) -> bool {
    let tokens = file.sides[NEW].tokens(line);
    let around = tokens.iter().find(|token| token.text.as_bytes().as_ptr_range().contains(&part.as_ptr()));
    around.is_some_and(|token| !matches!(token.class, Class::Text | Class::Comment))
}

fn declares(file: &File, pair: [usize; 2], names: [&str; 2]) -> bool {
    [OLD, NEW].into_iter().all(|side| {
        let (source, name) = (&file.sides[side], names[side]);
        let defines = |one: &super::outline::Definition| {
            (one.name_line == pair[side] && one.name == name) || (one.lines.start..=one.name_line + 8).contains(&pair[side]) && one.parameters.contains(&name)
        };
        let words: Vec<&str> = source.code(pair[side]).iter().map(|token| token.text).collect();
        let is_variable = file.syntax.family == Family::Code
            && (words.windows(2).any(|two| two[1] == name && is_one_of(two[0], "let var val const mut def func class struct"))
                || source.lines[pair[side]].trim_start().trim_start_matches('$').strip_prefix(name).is_some_and(|rest| rest.starts_with(" = ") || rest.starts_with(" := ")))
            // Another name must not have been there to assign to.
            && !has_name(file.sides[1 - side].text, name);
        source.outline.definitions.iter().any(defines) || is_variable
    })
}

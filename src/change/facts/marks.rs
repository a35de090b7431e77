//! Facts that a few words on a line decide: visibility, skipped tests and code that is commented out.

use super::fact::{Direction, Fact, ItemKind, Shift};
use super::file::{File, NEW, OLD};
use super::source::{Class, Source, Token, split};
use super::syntax::Family;
use crate::change::text::{is_one_of, regex};

/// From the most hidden to the most open.
const VISIBILITIES: [&str; 7] =
    ["private", "package-private", "crate-visible", "internal", "protected", "exported", "public"];

pub fn find(file: &mut File) {
    if file.syntax.family != Family::Prose {
        commented_out(file);
    }
    if file.syntax.family != Family::Code {
        return;
    }
    for pair in file.pairs() {
        if let Some(fact) = visibility(file, pair).or_else(|| skipped_in_place(file, pair)) {
            file.note(fact);
            file.close_pair(pair);
        }
    }
    for side in [OLD, NEW] {
        for line in file.open[side].clone() {
            if let Some(test) = skip_mark(file, side, line) {
                file.note(Fact::Skip { shift: Shift::OF_SIDE[side], test });
                file.close(side, [line]);
            } else if let Some(name) =
                test_title(&file.sides[side], line).filter(|name| !file.sides[1 - side].text.contains(name))
            {
                file.note(Fact::Item {
                    shift: Shift::OF_SIDE[side],
                    kind: ItemKind::Test,
                    name: name.to_owned(),
                    owner: None,
                });
            }
        }
    }
}

fn commented_out(file: &mut File) {
    let text = |source: &Source<'_>, lines: &[usize]| -> String {
        let tokens = lines.iter().flat_map(|&line| split(source.lines[line]));
        tokens.map(|token| token.text).filter(|text| !"/#*-;<!>".contains(text)).collect()
    };
    for side in [OLD, NEW] {
        // A block comment around unchanged lines shows only as its two ends.
        for (at, hunk) in file.hunks.iter().enumerate() {
            let lines = [OLD, NEW].map(|side| file.open_in(side, &hunk[side]));
            let (commented, plain) = (&file.sides[side], &file.sides[1 - side]);
            let is_wrapped = lines[1 - side].is_empty()
                && matches!(&lines[side][..], &[line] if ["/*", "<!--"].contains(&commented.lines[line].trim()))
                && hunk[1 - side].end < plain.lines.len();
            let code = if is_wrapped { vec![hunk[1 - side].end] } else { lines[1 - side].clone() };
            let Some(&first) = code.iter().find(|&&line| !plain.is_comment(line)) else { continue };
            let is_same = || {
                lines[side].iter().all(|&line| commented.is_comment(line))
                    && text(commented, &lines[side]) == text(plain, &code)
            };
            let Some(name) = subject_of(plain, first).filter(|_| is_wrapped || is_same()) else { continue };
            file.note(Fact::CommentedOut { shift: Shift::OF_SIDE[side], name: name.to_owned() });
            for side in [OLD, NEW] {
                file.close(side, file.hunks[at][side].clone());
            }
        }
    }
}

/// What a line is about: what it defines, assigns or calls first.
fn subject_of<'a>(source: &Source<'a>, line: usize) -> Option<&'a str> {
    if let Some(definition) = source.outline.definitions.iter().find(|one| one.name_line == line) {
        return Some(definition.name);
    }
    let tokens = source.code(line);
    let is_name = |token: &Token| {
        token.class == Class::Word
            && !is_one_of(token.text, "if for while return await const let var pub self this new")
    };
    let at = (1..tokens.len())
        .find(|&at| "(=:".contains(tokens[at].text) && is_name(&tokens[at - 1]))
        .map(|at| at - 1);
    let at = at.or_else(|| tokens.iter().position(is_name))?;
    // Keeps what dots and hyphens join to it, as in `console.log`.
    let text = source.lines[line];
    let end = tokens[at].text.as_ptr() as usize - text.as_ptr() as usize + tokens[at].text.len();
    let name = text[..end].rsplit(|c: char| !c.is_alphanumeric() && !"_.-".contains(c)).next()?;
    Some(name.trim_start_matches("self.").trim_start_matches("this.").trim_start_matches(['.', '-']))
}

fn visibility(file: &File, pair: [usize; 2]) -> Option<Fact> {
    let is_c = file.syntax.is("c");
    let is_modifier = |text: &str| {
        is_one_of(text, "public private protected internal pub export") || (is_c && text == "static")
    };
    let [old, new] = [OLD, NEW].map(|side| {
        let mut words: Vec<&str> = file.sides[side].code(pair[side]).iter().map(|token| token.text).collect();
        let is_crate = words.starts_with(&["pub", "(", "crate", ")"]);
        words.drain(..if is_crate { 4 } else { 0 });
        let modifier = words.iter().take(3).position(|word| is_modifier(word)).map(|at| words.remove(at));
        let level = match modifier {
            _ if is_crate => "crate-visible",
            Some("pub") => "public",
            Some("export") => "exported",
            Some("static") => "private",
            Some(word) => word,
            None if file.syntax.is("java") => "package-private",
            None if file.syntax.is("rs cs") => "private",
            None if file.texts(pair).iter().any(|line| line.trim_start().starts_with("export")) => "private",
            None => "public",
        };
        (VISIBILITIES.iter().position(|known| *known == level), words)
    });
    let direction = Direction::between(old.0?, new.0?).filter(|_| old.1 == new.1)?;
    let source = &file.sides[NEW];
    let after_keyword = new
        .1
        .windows(2)
        .find(|words| is_one_of(words[0], "mod class struct enum val var const let func"))
        .map(|words| words[1]);
    let name = after_keyword
        .filter(|name| !is_one_of(name, "fn class"))
        .or_else(|| subject_of(source, pair[NEW]))?;
    Some(Fact::Visibility { name: name.to_owned(), new: VISIBILITIES[new.0?].to_owned(), direction })
}

/// The title in `it("...")`, `test "..."` and the like.
pub fn test_title<'a>(source: &Source<'a>, line: usize) -> Option<&'a str> {
    let opens = regex!(
        r#"^\s*(?:x?(?:it|test|specify|scenario|describe|context)(?:\.\w+)?|t\.Run|TEST_CASE)[ (]+["'`]"#
    );
    let title = opens.is_match(source.lines[line].as_bytes()).then(|| source.code(line))?;
    title
        .iter()
        .find(|token| token.class == Class::Text)
        .map(|token| token.unquoted())
        .filter(|title| !title.is_empty())
}

/// `it` became `it.skip` or `xit`, or the other way round.
fn skipped_in_place(file: &File, pair: [usize; 2]) -> Option<Fact> {
    let [old, new] = file.texts(pair).map(|line| {
        let line = line.trim();
        let plain = line.strip_prefix('x').unwrap_or(line).replacen(".skip", "", 1);
        (plain != line, plain)
    });
    let test = test_title(&file.sides[NEW], pair[NEW]).filter(|_| old.1 == new.1 && old.0 != new.0)?;
    Some(Fact::Skip { shift: Shift::of(new.0), test: test.to_owned() })
}

/// The test that a line of its own skips, if the test is there both before and after.
fn skip_mark(file: &File, side: usize, line: usize) -> Option<String> {
    let source = &file.sides[side];
    let text = source.lines[line].trim();
    let lower = text.to_ascii_lowercase();
    if !["skip", "ignore", "disabled"].iter().any(|word| lower.contains(word)) {
        return None;
    }
    let above = regex!(
        r"^(?:@(?:Ignore|Disabled|(?:pytest\.mark\.|unittest\.)?skip)|#\[ignore|\[Ignore)(?:\]|\(.*\)\]?| = .*\])?$"
    );
    let within = regex!(
        r#"^(?:t\.Skip\w*\(.*\)|(?:pytest\.skip|self\.skipTest|\$this->markTestSkipped|GTEST_SKIP)\(.*\);?|skip(?: ["'].*)?)$"#
    );
    let test = if above.is_match(text.as_bytes()) {
        let below =
            source.outline.definitions.iter().find(|one| (line..line + 5).contains(&one.name_line))?;
        (below.name, below.name_line)
    } else if within.is_match(text.as_bytes()) {
        let titled = line.checked_sub(1).and_then(|above| Some((test_title(source, above)?, above)));
        titled.or_else(|| source.enclosing(line).map(|one| (one.name, one.name_line)))?
    } else {
        return None;
    };
    (!file.is_changed(side, test.1)).then(|| test.0.to_owned())
}

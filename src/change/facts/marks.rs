//! Facts that a few words on a line decide: visibility, skipped tests and code that is commented out.

use std::ops::Range;

use super::fact::{Direction, Fact, ItemKind, Shift};
use super::file::{File, NEW, OLD, opposite};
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
            } else if let Some(name) = test_title(&file.sides[side], line)
                .filter(|name| !file.sides[opposite(side)].text.contains(name))
            {
                file.note(Fact::item(Shift::OF_SIDE[side], ItemKind::Test, name.to_owned()));
            }
        }
    }
}

fn commented_out(file: &mut File) {
    for side in [OLD, NEW] {
        for hunk in file.hunks {
            if let Some(name) = commented_on(file, side, hunk) {
                file.note(Fact::CommentedOut { shift: Shift::OF_SIDE[side], name: name.to_owned() });
                file.close_hunk(hunk);
            }
        }
    }
}

/// The name of the code that a hunk has as a comment on `side`, and as code on the other.
fn commented_on<'a>(file: &File<'a>, side: usize, hunk: &[Range<usize>; 2]) -> Option<&'a str> {
    let (commented, plain) = (&file.sides[side], &file.sides[opposite(side)]);
    let [comment_lines, plain_lines] = [side, opposite(side)].map(|side| file.open_in(side, &hunk[side]));
    // A block comment around unchanged lines shows only as its two ends.
    let opens_block =
        matches!(comment_lines[..], [line] if ["/*", "<!--"].contains(&commented.lines[line].trim()));
    let next = hunk[opposite(side)].end;
    let is_wrapped = opens_block && plain_lines.is_empty() && next < plain.lines.len();
    let code = if is_wrapped { vec![next] } else { plain_lines };
    let first = *code.iter().find(|&&line| !plain.is_comment(line))?;
    let is_same = || {
        comment_lines.iter().all(|&line| commented.is_comment(line))
            && without_comment_marks(commented, &comment_lines) == without_comment_marks(plain, &code)
    };
    subject_of(plain, first).filter(|_| is_wrapped || is_same())
}

fn without_comment_marks(source: &Source, lines: &[usize]) -> String {
    let tokens = lines.iter().flat_map(|&line| split(source.lines[line]));
    tokens.map(|token| token.text).filter(|text| !"/#*-;<!>".contains(text)).collect()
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
    let name = tokens[at].dotted_name(source.lines[line]);
    Some(name.trim_start_matches("self.").trim_start_matches("this.").trim_start_matches(['.', '-']))
}

/// A line of code, taken apart into its visibility and the rest.
struct Declaration<'a> {
    /// An index into `VISIBILITIES`.
    level: usize,
    words: Vec<&'a str>,
}

impl<'a> Declaration<'a> {
    fn of(file: &File<'a>, pair: [usize; 2], side: usize) -> Option<Self> {
        let is_modifier = |word: &&str| {
            is_one_of(word, "public private protected internal pub export")
                || (file.syntax.is("c") && *word == "static")
        };
        let mut words = file.sides[side].words(pair[side]);
        let is_crate = words.starts_with(&["pub", "(", "crate", ")"]);
        if is_crate {
            words.drain(..4);
        }
        let modifier = words.iter().take(3).position(is_modifier).map(|at| words.remove(at));
        let visibility = match modifier {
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
        Some(Self { level: VISIBILITIES.iter().position(|known| *known == visibility)?, words })
    }
}

fn visibility(file: &File, pair: [usize; 2]) -> Option<Fact> {
    let (old, new) = (Declaration::of(file, pair, OLD)?, Declaration::of(file, pair, NEW)?);
    let direction = Direction::between(old.level, new.level).filter(|_| old.words == new.words)?;
    let declares = |two: &&[&str]| {
        ["mod", "class", "struct", "enum", "val", "var", "const", "let", "func"].contains(&two[0])
    };
    let after_keyword = new.words.windows(2).find(declares).map(|two| two[1]);
    let name = after_keyword
        .filter(|name| !is_one_of(name, "fn class"))
        .or_else(|| subject_of(&file.sides[NEW], pair[NEW]))?;
    Some(Fact::Visibility { name: name.to_owned(), new: VISIBILITIES[new.level].to_owned(), direction })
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
    let [(was_skipped, old), (is_skipped, new)] = file.texts(pair).map(|line| {
        let line = line.trim();
        let plain = line.strip_prefix('x').unwrap_or(line).replacen(".skip", "", 1);
        (plain != line, plain)
    });
    let test = test_title(&file.sides[NEW], pair[NEW]).filter(|_| old == new && was_skipped != is_skipped)?;
    Some(Fact::Skip { shift: Shift::of(is_skipped), test: test.to_owned() })
}

/// The test that a line such as `@Ignore` or `t.Skip()` skips, unless the test itself came or went.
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
    let (test, test_line) = if above.is_match(text.as_bytes()) {
        let below =
            source.outline.definitions.iter().find(|one| (line..line + 5).contains(&one.name_line))?;
        (below.name, below.name_line)
    } else if within.is_match(text.as_bytes()) {
        let titled = line.checked_sub(1).and_then(|above| Some((test_title(source, above)?, above)));
        titled.or_else(|| source.enclosing(line).map(|one| (one.name, one.name_line)))?
    } else {
        return None;
    };
    (!file.is_changed(side, test_line)).then(|| test.to_owned())
}

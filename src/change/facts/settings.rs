//! Finds numbers and switches whose value changed, with their keys.

use super::credential;
use super::fact::{Direction, Fact};
use super::file::{File, NEW, OLD};
use super::source::{Class, Source, Token, split};
use super::syntax::Family;
use crate::change::text::{is_one_of, regex, subwords};

/// Keys that mean little without the key or section above them.
const VAGUE_KEYS: &str = "enabled enable disabled active value default size count max min limit cpu memory level length interval string integer real";
/// A number under such a key names something, and is not more or less of it.
const IDENTIFIERS: &str = "port id oid uid gid year code color colour mode status seed index magic opcode";
const QUANTITIES: &str = "max min ttl length len timeout size count limit expiry expires expiration age rounds attempts \
    lifetime duration retries interval delay replicas cost iterations seconds minutes hours days tokens";

pub fn find(file: &mut File) {
    if matches!(file.syntax.family, Family::Prose | Family::Table | Family::Patterns) {
        return;
    }
    for pair in file.pairs() {
        if let Some(fact) = changed_value(file, pair) {
            file.note(fact);
            file.close_pair(pair);
        }
    }
}

fn changed_value(file: &File, pair: [usize; 2]) -> Option<Fact> {
    let [old, new] = [OLD, NEW].map(|side| signed(file.sides[side].code(pair[side]), file.sides[side].text));
    let mut differing = (0..old.len()).filter(|&at| old.len() == new.len() && old[at] != new[at]);
    let at = differing.next().filter(|_| differing.next().is_none())?;
    let values = [old[at].unquoted(), new[at].unquoted()];
    let key = key(&file.sides[NEW], pair[NEW], &new, at, file).or_else(|| duration(&new, at))?;
    if let [Some(was_on), Some(is_on)] = values.map(switch) {
        return (was_on != is_on).then_some(Fact::Switch { key, is_on });
    }
    let [(before, old_unit), (after, new_unit)] = [quantity(values[OLD])?, quantity(values[NEW])?];
    let has = |words: &str| subwords(&key).any(|word| is_one_of(word, words));
    let is_private = [OLD, NEW].iter().any(|&side| credential::is_near(file, side, pair[side]));
    if is_private && credential::is_named(file.sides[NEW].lines[pair[NEW]]) && !has(QUANTITIES) {
        return None;
    }
    if is_private && !has(QUANTITIES) && !has(IDENTIFIERS) {
        return None;
    }
    let is_identifier = subwords(&key).last().is_some_and(|word| is_one_of(word, IDENTIFIERS));
    let direction = Direction::between(before, after).filter(|_| old_unit == new_unit && !is_identifier);
    Some(Fact::Number { key, values: (!is_private).then(|| values.map(str::to_owned)), direction })
}

/// What a number is the length of, where it is passed to a call such as `sleep` or `WithTimeout`.
fn duration(tokens: &[Token], at: usize) -> Option<String> {
    let calls =
        tokens[..at].windows(2).filter(|two| two[1].text == "(").flat_map(|two| subwords(two[0].text));
    let is_factor = |token: Option<&Token>| token.is_none_or(|token| !"-/".contains(token.text));
    let word = calls.filter(|word| is_one_of(word, "timeout sleep delay wait interval")).last()?;
    (tokens[at].class == Class::Number && is_factor(tokens.get(at - 1)) && is_factor(tokens.get(at + 1)))
        .then(|| word.to_lowercase())
}

/// Joins each minus that is a sign, and each percent sign, to its number.
fn signed<'a>(tokens: Vec<Token<'a>>, text: &'a str) -> Vec<Token<'a>> {
    let offset = |token: &Token| token.text.as_ptr() as usize - text.as_ptr() as usize;
    let mut joined: Vec<Token> = Vec::new();
    for token in tokens {
        let is_joined = match &joined[..] {
            [.., before, last] if last.text == "-" => {
                token.class == Class::Number && ["=", ":", "(", ",", ">"].contains(&before.text)
            }
            [.., last] => {
                token.text == "%"
                    && last.class == Class::Number
                    && offset(last) + last.text.len() == offset(&token)
            }
            [] => false,
        };
        match joined.pop_if(|_| is_joined) {
            Some(last) => joined.push(Token {
                class: Class::Number,
                text: &text[offset(&last)..offset(&token) + token.text.len()],
            }),
            None => joined.push(token),
        }
    }
    joined
}

/// What a switch turns on or off, and which of the two, where its key makes that plain. So
/// `disable_cache = true` gives the cache, off.
pub fn switched(key: &str, is_on: bool) -> Option<(String, bool)> {
    let words: Vec<&str> = subwords(key).collect();
    let has = |list: &str| words.iter().any(|word| is_one_of(word, list));
    let is_denied = has("no not skip hide hidden ignore without never suppress exclude omit dont");
    let is_question = is_one_of(words.first()?, "is has was can should found done ok success result");
    let feature: Vec<&str> = words
        .iter()
        .copied()
        .filter(|word| !is_one_of(word, "enable enabled disable disabled is active"))
        .collect();
    match feature.len() {
        0 => None,
        _ if is_denied => None,
        length if length < words.len() && has("enable enabled disable disabled active") => {
            let feature = feature.iter().map(|word| {
                if key.contains(char::is_lowercase) && !word.contains(char::is_lowercase) {
                    (*word).to_owned()
                } else {
                    word.to_lowercase()
                }
            });
            Some((feature.collect::<Vec<_>>().join(" "), is_on != has("disable disabled")))
        }
        _ => (!is_question).then(|| (key.to_owned(), is_on)),
    }
}

fn switch(value: &str) -> Option<bool> {
    let is_on = is_one_of(value, "true on yes enabled");
    (is_on || is_one_of(value, "false off no disabled")).then_some(is_on)
}

/// An amount and its unit. Amounts of time and of bytes are scaled, so that 90s is less than 2m.
fn quantity(value: &str) -> Option<(f64, &str)> {
    let found = regex!(r"^(-?\d[\d_]*(?:\.\d+)?(?:e-?\d+)?)([a-zA-Z%]{0,3})$").captures(value.as_bytes())?;
    let (digits, unit) = value.split_at(found[1].len());
    let (scale, unit) = match unit.to_ascii_lowercase().trim_end_matches(['b', 'i']) {
        "ms" => (0.001, "time"),
        "s" => (1.0, "time"),
        "m" if unit == "m" => (60.0, "time"),
        "h" => (3600.0, "time"),
        "d" => (86400.0, "time"),
        "k" => (1e3, "bytes"),
        "m" => (1e6, "bytes"),
        "g" => (1e9, "bytes"),
        _ => (1.0, unit),
    };
    Some((digits.replace('_', "").parse::<f64>().ok()? * scale, unit))
}

/// The name whose value is the token at `at`, if more of that token is more of the value.
fn key(source: &Source, line: usize, tokens: &[Token], at: usize, file: &File) -> Option<String> {
    let is_name = |token: &Token| matches!(token.class, Class::Word | Class::Text);
    let before = &tokens[..at];
    let assigns = |index: usize| {
        let is = |at: Option<usize>, marks: &str| {
            at.and_then(|at| tokens.get(at))
                .is_some_and(|token| token.class == Class::Mark && marks.contains(token.text))
        };
        let (previous, next) = (index.checked_sub(1), Some(index + 1));
        match tokens[index].text {
            "=" => !is(previous, "=!<>+-*/|&") && !is(next, "="),
            ":" => !is(previous, ":") && !is(next, ":="),
            ">" => file.syntax.family == Family::Markup,
            _ => false,
        }
    };
    let (end, wrapper) = match (0..at).rfind(|&index| assigns(index)) {
        Some(sign) => (sign, &before[sign + 1..]),
        // A setter's only argument, a macro, or a directive such as `gzip on`.
        None => match before {
            [.., setter, open]
                if open.text == "("
                    && tokens.get(at + 1)?.text == ")"
                    && subwords(setter.text).count() > 1
                    && !subwords(setter.text).next().is_some_and(|word| is_one_of(word, "of from")) =>
            {
                (at - 1, &[][..])
            }
            [.., define, _] if define.text == "define" => (at, &[][..]),
            [first, ..]
                if (file.syntax.family != Family::Code || file.syntax.is("gradle"))
                    && is_name(first)
                    && at + 2 >= tokens.len()
                    && is_name(&before[at - 1]) =>
            {
                (at, &[][..])
            }
            _ => return None,
        },
    };
    // `Duration::from_secs(5)` and `60 * 5` grow with the number. `limit - 5` and `f(a, 5)` need not.
    let is_plain = |token: &Token| token.class != Class::Mark || ".:(*>{".contains(token.text);
    let is_condition = |token: &Token| is_one_of(token.text, "if else for while return case when assert");
    let follows = tokens.get(at + 1).map_or("", |token| token.text);
    let is_one_argument = wrapper.iter().all(|token| token.text != "(") || follows != ",";
    let is_operand = follows == "-"
        || follows == "+"
        || follows == "?"
        || (follows == ":" || follows == "/") && file.syntax.family != Family::Markup;
    if !wrapper.iter().all(is_plain)
        || before.iter().any(is_condition)
        || !is_one_argument
        || is_operand
        || (wrapper.iter().any(|token| token.class == Class::Number) && wrapper.last()?.text != "*")
    {
        return None;
    }
    // In `limit: u32 = 5` the name comes before the type.
    let typed = (1..end)
        .rfind(|&index| tokens[index].text == ":" && assigns(index) && file.syntax.family == Family::Code);
    let is_type = |colon: &usize| {
        tokens[end].text == "=" && tokens[*colon..end].iter().all(|token| !",({".contains(token.text))
    };
    let end = typed.filter(is_type).unwrap_or(end);
    let last = tokens[..end]
        .iter()
        .rposition(|token| token.class != Class::Mark)
        .filter(|&last| last + 2 >= end && is_name(&tokens[last]))?;
    let name = whole_name(
        source.lines[line],
        tokens[last],
        file.syntax.family != Family::Code || file.syntax.is("css scss less toml"),
    );
    if !is_one_of(name, VAGUE_KEYS) {
        return (name.len() > 1 && !name.contains(' ')).then(|| name.to_owned());
    }
    // `<add key="Retries" value="3"/>`, `cache.enabled = true`, or a key under its parent.
    let is_label = |token: &Token| {
        is_name(token) && !is_one_of(token.text, "self this name key variable const let var val export")
    };
    let beside = match &tokens[..last] {
        [.., owner, dot] if dot.text == "." && is_label(owner) => Some(owner.unquoted()),
        [.., owner, colon, brace] if colon.text == ":" && brace.text == "{" => Some(owner.unquoted()),
        earlier => earlier.iter().rfind(|token| token.class == Class::Text).map(|token| token.unquoted()),
    };
    let named_above = source.lines[..line]
        .last()
        .filter(|above| name == "value" && above.contains("name") || above.contains("<key>"))
        .copied();
    let above = || {
        named_above
            .or_else(|| source.parents(line).next())
            .and_then(|parent| split(parent).filter(is_label).last())
            .map(|token| token.text)
    };
    Some(
        match beside.or_else(|| {
            above().filter(|_| {
                file.syntax.family != Family::Code || file.syntax.is_settings() || tokens[end].text == ":"
            })
        }) {
            Some(owner) if is_one_of(name, "value default string integer real") => owner.to_owned(),
            Some(owner) => format!("{owner} {name}"),
            None => name.to_owned(),
        },
    )
}

/// A key with the parts that dots and hyphens join to it, where the syntax allows those.
fn whole_name<'a>(line: &'a str, token: Token<'a>, has_joints: bool) -> &'a str {
    if token.class == Class::Text || !has_joints {
        return token.unquoted();
    }
    let end = token.text.as_ptr() as usize - line.as_ptr() as usize + token.text.len();
    let name = line[..end].rsplit(|c: char| !c.is_alphanumeric() && !"_.-".contains(c)).next();
    name.unwrap_or_default().trim_start_matches(['.', '-'])
}

//! Finds numbers and switches whose value changed, with their keys.

use super::fact::{Direction, Fact};
use super::file::{File, NEW, OLD};
use super::source::{Class, Token};
use super::syntax::Family;
use super::{credential, key, version};
use crate::change::text::{is_one_of, regex, subwords};

/// A number under such a key identifies something, so it is neither raised nor lowered.
const IDENTIFIERS: &str = "port id oid uid gid year code color colour mode status seed index magic opcode";
/// A number under such a key is an amount, and no secret, even beside a credential.
const QUANTITIES: &str = "max min ttl length len timeout size count limit expiry expires expiration age rounds attempts \
    lifetime duration retries interval delay replicas cost iterations seconds minutes hours days tokens";

/// A number under such a key is the version of that tool.
const TOOLS: &str = "python node nodejs go ruby php java jdk rust elixir erlang otp perl swift dotnet django rails \
    postgres postgresql mysql redis";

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
    if old.len() != new.len() {
        return None;
    }
    let mut differing = (0..old.len()).filter(|&at| old[at] != new[at]);
    let at = differing.next().filter(|_| differing.next().is_none())?;
    let values = [old[at].unquoted(), new[at].unquoted()];
    let key = key::of_value(file, pair[NEW], &new, at)?;
    if let [Some(was_on), Some(is_on)] = values.map(switch) {
        return (was_on != is_on).then_some(Fact::Switch { key, is_on });
    }
    let [(before, old_unit), (after, new_unit)] = [quantity(values[OLD])?, quantity(values[NEW])?];
    let has = |words: &str| subwords(&key).any(|word| is_one_of(word, words));
    let is_private = file.is_near_credential(pair);
    let may_be_secret = || credential::is_named(file.sides[NEW].lines[pair[NEW]]) || !has(IDENTIFIERS);
    if is_private && !has(QUANTITIES) && may_be_secret() {
        return None;
    }
    let is_identifier = subwords(&key).last().is_some_and(|word| is_one_of(word, IDENTIFIERS));
    let as_versions = version::direction(values[OLD], values[NEW]);
    if (is_one_of(&key, TOOLS) || (key == "VERSION" && values[NEW].contains('.'))) && !is_private {
        let [old, new] = values.map(str::to_owned);
        return Some(Fact::Version { name: Some(key.to_lowercase()), old, new, direction: as_versions });
    }
    let direction = Direction::between(before, after).filter(|_| old_unit == new_unit && !is_identifier);
    // 3.9 is above 3.12 as a number and below it as a version, and only the key can tell which is meant.
    let may_be_version = values.iter().all(|value| value.contains('.')) && before >= 1.0 && !has(QUANTITIES);
    let direction = direction.filter(|_| !may_be_version || as_versions == direction);
    Some(Fact::Number { key, values: (!is_private).then(|| values.map(str::to_owned)), direction })
}

/// Joins each minus that is a sign, and each percent sign, to its number.
fn signed<'a>(tokens: Vec<Token<'a>>, text: &'a str) -> Vec<Token<'a>> {
    let mut joined: Vec<Token> = Vec::new();
    for token in tokens {
        let is_joined = match &joined[..] {
            [.., before, last] if last.text == "-" => {
                token.class == Class::Number && ["=", ":", "(", ",", ">"].contains(&before.text)
            }
            [.., last] => {
                token.text == "%"
                    && last.class == Class::Number
                    && last.range_in(text).end == token.range_in(text).start
            }
            [] => false,
        };
        match joined.pop_if(|_| is_joined) {
            Some(last) => joined.push(Token {
                class: Class::Number,
                text: &text[last.range_in(text).start..token.range_in(text).end],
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
    if feature.is_empty() || is_denied {
        return None;
    }
    if !has("enable enabled disable disabled active") {
        return (!is_question).then(|| (key.to_owned(), is_on));
    }
    let spelt = |word: &&str| {
        let is_acronym = key.contains(char::is_lowercase) && !word.contains(char::is_lowercase);
        if is_acronym { (*word).to_owned() } else { word.to_lowercase() }
    };
    Some((feature.iter().map(spelt).collect::<Vec<_>>().join(" "), is_on != has("disable disabled")))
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

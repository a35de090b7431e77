//! Values are private unless known to be harmless. Text that a change holds only as a string, a
//! setting's value, a cell or a command's argument may be a password, so no draft repeats it.

use super::text::{is_one_of, names, regex, subwords};

/// Words that every sentence needs. A draft may use them even if a value has them.
const SMALL_WORDS: &str =
    "a an and are as at be by for from if in into is it its no not of on or the to when with without";
/// Harmless as a whole value, unless a credential is near.
const EVERYDAY_VALUES: &str = "true false yes no on off none null nil auto always never default enabled disabled all any \
    trace debug info warn warning warnings error errors fatal critical verbose quiet strict \
    production development staging test tests release stable beta nightly latest main master local global \
    build check lint format docs clean deploy publish install run start stop restart update upgrade push pull \
    get post put patch delete head options create add remove set use read write open close save cancel edit \
    http https tcp udp ssl tls json xml yaml toml html css csv text utf ascii gzip zip png svg pdf \
    linux windows macos darwin ubuntu alpine android ios arm amd \
    python node java go rust ruby php bash docker git npm yarn pnpm pip cargo make gradle maven \
    string number integer int boolean bool float object array list map function date time file files name id type value \
    left right top bottom center small medium large light dark hidden visible daily weekly monthly \
    public private required optional pending failed success empty unknown missing invalid new old";
/// A larger number is harmless only if it is round.
const SMALL_NUMBER: u64 = 100_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Secrecy {
    /// A word of a sentence about a credential. It may be used if it is a common word.
    Wording,
    /// It may not be repeated whole, nor may its uncommon words.
    Value,
    /// A credential is near, so none of its words may be used.
    Secret,
}

/// A value as its lower-cased words.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PrivateValue {
    secrecy: Secrecy,
    whole: Vec<String>,
    /// Those that the change has nowhere as a name.
    own: Vec<String>,
    is_sentence: bool,
}

impl PrivateValue {
    /// `None` if all of its words are public.
    pub(super) fn new(text: &str, secrecy: Secrecy, is_public: impl Fn(&str) -> bool) -> Option<Self> {
        let words: Vec<String> = letters_and_digits(text).collect();
        // "Invalid password" is a message, and the word that made it suspect is no secret.
        let is_sign = |word: &str| words.len() > 1 && is_one_of(word, super::facts::CREDENTIAL_SIGNS);
        let is_own = |word: &&String| !is_public(word) && !is_one_of(word, SMALL_WORDS) && !is_sign(word);
        let own: Vec<String> = words.iter().filter(is_own).map(|word| singular(word)).collect();
        (!own.is_empty()).then(|| Self {
            secrecy,
            whole: words.iter().map(|word| singular(word)).collect(),
            own,
            is_sentence: text.split_whitespace().count() > 2,
        })
    }
}

/// Whether a sentence repeats any of `values`. `is_common` tells the words that subjects use anyway.
pub fn is_quoted<'a>(
    values: impl IntoIterator<Item = &'a PrivateValue>,
    sentence: &str,
    is_common: impl Fn(&str) -> bool,
) -> bool {
    let words: Vec<String> = letters_and_digits(sentence).collect();
    let singulars: Vec<String> = words.iter().map(|word| singular(word)).collect();
    let is_plain =
        |word: &String| is_common(word) || (word.len() < 5 && word.bytes().all(|byte| byte.is_ascii_digit()));
    values.into_iter().any(|value| {
        let mut used = words.iter().zip(&singulars).filter(|(_, word)| value.own.contains(word)).peekable();
        used.peek().is_some()
            && match value.secrecy {
                Secrecy::Secret => true,
                Secrecy::Wording => used.any(|(word, _)| !is_common(word)),
                Secrecy::Value => {
                    used.any(|(word, _)| !is_plain(word))
                        || singulars.windows(value.whole.len()).any(|run| run == value.whole)
                }
            }
    })
}

/// A line with the words of private values masked. A sentence far from any credential stays, as it is meant to be read.
pub fn masked<'a>(values: impl IntoIterator<Item = &'a PrivateValue> + Clone, line: &str) -> String {
    let secrets = || {
        values.clone().into_iter().filter(|value| {
            value.secrecy == Secrecy::Secret || (value.secrecy == Secrecy::Value && !value.is_sentence)
        })
    };
    let (mut text, mut done) = (String::new(), 0);
    for (at, name) in names(line).filter(|(_, name)| is_quoted(secrets(), name, |_| false)) {
        text.extend([&line[done..at], "***"]);
        done = at + name.len();
    }
    text + &line[done..]
}

/// Whether a value is a version, a switch, a small number, a file's name or the like.
pub(super) fn is_harmless(value: &str) -> bool {
    let shape = regex!(concat!(
        r"^(?:[~^<>=v ]*\d{1,4}(?:\.[\dx*]{1,4}){1,3}(?:[-.+]?(?i:alpha|beta|rc|dev|snapshot|final)[.\d]{0,4})?|v\d{1,3}",
        r"|--?[a-z][a-z-]*|[A-Z]+(?:_[A-Z]+)+|(?:ubuntu|macos|windows)-[a-z\d.-]+|[\w./*@-]*\.(?:[ch]|cpp|cs|css|go|html|java|[jt]sx?|json|kt|lock|md|php|png|py|rb|rs|sh|sql|svg|toml|txt|xml|ya?ml))$"
    ));
    let number = regex!(r"^-?(\d[\d_]*)(?:\.\d{1,3})?(?:[a-zA-Z]{1,3}|%)?$").captures(value.as_bytes());
    let number =
        number.and_then(|found| str::from_utf8(&found[1]).ok()?.replace('_', "").parse::<u64>().ok());
    number.is_some_and(|number| number < SMALL_NUMBER || number % 10_000 == 0 || number % 4096 == 0)
        || is_one_of(value, EVERYDAY_VALUES)
        || shape.is_match(value.as_bytes())
}

/// The lower-cased words of a text, with names taken apart and digits parted from letters.
pub(super) fn letters_and_digits(text: &str) -> impl Iterator<Item = String> {
    subwords(text).flat_map(|mut rest| {
        std::iter::from_fn(move || {
            let is_digit = rest.chars().next()?.is_ascii_digit();
            let word;
            (word, rest) =
                rest.split_at(rest.find(|c: char| c.is_ascii_digit() != is_digit).unwrap_or(rest.len()));
            Some(word.to_lowercase())
        })
    })
}

fn singular(word: &str) -> String {
    word.strip_suffix('s').filter(|one| one.len() > 3).unwrap_or(word).to_owned()
}

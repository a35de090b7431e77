//! Ways to cut and show text that several modules share.

/// A lazily compiled regular expression. Patterns are ASCII, which compiles far faster.
macro_rules! regex {
    ($pattern:expr) => {{
        static COMPILED: std::sync::LazyLock<regex::bytes::Regex> = std::sync::LazyLock::new(|| {
            regex::bytes::RegexBuilder::new($pattern).unicode(false).build().expect("the pattern is valid")
        });
        &*COMPILED
    }};
}
pub(crate) use regex;

pub fn lossy(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).into_owned()
}

/// The text of a file that a person saved: UTF-8, or the UTF-16 that a byte-order mark announces.
pub fn decoded(bytes: &[u8]) -> String {
    encoding_rs::UTF_8.decode(bytes).0.into_owned()
}

/// At most the first `bytes` bytes, ending on a whole character.
pub fn cut(text: &str, bytes: usize) -> &str {
    &text[..text.floor_char_boundary(bytes)]
}

/// Whether a character would break a line, drive a terminal or reorder what is shown.
pub(crate) fn is_unprintable(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Text that is safe on one line of a terminal or a message file.
pub(crate) fn printable(text: &str) -> String {
    text.chars()
        .map(|c| if is_unprintable(c) { c.escape_default().to_string() } else { c.to_string() })
        .collect()
}

/// One word for a shell, whatever the text holds.
pub fn quoted(text: &str) -> String {
    format!("'{}'", text.replace('\'', r"'\''"))
}

pub(crate) fn is_name_char(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

/// Where `part`, which must be a slice of `whole`, starts in it.
pub(crate) fn offset_in(whole: &str, part: &str) -> usize {
    part.as_ptr() as usize - whole.as_ptr() as usize
}

/// The bytes of white space that a line starts with.
pub(crate) fn indent(line: &str) -> usize {
    line.len() - line.trim_start().len()
}

/// How many items two sequences share at their start, and how many of the rest at their end.
pub(crate) fn common_ends<T: PartialEq>(old: &[T], new: &[T]) -> (usize, usize) {
    let head = old.iter().zip(new).take_while(|(a, b)| a == b).count();
    let tail = old[head..].iter().rev().zip(new[head..].iter().rev()).take_while(|(a, b)| a == b).count();
    (head, tail)
}

/// The runs of letters, digits and underscores, each with its offset.
pub fn names(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let found = text.split(|c| !is_name_char(c)).filter(|name| !name.is_empty());
    found.map(move |name| (offset_in(text, name), name))
}

/// Whether `name` is in `text` as a whole name, and not as part of a longer one.
pub(crate) fn has_name(text: &str, name: &str) -> bool {
    find_name(text, name).next().is_some()
}

pub(crate) fn count_name(text: &str, name: &str) -> usize {
    find_name(text, name).count()
}

fn find_name(text: &str, name: &str) -> impl Iterator<Item = usize> {
    let is_whole = move |at: usize| {
        !text[..at].ends_with(is_name_char) && !text[at + name.len()..].starts_with(is_name_char)
    };
    text.match_indices(name).map(|(at, _)| at).filter(move |&at| is_whole(at))
}

/// Whether a word is in a list that spaces divide, whatever its case.
pub(crate) fn is_one_of(word: &str, list: &str) -> bool {
    list.split(' ').any(|listed| listed.eq_ignore_ascii_case(word))
}

/// Whether one word could be a typo for the other.
pub(crate) fn is_near_spelling(a: &str, b: &str) -> bool {
    let (a, b) = (a.to_lowercase(), b.to_lowercase());
    let shorter = a.chars().count().min(b.chars().count());
    let is_word = |word: &str| word.chars().all(|c| c.is_alphabetic() || "_'".contains(c));
    // Words that start differently, such as "encode" and "decode", are mostly different words.
    let starts_alike = a.chars().next() == b.chars().next();
    let slips = strsim::damerau_levenshtein(&a, &b);
    // Most short words are one letter away from another, as "now" is from "not".
    let is_telling = shorter >= 4
        || (shorter == 3 && a.chars().all(|c| b.contains(c)) && b.chars().all(|c| a.contains(c)));
    is_telling && is_word(&a) && is_word(&b) && starts_alike && (slips == 1 || (slips == 2 && shorter >= 7))
}

pub(crate) fn without_bom(text: &str) -> &str {
    text.strip_prefix('\u{feff}').unwrap_or(text)
}

/// Whether a new word starts at `at` inside a name, as in `parse|Value` and `HTTP|Client`.
pub(crate) fn is_hump(bytes: &[u8], at: usize) -> bool {
    let ends_acronym = || bytes.get(at + 1).is_some_and(u8::is_ascii_lowercase);
    at > 0 && bytes[at].is_ascii_uppercase() && (!bytes[at - 1].is_ascii_uppercase() || ends_acronym())
}

/// The words of a text, with `camelCase` and `snake_case` names taken apart.
pub(crate) fn subwords(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric()).flat_map(|mut rest| {
        std::iter::from_fn(move || {
            let end = (1..rest.len()).find(|&at| is_hump(rest.as_bytes(), at)).unwrap_or(rest.len());
            let word;
            (word, rest) = rest.split_at(end);
            (!word.is_empty()).then_some(word)
        })
    })
}

/// Lower-cased runs of letters and digits.
pub fn words(text: &str) -> Vec<String> {
    text.split(|c: char| !c.is_alphanumeric())
        .filter(|word| !word.is_empty())
        .map(str::to_lowercase)
        .collect()
}

/// ROUGE-L: the F1 score of the longest common subsequence, from 0 to 1.
pub fn rouge_l(ours: &[String], theirs: &[String]) -> f32 {
    let mut row = vec![0_u16; theirs.len() + 1];
    for word in ours {
        let mut diagonal = 0;
        for (at, other) in theirs.iter().enumerate() {
            let length = if word == other { diagonal + 1 } else { row[at].max(row[at + 1]) };
            diagonal = std::mem::replace(&mut row[at + 1], length);
        }
    }
    2.0 * f32::from(row[theirs.len()]) / (ours.len() + theirs.len()).max(1) as f32
}

/// Rough stems of the words in a text: five lower-case bytes each, packed for cheap comparison.
pub fn stems(text: &str) -> impl Iterator<Item = u64> {
    subwords(text).filter(|word| word.len() > 2).map(|word| {
        let word = word.strip_suffix('s').unwrap_or(word);
        word.bytes().take(5).fold(0, |packed, byte| packed << 8 | u64::from(byte.to_ascii_lowercase()))
    })
}

/// Seeded text that mixes syntax, scripts and control characters.
#[cfg(test)]
pub(crate) fn arbitrary(seed: u64) -> String {
    const PARTS: [&str; 28] = [
        " ",
        " ",
        "fix",
        "parseValue",
        "HTTPClient",
        "MAX_SIZE",
        ": ",
        "(",
        ")",
        "#12",
        "[",
        "]",
        "AB-7",
        ".",
        "1.2",
        "é",
        "日本",
        "🙂",
        "\n",
        "\r\n",
        "\x1b[1m",
        "\"",
        "=",
        "token",
        "/",
        "-",
        "`",
        "\t",
    ];
    let mut rng = fastrand::Rng::with_seed(seed);
    (0..rng.usize(..24)).map(|_| PARTS[rng.usize(..PARTS.len())]).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_come_apart_at_humps_and_underscores() {
        let words: Vec<_> = subwords("parseHTTPValue(MAX_SIZE, größe)").collect();
        assert_eq!(words, ["parse", "HTTP", "Value", "MAX", "SIZE", "größe"]);
    }

    #[test]
    fn any_text_keeps_its_letters_and_becomes_printable() {
        for text in (0..500).map(arbitrary) {
            let letters: String = text.chars().filter(|c| c.is_alphanumeric()).collect();
            assert_eq!(subwords(&text).collect::<String>(), letters);
            assert!(names(&text).all(|(at, name)| text[at..].starts_with(name)));
            assert!(!printable(&text).contains(char::is_control));
        }
    }
}

//! Sorts the text of a change into names, which a draft may quote, and values, which it may not.

use rustc_hash::FxHashSet;

use super::file::File;
use super::source::{Class, Token};
use super::syntax::Family;
use super::{credential, manifests, marks};
use crate::change::private::{PrivateValue, Secrecy, is_harmless, letters_and_digits};
use crate::change::split_path;
use crate::change::text::{cut, is_one_of, regex};

/// Keys and attributes whose value is itself a name or a caption.
const NAMING_KEYS: &str = "name id key class classname title description label summary type kind uses needs for ref property \
    artifactid groupid include scope role path";
const QUOTES: [char; 2] = ['"', '\''];
/// As much of a line as a `Change` keeps.
const LINE_BYTES: usize = 400;

/// Gathers names and values from all files, since a word that is a name in any of them is public.
#[derive(Default)]
pub struct Sorter<'a> {
    public: FxHashSet<String>,
    values: Vec<Value<'a>>,
    /// The index of the file that is being read.
    file: usize,
    /// Whether the line that is being read is near a credential.
    is_guarded: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Value<'a> {
    file: usize,
    text: &'a str,
    secrecy: Secrecy,
}

/// The text of the tokens around one token of code. Each is empty past the ends of the line.
struct Around<'a> {
    two_before: &'a str,
    before: &'a str,
    after: &'a str,
    two_after: &'a str,
}

impl<'a> Around<'a> {
    fn of(tokens: &[Token<'a>], at: usize) -> Self {
        let text = |step: isize| {
            at.checked_add_signed(step).and_then(|at| tokens.get(at)).map_or("", |token| token.text)
        };
        Self { two_before: text(-2), before: text(-1), after: text(1), two_after: text(2) }
    }

    /// Whether a string here names something, as in `"a": 1`, `map["a"]` and `getenv("A")`.
    fn is_key(&self) -> bool {
        const LOOKUPS: &str =
            "get getenv env var fetch getproperty getenvironmentvariable lookupenv require import";
        let Self { two_before, before, after, two_after } = *self;
        let is_field = after == ":" && before != "?" && before != "case";
        let is_assigned_to = after == "=" && two_after != "=";
        let is_index =
            before == "[" && after == "]" && two_before.ends_with(|c: char| c.is_alphanumeric() || c == ']');
        let is_looked_up = before == "(" && is_one_of(two_before, LOOKUPS);
        let is_class_or_id = before == "=" && is_one_of(two_before, "class classname id");
        is_field || is_assigned_to || is_index || is_looked_up || is_class_or_id
    }

    /// As in `= word;` or `IDENTIFIED BY word`.
    fn is_assigned(&self) -> bool {
        is_one_of(self.before, "= : by password") && "; ,".contains(self.after)
    }

    /// As in Ruby's `login(:word)`.
    fn is_symbol(&self) -> bool {
        self.before == ":" && is_one_of(self.two_before, "= , ( >") && ",)".contains(self.after)
    }
}

/// Whether a string is a sentence about a credential, such as an error's text, and is not given to one.
fn only_mentions_credential(tokens: &[Token], at: usize) -> bool {
    let text = tokens[at].text;
    text.split(' ').count() > 2
        && credential::is_named(text)
        && !tokens[..at].iter().any(|other| credential::is_named(other.text))
}

impl<'a> Sorter<'a> {
    pub fn add_name(&mut self, text: &str) {
        self.public.extend(letters_and_digits(text));
    }

    /// A path is public, but for what follows talk of a credential in a file's name: a number, or in a note any word.
    pub fn read_path(&mut self, index: usize, path: &'a str) {
        let (folder, name) = split_path(path);
        self.add_name(folder);
        let extension = name.rsplit('.').next().unwrap_or_default();
        let is_note = is_one_of(extension, "txt csv zip 7z pdf docx xlsx");
        let mut is_guarded = false;
        for word in name.split(|c: char| !c.is_alphanumeric()) {
            let is_number = word.bytes().filter(u8::is_ascii_digit).count() >= 3;
            match is_guarded && word != extension && (is_number || is_note) {
                true => self.values.push(Value { file: index, text: word, secrecy: Secrecy::Secret }),
                false => self.add_name(word),
            }
            is_guarded |= credential::is_named(word);
        }
    }

    pub fn read_line(&mut self, index: usize, file: &File<'a>, side: usize, line: usize) {
        let (source, syntax) = (&file.sides[side], &file.syntax);
        let text = cut(source.lines[line].trim(), LINE_BYTES);
        let names_package = || {
            manifests::requirement(source, syntax, line).is_some()
                || (syntax.family == Family::Code && source.is_import(line))
        };
        let has_only_names = syntax.family == Family::Patterns || (!text.contains("://") && names_package());
        self.file = index;
        self.is_guarded =
            if has_only_names { credential::is_named(text) } else { credential::is_near(file, side, line) };
        let tokens = source.tokens(line);
        for token in &tokens {
            if token.class == Class::Comment {
                self.prose(token.text);
            } else if has_only_names {
                self.add_name(token.text);
            }
        }
        if has_only_names {
            return;
        }
        let uncommented = tokens.iter().find(|token| token.class == Class::Comment).map_or(text, |comment| {
            cut(text, (comment.text.as_ptr() as usize).saturating_sub(text.as_ptr() as usize))
        });
        match syntax.family {
            Family::Code => self.code(&tokens, marks::test_title(source, line), source.outline.is_certain),
            Family::Prose if syntax.is("txt") && !text.contains(' ') => self.value(text),
            Family::Prose | Family::Patterns => self.prose(text),
            Family::Table if line == 0 && !text.contains(|c: char| c.is_ascii_digit()) => self.caption(text),
            Family::Table => text.split([',', '\t', ';', '|']).for_each(|cell| self.value(cell)),
            Family::Shell => self.command(uncommented),
            Family::Markup => self.markup(text, syntax.is("xml csproj props targets plist config")),
            Family::Settings => self.setting(uncommented),
        }
    }

    fn add_value(&mut self, text: &'a str, secrecy: Secrecy) {
        self.values.push(Value { file: self.file, text, secrecy });
    }

    /// A value is secret near a credential, and otherwise private unless it is plainly harmless.
    fn value(&mut self, text: &'a str) {
        let text = text.trim().trim_matches(['"', '\'', '`', ',', ';']);
        if self.is_guarded {
            self.add_value(text, Secrecy::Secret);
        } else if !is_harmless(text) {
            self.add_value(text, Secrecy::Value);
        }
    }

    /// Text whose syntax is not known may be one value, or hold several strings.
    fn values_between_quotes(&mut self, text: &'a str) {
        for part in text.split(QUOTES).chain(text.contains(QUOTES).then_some(text)) {
            self.value(part);
        }
    }

    /// Text that is meant to be read, and is private only beside a credential.
    fn caption(&mut self, text: &'a str) {
        match self.is_guarded {
            true => self.prose(text),
            false => self.add_name(text),
        }
    }

    fn code(&mut self, tokens: &[Token<'a>], test_title: Option<&str>, is_parsed: bool) {
        for (at, token) in tokens.iter().enumerate() {
            let around = Around::of(tokens, at);
            match token.class {
                Class::Text if Some(token.unquoted()) == test_title => self.caption(token.unquoted()),
                Class::Text
                    if around.is_key() && !token.text.contains("://") && !token.text.contains(' ') =>
                {
                    self.add_name(token.text)
                }
                Class::Text if self.is_guarded && only_mentions_credential(tokens, at) => {
                    self.add_value(token.unquoted(), Secrecy::Value);
                    self.prose(token.unquoted());
                }
                Class::Text => self.value(token.unquoted()),
                Class::Number => self.value(token.text),
                // Without a grammar, a bare word may be a value, as in a here-document or an SQL statement.
                Class::Word if self.is_guarded && !is_parsed && around.is_assigned() => {
                    self.value(token.text)
                }
                Class::Word if self.is_guarded && around.is_symbol() => self.value(token.text),
                Class::Word => self.add_name(token.text),
                Class::Mark | Class::Comment => {}
            }
        }
    }

    /// Comments and documents, in which a value is quoted, assigned, or comes after talk of a credential.
    fn prose(&mut self, text: &'a str) {
        let text = cut(text, LINE_BYTES);
        // Whether the word before announces a value, as "is" and "password:" do.
        let mut is_given = false;
        for word in text.split_whitespace() {
            let (name, assigned) =
                word.split_once(|c| c == '=' || (c == '"' && self.is_guarded)).unwrap_or((word, ""));
            // What follows a tag's last attribute is text again.
            let (assigned, after) = assigned.split_once('>').unwrap_or((assigned, ""));
            if !after.is_empty() {
                self.caption(after);
            }
            let is_wrapped = word.starts_with(['`', '\'', '*', '('])
                || word.contains([':', '/', '@']) && !word.ends_with(':');
            if self.is_guarded
                && (is_given || is_wrapped)
                && !credential::is_named(name.split("://").next().unwrap_or(name))
            {
                self.value(word);
            } else {
                if self.is_guarded && !credential::is_named(name) {
                    self.add_value(name, Secrecy::Wording);
                } else if self.is_guarded && name.contains([':', '/']) {
                    self.value(name);
                } else {
                    self.add_name(name);
                }
                self.value(assigned);
            }
            is_given = word.ends_with([':', '=', '|'])
                || is_one_of(word, "is was / -p")
                || credential::is_named(word);
        }
        if let Some(last) = text.split_whitespace().next_back()
            && credential::is_named(text)
            && !credential::is_named(last)
        {
            self.value(last);
        }
    }

    fn setting(&mut self, text: &'a str) {
        let item = text.trim().trim_start_matches("- ");
        let pattern = regex!(r#"^["']?[\w.@/\[\]-]+["']?(?:\s*=|:(?:\s|$))"#);
        let key_end = pattern.find(item.as_bytes()).map(|found| found.end());
        let key_end = key_end.or_else(|| {
            // A file of an unknown kind may be a program, and then no string may be taken for part of a key.
            let end = item.find([' ', '\t', '(']).filter(|&at| !item[..at].contains(['"', '\'', ':']))?;
            let is_call = item[end..].starts_with('(') && item.contains(QUOTES);
            let is_spaced =
                item.contains([' ', '\t']) && item.len() == text.trim().len() && !item.contains(':');
            (is_call || is_spaced).then_some(end)
        });
        let is_section = item.starts_with('[') && item.ends_with(']') && !item.contains([',', '"', '\'']);
        let (key, value) = item.split_at(if is_section { item.len() } else { key_end.unwrap_or(0) });
        self.add_name(key);
        let key = key.trim_matches(|c: char| !c.is_alphanumeric());
        if is_one_of(key, NAMING_KEYS) && !self.is_guarded || (key == "name" && credential::is_named(value)) {
            self.add_name(value);
        } else if is_one_of(key, "run script command cmd") || (key.is_empty() && value.contains(' ')) {
            self.command(value);
        } else if value.trim().starts_with(['[', '{']) || value.contains(" -") {
            value.split([',', ' ']).for_each(|part| self.argument(part));
        } else {
            self.values_between_quotes(value);
        }
    }

    fn command(&mut self, text: &'a str) {
        for command in text.split(['|', ';', '&']) {
            let mut words =
                command.split_whitespace().skip_while(|word| is_one_of(word, "run sudo then do else if ! -"));
            let Some(program) = words.next() else { continue };
            let is_alone = !command.trim().contains(' ') && !command.contains(['(', ':']);
            let is_argument = program.contains('=') || program.contains(QUOTES) || program.starts_with('-');
            if is_argument || (is_alone && self.is_guarded) {
                self.argument(program);
            } else {
                self.add_name(program);
            }
            let (mut installs, mut names_next) =
                (false, is_one_of(program, "env arg export set function local"));
            for word in words {
                let is_package = installs && !self.is_guarded && !word.contains("://");
                let is_variable = names_next && !word.contains('=');
                if is_package || is_variable {
                    self.add_name(word);
                } else {
                    self.argument(word);
                }
                installs |= word == "install"
                    || (word == "add" && is_one_of(program, "apk yarn pnpm cargo uv poetry"));
                names_next = false;
            }
        }
    }

    /// A flag, a variable and the key of an assignment are names.
    fn argument(&mut self, word: &'a str) {
        let name = regex!(r#"^["'{\[]*(?:--[\w-]+|-\w|[\w.-]+["']?(?:=|:$)|\$[{(]*[A-Za-z_]\w*)"#)
            .find(word.as_bytes());
        let (name, value) = word.split_at(name.map_or(0, |found| found.end()));
        self.add_name(name);
        // A draft could quote `-psecret` as the one word "psecret".
        if name.len() == 2 && name.starts_with('-') && value.len() > 3 {
            self.value(&word[1..]);
        }
        self.values_between_quotes(value.trim_start_matches(['=', '[']).trim_end_matches([']', '}', ')']));
    }

    fn markup(&mut self, text: &'a str, is_data: bool) {
        let mut tag = "";
        for (at, part) in text.split('<').enumerate() {
            // A line may begin inside a tag.
            let is_tag = at > 0 || part.contains("=\"");
            let (inside, content) =
                if is_tag { part.split_once('>').unwrap_or((part, "")) } else { ("", part) };
            let mut pieces = inside.split(['"', '\'']);
            while let Some(names) = pieces.next() {
                if names.starts_with("!--") {
                    self.prose(names);
                } else {
                    self.add_name(names);
                }
                let attribute = names.trim_end_matches('=').rsplit([' ', ':']).next().unwrap_or_default();
                match pieces.next() {
                    Some(value) if self.is_naming(attribute, value) => self.add_name(value),
                    Some(value) => self.value(value),
                    None => {}
                }
            }
            tag = inside.split(' ').next().unwrap_or(tag);
            let is_guarded_word = self.is_guarded && !content.trim().contains(' ');
            if is_data && self.is_naming(tag, content) {
                self.add_name(content);
            } else if is_data || is_guarded_word {
                self.value(content);
            } else {
                self.caption(content);
            }
        }
    }

    /// Whether the text under a tag or an attribute is a name. Near a credential, it must be the credential's name.
    fn is_naming(&self, key: &str, text: &str) -> bool {
        is_one_of(key, NAMING_KEYS) && (!self.is_guarded || credential::is_named(text))
    }

    /// The private values of each file. A value is dropped if all its words are also in names.
    pub fn finish(self, files: usize) -> Vec<Vec<PrivateValue>> {
        let (mut private, mut seen) = (vec![Vec::new(); files], FxHashSet::default());
        for Value { file, text, secrecy } in self.values.into_iter().filter(|value| seen.insert(*value)) {
            private[file]
                .extend(PrivateValue::new(cut(text, LINE_BYTES), secrecy, |word| self.public.contains(word)));
        }
        private
    }
}

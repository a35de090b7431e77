//! Gathers the settings as they were written, each with where it came from.

use std::collections::HashMap;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};

use super::rules::WrittenRules;
use crate::change::text::{decoded, lossy};
use crate::git::{self, Repo};
use crate::message::style::Rules;
use crate::model::storage;

pub const TRACKED_FILE: &str = ".gitmsg.toml";
const TRACKED_BYTES: u64 = 64 << 10;

pub struct Key {
    pub name: &'static str,
    pub variable: &'static str,
    pub default: &'static str,
    /// A cloned repository may choose how drafts read, but never what is loaded or for how long.
    may_be_tracked: bool,
}

pub const KEYS: [Key; 13] = [
    Key { name: "enabled", variable: "GITMSG_ENABLED", default: "true", may_be_tracked: true },
    Key { name: "prefill", variable: "GITMSG_PREFILL", default: "subject", may_be_tracked: true },
    Key { name: "style", variable: "GITMSG_STYLE", default: "auto", may_be_tracked: true },
    Key { name: "maxLength", variable: "GITMSG_MAX_LENGTH", default: "72", may_be_tracked: true },
    Key { name: "body", variable: "GITMSG_BODY", default: "false", may_be_tracked: true },
    Key { name: "exclude", variable: "GITMSG_EXCLUDE", default: "", may_be_tracked: true },
    Key { name: "language", variable: "GITMSG_LANGUAGE", default: "", may_be_tracked: true },
    Key { name: "timeout", variable: "GITMSG_TIMEOUT", default: "2000", may_be_tracked: false },
    Key { name: "device", variable: "GITMSG_DEVICE", default: "auto", may_be_tracked: false },
    Key { name: "model", variable: "GITMSG_MODEL", default: "", may_be_tracked: false },
    Key { name: "command", variable: "GITMSG_COMMAND", default: "", may_be_tracked: false },
    Key { name: "ask", variable: "GITMSG_ASK", default: "false", may_be_tracked: false },
    Key { name: "askTimeout", variable: "GITMSG_ASK_TIMEOUT", default: "60000", may_be_tracked: false },
];

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Source {
    Default,
    Tracked,
    /// With the file, or "command line".
    Git(String),
    Variable(&'static str),
}

#[derive(Clone, Debug)]
pub struct Entry {
    /// In the order written. Only a list has more than one.
    pub values: Vec<String>,
    /// Where the last value came from.
    pub source: Source,
    /// Where the other values of a list came from.
    other_sources: Vec<Source>,
}

impl Entry {
    /// Every place that the setting `key` takes a value from.
    pub fn places(&self, key: &str) -> String {
        let sources = self.other_sources.iter().chain([&self.source]);
        let mut places: Vec<String> = sources.map(|source| source.place(key)).collect();
        places.dedup();
        places.join(" and ")
    }
}

#[derive(Default)]
pub struct Config {
    entries: HashMap<&'static str, Entry>,
    /// Git's own settings that gitmsg follows.
    git: HashMap<String, String>,
    pub(super) rules: Rules,
    /// The files of commitlint and commitizen that the rules come from.
    pub rule_files: Vec<&'static str>,
    /// A sentence for each key that was ignored.
    pub ignored: Vec<String>,
}

impl Source {
    /// The setting `key`, as and where it was written.
    pub fn place(&self, key: &str) -> String {
        match self {
            Self::Default => format!("the default of gitmsg.{key}"),
            Self::Tracked => format!("{key} in {TRACKED_FILE}"),
            Self::Git(origin) => format!("gitmsg.{key} in {origin}"),
            Self::Variable(name) => (*name).to_owned(),
        }
    }

    /// What takes that setting away.
    pub fn remedy(&self, key: &str) -> String {
        match self {
            Self::Git(origin) if Path::new(origin).is_file() => {
                format!("git config --file {} --unset-all gitmsg.{key}", crate::change::text::quoted(origin))
            }
            Self::Variable(name) => format!("unset {name}"),
            _ => format!("remove {}", self.place(key)),
        }
    }
}

impl Config {
    /// Each source overrides those before it, or adds to their list: the tracked file of `repo`, git config, the environment.
    pub fn read(repo: Option<&Repo>) -> Result<Self> {
        let mut config = Self::default();
        let path = repo.map(|repo| repo.root().join(TRACKED_FILE));
        if let Some((path, file)) = path.as_ref().and_then(|path| Some((path, path.symlink_metadata().ok()?)))
        {
            // A link could point at a secret, which an error would then quote.
            ensure!(
                file.is_file() && file.len() <= TRACKED_BYTES,
                "{TRACKED_FILE} must be a plain file of at most 64 KiB"
            );
            config
                .add_tracked(&decoded(&storage::read(path)?))
                .with_context(|| format!("cannot use {TRACKED_FILE}"))?;
        }
        let written = repo.map(|repo| WrittenRules::read(repo.root())).unwrap_or_default();
        (config.rules, config.rule_files) = (written.rules, written.files);
        config.ignored.extend(written.ignored);
        // libgit2 sees neither `git -c` nor `includeIf hasconfig`.
        let pattern = r"^(gitmsg\.|core\.comment|i18n\.commitencoding)";
        let listing = ["config", "-z", "--show-origin", "--get-regexp", pattern];
        config.add_git(&lossy(&repo.map_or_else(|| git::run(&listing), |repo| repo.run(&listing))?));
        for key in &KEYS {
            if let Some(value) = std::env::var_os(key.variable).filter(|value| !value.is_empty()) {
                config.add(key.name, value.to_string_lossy().into_owned(), Source::Variable(key.variable));
            }
        }
        Ok(config)
    }

    pub(super) fn add_tracked(&mut self, text: &str) -> Result<()> {
        let text = text.trim_start_matches('\u{feff}');
        let table = text.parse::<toml::Table>().map_err(|error| {
            let line = error.span().map_or(0, |span| {
                text.as_bytes()[..span.start].iter().filter(|&&byte| byte == b'\n').count()
            });
            anyhow::anyhow!("line {}: {}", line + 1, error.message())
        })?;
        for (name, value) in table {
            for item in value.as_array().map_or(std::slice::from_ref(&value), Vec::as_slice) {
                let text = match item {
                    toml::Value::String(text) => text.clone(),
                    toml::Value::Integer(number) => number.to_string(),
                    toml::Value::Boolean(flag) => flag.to_string(),
                    _ => bail!(
                        "{name} is a {}; settings are text, whole numbers, true or false",
                        item.type_str()
                    ),
                };
                self.add(&name, text, Source::Tracked);
            }
        }
        Ok(())
    }

    pub(super) fn add_git(&mut self, listing: &str) {
        let fields: Vec<&str> = listing.split_terminator('\0').collect();
        for [origin, entry] in fields.as_chunks().0 {
            // A key with no value is git's way to write true.
            let (key, value) = entry.split_once('\n').unwrap_or((entry, "true"));
            let origin = origin.strip_prefix("file:").unwrap_or(origin.trim_end_matches(':'));
            match key.strip_prefix("gitmsg.") {
                Some(name) => self.add(name, value.to_owned(), Source::Git(origin.to_owned())),
                None => drop(self.git.insert(key.replace("commentstring", "commentchar"), value.to_owned())),
            }
        }
    }

    fn add(&mut self, name: &str, value: String, source: Source) {
        let Some(key) = KEYS.iter().find(|key| key.name.eq_ignore_ascii_case(&name.replace(['-', '_'], "")))
        else {
            let names = KEYS.map(|key| key.name).join(", ");
            return self.ignored.push(format!("{} is ignored; the settings are {names}", source.place(name)));
        };
        if source == Source::Tracked && !key.may_be_tracked {
            let place = source.place(name);
            return self.ignored.push(format!("{place} is ignored; only your own git config can set it"));
        }
        let mut entry = Entry { values: Vec::new(), source, other_sources: Vec::new() };
        // A list adds up over all sources. An empty value in git config starts it afresh, as with git's own.
        let is_list = key.name == "exclude";
        let starts_afresh = !is_list || (value.is_empty() && entry.source != Source::Tracked);
        if let Some(old) = self.entries.remove(key.name).filter(|_| !starts_afresh) {
            entry.values = old.values;
            entry.other_sources = [old.other_sources, vec![old.source]].concat();
        }
        if !is_list || !value.is_empty() {
            entry.values.push(value);
        }
        self.entries.insert(key.name, entry);
    }

    pub fn entry(&self, name: &str) -> Entry {
        let default = KEYS.iter().filter(|key| key.name == name && !key.default.is_empty());
        let default = || Entry {
            values: default.map(|key| key.default.to_owned()).collect(),
            source: Source::Default,
            other_sources: Vec::new(),
        };
        self.entries.get(name).cloned().unwrap_or_else(default)
    }

    pub(super) fn of_git(&self, key: &str) -> Option<&str> {
        self.git.get(key).map(String::as_str)
    }
}

//! Git config and the environment, resolved once.

use std::collections::HashMap;
use std::path::PathBuf;

use anyhow::{Result, anyhow, ensure};
use clap::ValueEnum;

use crate::git;
use crate::runtime::Device;
use crate::style::Form;
use crate::text::lossy;

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Prefill {
    Subject,
    Comment,
}

#[derive(Clone, Debug)]
pub struct Settings {
    pub prefill: Prefill,
    pub style: Form,
    pub max_length: usize,
    pub exclude: Vec<String>,
    pub device: Device,
    /// A model folder to use instead of the built-in model.
    pub model: Option<PathBuf>,
    pub timeout_ms: usize,
    /// What git's config says starts a comment.
    pub comment: String,
    pub writes_utf8: bool,
}

/// The keys that gitmsg reads, lower-cased, each with all its values in order.
pub struct Config(HashMap<String, Vec<String>>);

impl Config {
    /// Asks git, since libgit2 sees neither `git -c` nor `includeIf hasconfig`.
    pub fn read() -> Result<Self> {
        let listing =
            git::run(&["config", "-z", "--get-regexp", r"^(gitmsg\.|core\.comment|i18n\.commitencoding)"])?;
        Ok(Self::parse(&lossy(&listing)))
    }

    fn parse(listing: &str) -> Self {
        let mut values: HashMap<String, Vec<String>> = HashMap::new();
        for entry in listing.split_terminator('\0') {
            // A key with no value is git's way to write true.
            let (key, value) = entry.split_once('\n').unwrap_or((entry, "true"));
            values.entry(key.replace("commentstring", "commentchar")).or_default().push(value.to_owned());
        }
        Self(values)
    }

    pub fn is_enabled(&self) -> bool {
        !self.last("gitmsg.enabled").is_some_and(is_off)
            && std::env::var("GITMSG_SKIP").ok().is_none_or(|skip| is_off(&skip))
    }

    fn last(&self, key: &str) -> Option<&str> {
        self.0.get(&key.to_ascii_lowercase())?.last().map(String::as_str)
    }

    fn choice<T: ValueEnum>(&self, key: &str, default: T) -> Result<T> {
        let Some(value) = self.last(key) else { return Ok(default) };
        T::from_str(value, true).map_err(|_| {
            let names: Vec<_> = T::value_variants()
                .iter()
                .filter_map(T::to_possible_value)
                .map(|name| name.get_name().to_owned())
                .collect();
            anyhow!("{key} is {value:?}; set it to one of {}", names.join(", "))
        })
    }

    fn number(&self, key: &str, default: usize, least: usize) -> Result<usize> {
        let Some(value) = self.last(key) else { return Ok(default) };
        let number = value.parse().unwrap_or(0);
        ensure!(number >= least, "{key} is {value:?}; set it to a whole number of at least {least}");
        Ok(number)
    }

    pub fn settings(&self) -> Result<Settings> {
        let model = std::env::var_os("GITMSG_MODEL")
            .map(PathBuf::from)
            .or_else(|| self.last("gitmsg.model").map(PathBuf::from));
        Ok(Settings {
            prefill: self.choice("gitmsg.prefill", Prefill::Subject)?,
            style: self.choice("gitmsg.style", Form::Auto)?,
            max_length: self.number("gitmsg.maxLength", 72, 20)?,
            exclude: self.0.get("gitmsg.exclude").cloned().unwrap_or_default(),
            device: self.choice("gitmsg.device", Device::Cpu)?,
            model: model.filter(|path| !path.as_os_str().is_empty()).map(under_home),
            timeout_ms: self.number("gitmsg.timeout", 5000, 1)?,
            comment: self.last("core.commentChar").unwrap_or("#").to_owned(),
            writes_utf8: self
                .last("i18n.commitEncoding")
                .is_none_or(|name| name.replace('-', "").eq_ignore_ascii_case("utf8")),
        })
    }
}

impl Settings {
    pub fn read() -> Result<Self> {
        Config::read()?.settings()
    }

    #[cfg(test)]
    pub(crate) fn of(listing: &str) -> Self {
        Config::parse(listing).settings().unwrap()
    }
}

fn is_off(value: &str) -> bool {
    ["", "0", "false", "no", "off"].contains(&value.to_ascii_lowercase().as_str())
}

fn under_home(path: PathBuf) -> PathBuf {
    match (path.strip_prefix("~"), std::env::home_dir()) {
        (Ok(rest), Some(home)) => home.join(rest),
        _ => path,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_last_value_wins_and_lists_add_up() {
        let settings = Settings::of(
            "gitmsg.maxlength\n50\0gitmsg.exclude\na\0gitmsg.maxlength\n60\0gitmsg.exclude\nb\0core.commentstring\n//\0",
        );
        assert_eq!(
            (settings.max_length, settings.exclude.join(" "), settings.comment.as_str()),
            (60, "a b".to_owned(), "//")
        );
    }

    #[test]
    fn a_bad_value_is_named_with_its_choices() {
        let error = Config::parse("gitmsg.style\nfancy\0").settings().unwrap_err().to_string();
        assert_eq!(error, "gitmsg.style is \"fancy\"; set it to one of auto, conventional, area, plain");
    }
}

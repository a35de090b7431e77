//! The settings, resolved once. Commands put their flags on top.

pub(crate) mod config;
mod rules;

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, anyhow};
use clap::ValueEnum;

use crate::draft::DraftOptions;
use crate::git::Excludes;
use crate::message::style::StyleOptions;
use crate::model::runtime::DevicePreference;
pub use config::Config;

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Prefill {
    Subject,
    Comment,
}

#[derive(Clone, Debug)]
pub struct Settings {
    pub enabled: bool,
    pub prefill: Prefill,
    pub draft: DraftOptions,
    pub body: bool,
    pub timeout: Duration,
    pub device: DevicePreference,
    /// A model folder to use instead of the built-in model.
    pub model: Option<PathBuf>,
    pub ask: Ask,
    /// What git's config says starts a comment.
    pub comment: String,
    pub writes_utf8: bool,
}

/// The user's own larger model.
#[derive(Clone, Debug)]
pub struct Ask {
    /// A shell command that reads a prompt and prints subjects.
    pub command: Option<String>,
    /// Whether the hook runs it too.
    pub in_hook: bool,
    pub timeout: Duration,
    /// The human language that it is asked to write.
    pub language: Option<String>,
}

pub(crate) const LEAST_LENGTH: usize = 20;

impl Config {
    pub fn settings(&self) -> Result<Settings> {
        let model = self.entry("model").values.pop().filter(|path| !path.is_empty());
        let encoding = self.of_git("i18n.commitencoding");
        Ok(Settings {
            enabled: self.switch("enabled")?,
            prefill: self.choice("prefill")?,
            draft: DraftOptions {
                style: StyleOptions {
                    form: self.choice("style")?,
                    max_length: self.number("maxLength", LEAST_LENGTH)?,
                    rules: self.rules.clone(),
                },
                exclude: self.excludes()?,
            },
            body: self.switch("body")?,
            timeout: Duration::from_millis(self.number("timeout", 1)? as u64),
            device: self.choice("device")?,
            model: model.map(PathBuf::from).map(under_home),
            ask: Ask {
                command: self.entry("command").values.pop().filter(|command| !command.trim().is_empty()),
                in_hook: self.switch("ask")?,
                timeout: Duration::from_millis(self.number("askTimeout", 1)? as u64),
                language: self.parsed("language", "a language's name, such as German", language)?,
            },
            comment: self.of_git("core.commentchar").unwrap_or("#").to_owned(),
            writes_utf8: encoding.is_none_or(|name| name.replace('-', "").eq_ignore_ascii_case("utf8")),
        })
    }

    fn excludes(&self) -> Result<Vec<String>> {
        let entry = self.entry("exclude");
        Excludes::parse(&entry.values).with_context(|| entry.places("exclude"))?;
        Ok(entry.values)
    }

    fn parsed<T>(&self, key: &str, expected: &str, parse: impl Fn(&str) -> Option<T>) -> Result<T> {
        let mut entry = self.entry(key);
        let value = entry.values.pop().unwrap_or_default();
        parse(&value).ok_or_else(|| anyhow!("{} is {value:?}; set it to {expected}", entry.source.place(key)))
    }

    pub(crate) fn switch(&self, key: &str) -> Result<bool> {
        self.parsed(key, "true or false", switch)
    }

    fn choice<T: ValueEnum>(&self, key: &str) -> Result<T> {
        let values = T::value_variants().iter().filter_map(T::to_possible_value);
        let names: Vec<String> = values.map(|value| value.get_name().to_owned()).collect();
        self.parsed(key, &format!("one of {}", names.join(", ")), |value| T::from_str(value, true).ok())
    }

    fn number(&self, key: &str, least: usize) -> Result<usize> {
        let parse = |value: &str| {
            value.parse::<u32>().ok().map(|number| number as usize).filter(|&number| number >= least)
        };
        self.parsed(key, &format!("a whole number of at least {least}"), parse)
    }
}

impl Default for Settings {
    fn default() -> Self {
        Config::default().settings().expect("the defaults are valid")
    }
}

/// A boolean as git spells them.
pub(crate) fn switch(value: &str) -> Option<bool> {
    match value.to_ascii_lowercase().as_str() {
        "1" | "true" | "yes" | "on" => Some(true),
        "" | "0" | "false" | "no" | "off" => Some(false),
        _ => None,
    }
}

/// `None` unless the text is empty or short enough for a name. A tracked file sets it, and it goes into a prompt.
fn language(text: &str) -> Option<Option<String>> {
    let is_name =
        text.chars().count() <= 24 && text.chars().all(|c| c.is_alphabetic() || " -_()".contains(c));
    is_name.then(|| Some(text.trim().to_owned()).filter(|name| !name.is_empty()))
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
    use crate::change::text::arbitrary;

    fn config(tracked: &str, listing: &str) -> Result<Config> {
        let mut config = Config::default();
        config.add_tracked(tracked)?;
        config.add_git(
            &listing
                .split_terminator('\0')
                .map(|entry| format!("file:config\0{entry}\0"))
                .collect::<String>(),
        );
        Ok(config)
    }

    impl Settings {
        pub(crate) fn of(listing: &str) -> Self {
            config("", listing).unwrap().settings().unwrap()
        }
    }

    #[test]
    fn git_config_overrides_the_tracked_file_and_its_lists_add_up() {
        let tracked = "\u{feff}max-length = 40\r\nexclude = ['x', 'y']\r\nbody = true\r\n";
        let listing = "gitmsg.maxlength\n50\0gitmsg.exclude\na\0gitmsg.maxlength\n60\0gitmsg.exclude\nb\0core.commentstring\n//\0";
        let settings = config(tracked, listing).unwrap().settings().unwrap();
        assert_eq!(
            (settings.draft.style.max_length, settings.draft.exclude.join(" ")),
            (60, "x y a b".to_owned())
        );
        assert!(settings.body && settings.comment == "//");
    }

    #[test]
    fn a_bad_value_is_named_with_its_file_and_choices() {
        let error = config("", "gitmsg.style\nfancy\0").unwrap().settings().unwrap_err().to_string();
        assert_eq!(
            error,
            "gitmsg.style in config is \"fancy\"; set it to one of auto, conventional, area, plain"
        );
    }

    #[test]
    fn no_tracked_text_chooses_what_is_loaded() {
        for seed in 0..500 {
            let text = format!("model = 'x'\nDevice = 'cuda'\n#{}", arbitrary(seed));
            match config(&text, "") {
                Ok(config) => {
                    let settings = config.settings().unwrap();
                    assert!(
                        settings.model.is_none()
                            && settings.device == DevicePreference::Auto
                            && config.ignored.len() >= 2
                    );
                }
                Err(error) => assert!(error.to_string().starts_with("line "), "{error}"),
            }
        }
    }
}

//! gitmsg's section of a git config, `[hook "gitmsg"]`. It records where the program is, and from git
//! 2.54 on it is a hook itself, which git runs beside the hook file without touching it.

use std::path::PathBuf;

use anyhow::{Context, Result};

use super::{LAUNCH, NAME, SKIP};
use crate::change::text::{lossy, regex};
use crate::git;

const SECTION: &str = "hook.gitmsg";
pub const PROGRAM: &str = "hook.gitmsg.program";

/// Git runs hooks from its config before the hook file. Where that file is gitmsg's, drafting is left
/// to it, so that the user's own hook still sees the message first.
const FILE_WILL_DRAFT: &str = "h=$(git rev-parse --git-path hooks)/prepare-commit-msg; \
    [ -x \"$h\" ] && grep -qs 'Written by .gitmsg install.;' \"$h\"";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Scope {
    System,
    Global,
    Local,
}

impl Scope {
    fn flag(self) -> &'static str {
        match self {
            Self::System => "--system",
            Self::Global => "--global",
            Self::Local => "--local",
        }
    }
}

/// A git setting whose value is a path.
pub struct PathSetting {
    key: &'static str,
    pub scope: Scope,
    /// The config file that sets it.
    file: PathBuf,
    pub value: PathBuf,
}

impl PathSetting {
    /// Every value that holds in the current folder. The last one wins.
    pub fn here(key: &'static str) -> Result<Vec<Self>> {
        Self::read(&[], key)
    }

    /// Every value that holds outside a repository, and so comes from no `includeIf`.
    pub fn everywhere(key: &'static str) -> Result<Vec<Self>> {
        Self::read(&["--git-dir=/dev/null"], key)
    }

    fn read(options: &[&str], key: &'static str) -> Result<Vec<Self>> {
        let query = ["config", "-z", "--show-scope", "--show-origin", "--path", "--get-all", key];
        let listing = lossy(&git::run(&[options, &query].concat())?);
        let fields: Vec<&str> = listing.split_terminator('\0').collect();
        let setting = |&[scope, origin, value]: &[&str; 3]| Self {
            key,
            scope: match scope {
                "system" => Scope::System,
                "global" => Scope::Global,
                _ => Scope::Local,
            },
            file: origin.trim_start_matches("file:").into(),
            value: value.into(),
        };
        Ok(fields.as_chunks().0.iter().map(setting).collect())
    }

    /// Removes this value, and leaves any other that the key has.
    pub fn unset(&self) -> Result<()> {
        let (file, value) = (self.file.to_string_lossy(), self.value.to_string_lossy());
        git::run(&["config", "--file", &file, "--fixed-value", "--unset-all", self.key, &value])
            .with_context(|| format!("cannot unset {} in {file}; remove that line by hand", self.key))?;
        Ok(())
    }
}

/// Whether the installed git runs hooks from its config.
pub fn has_hooks() -> Result<bool> {
    let answer = git::run(&["version"])?;
    let found = regex!(r"(\d+)\.(\d+)").captures(&answer).context("`git version` names no version")?;
    let [major, minor] = [1, 2].map(|part| lossy(&found[part]).parse::<u32>());
    Ok((major?, minor?) >= (2, 54))
}

/// Whether git runs the section as a hook in this repository.
pub fn runs_gitmsg() -> Result<bool> {
    Ok(has_hooks()? && lossy(&git::run(&["hook", "list", NAME])?).lines().any(|name| name == "gitmsg"))
}

pub fn install(scope: Scope, program: &str) -> Result<()> {
    let set = |key: &str, value: &str| git::run(&["config", scope.flag(), "--replace-all", key, value]);
    set(PROGRAM, program)?;
    if has_hooks()? {
        // Git appends the arguments. The event comes last, as one without a command fails every commit.
        set("hook.gitmsg.command", &format!("f() {{ {SKIP} {FILE_WILL_DRAFT} || {LAUNCH}; }}; f"))?;
        set("hook.gitmsg.event", NAME)?;
    }
    Ok(())
}

/// False if the section was not there.
pub fn uninstall(scope: Scope) -> Result<bool> {
    let is_there = !git::run(&["config", scope.flag(), "--get-regexp", r"^hook\.gitmsg\."])?.is_empty();
    if is_there {
        git::run(&["config", scope.flag(), "--remove-section", SECTION])?;
    }
    Ok(is_there)
}

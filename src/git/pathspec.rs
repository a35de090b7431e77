//! Matches paths against pathspecs as git does. libgit2's own matcher knows none of git's magic.

use std::ffi::CString;

use anyhow::{Context, Result, bail, ensure};

/// The files that the `exclude` setting names. Every pathspec starts at the top of the work tree.
pub struct Excludes(Vec<Pathspec>);

#[derive(Default)]
struct Pathspec {
    pattern: String,
    /// `:!x`, which takes paths out of what the others match.
    is_negative: bool,
    ignores_case: bool,
    wildcards: Wildcards,
}

#[derive(Default, PartialEq)]
enum Wildcards {
    /// `*` matches `/` too.
    #[default]
    Default,
    /// `*` stays within one name, and `**` crosses folders.
    Glob,
    Literal,
}

impl Excludes {
    pub fn parse(written: &[String]) -> Result<Self> {
        let parse = |text: &String| Pathspec::parse(text).with_context(|| format!("cannot exclude {text:?}"));
        let pathspecs = written.iter().map(parse).collect::<Result<Vec<_>>>()?;
        // Git would match all but x, yet who writes `:!x` here most often wants x itself left unread.
        if let Some(first) = pathspecs.first().filter(|_| pathspecs.iter().all(|spec| spec.is_negative)) {
            bail!(
                "{:?} is an exception, and nothing is excluded; write {:?} to leave it unread, \
                 or also exclude \"*\" to read nothing else",
                written[0],
                first.pattern
            );
        }
        Ok(Self(pathspecs))
    }

    pub fn contains(&self, path: &str) -> bool {
        let mut matching = self.0.iter().filter(|spec| spec.matches(path)).peekable();
        matching.peek().is_some() && matching.all(|spec| !spec.is_negative)
    }
}

impl Pathspec {
    fn parse(text: &str) -> Result<Self> {
        let mut spec = Self::default();
        let path = if let Some(long) = text.strip_prefix(":(") {
            let (words, path) = long.split_once(')').context("its magic lacks the closing bracket")?;
            for word in words.split(',') {
                match word {
                    "" | "top" => {}
                    "exclude" => spec.is_negative = true,
                    "icase" => spec.ignores_case = true,
                    "glob" => spec.wildcards = Wildcards::Glob,
                    "literal" => spec.wildcards = Wildcards::Literal,
                    _ => bail!("the magic words are top, exclude, icase, glob and literal"),
                }
            }
            path
        } else if let Some(short) = text.strip_prefix(':') {
            let path = short.trim_start_matches(['/', '!', '^']);
            spec.is_negative = short[..short.len() - path.len()].contains(['!', '^']);
            path.strip_prefix(':').unwrap_or(path)
        } else {
            text
        };
        let names: Vec<&str> = path.split('/').filter(|name| !["", "."].contains(name)).collect();
        ensure!(
            !path.starts_with('/') && !names.contains(&".."),
            "write the path from the top of the work tree, with no leading / and no .."
        );
        spec.pattern = names.join("/") + if path.ends_with('/') && !names.is_empty() { "/" } else { "" };
        if spec.ignores_case {
            spec.pattern.make_ascii_lowercase();
        }
        Ok(spec)
    }

    fn matches(&self, path: &str) -> bool {
        let path = if self.ignores_case { &path.to_ascii_lowercase() } else { path };
        let pattern = self.pattern.as_str();
        let is_named = path.strip_prefix(pattern).is_some_and(|rest| {
            rest.is_empty() || rest.starts_with('/') || pattern.is_empty() || pattern.ends_with('/')
        });
        is_named
            || match self.wildcards {
                Wildcards::Default => fnmatch(pattern, path),
                Wildcards::Glob => glob(pattern, path),
                Wildcards::Literal => false,
            }
    }
}

fn glob(pattern: &str, path: &str) -> bool {
    let names: Vec<&str> = path.split('/').collect();
    // How many of the names the pattern so far can have used up, fewest first.
    let mut used = vec![0];
    let mut parts = pattern.split('/').peekable();
    while let (Some(part), Some(&fewest)) = (parts.next(), used.first()) {
        used = match part {
            // At the end it means all that is inside a folder, and not the folder's own name.
            "**" => (fewest + usize::from(parts.peek().is_none())..=names.len()).collect(),
            _ => {
                let fits = |at: &&usize| names.get(**at).is_some_and(|name| fnmatch(part, name));
                used.iter().filter(fits).map(|at| at + 1).collect()
            }
        };
    }
    used.contains(&names.len())
}

fn fnmatch(pattern: &str, text: &str) -> bool {
    let (Ok(pattern), Ok(text)) = (CString::new(pattern), CString::new(text)) else { return false };
    // SAFETY: both strings end in NUL and outlive the call.
    unsafe { libc::fnmatch(pattern.as_ptr(), text.as_ptr(), 0) == 0 }
}

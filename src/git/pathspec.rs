//! Matches paths against pathspecs as git does. libgit2's own matcher knows none of git's magic.

use anyhow::{Context, Result, bail, ensure};
use gix_glob::wildmatch::Mode;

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
                Wildcards::Default => gix_glob::wildmatch(pattern.into(), path.into(), Mode::empty()),
                Wildcards::Glob => {
                    gix_glob::wildmatch(pattern.into(), path.into(), Mode::NO_MATCH_SLASH_LITERAL)
                }
                Wildcards::Literal => false,
            }
    }
}

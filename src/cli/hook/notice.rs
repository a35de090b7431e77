//! Git's notice that comments will be ignored. `--cleanup` is not passed to hooks, so only this
//! notice tells that a comment will stay out of the history.

use std::process::Command;

use crate::git::local_variables;

/// The comment prefix that the English notice names, whether it says that comments are ignored, and its line.
pub struct Notice<'a> {
    pub comment: &'a str,
    pub strips: bool,
    pub line: usize,
}

impl<'a> Notice<'a> {
    pub fn english(lines: &[&'a [u8]]) -> Option<Self> {
        lines.iter().enumerate().rev().find_map(|(at, line)| {
            let (comment, rest) = str::from_utf8(line).ok()?.split_once(" with '")?;
            let fate = rest.strip_prefix(comment)?.strip_prefix("' will be ")?;
            Some(Self { comment, strips: fate.starts_with("ignored"), line: at.saturating_sub(1) })
        })
    }

    /// The notice in any other language. Git words it differently where an empty message is allowed.
    pub fn translated(lines: &[&[u8]], comment: &'a str) -> Option<Self> {
        let line = ["--no-allow-empty-message", "--allow-empty-message"].into_iter().find_map(|flag| {
            let sample = sample(comment, flag)?;
            let notice: Vec<&[u8]> = sample
                .split_inclusive(|&byte| byte == b'\n')
                .skip(1)
                .take_while(|line| line.trim_ascii_end() != comment.as_bytes())
                .collect();
            lines.windows(notice.len().max(1)).rposition(|window| window == notice)
        })?;
        Some(Self { comment, strips: true, line })
    }
}

/// The file that this git, in this language, opens in an empty repository when it will strip comments.
fn sample(comment: &str, flag: &str) -> Option<Vec<u8>> {
    let folder = tempfile::tempdir().ok()?;
    let git = |arguments: &[&str]| {
        let mut git = Command::new("git");
        for name in local_variables() {
            git.env_remove(name);
        }
        // With no config, none of the user's hooks run. The failing editor ends the commit.
        git.envs(["HOME", "XDG_CONFIG_HOME"].map(|name| (name, folder.path())))
            .envs([
                ("GIT_CONFIG_NOSYSTEM", "1"),
                ("GIT_CONFIG_GLOBAL", "/dev/null"),
                ("GIT_EDITOR", "exit 1;"),
            ])
            .args(["-c", "user.name=gitmsg", "-c", "user.email=gitmsg@localhost"])
            .args(["-c", &format!("core.commentChar={comment}")])
            .args(arguments)
            .current_dir(folder.path())
            .output()
            .ok()
    };
    git(&["init", "--template="]).filter(|output| output.status.success())?;
    git(&["--git-dir=.git", "commit", "--allow-empty", "--cleanup=strip", flag])?;
    std::fs::read(folder.path().join(".git/COMMIT_EDITMSG")).ok()
}

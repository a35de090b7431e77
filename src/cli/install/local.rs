//! Adds the hook to a repository and takes it out again, keeping any hook that was there.

use std::ffi::OsStr;
use std::fs;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::{NAME, exists, global, write_script};
use crate::change::text::{lossy, quoted};
use crate::git::{self, Repo};

const SCRIPT: &str = include_str!("../../../hooks/prepare-commit-msg");
const SIGN: &str = "# Written by `gitmsg install`;";

/// Where git looks for this repository's hooks.
pub fn folder() -> Result<PathBuf> {
    let answer = git::run(&["rev-parse", "--path-format=absolute", "--git-path", "hooks"])?;
    let folder = Path::new(OsStr::from_bytes(answer.strip_suffix(b"\n").unwrap_or(&answer)));
    Ok(folder.canonicalize().unwrap_or_else(|_| folder.to_owned()))
}

pub struct Hook {
    pub path: PathBuf,
    /// Where an earlier hook is kept. Hooks often look at their own name and at what lies beside
    /// and above them, so it keeps its name, in a folder of the same depth with links to its siblings.
    kept: PathBuf,
}

impl Hook {
    /// The place where git looks, if that belongs to this repository alone.
    pub fn locate(repo: &Repo) -> Result<Self> {
        let (folder, own) = (folder()?, repo.common_dir().canonicalize()?);
        // gitmsg's global hooks run the repository's own.
        if global::own_folder()?.canonicalize().is_ok_and(|global| global == folder) {
            return Ok(Self::within(&own.join("hooks")));
        }
        ensure!(
            folder.starts_with(own),
            "git takes hooks from {}, which others may share; run `gitmsg install --team` if this repository \
             tracks that folder, or `gitmsg install --global` if your global git config names it",
            folder.display()
        );
        Ok(Self::within(&folder))
    }

    pub fn within(folder: &Path) -> Self {
        Self { path: folder.join(NAME), kept: folder.with_added_extension("before-gitmsg").join(NAME) }
    }

    /// Whether git can run a hook here at all.
    pub fn is_executable(&self) -> bool {
        self.path.metadata().is_ok_and(|file| file.permissions().mode() & 0o111 != 0)
    }

    /// Whether the hook, gitmsg's own or one written by hand, calls gitmsg.
    pub fn runs_gitmsg(&self) -> bool {
        self.is_executable() && fs::read(&self.path).is_ok_and(|script| lossy(&script).contains("gitmsg"))
    }

    fn is_ours(&self) -> bool {
        !self.path.is_symlink() && fs::read(&self.path).is_ok_and(|script| lossy(&script).contains(SIGN))
    }

    /// Makes the hook run `program`. True if an earlier hook runs before it.
    pub fn install(&self, program: &Path) -> Result<bool> {
        if exists(&self.path) && !self.is_ours() {
            self.set_aside().with_context(|| format!("cannot keep the hook at {}", self.path.display()))?;
        }
        let program = program.to_str().context("the path of gitmsg is not UTF-8")?;
        write_script(&self.path, &SCRIPT.replace("@GITMSG@", &quoted(program)))?;
        Ok(exists(&self.kept))
    }

    fn set_aside(&self) -> Result<()> {
        ensure!(
            !exists(&self.kept),
            "an earlier hook is already kept at {}; remove one of the two",
            self.kept.display()
        );
        let (folder, aside) = (parent(&self.path), parent(&self.kept));
        fs::create_dir_all(aside)?;
        for entry in fs::read_dir(folder)? {
            let name = entry?.file_name();
            if name != NAME && !exists(&aside.join(&name)) {
                symlink(
                    Path::new("..").join(folder.file_name().unwrap_or_default()).join(&name),
                    aside.join(&name),
                )?;
            }
        }
        Ok(fs::rename(&self.path, &self.kept)?)
    }

    /// False if gitmsg's hook was not there.
    pub fn uninstall(&self) -> Result<bool> {
        if !self.is_ours() {
            return Ok(false);
        }
        let restore = || -> std::io::Result<()> {
            if !exists(&self.kept) {
                return fs::remove_file(&self.path);
            }
            fs::rename(&self.kept, &self.path)?;
            for link in fs::read_dir(parent(&self.kept))?
                .flatten()
                .map(|entry| entry.path())
                .filter(|path| path.is_symlink())
            {
                fs::remove_file(link)?;
            }
            // Anything else in there is what the kept hook wrote, and stays.
            let _ = fs::remove_dir(parent(&self.kept));
            Ok(())
        };
        restore().with_context(|| format!("cannot restore {}", self.path.display()))?;
        Ok(true)
    }
}

fn parent(hook: &Path) -> &Path {
    hook.parent().expect("a hook lies in a folder")
}

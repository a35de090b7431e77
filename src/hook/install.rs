//! Adds the hook to a repository and takes it out again, keeping any hook that was there.

use std::ffi::OsStr;
use std::fs;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use crate::git::{self, Repo};
use crate::storage;
use crate::text::lossy;

const NAME: &str = "prepare-commit-msg";
const SCRIPT: &str = include_str!("../../hooks/prepare-commit-msg");
const SIGN: &str = "# Written by `gitmsg install`";

pub struct Hook {
    pub path: PathBuf,
    /// Where an earlier hook is kept. Hooks often look at their own name and at what lies beside
    /// and above them, so it keeps its name, in a folder of the same depth with links to its siblings.
    kept: PathBuf,
}

impl Hook {
    /// The place where git looks, if that belongs to this repository alone.
    pub fn locate(repo: &Repo) -> Result<Self> {
        let answer = git::run(&["rev-parse", "--path-format=absolute", "--git-path", "hooks"])?;
        let folder = Path::new(OsStr::from_bytes(answer.strip_suffix(b"\n").unwrap_or(&answer)));
        let folder = folder.canonicalize().unwrap_or_else(|_| folder.to_owned());
        ensure!(
            folder.starts_with(repo.common_dir().canonicalize()?),
            "git takes hooks from {}, which others may share, so gitmsg leaves it alone; \
             add this line to the {NAME} hook that it runs: gitmsg hook \"$@\" || true",
            folder.display()
        );
        Ok(Self { path: folder.join(NAME), kept: folder.with_added_extension("before-gitmsg").join(NAME) })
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
        storage::write(&self.path, SCRIPT.replace("@GITMSG@", &program.replace('\'', r"'\''")).as_bytes())?;
        fs::set_permissions(&self.path, fs::Permissions::from_mode(0o755))?;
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

/// True for a dangling link too.
fn exists(path: &Path) -> bool {
    path.symlink_metadata().is_ok()
}

fn parent(hook: &Path) -> &Path {
    hook.parent().expect("a hook lies in a folder")
}

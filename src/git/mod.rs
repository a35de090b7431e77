//! Reads changes and history through libgit2. Its types stay inside this module.

mod branch;
mod content;
mod definition;
mod entries;
mod log;
pub mod patch;
mod pending;
mod renames;
mod written;

use std::cell::RefCell;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::rc::Rc;
use std::sync::Once;

use anyhow::{Context, Result, anyhow, bail};
use git2::{AttrCheckFlags, AttrValue, ObjectType, Oid, Pathspec, PathspecFlags, Repository};
use rustc_hash::FxHashMap;

use crate::change::Change;
use crate::change::text::lossy;
pub use branch::Branch;
use content::Source;
pub use log::Commit;
pub use pending::{Selection, local_variables};
pub use written::{Prepared, Written};

pub struct Repo {
    git: Repository,
    /// Replaying history walks the same commits again and again.
    commits: RefCell<FxHashMap<Oid, Rc<Commit>>>,
}

impl Repo {
    /// The repository that git would use here, with the temporary index of `git commit -a`.
    pub fn from_env() -> Result<Self> {
        Self::new(Repository::open_from_env()).context("cannot open a git repository here")
    }

    pub fn open(path: &Path) -> Result<Self> {
        Self::new(Repository::discover(path))
            .with_context(|| format!("cannot open {} as a git repository", path.display()))
    }

    fn new(opened: Result<Repository, git2::Error>) -> Result<Self> {
        static TUNE: Once = Once::new();
        // SAFETY: these set plain integers in libgit2, once, before any object is read.
        TUNE.call_once(|| unsafe {
            git2::opts::strict_hash_verification(false);
            // Neighbouring commits share trees, and by default only trees under 4 KiB are cached.
            let _ = git2::opts::set_cache_object_limit(ObjectType::Tree, 1 << 20);
        });
        Ok(Self { git: opened.map_err(|error| anyhow!("{}", error.message()))?, commits: RefCell::default() })
    }

    /// The work tree, or the git folder of a bare repository.
    pub fn root(&self) -> &Path {
        self.git.workdir().unwrap_or(self.git.path())
    }

    /// `owner/name`, from the origin's address or else from where the repository lies.
    pub fn name(&self) -> String {
        let origin = self.git.find_remote("origin").ok().map(|remote| lossy(remote.url_bytes()));
        let place = origin.unwrap_or_else(|| self.git.commondir().to_string_lossy().into_owned());
        // What comes before an `@` may be a password.
        let parts = place
            .rsplit('@')
            .next()
            .unwrap_or_default()
            .trim_end_matches('/')
            .trim_end_matches(".git")
            .rsplit(['/', ':']);
        let mut parts: Vec<&str> = parts.filter(|part| !part.is_empty()).take(2).collect();
        parts.reverse();
        parts.join("/")
    }

    /// This work tree's own git folder.
    pub fn git_dir(&self) -> &Path {
        self.git.path()
    }

    /// The git folder that all work trees share.
    pub fn common_dir(&self) -> PathBuf {
        self.git.commondir().to_owned()
    }

    /// The current branch, even before its first commit.
    pub fn branch(&self) -> Option<String> {
        let head = self.git.find_reference("HEAD").ok()?;
        Some(lossy(head.symbolic_target_bytes()?.strip_prefix(b"refs/heads/")?))
    }

    /// Whether a merge, rebase, cherry-pick or revert is under way. A bisect is not one.
    pub fn is_replaying(&self) -> bool {
        !matches!(self.git.state(), git2::RepositoryState::Clean | git2::RepositoryState::Bisect)
    }

    pub fn head(&self) -> Option<Rc<Commit>> {
        self.commit(self.git.head().ok()?.target()?)
    }

    /// What a commit of the index on top of `parent` would record. Files that match `exclude` count as generated.
    pub fn staged(&self, parent: Option<&Commit>, exclude: &[String]) -> Result<Change> {
        let entries = entries::staged(&self.git, parent.map(|parent| parent.id))
            .context("cannot read the staged change")?;
        self.read(entries, exclude)
    }

    fn read(&self, entries: Vec<entries::Entry>, exclude: &[String]) -> Result<Change> {
        let is_excluded = matcher(exclude)?;
        let is_generated = |path: &str| {
            let attribute = |name: &str| {
                AttrValue::from_string(
                    self.git.get_attr(Path::new(path), name, AttrCheckFlags::INDEX_THEN_FILE).ok().flatten(),
                )
            };
            let is_set = |name: &str| matches!(attribute(name), AttrValue::True | AttrValue::String("true"));
            is_excluded(path)
                || is_set("linguist-generated")
                || is_set("linguist-vendored")
                || attribute("diff") == AttrValue::False
        };
        Ok(content::read(&Source::Objects(&self.git), entries, &is_generated))
    }

    /// What a commit changed, against its first parent. Files that match `exclude` count as generated.
    pub fn change(&self, commit: &Commit, exclude: &[String]) -> Result<Change> {
        let entries = entries::between(&self.git, commit.parents.first().copied(), commit.id, usize::MAX)
            .with_context(|| format!("cannot read commit {}", commit.id()))?;
        self.read(entries, exclude)
    }

    /// Runs git in this repository, whichever one the current folder is in.
    pub fn run(&self, arguments: &[&str]) -> Result<Vec<u8>> {
        output(Command::new("git").env("GIT_DIR", self.git_dir()).args(arguments))
    }
}

/// Tells whether a path is among those that the settings exclude.
fn matcher(exclude: &[String]) -> Result<impl Fn(&str) -> bool> {
    let pathspec = Pathspec::new(exclude).context("gitmsg.exclude is not a valid pathspec")?;
    // An empty pathspec would match every path.
    Ok(move |path: &str| {
        !exclude.is_empty() && pathspec.matches_path(Path::new(path), PathspecFlags::DEFAULT)
    })
}

/// Runs git itself, for the few things that libgit2 does not read. Exit code 1 means "none found".
pub fn run<S: AsRef<OsStr>>(arguments: &[S]) -> Result<Vec<u8>> {
    output(Command::new("git").args(arguments))
}

fn output(git: &mut Command) -> Result<Vec<u8>> {
    // A partial clone would otherwise go to the network for what it lacks.
    let output = git.env("GIT_NO_LAZY_FETCH", "1").output().context("cannot run git")?;
    if !matches!(output.status.code(), Some(0 | 1)) {
        bail!("git says: {}", lossy(&output.stderr).trim());
    }
    Ok(output.stdout)
}

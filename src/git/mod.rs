//! Reads changes and history through libgit2. Its types stay inside this module.

mod branch;
mod content;
mod definition;
mod entries;
mod hunks;
mod log;
pub mod patch;
mod pathspec;
mod pending;
mod renames;
mod reword;
mod written;

use std::cell::RefCell;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::rc::Rc;
use std::sync::Once;

use anyhow::{Context, Result, anyhow, bail, ensure};
use bstr::ByteSlice;
use git2::{AttrCheckFlags, AttrValue, ObjectType, Oid, Repository};
use rustc_hash::FxHashMap;

use crate::change::Change;
use crate::change::text::lossy;
pub(crate) use branch::Branch;
use content::Source;
pub use log::Commit;
pub use pathspec::Excludes;
pub(crate) use pending::{Selection, local_variables};
pub(crate) use reword::Rewording;
pub(crate) use written::Written;

/// GitHub's attributes for files that nobody in the project wrote.
const LINGUIST: [&str; 2] = ["linguist-generated", "linguist-vendored"];

pub struct Repo {
    git: Repository,
    /// The folder that it was opened from, unless it is the repository of the environment.
    place: Option<PathBuf>,
    /// Replaying history walks the same commits again and again.
    commits: RefCell<FxHashMap<Oid, Rc<Commit>>>,
}

impl Repo {
    /// The repository that git would use here, with the temporary index of `git commit -a`.
    pub fn from_env() -> Result<Self> {
        Self::new(None, |_| Repository::open_from_env()).context("cannot open a git repository here")
    }

    pub fn open(path: &Path) -> Result<Self> {
        Self::new(Some(path), |git_dir| Repository::open(git_dir))
            .with_context(|| format!("cannot open {} as a git repository", path.display()))
    }

    /// Git decides whether a repository can be trusted, because libgit2 reads `safe.directory` in
    /// fewer places and forms. `open` gets the git folder that git accepted.
    fn new(
        place: Option<&Path>,
        open: impl FnOnce(&Path) -> Result<Repository, git2::Error>,
    ) -> Result<Self> {
        static TUNE: Once = Once::new();
        // SAFETY: these set plain integers in libgit2, once, before any repository is opened.
        TUNE.call_once(|| unsafe {
            let _ = git2::opts::set_verify_owner_validation(false);
            git2::opts::strict_hash_verification(false);
            // Neighbouring commits share trees, and by default only trees under 4 KiB are cached.
            let _ = git2::opts::set_cache_object_limit(ObjectType::Tree, 4 << 20);
            let _ = git2::opts::set_cache_max_size(32 << 20);
        });
        let printed = output(git_in(place).args(["rev-parse", "--absolute-git-dir"]))?;
        let accepted = printed_path(&printed);
        let git = open(&accepted).map_err(|error| anyhow!("{}", error.message()))?;
        ensure!(
            git.path().canonicalize()? == accepted.canonicalize()?,
            "git uses {}, but libgit2 found {}; set GIT_DIR to the one you mean",
            accepted.display(),
            git.path().display()
        );
        Ok(Self { git, place: place.map(Path::to_owned), commits: RefCell::default() })
    }

    /// The address that a commit made here would have as its author's.
    pub(crate) fn user_email(&self) -> Option<String> {
        let identity = lossy(&self.run(&["var", "GIT_AUTHOR_IDENT"]).ok()?);
        Some(identity.split_once('<')?.1.split_once('>')?.0.to_owned())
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
    pub(crate) fn git_dir(&self) -> &Path {
        self.git.path()
    }

    /// The git folder that all work trees share.
    pub(crate) fn common_dir(&self) -> PathBuf {
        self.git.commondir().to_owned()
    }

    /// The current branch, even before its first commit.
    pub fn branch(&self) -> Option<String> {
        let head = self.git.find_reference("HEAD").ok()?;
        Some(lossy(head.symbolic_target_bytes()?.strip_prefix(b"refs/heads/")?))
    }

    /// Whether a merge, rebase, cherry-pick or revert is under way. A bisect is not one.
    pub(crate) fn is_replaying(&self) -> bool {
        !matches!(self.git.state(), git2::RepositoryState::Clean | git2::RepositoryState::Bisect)
    }

    pub(crate) fn has_conflicts(&self) -> bool {
        self.git.index().is_ok_and(|index| index.has_conflicts())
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
        let excludes = Excludes::parse(exclude)?;
        // A bare clone has its attributes only in HEAD. git2 lacks a name for libgit2's flag that reads them.
        let include_head = AttrCheckFlags::from_bits_retain(if self.git.is_bare() { 1 << 3 } else { 0 });
        let places = AttrCheckFlags::INDEX_THEN_FILE | include_head;
        let is_generated = |path: &str| {
            let attribute = |name: &str| {
                AttrValue::from_string(self.git.get_attr(Path::new(path), name, places).ok().flatten())
            };
            let is_set = |name: &str| matches!(attribute(name), AttrValue::True | AttrValue::String("true"));
            let is_unset =
                |name: &str| matches!(attribute(name), AttrValue::False | AttrValue::String("false"));
            if excludes.contains(path)
                || LINGUIST.into_iter().any(is_set)
                || attribute("diff") == AttrValue::False
            {
                return Some(true);
            }
            LINGUIST.into_iter().any(is_unset).then_some(false)
        };
        Ok(content::read(&Source::Objects(&self.git), entries, &is_generated))
    }

    /// What a commit changed, against its first parent. Files that match `exclude` count as generated.
    pub fn change(&self, commit: &Commit, exclude: &[String]) -> Result<Change> {
        let entries = entries::between(&self.git, commit.parents.first().copied(), commit.id)
            .with_context(|| format!("cannot read commit {}", commit.id()))?;
        self.read(entries, exclude)
    }

    /// What a revert of the commit would change.
    pub fn change_undone(&self, commit: &Commit, exclude: &[String]) -> Result<Change> {
        let parent = *commit.parents.first().context("a first commit cannot be undone")?;
        self.read(entries::between(&self.git, Some(commit.id), parent)?, exclude)
    }

    /// Runs git in this repository, whichever one the current folder is in.
    pub fn run(&self, arguments: &[&str]) -> Result<Vec<u8>> {
        output(git_in(self.place.as_deref()).args(arguments))
    }
}

/// Runs git itself, for the few things that libgit2 does not read. Exit code 1 means "none found".
pub fn run<S: AsRef<OsStr>>(arguments: &[S]) -> Result<Vec<u8>> {
    output(git_in(None).args(arguments))
}

/// The one path in what a git command printed.
pub(crate) fn printed_path(output: &[u8]) -> PathBuf {
    output.strip_suffix(b"\n").unwrap_or(output).to_path_lossy().into_owned()
}

fn git_in(place: Option<&Path>) -> Command {
    let mut git = Command::new("git");
    if let Some(place) = place {
        git.arg("-C").arg(place).env_remove("GIT_DIR").env_remove("GIT_WORK_TREE");
    }
    git
}

fn output(git: &mut Command) -> Result<Vec<u8>> {
    // A partial clone would otherwise go to the network for what it lacks.
    let output = git.env("GIT_NO_LAZY_FETCH", "1").output().context("cannot run git")?;
    if !matches!(output.status.code(), Some(0 | 1)) {
        bail!("git says: {}", lossy(&output.stderr).trim());
    }
    Ok(output.stdout)
}

//! A user who has the real hook managers and Git LFS, with one of several versions of git.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use crate::sandbox::{Sandbox, text};

/// Takes gitmsg off the path.
pub const WITHOUT_GITMSG: &str = "PATH=${PATH#*:}";
/// A team's own hook for pre-commit, which names no stage. It counts its runs in `~/theirs`.
pub const PRE_COMMIT: &str = "repos:\n- repo: local\n  hooks:\n  - id: theirs\n    name: theirs\n    \
    entry: sh -c 'echo ran >> ~/theirs'\n    language: system\n    always_run: true\n";
/// The same for lefthook, at gitmsg's stage.
pub const LEFTHOOK: &str = "prepare-commit-msg:\n  jobs:\n    - run: echo ran >> ~/theirs\n";

pub static TOOLS: LazyLock<&str> = LazyLock::new(|| {
    let folder = concat!(env!("CARGO_TARGET_TMPDIR"), "/managers");
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/scripts/test-tools.sh");
    let output = Command::new(script).arg(folder).output().unwrap();
    assert!(output.status.success(), "{}", text(&output.stderr));
    folder
});

/// Starts a shell command that has the tools on its path.
pub static WITH_TOOLS: LazyLock<String> =
    LazyLock::new(|| format!("export PATH=\"$PATH:{}/bin\" GITMSG_TIMEOUT=60000 &&", *TOOLS));

pub struct User {
    pub sandbox: Sandbox,
    /// The folder of `TOOLS` that has this user's git. Where there is none, it is the system's.
    git: &'static str,
}

impl User {
    /// With the system's git, and a repository of one commit.
    pub fn new() -> Self {
        Self::with_git("system")
    }

    fn with_git(git: &'static str) -> Self {
        // Shown when a test fails.
        println!("with {git}");
        let sandbox = Sandbox::new();
        sandbox.commit("README", "Hello\n", "Start");
        Self { sandbox, git }
    }

    /// The system's git, and one with hooks in its config. lefthook and prek need a newer git than 2.30.
    pub fn with_recent_gits() -> impl Iterator<Item = Self> {
        std::iter::once_with(Self::new).chain(Self::if_installed("git-2.56"))
    }

    pub fn with_each_git() -> impl Iterator<Item = Self> {
        Self::with_recent_gits().chain(Self::if_installed("git-2.30"))
    }

    fn if_installed(git: &'static str) -> impl Iterator<Item = Self> {
        Path::new(*TOOLS).join(git).exists().then_some(git).into_iter().map(Self::with_git)
    }

    pub fn has_config_hooks(&self) -> bool {
        self.ok("git -c hook.probe.event=pre-push -c hook.probe.command=true hook list pre-push || true")
            .contains("probe")
    }

    pub fn path(&self, in_home: &str) -> PathBuf {
        self.sandbox.home.path().join(in_home)
    }

    /// gitmsg stays first on the path.
    fn line(&self, command: &str) -> String {
        let (tools, git) = (*TOOLS, self.git);
        format!(
            "export PATH=\"${{PATH%%:*}}:{tools}/{git}/bin:${{PATH#*:}}:{tools}/bin\" GITMSG_TIMEOUT=60000 \
             PRE_COMMIT_HOME=\"$HOME/.pre-commit\" PREK_HOME=\"$HOME/.prek\" && {command}"
        )
    }

    #[track_caller]
    pub fn ok(&self, command: &str) -> String {
        self.sandbox.ok(&self.line(command))
    }

    #[track_caller]
    pub fn fails(&self, command: &str) -> String {
        self.sandbox.fails(&self.line(command))
    }

    /// Commits a new file in a repository, which must work, and tells whether it opened with a draft.
    #[track_caller]
    pub fn drafts(&self, repo: &str) -> bool {
        self.drafts_after(&format!("cd {repo}"))
    }

    #[track_caller]
    pub fn drafts_after(&self, start: &str) -> bool {
        let subject = self.ok(&format!(
            "{start} && name=file$(git rev-list --count HEAD).bin && printf '\\0' > $name && git add $name && \
             git commit -q --allow-empty-message >&2 && git log -1 --format=%s"
        ));
        !subject.trim().is_empty()
    }

    /// How often a hook has written to a file of the home folder since the last call.
    pub fn runs(&self, hook: &str) -> usize {
        self.ok(&format!("touch ~/{hook} && cat ~/{hook} && rm ~/{hook}")).lines().count()
    }

    /// Runs the first remedy that `doctor` gives, which must be for `fault`.
    #[track_caller]
    pub fn follow_doctor(&self, fault: &str) -> String {
        let report = self.ok("! gitmsg doctor");
        let (before, remedy) = report.split_once("to mend it: ").unwrap();
        assert!(before.contains(fault), "{report}");
        self.ok(remedy.lines().next().unwrap())
    }
}

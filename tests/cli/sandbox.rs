//! A repository in a home of its own, with a real git and an editor that only keeps a copy.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::sync::LazyLock;

use gitmsg::model::runtime::{Device, Location, setup};
use tempfile::TempDir;

pub static RUNTIME: LazyLock<PathBuf> = LazyLock::new(|| {
    if !setup::is_done(Device::Cpu).unwrap() {
        setup::download(Device::Cpu).unwrap();
    }
    Location::find(Device::Cpu).unwrap().library
});

pub struct Sandbox {
    pub home: TempDir,
    pub repo: PathBuf,
}

pub fn text(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).into_owned()
}

pub fn script(path: &Path, body: &str) {
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, format!("#!/bin/sh\n{body}\n")).unwrap();
    fs::set_permissions(path, fs::Permissions::from_mode(0o755)).unwrap();
}

impl Sandbox {
    pub fn new() -> Self {
        Self::with_init("")
    }

    pub fn with_init(options: &str) -> Self {
        let home = tempfile::Builder::new().prefix("a home ").tempdir().unwrap();
        let sandbox = Self { repo: home.path().join("repo"), home };
        fs::create_dir(&sandbox.repo).unwrap();
        let config = "[gitmsg]\ntimeout = 60000\n[user]\nname = Test\nemail = test@example.com\n[core]\neditor = \"f() { cp \\\"$1\\\" \\\"$HOME/shown\\\"; }; f\"\n";
        fs::write(sandbox.home.path().join(".gitconfig"), config).unwrap();
        sandbox.ok(&format!("git init -q -b main {options}"));
        sandbox
    }

    pub fn run(&self, command: &str) -> Output {
        self.command(command).output().unwrap()
    }

    /// A shell command in the repository, with the binaries under test first on the path.
    pub fn command(&self, command: &str) -> Command {
        let binaries = std::env::current_exe().unwrap().ancestors().nth(2).unwrap().to_owned();
        let mut shell = Command::new("sh");
        shell
            .args(["-c", command])
            .current_dir(&self.repo)
            .env_clear()
            .env("PATH", format!("{}:{}", binaries.display(), std::env::var("PATH").unwrap()))
            .env("HOME", self.home.path())
            .env("GIT_CONFIG_NOSYSTEM", "1")
            // Trainers that run side by side would spin while they wait for each other's cores.
            .env("OMP_NUM_THREADS", "1")
            .env("GITMSG_RUNTIME", &*RUNTIME)
            // Shared, so that the model is unpacked once.
            .env("XDG_CACHE_HOME", env!("CARGO_TARGET_TMPDIR"));
        shell
    }

    /// The same for a real pip or uv, which need the index, proxy and certificates of whoever runs the tests.
    pub fn command_with_index(&self, command: &str) -> Command {
        let is_needed = |name: &str| {
            ["PIP_", "SSL_CERT_", "UV_INDEX", "UV_DEFAULT_INDEX"].iter().any(|start| name.starts_with(start))
                || name.to_lowercase().ends_with("_proxy")
        };
        let mut shell = self.command(command);
        shell.envs(std::env::vars().filter(|(name, _)| is_needed(name)));
        shell
    }

    /// The output of a command that must succeed.
    #[track_caller]
    pub fn ok(&self, command: &str) -> String {
        let output = self.run(command);
        assert!(output.status.success(), "{command}: {}{}", text(&output.stdout), text(&output.stderr));
        text(&output.stdout)
    }

    /// The error of a command that must fail.
    #[track_caller]
    pub fn fails(&self, command: &str) -> String {
        let output = self.run(command);
        assert!(!output.status.success(), "{command} succeeded");
        text(&output.stderr)
    }

    pub fn stage(&self, path: &str, content: impl AsRef<[u8]>) {
        let path = self.repo.join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
        self.ok("git add -A");
    }

    /// A data set in `data/`, in the form of Jiang's and Liu's, with the same four rows in each split.
    pub fn write_aligned(&self) {
        let animals = ["hens", "pigs", "cows", "ducks"];
        let diffs = animals
            .map(|name| format!("mmm a / farm . py <nl> ppp b / farm . py <nl> + feed ( {name} ) <nl>\n"));
        for split in ["train", "valid", "test"] {
            self.stage(&format!("data/{split}.diff"), diffs.concat());
            self.stage(
                &format!("data/{split}.msg"),
                animals.map(|name| format!("Feed the {name} now\n")).concat(),
            );
        }
    }

    pub fn commit(&self, path: &str, content: impl AsRef<[u8]>, message: &str) {
        self.stage(path, content);
        fs::write(self.home.path().join("message"), message).unwrap();
        self.ok("git commit -q -F ../message");
    }
}

//! Installing for a team, through the real hook managers.

use std::sync::LazyLock;

use crate::sandbox::{Sandbox, script, text};
use crate::{LEDGER, LEDGER_WITH_MEAN};

/// A shell command that puts the managers on the path.
pub static TOOLS: LazyLock<String> = LazyLock::new(|| {
    let folder = concat!(env!("CARGO_TARGET_TMPDIR"), "/managers");
    let output = std::process::Command::new(concat!(env!("CARGO_MANIFEST_DIR"), "/scripts/test-tools.sh"))
        .arg(folder)
        .output()
        .unwrap();
    assert!(output.status.success(), "{}", text(&output.stderr));
    format!("export PATH=\"$PATH:{folder}/bin\" GITMSG_TIMEOUT=60000 &&")
});

const PRE_COMMIT: &str = "# Ours\nrepos:\n- repo: local\n  hooks:\n  - id: theirs\n    name: theirs\n    \
    entry: sh -c 'echo ran >> ~/theirs'\n    language: system\n    always_run: true\n";

/// Sets a team up, and commits as a teammate who ran `start` after cloning. `~/theirs` counts the team's own hook.
fn joins(file: &str, content: &str, start: &str) {
    let (sandbox, tools) = (Sandbox::new(), &*TOOLS);
    sandbox.stage(file, content);
    sandbox.commit("ledger.py", LEDGER, "Add the ledger");
    sandbox.ok("gitmsg install --team && git add . && gitmsg install --team && git diff --exit-code");
    assert_eq!(sandbox.ok("git diff --cached --numstat | cut -f2 | sort -u"), "0\n");
    sandbox.ok("git commit -qm 'Draft with gitmsg' && git -c core.autocrlf=input clone -q . '../a mate'");

    std::fs::write(sandbox.home.path().join("a mate/ledger.py"), LEDGER_WITH_MEAN).unwrap();
    let mate = |command: &str| sandbox.ok(&format!("{tools} cd '../a mate' && {command}"));
    let draft =
        mate(&format!("{start} >&2 && git add ledger.py && gitmsg doctor >&2 && gitmsg suggest --print"));
    assert_eq!(mate("git commit -q >&2 && git log -1 --format=%B"), draft + "\n");
    assert_eq!(
        mate("cat ~/theirs 2>&1 || true").matches("ran").count(),
        usize::from(content.contains("theirs"))
    );
    assert_eq!(mate("git commit -q --amend -m Mine >&2 && git log -1 --format=%B"), "Mine\n\n");
    if start != "gitmsg install" {
        // A teammate without gitmsg.
        mate("git reset -q --soft HEAD^ && PATH=${PATH#*:} git commit -q --allow-empty-message");
    }

    sandbox.ok("gitmsg uninstall --team && git add -A && git diff --cached --exit-code HEAD^ && ! test -e .gitmsg-hook");
    assert!(!sandbox.repo.join(".git/hooks/prepare-commit-msg").exists());
}

#[test]
fn husky_is_joined() {
    joins(".husky/pre-commit", "echo ran >> ~/theirs\n", "husky");
    joins(".husky/prepare-commit-msg", "echo ran >> ~/theirs\nexit 0", "husky");
}

#[test]
fn lefthook_is_joined() {
    joins(
        "lefthook.yml",
        "prepare-commit-msg:\r\n  commands:\r\n    theirs:\r\n      run: echo ran >> ~/theirs\r\n",
        "lefthook install",
    );
}

#[test]
fn pre_commit_is_joined_and_its_other_hooks_still_run_once() {
    joins(".pre-commit-config.yaml", PRE_COMMIT, "pre-commit install");
    let typed = format!("default_install_hook_types: [pre-commit, pre-push]\n{PRE_COMMIT}");
    let sandbox = Sandbox::new();
    sandbox.commit(".pre-commit-config.yaml", typed, "Check commits");
    let installed = sandbox.ok(&format!("{} gitmsg install --team && pre-commit install", *TOOLS));
    assert!(installed.contains("pre-push") && installed.contains("hooks/prepare-commit-msg"), "{installed}");
    sandbox.ok("gitmsg uninstall --team && git diff --exit-code");
}

#[test]
fn without_a_manager_a_teammate_needs_one_command() {
    joins("README", "Hello\n", "gitmsg install");
}

#[test]
fn pre_commit_can_take_the_hook_from_this_project() {
    let sandbox = Sandbox::new();
    sandbox.ok(concat!(
        "git init -q ../project && cd ../project && cp -R '",
        env!("CARGO_MANIFEST_DIR"),
        "/hooks' '",
        env!("CARGO_MANIFEST_DIR"),
        "/.pre-commit-hooks.yaml' . && git add . && git commit -qm Hooks && git tag v1"
    ));
    let project = sandbox.home.path().join("project");
    sandbox.commit(
        ".pre-commit-config.yaml",
        format!("repos:\n- repo: {project:?}\n  rev: v1\n  hooks:\n  - id: gitmsg\n"),
        "Draft",
    );
    sandbox.stage("ledger.py", LEDGER);
    let draft = sandbox.draft();
    sandbox.ok(&format!("{} pre-commit install -t prepare-commit-msg && git commit", *TOOLS));
    assert_eq!(sandbox.message(), draft);
}

#[test]
fn a_tracked_hooks_folder_is_joined_but_never_through_a_link() {
    let sandbox = Sandbox::new();
    sandbox.stage("ledger.py", LEDGER);
    script(&sandbox.repo.join("tool"), "true");
    sandbox.ok("mkdir hooks && ln -s ../tool hooks/prepare-commit-msg && git config core.hooksPath hooks");
    assert!(sandbox.fails("gitmsg install --team").contains("it is a link"));
    sandbox.ok("rm hooks/prepare-commit-msg && gitmsg install --team && git -c gitmsg.timeout=60000 commit");
    assert!(sandbox.shown().contains("gitmsg:"));
}

#[test]
fn a_plain_install_under_husky_points_to_the_team_install() {
    let sandbox = Sandbox::new();
    assert!(sandbox.fails(&format!("{} husky && gitmsg install", *TOOLS)).contains("gitmsg install --team"));
}

//! Installing for a team, through the real hook managers.

use crate::sandbox::script;
use crate::tools::{LEFTHOOK, PRE_COMMIT, TOOLS, User, WITHOUT_GITMSG};

/// Joins twice, commits with `commit`, and returns what gitmsg said.
fn join(user: &User, commit: &str) -> String {
    let said = user.ok("git branch older && gitmsg install --team");
    user.ok(&format!("{commit} -qm 'Draft with gitmsg' && gitmsg install --team && git diff --exit-code"));
    assert!(user.drafts("."));
    user.runs("theirs");
    said
}

/// A teammate without gitmsg, who runs `start` after cloning, commits in each way that used to work.
fn no_commit_fails(user: &User, start: &str) {
    let commit = "git commit -q --allow-empty -m Mine";
    user.ok(&format!(
        "{WITHOUT_GITMSG} && git clone -q -c core.autocrlf=true . ../mate && cd ../mate && {start} && {commit} && \
         git sparse-checkout set --cone .husky hooks web && {commit} && \
         git checkout -q older && {commit} --no-verify && git cherry-pick origin/main && \
         git checkout -q main && for config in *.yml .*.yaml; do [ ! -e $config ] || echo '<<<<' >> $config; done && \
         {commit} --no-verify"
    ));
}

fn leave(user: &User) {
    user.ok("gitmsg uninstall --team && git add -A && git diff --cached --exit-code older -- ':!*.bin'");
    assert!(!user.drafts("."));
}

#[test]
fn husky_is_joined() {
    // The comment keeps a CRLF checkout from breaking the team's own script.
    let theirs = "echo ran >> ~/theirs #";
    for (file, start) in [
        (".husky/pre-commit", "husky"),
        (".husky/prepare-commit-msg", "husky"),
        ("web/.husky/pre-commit", "husky web/.husky"),
    ] {
        for before in ["true", start] {
            let user = User::new();
            user.sandbox
                .stage("web/package.json", r#"{"scripts": {"prepare": "cd .. && husky web/.husky"}}"#);
            user.sandbox.commit(file, format!("{theirs}\nexit 0 #\n"), "Check commits");
            user.ok(before);
            assert!(join(&user, "git add . && git commit").contains("Teammates who have gitmsg"));
            user.ok(&format!("git clone -q . ../other && cd ../other && {start} && gitmsg doctor"));
            assert!(user.drafts("../other") && user.runs("theirs") == 1, "{file}");
            no_commit_fails(&user, start);
            leave(&user);
        }
    }
}

#[test]
fn a_joined_script_needs_no_other_file() {
    let user = User::new();
    user.sandbox.commit(".husky/prepare-commit-msg", "true #\n", "Check commits");
    join(&user, "git commit -a");
    assert!(user.drafts_after("git clone -q . ../other && cd ../other && husky"));
    no_commit_fails(&user, "husky");
}

#[test]
fn a_tracked_hooks_folder_is_joined() {
    for user in User::with_each_git() {
        let start = "git config core.hooksPath hooks";
        user.ok(start);
        assert!(join(&user, "git add . && git commit").contains("Teammates who have gitmsg"));
        assert!(user.drafts_after(&format!(
            "git clone -q -c core.autocrlf=true . ../other && cd ../other && {start}"
        )));
        no_commit_fails(&user, start);
        leave(&user);
    }
}

#[test]
fn a_manager_that_would_get_a_new_stage_is_not_joined() {
    let old = format!("'{}/old-pre-commit/bin/pre-commit' install", *TOOLS);
    let lefthook = LEFTHOOK.replace("prepare-commit-msg", "pre-commit");
    for (file, config, start) in [
        (".pre-commit-config.yaml", PRE_COMMIT, "pre-commit install"),
        (".pre-commit-config.yaml", PRE_COMMIT, &old),
        (".pre-commit-config.yaml", PRE_COMMIT, "prek install"),
        ("lefthook.yml", &lefthook, "lefthook install"),
        ("notes", "", "true"),
    ] {
        let user = User::new();
        user.sandbox.commit(file, config, "Check commits");
        assert!(join(&user, "git add . && git commit").contains("each teammate runs `gitmsg install`"));
        assert_eq!(user.ok("git diff --name-only older -- ':!*.bin'"), ".gitmsg.toml\n");
        no_commit_fails(&user, start);
        leave(&user);
    }
}

#[test]
fn a_script_that_would_not_draft_is_left_alone_and_no_join_is_claimed() {
    for prepare in [
        "ln -s ../tool hooks/prepare-commit-msg",
        "cp tool hooks/prepare-commit-msg && chmod -x hooks/*",
        "echo '#!/usr/bin/env python3' > hooks/prepare-commit-msg && chmod +x hooks/*",
        "echo /hooks > .gitignore",
        "git init -q hooks && git -C hooks commit -q --allow-empty -m Submodule",
    ] {
        for user in User::with_recent_gits() {
            script(&user.path("repo/tool"), "true");
            user.ok(&format!("mkdir hooks && {prepare} && git add . && git commit -qm Hooks && git config core.hooksPath hooks"));
            let said = user.ok("gitmsg install --team || true");
            assert!(!said.contains("Teammates who have gitmsg"), "{said}");
            assert_eq!(user.ok("git status --short"), "?? .gitmsg.toml\n");
            assert_eq!(said.contains("Installed."), user.drafts("."), "{prepare}");
        }
    }
}

//! Installing in one clone, beside a hook manager that uses the same stage.

use crate::sandbox::script;
use crate::tools::{LEFTHOOK, PRE_COMMIT, TOOLS, User};

/// In either order both run once, no file shows up in `git status`, and the manager outlives gitmsg.
fn works_in_any_order(file: &str, config: &str, start: &str) {
    for order in [format!("{start} && gitmsg install"), format!("gitmsg install && {start}")] {
        for user in User::with_recent_gits() {
            user.sandbox.commit(file, config, "Check commits");
            for command in [&order, start] {
                user.ok(command);
                assert!(user.drafts(".") && user.runs("theirs") == 1, "{order}");
            }
            assert_eq!(user.ok("gitmsg install >&2 && gitmsg doctor >&2 && git status --short"), "");
            assert_eq!(user.ok("gitmsg uninstall"), "Removed the hook.\n");
            assert!(!user.drafts(".") && user.runs("theirs") == 1, "{order}");
            assert_eq!(user.ok("git status --short && ! grep -r 'hook.gitmsg\\|# gitmsg' ."), "");
        }
    }
}

#[test]
fn pre_commit() {
    let config = format!("files: ^src/\n{PRE_COMMIT}");
    works_in_any_order(".pre-commit-config.yaml", &config, "pre-commit install -t prepare-commit-msg");
}

#[test]
fn an_old_pre_commit() {
    let start = format!("'{}/old-pre-commit/bin/pre-commit' install -t prepare-commit-msg", *TOOLS);
    works_in_any_order(".pre-commit-config.yaml", PRE_COMMIT, &start);
}

#[test]
fn prek() {
    let config = "[[repos]]\nrepo = 'local'\nhooks = [{ id = 'theirs', name = 'theirs', language = 'system', \
        entry = \"sh -c 'echo ran >> ~/theirs'\", always_run = true }]\n";
    works_in_any_order("prek.toml", config, "prek install -t prepare-commit-msg");
}

#[test]
fn lefthook() {
    works_in_any_order("lefthook.yml", &LEFTHOOK.replace('\n', "\r\n"), "lefthook install");
    let config = "// Ours\n{\"prepare-commit-msg\": {\"commands\": {\"theirs\": {\"run\": \"echo ran >> ~/theirs\"}}}}\n";
    works_in_any_order("lefthook.jsonc", config, "lefthook install");
}

#[test]
fn husky() {
    works_in_any_order(".husky/pre-commit", "echo ran >> ~/theirs\n", "husky");
}

#[test]
fn a_users_own_hook_runs_under_both_pre_commit_and_gitmsg() {
    let user = User::new();
    user.sandbox.commit(".pre-commit-config.yaml", PRE_COMMIT, "Check commits");
    script(&user.path("repo/.git/hooks/prepare-commit-msg"), "echo ran >> ~/own");
    user.ok("pre-commit install -t prepare-commit-msg && gitmsg install");
    assert!(user.drafts(".") && [user.runs("theirs"), user.runs("own")] == [1, 1]);
    user.ok("pre-commit uninstall -t prepare-commit-msg && gitmsg uninstall");
    assert_eq!(user.ok("cat .git/hooks/prepare-commit-msg"), "#!/bin/sh\necho ran >> ~/own\n");
}

#[test]
fn a_plain_install_never_edits_a_tracked_script() {
    for user in User::with_recent_gits() {
        user.sandbox.commit(".husky/prepare-commit-msg", "true\n", "Check commits");
        if user.has_config_hooks() {
            assert!(user.drafts_after("husky && gitmsg install >&2"));
        } else {
            assert!(user.fails("husky && gitmsg install").contains("gitmsg install --team"));
        }
        assert_eq!(user.ok("git status --short"), "");
    }
}

#[test]
fn pre_commit_can_take_the_hook_from_this_project() {
    let (user, source) = (User::new(), env!("CARGO_MANIFEST_DIR"));
    user.ok(&format!(
        "git init -q ../project && cd ../project && cp -R '{source}/hooks' '{source}/.pre-commit-hooks.yaml' . && \
         git add . && git commit -qm Hooks && git tag v1"
    ));
    let repos = format!("repos:\n- repo: {:?}\n  rev: v1\n  hooks:\n  - id: gitmsg\n", user.path("project"));
    for top in ["", "files: ^src/\n"] {
        user.sandbox.commit(".pre-commit-config.yaml", format!("{top}{repos}"), "Draft");
        user.ok("pre-commit install -t prepare-commit-msg");
        assert!(user.drafts("."), "{top}");
    }
}

#[test]
fn doctor_mends_a_manager_that_was_taken_up_later() {
    for (file, config, start) in [
        ("lefthook.yml", LEFTHOOK, "lefthook install"),
        (".husky/pre-commit", "echo ran >> ~/theirs\n", "husky"),
    ] {
        for user in User::with_recent_gits() {
            user.ok("gitmsg install");
            user.sandbox.commit(file, config, "Check commits");
            user.ok(start);
            if !user.has_config_hooks() {
                user.follow_doctor("does not run gitmsg");
            }
            assert!(user.drafts(".") && user.runs("theirs") == 1, "{start}");
        }
    }
}

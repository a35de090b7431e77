//! Mending what gitmsg 0.1.0 installed, which each test first writes as that version did.

use crate::sandbox::script;
use crate::tools::{LEFTHOOK, PRE_COMMIT, User};

const HOOK: &str = r#"# Written by `gitmsg install`; `gitmsg uninstall` restores the hook that was here.
earlier="$(cd -P "${0%/*}" >/dev/null && pwd).before-gitmsg/prepare-commit-msg"
[ ! -x "$earlier" ] || "$earlier" "$@" || exit
gitmsg hook "$@""#;
const FORWARDER: &str = r#"# Written by `gitmsg install --global`. Git now looks only here.
own="$(git rev-parse --git-common-dir)/hooks/${0##*/}"
[ ! -x "$own" ] || exec "$own" "$@""#;
const MOVE_ASIDE: &str =
    "mkdir .git/hooks.before-gitmsg && mv .git/hooks/prepare-commit-msg .git/hooks.before-gitmsg";

fn with_forwarders(user: &User) {
    for name in ["hooks/pre-commit", "hooks/pre-push", "hooks.before-gitmsg/prepare-commit-msg"] {
        script(&user.path(".local/share/gitmsg").join(name), FORWARDER);
    }
    script(&user.path(".local/share/gitmsg/hooks/prepare-commit-msg"), HOOK);
    script(&user.path("repo/.git/hooks/pre-commit"), "echo ran >> ~/own");
    user.ok("git config --global core.hooksPath ~/.local/share/gitmsg/hooks");
}

#[test]
fn a_global_install_removes_the_forwarders() {
    for user in User::with_each_git() {
        with_forwarders(&user);
        assert!(user.follow_doctor("core.hooksPath").contains("git lfs push"));
        assert_eq!(user.ok("! git config core.hooksPath && ls ~/.local/share/gitmsg"), "");
        user.ok("git init && gitmsg doctor");
        assert!(user.drafts(".") && user.runs("own") == 1);
    }
}

#[test]
fn a_global_uninstall_does_too_whatever_became_of_their_folder() {
    for (change, left) in [("git lfs update --force", "pre-push\n"), ("rm -r ~/.local/share/gitmsg", "")] {
        let user = User::new();
        let config = user.ok("cat ~/.gitconfig");
        with_forwarders(&user);
        let said = user.ok(&format!("{change} && gitmsg uninstall --global"));
        assert_eq!(said.contains("Other tools put hooks in"), !left.is_empty(), "{said}");
        assert_eq!(user.ok("ls ~/.local/share/gitmsg/hooks | grep pre- || true"), left);
        assert_eq!(user.ok("cat ~/.gitconfig"), config);
        assert!(!user.drafts(".") && user.runs("own") == 1);
    }
}

#[test]
fn a_wrapped_manager_is_unwrapped() {
    for (file, config, start) in [
        (".pre-commit-config.yaml", PRE_COMMIT, "pre-commit install -t prepare-commit-msg"),
        (".pre-commit-config.yaml", PRE_COMMIT, "prek install -t prepare-commit-msg"),
        ("lefthook.yml", LEFTHOOK, "lefthook install"),
    ] {
        for next in ["true", start] {
            let user = User::new();
            user.sandbox.commit(file, config, "Check commits");
            user.ok(&format!("{start} && {MOVE_ASIDE}"));
            script(&user.path("repo/.git/hooks/prepare-commit-msg"), HOOK);
            user.ok(next);
            user.follow_doctor("moved a hook");
            user.ok(&format!("{start} && gitmsg doctor"));
            assert!(user.drafts(".") && user.runs("theirs") == 1, "{start}, then {next}");
        }
    }
}

#[test]
fn a_hook_that_a_kill_left_aside_comes_back() {
    for command in ["gitmsg install", "gitmsg uninstall"] {
        let user = User::new();
        script(&user.path("repo/.git/hooks/prepare-commit-msg"), "echo ran >> ~/own");
        assert!(user.ok(&format!("{MOVE_ASIDE} && ! gitmsg doctor")).contains("moved a hook"));
        user.ok(&format!("{command} && git commit --allow-empty -m Mine"));
        assert_eq!(user.runs("own"), 1);
    }
}

#[test]
fn a_team_install_takes_out_the_lines_that_could_fail() {
    let pre_commit = "default_stages: [pre-commit, manual] # gitmsg\n\
        default_install_hook_types: [prepare-commit-msg, pre-commit] # gitmsg: the first item\nrepos:\n\
        - repo: local # gitmsg\n  hooks: # gitmsg\n    - entry: sh .gitmsg-hook/prepare-commit-msg # gitmsg\n- repo: meta\n";
    for (file, joined, original) in [
        (
            ".pre-commit-config.yaml",
            pre_commit,
            "default_install_hook_types: [pre-commit]\nrepos:\n- repo: meta\n",
        ),
        (
            "lefthook.yml",
            "extends: [.gitmsg-hook/lefthook.yml] # gitmsg\r\ncolors: false\r\n",
            "colors: false\r\n",
        ),
        (".husky/prepare-commit-msg", "sh .gitmsg-hook/prepare-commit-msg \"$@\" # gitmsg\ntrue\n", "true\n"),
    ] {
        let user = User::new();
        user.sandbox.stage(".gitmsg-hook/prepare-commit-msg", "#!/bin/sh\n");
        user.sandbox.commit(file, joined, "Draft with gitmsg");
        let said = user.follow_doctor("teammate's commit");
        assert_eq!(said.contains("pre-commit uninstall -t"), joined == pre_commit, "{said}");
        assert_eq!(said.contains("lefthook uninstall"), file == "lefthook.yml", "{said}");
        user.ok("gitmsg doctor && ! grep -rs .gitmsg-hook --exclude-dir .git . && ! test -e .gitmsg-hook");
        assert_eq!(user.ok(&format!("gitmsg uninstall --team >&2 && cat {file}")), original);
    }
}

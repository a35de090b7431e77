//! Installing for all of a user's repositories.

use crate::sandbox::script;
use crate::tools::{LEFTHOOK, PRE_COMMIT, User};

#[test]
fn a_global_install_adds_one_hook_and_is_undone_exactly() {
    for user in User::with_each_git() {
        let config = user.ok("git clone -q . ../before && cat ~/.gitconfig");
        let said = user.ok("cd .. && gitmsg install --global >&2 && gitmsg install --global");
        assert!(!user.ok("git config --list").contains("hookspath"));
        assert_eq!(user.drafts("."), user.has_config_hooks());
        assert_eq!(said.contains("run `gitmsg install`"), !user.has_config_hooks(), "{said}");

        // No other hook is added that a fetch or a rebase would wait for, or that Gerrit's would meet.
        user.ok("rm -rf ~/.local/share/gitmsg && git clone -q . ../after");
        let files = |repo: &str| user.ok(&format!("cd ../{repo}/.git && ls description hooks info"));
        assert_eq!(files("after").replace("prepare-commit-msg\n", ""), files("before"));
        assert!(
            user.ok("git config --get-regexp '\\.event$' || true")
                .lines()
                .all(|line| line.ends_with(" prepare-commit-msg"))
        );
        script(&user.path("after/.git/hooks/commit-msg"), "echo ran >> ~/own");
        assert!(user.drafts("../after") && user.runs("own") == 1);

        assert_eq!(user.ok("gitmsg uninstall --global >&2 && cat ~/.gitconfig"), config);
        assert!(!user.drafts("../after") && !user.path(".config/git/gitmsg-template").exists());
    }
}

#[test]
fn git_lfs_still_uploads() {
    for user in User::with_each_git() {
        user.ok("git lfs install && git lfs track '*.bin' && git add . && git commit -qm Track");
        user.ok("git clone -q --bare . ../server && gitmsg install --global && git clone -q \"file://$HOME/server\" ../clone");
        assert!(user.drafts("../clone"));
        user.ok("cd ../clone && git push -q && git lfs update --force");
        assert_eq!(user.ok("find ../server/lfs/objects -type f").lines().count(), 1);
    }
}

#[test]
fn a_hooks_folder_from_an_include_still_refuses() {
    for user in User::with_each_git() {
        script(&user.path("work/pre-commit"), "echo Refused >&2; [ -e ~/allow ]");
        user.ok("git config -f ~/work.inc core.hooksPath ~/work && git config --global 'includeIf.gitdir:repo/.path' ~/work.inc");
        user.ok("cd .. && gitmsg install --global");
        assert!(user.fails("git commit --allow-empty -m Mine").contains("Refused"));
        user.ok("touch ~/allow && gitmsg install --global && git clone -q . ../other");
        assert!(user.drafts(".") && user.drafts("../other"));
        assert_eq!(user.ok("gitmsg uninstall --global >&2 && ls ~/work"), "pre-commit\n");
    }
}

#[test]
fn managers_install_afterwards_and_touch_no_other_repository() {
    for (file, config, start) in [
        (".pre-commit-config.yaml", PRE_COMMIT, "pre-commit install"),
        (".pre-commit-config.yaml", PRE_COMMIT, "prek install"),
        (
            "lefthook.yml",
            &LEFTHOOK.replace("prepare-commit-msg", "pre-commit"),
            "lefthook install && lefthook install -f",
        ),
    ] {
        for user in User::with_recent_gits() {
            user.sandbox.commit(file, config, "Check commits");
            script(&user.path("repo/.git/hooks/pre-commit"), "echo ran >> ~/own");
            user.ok(&format!("gitmsg install --global && git clone -q . ../clone && cd ../clone && {start}"));
            assert!(user.drafts("../clone"), "{start}");
            user.drafts(".");
            assert_eq!([user.runs("theirs"), user.runs("own")], [1, 1], "{start}");
        }
    }
}

#[test]
fn the_users_own_template_or_hooks_folder_keeps_what_it_holds() {
    for setting in ["init.templateDir '~/mine'", "core.hooksPath '~/mine/hooks'"] {
        for user in User::with_each_git() {
            script(&user.path("mine/hooks/helper"), "echo ran >> ~/own");
            script(&user.path("mine/hooks/prepare-commit-msg"), "\"${0%/*}/helper\"");
            let state = "cat ~/.gitconfig ~/mine/hooks/* && ls -R ~/mine";
            let before = user.ok(&format!("git config --global {setting} && {state}"));
            user.ok("gitmsg install --global && git clone -q . ../clone");
            assert!(user.drafts("../clone") && user.runs("own") == 1, "{setting}");
            assert_eq!(user.ok(&format!("gitmsg uninstall --global >&2 && {state}")), before);
            assert!(!user.drafts("../clone") && user.runs("own") == 1, "{setting}");
        }
    }
}

#[test]
fn a_hook_added_to_gitmsgs_template_outlives_it() {
    for user in User::with_each_git().filter(|user| !user.has_config_hooks()) {
        user.ok("gitmsg install --global");
        script(&user.path(".config/git/gitmsg-template/hooks/pre-commit"), "echo ran >> ~/own");
        user.ok("gitmsg uninstall --global && git clone -q . ../clone");
        assert!(!user.drafts("../clone") && user.runs("own") == 1);
    }
}

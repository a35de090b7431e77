use crate::hooked;
use crate::sandbox::{Sandbox, script, text};
use crate::tools::{User, WITHOUT_GITMSG};

#[test]
fn an_earlier_hook_runs_as_before_and_comes_back_exactly() {
    let sandbox = hooked();
    sandbox.ok("gitmsg uninstall");
    script(&sandbox.repo.join(".git/hooks/helper"), "echo \"$@\" > ../called; [ ! -e ../refuse ]");
    script(
        &sandbox.repo.join(".git/hooks/prepare-commit-msg"),
        "\"$(dirname \"$0\")/helper\" \"$(basename \"$0\")\" \"$@\"",
    );
    let listing = "ls .git && ls -l .git/hooks && cat .git/hooks/prepare-commit-msg";
    let before = sandbox.ok(listing);

    sandbox.ok("gitmsg install && gitmsg install");
    sandbox.fails("touch ../refuse && git commit -m Mine");
    assert_eq!(sandbox.ok("cat ../called"), "prepare-commit-msg .git/COMMIT_EDITMSG message\n");
    let draft = sandbox.draft();
    sandbox.ok("rm ../refuse && git commit && gitmsg uninstall");
    assert_eq!(sandbox.message(), draft);
    assert_eq!(sandbox.ok(listing), before);
}

#[test]
fn a_linked_hook_is_never_written_through() {
    let sandbox = Sandbox::new();
    script(&sandbox.repo.join("tool"), "touch ../called");
    sandbox.ok("ln -s ../../tool .git/hooks/prepare-commit-msg && gitmsg install && git commit -q --allow-empty -m Mine && rm ../called");
    assert_eq!(sandbox.ok("cat tool"), "#!/bin/sh\ntouch ../called\n");
    assert_eq!(sandbox.ok("gitmsg uninstall >&2 && readlink .git/hooks/prepare-commit-msg"), "../../tool\n");
}

#[test]
fn it_installs_where_git_looks_from_a_linked_worktree() {
    let sandbox = hooked();
    sandbox.ok("rm -r .git/hooks && git worktree add -q ../other && mkdir ../other/sub && cd ../other/sub && gitmsg install");
    assert_eq!(
        sandbox.ok(
            "cd ../other/sub && printf '\\0' > a.bin && git add . && git commit -q && git log -1 --format=%s"
        ),
        "Add a.bin\n"
    );
}

#[test]
fn every_git_installs_from_a_subfolder_and_is_left_as_it_was() {
    for user in User::with_each_git() {
        let state = "cat .git/config .git/info/exclude && ls -R .git/hooks*";
        let before = user.ok(state);
        user.ok("mkdir sub && cd sub && gitmsg install && gitmsg install");
        assert!(user.drafts("."));
        user.ok("gitmsg uninstall");
        assert_eq!(user.ok(state), before);
    }
}

#[test]
fn an_earlier_hook_sees_the_message_before_the_draft() {
    for user in User::with_each_git() {
        script(&user.path("repo/.git/hooks/prepare-commit-msg"), "head -1 \"$1\" > ~/seen");
        user.ok("gitmsg install && gitmsg install --global");
        assert!(user.drafts("."));
        assert_eq!(user.ok("cat ~/seen"), "\n");
    }
}

#[test]
fn a_shared_hooks_folder_is_left_alone() {
    for user in User::with_each_git() {
        user.ok("mkdir ../hooks && git config core.hooksPath ~/hooks");
        if user.has_config_hooks() {
            user.ok("gitmsg install");
            assert!(user.drafts("."));
        } else {
            assert!(user.fails("gitmsg install").contains("--global"));
        }
        assert_eq!(user.ok("ls ../hooks"), "");
    }
}

/// Each call that changes a file is made to fail, or to kill gitmsg, in turn.
#[test]
#[cfg(target_os = "linux")]
fn an_earlier_hook_survives_a_kill_or_a_full_disk_at_any_step() {
    let sandbox = Sandbox::new();
    script(&sandbox.repo.join(".git/hooks/prepare-commit-msg"), "exit 7");
    let state = "ls -d .git/hooks* && ls -l .git/hooks/prepare-commit-msg && cat .git/config";
    let before = sandbox.ok(&format!("rm -f .git/hooks/*.sample && touch .git/hooks/helper && {state}"));
    let calls = ["/^mkdir", "/^symlink", "/^link", "write", "/^rename", "/chmod", "/^unlink"];
    let mut stops = 0;
    for (start, command) in [("true", "install"), ("gitmsg install", "uninstall")] {
        for (call, fault) in calls.iter().flat_map(|call| [(call, "signal=KILL"), (call, "error=ENOSPC")]) {
            for nth in 1.. {
                let broken =
                    format!("strace -o ../trace -e trace={call} -e inject={call}:{fault}:when={nth}");
                if sandbox.run(&format!("{start} && {broken} gitmsg {command}")).status.success() {
                    sandbox.ok("gitmsg uninstall");
                    break;
                }
                stops += 1;
                let hook = sandbox.run(".git/hooks/prepare-commit-msg m message");
                assert_eq!(hook.status.code(), Some(7), "{broken} gitmsg {command}");
                // Either command picks up from there.
                let next = if nth % 2 == 0 { "true" } else { "gitmsg install" };
                let after = sandbox.ok(&format!("({next} && gitmsg uninstall) >&2 && {state}"));
                assert_eq!(after, before, "{broken} gitmsg {command}");
            }
        }
    }
    assert!(stops >= 16, "{stops}");
}

#[test]
fn commits_go_on_when_gitmsg_is_gone() {
    let sandbox = hooked();
    sandbox.ok("cp \"$(command -v gitmsg)\" \"../it's\" && \"../it's\" install && git commit -q && git reset -q --soft HEAD^ && rm \"../it's\"");
    assert!(sandbox.shown().contains("gitmsg:"));
    assert!(text(&sandbox.run("gitmsg doctor").stdout).contains("gitmsg has moved from"));
    let output = sandbox.run("PATH=${PATH#*:} git commit -q --allow-empty-message");
    assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
}

#[test]
fn a_client_without_the_path_gets_drafts_after_an_upgrade() {
    for start in ["gitmsg install", "gitmsg install --global && git init", "husky && gitmsg install --team"] {
        for user in User::with_each_git() {
            user.ok("cd && mkdir -p 'my bin' store/1 && cp \"$(command -v gitmsg)\" store/1 && ln -s ../store/1/gitmsg 'my bin'");
            user.ok(&format!("PATH=\"$HOME/my bin:$PATH\" && {start}"));
            user.ok("cd && mv store/1 store/2 && ln -sf ../store/2/gitmsg 'my bin'");
            assert!(user.drafts_after(WITHOUT_GITMSG), "{start}");
            user.ok("cd && mkdir -p .cargo/bin && mv store/2/gitmsg .cargo/bin");
            assert!(user.drafts_after(WITHOUT_GITMSG), "{start}");
        }
    }
}

#[test]
fn the_installer_names_what_is_missing() {
    let error = Sandbox::new().fails(concat!(
        "GITMSG_RUNTIME= PATH=/missing '",
        env!("CARGO_MANIFEST_DIR"),
        "/install.sh'"
    ));
    assert!(
        ["- git", "- Rust", "- a C compiler", "- python3"].iter().all(|tool| error.contains(tool)),
        "{error}"
    );
}

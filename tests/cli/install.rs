use crate::hooked;
use crate::sandbox::{Sandbox, script};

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
fn a_shared_hooks_folder_is_left_alone() {
    let sandbox = Sandbox::new();
    assert!(
        sandbox
            .fails("mkdir ../hooks && git config core.hooksPath ~/hooks && gitmsg install")
            .contains("--global")
    );
    assert_eq!(sandbox.ok("ls ../hooks"), "");
}

#[test]
fn commits_go_on_when_gitmsg_is_gone() {
    let sandbox = hooked();
    sandbox.ok("cp \"$(command -v gitmsg)\" \"../it's\" && \"../it's\" install && git commit -q && git reset -q --soft HEAD^ && rm \"../it's\"");
    assert!(sandbox.shown().contains("gitmsg:"));
    let output = sandbox.run("PATH=${PATH#*:} git commit -q --allow-empty-message");
    assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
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

#[test]
fn a_global_install_keeps_each_repositorys_hooks_and_is_undone_exactly() {
    let sandbox = hooked();
    let (draft, config) = (sandbox.draft(), sandbox.ok("gitmsg uninstall >&2 && cat ~/.gitconfig"));
    script(&sandbox.repo.join(".git/hooks/pre-commit"), "[ ! -e ../refuse ]");
    script(&sandbox.repo.join(".git/hooks/prepare-commit-msg"), "echo \"$1\" >> ../called");
    sandbox.ok("cd .. && gitmsg install --global && gitmsg install --global");
    sandbox.fails("touch ../refuse && git commit");
    assert_eq!(sandbox.ok("rm ../refuse && git commit -q && cat ../called"), ".git/COMMIT_EDITMSG\n");
    assert_eq!(sandbox.message(), draft);

    let push = "git clone -q . ../other && git config receive.denyCurrentBranch updateInstead && cd ../other && git mv ledger.py a.py && git commit -q && git push -q";
    assert_eq!(sandbox.ok(&format!("({push}) && ls && git status --short")), "a.py\n");
    assert_eq!(
        sandbox.ok("gitmsg uninstall --global >&2 && cat ~/.gitconfig && ls ~/.local/share/gitmsg"),
        config
    );
}

#[test]
fn a_global_install_joins_the_users_own_hooks_folder() {
    let sandbox = hooked();
    script(&sandbox.home.path().join("hooks/prepare-commit-msg"), "touch ../called");
    let before = sandbox.ok("git config --global core.hooksPath '~/hooks' && cat ~/.gitconfig ~/hooks/*");
    sandbox.ok("gitmsg install --global && git commit && rm ../called && gitmsg uninstall --global");
    assert!(sandbox.message().contains("mean"));
    assert_eq!(sandbox.ok("cat ~/.gitconfig ~/hooks/*"), before);
}

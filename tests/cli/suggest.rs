use crate::sandbox::{Sandbox, text};
use crate::{LEDGER, hooked};

#[test]
fn without_a_terminal_it_prints_and_commits_nothing() {
    let sandbox = hooked();
    assert_eq!(sandbox.ok("gitmsg suggest && git log --format=%s"), sandbox.draft() + "\nAdd the ledger\n");
}

#[test]
fn a_patch_is_described_from_a_file_or_a_pipe_anywhere() {
    let sandbox = hooked();
    let draft =
        sandbox.ok("git diff --cached > ../patch && git reset -q --hard && gitmsg suggest --diff ../patch");
    assert!(draft.contains("mean"), "{draft}");
    assert!(sandbox.ok("cd .. && gitmsg suggest --diff - < patch").contains("mean"));
    assert_eq!(sandbox.ok("GITMSG_EXCLUDE='*.py' gitmsg suggest --diff ../patch"), "Update ledger.py\n");
    assert!(sandbox.fails("echo hello | gitmsg suggest --diff -").contains("not a patch"));
    assert!(sandbox.fails("gitmsg suggest --diff missing").contains("cannot read missing"));
}

#[test]
fn a_prefix_is_kept_exactly_and_finished() {
    let sandbox = hooked();
    for prefix in ["feat(x)!: ", "add mean_am", "Größe 12 ", &"word ".repeat(40)] {
        let drafts = sandbox.ok(&format!("gitmsg suggest --print -n 3 --prefix '{prefix}'"));
        assert!(drafts.lines().all(|draft| draft.starts_with(prefix.trim_end())), "{drafts}");
        assert!(prefix.len() > 72 || drafts.lines().next().unwrap().len() > prefix.len(), "{drafts}");
    }
}

#[test]
fn a_change_of_several_parts_gets_a_body_and_a_small_one_none() {
    let sandbox = hooked();
    assert_eq!(sandbox.ok("gitmsg suggest --body"), sandbox.draft() + "\n");
    sandbox.stage("docs/install.md", "# Installing\n\nRun the installer as root.\n".repeat(3));
    sandbox.stage("export.go", "package export\n\nfunc WriteCSV(rows []Row) error {\n\treturn nil\n}\n");
    sandbox.stage(".gitignore", "*.log\ncoverage/\n");
    let message = sandbox.ok("gitmsg suggest --body");
    let lines: Vec<&str> = message.lines().skip(2).collect();
    assert!(
        lines.len() >= 3 && lines.iter().all(|line| line.starts_with("- ") && line.len() <= 72),
        "{message}"
    );
    sandbox.ok("git config gitmsg.body true && git commit -s");
    assert_eq!(sandbox.message(), message + "\nSigned-off-by: Test <test@example.com>");
}

#[test]
fn a_closed_pipe_is_no_error_and_exit_codes_differ() {
    let sandbox = hooked();
    let output = sandbox.run("for c in 'suggest' 'man' 'completions zsh' 'doctor' '--help'; do { sleep 0.1; gitmsg $c; echo $? >&2; } | true; done");
    assert_eq!(text(&output.stderr), "0\n".repeat(5));
    assert_eq!(sandbox.ok("gitmsg suggest --odd; echo $?; git reset -q; gitmsg suggest; echo $?"), "2\n1\n");
}

#[test]
fn flags_beat_the_environment_then_git_config_then_the_tracked_file() {
    let sandbox = Sandbox::new();
    sandbox.commit(".gitmsg.toml", "\u{feff}style = \"conventional\"\r\n", "Add settings");
    sandbox.stage("app/ledger.py", LEDGER);
    let prefix = |command: &str| {
        sandbox.ok(command).split_once(": ").map(|(prefix, _)| ["app", "ledger"].contains(&prefix))
    };
    assert_eq!(prefix("cd app && gitmsg suggest"), Some(false));
    assert_eq!(prefix("git config gitmsg.style area && gitmsg suggest"), Some(true));
    assert_eq!(prefix("GITMSG_STYLE=plain gitmsg suggest"), None);
    assert_eq!(prefix("GITMSG_STYLE=plain gitmsg suggest --style area"), Some(true));
}

#[test]
fn wrong_settings_are_named_with_their_file_and_tracked_ones_load_nothing() {
    let sandbox = hooked();
    let said = sandbox.ok("printf 'model = \"/missing\"\\nstile = 1\\n' > .gitmsg.toml && git config gitmsg.color 1 && gitmsg suggest 2>&1");
    for part in
        ["model in .gitmsg.toml is ignored", "stile in .gitmsg.toml", "gitmsg.color in .git/config", "mean"]
    {
        assert!(said.contains(part), "{said}");
    }
    assert!(
        sandbox
            .fails("echo 'body = 7' > .gitmsg.toml && gitmsg suggest")
            .contains("body in .gitmsg.toml is \"7\"")
    );
    assert!(
        sandbox.fails("printf '\\nbody =' > .gitmsg.toml && gitmsg suggest").contains(".gitmsg.toml: line 2")
    );
    assert!(sandbox.fails("ln -sf ~/.gitconfig .gitmsg.toml && gitmsg suggest").contains("plain file"));
}

#[test]
fn an_unresolved_conflict_is_named() {
    let sandbox = hooked();
    sandbox.ok("git commit -qm 'Add a mean' && git checkout -qb side HEAD^");
    sandbox.commit("ledger.py", "other\n", "Start again");
    assert!(sandbox.fails("git merge main; gitmsg suggest --print").contains("not merged yet"));
}

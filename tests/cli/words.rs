//! A new subject replaces line one and nothing else, and describes what is really committed.

use crate::sandbox::{Sandbox, script};
use crate::terminal::{ENTER, Terminal};
use crate::{LEDGER, hooked};

const BELOW: &str = "second line  \n#12 is related\n\n\n# Heading\nÜber: alles";

fn below(sandbox: &Sandbox) -> String {
    sandbox.message().split_once('\n').unwrap_or_default().1.to_owned()
}

fn subject(sandbox: &Sandbox) -> String {
    sandbox.message().lines().next().unwrap().to_owned()
}

/// `main` has a commit with a long message, and `side`, which is checked out, has one that conflicts with it.
fn forked() -> Sandbox {
    let sandbox = hooked();
    sandbox
        .ok(&format!("git commit -q --cleanup=verbatim -m 'Mine\n{BELOW}\n' && git checkout -qb side HEAD^"));
    sandbox.commit("ledger.py", format!("{LEDGER}LIMIT = 3\n"), "Side");
    sandbox
}

#[test]
fn amending_changes_only_line_one_and_keeps_its_ticket() {
    for command in ["gitmsg suggest --amend", "git rebase -q -x 'gitmsg suggest --amend' HEAD^"] {
        let sandbox = hooked();
        sandbox.ok(&format!("git commit -q --cleanup=verbatim -m '[PAY-12] wip\n{BELOW}\n'"));
        sandbox.ok("git config commit.cleanup strip");
        let draft = sandbox.ok("gitmsg suggest --amend --print");
        assert!(draft.starts_with("[PAY-12] ") && !draft.contains("wip"), "{draft}");
        Terminal::open(&sandbox, command).types(ENTER).ends(0);
        assert_eq!(sandbox.message(), draft + BELOW);
    }
}

#[test]
fn the_editor_takes_no_written_line_for_a_comment() {
    let sandbox = hooked();
    sandbox.ok("git commit -qm wip -m '#12 is related'");
    Terminal::open(&sandbox, "gitmsg suggest --amend -- -ve").types(ENTER).ends(0);
    assert_eq!(below(&sandbox), "\n#12 is related");
}

#[test]
fn a_prepared_message_is_offered_first_and_stays() {
    let resolve = "git checkout -q main ledger.py";
    for (command, expected) in [
        ("git merge main", "Merge branch 'main' into side".to_owned()),
        ("git merge --cleanup=scissors main -m Join -m '#7 asked'", "Join\n\n#7 asked".to_owned()),
        ("git cherry-pick main", format!("Mine\n{BELOW}")),
        ("git revert -n HEAD", "Revert \"Side\"\n\nThis reverts commit ".to_owned()),
    ] {
        let sandbox = forked();
        sandbox.ok(&format!("{command}; {resolve}"));
        assert_eq!(Some(sandbox.draft().as_str()), expected.lines().next());
        Terminal::open(&sandbox, "gitmsg suggest").types(ENTER).ends(0);
        let message = sandbox.message();
        assert!(message.starts_with(&expected) && !message.contains("Conflicts"), "{command}: {message}");
    }
}

#[test]
fn a_draft_replaces_only_line_one_of_a_prepared_message() {
    let sandbox = forked();
    sandbox.ok("git cherry-pick main; git checkout -q main ledger.py");
    Terminal::open(&sandbox, "gitmsg suggest").types("j\r").ends(0);
    assert!(subject(&sandbox) != "Mine" && below(&sandbox) == BELOW, "{}", sandbox.message());

    sandbox.ok("git reset -q --hard main^ && git merge --squash main");
    Terminal::open(&sandbox, "gitmsg suggest").types(ENTER).ends(0);
    assert!(!subject(&sandbox).contains("Squashed") && below(&sandbox).contains("#12 is related"));
}

#[test]
fn the_printed_retry_commits_the_message_alone_with_the_flags() {
    for flags in ["-v -e", "-v"] {
        let sandbox = hooked();
        let draft = sandbox.draft();
        script(&sandbox.repo.join(".git/hooks/commit-msg"), "exit 1");
        let command =
            format!("gitmsg suggest -- {flags} -s --trailer 'Refs: 7' --author 'A B <a@example.com>'");
        let written = Terminal::open(&sandbox, &command).types(ENTER).ends(1);
        let retry = written.split_once("try again with: ").unwrap().1.lines().next().unwrap();
        sandbox.ok(&format!("rm .git/hooks/commit-msg && {retry}"));
        assert_eq!(sandbox.message(), draft + "\n\nSigned-off-by: Test <test@example.com>\nRefs: 7");
        assert_eq!(sandbox.ok("git log -1 --format=%an"), "A B\n");
    }
}

#[test]
fn the_edge_of_a_shallow_clone_is_not_taken_for_a_first_commit() {
    let sandbox = hooked();
    sandbox.ok("gitmsg suggest HEAD && git commit -qm wip && git clone -q --no-local --depth 1 . ../shallow");
    for command in ["--amend", "HEAD"] {
        let error = sandbox.fails(&format!("cd ../shallow && gitmsg suggest {command}"));
        assert!(error.contains("git fetch --deepen 1"), "{error}");
    }
    let deepened = sandbox.ok("cd ../shallow && git fetch -q --deepen 1 && gitmsg suggest --amend");
    assert_eq!(deepened, sandbox.ok("gitmsg suggest --amend"));
}

#[test]
fn all_and_paths_describe_and_commit_what_git_commit_would() {
    for arguments in ["-a", "-- -sa", "ledger.py", "-- old.py", "-- -i ledger.py", "'*.py'", "--amend -a"] {
        let sandbox = hooked();
        sandbox.ok("git commit -qm Mean && echo 'import os' > old.py && git add . && git commit -qm Old");
        sandbox.stage("notes.md", "# Auditing\n");
        sandbox.ok("git config core.splitIndex true && git rm -q old.py && echo 'LIMIT = 3' >> ledger.py && echo x > new.py");
        let status = sandbox.ok("git status --short");
        let for_git = arguments.trim_start_matches("-- ");
        let by_git = format!("cp -R . ../copy && cd ../copy && git commit -q -m wip {for_git}");
        let expected = sandbox.ok(&format!("{by_git} && gitmsg suggest HEAD --print -n 3"));
        assert_eq!(sandbox.ok(&format!("gitmsg suggest --print -n 3 {arguments}")), expected, "{arguments}");
        assert_eq!(sandbox.ok("git status --short"), status);
        Terminal::open(&sandbox, &format!("gitmsg suggest {arguments}")).types(ENTER).ends(0);
        let state = "git rev-parse HEAD^{tree} && git status --short";
        assert_eq!(sandbox.ok(state), sandbox.ok(&format!("cd ../copy && {state}")), "{arguments}");
    }
}

#[test]
fn arguments_that_cannot_be_described_are_refused() {
    let sandbox = hooked();
    sandbox.ok("git branch ledger.py");
    for (arguments, cause) in [
        ("missing.py", "missing.py"),
        ("-a ./ledger.py", "not both"),
        ("ledger.py", "both a commit and a path"),
        ("HEAD --amend", "gitmsg reword"),
        ("-- -m Mine", "message of its own"),
    ] {
        let error = sandbox.fails(&format!("gitmsg suggest {arguments}"));
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn a_message_in_another_encoding_keeps_its_letters() {
    let sandbox = hooked();
    sandbox.ok(
        r"git config i18n.commitEncoding KOI8-R && printf '\344\301\n\n\356\305\324\n' | git commit -qF -",
    );
    let message = "git log -1 --encoding=UTF-8 --format=format:%B";
    sandbox.ok("git checkout -qb side HEAD^ && git cherry-pick -n main");
    Terminal::open(&sandbox, "gitmsg suggest").types(ENTER).ends(0);
    assert_eq!(sandbox.ok(message), "Да\n\nНет\n");
    Terminal::open(&sandbox, "gitmsg suggest --amend").types(ENTER).ends(0);
    assert!(sandbox.ok(message).ends_with("\n\nНет\n"));
}

#[test]
fn an_old_ticket_never_comes_before_a_conventional_type() {
    let draft = hooked().ok("git commit -qm 'PAY-12: wip' && gitmsg suggest --amend --style conventional");
    assert!(draft.starts_with(char::is_lowercase) && draft.ends_with(" (PAY-12)\n"), "{draft}");
}

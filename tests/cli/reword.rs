//! Drafts for earlier commits, and `gitmsg reword`.

use crate::hooked;
use crate::sandbox::{Sandbox, script};
use crate::terminal::{ENTER, Terminal};

const SECOND: &str = "j\r";
const STATE: &str = "git rev-parse HEAD && git status --short --branch && git reflog";
const BODY: &str = "no gap  \n#12 is related\n\nSigned-off-by: Ann <ann@example.com>\n";

/// A branch of three commits, the first by someone else.
fn branched() -> Sandbox {
    let sandbox = hooked();
    sandbox.ok("git checkout -qb side");
    let author = "--author 'Ann <ann@example.com>' --date 2020-01-02T03:04:05Z";
    sandbox.ok(&format!("git commit -q --cleanup=verbatim {author} -m 'wip (#7)\n{BODY}'"));
    sandbox.stage("limits.py", "LIMIT = 3\n");
    sandbox.ok("git commit -q -m 'Set a limit' -m '#8 asked'");
    sandbox.commit("export.go", "package export\n\nfunc WriteCSV() {}\n", "more");
    sandbox
}

/// Types the keys for each commit in turn.
fn reword(sandbox: &Sandbox, arguments: &str, keys: &[&str], code: i32) -> String {
    let mut terminal = Terminal::start(sandbox, &format!("gitmsg reword {arguments}"));
    for (at, keys) in keys.iter().enumerate() {
        terminal.sees(&format!("{} of ", at + 1));
        terminal.types(keys);
    }
    terminal.ends(code)
}

#[test]
fn an_earlier_commit_gets_the_draft_that_it_had_when_staged() {
    let sandbox = hooked();
    let draft = sandbox.draft();
    sandbox.ok("git commit -qm 'Something else'");
    sandbox.commit("limits.py", "LIMIT = 3\n", "Set a limit");
    assert_eq!(sandbox.ok("gitmsg suggest HEAD^"), draft + "\n");
    assert_eq!(sandbox.ok("GITMSG_EXCLUDE='*.py' gitmsg suggest HEAD^"), "Update ledger.py\n");
    assert!(
        sandbox.fails("git commit -q --allow-empty -m x && gitmsg suggest @").contains("changes no file")
    );
}

#[test]
fn only_the_picked_subjects_change_and_the_rest_is_as_in_a_rebase() {
    let sandbox = branched();
    sandbox.ok("ssh-keygen -q -t ed25519 -N '' -f ~/key && git config gpg.format ssh && git config user.signingKey ~/key");
    for setting in [
        "commit.gpgSign true",
        "commit.cleanup strip",
        "rebase.abbreviateCommands true",
        "notes.rewriteRef refs/notes/commits",
    ] {
        sandbox.ok(&format!("git config {setting}"));
    }
    sandbox.ok("git notes add -m Checked HEAD~2");
    let kept = "git log --format='%an %ae %ad %T %N' && git log -1 --format=%B HEAD^";
    let (before, old) = (sandbox.ok(kept), sandbox.ok("git rev-parse HEAD"));
    let [first, last] = ["HEAD~2", "HEAD"].map(|commit| sandbox.ok(&format!("gitmsg suggest {commit} -n 5")));
    let [first, last] = [&first, &last].map(|drafts| drafts.lines().next().unwrap());

    let said = reword(&sandbox, "", &[SECOND, ENTER, SECOND], 0);
    assert!(first.ends_with(" (#7)"), "{first}");
    assert_eq!(sandbox.ok("git log -1 --format=format:%B HEAD~2"), format!("{first}\n{BODY}"));
    assert_eq!((sandbox.message().as_str(), sandbox.ok(kept)), (last, before));
    assert!(sandbox.ok("git cat-file commit HEAD^").contains("gpgsig"));
    assert_eq!(sandbox.ok("git rev-parse side@{1}"), old);
    sandbox.ok(said.split_once("To undo: ").unwrap().1.lines().next().unwrap());
    assert_eq!(sandbox.ok("git rev-parse side && git status --short"), old);
}

#[test]
fn cancelling_keeping_and_printing_change_nothing() {
    let sandbox = branched();
    let before = sandbox.ok(STATE);
    reword(&sandbox, "", &[SECOND, "\x1b"], 130);
    reword(&sandbox, "", &[SECOND, "\x03"], 130);
    assert!(reword(&sandbox, "", &[ENTER, "kkk\r"], 0).contains("No subject was changed"));
    let listed = sandbox.ok("gitmsg reword");
    assert!(listed.lines().count() == 6 && listed.contains(" Set a limit\n"), "{listed}");
    let json: serde_json::Value = serde_json::from_str(&sandbox.ok("gitmsg reword --json HEAD^")).unwrap();
    assert_eq!(json["commits"][0]["subject"], "more");
    assert_eq!(sandbox.ok(STATE), before);
}

#[test]
fn finishing_early_applies_the_picks_so_far() {
    let sandbox = branched();
    reword(&sandbox, "", &[SECOND, "kkk\r"], 0);
    let subjects = sandbox.ok("git log --format=%s main..");
    assert!(subjects.starts_with("more\nSet a limit\n") && !subjects.contains("wip"), "{subjects}");
}

#[test]
fn what_a_rebase_would_harm_is_refused_before_any_question() {
    let remote = "git init -q --bare ../remote && git remote add origin ../remote && git push -q origin";
    for (setup, cause) in [
        ("echo x >> ledger.py", "git stash"),
        (&format!("{remote} HEAD^:refs/heads/side"), "is on a remote"),
        (
            "git checkout -qb other main && git commit --allow-empty -m x && git checkout side && git merge --no-edit other",
            "is a merge",
        ),
        ("git revert -n HEAD", "under way"),
        ("git checkout -q main", "no commit that main lacks"),
    ] {
        let sandbox = branched();
        let before = sandbox.ok(&format!("({setup}) >&2 && {STATE}"));
        let said = reword(&sandbox, "", &[], 1);
        assert!(said.contains(cause), "{said}");
        assert_eq!(sandbox.ok(STATE), before);
    }
    let sandbox = branched();
    sandbox.ok(&format!("{remote} side"));
    reword(&sandbox, "--published HEAD^", &[SECOND], 0);
    assert_ne!(sandbox.message(), "more");
}

#[test]
fn a_refusing_hook_leaves_the_branch_and_keeps_the_picks() {
    let sandbox = branched();
    script(
        &sandbox.repo.join(".git/hooks/commit-msg"),
        "grep -q '#7' \"$1\" || { echo 'No ticket.'; exit 1; }",
    );
    let state = "git rev-parse HEAD && git status";
    let before = sandbox.ok(state);
    let said = reword(&sandbox, "", &[SECOND, ENTER, SECOND], 1);
    assert!(said.contains("No ticket.") && said.contains("gitmsg-reword.txt"), "{said}");
    assert_eq!(sandbox.ok(state), before);
    assert_eq!(sandbox.ok("cat .git/gitmsg-reword.txt").lines().count(), 2);
}

#[test]
fn fixups_still_find_their_commits_and_empty_commits_stay() {
    let sandbox = branched();
    sandbox.ok("echo 'MOST = 4' >> limits.py && git commit -qa --fixup HEAD^ && git commit -q --allow-empty -m Empty");
    sandbox.ok("git config rebase.autoSquash true");
    let mut terminal = Terminal::open(&sandbox, "gitmsg reword");
    terminal.types(SECOND).sees("3 of 5");
    terminal.types(ENTER).ends(0);
    let subjects = sandbox.ok("git log --format=%s main..");
    assert!(
        subjects.starts_with("Empty\nfixup! Set a limit\nmore\nSet a limit\n") && !subjects.contains("wip"),
        "{subjects}"
    );
}

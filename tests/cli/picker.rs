//! The picker, in a real pseudo-terminal.

use crate::sandbox::{Sandbox, script};
use crate::terminal::{ENTER, Terminal};
use crate::{LEDGER, hooked};

fn drafts(sandbox: &Sandbox) -> Vec<String> {
    sandbox.ok("gitmsg suggest --print -n 5").lines().map(str::to_owned).collect()
}

#[test]
fn enter_commits_the_chosen_draft_with_gits_flags_and_hooks() {
    let sandbox = hooked();
    let second = drafts(&sandbox).remove(1);
    script(&sandbox.repo.join(".git/hooks/commit-msg"), "echo 'Checked-by: hook' >> \"$1\"");
    Terminal::open(&sandbox, "gitmsg suggest -- --signoff").types("j\r").ends(0);
    assert_eq!(
        sandbox.message(),
        format!("{second}\n\nSigned-off-by: Test <test@example.com>\nChecked-by: hook")
    );
    assert!(!sandbox.ok("ls .git").contains("gitmsg-"));
}

#[test]
fn a_draft_is_edited_in_place_or_in_the_editor() {
    let sandbox = hooked();
    let first = sandbox.draft();
    Terminal::open(&sandbox, "gitmsg suggest").chooses(4).types("\r, größer $(x)\r").ends(0);
    assert_eq!(sandbox.message(), format!("{first}, größer $(x)"));

    sandbox.ok("git reset -q --soft HEAD^");
    Terminal::open(&sandbox, "GIT_EDITOR='sed -i.old 1s/^/Now:/' gitmsg suggest")
        .chooses(3)
        .types(ENTER)
        .ends(0);
    assert_eq!(sandbox.message(), format!("Now:{first}"));
}

#[test]
fn more_drafts_come_and_typed_words_are_finished() {
    let sandbox = hooked();
    let first = drafts(&sandbox);
    Terminal::open(&sandbox, "gitmsg suggest").chooses(1).types(ENTER).ends(0);
    assert!(!first.contains(&sandbox.message()));

    sandbox.ok("git reset -q --soft HEAD^");
    Terminal::open(&sandbox, "gitmsg suggest").chooses(2).types("zoo: compute \r\r").ends(0);
    assert!(sandbox.message().strip_prefix("zoo: compute ").is_some_and(|rest| !rest.is_empty()));
}

#[test]
fn escape_and_ctrl_c_commit_nothing_and_restore_the_terminal() {
    for keys in ["\x1b", "\x03", "kkkk\r\rab\x1b", "kkkk\r\rab\x03"] {
        let sandbox = hooked();
        let written = Terminal::open(&sandbox, "gitmsg suggest").types(keys).ends(130);
        assert!(written.rfind("\x1b[?25h") > written.rfind("\x1b[?25l"), "{written:?}");
        assert!(
            !(30..=38).any(|colour| written.contains(&format!("\x1b[{colour}m"))),
            "NO_COLOR is set: {written:?}"
        );
        assert_eq!(sandbox.ok("cmp ~/before ~/after && git log --format=%s"), "Add the ledger\n");
    }
}

#[test]
fn a_failed_commit_keeps_the_edited_message() {
    for (hook, place, keys) in [("pre-commit", 4, "\r mine\r"), ("commit-msg", 3, ENTER)] {
        let sandbox = hooked();
        let edited = sandbox.draft() + " mine";
        script(&sandbox.repo.join(".git/hooks").join(hook), "exit 1");
        let command = "GIT_EDITOR=\"sed -i.old '1s/$/ mine/'\" gitmsg suggest";
        let written = Terminal::open(&sandbox, command).chooses(place).types(keys).ends(1);
        let retry = written.split_once("try again with: ").unwrap().1.lines().next().unwrap();
        sandbox.ok(&format!("rm .git/hooks/{hook} && {retry}"));
        assert_eq!(sandbox.message(), edited);
    }
}

#[test]
fn amending_describes_the_whole_commit_and_keeps_its_body() {
    let sandbox = hooked();
    sandbox.ok("git commit -qm Oops -m 'Auditors asked.' && echo 'LIMIT = 3' >> ledger.py && git add .");
    let whole =
        sandbox.ok("cp -R . ../copy && cd ../copy && git reset -q --soft HEAD^ && gitmsg suggest --print");
    Terminal::open(&sandbox, "gitmsg suggest --amend").types(ENTER).ends(0);
    assert_eq!(sandbox.message(), whole + "\nAuditors asked.");
    assert_eq!(sandbox.ok("git rev-list --count HEAD"), "2\n");
}

#[test]
fn a_title_is_picked_while_the_output_is_captured() {
    let sandbox = hooked();
    sandbox.ok("git checkout -qb side && git commit -qm 'Add a mean'");
    sandbox.commit("sums.py", LEDGER, "Add sums");
    let title = sandbox.ok("gitmsg pr --print");
    Terminal::open(&sandbox, "GIT_EDITOR='sed -i.old s/^/Now:/' gitmsg pr > ~/title")
        .chooses(3)
        .types(ENTER)
        .ends(0);
    assert_eq!(sandbox.ok("cat ~/title"), format!("Now:{title}"));
}

#[test]
fn the_files_are_named_and_no_line_is_wider_than_the_terminal() {
    let sandbox = hooked();
    sandbox.stage("帳簿/とても長い名前のファイル.md", "# Notes\n");
    let command = "stty cols 28; gitmsg suggest --prefix '帳簿: a subject that is too long for one row '";
    let mut terminal = Terminal::start(&sandbox, command);
    let screen = console::strip_ansi_codes(&terminal.sees("[type the first words]")).into_owned();
    assert!(screen.contains("ledger.py") && screen.contains("帳簿/") && screen.contains("row"), "{screen}");
    assert!(screen.lines().all(|line| console::measure_text_width(line) < 28), "{screen}");
    terminal.types("q").ends(130);
}

#[test]
fn a_draft_that_tells_the_whole_change_is_marked() {
    let sandbox = hooked();
    sandbox.ok("git reset -q --hard && git mv ledger.py book.py");
    let mut terminal = Terminal::start(&sandbox, "gitmsg suggest");
    assert!(terminal.sees("(exact)").ends_with("> Rename ledger.py to book.py  "));
    terminal.types(ENTER).ends(0);
    assert_eq!(sandbox.message(), "Rename ledger.py to book.py");
}

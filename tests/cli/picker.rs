//! The picker, in a real pseudo-terminal.

use rexpect::session::{PtySession, spawn_command};

use crate::sandbox::{Sandbox, script};
use crate::{LEDGER, hooked};

const UP: &str = "k";
const ENTER: &str = "\r";

struct Terminal(PtySession);

impl Terminal {
    /// Waits for the list of drafts.
    fn open(sandbox: &Sandbox, command: &str) -> Self {
        let shell = format!(
            "trap : INT; stty rows 40 cols 120; stty -g > ~/before; {command}; echo \"code $?.\"; stty -g > ~/after"
        );
        let mut command = sandbox.command(&shell);
        command.env("TERM", "xterm").env("NO_COLOR", "1");
        let mut terminal = Self(spawn_command(command, Some(120_000)).unwrap());
        terminal.sees("[more drafts]");
        terminal
    }

    fn sees(&mut self, text: &str) -> String {
        self.0.exp_string(text).unwrap()
    }

    fn types(&mut self, keys: &str) -> &mut Self {
        // A key sent before the terminal is raw again would be taken by the line editor of the kernel.
        for key in keys.chars() {
            let is_cooked = |session: &PtySession| {
                let file = session.process().get_file_handle().unwrap();
                let mut modes: libc::termios = unsafe { std::mem::zeroed() };
                unsafe { libc::tcgetattr(std::os::fd::AsRawFd::as_raw_fd(&file), &mut modes) };
                modes.c_lflag & libc::ICANON != 0
            };
            std::thread::sleep(std::time::Duration::from_millis(20));
            for _ in (0..60_000).take_while(|_| is_cooked(&self.0)) {
                std::thread::sleep(std::time::Duration::from_millis(1));
            }
            self.0.send(&key.to_string()).unwrap();
            self.0.flush().unwrap();
        }
        self
    }

    /// Chooses the entry that is `above` the end of the list, where "more drafts" is 1.
    fn chooses(&mut self, above: usize) -> &mut Self {
        self.types(&(UP.repeat(above) + ENTER))
    }

    /// What was written up to the end.
    fn ends(&mut self, code: i32) -> String {
        let rest = self.0.exp_eof().unwrap();
        assert!(rest.contains(&format!("code {code}.")), "{rest}");
        rest
    }
}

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

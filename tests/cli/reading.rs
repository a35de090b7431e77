use crate::sandbox::{Sandbox, text};
use crate::{LEDGER, LEDGER_WITH_MEAN, hooked};

fn explained(sandbox: &Sandbox) -> String {
    sandbox.ok("gitmsg explain")
}

#[test]
fn every_kind_of_repository_reads_the_same() {
    let expected = explained(&hooked());
    for (init, then) in [
        ("--object-format=sha256", "true"),
        ("--ref-format=reftable", "true"),
        ("", "git update-index --index-version 4"),
        ("", "git update-index --split-index"),
        ("", "git sparse-checkout set --sparse-index sub"),
        ("", "git checkout -q --detach"),
        ("", "echo unstaged >> ledger.py && echo x > new.py && git add -N new.py"),
        ("", "git config diff.external false && git config diff.noprefix true && git config color.ui always"),
    ] {
        let sandbox = Sandbox::with_init(init);
        sandbox.commit("ledger.py", LEDGER, "Add the ledger");
        sandbox.stage("ledger.py", LEDGER_WITH_MEAN);
        assert_eq!(
            sandbox.ok(&format!("{then} && mkdir sub && cd sub && gitmsg explain")),
            expected,
            "{init} {then}"
        );
    }
}

#[test]
fn a_shallow_clone_uses_the_history_it_has() {
    let sandbox = hooked();
    sandbox.ok("git commit -qm 'Add a mean' && git clone -q --depth 1 --no-local . ../shallow");
    let text = sandbox.ok("cd ../shallow && echo 'x = 1' >> ledger.py && git add . && gitmsg explain");
    assert!(text.contains("Add a mean") && !text.contains("Add the ledger"), "{text}");
}

#[test]
fn crlf_and_a_bom_change_nothing() {
    let sandbox = hooked();
    let expected = explained(&sandbox);
    sandbox.stage("ledger.py", format!("\u{feff}{}", LEDGER_WITH_MEAN.replace('\n', "\r\n")));
    assert_eq!(explained(&sandbox), expected);
}

#[test]
fn a_change_without_text_gets_a_true_subject() {
    for (command, subject) in [
        ("git mv ledger.py books.py", "Rename ledger.py to books.py"),
        ("mkdir app && git mv ledger.py app", "Move ledger.py to app"),
        ("chmod +x ledger.py", "Make ledger.py executable"),
        ("printf 'PNG\\0' > 'größe 1.png'", "Add größe 1.png"),
        ("echo 'x = 1' > Cargo.lock", "Add Cargo.lock"),
        ("ln -s ledger.py link", "Add link"),
        (
            "awk '{ printf \"%s\\r\\n\", $0 }' ledger.py > x && mv x ledger.py",
            "Convert ledger.py line endings to CRLF",
        ),
        ("git clone -q . library", "Add library"),
        ("printf '\\0' > \"$(printf 'a\\033[1m\\nb')\"", "Add a\\u{1b}[1m\\nb"),
    ] {
        let sandbox = hooked();
        sandbox.ok(&format!("git reset -q --hard && {command} && git add -A"));
        assert_eq!(sandbox.draft(), subject);
    }
}

#[test]
fn an_edited_file_is_followed_through_a_rename() {
    let sandbox = hooked();
    sandbox.ok("git commit -qm 'Add a mean' && git mv ledger.py books.py && echo 'LIMIT = 3' >> books.py && git add -A");
    assert!(explained(&sandbox).contains("renamed ledger.py -> books.py: python model, 1 line"));
}

#[test]
fn code_decides_and_generated_files_are_not_read() {
    let sandbox = hooked();
    sandbox.ok("printf 'a.js linguist-generated\\nb.js -diff\\n' > .git/info/attributes && git config gitmsg.exclude 'gen/*'");
    for path in ["a.js", "b.js", "gen/c.js", "yarn.lock", "vendor/d.js"] {
        sandbox.stage(path, "zebra();\n".repeat(50));
    }
    let text = explained(&sandbox);
    assert!(text.lines().nth(1).unwrap().contains("ledger.py") && !text.contains("zebra"), "{text}");
    assert_eq!(text.matches("generated or excluded").count(), 5);
}

#[test]
fn huge_and_odd_files_are_cut_or_counted() {
    let sandbox = hooked();
    sandbox.stage("long.js", "x".repeat(5 << 20));
    sandbox.stage("wide.js", "word ".repeat(100_000));
    sandbox.stage("latin.c", b"// caf\xe9\n");
    sandbox.stage("gbk.c", b"// \xc4\xe3\xba\xc3\n");
    sandbox.stage("wide.txt", b"\xff\xfeh\0i\0");
    sandbox.ok("mkdir many && for n in $(seq 400); do echo $n > many/$n.txt; done && git add -A");
    let text = explained(&sandbox);
    assert!(text.contains("long.js: js model, not read") && text.contains("and 206 more"), "{text}");
    assert!(!sandbox.draft().contains('\u{fffd}'));
}

#[test]
fn no_secret_reaches_the_model_or_a_draft() {
    let sandbox = hooked();
    sandbox.ok("git commit -qm 'Log in with password=hunter2'");
    sandbox.stage("settings.py", "API_TOKEN = \"hunter2\"\nURL = \"https://me:hunter2@example.com\"\n");
    sandbox.stage("app.yml", "db:\n  password: hunter2\n");
    sandbox.stage(".env", "ANYTHING=hunter2\n");
    let text = sandbox.ok("gitmsg explain && gitmsg suggest --print -n 10");
    assert!(text.contains("API_TOKEN") && !text.contains("hunter"), "{text}");
}

#[test]
fn nothing_staged_and_no_repository_are_named() {
    let sandbox = Sandbox::new();
    assert!(sandbox.fails("gitmsg suggest --print").contains("nothing is staged"));
    assert!(sandbox.fails("cd .. && gitmsg explain").contains("cannot open a git repository"));
}

#[test]
fn thousands_of_renames_are_paired() {
    let sandbox = hooked();
    sandbox.ok("mkdir old && for n in $(seq 5000); do echo $n > old/$n; done && git add . && git commit -qm 'Add rows' && git mv old new");
    assert_eq!(sandbox.draft(), "Move files");
}

#[test]
fn a_repository_is_trusted_exactly_when_git_trusts_it() {
    let sandbox = hooked();
    // Only root can give a folder away. For other users, git's own switch stands in.
    sandbox.run("chown -R 12345 .");
    let variables = "export GIT_CONFIG_COUNT=1 GIT_CONFIG_KEY_0=safe.directory GIT_CONFIG_VALUE_0";
    let mut answers = Vec::new();
    for setting in [
        "true".to_owned(),
        format!("{variables}='*'"),
        "git config --global safe.directory '~/repo'".to_owned(),
        format!("git config --global safe.directory '*' && {variables}="),
    ] {
        let run = |command: &str| {
            sandbox.run(&format!("export GIT_TEST_ASSUME_DIFFERENT_OWNER=1 && {setting} && {command}"))
        };
        let is_trusted = run("git status").status.success();
        for command in ["gitmsg explain", "cd .. && gitmsg eval repo --system template"] {
            let output = run(command);
            assert_eq!(output.status.success(), is_trusted, "{setting}: {output:?}");
            assert!(is_trusted || text(&output.stderr).contains("safe.directory"), "{output:?}");
        }
        answers.push(is_trusted);
    }
    assert!(answers.contains(&true) && answers.contains(&false));
}

#[test]
fn the_history_of_a_huge_folder_is_read_in_full_only_while_that_is_cheap() {
    let sandbox = Sandbox::new();
    let mut stream = String::from("blob\nmark :1\ndata 0\n");
    for round in 0..40 {
        stream += &format!("commit refs/heads/main\ncommitter A <a@example.com> {round} +0000\n");
        stream += &format!("data <<END\nAdd batch {round}\nEND\n");
        for file in 0..if round == 0 { 10_000 } else { 1 } {
            stream += &format!("M 644 :1 rows/{round}-{file:05}.txt\n");
        }
    }
    std::fs::write(sandbox.home.path().join("stream"), stream).unwrap();
    sandbox.ok("git fast-import --quiet < ../stream");
    let repo = gitmsg::git::Repo::open(&sandbox.repo).unwrap();
    let earlier = repo.past_commits(repo.head());
    assert_eq!(earlier.len(), 40);
    assert_eq!([&earlier[0].paths, &earlier[38].paths], [&["rows/39-00000.txt"], &["rows/"]]);
}

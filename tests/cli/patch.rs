//! Patches as git and diff write them.

use gitmsg::change::{Change, Content, Status};
use gitmsg::git::{Repo, patch};

use crate::sandbox::Sandbox;
use crate::{LEDGER, LEDGER_WITH_MEAN, hooked};

fn read(sandbox: &Sandbox, command: &str) -> Change {
    patch::parse(&sandbox.run(command).stdout, &[]).unwrap_or_else(|error| panic!("{command}: {error:#}"))
}

/// Each file's path, status, kind of content and changed lines.
fn outline(change: &Change) -> Vec<String> {
    let files = change.files.iter().map(|file| {
        let lines: Vec<_> = file.hunks.iter().map(|hunk| (&hunk.removed, &hunk.added)).collect();
        format!("{} {:?} {:?} {lines:?}", file.path, file.status, file.content)
    });
    let mut files: Vec<String> = files.collect();
    files.sort();
    files
}

#[test]
fn every_form_of_gits_output_reads_as_the_commit_does() {
    let sandbox = Sandbox::new();
    for path in ["a/ledger.py", "b/run me.sh", "old name.md", "gone.txt", "größe \"1\".sql", "a b/a b"] {
        sandbox.stage(path, format!("-- {path}\n{LEDGER}"));
    }
    sandbox.commit("my logo and icon.png", b"\0a", "Add files");
    sandbox.ok("chmod +x b/* && git mv 'old name.md' 'b/new näme.md' && rm gone.txt && : > 'no text' && ln -s a link");
    sandbox.stage("my logo and icon.png", b"\0b");
    sandbox.stage("größe \"1\".sql", format!("++ counted\n{LEDGER}last"));
    sandbox.stage("a b/a b", "other\n");
    sandbox.commit("a/ledger.py", LEDGER_WITH_MEAN, "Change files\n\n--- not a file\nnor this");
    let repo = Repo::open(&sandbox.repo).unwrap();
    let expected = outline(&repo.change(&repo.head().unwrap(), &[]).unwrap());
    for command in [
        "git show",
        "git show --no-prefix",
        "git show --color=always --stat -p",
        "git show --binary -U0",
        "git show --src-prefix=old/tree/ --dst-prefix=new/copy/",
        "git -c diff.mnemonicPrefix=true -c core.quotePath=false diff HEAD~",
        "git -c diff.suppressBlankEmpty=true diff -R HEAD HEAD~",
        "git format-patch -1 --stdout",
        "printf '\\377\\376'; git show | iconv -f UTF-8 -t UTF-16LE",
    ] {
        assert_eq!(outline(&read(&sandbox, command)), expected, "{command}");
    }
}

#[test]
fn the_output_of_diff_reads_as_gits_does() {
    let sandbox = hooked();
    let expected = outline(&read(&sandbox, "git diff --cached"));
    sandbox.ok("git show HEAD:ledger.py > ledger.py.orig && mkdir ../old ../new && cp ledger.py.orig ../old/ledger.py && cp ledger.py ../new");
    for command in [
        "diff -u ledger.py.orig ledger.py",
        "cd .. && diff -ru old new",
        "cd .. && git diff --no-index old new",
        "cd ../old && diff -u ledger.py - < ../new/ledger.py",
    ] {
        assert_eq!(outline(&read(&sandbox, command)), expected, "{command}");
    }
    let change =
        read(&sandbox, "cd .. && rm new/ledger.py && echo hello > 'new/read me.md' && diff -ruN old new");
    let status = |path: &str| change.files.iter().find(|file| file.path == path).unwrap().status.clone();
    assert_eq!([status("ledger.py"), status("read me.md")], [Status::Deleted, Status::Added]);
    assert!(!sandbox.ok("diff -u ledger.py.orig ledger.py | gitmsg suggest --diff -").trim().is_empty());
}

#[test]
fn a_copy_is_a_new_file_and_a_merge_is_read_against_its_first_parent() {
    let sandbox = Sandbox::new();
    sandbox.commit("a.py", LEDGER, "Add the ledger");
    sandbox.stage("b.py", LEDGER);
    let copy = &read(&sandbox, "git diff --cached -C -C").files[0];
    assert_eq!((copy.path.as_str(), &copy.status), ("b.py", &Status::Added));

    sandbox.commit("a.py", "ours\n", "Ours");
    sandbox.ok("git checkout -qb side HEAD~");
    sandbox.commit("a.py", "theirs\n", "Theirs");
    sandbox.fails("git checkout -q main && git merge side");
    sandbox.commit("a.py", "both\n", "Merge");
    let merged = &read(&sandbox, "git show").files[0];
    assert_eq!(
        (merged.content, merged.hunks[0].removed.concat(), merged.hunks[0].added.concat()),
        (Content::Text, "ours".into(), "both".into())
    );
}

#[test]
fn what_is_no_whole_patch_is_refused_with_its_cause() {
    let sandbox = hooked();
    for (command, cause) in [
        ("git diff --cached --stat", "not a patch"),
        ("git diff --cached --word-diff", "line 6 does not fit"),
        ("git diff --cached | head -8", "cut off"),
        ("git diff --cached | tail -n +5", "belongs to no file"),
        ("git diff", "empty"),
    ] {
        let error = sandbox.fails(&format!("{command} | gitmsg suggest --diff -"));
        assert!(error.contains(cause), "{command}: {error}");
    }
}

use crate::sandbox::Sandbox;
use crate::{LEDGER, hooked};

fn branched(subjects: &[&str]) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.commit(
        ".github/PULL_REQUEST_TEMPLATE.md",
        "Mention the zebra_policy here.\n",
        "Add the template",
    );
    sandbox.ok("git checkout -qb side");
    for (at, subject) in subjects.iter().enumerate() {
        sandbox.commit("ledger.py", LEDGER.repeat(at + 1), subject);
    }
    sandbox
}

#[test]
fn one_commit_gives_its_own_subject_without_the_model() {
    let sandbox = branched(&["[PAY-12] wip: größer", "fixup! [PAY-12] wip: größer"]);
    assert_eq!(sandbox.ok("GITMSG_RUNTIME=/missing gitmsg pr"), "[PAY-12] wip: größer\n");
    assert_eq!(sandbox.ok("gitmsg pr --print -n 3").lines().count(), 3);
}

#[test]
fn a_title_comes_from_the_sources_and_not_from_the_template() {
    let sandbox = branched(&[
        "Add a CSV writer",
        "Export the ledger as CSV",
        "Test the CSV export",
        "fixup! okapi_mode",
    ]);
    let description =
        "Mention the zebra_policy here.\\n- [x] llama_check done\\nAccountants need a CSV export.";
    let titles = sandbox.ok(&format!(
        "printf '{description}' | gitmsg pr --print -n 10 --description-file - --issue-title 'No CSV export'"
    ));
    assert!(titles.lines().next().unwrap().contains("CSV"), "{titles}");
    assert!(!["zebra", "llama", "okapi"].iter().any(|word| titles.contains(word)), "{titles}");
    assert_eq!(
        sandbox.ok("gitmsg pr --body"),
        "- Add a CSV writer\n- Export the ledger as CSV\n- Test the CSV export\n"
    );
}

#[test]
fn a_branchs_name_speaks_where_its_commits_do_not() {
    let sandbox = branched(&["First try", "Make the linter happy"]);
    let title = sandbox.ok("git branch -m me/PAY-12-export-ledger-as-csv && gitmsg pr").to_lowercase();
    assert!(title.contains("export") && title.contains("csv") && !title.contains("pay"), "{title}");
}

#[test]
fn commits_that_say_nothing_leave_the_title_to_the_change() {
    let sandbox = branched(&["wip", "wip"]);
    let title = sandbox.ok("gitmsg pr");
    assert_eq!(sandbox.ok("git branch -m my-spare-branch && gitmsg pr"), title);
}

#[test]
fn hundreds_of_commits_get_a_title_for_the_whole() {
    let sandbox = branched(&["Fix a typo"]);
    sandbox.ok("for a in a b c d e f g h i j k l m n o; do for b in a b c d e f g h i j k l m n o; do git commit -q --allow-empty -m \"Port the $a$b report to Postgres\"; done; done");
    assert!(sandbox.ok("gitmsg pr").contains("Postgres"));
    assert!(sandbox.ok("gitmsg pr --body").ends_with("- and 176 more\n"));
}

#[test]
fn the_base_is_the_remotes_default_branch_and_its_commits_do_not_count() {
    let sandbox = branched(&["Add the ledger"]);
    sandbox.ok("git clone -q . ../clone && cd ../clone && git checkout -qb mine && git branch -q main origin/main && git commit -q --allow-empty -m 'Sort rows'");
    sandbox.commit("sums.py", LEDGER, "Add sums");
    assert_eq!(
        sandbox
            .ok("cd ../clone && git pull -q --no-rebase --no-edit origin side && git fetch -q && gitmsg pr"),
        "Sort rows\n"
    );
}

#[test]
fn no_commits_and_an_unknown_base_are_named() {
    let sandbox = hooked();
    assert!(sandbox.fails("gitmsg pr").contains("no commit that main lacks"));
    assert!(sandbox.fails("gitmsg pr nowhere").contains("no branch or commit nowhere"));
    assert!(sandbox.fails("git branch -m trunk && gitmsg pr").contains("name the base"));
}

#[test]
fn a_users_own_subjects_are_shown_whole() {
    let long = format!("Keep {}rows", "long ".repeat(60));
    let subjects = [
        "Add basic auth support",
        "SHA-256 replaces MD5",
        "[PAY-12] Say that the password is required (#7)",
        "WIP on the export",
        "Automated backups run nightly",
        &long,
    ];
    for subject in subjects {
        assert_eq!(branched(&[subject]).ok("GITMSG_RUNTIME=/missing gitmsg pr"), format!("{subject}\n"));
    }
    let body = branched(&subjects).ok("GITMSG_RUNTIME=/missing gitmsg pr --body").replace('\\', "");
    assert_eq!(body, subjects.map(|subject| format!("- {subject}\n")).concat());
}

#[test]
fn the_model_reads_subjects_without_their_secrets() {
    let sandbox = branched(&["Log in with password=hunter2", "Try password=hunter2 again"]);
    assert!(!sandbox.ok("gitmsg pr --print -n 10").contains("hunter"));
}

#[test]
fn a_revert_is_listed_unless_it_cancels_a_commit_of_the_branch() {
    let sandbox = branched(&["Add the ledger"]);
    sandbox.commit("sums.py", LEDGER, "Add sums");
    sandbox.ok("git revert --no-edit HEAD");
    assert_eq!(sandbox.ok("gitmsg pr --body && gitmsg pr"), "- Add the ledger\nAdd the ledger\n");
    sandbox.ok("GIT_COMMITTER_NAME=Other git rebase -q --force-rebase main");
    assert_eq!(sandbox.ok("gitmsg pr --body"), "- Add the ledger\n");
    sandbox.ok("git revert --no-edit HEAD && git commit -q --allow-empty -m 'Add the template'");
    assert_eq!(
        sandbox.ok("git revert --no-edit main >&2 && gitmsg pr --body"),
        "- Add the ledger\n- Add sums\n- Add the template\n- Revert \"Add the template\"\n"
    );
}

#[test]
fn drafts_stand_in_for_subjects_that_say_nothing() {
    let sandbox = branched(&[]);
    sandbox.stage("ledger.py", LEDGER);
    let first = sandbox.draft();
    assert_eq!(sandbox.ok("git commit -qm wip && gitmsg pr"), format!("{first}\n"));
    let second = sandbox.ok("git mv ledger.py books.py && gitmsg suggest --print && git commit -qm 'wip 2'");
    assert_eq!(sandbox.ok("gitmsg pr --body").replace('\\', ""), format!("- {first}\n- {second}"));
}

#[test]
fn a_fork_is_compared_with_upstream() {
    let sandbox = branched(&["Add the ledger"]);
    sandbox.ok("git branch -m trunk && git clone -q --bare . ../fork && git clone -q ../fork ../clone");
    sandbox.commit("sums.py", LEDGER, "Add sums");
    let body = |commands: &str| sandbox.ok(&format!("cd ../clone && {commands} && gitmsg pr --body"));
    let work = "git checkout -qb mine upstream/trunk && git commit -q --allow-empty -m 'Sort rows'";
    assert_eq!(
        body(&format!("git remote add upstream ../repo && git fetch -q upstream && {work}")),
        "- Sort rows\n"
    );
    assert_eq!(body("git config remote.origin.gh-resolved base"), "- Add sums\n- Sort rows\n");
}

#[test]
fn a_description_reads_the_same_however_it_was_saved() {
    let sandbox = branched(&["Add a writer", "Test the writer"]);
    sandbox.ok("printf '## Why\\nAccountants need a CSV export.\\n' > ../notes");
    let titles =
        |save: &str| sandbox.ok(&format!("({save}) < ../notes | gitmsg pr --json --description-file -"));
    let expected = titles("cat");
    for save in ["tr '\\n' '\\r'", "printf '\\377\\376'; iconv -f UTF-8 -t UTF-16LE"] {
        assert_eq!(titles(save), expected, "{save}");
    }
}

#[test]
fn an_unfinished_subject_does_not_title_a_longer_branch() {
    let sandbox = branched(&["wip", "WIP: docs for the ledger"]);
    assert!(!sandbox.ok("gitmsg pr").contains("WIP"));
}

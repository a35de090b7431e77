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

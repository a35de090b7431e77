use serde_json::Value;

use crate::sandbox::Sandbox;
use crate::{LEDGER, LEDGER_WITH_MEAN};

#[test]
fn a_replay_drafts_what_the_hook_would_have_and_sees_no_future() {
    let sandbox = Sandbox::new();
    sandbox.commit("ledger.py", LEDGER, "Add the ledger");
    sandbox.stage("ledger.py", LEDGER_WITH_MEAN);
    let draft = sandbox.draft();
    sandbox.ok("git commit -qm 'Update ledger.py (#7)'");
    sandbox.commit("ledger.py", LEDGER, "Drop the mean");

    let lines: Value =
        serde_json::from_str(&sandbox.ok("GIT_AUTHOR_EMAIL=other gitmsg eval --json --out ../rows")).unwrap();
    let rows: Vec<Value> =
        sandbox.ok("cat ../rows").lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let drafts = |system: &str| {
        rows.iter().find(|row| row["system"] == system && row["reference"] == "Update ledger.py").unwrap()["drafts"].clone()
    };
    assert_eq!(drafts("model")[0], draft);
    assert_eq!(drafts("nngen"), serde_json::json!(["Add the ledger"]));
    // The template scores 1/3, 1 and 0.
    assert_eq!(
        (&lines[2]["group"], &lines[2]["system"], &lines[2]["rouge_l"]),
        (&"all".into(), &"template".into(), &44.4.into())
    );

    let table = sandbox.ok("gitmsg eval --system template");
    assert!(table.contains("type python") && table.contains("up to 10 lines"), "{table}");
}

#[test]
fn an_empty_history_is_named() {
    assert!(Sandbox::new().fails("gitmsg eval").contains("no commit to replay"));
}

#[test]
fn aligned_files_are_scored_and_their_faults_are_named_by_line() {
    let sandbox = Sandbox::new();
    sandbox.write_aligned();
    let table = sandbox.ok("gitmsg eval --data data --system nngen --out out && cmp out data/test.msg");
    assert!(table.contains("100.00") && table.contains("type python"), "{table}");
    assert_eq!(sandbox.ok("gitmsg eval --data data --system model --out out >&2 && wc -l < out").trim(), "4");
    assert!(
        sandbox
            .fails("echo hello >> data/test.diff && gitmsg eval --data data")
            .contains("test.msg has no line 5")
    );
    assert!(
        sandbox
            .fails("echo hi >> data/test.msg && gitmsg eval --data data")
            .contains("line 5 of data/test.diff is not a diff")
    );
}

#[test]
fn titles_are_scored_from_prtiger_rows_and_from_merges() {
    let sandbox = Sandbox::new();
    let row = "<desc> hens get wet. so add roofs to the pen </desc> <cmt> builds a roof </cmt>,\"[{'gold': 'add a roof'}, {'t5': 'adding a roof'}]\"";
    sandbox.commit("rows.csv", format!("source,result\n{row}\n"), "Add rows");
    let rouge_l = |command: &str, system: &str| {
        let lines: Vec<Value> = serde_json::from_str(&sandbox.ok(command)).unwrap();
        lines.iter().find(|line| line["system"] == system).unwrap()["rouge_l"].as_f64().unwrap()
    };
    assert_eq!(rouge_l("gitmsg eval --data rows.csv --json", "first commit"), 66.7);
    assert!(rouge_l("gitmsg eval --data rows.csv --json", "model") > 0.0);

    sandbox.ok("git checkout -qb side");
    sandbox.commit("roof.py", "roof\n", "Build the roof");
    sandbox.commit("roof.py", "red roof\n", "Paint the roof");
    let title = sandbox.ok("gitmsg pr");
    sandbox.ok(&format!("git checkout -q main && git merge -q --no-ff side -m 'Merge pull request #3 from a/side' -m '{title}'"));
    assert_eq!(rouge_l("GIT_AUTHOR_EMAIL=other gitmsg eval --titles --json", "model"), 100.0);
    assert!(sandbox.fails("gitmsg eval --titles").contains("1 left out as accepted drafts"));
}

fn rows(sandbox: &Sandbox, command: &str) -> Vec<Value> {
    let lines = sandbox.ok(&format!("{command} --out ~/rows >&2 && cat ~/rows"));
    lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn an_accepted_draft_is_not_scored_against_itself() {
    let sandbox = Sandbox::new();
    sandbox.commit("ledger.py", LEDGER, "Begin our bookkeeping");
    sandbox.stage("ledger.py", LEDGER_WITH_MEAN);
    sandbox.ok("git commit -qm \"$(gitmsg suggest --print)\"");
    let references =
        |command: &str| Vec::from_iter(rows(&sandbox, command).iter().map(|row| row["reference"].clone()));
    assert_eq!(references("gitmsg eval"), ["Begin our bookkeeping"; 3]);
    // Someone else has used gitmsg only if the team does.
    assert_eq!(references("GIT_AUTHOR_EMAIL=other gitmsg eval").len(), 6);
    assert_eq!(references("touch .gitmsg.toml && GIT_AUTHOR_EMAIL=other gitmsg eval").len(), 3);
}

#[test]
fn each_repository_is_replayed_with_its_own_settings() {
    let sandbox = Sandbox::new();
    sandbox.commit("ledger.py", LEDGER, "Begin our bookkeeping");
    sandbox.ok("git clone -q . ../tracked && echo 'exclude = [\"*.py\"]' > ../tracked/.gitmsg.toml");
    sandbox.ok("git clone -q . ../local && git -C ../local config gitmsg.exclude ledger.py");
    sandbox.ok("git clone -q . ../plain && git config gitmsg.style broken");
    sandbox.commit(".gitattributes", "*.py linguist-generated\n", "wip");
    sandbox.ok("git clone -q . ../marked && git clone -q --bare . ../bare");
    let rows = rows(&sandbox, "gitmsg eval --system template ../tracked ../local ../plain ../marked ../bare");
    assert_eq!(Vec::from_iter(rows.iter().map(|row| row["lines"].clone())), [0, 0, 2, 0, 0]);
}

#[test]
fn people_are_told_from_bots() {
    let people = [
        "Sam Jenkins <jenkins@example.com>",
        "Jenkins Okafor <jo@example.com>",
        "Ada Lee <ada@automation.example.com>",
        "Kim Abbot <kim.automation@robot.example.com>",
    ];
    let bots = [
        "Jenkins <ci@example.com>",
        "jenkins-ci <ci@example.com>",
        "Acme Automation <it@example.com>",
        "helper[bot] <1+helper@example.com>",
        "Renovate Bot <x@example.com>",
        "Prow <k8s-ci-robot@example.com>",
    ];
    let sandbox = Sandbox::new();
    for (at, author) in people.iter().chain(&bots).enumerate() {
        sandbox
            .ok(&format!("echo {at} > a && git add a && git commit -qm 'Count to {at}' --author '{author}'"));
    }
    let rows = rows(&sandbox, "gitmsg eval --system template");
    let references = Vec::from_iter(rows.iter().map(|row| row["reference"].clone()));
    assert_eq!(references, ["Count to 3", "Count to 2", "Count to 1", "Count to 0"]);
}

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

    let lines: Value = serde_json::from_str(&sandbox.ok("gitmsg eval --json --out ../rows")).unwrap();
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

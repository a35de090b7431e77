use std::collections::HashSet;
use std::path::Path;

use gitmsg::change::file_type::FileType;
use gitmsg::model::adapters;
use gitmsg::model::manifest::Manifest;

use crate::sandbox::Sandbox;
use crate::{LEDGER, LEDGER_WITH_MEAN, hooked};

fn five(sandbox: &Sandbox) -> Vec<String> {
    let drafts: Vec<String> = sandbox.ok("gitmsg suggest --print -n 5").lines().map(str::to_owned).collect();
    assert_eq!(drafts.iter().collect::<HashSet<_>>().len(), 5, "{drafts:?}");
    drafts
}

fn with_history(subjects: &[&str]) -> Sandbox {
    let sandbox = Sandbox::new();
    for (at, subject) in subjects.iter().enumerate() {
        sandbox.commit("ledger.py", LEDGER.to_owned() + &"\n".repeat(subjects.len() - 1 - at), subject);
    }
    sandbox.stage("ledger.py", LEDGER_WITH_MEAN);
    sandbox
}

#[test]
fn a_java_method_comes_back_exactly() {
    let sandbox = Sandbox::new();
    sandbox.commit("Books.java", "class Books {\n}\n", "Add Books");
    sandbox.stage("Books.java", "class Books {\n  public void settleQXZLedger_v2() {\n  }\n}\n");
    let explained = sandbox.ok("gitmsg explain");
    let (sketch, read) = explained.split_once("The model reads").unwrap();
    assert!(
        sketch.contains("METHOD_0 = settleQXZLedger_v2")
            && read.contains("<METHOD_0>")
            && !read.split_once("modified").unwrap().1.contains("QXZ"),
        "{explained}"
    );
    let drafts = five(&sandbox);
    assert!(drafts.iter().any(|draft| draft.contains("settleQXZLedger_v2")), "{drafts:?}");
}

#[test]
fn one_types_weights_change_only_that_types_drafts() {
    let manifest = Manifest::read(&Path::new(env!("CARGO_MANIFEST_DIR")).join("models")).unwrap();
    let mut rng = fastrand::Rng::with_seed(1);
    let noise: Vec<f32> =
        (0..manifest.shape.adapter_dimensions().iter().product()).map(|_| rng.f32() - 0.5).collect();
    let sandbox = hooked();
    let python = five(&sandbox);
    let swap = |file_type, manifest: &Manifest| {
        adapters::write(&adapters::path(&sandbox.repo.join(".gitmsg"), file_type), manifest, &noise).unwrap()
    };
    FileType::ALL
        .into_iter()
        .filter(|&file_type| file_type != FileType::Python)
        .for_each(|file_type| swap(file_type, &manifest));
    assert_eq!(five(&sandbox), python);
    swap(FileType::Python, &manifest);
    assert_ne!(sandbox.ok("gitmsg suggest --print -n 5").lines().collect::<Vec<_>>(), python);

    swap(FileType::Python, &Manifest { id: "another".into(), ..manifest.clone() });
    assert_eq!(five(&sandbox), python);
    assert!(sandbox.ok("gitmsg suggest --print 2>&1").contains("made for another base model"));
}

#[test]
fn drafts_follow_the_repositorys_style() {
    let conventional = five(&with_history(&[
        "feat(ledger): add totals",
        "fix(ledger): round cents",
        "docs: explain totals",
    ]));
    assert!(
        conventional.iter().all(|draft| draft
            .split_once(": ")
            .is_some_and(|(_, rest)| !rest.starts_with(char::is_uppercase))),
        "{conventional:?}"
    );
    let areas = five(&with_history(&["Books: Add totals.", "Books: Round cents."]));
    assert!(areas.iter().all(|draft| draft.starts_with("Books: ") && draft.ends_with('.')), "{areas:?}");
    assert!(five(&hooked()).iter().all(|draft| !draft.contains(": ")));
}

#[test]
fn the_ticket_comes_from_the_branch_and_never_from_history() {
    let sandbox = with_history(&["[PAY-11] Add totals", "[PAY-12] Round cents"]);
    assert!(five(&sandbox).iter().all(|draft| !draft.contains("PAY")));
    sandbox.ok("git checkout -qb pay-40-mean && git config gitmsg.maxLength 40");
    assert!(five(&sandbox).iter().all(|draft| draft.starts_with("[PAY-40] ") && draft.len() <= 40));
}

#[test]
fn another_changes_subject_is_not_reused() {
    let sandbox = Sandbox::new();
    sandbox.commit("rows.rs", "fn last() {\n    rows[rows.len()]\n}\n", "Add row helpers");
    sandbox.stage("rows.rs", "fn last() {\n    rows[rows.len() - 1]\n}\n");
    assert!(five(&sandbox).iter().all(|draft| draft != "Add row helpers"));
}

#[test]
fn a_bump_names_only_its_own_versions_in_the_right_direction() {
    let sandbox = Sandbox::new();
    sandbox.commit("requirements.txt", "leftpad==4.7.2\n", "Bump leftpad from 3.9.9 to 4.7.2");
    sandbox.stage("requirements.txt", "leftpad==4.8.1\n");
    let drafts = five(&sandbox);
    assert!(drafts[0].contains("to 4.8.1"), "{drafts:?}");
    assert!(
        drafts.iter().all(|draft| !["3.9", "to 4.7", "from 4.8"].iter().any(|wrong| draft.contains(wrong))),
        "{drafts:?}"
    );
}

#[test]
fn json_holds_the_same_drafts_and_the_first_is_the_best() {
    let sandbox = hooked();
    let json: serde_json::Value = serde_json::from_str(&sandbox.ok("gitmsg suggest --json -n 5")).unwrap();
    let subjects: Vec<_> =
        json["drafts"].as_array().unwrap().iter().map(|draft| draft["subject"].as_str().unwrap()).collect();
    assert_eq!(subjects, five(&sandbox));
    assert_eq!(subjects[0], sandbox.draft());
    let scores: Vec<f64> =
        json["drafts"].as_array().unwrap().iter().filter_map(|draft| draft["score"].as_f64()).collect();
    assert!(scores.len() >= 3, "{json}");
    assert!(scores.iter().all(|score| (0.0..=scores[0]).contains(score)), "{scores:?}");
}

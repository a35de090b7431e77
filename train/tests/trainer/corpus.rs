use gitmsg_train::corpus::{Corpus, Example};

use crate::fixtures::farm;
use crate::sandbox::Sandbox;

fn mined(sandbox: &Sandbox, arguments: &str, validation: bool) -> Vec<Example> {
    sandbox.ok(&format!("gitmsg train {arguments} --mine-only --corpus ../corpus"));
    let corpus = Corpus::read(&sandbox.home.path().join("corpus")).unwrap();
    corpus.split(validation).into_iter().map(|line| Example::parse(line).unwrap()).collect()
}

fn subjects(examples: &[Example]) -> Vec<&str> {
    examples.iter().map(|example| example.subject.as_str()).collect()
}

#[test]
fn only_commits_worth_learning_from_are_kept() {
    let sandbox = Sandbox::new();
    sandbox.commit("a.py", "gate = 1\npassword = 'hunter2'\n", "Add the gate (#12)");
    sandbox.commit("a.py", "gate = 2\n", "wip");
    sandbox.commit("a.py", "gate = 3\n", "Bump the gate to 9.9");
    sandbox.commit("a.py", "gate = 4\n", "Soothe worried auditors before lunch");
    sandbox.commit("vendor/b.py", "gate = 5\n", "Vendor the gate");
    sandbox.ok("echo gate > c && git add . && git commit -qm 'Add a gate' --author 'helper[bot] <helper@example.com>' && git revert --no-edit HEAD");
    sandbox.commit("d.py", "fence = 1\n", "[FARM-31] Add the fence");
    let examples = mined(&sandbox, ".", false);
    assert_eq!(subjects(&examples), ["Add the fence", "Add the gate"]);
    assert!(examples[1].history.subjects.is_empty() && !examples[0].history.subjects.is_empty());
    assert!(!sandbox.ok("cat ../corpus").contains("hunter2"));
}

#[test]
fn repositories_are_capped_held_out_whole_and_not_repeated() {
    let sandbox = farm(5);
    sandbox.ok("git clone -q . ../second && cd ../second && git remote set-url origin https://me:hunter2@example.com/zoo/pens.git");
    sandbox.ok("cd ../second && echo pen > pen && git add . && git commit -qm 'Add a pen'");
    assert_eq!(
        subjects(&mined(&sandbox, ". ../second --cap 3", false)),
        ["Feed the ea", "Feed the da", "Feed the ca"]
    );
    assert_eq!(subjects(&mined(&sandbox, ". ../second --cap 3", true)), ["Add a pen"]);
    assert!(sandbox.ok("head -1 ../corpus").contains(r#""name":"zoo/pens""#));
}

#[test]
fn pull_requests_come_from_merges_and_squashes_unless_they_are_withheld() {
    let sandbox = farm(1);
    sandbox.ok("git checkout -qb side");
    sandbox.commit("gate.py", "open\n", "Open the gate");
    sandbox.commit("gate.py", "shut\n", "Shut the gate");
    sandbox.ok("git checkout -q main && git merge -q --no-ff side -m 'Merge pull request #3 from a/swing-gate' -m 'Open and shut a gate'");
    sandbox.commit("pen.py", "pen\n", "Build a red pen (#4)\n\n* Build the pen\n\n* Paint it red\n");
    let description = "The hens get wet whenever it rains, so this puts a roof over all of their pen, and over the yard next to it.";
    sandbox.commit(
        "roof.py",
        "roof\n",
        &format!("Roof the pen (#5)\n\n{description}\n\nSigned-off-by: Test <test@example.com>\n"),
    );

    let examples = mined(&sandbox, ".", false);
    let request = |title: &str| {
        examples
            .iter()
            .filter(|example| example.subject == title)
            .find_map(|example| example.pull_request.clone())
            .unwrap()
    };
    assert_eq!(request("Open and shut a gate").commits, ["Open the gate", "Shut the gate"]);
    assert_eq!(request("Open and shut a gate").branch, "swing gate");
    assert_eq!(request("Build a red pen").commits, ["Build the pen", "Paint it red"]);
    assert_eq!(request("Roof the pen").description, description);

    std::fs::write(sandbox.home.path().join("rows"), "source,result\nx,[{'gold': 'roof the pen'}]\n")
        .unwrap();
    assert!(!subjects(&mined(&sandbox, ". --withhold ../rows", false)).contains(&"Roof the pen"));
}

#[test]
fn a_mirror_gives_a_squashed_branch_its_own_commits() {
    let sandbox = farm(1);
    sandbox.ok("git checkout -qb side");
    sandbox.commit("pond.py", "pond\n", "Dig the pond");
    sandbox.commit("pond.py", "full pond\n", "Fill the pond");
    sandbox.ok("git update-ref refs/pull/7/head side && git checkout -q main");
    sandbox.commit("pond.py", "full pond\n", "Dig and fill a pond (#7)");
    let requests = |arguments| {
        let examples = mined(&sandbox, arguments, false).into_iter();
        examples.filter_map(|example| Some(example.pull_request?.commits)).collect::<Vec<_>>()
    };
    assert_eq!(requests("."), [["Dig the pond", "Fill the pond"]]);
    assert!(requests(". --titles 0").is_empty());

    let name = sandbox.ok("gitmsg train . --mine-only --corpus ../corpus && head -1 ../corpus");
    let name = &serde_json::from_str::<serde_json::Value>(&name).unwrap()["repositories"][0]["name"];
    sandbox.ok(&format!("git log -1 --format={name}'%x09%h%x09Ducks need water.%x09No pond' > ../written"));
    let examples = mined(&sandbox, ". --descriptions ../written", false);
    let request = examples.into_iter().find_map(|example| example.pull_request).unwrap();
    assert_eq!(
        (request.description.as_str(), &request.issues[..]),
        ("Ducks need water.", &["No pond".to_owned()][..])
    );
}

#[test]
fn bad_input_is_named() {
    let sandbox = farm(1);
    assert!(sandbox.fails("gitmsg train ../missing --work ../work").contains("../missing"));
    assert!(
        sandbox
            .fails("echo '{\"format\":9}' > ../corpus && gitmsg train --corpus ../corpus")
            .contains("format 9")
    );
    assert!(sandbox.fails("gitmsg train . --work ../work --base ../none").contains("neither a folder nor"));
    assert!(sandbox.fails("gitmsg train --type cobol").contains("java, xml"));
}

#[test]
fn mining_never_replaces_a_file_that_is_no_corpus() {
    let sandbox = farm(1);
    assert!(sandbox.fails("gitmsg train . --mine-only --corpus farm.py").contains("is not a corpus"));
    assert_eq!(sandbox.ok("git status --short"), "");
}

#[test]
fn excluded_files_are_not_mined() {
    let sandbox = Sandbox::new();
    sandbox.stage("notes/a.txt", "zebra\n");
    sandbox.stage("b.txt", "okapi\n");
    sandbox.commit("gate.py", "gate = 1\n", "Add the gate");
    sandbox.ok("git clone -q . ../other && cd ../other && git config gitmsg.exclude ./notes && echo 'b.txt -diff' > .gitattributes");
    assert_eq!(subjects(&mined(&sandbox, "../other", false)), ["Add the gate"]);
    let corpus = sandbox.ok("cat ../corpus");
    assert!(corpus.contains("gate = 1") && !corpus.contains("zebra") && !corpus.contains("okapi"));
}

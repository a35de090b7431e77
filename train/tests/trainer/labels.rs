use serde_json::Value;

use crate::fixtures::{TRAIN, farm};

#[test]
fn inputs_are_written_and_their_labels_are_learned_with_exact_subjects_both_ways() {
    let sandbox = farm(30);
    sandbox.commit("farm.yml", "hens: 4\n", "Count the hens");
    sandbox.commit("farm.yml", "hens: 9\n", "Buy more");
    sandbox.ok(&format!("{TRAIN} --steps 1 --out ../model && gitmsg train . --from ../model --input-tokens 200 --inputs ../inputs"));
    let inputs: Vec<Value> =
        sandbox.ok("cat ../inputs").lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert!(inputs.iter().all(|row| row["input"].as_str().unwrap().contains("farm.py")), "{inputs:?}");
    let label = |(at, row): (usize, &Value)| {
        let subject = if at == 0 { "Remove feed_pigs" } else { "Call feed again" };
        format!("{}\t{}\t{subject}\r\n", row["repository"].as_str().unwrap(), row["commit"].as_str().unwrap())
    };
    let labels: String = inputs.iter().enumerate().map(label).collect();
    std::fs::write(sandbox.home.path().join("labels"), format!("\u{feff}{labels}")).unwrap();

    let corpus =
        sandbox.ok("gitmsg train . --subjects ../labels --mine-only --corpus ../corpus && cat ../corpus");
    let count = |subject: &str| corpus.matches(&format!("\"subject\":\"{subject}")).count();
    assert_eq!(
        ["Call feed again", "Remove", "Raise hens from 4 to 9", "Lower hens from 9 to 4"].map(count),
        [inputs.len() - 1, 0, 1, 1]
    );
    let error = sandbox.fails(
        "echo 'no tabs' >> ../labels && gitmsg train . --subjects ../labels --mine-only --corpus ../corpus",
    );
    assert!(error.contains(&format!("line {} of ../labels", inputs.len() + 1)), "{error}");
}

#[test]
fn verdicts_decide_the_scores_and_a_draft_that_is_likely_false_gives_way() {
    let sandbox = farm(20);
    sandbox.ok(&format!("{TRAIN} --steps 150 --out ../model && git config gitmsg.model ../model"));
    let rows = sandbox.ok("gitmsg eval --system model --out ../rows >&2 && cat ../rows");
    sandbox.ok("echo 'feed(ba)' >> farm.py && git add .");
    let first_after = |verdict: &str| {
        let mut verdicts = String::new();
        for row in rows.lines().map(|line| serde_json::from_str::<Value>(line).unwrap()) {
            let [repository, commit] =
                ["repository", "commit"].map(|key| row[key].as_str().unwrap().to_owned());
            for draft in row["drafts"].as_array().unwrap() {
                verdicts += &format!("{repository}\t{commit}\t{verdict}\t{}\n", draft.as_str().unwrap());
            }
        }
        std::fs::write(sandbox.home.path().join("verdicts"), verdicts).unwrap();
        sandbox.ok("gitmsg train . --from ../model --verdicts ../verdicts");
        serde_json::from_str::<Value>(&sandbox.ok("gitmsg suggest --json")).unwrap()["drafts"][0].clone()
    };
    let kept = first_after("K");
    assert!(kept["basis"] == "model" && kept["score"].as_f64().unwrap() > 0.8, "{kept}");
    let refused = first_after("F");
    assert!(refused["basis"] == "modest" && refused["subject"] == "Update farm.py", "{refused}");
}

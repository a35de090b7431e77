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

#[test]
fn of_two_subjects_that_are_taught_alike_the_one_reviewed_better_comes_first() {
    let sandbox = farm(30);
    sandbox.ok(&format!("{TRAIN} --steps 1 --out ../model"));
    let rows =
        sandbox.ok("gitmsg train . --from ../model --candidates 2 --inputs ../inputs && cat ../inputs");
    let row: Value = serde_json::from_str(rows.lines().next().unwrap()).unwrap();
    assert!(row["candidates"].as_array().is_none_or(|found| found.len() <= 2), "{row}");
    let (ids, subjects) = (sandbox.ok("git log --format=%h"), ["Feed the hens", "Feed the geese"]);
    let write = |name: &str, texts: &dyn Fn(usize) -> Vec<String>| {
        let lines =
            ids.lines().enumerate().flat_map(|(at, id)| texts(at).into_iter().map(move |text| (id, text)));
        let lines =
            lines.map(|(id, text)| format!("{}\t{id}\t{text}\n", row["repository"].as_str().unwrap()));
        std::fs::write(sandbox.home.path().join(name), lines.collect::<String>()).unwrap();
    };
    write("labels", &|at| vec![subjects[at % 2].to_owned()]);
    // Labelled commits get no inputs.
    assert_eq!(
        sandbox.ok("gitmsg train . --from ../model --subjects ../labels --inputs ../inputs && cat ../inputs"),
        ""
    );

    sandbox.ok("git config gitmsg.model ../taught && echo 'feed(ba)' >> farm.py && git add .");
    for better in [0, 1] {
        write("reviews", &|_| {
            vec![format!("K\t{}", subjects[better]), format!("F\t{}", subjects[1 - better])]
        });
        sandbox
            .ok("gitmsg train . --from ../model --subjects ../labels --reviews ../reviews --pack ../packed");
        sandbox.ok(&format!(
            "gitmsg train --packed ../packed --work ../work{better} --steps 120 --batch 8 --learning-rate 0.004 --freeze 0 --out ../taught"
        ));
        assert_eq!(sandbox.ok("gitmsg suggest --print").trim(), subjects[better]);
    }
}

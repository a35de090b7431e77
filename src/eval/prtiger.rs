//! Reads PRTiger's sample: a CSV file with each pull request's `source` and its titles in `result`.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result};
use serde::Deserialize;

use crate::change::text::{lossy, regex};
use crate::message::pull_request::PullRequest;
use crate::model::storage;

pub struct Case {
    pub request: PullRequest,
    /// The description and the commit lines as the file has them, which the baselines copy from.
    pub description: String,
    pub commits: Vec<String>,
    pub issues: Vec<String>,
    pub title: String,
    /// Other systems' titles, by name.
    pub published: BTreeMap<String, String>,
}

#[derive(Deserialize)]
struct Record {
    source: String,
    result: String,
}

pub fn read(path: &Path) -> Result<Vec<Case>> {
    parse(&storage::read(path)?).with_context(|| format!("cannot use {} as PRTiger rows", path.display()))
}

fn parse(bytes: &[u8]) -> Result<Vec<Case>> {
    let mut reader = csv::Reader::from_reader(bytes);
    let records = reader.deserialize().zip(1..);
    records
        .map(|(record, row)| case(&record?).with_context(|| format!("row {row} has no gold title")))
        .collect()
}

fn case(record: &Record) -> Option<Case> {
    let blocks = |tag: &str| -> Vec<String> {
        let (open, close) = (format!("<{tag}>"), format!("</{tag}>"));
        let texts = record.source.split(&open).skip(1).filter_map(|rest| rest.split(&close).next());
        texts.map(|text| text.trim().to_owned()).collect()
    };
    // The titles are a Python list of one-entry dictionaries.
    let entry = regex!(r#"\{'(\w+)': (?:'((?:[^'\\]|\\.)*)'|"((?:[^"\\]|\\.)*)")\}"#);
    let mut published: BTreeMap<String, String> = entry
        .captures_iter(record.result.as_bytes())
        .map(|found| found.extract())
        .map(|(_, [name, title])| (lossy(name), lossy(&regex!(r"\\(.)").replace_all(title, b"$1"))))
        .collect();
    let (description, commits, issues) = (blocks("desc").join(" "), blocks("cmt"), blocks("iss"));
    Some(Case {
        request: PullRequest::new(&description, &commits, &issues, ""),
        title: published.remove("gold")?,
        description,
        commits,
        issues,
        published,
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::change::text::arbitrary;

    #[test]
    fn a_row_gives_its_sources_and_titles() {
        let file = "\u{feff}source,result\r\n<desc> hens get wet </desc> <cmt> add a roof </cmt> <iss> rain </iss>,\
                    \"[{'t5': 'it\\'s dry'}, {'gold': \"\"the hens' roof\"\"}]\"\r\n";
        let case = parse(file.as_bytes()).unwrap().remove(0);
        assert_eq!(case.request.texts().collect::<Vec<_>>(), ["rain", "add a roof", "hens get wet", ""]);
        assert_eq!((case.title.as_str(), case.published["t5"].as_str()), ("the hens' roof", "it's dry"));
    }

    #[test]
    fn any_row_without_a_title_is_refused_by_number() {
        for seed in 0..200 {
            let [source, result] = [seed, seed + 1].map(|seed| arbitrary(seed).replace('"', "\"\""));
            let error =
                parse(format!("source,result\n\"{source}\",\"{result}\"\n").as_bytes()).err().unwrap();
            assert_eq!(error.to_string(), "row 1 has no gold title");
        }
    }
}

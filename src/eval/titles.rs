//! Scores pull request titles, by stemmed ROUGE as the PRTiger paper does.

use std::collections::BTreeMap;

use anyhow::Result;
use rust_stemmers::{Algorithm, Stemmer};
use serde::Serialize;

use super::Users;
use super::metrics::rouge_n;
use super::prtiger::Case;
use super::report::{Tabular, percent};
use crate::change::Change;
use crate::change::text::rouge_l;
use crate::draft::{DraftContext, DraftOptions, Drafter, PullRequestNotes, TitleContext};
use crate::git::Repo;
use crate::message::pull_request::PullRequest;
use crate::message::subject;

/// How many commits are passed in search of each merged branch.
const SEARCHED_PER_BRANCH: usize = 100;

/// One pull request's real title, and each system's.
#[derive(Serialize)]
pub struct Row {
    pub group: String,
    /// Of the branch's last commit.
    #[serde(skip)]
    author_email: String,
    pub reference: String,
    pub titles: BTreeMap<String, String>,
}

/// F1 scores from 0 to 100.
#[derive(Serialize)]
pub struct Line {
    group: String,
    system: String,
    titles: usize,
    rouge_1: f32,
    rouge_2: f32,
    rouge_l: f32,
}

pub const MODEL: &str = "model";

pub fn of_cases(cases: Vec<Case>, drafter: Option<&mut Drafter>, tick: impl Fn()) -> Result<Vec<Row>> {
    let context = |case: &Case| {
        DraftContext::new(Change::default(), &[], None, &DraftOptions::default())
            .titling(case.request.clone())
    };
    let contexts: Vec<DraftContext> = cases.iter().map(context).collect();
    let mut drafts =
        drafter.map(|drafter| drafter.draft_all(&contexts, 1, tick)).transpose()?.into_iter().flatten();
    let row = |case: Case| {
        let sources = PullRequest {
            description: case.description,
            commits: case.commits,
            issues: case.issues,
            ..PullRequest::default()
        };
        let mut row = Row::new("all", case.title, &sources);
        row.titles.extend(case.published);
        row.titles.extend(drafts.next().map(|mut drafts| (MODEL.to_owned(), drafts.remove(0).subject)));
        row
    };
    Ok(cases.into_iter().map(row).collect())
}

/// The newest `count` merged branches that have a title and several commits.
pub fn of_merges(
    repo: &Repo,
    count: usize,
    mut drafter: Option<&mut Drafter>,
    options: &DraftOptions,
    tick: impl Fn(),
) -> Result<Vec<Row>> {
    let mut rows = Vec::new();
    for merge in repo
        .log(repo.head())
        .take(count.saturating_mul(SEARCHED_PER_BRANCH))
        .filter(|commit| commit.is_merge())
    {
        let body = repo.body(&merge);
        let Some((title, description)) = merge.merged_title(&body) else { continue };
        let Some((base, head)) = repo.parent(&merge, 0).zip(repo.parent(&merge, 1)) else { continue };
        let Ok(branch) = repo.branch_from(&base, &head, &options.exclude) else { continue };
        if subject::is_noise(&title)
            || branch.commits.iter().filter(|commit| commit.description().is_some()).count() < 2
        {
            continue;
        }
        let name = merge.merged_name();
        let notes = PullRequestNotes { description, issues: &[], name: name.as_deref() };
        let title_context = TitleContext::new(repo, branch, &notes, options);
        let Some(sources) = &title_context.context.request else { continue };
        let mut row =
            Row { author_email: head.author_email.clone(), ..Row::new(&repo.name(), title, sources) };
        if let Some(drafter) = &mut drafter {
            row.titles
                .insert(MODEL.to_owned(), subject::clean(&title_context.titles(drafter, 1)?[0].subject));
        }
        rows.push(row);
        tick();
        if rows.len() == count {
            break;
        }
    }
    Ok(rows)
}

/// Leaves out the titles that are a draft which the author accepted. Returns how many those were.
pub fn drop_accepted(rows: &mut Vec<Row>, users: &Users) -> usize {
    let is_accepted = |row: &mut Row| {
        row.titles.get(MODEL).is_some_and(|draft| users.accepted(&row.author_email, draft, &row.reference))
    };
    rows.extract_if(.., is_accepted).count()
}

impl Row {
    /// With the baselines: the first commit's line, and the sentence that is nearest to the real title.
    fn new(group: &str, reference: String, sources: &PullRequest) -> Self {
        let wanted = stemmed(&reference);
        let sentences = sources.texts().flat_map(|text| text.split_terminator(". "));
        let scored = sentences.map(|sentence| (rouge_n(&stemmed(sentence), &wanted, 2), sentence));
        let oracle =
            scored.reduce(|best, next| if next.0 > best.0 { next } else { best }).unwrap_or_default().1;
        let first = sources.commits.first().map_or("", String::as_str);
        let titles =
            [("first commit", first), ("oracle", oracle)].map(|(name, title)| (name.into(), title.into()));
        Self { group: group.to_owned(), author_email: String::new(), reference, titles: titles.into() }
    }
}

/// Words as Google's `rouge-score` has them: ASCII letters and digits, stemmed from four letters on.
fn stemmed(text: &str) -> Vec<String> {
    let (stemmer, lower) = (Stemmer::create(Algorithm::English), text.to_lowercase());
    let words = lower.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    words.map(|word| if word.len() > 3 { stemmer.stem(word).into_owned() } else { word.to_owned() }).collect()
}

pub fn lines(rows: &[Row]) -> Vec<Line> {
    let has_several = rows.iter().any(|row| row.group != rows[0].group);
    let mut groups: BTreeMap<(bool, &str, &str), Vec<[f32; 3]>> = BTreeMap::new();
    for row in rows {
        for (system, title) in &row.titles {
            let (ours, theirs) = (stemmed(title), stemmed(&row.reference));
            let scores = [rouge_n(&ours, &theirs, 1), rouge_n(&ours, &theirs, 2), rouge_l(&ours, &theirs)];
            for (is_part, group) in
                [(false, "all")].into_iter().chain(has_several.then_some((true, row.group.as_str())))
            {
                groups.entry((is_part, group, system)).or_default().push(scores);
            }
        }
    }
    let line = |((_, group, system), scores): ((bool, &str, &str), Vec<[f32; 3]>)| {
        let [rouge_1, rouge_2, rouge_l] = [0, 1, 2].map(|at| percent(scores.iter().map(|scores| scores[at])));
        Line { group: group.into(), system: system.into(), titles: scores.len(), rouge_1, rouge_2, rouge_l }
    };
    groups.into_iter().map(line).collect()
}

impl Tabular for Line {
    const HEADINGS: &[&str] = &["titles", "ROUGE-1", "ROUGE-2", "ROUGE-L"];

    fn cells(&self) -> Vec<String> {
        let scores = [self.rouge_1, self.rouge_2, self.rouge_l].map(|score| format!("{score:.1}"));
        [self.group.clone(), self.system.clone(), self.titles.to_string()].into_iter().chain(scores).collect()
    }
}

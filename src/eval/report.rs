//! Means of the scores, overall and by repository, file type and size of change.

use std::collections::BTreeMap;

use serde::Serialize;

use super::replay::Row;
use super::{System, metrics};
use crate::change::text::printable;

/// Scores are from 0 to 100.
#[derive(Serialize)]
pub struct Line {
    pub group: String,
    pub system: System,
    pub commits: usize,
    pub rouge_l: f32,
    pub b_norm: f32,
    pub edit_similarity: f32,
    pub best_of_5: f32,
    pub invented: f32,
}

impl Line {
    pub fn of(group: String, system: System, rows: &[&Row]) -> Self {
        let mean = |score: &dyn Fn(&Row) -> f32| percent(rows.iter().map(|row| score(row)));
        let first = |metric: fn(&str, &str) -> f32| {
            mean(&|row| row.drafts.first().map_or(0.0, |draft| metric(draft, &row.reference)))
        };
        Self {
            group,
            system,
            commits: rows.len(),
            rouge_l: first(metrics::rouge_l),
            b_norm: first(metrics::b_norm),
            edit_similarity: first(metrics::edit_similarity),
            best_of_5: mean(&|row| {
                row.drafts.iter().map(|draft| metrics::rouge_l(draft, &row.reference)).fold(0.0, f32::max)
            }),
            invented: mean(&|row| f32::from(row.invented)),
        }
    }
}

pub fn lines(rows: &[Row]) -> Vec<Line> {
    let has_several = rows.iter().any(|row| row.repository != rows[0].repository);
    let mut groups: BTreeMap<(usize, String, System), Vec<&Row>> = BTreeMap::new();
    for row in rows {
        let (rank, size) = match row.lines {
            0..=10 => (3, "up to 10 lines"),
            11..=100 => (4, "11 to 100 lines"),
            _ => (5, "over 100 lines"),
        };
        let names = [(0, "all".to_owned()), (2, format!("type {}", row.file_type)), (rank, size.to_owned())];
        for (rank, name) in names.into_iter().chain(has_several.then(|| (1, row.repository.clone()))) {
            groups.entry((rank, name, row.system)).or_default().push(row);
        }
    }
    groups.into_iter().map(|((_, group, system), rows)| Line::of(group, system, &rows)).collect()
}

/// The mean of scores from 0 to 1, as a percentage with one decimal.
pub(crate) fn percent(scores: impl IntoIterator<Item = f32>) -> f32 {
    let (sum, count) = scores.into_iter().fold((0.0, 0), |(sum, count), score| (sum + score, count + 1));
    (1000.0 * sum / count as f32).round() / 10.0
}

/// A line of a table.
pub trait Tabular: Serialize {
    /// Of the columns after the group and the system.
    const HEADINGS: &[&str];

    fn cells(&self) -> Vec<String>;
}

impl Tabular for Line {
    const HEADINGS: &[&str] = &["commits", "ROUGE-L", "B-Norm", "edit sim.", "best of 5", "invented"];

    fn cells(&self) -> Vec<String> {
        let scores = [self.rouge_l, self.b_norm, self.edit_similarity, self.best_of_5]
            .map(|score| format!("{score:.1}"));
        let names = [self.group.clone(), self.system.name(), self.commits.to_string()];
        names.into_iter().chain(scores).chain([format!("{:.1}%", self.invented)]).collect()
    }
}

pub fn table<T: Tabular>(lines: &[T]) -> String {
    let mut rows: Vec<Vec<String>> =
        vec![["", "system"].iter().chain(T::HEADINGS).map(|&name| name.into()).collect()];
    rows.extend(lines.iter().map(|line| line.cells().iter().map(|cell| printable(cell)).collect()));
    // A group is named once.
    for at in (1..rows.len()).rev() {
        if rows[at][0] == rows[at - 1][0] {
            rows[at][0].clear();
        }
    }
    let line = |row: &Vec<String>| {
        let cells = row.iter().enumerate().map(|(column, cell)| {
            let width = rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0);
            if column < 2 { format!("{cell:width$}") } else { format!("{cell:>width$}") }
        });
        cells.collect::<Vec<_>>().join("  ") + "\n"
    };
    rows.iter().map(line).collect()
}

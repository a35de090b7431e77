//! Means of the scores, overall and by repository, file type and size of change.

use std::collections::BTreeMap;
use std::fmt::Write;

use serde::Serialize;

use super::{Row, System, metrics};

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
        let mean = |score: &dyn Fn(&Row) -> f32| {
            (1000.0 * rows.iter().map(|row| score(row)).sum::<f32>() / rows.len() as f32).round() / 10.0
        };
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

pub fn table(lines: &[Line]) -> String {
    let width = lines.iter().map(|line| line.group.chars().count()).max().unwrap_or(0);
    let mut table =
        format!("{:width$}  system    commits  ROUGE-L  B-Norm  edit sim.  best of 5  invented\n", "");
    for group in lines.chunk_by(|a, b| a.group == b.group) {
        for (at, line) in group.iter().enumerate() {
            let name = if at == 0 { crate::text::printable(&line.group) } else { String::new() };
            let Line { commits, rouge_l, b_norm, edit_similarity, best_of_5, invented, .. } = line;
            let system = format!("{:?}", line.system).to_lowercase();
            let _ = writeln!(
                table,
                "{name:width$}  {system:8}  {commits:7}  {rouge_l:7.1}  \
                 {b_norm:6.1}  {edit_similarity:9.1}  {best_of_5:9.1}  {invented:7.1}%"
            );
        }
    }
    table
}

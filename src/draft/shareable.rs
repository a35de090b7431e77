//! The change as text for `gitmsg.command`.

use std::slice::from_ref;

use super::DraftContext;
use crate::change::private::{self, PrivateValue};
use crate::change::text::printable;

impl DraftContext {
    /// The change as text for a program of the user's: no excluded file, and no private value.
    pub(crate) fn shareable(&self) -> String {
        let values: Vec<&PrivateValue> = self.change.private_values().collect();
        let mut lines: Vec<String> = Vec::new();
        for file in &self.change.files {
            let from = file.old_path().map(|from| format!("{from} -> ")).unwrap_or_default();
            lines.push(format!("{} {from}{}", file.status.word(), file.path));
            lines.extend(file.facts.iter().map(|fact| format!("fact: {fact}")));
            for hunk in &file.hunks {
                lines.push(format!("@@ {}", hunk.definition));
                let sides = [
                    ("  ", from_ref(&hunk.above)),
                    ("- ", &hunk.removed),
                    ("+ ", &hunk.added),
                    ("  ", from_ref(&hunk.below)),
                ];
                lines.extend(sides.iter().flat_map(|(sign, side)| {
                    side.iter().filter(|line| !line.is_empty()).map(move |line| format!("{sign}{line}"))
                }));
            }
        }
        if self.change.unlisted > 0 {
            lines.push(format!("and {} more files", self.change.unlisted));
        }
        lines.iter().map(|line| printable(&private::masked(values.iter().copied(), line)) + "\n").collect()
    }
}

//! A pull request's commits as a Markdown list.

use std::rc::Rc;

use anyhow::Result;
use rustc_hash::FxHashSet;

use super::{DraftContext, DraftOptions, Drafter};
use crate::change::text::printable;
use crate::git::{Commit, Repo};
use crate::message::subject;

const COMMITS_LISTED: usize = 50;

pub struct Summary {
    items: Vec<Item>,
    unlisted: usize,
}

enum Item {
    /// A subject, as its author wrote it.
    Written(String),
    /// The change of a commit whose subject says nothing, such as "wip".
    ToDraft(Box<DraftContext>),
}

impl Summary {
    pub fn new(repo: &Repo, commits: &[Rc<Commit>], options: &DraftOptions) -> Result<Self> {
        let (mut items, mut unlisted, mut seen) = (Vec::new(), 0, FxHashSet::default());
        for commit in commits.iter().filter(|commit| !subject::is_fixup(&commit.subject)) {
            let written = repo.written_subject(commit);
            let says_nothing = subject::says_nothing(&written);
            if !says_nothing && !seen.insert(written.clone()) {
                continue;
            }
            if items.len() == COMMITS_LISTED {
                unlisted += 1;
            } else if says_nothing {
                let context = DraftContext::before(repo, commit, options)?;
                if !context.change.files.is_empty() {
                    items.push(Item::ToDraft(Box::new(context)));
                }
            } else {
                items.push(Item::Written(written));
            }
        }
        // A branch of nothing but fixups or empty commits has no better words than its own.
        if items.is_empty() {
            let subjects = commits.iter().map(|commit| Item::Written(repo.written_subject(commit)));
            items.extend(subjects.take(COMMITS_LISTED));
            unlisted = commits.len() - items.len();
        }
        Ok(Self { items, unlisted })
    }

    pub fn needs_model(&self) -> bool {
        self.items.iter().any(|item| matches!(item, Item::ToDraft(_)))
    }

    /// Without a drafter, the commits that need one are left out.
    pub fn markdown(&self, mut drafter: Option<&mut Drafter>) -> Result<String> {
        let (mut list, mut seen) = (String::new(), FxHashSet::default());
        for item in &self.items {
            let subject = match (item, &mut drafter) {
                (Item::Written(subject), _) => subject.clone(),
                (Item::ToDraft(context), Some(drafter)) => drafter.draft(context, 1)?.remove(0).subject,
                (Item::ToDraft(_), None) => continue,
            };
            if seen.insert(subject.clone()) {
                list += &format!("- {}\n", escaped(&printable(&subject)));
            }
        }
        if self.unlisted > 0 {
            list += &format!("- and {} more\n", self.unlisted);
        }
        Ok(list)
    }
}

/// A subject that Markdown shows as it was written. Its code spans stay code.
fn escaped(subject: &str) -> String {
    let has_spans = subject.matches('`').count().is_multiple_of(2) && !subject.contains("``");
    let (mut text, mut is_code) = (String::new(), false);
    for (at, c) in subject.char_indices() {
        is_code ^= has_spans && c == '`';
        let opens_block = subject[..at].bytes().all(|byte| byte.is_ascii_digit()) && "#+-.)".contains(c);
        if !is_code && (opens_block || "\\*_[]<>&~".contains(c) || (c == '`' && !has_spans)) {
            text.push('\\');
        }
        text.push(c);
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn markup_in_a_subject_stays_text() {
        assert_eq!(escaped("# Drop <b> from `a_<b>` and *c"), r"\# Drop \<b\> from `a_<b>` and \*c");
    }
}

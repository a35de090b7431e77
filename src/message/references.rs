//! Carries the tickets and issue numbers of a subject over to the one that replaces it.

use super::subject::{clean, split_prefix};
use crate::change::text::{lossy, regex};

/// What a subject says that no change can explain, by where it stood.
#[derive(Clone, Debug, Default)]
pub struct References {
    start: String,
    after_prefix: String,
    /// Those that stood inside the sentence or the scope.
    inner: Vec<String>,
    end: String,
}

impl References {
    pub fn of(subject: &str) -> Self {
        // This spares a new commit the time to compile patterns.
        if subject.is_empty() {
            return Self::default();
        }
        let subject = subject.split_whitespace().collect::<Vec<_>>().join(" ");
        let cleaned = clean(&subject);
        let (prefix, sentence) = split_prefix(&cleaned);
        let (head, end) = subject.rsplit_once(sentence).filter(|_| !sentence.is_empty()).unwrap_or_default();
        let (start, after_prefix) =
            head.split_once(prefix).filter(|_| !prefix.is_empty()).unwrap_or((head, ""));
        let outer = [start, after_prefix, end];
        let is_inner = |id: &String| {
            // `UTF-8` has the form of a ticket, but `clean` knows better.
            !outer.iter().any(|text| ids(text).contains(id)) && clean(&format!("{id} x")) == "x"
        };
        let mut inner: Vec<String> = ids(&subject).into_iter().filter(is_inner).collect();
        inner.dedup();
        let [start, after_prefix, end] = outer
            .map(|text| if text.contains(char::is_alphanumeric) { text.to_owned() } else { String::new() });
        Self { start, after_prefix, inner, end }
    }

    /// For a style in which nothing may come before the prefix.
    pub fn move_start_to_end(&mut self) {
        self.inner.splice(..0, ids(&std::mem::take(&mut self.start)));
    }

    /// `subject` with those that it lacks, each in its place. It still starts with the `typed` words.
    pub fn added_to(&self, subject: &str, typed: &str) -> String {
        let present = ids(subject);
        let lacking = |text: &str| {
            let named = ids(text);
            let is_there =
                subject.contains(text) || (!named.is_empty() && named.iter().all(|id| present.contains(id)));
            if is_there { String::new() } else { text.to_owned() }
        };
        let (mut start, mut after_prefix) = (lacking(&self.start), lacking(&self.after_prefix));
        let mut inner = self.inner.clone();
        if !typed.is_empty() {
            inner.extend(
                [&mut start, &mut after_prefix].into_iter().flat_map(|text| ids(&std::mem::take(text))),
            );
        }
        let inner: String =
            inner.iter().filter(|id| !present.contains(id)).map(|id| format!(" ({id})")).collect();
        let (prefix, sentence) = split_prefix(subject);
        format!("{start}{prefix}{after_prefix}{sentence}{inner}{}", lacking(&self.end))
    }
}

fn ids(text: &str) -> Vec<String> {
    regex!(r"\b[A-Z][A-Z0-9]+-\d+\b|#\d+\b")
        .find_iter(text.as_bytes())
        .map(|id| lossy(id.as_bytes()))
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::change::text::arbitrary;

    #[test]
    fn each_reference_keeps_its_place() {
        for (old, new, expected) in [
            ("[PAY-12] wip", "net: Retry", "[PAY-12] net: Retry"),
            ("db: PAY-12 wip", "net: Retry", "net: PAY-12 Retry"),
            ("wip, fixes #9", "Retry", "Retry, fixes #9"),
            ("wip [skip ci]", "Retry", "Retry [skip ci]"),
            ("Fix PAY-12 in UTF-8 names (#3)", "Retry", "Retry (PAY-12) (#3)"),
            ("PAY-12", "Retry", "Retry (PAY-12)"),
            ("PAY-12: wip", "Retry (PAY-12)", "Retry (PAY-12)"),
            ("Wait.", "Retry", "Retry"),
        ] {
            assert_eq!(References::of(old).added_to(new, ""), expected);
        }
        assert_eq!(References::of("[PAY-12] wip").added_to("Retry", "Re"), "Retry (PAY-12)");
    }

    #[test]
    fn any_subject_leaves_the_new_sentence_whole() {
        for old in (0..500).map(arbitrary) {
            let new = References::of(&old).added_to("Retry twice", "");
            assert!(new.contains("Retry twice") && !new.contains('\n'), "{old:?}");
        }
    }
}

//! Changes that were written as examples, for kinds of fix that clones hold too few of.
//!
//! Each is a line `=== SUBJECT`, a path, and a whole file with ` `, `-` or `+` before each line.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use gitmsg::change::text::decoded;
use gitmsg::draft::{DraftContext, DraftOptions};
use gitmsg::git::patch::{self, Patched};
use gitmsg::model::storage;

use super::Example;

/// The examples of a file, less those with a subject that drafting would refuse.
pub fn read(path: &Path) -> Result<Vec<Example>> {
    parse(&decoded(&storage::read(path)?)).with_context(|| format!("cannot use {}", path.display()))
}

fn parse(text: &str) -> Result<Vec<Example>> {
    let text = format!("\n{text}");
    let mut entries = text.split("\n=== ");
    ensure!(
        entries.next().is_some_and(|start| start.trim().is_empty()),
        "it does not start with `=== SUBJECT`"
    );
    let mut examples = Vec::new();
    for (number, entry) in (1..).zip(entries) {
        let mut lines = entry.trim_end().lines();
        let (subject, path) =
            lines.next().zip(lines.next()).with_context(|| format!("example {number} has no path"))?;
        let mut file = Patched { paths: [path; 2].map(str::to_owned), ..Patched::default() };
        for mut line in lines.map(str::chars) {
            file.push(line.next().unwrap_or(' '), line.as_str());
        }
        ensure!(file.texts[0] != file.texts[1], "example {number} changes nothing");
        let context = DraftContext::new(patch::of_whole(file)?, &[], None, &DraftOptions::default());
        if context.allows(subject) {
            examples.push(Example::new(
                number.to_string(),
                subject.to_owned(),
                context.history,
                context.change,
            ));
        }
    }
    Ok(examples)
}

#[cfg(test)]
mod tests {
    use super::*;

    const TWO: &str = "=== Count hens in feed\npen.py\n def feed(hens):\n-    return 1\n+    return len(hens)\n\n\
                       === Call count_geese in feed\npen.py\n-a = 1\n+a = b\n";

    #[test]
    fn an_example_is_read_as_a_whole_file_and_a_false_one_is_left_out() {
        for text in [TWO.to_owned(), TWO.replace('\n', "\r\n")] {
            let examples = parse(&text).unwrap();
            assert_eq!(
                Vec::from_iter(examples.iter().map(|one| one.subject.as_str())),
                ["Count hens in feed"]
            );
            assert_eq!(examples[0].change.files[0].hunks[0].definition, "feed");
        }
    }

    #[test]
    fn any_text_gives_examples_or_an_error_that_says_where() {
        for seed in 0..200 {
            let mut rng = fastrand::Rng::with_seed(seed);
            let pieces = ["\n", "\n=== ", "+", "-", " ", "a.py", "größer", "(", "\r"];
            let tail: String = (0..12).map(|_| pieces[rng.usize(..pieces.len())]).collect();
            if let Err(error) = parse(&format!("{TWO}=== {tail}")) {
                assert!(error.to_string().starts_with("example "), "{error:#}");
            }
        }
        assert!(parse("Count hens").is_err());
    }
}

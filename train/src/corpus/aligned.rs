//! A corpus from a published data set. The nearest training rows stand in for history.

use std::path::Path;

use anyhow::Result;
use gitmsg::eval::aligned::{self, Pair, Split, Training};
use rayon::prelude::*;

use super::{Corpus, Example};

impl Corpus {
    pub fn of_aligned(folder: &Path) -> Result<Self> {
        let training = Training::read(folder)?;
        let lines = |pairs: &[Pair], is_training: bool| -> Result<Vec<String>> {
            let line = |(at, pair): (usize, &Pair)| {
                let (subject, history) =
                    (aligned::closed_up(&pair.message), training.history(pair, is_training.then_some(at)));
                Ok(serde_json::to_string(&Example::new(
                    (at + 1).to_string(),
                    subject,
                    history,
                    pair.change()?,
                ))?)
            };
            pairs.par_iter().enumerate().map(line).collect()
        };
        let (mut corpus, name) = (Self::default(), folder.file_name().unwrap_or_default().display());
        corpus.push(format!("{name}/train"), false, lines(&training.pairs, true)?);
        corpus.push(format!("{name}/valid"), true, lines(&aligned::read(folder, Split::Valid)?, false)?);
        Ok(corpus)
    }
}

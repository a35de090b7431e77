//! Progress of a run: a bar on a terminal, and a line now and then, which also suits a log file.

use indicatif::ProgressBar;

use super::Position;

const BAR_STEPS: usize = 10_000;
const SECONDS_BETWEEN_LINES: f64 = 60.0;

pub struct Report {
    bar: ProgressBar,
    /// Where the last line was printed, and the share of the budget used by then.
    last: Position,
    last_done: f64,
    loss: f64,
    tokens: usize,
}

impl Report {
    pub fn new(position: Position, done: f64) -> Self {
        let bar =
            gitmsg::cli::progress::bar("training", BAR_STEPS).with_position((done * BAR_STEPS as f64) as u64);
        bar.reset_eta();
        Self { bar, last: position, last_done: done, loss: 0.0, tokens: 0 }
    }

    pub fn step(&mut self, position: Position, done: f64, loss: f64, tokens: usize) {
        self.loss += loss;
        self.tokens += tokens;
        self.bar.set_position((done * BAR_STEPS as f64) as u64);
        let seconds = position.seconds - self.last.seconds;
        if seconds >= SECONDS_BETWEEN_LINES || done >= 1.0 {
            self.line(&format!(
                "step {}: loss {:.3}, {:.1} examples/s, {} seen, {:.0} min left",
                position.step,
                self.loss / self.tokens as f64,
                (position.examples - self.last.examples) as f64 / seconds,
                position.examples,
                (1.0 - done).max(0.0) / (done - self.last_done) * seconds / 60.0,
            ));
            (self.last, self.last_done) = (position, done);
            (self.loss, self.tokens) = (0.0, 0);
        }
    }

    pub fn line(&self, text: &str) {
        self.bar.suspend(|| eprintln!("{text}"));
    }
}

impl Drop for Report {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}

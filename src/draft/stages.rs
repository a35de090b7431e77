//! Times the stages of a draft for whoever asks, such as the benchmark.

use std::sync::OnceLock;
use std::time::{Duration, Instant};

static OBSERVER: OnceLock<fn(&str, Duration)> = OnceLock::new();

/// From now on, `observer` hears of each stage as it ends.
pub fn observe(observer: fn(&str, Duration)) {
    OBSERVER.get_or_init(|| observer);
}

pub fn timed<T>(stage: &str, work: impl FnOnce() -> T) -> T {
    let began = Instant::now();
    let result = work();
    if let Some(observer) = OBSERVER.get() {
        observer(stage, began.elapsed());
    }
    result
}

//! The progress bar of long commands. It is drawn only on a terminal.

use indicatif::{ProgressBar, ProgressStyle};

pub fn bar(label: &'static str, length: usize) -> ProgressBar {
    let style = ProgressStyle::with_template("{prefix} {wide_bar} {percent}%, {eta} left {msg}")
        .expect("the template is valid");
    ProgressBar::new(length as u64).with_style(style).with_prefix(label)
}

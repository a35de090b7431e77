//! What the commands do differently on Unix and on Windows. Both files offer the same items.

#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod native;

use std::path::{MAIN_SEPARATOR, Path};

pub use native::*;

/// A path as git and its shell write it, with `/` between the names.
pub fn with_slashes(path: &Path) -> String {
    path.to_string_lossy().replace(MAIN_SEPARATOR, "/")
}

//! The command line: commands, settings, the hook and its installation. Only this module prints.

mod commands;
mod hook;
mod install;
pub mod progress;
pub mod settings;
mod system;
mod values;

pub use commands::{BuiltinModel, run};

/// Ends at once. ONNX Runtime's exit handlers are slow, and unsafe while a thread is still inside it.
pub fn exit(code: i32) -> ! {
    // SAFETY: output is flushed as it is written, and nothing else needs cleaning up.
    unsafe { libc::_exit(code) }
}

mod commands;

// It also replaces `malloc`, which ONNX Runtime calls so often as it loads that this saves a tenth of a draft.
#[cfg(target_os = "linux")]
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() {
    // SAFETY: no thread has been started.
    unsafe { gitmsg::runtime::disable_telemetry() };
    exit(commands::run());
}

/// Ends at once. ONNX Runtime's exit handlers are slow, and unsafe while a thread is still inside it.
fn exit(code: i32) -> ! {
    // SAFETY: output is flushed as it is written, and nothing else needs cleaning up.
    unsafe { libc::_exit(code) }
}

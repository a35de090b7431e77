use gitmsg::cli::{self, BuiltinModel};

// It also replaces `malloc`, which ONNX Runtime calls so often as it loads that this saves a tenth of a draft.
#[cfg(target_os = "linux")]
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

// Included here and not in the library, so that the trainer and the tests do not carry the model too.
include!(concat!(env!("OUT_DIR"), "/builtin.rs"));

fn main() {
    // SAFETY: no thread has been started.
    unsafe { gitmsg::model::runtime::disable_telemetry() };
    cli::exit(cli::run(BuiltinModel { fingerprint: FINGERPRINT, files: FILES }));
}

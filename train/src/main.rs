use std::process::ExitCode;

use clap::Parser;
use gitmsg_train::options::Options;
use gitmsg_train::{adapt, train};

fn main() -> ExitCode {
    // glibc would return each large tensor's pages to the kernel and fault them in again every step.
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: no other thread is allocating yet.
    unsafe {
        libc::mallopt(libc::M_MMAP_MAX, 0);
        libc::mallopt(libc::M_TRIM_THRESHOLD, i32::MAX);
    }
    // SAFETY: no thread has been started.
    unsafe {
        gitmsg::model::runtime::disable_telemetry();
        // cuDNN's attention compiles a kernel for each new pair of lengths.
        std::env::set_var("TORCH_CUDNN_SDPA_DEPRIORITIZED", "1");
    }
    let options = Options::parse();
    let result = if options.adapts() { adapt::run(&options) } else { train::run(&options) };
    result.map_or_else(
        |error| {
            eprintln!("gitmsg: {error:#}");
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}

//! Finds and loads ONNX Runtime, and opens graphs with it.

mod device;
mod engine;
mod library;
mod location;
mod opening;
pub mod setup;

use std::path::Path;
use std::sync::Mutex;

use anyhow::{Context, Result, anyhow, ensure};
use ort::environment::Environment;
use ort::ep::ArbitrarilyConfigurableExecutionProvider;
use ort::logging::LogLevel;
use ort::session::Session;
use ort::session::builder::GraphOptimizationLevel;

use super::manifest::Manifest;
pub use device::{Device, DevicePreference};
pub(crate) use engine::Decoder;
pub use engine::{Engine, MASKED};
pub use location::Location;

pub(crate) const VERSION: &str = "1.32.0";
/// The matrices are small, and more threads only wait for each other.
const MOST_THREADS: usize = 4;
/// How long an idle thread spins: enough to last from one matrix product to the next. The default is far longer,
/// and takes a core away from loading or from a build.
const SPIN_MICROSECONDS: &str = "30";

/// How many drafts a process expects to make.
#[derive(Clone, Copy)]
pub struct Workload {
    pub drafts: usize,
}

impl Workload {
    pub const ONE: Self = Self { drafts: 1 };
}

/// ONNX Runtime reads this as it loads, before any of its options can be set.
///
/// # Safety
/// No other thread may be running.
pub unsafe fn disable_telemetry() {
    // SAFETY: the caller's promise.
    unsafe { std::env::set_var("ORT_DISABLE_TELEMETRY", "1") };
}

/// The process's one environment.
fn environment(device: Device) -> Result<Environment> {
    static LOADED: Mutex<Option<Environment>> = Mutex::new(None);
    let mut loaded = LOADED.lock().map_err(|_| anyhow!("ONNX Runtime failed to load earlier"))?;
    if let Some(environment) = &*loaded {
        return Ok(environment.clone());
    }
    let location = Location::find(device)?;
    let library = &location.library;
    let setup = device.setup_command();
    ensure!(library.is_file(), "ONNX Runtime is not at {}; run `{setup}`", library.display());
    for path in location.files().filter(|path| path.exists()) {
        ensure!(library::is_whole(path), "{} is cut short or damaged; run `{setup}`", path.display());
    }
    let builder = ort::init_from(library)
        .with_context(|| format!("cannot load {}; delete its folder and run `{setup}`", library.display()))?;
    let environment = builder.with_telemetry(false).build()?;
    // Errors come back as values, and the hook has only one line to say them in.
    environment.set_log_level(LogLevel::Fatal);
    Ok(loaded.insert(environment).clone())
}

/// When weights are rearranged for multiplying. The result is the same.
#[derive(PartialEq)]
enum Packing {
    /// Slower to load, and faster to run.
    Ahead,
    OnUse,
}

fn open(graph: &Path, manifest: &Manifest, device: Device, packing: Packing) -> Result<Session> {
    let environment = environment(device)?;
    let mut builder = Session::builder(&environment)?;
    if device == Device::Cuda {
        for library in Location::find(device)?.cuda_libraries.iter().filter(|path| path.is_file()) {
            ort::util::preload_dylib(library)
                .with_context(|| format!("cannot load {}", library.display()))?;
        }
        // No operator here needs cuDNN, which spares users its gigabyte.
        let provider =
            ort::ep::CUDA::default().with_arbitrary_config("enable_cudnn", 0).build().error_on_failure();
        builder = builder.with_execution_providers([provider]).map_err(|error| {
            anyhow!("CUDA is not available (it takes an NVIDIA driver for CUDA 13 and `gitmsg setup --cuda`): {error}")
        })?;
    }
    let attempt = || -> ort::Result<Session> {
        if device == Device::Cpu {
            // Each session's arena would keep what the other could use, and fresh pages cost time.
            builder = builder
                .with_execution_providers([ort::ep::CPU::default().with_arena_allocator(false).build()])?;
        }
        let builder = builder
            .with_log_level(LogLevel::Fatal)?
            .with_intra_threads(
                std::thread::available_parallelism().map_or(1, usize::from).min(MOST_THREADS),
            )?
            .with_config_entry("session.intra_op.spin_duration_us", SPIN_MICROSECONDS)?
            .with_prepacking(packing == Packing::Ahead)?
            .with_memory_pattern(false)?;
        let mut builder = match device {
            // An operator that CUDA lacks would otherwise run on the CPU without a word.
            Device::Cuda => builder.with_disable_cpu_fallback()?,
            // An optimiser pass makes the weights unsigned here, where signed products would saturate.
            Device::Cpu if !manifest.has_narrow_weights && lacks_vnni() => builder.with_precise_qmm()?,
            // The graphs are exported with their fusions made.
            Device::Cpu => builder.with_optimization_level(GraphOptimizationLevel::Disable)?,
        };
        builder.commit_from_file(graph)
    };
    attempt().with_context(|| format!("cannot load {}", graph.display()))
}

fn lacks_vnni() -> bool {
    #[cfg(target_arch = "x86_64")]
    return !(is_x86_feature_detected!("avx512vnni") || is_x86_feature_detected!("avxvnni"));
    #[cfg(not(target_arch = "x86_64"))]
    false
}

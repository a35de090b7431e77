//! Finds and loads ONNX Runtime, and opens graphs with it.

mod engine;
pub mod setup;

use std::path::{Path, PathBuf};
use std::sync::Mutex;

use anyhow::{Context, Result, anyhow, ensure};
use clap::ValueEnum;
use ort::environment::{Environment, GlobalThreadPoolOptions};
use ort::logging::LogLevel;
use ort::session::Session;
use ort::session::builder::GraphOptimizationLevel;

use crate::storage;
pub use engine::{Decoder, Engine};

const VERSION: &str = "1.32.0";
/// The matrices are small, and more threads only wait for each other.
const MOST_THREADS: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Device {
    Cpu,
    Cuda,
}

impl Device {
    fn package(self) -> &'static str {
        match self {
            Self::Cpu => "onnxruntime",
            Self::Cuda => "onnxruntime-gpu",
        }
    }

    fn folder(self) -> Result<PathBuf> {
        Ok(storage::data_dir()?.join(format!("{}-{VERSION}", self.package())))
    }

    /// Always absolute: a hook runs inside a repository, which must not supply a library.
    pub fn library(self) -> Result<PathBuf> {
        let name = if cfg!(target_os = "macos") {
            format!("libonnxruntime.{VERSION}.dylib")
        } else {
            format!("libonnxruntime.so.{VERSION}")
        };
        let path = match std::env::var_os("GITMSG_RUNTIME") {
            Some(path) => PathBuf::from(path),
            None => self.folder()?.join(name),
        };
        ensure!(
            path.is_absolute(),
            "the path of ONNX Runtime must be absolute, and {} is not",
            path.display()
        );
        Ok(path)
    }
}

/// How many drafts a process will make.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Workload {
    One,
    /// Enough to repay packing all weights ahead, which changes no result.
    Many,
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
    let library = device.library()?;
    let flag = if device == Device::Cuda { " --cuda" } else { "" };
    ensure!(library.is_file(), "ONNX Runtime is not at {}; run `gitmsg setup{flag}`", library.display());
    let threads = std::thread::available_parallelism().map_or(1, usize::from).min(MOST_THREADS);
    let pool = || GlobalThreadPoolOptions::default().with_intra_threads(threads)?.with_inter_threads(1);
    let builder = ort::init_from(&library).with_context(|| {
        format!("cannot load {}; delete its folder and run `gitmsg setup{flag}`", library.display())
    })?;
    let environment = builder.with_telemetry(false).with_global_thread_pool(pool()?).build()?;
    // Errors come back as values, and the hook has only one line to say them in.
    environment.set_log_level(LogLevel::Fatal);
    Ok(loaded.insert(environment).clone())
}

fn open(graph: &Path, device: Device, workload: Workload) -> Result<Session> {
    let environment = environment(device)?;
    let attempt = || -> ort::Result<Session> {
        let mut builder = Session::builder(&environment)?
            .with_log_level(LogLevel::Fatal)?
            .with_prepacking(workload == Workload::Many)?
            .with_memory_pattern(false)?;
        builder = match device {
            Device::Cuda => {
                builder.with_execution_providers([ort::ep::CUDA::default().build().error_on_failure()])?
            }
            // An optimiser pass makes the weights unsigned here, where signed products would saturate.
            Device::Cpu if lacks_vnni() => builder.with_precise_qmm()?,
            // The graphs are exported with their fusions made.
            Device::Cpu => builder.with_optimization_level(GraphOptimizationLevel::Disable)?,
        };
        builder.commit_from_file(graph)
    };
    let hint = if device == Device::Cuda {
        " on CUDA (it needs CUDA 13 and cuDNN 9; gitmsg.device=cpu does not)"
    } else {
        ""
    };
    attempt().with_context(|| format!("cannot load {}{hint}", graph.display()))
}

fn lacks_vnni() -> bool {
    #[cfg(target_arch = "x86_64")]
    return !(is_x86_feature_detected!("avx512vnni") || is_x86_feature_detected!("avxvnni"));
    #[cfg(not(target_arch = "x86_64"))]
    false
}

//! Finds the files of ONNX Runtime: those that were installed with the program, or else those that
//! `gitmsg setup` fetched.

use std::env::consts::OS;
use std::path::{Path, PathBuf};
use std::{env, fs};

use anyhow::{Result, ensure};
use directories::BaseDirs;

use super::{Device, VERSION, library};
use crate::model::storage;

/// Names a library of the user's own, and then nothing else is looked at.
pub(super) const VARIABLE: &str = "GITMSG_RUNTIME";
const CUDA_PROVIDERS: [&str; 2] = ["libonnxruntime_providers_shared.so", "libonnxruntime_providers_cuda.so"];
/// What the CUDA provider links to, each after those that it needs itself.
pub(super) const CUDA_LIBRARIES: [&str; 4] =
    ["libcudart.so.13", "libcublasLt.so.13", "libcublas.so.13", "libcurand.so.10"];
/// Where Microsoft's and NVIDIA's wheels put their libraries, within Python's folder of packages.
pub(super) const RUNTIME_IN_WHEEL: &str = "onnxruntime/capi";
pub(super) const CUDA_IN_WHEEL: &str = "nvidia/cu13/lib";

/// One copy of ONNX Runtime. Its files need not exist.
pub struct Location {
    /// Always absolute: a hook runs inside a repository, which must not supply a library.
    pub library: PathBuf,
    /// The runtime loads these itself.
    providers: Vec<PathBuf>,
    /// These must be loaded first, because the system's loader would not find them.
    pub(super) cuda_libraries: Vec<PathBuf>,
}

impl Location {
    /// Where no copy is whole, this is the one that `gitmsg setup` fetches or mends.
    pub fn find(device: Device) -> Result<Self> {
        let location = match env::var_os(VARIABLE) {
            Some(path) => Self::of_library(device, path.into()),
            None => match Self::installed(device) {
                Some(location) => location,
                None => Self::in_folder(device, &fetched_folder(device)?),
            },
        };
        ensure!(
            location.library.is_absolute(),
            "the path of ONNX Runtime must be absolute, and {} is not",
            location.library.display()
        );
        Ok(location)
    }

    pub(super) fn files(&self) -> impl Iterator<Item = &PathBuf> {
        [&self.library].into_iter().chain(&self.providers).chain(&self.cuda_libraries)
    }

    pub(super) fn is_whole(&self) -> bool {
        self.files().all(|path| library::is_whole(path))
    }

    /// The copy that came with this program, in its archive or as its wheel's dependency.
    fn installed(device: Device) -> Option<Self> {
        let program = env::current_exe().and_then(dunce::canonicalize).ok()?;
        let archived = Self::in_folder(device, &program.with_file_name(folder_name(device)));
        let in_packages = python_prefixes(&program)
            .into_iter()
            .flat_map(|prefix| package_folders(&prefix))
            .filter(|packages| has_build_for(device, packages))
            .map(|packages| Self::in_packages(device, &packages));
        [archived].into_iter().chain(in_packages).find(Self::is_whole)
    }

    fn in_packages(device: Device, packages: &Path) -> Self {
        Self::new(device, packages.join(RUNTIME_IN_WHEEL).join(library_name()), &packages.join(CUDA_IN_WHEEL))
    }

    fn in_folder(device: Device, folder: &Path) -> Self {
        Self::new(device, folder.join(library_name()), folder)
    }

    fn of_library(device: Device, library: PathBuf) -> Self {
        let folder = library.with_file_name("");
        Self::new(device, library, &folder)
    }

    fn new(device: Device, library: PathBuf, cuda_folder: &Path) -> Self {
        let (providers, cuda_libraries) = match device {
            Device::Cpu => Default::default(),
            Device::Cuda => (
                CUDA_PROVIDERS.map(|name| library.with_file_name(name)).into(),
                CUDA_LIBRARIES.map(|name| cuda_folder.join(name)).into(),
            ),
        };
        Self { library, providers, cuda_libraries }
    }
}

pub(super) fn fetched_folder(device: Device) -> Result<PathBuf> {
    Ok(storage::data_dir()?.join(folder_name(device)))
}

fn folder_name(device: Device) -> String {
    format!("{}-{VERSION}", device.package())
}

fn library_name() -> String {
    match OS {
        "macos" => format!("libonnxruntime.{VERSION}.dylib"),
        "windows" => "onnxruntime.dll".to_owned(),
        _ => format!("libonnxruntime.so.{VERSION}"),
    }
}

/// Whether the pinned version is among Python's packages, in a build that runs on `device`.
fn has_build_for(device: Device, packages: &Path) -> bool {
    let record = |build: Device| {
        packages.join(format!("{}-{VERSION}.dist-info/RECORD", build.package().replace('-', "_")))
    };
    match device {
        Device::Cpu => record(Device::Cpu).is_file() || record(Device::Cuda).is_file(),
        // Both packages have this file, and the CPU's may have replaced CUDA's. The record has its size.
        Device::Cuda => {
            let library = format!("{RUNTIME_IN_WHEEL}/{}", library_name());
            let Ok(file) = packages.join(&library).metadata() else { return false };
            let (start, end) = (format!("{library},"), format!(",{}", file.len()));
            fs::read_to_string(record(Device::Cuda))
                .is_ok_and(|text| text.lines().any(|line| line.starts_with(&start) && line.ends_with(&end)))
        }
    }
}

/// The Python environments that the program may belong to. Installers put it in `bin` or `Scripts`.
fn python_prefixes(program: &Path) -> Vec<PathBuf> {
    let scripts = program.parent().filter(|folder| folder.ends_with("bin") || folder.ends_with("Scripts"));
    let mut prefixes: Vec<PathBuf> = scripts.and_then(Path::parent).map(Path::to_owned).into_iter().collect();
    // Elsewhere uv and pipx put a link to the program on the `PATH`, but here they put a copy.
    if OS == "windows"
        && let Some(base) = BaseDirs::new()
    {
        let uv = env::var_os("UV_TOOL_DIR").map_or(base.data_dir().join("uv/tools"), PathBuf::from);
        let pipx = env::var_os("PIPX_HOME").map(PathBuf::from).into_iter().chain([
            base.home_dir().join("pipx"),
            base.home_dir().join(".local/pipx"),
            base.data_local_dir().join("pipx/pipx"),
        ]);
        let tools = [uv].into_iter().chain(pipx.map(|home| home.join("venvs")));
        prefixes.extend(tools.map(|tools| tools.join("gitmsg")));
    }
    prefixes
}

/// Where an environment may keep packages, by the schemes of Python's `sysconfig`.
fn package_folders(prefix: &Path) -> Vec<PathBuf> {
    if OS == "windows" {
        return vec![prefix.join("Lib/site-packages"), prefix.join("site-packages")];
    }
    let entries = ["lib", "lib64"].into_iter().flat_map(|lib| fs::read_dir(prefix.join(lib))).flatten();
    let pythons = entries.flatten().filter(|entry| entry.file_name().to_string_lossy().starts_with("python"));
    pythons
        .flat_map(|python| ["site-packages", "dist-packages"].map(|name| python.path().join(name)))
        .collect()
}

//! Gets ONNX Runtime for a program that was built from source, and so came without it. pip fetches
//! Microsoft's wheel, so the user's index and proxy apply.

use std::fs;
use std::process::Command;

use anyhow::{Context, Result, ensure};

use super::location::{self, CUDA_IN_WHEEL, CUDA_LIBRARIES, Location, RUNTIME_IN_WHEEL};
use super::{Device, VERSION, library};
use crate::change::text::lossy;
use crate::model::storage;

/// The wheels for this Python are pinned. The library in them needs no Python of any version.
const PYTHON: &str = "3.12";
const INTERPRETER: &str = if cfg!(windows) { "python" } else { "python3" };

/// The wheel's platform tag and SHA-256.
fn wheel(device: Device) -> Option<(&'static str, &'static str)> {
    Some(match (std::env::consts::OS, std::env::consts::ARCH, device) {
        ("linux", "x86_64", Device::Cpu) => {
            ("manylinux_2_28_x86_64", "99e1074c4b2197accd5073052a465361be17b89c093b8ffb6e6bd8f986c52df8")
        }
        ("linux", "x86_64", Device::Cuda) => {
            ("manylinux_2_28_x86_64", "09637f3e38a1addc308dec5ef825a36eeb786e9615f45ec76aa29909df5cdd36")
        }
        ("linux", "aarch64", Device::Cpu) => {
            ("manylinux_2_28_aarch64", "e36c187006e7a7c8b8d6d57f1a209dd63f52430dca6c282b177718ad6b841054")
        }
        ("macos", "aarch64", Device::Cpu) => {
            ("macosx_14_0_arm64", "d52510bbbcc880c13b826f7d75cdf33ac5cf0bb864d960000fc29ce73f0cb83e")
        }
        ("windows", "x86_64", Device::Cpu) => {
            ("win_amd64", "efe7456952c243a05a53d5b8732953625144642c2f3989094277f6217f0c0c40")
        }
        _ => return None,
    })
}

/// What the CUDA provider links to, from NVIDIA's wheels, each with its SHA-256.
const CUDA_WHEELS: &str = "\
nvidia-cuda-runtime==13.0.96 --hash=sha256:7f82250d7782aa23b6cfe765ecc7db554bd3c2870c43f3d1821f1d18aebf0548
nvidia-cublas==13.1.0.3 --hash=sha256:ee8722c1f0145ab246bccb9e452153b5e0515fd094c3678df50b2a0888b8b171
nvidia-curand==10.4.0.35 --hash=sha256:1aee33a5da6e1db083fe2b90082def8915f30f3248d5896bcec36a579d941bfc
";

/// What pip fetches, as a requirements file. `sha256` is that of ONNX Runtime's wheel.
pub fn requirements(device: Device, sha256: &str) -> String {
    let others = if device == Device::Cuda { CUDA_WHEELS } else { "" };
    format!("{}=={VERSION} --hash=sha256:{sha256}\n{others}", device.package())
}

pub fn is_done(device: Device) -> Result<bool> {
    // A runtime of the user's own may find CUDA's libraries elsewhere.
    let (is_own, found) = (std::env::var_os(location::VARIABLE).is_some(), Location::find(device)?);
    Ok(if is_own { library::is_whole(&found.library) } else { found.is_whole() })
}

/// Removes what a killed download left behind.
pub(crate) fn tidy() -> Result<()> {
    let folder = storage::data_dir()?;
    if folder.is_dir() { storage::lock_and_sweep(&folder).map(drop) } else { Ok(()) }
}

pub fn download(device: Device) -> Result<()> {
    ensure!(
        std::env::var_os(location::VARIABLE).is_none(),
        "GITMSG_RUNTIME names {}, which is not a whole library; correct or unset it",
        Location::find(device)?.library.display()
    );
    let package = device.package();
    let (platform, sha256) = wheel(device).with_context(|| {
        format!(
            "there is no {package} wheel for this system; set GITMSG_RUNTIME to a libonnxruntime of your own"
        )
    })?;
    let _lock = storage::lock_and_sweep(&storage::data_dir()?)?;
    // Another gitmsg may have fetched it while this one waited for the lock.
    if is_done(device)? {
        return Ok(());
    }
    storage::replace_dir_with(&location::fetched_folder(device)?, |folder| {
        let scratch = tempfile::tempdir_in(folder)?;
        fs::write(scratch.path().join("requirements.txt"), requirements(device, sha256))?;
        let output = Command::new(INTERPRETER)
            // Python imports from its working folder, which must not be the user's repository.
            .current_dir(&scratch)
            .env("TMPDIR", scratch.path())
            // The user's rules for installing Python packages do not apply, since this only unpacks one.
            .env("PIP_REQUIRE_VIRTUALENV", "0")
            .env("PIP_REQUIRE_VENV", "0")
            .args([
                "-m",
                "pip",
                "install",
                "--quiet",
                "--no-deps",
                "--no-compile",
                "--require-hashes",
                "--only-binary=:all:",
                "--no-user",
                "--prefix=",
                "--root=/",
            ])
            .args([
                "--python-version",
                PYTHON,
                "--platform",
                platform,
                "--target",
                "wheel",
                "-r",
                "requirements.txt",
            ])
            .args(
                ["--platform", "manylinux_2_27_x86_64", "--platform", "manylinux2014_x86_64"]
                    .iter()
                    .filter(|_| device == Device::Cuda),
            )
            .output()
            .with_context(|| {
                format!("cannot run {INTERPRETER}, whose pip fetches ONNX Runtime; install Python and pip")
            })?;
        ensure!(
            output.status.success(),
            "pip could not fetch {package} {VERSION}: {}",
            lossy(&output.stderr).trim()
        );

        let unpacked = scratch.path().join("wheel");
        for entry in
            fs::read_dir(unpacked.join(RUNTIME_IN_WHEEL))?.chain(fs::read_dir(unpacked.join("onnxruntime"))?)
        {
            let entry = entry?;
            if ["libonnxruntime", "onnxruntime.dll", "LICENSE", "ThirdPartyNotices"]
                .iter()
                .any(|start| entry.file_name().to_string_lossy().starts_with(start))
            {
                fs::rename(entry.path(), folder.join(entry.file_name()))?;
            }
        }
        for name in CUDA_LIBRARIES.iter().filter(|_| device == Device::Cuda) {
            fs::rename(unpacked.join(CUDA_IN_WHEEL).join(name), folder.join(name))?;
        }
        Ok(())
    })
}

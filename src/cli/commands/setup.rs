use anyhow::Result;
use clap::Args;

use crate::cli::settings::Settings;
use crate::model::runtime::{Device, DevicePreference, setup};

/// Fetch ONNX Runtime and unpack the model
#[derive(Args)]
pub struct Setup {
    /// Also fetch the CUDA build and its libraries
    #[arg(long)]
    pub cuda: bool,
}

impl Setup {
    pub fn run(self) -> Result<()> {
        let settings = super::settings(None)?;
        let wants_cuda = self.cuda || settings.device == DevicePreference::Cuda;
        setup::tidy()?;
        for device in [Device::Cpu].into_iter().chain(wants_cuda.then_some(Device::Cuda)) {
            if !setup::is_done(device)? {
                super::warn(if device == Device::Cpu {
                    "fetching ONNX Runtime with pip"
                } else {
                    "fetching CUDA's libraries with pip"
                });
                // Ctrl-C then stops only pip, and its half-filled folder is removed as the error returns.
                let _interrupts = super::interrupts::Interrupts::note();
                setup::download(device)?;
            }
        }
        super::builtin::verify()?;
        // What would stop the first commit's draft should show now.
        super::drafting::Loading::start(&Settings { device: DevicePreference::Cpu, ..settings })
            .finish(None)?
            .engine
            .ensure_open()
    }
}

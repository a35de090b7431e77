use anyhow::Result;
use clap::Args;
use gitmsg::draft::Drafter;
use gitmsg::runtime::{Device, Workload, setup};
use gitmsg::settings::Settings;

/// Fetch ONNX Runtime and unpack the model
#[derive(Args)]
pub struct Setup {
    /// Also fetch the CUDA build, for gitmsg.device=cuda
    #[arg(long)]
    pub cuda: bool,
}

impl Setup {
    pub fn run(self) -> Result<()> {
        let settings = Settings::read()?;
        for device in [Some(settings.device), self.cuda.then_some(Device::Cuda)].into_iter().flatten() {
            if !setup::is_done(device)? {
                super::warn("fetching ONNX Runtime with pip");
                setup::download(device)?;
            }
        }
        // What would stop the first commit's draft should show now.
        Drafter::load(super::builtin::model(&settings)?, settings.device, Workload::One)?;
        if self.cuda && settings.device != Device::Cuda {
            super::print("To draft on the GPU: git config --global gitmsg.device cuda\n")?;
        }
        Ok(())
    }
}

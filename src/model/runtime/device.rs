//! Where drafts are computed.

use anyhow::Result;

use super::{Engine, Workload};
use crate::model::{Model, Precision};

/// Starting CUDA takes as long as the CPU needs for about this many drafts.
const DRAFTS_WORTH_CUDA: usize = 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Device {
    Cpu,
    Cuda,
}

/// The device that the user asks for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DevicePreference {
    /// CUDA where it is set up and faster for the job
    Auto,
    Cpu,
    Cuda,
}

impl DevicePreference {
    /// The device that a single draft takes.
    pub(crate) fn for_one(self) -> Device {
        if self == Self::Cuda { Device::Cuda } else { Device::Cpu }
    }

    pub fn load(self, model: &Model, workload: Workload) -> Result<Engine> {
        let on = |device: Device| Engine::load(model, device, device.precision(), workload);
        match self {
            Self::Auto if workload.drafts >= DRAFTS_WORTH_CUDA => {
                on(Device::Cuda).or_else(|_| on(Device::Cpu))
            }
            _ => on(self.for_one()),
        }
    }
}

impl Device {
    pub fn precision(self) -> Precision {
        if self == Self::Cuda { Precision::Float } else { Precision::Integer }
    }

    pub(super) fn package(self) -> &'static str {
        match self {
            Self::Cpu => "onnxruntime",
            Self::Cuda => "onnxruntime-gpu",
        }
    }

    pub(crate) fn setup_command(self) -> &'static str {
        match self {
            Self::Cpu => "gitmsg setup",
            Self::Cuda => "gitmsg setup --cuda",
        }
    }
}

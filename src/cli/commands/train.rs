use std::ffi::OsString;
use std::process::Command;

use anyhow::{Context, Result};
use clap::Args;

use crate::cli::system;

const TRAINER: &str = "gitmsg-train";

/// Adapt the model to this repository, or train a new one on others
#[derive(Args)]
#[command(disable_help_flag = true)]
pub struct Train {
    #[arg(allow_hyphen_values = true, trailing_var_arg = true)]
    arguments: Vec<OsString>,
}

impl Train {
    pub fn run(self) -> Result<()> {
        let beside =
            std::env::current_exe()?.with_file_name(TRAINER).with_extension(std::env::consts::EXE_EXTENSION);
        let mut trainer = Command::new(if beside.is_file() { beside } else { TRAINER.into() });
        // Only this binary carries the model. Training a new one must work without it.
        if let Ok(folder) = super::config(None)
            .and_then(|config| config.settings())
            .and_then(|settings| super::builtin::folder(&settings))
        {
            trainer.env("GITMSG_MODEL", folder);
        }
        Err(system::exec(trainer.args(self.arguments)))
            .context("cannot run gitmsg-train; `./install.sh --with-training` in gitmsg's source installs it")
    }
}

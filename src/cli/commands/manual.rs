//! Help in other forms, all made from the definitions of the arguments.

use anyhow::Result;
use clap::{Args, CommandFactory};
use clap_complete::Shell;
use clap_mangen::roff::{Roff, roman};

use crate::change::text::lossy;

/// Print completions for a shell
#[derive(Args)]
pub struct Completions {
    shell: Shell,
}

/// Print the man page
#[derive(Args)]
pub struct Man {}

impl Completions {
    pub fn run(self) -> Result<()> {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut super::Command::command(), "gitmsg", &mut script);
        super::print(&lossy(&script))
    }
}

impl Man {
    /// One page, with a section for each command.
    pub fn run(self) -> Result<()> {
        let mut root = super::Command::command().disable_help_subcommand(true);
        root.build();
        let (whole, mut page) = (clap_mangen::Man::new(root.clone()), Vec::new());
        whole.render_title(&mut page)?;
        whole.render_name_section(&mut page)?;
        whole.render_synopsis_section(&mut page)?;
        for command in root.get_subcommands() {
            let about = command.get_about().map(ToString::to_string).unwrap_or_default();
            let heading = format!("GITMSG {}", command.get_name().to_uppercase());
            page.extend(Roff::new().control("SH", [heading.as_str()]).text([roman(about)]).to_roff().bytes());
            let (part, mut text) = (clap_mangen::Man::new(command.clone()), Vec::new());
            part.render_synopsis_section(&mut text)?;
            part.render_options_section(&mut text)?;
            page.extend(lossy(&text).replace(".SH ", ".SS ").bytes());
        }
        super::print(&lossy(&page))
    }
}

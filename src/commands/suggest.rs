use anyhow::{Result, ensure};
use clap::Args;
use gitmsg::draft::MOST_DRAFTS;
use gitmsg::git::Repo;
use gitmsg::settings::Settings;
use serde_json::json;

/// Draft a subject for the staged change
#[derive(Args)]
#[command(group(clap::ArgGroup::new("output").required(true)))]
pub struct Suggest {
    /// Write the drafts one a line, best first
    #[arg(long, group = "output")]
    print: bool,
    /// Write {"drafts": [{"subject": ...}]}
    #[arg(long, group = "output")]
    json: bool,
    /// How many drafts
    #[arg(short = 'n', value_name = "N", default_value_t = 1)]
    #[arg(value_parser = clap::value_parser!(u8).range(1..=MOST_DRAFTS as i64))]
    count: u8,
}

impl Suggest {
    pub fn run(self) -> Result<()> {
        let drafts = super::draft_staged(&Repo::from_env()?, &Settings::read()?, self.count.into())?;
        ensure!(!drafts.is_empty(), super::NOTHING_STAGED);
        let objects: Vec<_> = drafts.iter().map(|subject| json!({ "subject": subject })).collect();
        let text = if self.json { json!({ "drafts": objects }).to_string() } else { drafts.join("\n") };
        super::print(&(text + "\n"))
    }
}

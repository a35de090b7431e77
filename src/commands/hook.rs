use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::mpsc;
use std::time::Duration;

use anyhow::{Context, Result, anyhow};
use clap::Args;
use gitmsg::git::Repo;
use gitmsg::hook::is_new_message;
use gitmsg::hook::message::Message;
use gitmsg::settings::{Config, Settings};
use gitmsg::storage;

const DRAFTS: usize = 3;

/// Prefill a commit message; git calls this, and it always exits with 0
#[derive(Args)]
pub struct Hook {
    /// FILE [SOURCE [COMMIT]], as git passes them to prepare-commit-msg
    #[arg(allow_hyphen_values = true, trailing_var_arg = true)]
    arguments: Vec<OsString>,
}

impl Hook {
    pub fn run(self) -> Result<()> {
        std::panic::set_hook(Box::new(|panic| {
            super::warn(&format!("no draft: {panic}"));
            crate::exit(0);
        }));
        if let Err(error) = self.prefill() {
            super::warn(&format!("no draft: {error:#}"));
        }
        Ok(())
    }

    fn prefill(self) -> Result<()> {
        if !is_new_message(self.arguments.get(1).map(|source| source.to_string_lossy()).as_deref()) {
            return Ok(());
        }
        let config = Config::read()?;
        if !config.is_enabled() {
            return Ok(());
        }
        let settings = config.settings()?;
        let path = PathBuf::from(self.arguments.first().context("no message file was named")?);
        let timeout = settings.timeout_ms;

        // Only this thread writes, so a late draft can never change the file under the editor.
        let (sender, receiver) = mpsc::channel();
        let file = path.clone();
        std::thread::Builder::new().spawn(move || sender.send(drafted(&file, &settings)))?;
        let result = receiver.recv_timeout(Duration::from_millis(timeout as u64));
        match result.map_err(|_| anyhow!("it took more than {timeout} ms, the limit in gitmsg.timeout"))?? {
            Some(bytes) => storage::write(&path, &bytes),
            None => Ok(()),
        }
    }
}

/// The file's new content, if it should change.
fn drafted(path: &Path, settings: &Settings) -> Result<Option<Vec<u8>>> {
    let bytes = storage::read(path)?;
    let (message, repo) = (Message::parse(&bytes, &settings.comment), Repo::from_env()?);
    if !message.has_room(settings) || repo.is_replaying() {
        return Ok(None);
    }
    let mut drafts = super::draft_staged(&repo, settings, DRAFTS)?;
    // ASCII reads the same in the other encodings that git allows for messages.
    drafts.retain(|draft| settings.writes_utf8 || draft.is_ascii());
    Ok((!drafts.is_empty()).then(|| message.with(&drafts, settings)))
}

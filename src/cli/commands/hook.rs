use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::mpsc;
use std::time::{Duration, Instant};

use crate::cli::hook::Quiet;
use crate::cli::hook::message::Message;
use crate::cli::settings::Settings;
use crate::draft::DraftContext;
use crate::git::Repo;
use crate::model::runtime::DevicePreference;
use crate::model::storage;
use anyhow::{Context, Result, bail};
use clap::Args;

use super::drafting::Loading;

const DRAFTS: usize = 3;

/// Prefill a commit message; git calls this, and it always exits with 0
#[derive(Args)]
pub struct Hook {
    /// FILE [SOURCE [COMMIT]], as git passes them to prepare-commit-msg
    #[arg(allow_hyphen_values = true, trailing_var_arg = true)]
    arguments: Vec<OsString>,
}

/// What the drafting thread tells the one that keeps the deadline.
enum News {
    Timeout(Duration),
    /// The file's new content so far. A body takes longer, and must not cost the subject.
    Content(Vec<u8>),
    Done(Result<()>),
}

impl Hook {
    pub fn run(self) -> Result<()> {
        if Quiet::of_call(self.arguments.get(1).map(|source| source.to_string_lossy()).as_deref()).is_some() {
            return Ok(());
        }
        survive_crashes();
        if let Err(error) = self.prefill() {
            super::warn(&format!("no draft: {error:#}"));
        }
        Ok(())
    }

    /// Only this thread writes, so a late draft can never change the file under the editor.
    fn prefill(self) -> Result<()> {
        let (began, mut timeout) = (Instant::now(), Settings::default().timeout);
        let path = PathBuf::from(self.arguments.first().context("no message file was named")?);
        let (sender, receiver) = mpsc::channel();
        let file = path.clone();
        let tell = move |news: News| drop(sender.send(news));
        std::thread::Builder::new().spawn(move || tell(News::Done(draft(&file, &tell))))?;
        let mut is_written = false;
        loop {
            match receiver.recv_timeout(timeout.saturating_sub(began.elapsed())) {
                Ok(News::Timeout(set)) => timeout = set,
                Ok(News::Content(bytes)) => {
                    storage::write(&path, &bytes)?;
                    is_written = true;
                }
                _ if is_written => return Ok(()),
                Ok(News::Done(result)) => return result,
                Err(_) => bail!("it took more than {} ms, the limit in gitmsg.timeout", timeout.as_millis()),
            }
        }
    }
}

fn draft(path: &Path, tell: &dyn Fn(News)) -> Result<()> {
    let repo = Repo::from_env()?;
    let config = super::config(Some(&repo))?;
    if Quiet::of_repository(&repo, &config)?.is_some() {
        return Ok(());
    }
    let settings = super::resolve(&config)?;
    tell(News::Timeout(settings.timeout));
    let bytes = storage::read(path)?;
    let message = Message::parse(&bytes, &settings.comment);
    if !message.has_room(&settings) {
        return Ok(());
    }
    let loading = Loading::start(&settings);
    let Some(context) = DraftContext::staged(&repo, repo.head(), &settings.draft)? else { return Ok(()) };
    let mut drafter = loading.finish(Some(&repo)).or_else(|error| {
        if settings.device != DevicePreference::Cuda {
            return Err(error);
        }
        let drafter = Loading::start(&Settings { device: DevicePreference::Cpu, ..settings.clone() })
            .finish(Some(&repo))?;
        super::warn(&format!("drafting on the CPU: {error:#}"));
        Ok(drafter)
    })?;
    // ASCII reads the same in the other encodings that git allows for messages.
    let is_writable = |line: &String| settings.writes_utf8 || line.is_ascii();
    let drafts: Vec<String> =
        drafter.draft(&context, DRAFTS)?.into_iter().map(|draft| draft.subject).filter(is_writable).collect();
    let Some(subject) = drafts.first() else { return Ok(()) };
    tell(News::Content(message.with(&drafts, &[], &settings)));
    if settings.body {
        let body: Vec<String> = drafter.body(&context, subject)?.into_iter().filter(is_writable).collect();
        tell(News::Content(message.with(&drafts, &body, &settings)));
    }
    Ok(())
}

/// A panic, or a crash in a library, becomes one line and success.
fn survive_crashes() {
    std::panic::set_hook(Box::new(|panic| {
        super::warn(&format!("no draft: {panic}"));
        crate::cli::exit(0);
    }));
    extern "C" fn crashed(_: libc::c_int) {
        const LINE: &[u8] = b"gitmsg: no draft: it crashed or ran out of memory; run `gitmsg doctor`\n";
        // SAFETY: a handler may call `write`, and the bytes are static.
        unsafe { libc::write(2, LINE.as_ptr().cast(), LINE.len()) };
        crate::cli::exit(0);
    }
    for signal in [libc::SIGABRT, libc::SIGBUS, libc::SIGFPE, libc::SIGILL, libc::SIGSEGV] {
        // SAFETY: the handler only writes and exits.
        unsafe { libc::signal(signal, crashed as *const () as libc::sighandler_t) };
    }
    // SAFETY: a write past the file size limit then fails as on a full disk.
    unsafe { libc::signal(libc::SIGXFSZ, libc::SIG_IGN) };
}

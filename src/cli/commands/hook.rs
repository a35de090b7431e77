use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::mpsc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow, bail};
use clap::Args;

use super::drafting::Loading;
use super::subjects::{Offer, Request, Subjects};
use super::{ask, program};
use crate::cli::hook::message::Message;
use crate::cli::hook::{Occasion, Quiet};
use crate::cli::settings::{Prefill, Settings};
use crate::cli::system;
use crate::draft::DraftContext;
use crate::git::Repo;
use crate::model::runtime::DevicePreference;
use crate::model::storage;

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
    /// The file's new content so far. The subject is sent first, in case the body misses the deadline.
    Content(Vec<u8>),
    Warning(String),
    Done(Result<()>),
}

impl Hook {
    pub fn run(self) -> Result<()> {
        let argument = |at: usize| self.arguments.get(at).and_then(|argument| argument.to_str());
        let occasion = Occasion::of(argument(1), argument(2));
        if Quiet::of_call(occasion).is_some() {
            return Ok(());
        }
        survive_crashes();
        if let Err(error) = self.prefill(occasion) {
            super::warn(&format!("no draft: {error:#}"));
        }
        Ok(())
    }

    /// Only this thread writes, so a late draft can never change the file under the editor.
    fn prefill(self, occasion: Occasion) -> Result<()> {
        let (began, mut timeout) = (Instant::now(), Settings::default().timeout);
        let path = PathBuf::from(self.arguments.first().context("no message file was named")?);
        let (sender, receiver) = mpsc::channel();
        let file = path.clone();
        let tell = move |news: News| drop(sender.send(news));
        std::thread::Builder::new().spawn(move || tell(News::Done(draft(&file, occasion, &tell))))?;
        let mut is_written = false;
        loop {
            match receiver.recv_timeout(timeout.saturating_sub(began.elapsed())) {
                Ok(News::Timeout(set)) => timeout = set,
                Ok(News::Content(bytes)) => {
                    storage::write(&path, &bytes)?;
                    is_written = true;
                }
                Ok(News::Warning(line)) => super::warn(&line),
                Err(_) if program::stop() => {
                    let late = anyhow!(
                        "did not answer within {} ms, the limit in gitmsg.timeout",
                        timeout.as_millis()
                    );
                    super::warn(&ask::failure(&late));
                    return Ok(());
                }
                _ if is_written => return Ok(()),
                Ok(News::Done(result)) => return result,
                Err(_) => bail!("it took more than {} ms, the limit in gitmsg.timeout", timeout.as_millis()),
            }
        }
    }
}

fn draft(path: &Path, occasion: Occasion, tell: &dyn Fn(News)) -> Result<()> {
    let repo = Repo::from_env()?;
    if occasion == Occasion::Given && !repo.is_squashing() {
        return Ok(());
    }
    let config = super::config(Some(&repo))?;
    let amends = matches!(occasion, Occasion::Amend | Occasion::Given);
    if Quiet::of_repository(&repo, &config)?.is_some_and(|quiet| !(amends && quiet == Quiet::Replaying)) {
        return Ok(());
    }
    let mut settings = super::resolve(&config)?;
    if occasion != Occasion::New {
        settings.prefill = Prefill::Comment;
    }
    tell(News::Timeout(settings.timeout));
    let bytes = storage::read(path)?;
    let message = Message::parse(&bytes, &settings.comment);
    if !message.has_room(&settings) {
        return Ok(());
    }
    let loading = Loading::start(&settings);
    let Some(mut subjects) = subjects(&repo, amends, &settings)? else { return Ok(()) };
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
    let lines = |offers: &[Offer]| -> Vec<String> {
        offers.iter().map(|offer| offer.draft.subject.clone()).filter(is_writable).collect()
    };
    let request = Request { count: DRAFTS, ..Request::default() };
    let local = subjects.offer(&mut drafter, &settings.ask, &request)?;
    let drafts = lines(&local);
    let Some(subject) = drafts.first() else { return Ok(()) };
    tell(News::Content(message.with(&drafts, &[], &settings)));
    let mut body = Vec::new();
    if settings.body {
        body = drafter.body(&subjects.context, subject)?.into_iter().filter(is_writable).collect();
        tell(News::Content(message.with(&drafts, &body, &settings)));
    }
    if settings.ask.in_hook && settings.ask.command.is_some() {
        match ask::offers(&subjects.context, &drafter.model, &settings.ask) {
            Ok(mut asked) => {
                // The best local draft stays in view.
                asked.truncate(DRAFTS - 1);
                let drafts = lines(&request.keep(subjects.finish(asked, &request).into_iter().chain(local)));
                tell(News::Content(message.with(&drafts, &body, &settings)));
            }
            Err(error) => tell(News::Warning(ask::failure(&error))),
        }
    }
    Ok(())
}

/// `None` if there is nothing to describe.
fn subjects(repo: &Repo, amends: bool, settings: &Settings) -> Result<Option<Subjects>> {
    let (parent, old) = match repo.head() {
        Some(head) if amends && head.is_merge() => return Ok(None),
        Some(head) if amends => (repo.base_of(&head)?, repo.written(&head)?.subject),
        head => (head, String::new()),
    };
    let context = DraftContext::staged(repo, parent, &settings.draft)?;
    Ok(context.map(|context| Subjects::new(context).replacing(&old)))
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
        unsafe { libc::write(2, LINE.as_ptr().cast(), LINE.len() as _) };
        crate::cli::exit(0);
    }
    for &signal in system::CRASH_SIGNALS {
        // SAFETY: the handler only writes and exits.
        unsafe { libc::signal(signal, crashed as *const () as libc::sighandler_t) };
    }
    system::survive_size_limit();
}

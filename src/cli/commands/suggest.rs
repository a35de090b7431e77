use std::ffi::OsString;
use std::io::{IsTerminal, Write};
use std::path::PathBuf;
use std::process::Command;

use crate::change::text::{lossy, quoted};
use crate::cli::hook::message::uncommented;
use crate::cli::settings::Settings;
use crate::draft::{DraftContext, Drafter};
use crate::git::{self, Repo, patch};
use crate::model::storage;
use anyhow::{Context, Result};
use clap::Args;

use super::drafting::{Flags, Loading};
use super::picker::{self, Interrupts, Pick};

/// Pick a subject for the staged change, and commit
#[derive(Args)]
pub struct Suggest {
    #[command(flatten)]
    flags: Flags,
    /// List the parts of a larger change under the subject
    #[arg(long, overrides_with = "no_body")]
    body: bool,
    /// Write no such list, whatever gitmsg.body says
    #[arg(long)]
    no_body: bool,
    /// Describe the last commit together with what is staged, and replace its subject
    #[arg(long)]
    amend: bool,
    /// Describe this patch instead, or standard input for -, and only print
    #[arg(long, value_name = "FILE", conflicts_with_all = ["amend", "git_flags"])]
    diff: Option<PathBuf>,
    /// Flags for `git commit`
    #[arg(last = true, value_name = "GIT_FLAG")]
    git_flags: Vec<OsString>,
}

impl Suggest {
    pub fn run(mut self) -> Result<()> {
        // A patch can be described anywhere.
        let repo = if self.diff.is_some() { Repo::from_env().ok() } else { Some(Repo::from_env()?) };
        let mut settings = self.flags.settings(repo.as_ref())?;
        settings.body = (settings.body || self.body) && !self.no_body;
        self.amend |= self.git_flags.iter().any(|flag| flag == "--amend");
        let loading = Loading::start(&settings);
        let mut context = self.context(repo.as_ref(), &settings)?;
        context.typed = self.flags.prefix.clone();
        let mut drafter = loading.finish(repo.as_ref())?;
        let body = |drafter: &mut Drafter, context: &DraftContext, subject: &str| -> Result<String> {
            let lines = if settings.body { drafter.body(context, subject)? } else { Vec::new() };
            Ok(lines.iter().flat_map(|line| [line, "\n"]).collect())
        };

        let asks = self.diff.is_none() && self.flags.can_ask() && std::io::stdout().is_terminal();
        let Some(repo) = repo.filter(|_| asks) else {
            let drafts = drafter.draft(&context, self.flags.count(false))?;
            return self.flags.write(&drafts, &body(&mut drafter, &context, &drafts[0].subject)?);
        };
        let pick = picker::pick(
            "Enter commits, Esc cancels",
            (context.typed.clone(), self.flags.count(true)),
            |typed, count| {
                typed.clone_into(&mut context.typed);
                drafter.draft(&context, count)
            },
        )?;
        // What the author wrote below the old subject stays.
        let written = ["log", "-1", "--encoding=UTF-8", "--no-show-signature", "--format=format:%b"];
        let kept = if self.amend { lossy(&git::run(&written)?) } else { String::new() };
        let body = if kept.trim().is_empty() { body(&mut drafter, &context, &pick.subject)? } else { kept };
        self.commit(&repo, &settings, &pick, &body)
    }

    fn context(&self, repo: Option<&Repo>, settings: &Settings) -> Result<DraftContext> {
        match (&self.diff, repo) {
            (None, Some(repo)) if self.amend => {
                let head = repo.head().context("there is no commit to amend yet")?;
                let parent = repo.parent(&head, 0);
                anyhow::ensure!(
                    parent.is_some() || head.is_root(),
                    "the last commit's parent is missing; run `git fetch --deepen 1`"
                );
                DraftContext::staged(repo, parent, &settings.draft)?
                    .context("the amended commit would be empty")
            }
            (None, Some(repo)) => {
                DraftContext::staged(repo, repo.head(), &settings.draft)?.context(super::NOTHING_STAGED)
            }
            (path, _) => {
                let path = path.as_deref().context("there is no repository")?;
                let change = patch::parse(&super::read_input(path)?, &settings.draft.exclude)
                    .with_context(|| format!("cannot use {}", path.display()))?;
                let earlier = repo.map_or(Vec::new(), |repo| repo.earlier(repo.head()));
                Ok(DraftContext::new(
                    change,
                    &earlier,
                    repo.and_then(Repo::branch).as_deref(),
                    &settings.draft,
                ))
            }
        }
    }

    /// Runs the real `git commit`. The message's file is removed only once that has worked.
    fn commit(&self, repo: &Repo, settings: &Settings, pick: &Pick, body: &str) -> Result<()> {
        let mut message = format!("{}\n{}{body}", pick.subject, if body.is_empty() { "" } else { "\n" });
        if pick.wants_editor {
            message = message.lines().map(|line| uncommented(line, &settings.comment) + "\n").collect();
        }
        let file = tempfile::Builder::new().prefix("gitmsg-").suffix(".txt").tempfile_in(repo.git_dir());
        let (mut file, path) = file.context("cannot write to the git folder")?.keep()?;
        file.write_all(message.as_bytes())?;
        let edited = repo.git_dir().join("COMMIT_EDITMSG");
        let edited_at = || edited.metadata().and_then(|file| file.modified()).ok();
        let before = edited_at();

        let mut git = Command::new("git");
        git.args(["-c", "i18n.commitEncoding=UTF-8"].iter().filter(|_| !settings.writes_utf8));
        git.args(["commit", "--file"]).arg(&path).args(self.amend.then_some("--amend"));
        let _interrupts = Interrupts::note();
        let status = git
            .args(pick.wants_editor.then_some("--edit"))
            .args(&self.git_flags)
            .status()
            .context("cannot run git")?;
        if status.success() {
            return Ok(std::fs::remove_file(&path)?);
        }
        // The next commit would overwrite what was written in the editor.
        if edited_at() != before {
            let text = storage::read(&edited)?;
            if lossy(&text)
                .lines()
                .any(|line| !line.trim().is_empty() && !line.starts_with(&settings.comment))
            {
                storage::write(&path, &text)?;
            }
        }
        let place = quoted(&path.to_string_lossy());
        let amend = if self.amend { " --amend" } else { "" };
        super::warn(&format!(
            "the commit failed, and your message is kept; try again with: git commit{amend} -e -F {place}"
        ));
        Err(super::Exit(status.code().unwrap_or(super::Exit::CANCELLED.0)).into())
    }
}

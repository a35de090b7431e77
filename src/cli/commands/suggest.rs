use std::ffi::OsString;
use std::io::IsTerminal;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use anyhow::{Context, Result, ensure};
use clap::Args;

use super::commit::Commit;
use super::drafting::{Flags, Loading, Mode};
use super::picker::{self, Action, Picker};
use super::subjects::Subjects;
use crate::cli::settings::Settings;
use crate::draft::{DraftContext, Drafter};
use crate::git::{self, Repo, Selection, Written, patch};

/// Pick a subject for the staged change, and commit
#[derive(Args)]
pub struct Suggest {
    /// An earlier commit to print drafts for, or the paths to commit, as `git commit` takes them
    #[arg(value_name = "COMMIT|PATH")]
    targets: Vec<OsString>,
    /// Describe and commit the changes to all tracked files
    #[arg(short, long)]
    all: bool,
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
    #[arg(long, value_name = "FILE", conflicts_with_all = ["amend", "all", "targets", "git_flags"])]
    diff: Option<PathBuf>,
    /// Flags for `git commit`
    #[arg(last = true, value_name = "GIT_FLAG")]
    git_flags: Vec<OsString>,
}

/// What is described.
struct Target {
    subjects: Subjects,
    /// The message that it has already, of which only line one is replaced.
    written: Written,
    /// `None` if drafts are only printed.
    commit: Option<Commit>,
}

impl Suggest {
    pub fn run(self) -> Result<()> {
        // A patch can be described anywhere.
        let repo = if self.diff.is_some() { Repo::from_env().ok() } else { Some(Repo::from_env()?) };
        let mut settings = self.flags.settings(repo.as_ref())?;
        settings.body = (settings.body || self.body) && !self.no_body;
        let loading = Loading::start(&settings);
        let Target { mut subjects, written, commit } = match (&self.diff, &repo) {
            (Some(path), repo) => of_patch(path, repo.as_ref(), &settings)?,
            (None, repo) => self.target(repo.as_ref().context("there is no repository")?, &settings)?,
        };
        let mut drafter = loading.finish(repo.as_ref())?;
        let has_body = !written.body().trim().is_empty();
        let new_body = |drafter: &mut Drafter, context: &DraftContext, subject: &str| -> Result<String> {
            let lines = if settings.body && !has_body { drafter.body(context, subject)? } else { Vec::new() };
            Ok(lines.iter().flat_map(|line| [line, "\n"]).collect())
        };

        let is_interactive = self.flags.has_person() && std::io::stdout().is_terminal();
        let Some((repo, commit)) = repo.zip(commit).filter(|_| is_interactive) else {
            let drafts = subjects.offer(&mut drafter, &settings.ask, &self.flags.request(Mode::Print))?;
            // A client that commits what it reads here must not lose the body that is there.
            let body = match has_body && (settings.body || self.flags.json) {
                true => written.body(),
                false => new_body(&mut drafter, &subjects.context, &drafts[0].draft.subject)?,
            };
            return self.flags.write(&drafts, &body);
        };
        let heading = picker::files(&subjects.context.change);
        let picker = Picker {
            heading,
            prompt: "Enter commits, Esc cancels",
            special: Action::Open,
            can_ask: settings.ask.command.is_some(),
        };
        let pick = picker.pick(self.flags.request(Mode::Pick), |request| {
            subjects.offer(&mut drafter, &settings.ask, request)
        })?;
        let message = match new_body(&mut drafter, &subjects.context, &pick.subject)? {
            body if body.is_empty() => written.with_subject(&pick.subject),
            body => format!("{}\n\n{body}", pick.subject).into_bytes(),
        };
        commit.run(&repo, &settings, &message, pick.is_special)
    }

    fn target(&self, repo: &Repo, settings: &Settings) -> Result<Target> {
        if let Some(named) = self.named_commit(repo)? {
            let written = repo.written(&named)?;
            let subjects = Subjects::of_commit(repo, &named, &written, &settings.draft)?;
            return Ok(Target {
                subjects: subjects.context("that commit changes no file")?,
                written,
                commit: None,
            });
        }
        let own = [self.amend.then_some("--amend"), self.all.then_some("--all")];
        let mut commit =
            Commit::parse(own.into_iter().flatten().map(Into::into).chain(self.git_flags.clone()))?;
        commit.add_paths(&self.targets);
        let selection = commit.selection()?;
        repo.select(&selection)?;
        if commit.amends() {
            let head = repo.head().context("there is no commit to amend yet")?;
            let context = DraftContext::staged(repo, repo.base_of(&head)?, &settings.draft)?;
            let written = repo.written(&head)?;
            let subjects = Subjects::new(context.context("the amended commit would be empty")?)
                .replacing(&written.subject);
            let subjects = if head.is_merge() { subjects.offering(&written.subject) } else { subjects };
            return Ok(Target { subjects, written, commit: Some(commit) });
        }
        anyhow::ensure!(
            !repo.has_conflicts(),
            "some files are not merged yet; resolve them and `git add` them first"
        );
        let prepared = repo.prepared(&settings.comment);
        let context = DraftContext::staged(repo, repo.head(), &settings.draft)?.context(match selection {
            _ if prepared.is_some() => "there is no change to describe; `git commit` has a message ready",
            Selection::Staged => "nothing is staged; stage a change with `git add` first, or pass -a",
            _ => "no tracked file among those has changed; add a new file with `git add` first",
        })?;
        let is_offered = prepared.as_ref().is_some_and(|prepared| !prepared.is_squash);
        let written = prepared.map(|prepared| prepared.message).unwrap_or_default();
        let subjects = Subjects::new(context).replacing(&written.subject);
        let subjects = if is_offered { subjects.offering(&written.subject) } else { subjects };
        Ok(Target { subjects, written, commit: Some(commit) })
    }

    /// The commit that the only argument names, unless that is a path.
    fn named_commit(&self, repo: &Repo) -> Result<Option<Rc<git::Commit>>> {
        let [target] = &self.targets[..] else { return Ok(None) };
        let name = target.to_string_lossy();
        // To git, `:/text` is both a search for a commit and a path from the top of the work tree.
        let Some(commit) = repo.revision(&name).ok().filter(|_| !name.starts_with(':')) else {
            return Ok(None);
        };
        ensure!(
            Path::new(target).symlink_metadata().is_err(),
            "{name} is both a commit and a path; write {name}~0 or ./{name}"
        );
        ensure!(
            !self.amend && !self.all && self.git_flags.is_empty(),
            "drafts for an earlier commit are only printed; `gitmsg reword` changes its subject"
        );
        Ok(Some(commit))
    }
}

fn of_patch(path: &Path, repo: Option<&Repo>, settings: &Settings) -> Result<Target> {
    let change = patch::parse(&super::read_input(path)?, &settings.draft.exclude)
        .with_context(|| format!("cannot use {}", path.display()))?;
    let past = repo.map_or(Vec::new(), |repo| repo.past_commits(repo.head()));
    let context = DraftContext::new(change, &past, repo.and_then(Repo::branch).as_deref(), &settings.draft);
    Ok(Target { subjects: Subjects::new(context), written: Written::default(), commit: None })
}

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use clap::Args;

use super::drafting::{Flags, Loading, Mode};
use super::picker::{self, Action, Picker};
use super::subjects::{Offer, Request};
use crate::change::text::{decoded, lossy};
use crate::cli::system;
use crate::draft::stages::timed;
use crate::draft::{Draft, PullRequestNotes, Summary, TitleContext};
use crate::git::{self, Repo};
use crate::model::storage;

/// Pick a title for this branch's pull request, and print it
#[derive(Args)]
pub struct Pr {
    /// The branch to merge into [default: the default branch of upstream or origin, main or master]
    base: Option<String>,
    /// The pull request's description, or standard input for -
    #[arg(long, value_name = "FILE")]
    description_file: Option<PathBuf>,
    /// The title of an issue that it closes; may be repeated
    #[arg(long = "issue-title", value_name = "TEXT")]
    issues: Vec<String>,
    /// Print a Markdown summary of the commits instead
    #[arg(long)]
    body: bool,
    /// Print only the prompt that gitmsg.command would get, exactly
    #[arg(long, conflicts_with_all = ["body", "ask"])]
    prompt: bool,
    #[command(flatten)]
    flags: Flags,
}

impl Pr {
    pub fn run(self) -> Result<()> {
        let repo = Repo::from_env()?;
        let settings = self.flags.settings(Some(&repo))?;
        let loading = Loading::start(&settings);
        let base = self.base.clone().map_or_else(|| repo.default_base(), Ok)?;
        let head = repo.head().context("there is no commit yet")?;
        let branch =
            timed("diff", || repo.branch_from(&*repo.revision(&base)?, &head, &settings.draft.exclude))?;
        ensure!(!branch.commits.is_empty(), "this branch has no commit that {base} lacks");
        let description =
            decoded(&self.description_file.as_deref().map_or(Ok(Vec::new()), super::read_input)?);
        let name = repo.branch();
        let notes =
            PullRequestNotes { description: &description, issues: &self.issues, name: name.as_deref() };
        let summary = self.body.then(|| Summary::new(&repo, &branch.commits, &settings.draft)).transpose()?;
        let mut title_context =
            timed("history", || TitleContext::new(&repo, branch, &notes, &settings.draft));

        let is_interactive = !self.body && self.flags.has_person();
        let request = self.flags.request(if is_interactive { Mode::Pick } else { Mode::Print });
        request.steer(&mut title_context.context);
        if self.prompt {
            return super::print(&super::ask::prompt(&title_context.context, &settings.ask));
        }

        let wants_titles = !self.body || self.flags.json;
        let is_steered = request.asks || !request.hint.is_empty();
        let needs_model = (wants_titles
            && (is_interactive || is_steered || title_context.needs_model(request.count)))
            || summary.as_ref().is_some_and(Summary::needs_model);
        let mut drafter = needs_model.then(|| loading.finish(Some(&repo))).transpose()?;
        let body = summary.map_or(Ok(String::new()), |summary| summary.markdown(drafter.as_deref_mut()))?;
        if !wants_titles {
            return super::print(&body);
        }
        let heading = picker::files(&title_context.context.change);
        let mut titles = |request: &Request| {
            request.steer(&mut title_context.context);
            // A lone commit's subject cannot take a hint.
            title_context.lone.take_if(|_| !request.hint.is_empty());
            let Some(drafter) = &mut drafter else {
                return Ok(title_context
                    .lone
                    .iter()
                    .cloned()
                    .map(Draft::unscored)
                    .map(Offer::local)
                    .collect());
            };
            let local = title_context.titles(drafter, request.count)?;
            Ok(request.keep(request.gather(&title_context.context, &drafter.model, &settings.ask, local)?))
        };
        if !is_interactive {
            return self.flags.write(&titles(&request)?, &body);
        }
        let (prompt, can_ask) = ("Enter takes the title, Esc cancels", settings.ask.command.is_some());
        let pick = Picker { heading, prompt, special: Action::Open, can_ask }.pick(request, titles)?;
        let title = if pick.is_special { edited(&repo, &pick.subject)? } else { pick.subject };
        super::print(&format!("{title}\n"))
    }
}

/// The title after a visit to git's editor.
fn edited(repo: &Repo, title: &str) -> Result<String> {
    let path = repo.git_dir().join("PULLREQ_EDITMSG");
    storage::write(&path, format!("{title}\n").as_bytes())?;
    let editor = lossy(&git::run(&["var", "GIT_EDITOR"])?);
    let mut shell = system::shell();
    // Standard output may be a pipe that waits for the title.
    shell.args(["-c", &format!("{} \"$1\"", editor.trim_end()), "sh"]).arg(&path).stdout(std::io::stderr());
    ensure!(
        shell.status().context("cannot run sh")?.success(),
        "the editor failed; the title is in {}",
        path.display()
    );
    let title = lossy(&storage::read(&path)?).split_whitespace().collect::<Vec<_>>().join(" ");
    ensure!(!title.is_empty(), "the title is empty");
    Ok(title)
}

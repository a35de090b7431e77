use std::io::IsTerminal;
use std::rc::Rc;

use anyhow::{Context, Result, bail, ensure};
use clap::Args;
use serde_json::json;

use super::drafting::{Flags, Loading, Mode};
use super::interrupts::Interrupts;
use super::picker::{self, Action, Picker};
use super::subjects::Subjects;
use crate::change::text::printable;
use crate::cli::settings::Settings;
use crate::draft::Drafter;
use crate::git::{Commit, Repo, Rewording, Written};
use crate::message::subject::{fixup_target, is_fixup};
use crate::model::storage;

const MOST_COMMITS: usize = 1000;
/// Where the picked subjects are kept if the rebase fails, in the git folder.
const KEPT_FILE: &str = "gitmsg-reword.txt";

/// Pick new subjects for this branch's commits, and rebase
#[derive(Args)]
pub struct Reword {
    /// The newest commit to leave alone [default: the remote's default branch, main or master]
    base: Option<String>,
    /// Also reword commits that are on a remote, which then takes a forced push
    #[arg(long)]
    published: bool,
    #[command(flatten)]
    flags: Flags,
}

/// A commit of the branch.
struct Step {
    commit: Rc<Commit>,
    written: Written,
}

impl Reword {
    pub fn run(self) -> Result<()> {
        let repo = Repo::from_env()?;
        let settings = self.flags.settings(Some(&repo))?;
        let loading = Loading::start(&settings);
        repo.head().context("there is no commit yet")?;
        let default = || {
            repo.default_base().ok().context("there is no default branch; name the base: gitmsg reword BASE")
        };
        let name = self.base.clone().map_or_else(default, Ok)?;
        let base = repo.revision(&name)?;
        let commits = repo.commits_since(&base, MOST_COMMITS)?.with_context(|| {
            format!("this branch has over {MOST_COMMITS} commits that {name} lacks; name a nearer base")
        })?;
        ensure!(
            !commits.is_empty(),
            "this branch has no commit that {name} lacks; name an earlier base, as in `gitmsg reword HEAD~3`"
        );
        let is_interactive = self.flags.has_person() && std::io::stdout().is_terminal();
        if is_interactive {
            self.ensure_rewritable(&repo, &base, &commits)?;
        }
        let step = |commit: Rc<Commit>| Ok(Step { written: repo.written(&commit)?, commit });
        let steps: Vec<Step> =
            commits.into_iter().filter(|commit| !commit.is_merge()).map(step).collect::<Result<_>>()?;
        let mut drafter = loading.finish(Some(&repo))?;
        if !is_interactive {
            return self.list(&repo, &settings, &mut drafter, &steps);
        }
        let changes = self.walk(&repo, &settings, &mut drafter, &steps)?;
        apply(&repo, &settings, &steps, &changes)
    }

    fn ensure_rewritable(&self, repo: &Repo, base: &Commit, commits: &[Rc<Commit>]) -> Result<()> {
        repo.ensure_settled()?;
        // A rebase would make the merge anew, and lose how its conflicts were resolved.
        if let Some(merge) = commits.iter().rfind(|commit| commit.is_merge()) {
            bail!("{0:.7} is a merge; `gitmsg reword {0:.7}` takes the commits after it", merge.id());
        }
        let published = commits.len().saturating_sub(repo.unpublished_since(base)?.len());
        if published > 0 && !self.published {
            let newest = commits[published - 1].id();
            let rest = format!("`gitmsg reword {newest:.7}` takes the commits after it, and ");
            let rest = if published < commits.len() { rest.as_str() } else { "" };
            bail!("{newest:.7} is on a remote, so others may have it; {rest}--published rewords it anyway");
        }
        Ok(())
    }

    /// Prints drafts beside each subject, and changes nothing.
    fn list(&self, repo: &Repo, settings: &Settings, drafter: &mut Drafter, steps: &[Step]) -> Result<()> {
        let mut entries = Vec::new();
        for Step { commit, written } in steps {
            let offers = match Subjects::of_commit(repo, commit, written, &settings.draft)? {
                Some(mut subjects) => {
                    subjects.offer(drafter, &settings.ask, &self.flags.request(Mode::Print))?
                }
                None => Vec::new(),
            };
            if self.flags.json {
                entries.push(json!({ "commit": commit.id(), "subject": written.subject, "drafts": offers }));
            } else {
                let drafts: String =
                    offers.iter().map(|offer| format!("        {}\n", offer.draft.subject)).collect();
                super::print(&format!("{:.7} {}\n{drafts}", commit.id(), printable(&written.subject)))?;
            }
        }
        if self.flags.json { super::print(&format!("{}\n", json!({ "commits": entries }))) } else { Ok(()) }
    }

    /// Asks about each commit in turn.
    fn walk(
        &self,
        repo: &Repo,
        settings: &Settings,
        drafter: &mut Drafter,
        steps: &[Step],
    ) -> Result<Vec<Rewording>> {
        let mut changes = Vec::new();
        for (at, Step { commit, written }) in steps.iter().enumerate() {
            let title = format!("{:.7} {}", commit.id(), printable(&written.subject));
            if is_tied_to_a_fixup(&written.subject, steps) {
                super::print(&format!("{title} (kept for `git rebase --autosquash`)\n"))?;
                continue;
            }
            let Some(subjects) = Subjects::of_commit(repo, commit, written, &settings.draft)? else {
                super::print(&format!("{title} (kept, as it changes no file)\n"))?;
                continue;
            };
            let mut subjects = subjects.offering(&written.subject);
            let mut heading = vec![format!("{} of {}: {title}", at + 1, steps.len())];
            heading.extend(picker::files(&subjects.context.change));
            let picker = Picker {
                heading,
                prompt: "Enter takes the subject, Esc cancels all",
                special: Action::Stop,
                can_ask: settings.ask.command.is_some(),
            };
            let pick = picker.pick(self.flags.request(Mode::Pick), |request| {
                subjects.offer(drafter, &settings.ask, request)
            })?;
            if pick.is_special {
                break;
            }
            if pick.subject != written.subject {
                super::print(&format!("{title} -> {}\n", printable(&pick.subject)))?;
                changes
                    .push(Rewording { commit: commit.clone(), message: written.with_subject(&pick.subject) });
            }
        }
        Ok(changes)
    }
}

/// `fixup! Add x` finds its commit by the subject, so neither subject may change.
fn is_tied_to_a_fixup(subject: &str, steps: &[Step]) -> bool {
    is_fixup(subject)
        || steps
            .iter()
            .filter_map(|step| fixup_target(&step.written.subject))
            .any(|name| subject.starts_with(name))
}

fn apply(repo: &Repo, settings: &Settings, steps: &[Step], changes: &[Rewording]) -> Result<()> {
    let Some(head) = steps.last().map(|step| step.commit.id()).filter(|_| !changes.is_empty()) else {
        return super::print("No subject was changed.\n");
    };
    let _interrupts = Interrupts::note();
    let result = match repo.head().is_some_and(|now| now.id() == head) {
        true => repo.reword(changes, settings.writes_utf8),
        false => Err(anyhow::anyhow!("nothing was reworded, because the branch has moved meanwhile")),
    };
    if let Err(error) = result {
        let line = |change: &Rewording| {
            format!("{} {}\n", change.commit.id(), Written::new(&change.message).subject)
        };
        let path = repo.git_dir().join(KEPT_FILE);
        storage::write(&path, changes.iter().map(line).collect::<String>().as_bytes())?;
        bail!("{error:#}; your subjects are in {}", path.display());
    }
    super::print(&format!(
        "Reworded {} of {}. To undo: git reset --soft {head:.12}\n",
        changes.len(),
        steps.len()
    ))
}

//! The hook as a file in a hooks folder. A hook that was there is kept and runs first, and no step of
//! installing or removing leaves a moment at which it would not run.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::manager::Manager;
use super::{NAME, SKIP, content, exists, remove_file, resolved, write_script};
use crate::cli::system::{self, is_same_file};

const SCRIPT: &str = include_str!("../../../hooks/prepare-commit-msg");
const SIGN: &str = "# Written by `gitmsg install`;";

pub struct HookFile {
    /// The file that git runs.
    pub path: PathBuf,
    /// Where an earlier hook is kept. Hooks often look at their own name and at what lies beside
    /// and above them, so it keeps its name, in a folder of the same depth with links to its siblings.
    pub kept: PathBuf,
}

impl HookFile {
    pub fn within(folder: &Path) -> Self {
        let folder = resolved(folder);
        Self { path: folder.join(NAME), kept: folder.with_added_extension("before-gitmsg").join(NAME) }
    }

    /// Where pre-commit and prek move a hook that is in their way. They run it from there.
    pub fn legacy(&self) -> PathBuf {
        self.path.with_extension("legacy")
    }

    /// Everywhere that gitmsg's script may be. lefthook moves it to `.old`, and does not run it.
    fn places(&self) -> [PathBuf; 3] {
        [self.path.clone(), self.legacy(), self.path.with_extension("old")]
    }

    /// Whether the earlier hook was moved away and nothing took its place.
    pub fn has_stranded_hook(&self) -> bool {
        exists(&self.kept) && !self.places().iter().any(|place| exists(place))
    }

    /// Whether gitmsg's script runs a manager's. The manager's next install then makes the two call
    /// each other, or silences gitmsg.
    pub fn wraps_manager(&self) -> bool {
        Manager::of_hook(&self.kept).is_some() && self.places().iter().any(|place| is_ours(place))
    }

    /// Makes the hook run the shell `command`. False if the file is lefthook's, which shares it with no one.
    pub fn install(&self, command: &str) -> Result<bool> {
        if self.wraps_manager() {
            self.uninstall()?;
        }
        let place = match Manager::of_hook(&self.path) {
            Some(Manager::Lefthook) => return Ok(false),
            Some(Manager::PreCommit) => self.legacy(),
            None => self.path.clone(),
        };
        if exists(&place) && !is_ours(&place) {
            self.keep(&place).with_context(|| format!("cannot keep the hook at {}", place.display()))?;
        }
        write_script(&place, &SCRIPT.replace("@COMMAND@", &format!("{SKIP}\n{command}")))?;
        Ok(true)
    }

    /// Gives `hook` a second name. It keeps its first until gitmsg's script replaces it in one step.
    fn keep(&self, hook: &Path) -> Result<()> {
        if is_same_file(hook, &self.kept) {
            return Ok(());
        }
        ensure!(
            !exists(&self.kept),
            "an earlier hook is already kept at {}; remove one of the two",
            self.kept.display()
        );
        let (folder, aside) = (parent(&self.path), parent(&self.kept));
        fs::create_dir_all(aside)?;
        let siblings = Path::new("..").join(folder.file_name().unwrap_or_default());
        for entry in fs::read_dir(folder)? {
            let name = entry?.file_name();
            if !self.places().contains(&folder.join(&name)) && !exists(&aside.join(&name)) {
                system::link(&siblings.join(&name), &aside.join(&name))?;
            }
        }
        Ok(fs::hard_link(hook, &self.kept)?)
    }

    /// False if there was nothing to undo.
    pub fn uninstall(&self) -> Result<bool> {
        let restore = |place: &Path| {
            fs::rename(&self.kept, place).with_context(|| format!("cannot restore {}", place.display()))
        };
        let is_stranded = self.has_stranded_hook();
        if is_stranded {
            restore(&self.path)?;
        }
        // Either an install was cut short, or the manager has written its script again.
        let is_spare = self.places().iter().any(|place| is_same_file(place, &self.kept))
            || self.wraps_manager() && Manager::of_hook(&self.path).is_some();
        if is_spare {
            remove_file(&self.kept)?;
        }
        let ours: Vec<PathBuf> = self.places().into_iter().filter(|place| is_ours(place)).collect();
        for place in &ours {
            if exists(&self.kept) { restore(place)? } else { remove_file(place)? }
        }
        if !exists(&self.kept) {
            let entries = fs::read_dir(parent(&self.kept)).into_iter().flatten().flatten();
            for entry in entries {
                let (link, sibling) = (entry.path(), self.path.with_file_name(entry.file_name()));
                if link.is_symlink() || is_same_file(&link, &sibling) {
                    system::remove_link(&link)
                        .with_context(|| format!("cannot remove {}", link.display()))?;
                }
            }
            // Anything else in there is what the kept hook wrote, and stays.
            let _ = fs::remove_dir(parent(&self.kept));
        }
        Ok(is_stranded || !ours.is_empty())
    }
}

fn is_ours(path: &Path) -> bool {
    !path.is_symlink() && content(path).contains(SIGN)
}

fn parent(hook: &Path) -> &Path {
    hook.parent().expect("a hook lies in a folder")
}

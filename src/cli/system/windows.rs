use std::os::windows::fs::{symlink_dir, symlink_file};
use std::path::Path;
use std::process::{Child, Command};
use std::{fs, io};

use crate::change::text::lossy;
use crate::git;

pub const CRASH_SIGNALS: &[libc::c_int] = &[libc::SIGABRT, libc::SIGFPE, libc::SIGILL, libc::SIGSEGV];

/// Windows has no limit on a process's file size.
pub fn survive_size_limit() {}

/// Git's own shell, which is on the `PATH` only in Git Bash and in hooks. An older git cannot name it.
pub fn shell() -> Command {
    let path = git::run(&["var", "GIT_SHELL_PATH"]).map_or("sh".to_owned(), |path| lossy(&path));
    Command::new(path.trim_end())
}

pub fn spawn_group(command: &mut Command) -> io::Result<Child> {
    command.spawn()
}

/// A handler of Ctrl-C may call this, because Windows gives the handler a thread of its own.
pub fn kill_group(child: u32) -> bool {
    let output = Command::new("taskkill").args(["/f", "/t", "/pid", &child.to_string()]).output();
    output.is_ok_and(|output| output.status.success())
}

/// A process cannot be replaced, so this one waits and passes on the exit code.
pub fn exec(command: &mut Command) -> io::Error {
    match command.status() {
        Ok(status) => crate::cli::exit(status.code().unwrap_or(1)),
        Err(error) => error,
    }
}

/// Files have no such bit, and git runs any hook that exists.
pub fn make_executable(_: &Path) -> io::Result<()> {
    Ok(())
}

pub fn is_executable(path: &Path) -> bool {
    path.is_file()
}

/// Symbolic links take a privilege that most users lack. A file then gets a hard link.
pub fn link(target: &Path, path: &Path) -> io::Result<()> {
    let original = path.with_file_name(target);
    if original.is_dir() {
        symlink_dir(target, path)
    } else {
        symlink_file(target, path).or_else(|_| fs::hard_link(original, path))
    }
}

/// A link to a folder counts as a folder.
pub fn remove_link(path: &Path) -> io::Result<()> {
    if path.is_dir() { fs::remove_dir(path) } else { fs::remove_file(path) }
}

pub fn is_same_file(one: &Path, other: &Path) -> bool {
    one.is_symlink() == other.is_symlink() && same_file::is_same_file(one, other).unwrap_or(false)
}

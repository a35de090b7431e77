use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Child, Command};
use std::{fs, io};

pub const CRASH_SIGNALS: &[libc::c_int] =
    &[libc::SIGABRT, libc::SIGBUS, libc::SIGFPE, libc::SIGILL, libc::SIGSEGV];

/// Makes a write past the file size limit fail as on a full disk, where it would kill the process.
pub fn survive_size_limit() {
    // SAFETY: ignoring a signal runs no code.
    unsafe { libc::signal(libc::SIGXFSZ, libc::SIG_IGN) };
}

pub fn shell() -> Command {
    Command::new("sh")
}

/// Starts a program that `kill_group` can end.
pub fn spawn_group(command: &mut Command) -> io::Result<Child> {
    command.process_group(0).spawn()
}

/// Ends a child with all that it started. A handler of Ctrl-C may call this.
pub fn kill_group(child: u32) -> bool {
    // SAFETY: the group is that of a child of this process.
    unsafe { libc::killpg(child as libc::pid_t, libc::SIGKILL) == 0 }
}

/// Runs a program in place of this one, and returns only if it cannot be started.
pub fn exec(command: &mut Command) -> io::Error {
    command.exec()
}

pub fn make_executable(path: &Path) -> io::Result<()> {
    fs::set_permissions(path, fs::Permissions::from_mode(0o755))
}

pub fn is_executable(path: &Path) -> bool {
    path.metadata().is_ok_and(|file| file.permissions().mode() & 0o111 != 0)
}

/// Makes a link at `path`. A relative `target` starts from the link's folder.
pub fn link(target: &Path, path: &Path) -> io::Result<()> {
    std::os::unix::fs::symlink(target, path)
}

pub fn remove_link(path: &Path) -> io::Result<()> {
    fs::remove_file(path)
}

/// Whether these are two names of one file. A symbolic link is a file of its own.
pub fn is_same_file(one: &Path, other: &Path) -> bool {
    let identity = |path: &Path| path.symlink_metadata().ok().map(|file| (file.dev(), file.ino()));
    identity(one).is_some_and(|one| Some(one) == identity(other))
}

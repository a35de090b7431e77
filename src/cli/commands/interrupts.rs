//! Catches Ctrl-C where there is something to clean up before exiting.

/// While this lives, Ctrl-C does not kill gitmsg, so it can restore the terminal or say where a message is.
/// Programs that it starts are killed as usual.
pub struct Interrupts(libc::sighandler_t);

impl Interrupts {
    pub fn note() -> Self {
        extern "C" fn nothing(_: libc::c_int) {}
        Self::calling(nothing)
    }

    /// `handler` runs as a signal handler, so it must not lock or allocate.
    pub(super) fn calling(handler: extern "C" fn(libc::c_int)) -> Self {
        // SAFETY: no caller's handler locks or allocates.
        Self(unsafe { libc::signal(libc::SIGINT, handler as *const () as libc::sighandler_t) })
    }
}

impl Drop for Interrupts {
    fn drop(&mut self) {
        // SAFETY: this is the handler that was there before.
        unsafe { libc::signal(libc::SIGINT, self.0) };
    }
}

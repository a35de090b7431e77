//! A real pseudo-terminal, to type into the picker.

use rexpect::session::{PtySession, spawn_command};

use crate::sandbox::Sandbox;

const UP: &str = "k";
pub const ENTER: &str = "\r";

pub struct Terminal(PtySession);

impl Terminal {
    pub fn start(sandbox: &Sandbox, command: &str) -> Self {
        let shell = format!(
            "trap : INT; stty rows 40 cols 120; stty -g > ~/before; {command}; echo \"code $?.\"; stty -g > ~/after"
        );
        let mut command = sandbox.command(&shell);
        command.env("TERM", "xterm").env("NO_COLOR", "1");
        Self(spawn_command(command, Some(120_000)).unwrap())
    }

    /// Waits for the list of drafts.
    pub fn open(sandbox: &Sandbox, command: &str) -> Self {
        let mut terminal = Self::start(sandbox, command);
        terminal.sees("[more drafts]");
        terminal
    }

    pub fn sees(&mut self, text: &str) -> String {
        // rexpect makes a character of each byte.
        let bytes: Vec<u8> = self.0.exp_string(text).unwrap().chars().map(|c| c as u8).collect();
        crate::sandbox::text(&bytes)
    }

    pub fn types(&mut self, keys: &str) -> &mut Self {
        // A key sent before the terminal is raw again would be taken by the line editor of the kernel.
        for key in keys.chars() {
            let is_cooked = |session: &PtySession| {
                let file = session.process().get_file_handle().unwrap();
                let mut modes: libc::termios = unsafe { std::mem::zeroed() };
                unsafe { libc::tcgetattr(std::os::fd::AsRawFd::as_raw_fd(&file), &mut modes) };
                modes.c_lflag & libc::ICANON != 0
            };
            std::thread::sleep(std::time::Duration::from_millis(20));
            for _ in (0..60_000).take_while(|_| is_cooked(&self.0)) {
                std::thread::sleep(std::time::Duration::from_millis(1));
            }
            self.0.send(&key.to_string()).unwrap();
            self.0.flush().unwrap();
        }
        self
    }

    /// Chooses the entry that is `above` the end of the list, where "more drafts" is 1.
    pub fn chooses(&mut self, above: usize) -> &mut Self {
        self.types(&(UP.repeat(above) + ENTER))
    }

    /// What was written up to the end.
    pub fn ends(&mut self, code: i32) -> String {
        let rest = self.0.exp_eof().unwrap();
        assert!(rest.contains(&format!("code {code}.")), "{rest}");
        rest
    }
}

//! A list to choose from with the keyboard, and a line to type in. Both fit a terminal of any size.

use anyhow::Result;
use console::{Key, Term, measure_text_width, style, truncate_str};
use rustyline::error::ReadlineError;
use rustyline::{Behavior, Cmd, Config, DefaultEditor, KeyCode, KeyEvent, Modifiers};

use super::Exit;
use super::interrupts::Interrupts;
use crate::change::text::printable;

/// How long after Esc the rest of an arrow key may arrive.
const ESCAPE_MS: u16 = 50;
const POINTER: &str = "> ";
const INDENT: &str = "  ";

pub struct Item {
    pub text: String,
    /// A word shown in brackets after the text, or nothing.
    pub mark: &'static str,
}

pub struct Menu<'a> {
    /// Lines above the prompt. They give way first in a short terminal.
    pub heading: &'a [String],
    pub prompt: &'a str,
    pub items: &'a [Item],
}

impl Menu<'_> {
    /// The index of the chosen item. Esc and Ctrl-C end in `Exit`.
    pub fn choose(&self, mut at: usize) -> Result<usize> {
        let (terminal, _interrupts) = (Term::buffered_stderr(), Interrupts::note());
        terminal.hide_cursor()?;
        let count = self.items.len();
        let chosen = loop {
            let (height, width) = terminal.size();
            // The cursor takes a row, and some terminals wrap as soon as the last column is filled.
            let lines = self.lines(at, usize::from(width).max(8) - 1, usize::from(height).max(3) - 1);
            lines.iter().try_for_each(|line| terminal.write_line(line))?;
            terminal.flush()?;
            let key = terminal.read_key_raw();
            terminal.clear_last_lines(lines.len())?;
            match key {
                Ok(Key::ArrowDown | Key::Tab | Key::Char('j')) => at = (at + 1) % count,
                Ok(Key::ArrowUp | Key::BackTab | Key::Char('k')) => at = (at + count - 1) % count,
                Ok(Key::Enter) => break Ok(at),
                Ok(Key::Escape | Key::CtrlC | Key::Char('q')) => break Err(Exit::CANCELLED.into()),
                Ok(_) => {}
                Err(error) => break Err(error.into()),
            }
        };
        terminal.show_cursor()?;
        terminal.flush()?;
        chosen
    }

    /// What is shown with item `at` highlighted. That item is wrapped, so nothing is chosen half seen.
    /// So are the others, if the terminal has the rows.
    fn lines(&self, at: usize, width: usize, height: usize) -> Vec<String> {
        let (room, height) = (width - INDENT.len(), height - 1);
        let mut items: Vec<Vec<String>> = self.items.iter().map(|item| item.rows(room)).collect();
        if self.heading.len() + items.iter().map(Vec::len).sum::<usize>() > height {
            for other in (0..items.len()).filter(|&other| other != at) {
                items[other] = vec![cut(&self.items[other].line(), room)];
            }
            items[at].truncate(height);
        }
        let others = (height - items[at].len()).min(items.len() - 1);
        let first = at.saturating_sub(others / 2).min(items.len() - 1 - others);

        let mut list = Vec::new();
        for (index, rows) in items.iter().enumerate().skip(first).take(others + 1) {
            for (row, text) in rows.iter().enumerate() {
                let line = format!("{}{text}", if index == at && row == 0 { POINTER } else { INDENT });
                list.push(if index == at { style(line).for_stderr().cyan().to_string() } else { line });
            }
        }
        let heading = self.heading.iter().take(height - list.len());
        let heading = heading.map(|line| style(cut(&printable(line), width)).for_stderr().dim());
        let prompt = style(cut(self.prompt, width)).for_stderr().bold();
        heading.chain([prompt]).map(|line| line.to_string()).chain(list).collect()
    }
}

impl Item {
    fn line(&self) -> String {
        let text = printable(&self.text);
        if self.mark.is_empty() { text } else { format!("{text}  ({})", self.mark) }
    }

    /// Rows after the first are indented, to tell them from the next item.
    fn rows(&self, width: usize) -> Vec<String> {
        let text = self.line();
        if measure_text_width(&text) <= width {
            return vec![text];
        }
        let rows = wrapped(&text, width - INDENT.len()).into_iter().enumerate();
        rows.map(|(row, text)| format!("{}{}", if row == 0 { "" } else { INDENT }, text.trim_end())).collect()
    }
}

fn cut(text: &str, width: usize) -> String {
    truncate_str(text, width, "…").into_owned()
}

/// Lines of at most `width` columns, broken after a space where there is one.
fn wrapped(text: &str, width: usize) -> Vec<String> {
    let (mut lines, mut line) = (Vec::new(), String::new());
    for c in text.chars() {
        while !line.is_empty() && measure_text_width(&format!("{line}{c}")) > width {
            let rest = line.split_off(line.rfind(' ').map_or(line.len(), |space| space + 1));
            lines.push(std::mem::replace(&mut line, rest));
        }
        line.push(c);
    }
    lines.push(line);
    lines
}

/// A line that starts as `text`. Esc and Ctrl-C end in `Exit`.
pub fn read_line(prompt: &str, text: &str) -> Result<String> {
    let config = Config::builder().keyseq_timeout(Some(ESCAPE_MS)).behavior(Behavior::PreferTerm);
    let mut editor = DefaultEditor::with_config(config.build())?;
    editor.bind_sequence(KeyEvent(KeyCode::Esc, Modifiers::NONE), Cmd::Interrupt);
    editor.readline_with_initial(prompt, (&printable(text), "")).map_err(|error| match error {
        ReadlineError::Interrupted | ReadlineError::Eof => Exit::CANCELLED.into(),
        error => error.into(),
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::change::text::arbitrary;

    #[test]
    fn any_menu_fits_any_terminal_and_shows_the_highlighted_item_whole() {
        for seed in 0..300 {
            let mut rng = fastrand::Rng::with_seed(seed);
            let items: Vec<Item> = (0..rng.u64(1..12))
                .map(|at| Item { text: arbitrary(seed + at), mark: ["", "unsure"][rng.usize(..2)] })
                .collect();
            let menu = Menu { heading: &[arbitrary(seed + 20)], prompt: "Enter commits", items: &items };
            let (at, width, height) = (rng.usize(..items.len()), rng.usize(7..60), rng.usize(2..20));
            let lines = menu.lines(at, width, height);
            assert!(
                lines.len() <= height && lines.iter().all(|line| measure_text_width(line) <= width),
                "{lines:?}"
            );
            let shown = console::strip_ansi_codes(&menu.lines(at, width, 200).concat()).replace(' ', "");
            assert!(shown.contains(&printable(&items[at].text).replace(' ', "")), "{shown}");
        }
    }
}

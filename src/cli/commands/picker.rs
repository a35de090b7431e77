//! Lets a person choose among drafts, edit one, or start one.

use crate::draft::{Draft, MOST_DRAFTS};
use anyhow::Result;
use dialoguer::Select;
use dialoguer::console::{Term, truncate_str};
use dialoguer::theme::ColorfulTheme;
use rustyline::error::ReadlineError;
use rustyline::{Behavior, Cmd, Config, DefaultEditor, KeyCode, KeyEvent, Modifiers};

use super::Exit;
use super::drafting::first_words;
use super::interrupts::Interrupts;

const MORE: usize = 5;
/// How long after Esc the rest of an arrow key may arrive.
const ESCAPE_MS: u16 = 50;

#[derive(Clone, Copy, PartialEq)]
enum Action {
    Edit,
    Open,
    Start,
    More,
}

pub struct Pick {
    pub subject: String,
    pub wants_editor: bool,
}

/// `draft` makes a number of drafts that start with the given words. Esc and Ctrl-C end in `Exit`.
pub fn pick(
    prompt: &str,
    (mut typed, mut count): (String, usize),
    mut draft: impl FnMut(&str, usize) -> Result<Vec<Draft>>,
) -> Result<Pick> {
    let (mut subjects, mut start): (Vec<String>, usize) = (Vec::new(), 0);
    loop {
        let known = subjects.len();
        for Draft { subject, .. } in draft(&typed, count)? {
            if subjects.len() < count && !subjects.contains(&subject) {
                subjects.push(subject);
            }
        }
        let mut actions = vec![
            (Action::Edit, "[edit one here]"),
            (Action::Open, "[open one in the editor]"),
            (Action::Start, "[type the first words]"),
        ];
        actions.extend(
            (count < MOST_DRAFTS && subjects.len() > known).then_some((Action::More, "[more drafts]")),
        );
        let items: Vec<&str> =
            subjects.iter().map(String::as_str).chain(actions.iter().map(|action| action.1)).collect();
        loop {
            let chosen = select(prompt, &items, start.min(subjects.len() - 1))?;
            let Some(&(action, _)) = chosen.checked_sub(subjects.len()).map(|at| &actions[at]) else {
                return Ok(Pick { subject: subjects.swap_remove(chosen), wants_editor: false });
            };
            let one = || select("Which one?", &items[..subjects.len()], 0).map(|at| subjects[at].clone());
            match action {
                Action::Open => return Ok(Pick { subject: one()?, wants_editor: true }),
                Action::Edit => match read_line("Edit: ", &one()?)?.trim() {
                    "" => continue,
                    subject => return Ok(Pick { subject: subject.to_owned(), wants_editor: false }),
                },
                Action::More => (start, count) = (subjects.len(), (count + MORE).min(MOST_DRAFTS)),
                Action::Start => {
                    let Ok(words) = first_words(&read_line("First words: ", &typed)?) else { continue };
                    (typed, start) = (words, 0);
                    subjects.clear();
                }
            }
            break;
        }
    }
}

fn select(prompt: &str, items: &[&str], start: usize) -> Result<usize> {
    let (terminal, _interrupts) = (Term::stderr(), Interrupts::note());
    // A line that wraps would be left behind when the list is drawn again.
    let width = usize::from(terminal.size().1).saturating_sub(3).max(10);
    let items = items.iter().map(|item| truncate_str(item, width, "…"));
    let theme = ColorfulTheme::default();
    let chosen = Select::with_theme(&theme)
        .with_prompt(prompt)
        .items(items)
        .default(start)
        .report(false)
        .interact_on_opt(&terminal);
    terminal.show_cursor()?;
    match chosen {
        Err(dialoguer::Error::IO(error)) if error.kind() != std::io::ErrorKind::Interrupted => {
            Err(error.into())
        }
        chosen => chosen.ok().flatten().ok_or(Exit::CANCELLED.into()),
    }
}

/// dialoguer's own input ignores Esc, and miscounts wide letters.
fn read_line(prompt: &str, text: &str) -> Result<String> {
    let config = Config::builder().keyseq_timeout(Some(ESCAPE_MS)).behavior(Behavior::PreferTerm);
    let mut editor = DefaultEditor::with_config(config.build())?;
    editor.bind_sequence(KeyEvent(KeyCode::Esc, Modifiers::NONE), Cmd::Interrupt);
    editor.readline_with_initial(prompt, (text, "")).map_err(|error| match error {
        ReadlineError::Interrupted | ReadlineError::Eof => Exit::CANCELLED.into(),
        error => error.into(),
    })
}

//! Lets a person choose among drafts, edit one, or steer them.

use anyhow::Result;

use super::drafting::{first_words, hint};
use super::menu::{Item, Menu, read_line};
use super::subjects::{Offer, Request};
use crate::change::Change;
use crate::draft::MOST_DRAFTS;

const MORE: usize = 5;
const FILES_SHOWN: usize = 4;

#[derive(Clone, Copy, PartialEq)]
pub enum Action {
    Hint,
    Ask,
    Edit,
    Open,
    Stop,
    Start,
    More,
}

impl Action {
    fn label(self) -> &'static str {
        match self {
            Self::Hint => "[say why you made the change]",
            Self::Ask => "[ask the larger model]",
            Self::Edit => "[edit one here]",
            Self::Open => "[open one in the editor]",
            Self::Stop => "[keep the rest and finish]",
            Self::Start => "[type the first words]",
            Self::More => "[more drafts]",
        }
    }
}

pub struct Pick {
    pub subject: String,
    /// Whether it came by the picker's `special` action.
    pub is_special: bool,
}

pub struct Picker<'a> {
    pub heading: Vec<String>,
    pub prompt: &'a str,
    /// `Open`, which picks a draft, or `Stop`, which picks the first. The caller carries it out.
    pub special: Action,
    /// Whether `gitmsg.command` is set.
    pub can_ask: bool,
}

/// The files that are described, as lines of a heading.
pub fn files(change: &Change) -> Vec<String> {
    let shown = change.files.iter().take(FILES_SHOWN);
    let mut lines: Vec<String> = shown.map(|file| format!("{} {}", file.status.word(), file.path)).collect();
    if change.file_count() > FILES_SHOWN {
        lines.truncate(FILES_SHOWN - 1);
        lines.push(format!("and {} more files", change.file_count() - lines.len()));
    }
    lines
}

impl Picker<'_> {
    /// `offer` makes at least one subject for a request. Esc and Ctrl-C end in `Exit`.
    pub fn pick(
        &self,
        mut request: Request,
        mut offer: impl FnMut(&Request) -> Result<Vec<Offer>>,
    ) -> Result<Pick> {
        let mut offers: Vec<Offer> = Vec::new();
        loop {
            let known = offers.len();
            // More drafts are local ones, since the program would be given the same prompt again.
            let new = offer(&Request { asks: request.asks && known == 0, ..request.clone() })?;
            offers = request.keep(offers.into_iter().chain(new));
            let mut actions = vec![Action::Hint];
            actions.extend(self.can_ask.then_some(Action::Ask));
            actions.extend([Action::Edit, self.special, Action::Start]);
            actions.extend((request.count < MOST_DRAFTS && offers.len() > known).then_some(Action::More));
            let drafts =
                offers.iter().map(|offer| Item { text: offer.draft.subject.clone(), mark: offer.mark() });
            let entries = actions.iter().map(|action| Item { text: action.label().to_owned(), mark: "" });
            let items: Vec<Item> = drafts.chain(entries).collect();
            let menu = Menu { heading: &self.heading, prompt: self.prompt, items: &items };
            let one = || {
                let menu = Menu { prompt: "Which one?", items: &items[..offers.len()], ..menu };
                menu.choose(0).map(|at| items[at].text.clone())
            };
            let action = loop {
                let chosen = menu.choose(known.min(offers.len() - 1))?;
                if chosen < offers.len() {
                    return Ok(Pick { subject: items[chosen].text.clone(), is_special: false });
                }
                let action = actions[chosen - offers.len()];
                match action {
                    Action::Open => return Ok(Pick { subject: one()?, is_special: true }),
                    Action::Stop => return Ok(Pick { subject: items[0].text.clone(), is_special: true }),
                    Action::Edit => match read_line("Edit: ", &one()?)?.trim() {
                        "" => continue,
                        subject => return Ok(Pick { subject: subject.to_owned(), is_special: false }),
                    },
                    Action::Start => match first_words(&read_line("First words: ", &request.typed)?) {
                        Ok(words) => request.typed = words,
                        Err(_) => continue,
                    },
                    Action::Hint => match hint(&read_line("Why: ", &request.hint)?) {
                        Ok(words) => request.hint = words,
                        Err(_) => continue,
                    },
                    Action::Ask => request.asks = true,
                    Action::More => request.count = (request.count + MORE).min(MOST_DRAFTS),
                }
                break action;
            };
            if action != Action::More {
                offers.clear();
            }
        }
    }
}

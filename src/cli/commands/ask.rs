//! Asks the user's own larger model for subjects: what it is told, and how its answer is read.

use anyhow::{Context, Result, ensure};

use super::subjects::{Offer, Origin};
use super::{Exit, program};
use crate::change::secret;
use crate::change::text::{cut, lossy, printable, regex};
use crate::cli::settings::Ask;
use crate::draft::{Draft, DraftContext};
use crate::message::style::Form;
use crate::model::Model;

/// How many subjects are asked for. Local drafts fill the rest of a list.
const SUBJECTS: usize = 3;
/// How many lines of an answer are tried.
const MOST_LINES: usize = 30;
const MOST_COMMITS: usize = 30;
const MOST_PREFIXES: usize = 40;

pub const UNSET: &str =
    "no program is set to ask; name one, as in: git config --global gitmsg.command 'ollama run MODEL'";

/// All that the program gets.
pub fn prompt(context: &DraftContext, ask: &Ask) -> String {
    let what = if context.request.is_some() {
        "titles for this pull request"
    } else {
        "commit subjects for this change"
    };
    let language = ask.language.as_deref().unwrap_or("English");
    let mut lines = vec![context.shareable().trim_end().to_owned()];
    let commits = context.request.iter().flat_map(|request| &request.commits).take(MOST_COMMITS);
    lines.extend(commits.map(|subject| format!("commit: {}", printable(subject))));
    lines.extend([
        String::new(),
        format!("Write {SUBJECTS} different {what}, in {language}."),
        format!(
            "Each is one line of at most {} characters that says what the change does.",
            context.style.room
        ),
        "Use only names and numbers that appear above. Add no ticket number.".to_owned(),
    ]);
    let prefixes: Vec<&str> =
        context.style.prefixes.iter().take(MOST_PREFIXES).map(|prefix| prefix.trim_end()).collect();
    lines.push(match context.style.form {
        Form::Plain => "Start with a verb, and no prefix.".to_owned(),
        Form::Auto => format!("A line may start with one of these prefixes: {}", prefixes.join(" ")),
        Form::Conventional | Form::Area => {
            format!("Start each with one of these prefixes: {}", prefixes.join(" "))
        }
    });
    for (lead, words) in
        [("The author's reason for the change", &context.hint), ("Start each with exactly", &context.typed)]
    {
        if !words.is_empty() {
            lines.push(format!("{lead}: {}", secret::redact_line(words)));
        }
    }
    lines.push("Print only those lines, best first, with no numbering, quotes or other text.\n".to_owned());
    lines.join("\n")
}

/// At least one subject, each of which has passed the checks that gitmsg's own drafts pass.
pub fn offers(context: &DraftContext, model: &Model, ask: &Ask) -> Result<Vec<Offer>> {
    let answer = program::run(ask.command.as_deref().context(UNSET)?, &prompt(context, ask), ask.timeout)?;
    let lines = subjects_in(&answer);
    ensure!(!lines.is_empty(), "printed no subject");
    let accepted = lines.iter().filter_map(|line| context.accept(model, line));
    let accepted = accepted.filter(|subject| subject.starts_with(context.typed.trim_end())).take(SUBJECTS);
    let offers: Vec<Offer> =
        accepted.map(|subject| Offer { draft: Draft::unscored(subject), origin: Origin::Command }).collect();
    ensure!(
        !offers.is_empty(),
        "gave no subject that fits the change's names and the repository's style; its first was \"{}\"",
        cut(&lines[0], 100)
    );
    Ok(offers)
}

/// The line that reports a failure of `offers`.
pub fn failure(error: &anyhow::Error) -> String {
    format!("only local drafts: gitmsg.command {error:#}")
}

/// As `offers`, but a failure is one line on standard error, and no subjects.
pub fn offers_or_none(context: &DraftContext, model: &Model, ask: &Ask) -> Result<Vec<Offer>> {
    let terminal = console::Term::stderr();
    if terminal.is_term() {
        terminal.write_str("Asking…")?;
    }
    let result = offers(context, model, ask);
    if terminal.is_term() {
        terminal.clear_line()?;
    }
    match result {
        Err(error) if !error.is::<Exit>() => {
            super::warn(&failure(&error));
            Ok(Vec::new())
        }
        result => result,
    }
}

/// The lines of an answer, without the reasoning, introduction and Markdown that chat models add.
fn subjects_in(answer: &str) -> Vec<String> {
    let answer = answer.rsplit("</think>").next().unwrap_or_default();
    let answer = answer.rsplit("...done thinking.").next().unwrap_or_default();
    let marker = regex!(r"^(?:[-*+]|\d{1,2}[.)]) +");
    let lines =
        answer.trim_start_matches('\u{feff}').lines().map(str::trim).filter(|line| !line.starts_with("```"));
    let lines: Vec<&str> = lines.collect();
    // If the answer has a list, the lines around it are only commentary.
    let is_list = lines.iter().any(|line| marker.is_match(line.as_bytes()));
    let items = lines.into_iter().filter(|line| !is_list || marker.is_match(line.as_bytes()));
    let bare = items.map(|line| {
        let line = lossy(&marker.replace(line.as_bytes(), b""));
        let unwrapped = ["**", "\"", "'", "`"].into_iter().fold(line.as_str(), |line, quote| {
            let inner = line.strip_prefix(quote).and_then(|rest| rest.strip_suffix(quote));
            inner.filter(|inner| !inner.contains(quote)).unwrap_or(line)
        });
        unwrapped.trim().to_owned()
    });
    bare.filter(|line| line.contains(char::is_alphanumeric) && !line.ends_with(':'))
        .take(MOST_LINES)
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::change::text::arbitrary;

    #[test]
    fn what_chat_models_add_is_dropped() {
        for answer in [
            "Add a mean\nSum `a` and `b`\n",
            "\u{feff}Add a mean\r\n\r\nSum `a` and `b`\r\n",
            "<think>\n- Hmm\n</think>\nHere they are:\n```text\nAdd a mean\nSum `a` and `b`\n```\n",
            "Sure!\n\n1. **\"Add a mean\"**\n2) Sum `a` and `b`\n\nI hope this helps.",
        ] {
            assert_eq!(subjects_in(answer), ["Add a mean", "Sum `a` and `b`"], "{answer}");
        }
    }

    #[test]
    fn any_answer_gives_only_its_own_single_lines() {
        for answer in (0..500).map(arbitrary) {
            assert!(
                subjects_in(&answer).iter().all(|line| answer.contains(line) && !line.contains('\n')),
                "{answer:?}"
            );
        }
    }
}

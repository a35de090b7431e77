use anyhow::{Context, Result};
use clap::Args;

use crate::change::text::printable;
use crate::change::{Content, FileChange};
use crate::draft::{DraftContext, exact};
use crate::git::Repo;
use crate::message::style::Form;
use crate::model::sketch;

/// Show each staged file's type, the facts, the sketch, the style and what the model reads
#[derive(Args)]
pub struct Explain {
    /// Print only the prompt that gitmsg.command would get, exactly
    #[arg(long)]
    prompt: bool,
    /// As for `gitmsg suggest`
    #[arg(long, value_name = "TEXT", default_value = "", hide_default_value = true, value_parser = super::drafting::hint)]
    hint: String,
}

impl Explain {
    pub fn run(self) -> Result<()> {
        let repo = Repo::from_env()?;
        let settings = super::settings(Some(&repo))?;
        let mut context =
            DraftContext::staged(&repo, repo.head(), &settings.draft)?.context(super::NOTHING_STAGED)?;
        context.hint = self.hint;
        if self.prompt {
            return super::print(&super::ask::prompt(&context, &settings.ask));
        }
        let mut model = super::builtin::model(&settings)?;
        super::drafting::adapt(&mut model, &repo);
        let input = context.input(&model);

        let mut lines = vec!["Files, most important first:".to_owned()];
        for (at, file) in context.change.files.iter().enumerate() {
            let from = file.old_path().map(|from| format!("{from} -> ")).unwrap_or_default();
            let adapted = if model.is_adapted(file.file_type()) { " (adapted)" } else { "" };
            let share = input
                .file_tokens
                .get(at)
                .map_or("only counted".to_owned(), |tokens| format!("{tokens} tokens"));
            lines.push(format!(
                "  {} {from}{}: {} model{adapted}, {}, {share}",
                file.status.word(),
                file.path,
                file.file_type().name(),
                content(file)
            ));
        }
        if context.change.unlisted > 0 {
            lines.push(format!("  and {} more, only counted", context.change.unlisted));
        }
        let facts = context.change.facts();
        if !facts.is_empty() {
            let whole = if context.change.is_explained() { ", which tell the whole change" } else { "" };
            lines.push(format!("Facts{whole}:"));
            lines.extend(facts.iter().map(|fact| format!("  {fact}")));
        }
        if let Some(subject) = exact::exact(&context) {
            lines.push(format!("Exact subject: {subject}"));
        }
        if !input.sketch.entries().is_empty() {
            lines.push("Java sketch:".to_owned());
        }
        lines.extend(
            input
                .sketch
                .entries()
                .iter()
                .map(|(token, name)| format!("  {} = {name}", sketch::label(*token).unwrap_or_default())),
        );
        lines.push(format!(
            "Style: {}",
            match context.style.form {
                Form::Auto => "mixed, so a prefix is optional",
                Form::Conventional => "Conventional Commits",
                Form::Area => "an area prefix",
                Form::Plain => "plain",
            }
        ));
        lines.push(format!("The model reads these {} tokens, earlier subjects first:", input.tokens.len()));
        lines.extend(input.display(&model.vocabulary).lines().map(|line| format!(" {line}")));
        if !context.has_text() {
            lines.push("No file has text to read, so the first draft comes from paths alone.".to_owned());
        }
        if settings.ask.command.is_some() {
            lines.push("When it is asked, gitmsg.command gets this prompt:".to_owned());
            lines.extend(super::ask::prompt(&context, &settings.ask).lines().map(|line| format!("  {line}")));
        }
        super::print(&lines.iter().map(|line| printable(line) + "\n").collect::<String>())
    }
}

fn content(file: &FileChange) -> String {
    match file.content {
        Content::Text if file.lines == 1 => "1 line",
        Content::Text => return format!("{} lines", file.lines),
        Content::Binary => "binary",
        Content::Generated => "generated or excluded",
        Content::Unread => "not read",
        Content::Symlink => "a link",
        Content::Submodule => "a submodule",
        Content::Unchanged => "same content",
        Content::LineEndings => "same lines",
        Content::MadeExecutable | Content::MadePlain => "only its mode",
    }
    .to_owned()
}

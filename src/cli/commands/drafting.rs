//! What the commands that draft have in common: their flags, the model's loading, and their output.

use std::io::IsTerminal;
use std::mem::ManuallyDrop;
use std::path::PathBuf;
use std::thread::JoinHandle;

use anyhow::{Context, Result, ensure};
use clap::Args;
use serde_json::json;

use super::subjects::{Offer, Request};
use crate::change::text::{is_unprintable, printable};
use crate::cli::settings::{LEAST_LENGTH, Settings};
use crate::draft::stages::timed;
use crate::draft::{Drafter, MOST_DRAFTS};
use crate::git::Repo;
use crate::message::style::Form;
use crate::model::Model;
use crate::model::runtime::{DevicePreference, Workload};

const CANDIDATES: usize = 5;

#[derive(Args)]
pub struct Flags {
    /// Write the drafts one a line, best first, instead of asking
    #[arg(long)]
    print: bool,
    /// Write {"drafts": [{"subject": ..., "score": ...}], "body": ...} instead of asking
    #[arg(long, conflicts_with = "print")]
    pub json: bool,
    /// How many drafts [default: 1 when printing, else 5]
    #[arg(short = 'n', value_name = "N", value_parser = clap::value_parser!(u8).range(1..=MOST_DRAFTS as i64))]
    count: Option<u8>,
    /// The first words, which the model finishes
    #[arg(long, value_name = "TEXT", default_value = "", hide_default_value = true, value_parser = first_words)]
    prefix: String,
    /// Why the change was made, in a few words, which drafts may quote
    #[arg(long, value_name = "TEXT", default_value = "", hide_default_value = true, value_parser = hint)]
    hint: String,
    /// Also ask the program in gitmsg.command, and put its subjects first
    #[arg(long)]
    ask: bool,
    /// Overrides gitmsg.style
    #[arg(long)]
    style: Option<Form>,
    /// Overrides gitmsg.maxLength
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(LEAST_LENGTH as i64..))]
    max_length: Option<u16>,
    /// Overrides gitmsg.device
    #[arg(long)]
    device: Option<DevicePreference>,
}

/// What becomes of the drafts.
#[derive(Clone, Copy, PartialEq)]
pub enum Mode {
    Pick,
    Print,
}

impl Flags {
    pub fn settings(&self, repo: Option<&Repo>) -> Result<Settings> {
        let mut settings = super::settings(repo)?;
        let style = &mut settings.draft.style;
        style.form = self.style.unwrap_or(style.form);
        style.max_length = self.max_length.map_or(style.max_length, usize::from);
        settings.device = self.device.unwrap_or(settings.device);
        ensure!(!self.ask || settings.ask.command.is_some(), super::ask::UNSET);
        Ok(settings)
    }

    /// Whether there is a person to ask.
    pub fn has_person(&self) -> bool {
        !self.print && !self.json && std::io::stdin().is_terminal() && std::io::stderr().is_terminal()
    }

    pub fn request(&self, mode: Mode) -> Request {
        let count =
            self.count.map_or(if mode == Mode::Pick || self.json { CANDIDATES } else { 1 }, usize::from);
        Request { count, typed: self.prefix.clone(), hint: self.hint.clone(), asks: self.ask }
    }

    pub fn write(&self, drafts: &[Offer], body: &str) -> Result<()> {
        if self.json {
            return super::print(&format!("{}\n", json!({ "drafts": drafts, "body": body })));
        }
        let subjects: String = drafts.iter().map(|offer| printable(&offer.draft.subject) + "\n").collect();
        super::print(&if body.is_empty() { subjects } else { format!("{subjects}\n{body}") })
    }
}

pub fn first_words(text: &str) -> Result<String, &'static str> {
    if text.contains(is_unprintable) {
        Err("a subject is one line of text")
    } else {
        Ok(text.trim_start().to_owned())
    }
}

/// A hint as one line.
pub fn hint(text: &str) -> Result<String, &'static str> {
    let words: Vec<&str> = text
        .split(|c: char| c.is_whitespace() || is_unprintable(c))
        .filter(|word| !word.is_empty())
        .collect();
    Some(words.join(" "))
        .filter(|line| line.chars().count() <= 500)
        .ok_or("a hint has at most 500 characters")
}

/// The model, loading while git is read.
pub struct Loading(Result<JoinHandle<Result<Drafter>>>);

impl Loading {
    pub fn start(settings: &Settings) -> Self {
        let device = settings.device;
        let load = move |folder: PathBuf| Drafter::load(Model::open(&folder)?, device, Workload::ONE);
        Self(super::builtin::folder(settings).map(|folder| std::thread::spawn(move || load(folder))))
    }

    /// The drafter is never dropped: the process soon ends, and freeing ONNX Runtime's memory would only delay that.
    pub fn finish(self, repo: Option<&Repo>) -> Result<ManuallyDrop<Drafter>> {
        let mut drafter = timed("load", || self.0?.join().ok().context("the model failed to load")?)?;
        if let Some(repo) = repo {
            adapt(&mut drafter.model, repo);
        }
        Ok(ManuallyDrop::new(drafter))
    }
}

/// Uses the repository's own adapters where it has them and they fit.
pub fn adapt(model: &mut Model, repo: &Repo) {
    if let Err(error) = model.adapt(repo) {
        super::warn(&format!("drafting without adapters: {error:#}"));
    }
}

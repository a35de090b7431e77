use std::time::Instant;

use anyhow::Result;
use clap::Args;

use crate::change::file_type::FileType;
use crate::change::text::printable;
use crate::cli::hook::{Occasion, Quiet};
use crate::cli::install::config::{PROGRAM, PathSetting, Scope};
use crate::cli::install::local::{self, Status};
use crate::cli::install::outdated;
use crate::cli::settings::config::{KEYS, Source};
use crate::cli::settings::{Config, Settings};
use crate::draft::{DraftContext, Drafter};
use crate::git::{Repo, patch};
use crate::model::runtime::{Device, DevicePreference, Location, VERSION, Workload, setup};

const SAMPLE: &str = "diff --git a/client.py b/client.py\n--- a/client.py\n+++ b/client.py\n@@ -1 +1 @@\n-TIMEOUT = 10\n+TIMEOUT = 30\n";

/// Check the hook, settings, model and runtime, and say how to mend what is broken
#[derive(Args)]
pub struct Doctor {}

#[derive(Default)]
struct Report {
    lines: Vec<String>,
    has_faults: bool,
}

impl Doctor {
    pub fn run(self) -> Result<()> {
        let (mut report, repo) = (Report::default(), Repo::from_env());
        match outdated::faults(repo.as_ref().ok()) {
            Ok(faults) => {
                for fault in faults {
                    report.fault("hook", &fault.text, Some(fault.remedy));
                }
            }
            Err(error) => report.fault("hook", &format!("{error:#}"), None),
        }
        match &repo {
            Ok(repo) => report.hook(repo)?,
            Err(error) => report.fact("hook", &format!("not checked: {error:#}")),
        }
        let repo = repo.ok();
        match super::config(repo.as_ref()).and_then(|config| report.settings(&config, repo.as_ref())) {
            Ok(settings) => report.drafting(&settings, repo.as_ref())?,
            // Each such error says what to write instead.
            Err(error) => report.fault("settings", &format!("{error:#}"), None),
        }
        super::print(&report.lines.iter().map(|line| printable(line) + "\n").collect::<String>())?;
        if report.has_faults { Err(super::Exit(1).into()) } else { Ok(()) }
    }
}

impl Report {
    fn fact(&mut self, topic: &str, text: &str) {
        self.lines.push(format!("{topic:9} {}", text.replace('\n', " ")));
    }

    fn fault(&mut self, topic: &str, text: &str, remedy: Option<&str>) {
        self.has_faults = true;
        self.fact(topic, &format!("FAULT: {text}"));
        self.lines.extend(remedy.map(|remedy| format!("{:9} to mend it: {remedy}", "")));
    }

    fn hook(&mut self, repo: &Repo) -> Result<()> {
        match local::status(repo)? {
            Status::Runs(caller) => self.fact("hook", &caller),
            Status::AwaitsHusky(script) => {
                let text = format!("{} runs gitmsg, but husky is not set up in this clone", script.display());
                self.fault("hook", &text, Some("npm install"));
            }
            Status::Missing { hook, remedy } => {
                self.fault(
                    "hook",
                    &format!("git does not run gitmsg from {}", hook.display()),
                    Some(&remedy),
                );
            }
        }
        if let Some(program) = PathSetting::here(PROGRAM)?.pop().filter(|program| !program.value.exists()) {
            let text = format!(
                "gitmsg has moved from {}, so a graphical client may not find it",
                program.value.display()
            );
            let remedy =
                if program.scope == Scope::Local { "gitmsg install" } else { "gitmsg install --global" };
            self.fault("hook", &text, Some(remedy));
        }
        Ok(())
    }

    fn settings(&mut self, config: &Config, repo: Option<&Repo>) -> Result<Settings> {
        let here = repo.map(|repo| Quiet::of_repository(repo, config)).transpose()?.flatten();
        for (reason, remedy) in Quiet::of_call(Occasion::New).iter().chain(&here).map(Quiet::words) {
            self.fault("hook", &format!("it stays quiet, because {reason}"), Some(&remedy));
        }
        for key in &KEYS {
            let entry = config.entry(key.name);
            let source =
                if entry.source == Source::Default { "default".to_owned() } else { entry.places(key.name) };
            let mut value = entry.values.join(", ");
            // This report gets pasted into bug reports, and a command's arguments may hold an API key.
            if key.name == "command" {
                value = value
                    .split_whitespace()
                    .find(|word| !word.contains('='))
                    .map_or(String::new(), |program| format!("{program} ..."));
            }
            self.fact("setting", &format!("{} = {value} ({source})", key.name));
        }
        for file in &config.rule_files {
            self.fact("setting", &format!("the team's rules come from {file}"));
        }
        config.ignored.iter().for_each(|line| self.fault("setting", line, None));
        config.settings()
    }

    fn drafting(&mut self, settings: &Settings, repo: Option<&Repo>) -> Result<()> {
        let began = Instant::now();
        let remedy = match settings.model {
            Some(_) => "correct or unset gitmsg.model",
            None => "gitmsg setup",
        };
        let mut model = match super::builtin::model(settings) {
            Ok(model) => model,
            Err(error) => {
                self.fault("model", &format!("{error:#}"), Some(remedy));
                return Ok(());
            }
        };
        let manifest = &model.manifest;
        let text = format!(
            "{}, from {}, {} examples seen",
            model.folder.display(),
            manifest.base_model,
            manifest.examples_seen
        );
        self.fact("model", &text);
        if let Some(Err(error)) = repo.map(|repo| model.adapt(repo)) {
            self.fault("model", &format!("{error:#}"), Some("gitmsg train"));
        }
        let adapted: Vec<&str> = FileType::ALL
            .into_iter()
            .filter(|&file_type| model.is_adapted(file_type))
            .map(FileType::name)
            .collect();
        if !adapted.is_empty() {
            self.fact("model", &format!("adapted to this repository for {}", adapted.join(", ")));
        }

        let device = settings.device.for_one();
        let loaded = Drafter::load(model, settings.device, Workload::ONE);
        let mut drafter = match loaded.and_then(|mut drafter| drafter.engine.ensure_open().map(|()| drafter))
        {
            Ok(drafter) => drafter,
            Err(error) => {
                self.fault("runtime", &format!("{error:#}"), Some(device.setup_command()));
                return Ok(());
            }
        };
        self.fact(
            "runtime",
            &format!("ONNX Runtime {VERSION}, {}", Location::find(device)?.library.display()),
        );
        self.fact(
            "device",
            match settings.device {
                DevicePreference::Cuda => "CUDA, as set",
                DevicePreference::Cpu => "the CPU, as set",
                DevicePreference::Auto if setup::is_done(Device::Cuda)? => {
                    "the CPU, which ends one draft before CUDA has started; eval tries CUDA"
                }
                DevicePreference::Auto => "the CPU; `gitmsg setup --cuda` adds CUDA for eval",
            },
        );

        let staged =
            repo.map_or(Ok(None), |repo| DraftContext::staged(repo, repo.head(), &settings.draft))?;
        let what = if staged.is_some() {
            "the staged change"
        } else {
            "a sample; with nothing staged the hook stays quiet"
        };
        let context = staged.map_or_else(
            || {
                patch::parse(SAMPLE.as_bytes(), &[])
                    .map(|change| DraftContext::new(change, &[], None, &settings.draft))
            },
            Ok,
        )?;
        let subject = drafter.draft(&context, 1)?.remove(0).subject;
        let took = began.elapsed();
        self.fact("draft", &format!("\"{subject}\" in {} ms, for {what}", took.as_millis()));
        if took > settings.timeout {
            let remedy = format!(
                "git config --global gitmsg.timeout {}",
                (2 * took).max(Settings::default().timeout).as_millis()
            );
            self.fault("draft", "that is past the hook's deadline", Some(&remedy));
        }
        Ok(())
    }
}

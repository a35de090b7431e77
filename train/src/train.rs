//! `gitmsg train REPO...`: from clones or a corpus file to a model folder.

use std::path::Path;
use std::sync::atomic::Ordering;

use anyhow::{Result, ensure};
use gitmsg::lexicon::Lexicon;
use gitmsg::model::Model;
use gitmsg::storage;

use crate::corpus::{Corpus, Example, mine};
use crate::fit::{Budget, INTERRUPTED, Run, Saving, Scope, checkpoint};
use crate::options::Options;
use crate::weights::type_name;
use crate::{base, export};

const DEFAULT_CAP: usize = 600;
const DEFAULT_MINUTES: f64 = 60.0;

pub fn run(options: &Options) -> Result<()> {
    let work =
        options.work.clone().map_or_else(|| storage::cache_dir().map(|cache| cache.join("training")), Ok)?;
    let corpus = corpus(options, &work)?;
    if options.mine_only {
        return Ok(());
    }
    ensure!(
        options.types.is_empty() || options.from.is_some(),
        "--type needs a trained model to go on from; name its folder with --from"
    );
    let (examples, validation) =
        (of_types(corpus.split(false), options)?, of_types(corpus.split(true), options)?);
    ensure!(!examples.is_empty(), "the corpus has no commit to train on");
    eprintln!("{} examples to train on, {} from held-out repositories", examples.len(), validation.len());

    let path = work.join("checkpoint.safetensors");
    let from = options.from.as_deref().map(Model::open).transpose()?;
    let mut run = start(options, from.as_ref(), &corpus, &examples, &path)?;
    let budget = Budget { minutes: options.minutes(DEFAULT_MINUTES), steps: options.steps };
    stop_gently_on_signals();
    run.fit(
        &examples,
        &validation,
        budget,
        Some(Saving { path: &path, every_seconds: 60.0 * options.checkpoint_minutes }),
    )?;

    let manifest = &mut run.weights.manifest;
    manifest.input_tokens = run.recipe.input_tokens;
    manifest.examples_seen += run.position.examples;
    manifest.training_minutes += (run.position.seconds / 60.0).floor();
    manifest
        .repositories
        .extend(corpus.sources.iter().filter(|source| !source.validation).map(|source| source.name.clone()));
    manifest.repositories.sort();
    manifest.repositories.dedup();
    let out = options.out.clone().unwrap_or_else(|| work.join("model"));
    let mut words = corpus.common_words()?;
    words.extend_from_slice(from.as_ref().map_or(&[], |model| model.words.words()));
    export::write(&run.weights, Lexicon::of(words.iter().map(String::as_str)).words(), &out)?;
    eprintln!("wrote the model to {}; set gitmsg.model to that folder to draft with it", out.display());
    Ok(())
}

fn corpus(options: &Options, work: &Path) -> Result<Corpus> {
    let path = options.corpus.clone().unwrap_or_else(|| work.join("corpus.jsonl"));
    if options.repositories.is_empty() {
        return Corpus::read(&path);
    }
    Corpus::ensure_replaceable(&path)?;
    let corpus = mine::corpus(&options.repositories, options.cap.unwrap_or(DEFAULT_CAP))?;
    corpus.write(&path)?;
    eprintln!(
        "mined {} examples; use them again with --corpus {}",
        corpus.sources.iter().map(|source| source.examples).sum::<usize>(),
        path.display()
    );
    Ok(corpus)
}

/// Under `--type`, only examples with a file of that type can teach anything.
fn of_types<'a>(lines: Vec<&'a str>, options: &Options) -> Result<Vec<&'a str>> {
    let mut kept = Vec::new();
    for line in lines {
        if options.types.is_empty() || Example::parse(line)?.change.has_type(&options.types) {
            kept.push(line);
        }
    }
    Ok(kept)
}

fn start(
    options: &Options,
    from: Option<&Model>,
    corpus: &Corpus,
    examples: &[&str],
    checkpoint: &Path,
) -> Result<Run> {
    let scope = match options.types.is_empty() {
        true => Scope::Above(options.freeze),
        false => Scope::Types(options.types.iter().copied().map(type_name).collect()),
    };
    let recipe = options.recipe(corpus.fingerprint(), scope);
    if checkpoint.exists() {
        let run = checkpoint::load(checkpoint)?;
        ensure!(
            run.recipe == recipe,
            "{} is from a run with another corpus or other options; delete it, or choose another --work folder",
            checkpoint.display()
        );
        eprintln!("resuming at step {}", run.position.step);
        return Ok(run);
    }
    let weights = match from {
        Some(model) => export::read(model)?,
        None => base::load(&options.base, examples, recipe.input_tokens)?,
    };
    Ok(Run::new(weights, recipe))
}

fn stop_gently_on_signals() {
    extern "C" fn note(_: libc::c_int) {
        INTERRUPTED.store(true, Ordering::Relaxed);
    }
    for signal in [libc::SIGINT, libc::SIGTERM] {
        // SAFETY: the handler only stores to an atomic.
        unsafe { libc::signal(signal, note as *const () as libc::sighandler_t) };
    }
}

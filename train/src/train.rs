//! `gitmsg train REPO...`: from clones, a corpus or a published data set to a model folder.

use std::path::Path;
use std::sync::atomic::Ordering;

use anyhow::{Context, Result, ensure};
use gitmsg::eval::prtiger;
use gitmsg::model::input::{InputEncoder, InputFormat};
use gitmsg::model::lexicon::Lexicon;
use gitmsg::model::manifest::{FORMAT, OLDEST_RUNNABLE};
use gitmsg::model::{Model, storage};

use crate::corpus::labels::{self, Written};
use crate::corpus::{Corpus, hash, inputs, invented, mine, verdicts};
use crate::dataset::Dataset;
use crate::fit::{Budget, INTERRUPTED, Run, Saving, Scope, checkpoint};
use crate::options::{Arch, Options};
use crate::weights::{Weights, adapter_name};
use crate::{base, export, ranker};

/// What a corpus and a manifest list in place of a repository.
const INVENTED: &str = "invented examples";
const DEFAULT_CAP: usize = 600;
const COMMITS_PER_TITLE: usize = 5;
const DEFAULT_INPUT_TOKENS: usize = 256;
const DEFAULT_MINUTES: f64 = 60.0;

pub fn run(options: &Options) -> Result<()> {
    let work =
        options.work.clone().map_or_else(|| storage::cache_dir().map(|cache| cache.join("training")), Ok)?;
    let from =
        options.from.as_ref().or(options.packed.as_ref()).map(|folder| Model::open(folder)).transpose()?;
    let mut words = from.as_ref().map_or(Vec::new(), |model| model.words.words().to_vec());
    let out = options.out.clone().unwrap_or_else(|| work.join("model"));
    if let Some(model) = from.as_ref().filter(|_| options.steps == Some(0)) {
        return write(&export::read(model)?, &words, &out);
    }
    if let Some(path) = &options.verdicts {
        return ranker::run(from.context("--verdicts needs --from")?, &options.repositories, path);
    }
    if let Some(path) = &options.inputs {
        let model = from.context("--inputs needs a model's vocabulary; name its folder with --from")?;
        let wanted = inputs::Wanted {
            commits: options.cap.unwrap_or(DEFAULT_CAP),
            candidates: options.candidates.unwrap_or(0),
            input_tokens: options.input_tokens.map_or(model.manifest.input_tokens, usize::from),
            labelled: &labels::read(&options.subjects)?,
        };
        return inputs::write(&options.repositories, wanted, &model, path);
    }
    let corpus = corpus(options, &work)?;
    if options.mine_only {
        return Ok(());
    }
    ensure!(
        options.types.is_empty() || from.is_some(),
        "--type needs a trained model to go on from; name its folder with --from"
    );

    let path = work.join("checkpoint.safetensors");
    let resumed = (options.pack.is_none() && path.exists()).then(|| checkpoint::load(&path)).transpose()?;
    let (mut weights, progress) = match (resumed, &from, options.arch) {
        (Some((weights, progress)), ..) => (weights, Some(progress)),
        (None, Some(model), _) => (export::read(model)?, None),
        (None, None, Arch::Bart) => (base::load(&options.base, &corpus.split(false))?, None),
        (None, None, Arch::Gru) => (options.gru.create(&corpus.split(false))?, None),
    };
    let manifest = &mut weights.manifest;
    // Adapters alone cannot learn another input, and a run that has begun keeps its own.
    if corpus.has_facts && options.types.is_empty() && progress.is_none() {
        manifest.input_format = InputFormat::Facts;
    }
    // A checkpoint from before the input format was recorded does not hold its limit either.
    let knows_limit = if progress.is_some() { manifest.format > OLDEST_RUNNABLE } else { from.is_some() };
    let usual = if knows_limit { manifest.input_tokens } else { DEFAULT_INPUT_TOKENS };
    (manifest.format, manifest.input_tokens) = (FORMAT, options.input_tokens.map_or(usual, usize::from));
    let dataset = dataset(options, corpus, &weights)?;
    if let Some(folder) = &options.pack {
        export::write(&weights, &words, folder)?;
        eprintln!("train on them with --packed {}", folder.display());
        return dataset.write(folder);
    }

    let scope = match options.types.is_empty() {
        true => Scope::Above(options.freeze()),
        false => Scope::Types(options.types.iter().copied().map(adapter_name).collect()),
    };
    let recipe = options.recipe(hash(&dataset.examples), scope);
    let mut run = Run::new(weights, recipe);
    if let Some(progress) = progress {
        ensure!(
            progress.recipe == run.progress.recipe,
            "{} is from a run with another corpus or other options; delete it, or choose another --work folder",
            path.display()
        );
        eprintln!("resuming at step {}", progress.position.step);
        run.progress = progress;
    }
    stop_gently_on_signals();
    let budget = Budget { minutes: options.minutes(DEFAULT_MINUTES), steps: options.steps };
    let saving = Saving { path: &path, every_seconds: 60.0 * options.checkpoint_minutes };
    run.fit(&dataset.examples, &dataset.validation, budget, Some(saving))?;

    let (manifest, position) = (&mut run.weights.manifest, run.progress.position);
    (manifest.input_tokens, manifest.without) = (dataset.input_tokens, dataset.without);
    // Shared weights that were not trained must stay as they are, or adapters would no longer fit them.
    manifest.has_narrow_weights |= options.types.is_empty();
    // A ranker knows only the weights whose drafts were reviewed.
    manifest.ranker.take_if(|_| options.types.is_empty());
    manifest.examples_seen += position.examples;
    manifest.training_minutes += (position.seconds / 60.0).floor();
    manifest.repositories.extend(dataset.repositories);
    manifest.repositories.sort();
    manifest.repositories.dedup();
    words.extend(dataset.words);
    write(&run.weights, &words, &out)?;
    if let Some(folder) = &options.unrounded {
        export::write_as(tch::Kind::Half, &run.weights, &words, folder)?;
    }
    Ok(())
}

fn write(weights: &Weights, words: &[String], out: &Path) -> Result<()> {
    export::write(weights, Lexicon::of(words.iter().map(String::as_str)).words(), out)?;
    eprintln!("wrote the model to {}; set gitmsg.model to that folder to draft with it", out.display());
    Ok(())
}

fn corpus(options: &Options, work: &Path) -> Result<Corpus> {
    let path = options.corpus.clone().unwrap_or_else(|| work.join("corpus.jsonl"));
    if options.packed.is_some() {
        return Ok(Corpus::default());
    } else if let Some(folder) = &options.data {
        return Corpus::of_aligned(folder);
    } else if options.repositories.is_empty() {
        return Corpus::read(&path);
    }
    Corpus::ensure_replaceable(&path)?;
    let withheld = options.withhold.as_deref().map(prtiger::read).transpose()?.unwrap_or_default();
    let withheld: Vec<String> = withheld.into_iter().map(|case| case.title).collect();
    let cap = options.cap.unwrap_or(DEFAULT_CAP);
    let titles = options.titles.unwrap_or(cap / COMMITS_PER_TITLE);
    let written = Written {
        subjects: labels::read(&options.subjects)?,
        reviews: verdicts::read(&options.reviews)?,
        descriptions: labels::read(options.descriptions.as_slice())?,
    };
    let invented = options.invented.as_deref().map(invented::read).transpose()?;
    let mut corpus = mine::corpus(&options.repositories, cap, titles, &withheld, &written)?;
    if let Some(examples) = invented {
        corpus.push(
            INVENTED.into(),
            false,
            examples.iter().map(serde_json::to_string).collect::<Result<_, _>>()?,
        );
    }
    corpus.write(&path)?;
    eprintln!(
        "mined {} examples; use them again with --corpus {}",
        corpus.sources.iter().map(|source| source.examples).sum::<usize>(),
        path.display()
    );
    Ok(corpus)
}

fn dataset(options: &Options, corpus: Corpus, weights: &Weights) -> Result<Dataset> {
    let vocabulary = weights.vocabulary()?;
    let encoder = InputEncoder {
        vocabulary: &vocabulary,
        limit: weights.manifest.input_tokens,
        format: weights.manifest.input_format,
        without: &options.without,
    };
    let mut dataset =
        options.packed.as_deref().map_or_else(|| Dataset::of(&corpus, encoder), Dataset::read)?;
    // Under `--type`, only examples with a file of that type can teach anything.
    for examples in [&mut dataset.examples, &mut dataset.validation] {
        examples.retain(|example| options.types.is_empty() || example.has_type(&options.types));
    }
    ensure!(!dataset.examples.is_empty(), "the corpus has no commit to train on");
    eprintln!("{} examples to train on, {} held out", dataset.examples.len(), dataset.validation.len());
    Ok(dataset)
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

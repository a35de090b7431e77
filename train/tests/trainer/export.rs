use std::path::Path;

use clap::Parser;
use gitmsg::change::file_type::FileType;
use gitmsg::model::input::Input;
use gitmsg::model::runtime::{Device, Engine, Workload};
use gitmsg::model::vocabulary::{DECODER_START, FIRST_PLACEHOLDER, Token};
use gitmsg::model::{Model, Precision, TYPES, adapters};
use gitmsg_train::data::Encoded;
use gitmsg_train::options::Options;
use gitmsg_train::weights::adapter_name;
use gitmsg_train::{base, export, torch};
use tch::Tensor;

use crate::fixtures::{random, write_base};
use crate::sandbox::RUNTIME;

const STEPS: usize = 6;
/// The tiny model keeps only the special tokens and the bytes.
const TOKENS: Token = 323;

const GRUS: [&str; 2] = ["--width 16 --depth 1", "--width 16 --depth 3 --residual --copying"];

/// A random model whose types all differ: a BART, or a GRU with these options.
fn exported(folder: &Path, gru: Option<&str>) -> Model {
    assert!(RUNTIME.is_file());
    // SAFETY: the other tests reach the environment only through the standard library's lock.
    unsafe { gitmsg::model::runtime::disable_telemetry() };
    write_base(&folder.join("base"));
    let mut weights = match gru {
        Some(options) => Options::parse_from(["train"].into_iter().chain(options.split(' '))).gru.create(&[]),
        None => base::load(folder.join("base").to_str().unwrap(), &[]),
    }
    .unwrap();
    let mut rng = fastrand::Rng::with_seed(3);
    for file_type in FileType::ALL {
        let tensor = weights.tensors.get_mut(&adapter_name(file_type)).unwrap();
        *tensor = random(&mut rng, &tensor.size()) * 2.0;
    }
    export::write(&weights, &[], folder).unwrap();
    Model::open(folder).unwrap()
}

fn tokens(rng: &mut fastrand::Rng, count: usize) -> Vec<Token> {
    (0..count).map(|_| rng.u32(FIRST_PLACEHOLDER..TOKENS)).collect()
}

fn input(length: usize, file_types: &[Option<FileType>]) -> Input {
    let tokens = tokens(&mut fastrand::Rng::with_seed(length as u64), length);
    Input {
        tokens,
        file_types: file_types.iter().copied().cycle().take(length).collect(),
        lead: file_types[0],
        sketch: Default::default(),
        file_tokens: Vec::new(),
    }
}

fn gap(ours: &[f32], shape: &[i64], theirs: &Tensor) -> f64 {
    (Tensor::from_slice(ours).view(shape) - theirs).abs().max().double_value(&[])
}

/// Runs each input with its own beams through ONNX Runtime, all at once, and compares with libtorch.
fn compare(model: &Model, precision: Precision, inputs: &[Input], beams: usize, tolerance: f64) {
    let case = format!("{:?}, {precision:?}, {} tokens", model.manifest.shape, inputs[0].tokens.len());
    let mut engine = Engine::load(model, Device::Cpu, precision, Workload::ONE).unwrap();
    let mut rng = fastrand::Rng::with_seed(5);
    let rows = inputs.len() * beams;
    let batch: Vec<Encoded> =
        (0..rows).map(|row| Encoded::new(inputs[row / beams].clone(), tokens(&mut rng, STEPS))).collect();
    let tensors = export::read(model).unwrap().tensors;
    let expected = torch::log_probabilities(&tensors, model.manifest.shape, &Vec::from_iter(&batch), 0.0);
    let expected = expected.narrow(1, 0, STEPS as i64);

    let firsts: Vec<usize> = (0..rows).map(|row| row / beams).collect();
    let read: Vec<Token> =
        batch.iter().flat_map(|row| [&DECODER_START, &row.target[..STEPS - 1]].concat()).collect();
    let whole = engine.encode(model, inputs).unwrap().step(&firsts, &read).unwrap();
    let whole: Vec<f32> =
        whole.chunks(whole.len() / rows).flat_map(|row| &row[TOKENS as usize..]).copied().collect();
    assert!(gap(&whole, &expected.size(), &expected) < tolerance, "uncached, {case}");

    // The beams change rows at every step, as they do in a search.
    let turned = |by: usize| Vec::from_iter((0..rows).map(|row| row / beams * beams + (row + by) % beams));
    let mut decoder = engine.encode(model, inputs).unwrap();
    decoder.step(&Vec::from_iter(0..inputs.len()), &DECODER_START.repeat(inputs.len())).unwrap();
    for step in 1..STEPS {
        let parents = if step == 1 { firsts.clone() } else { turned(1) };
        let last: Vec<Token> = turned(step).iter().map(|&beam| batch[beam].target[step - 1]).collect();
        let next = decoder.step(&parents, &last).unwrap();
        let wanted: Vec<Tensor> =
            turned(step).iter().map(|&beam| expected.get(beam as i64).get(step as i64)).collect();
        let wanted = Tensor::stack(&wanted, 0);
        assert!(gap(&next, &wanted.size(), &wanted) < tolerance, "cached step {step}, {case}");
    }
}

#[test]
fn onnx_runtime_agrees_with_the_trainer() {
    let mixed = [Some(FileType::Go), None, Some(FileType::Java), Some(FileType::Other)];
    let inputs =
        [input(1, &[None]), input(13, &[Some(FileType::Rust)]), input(200, &mixed), input(512, &mixed[1..])];
    for gru in GRUS.map(Some).into_iter().chain([None]) {
        let folder = tempfile::tempdir().unwrap();
        let model = exported(folder.path(), gru);
        for (input, beams) in inputs.chunks(1).zip([1, 3, 5, 2]) {
            compare(&model, Precision::Integer, input, beams, 0.08);
        }
        compare(&model, Precision::Float, &inputs, 3, 1e-4);
    }
}

#[test]
fn swapping_a_types_weights_changes_that_type_and_no_other() {
    let folder = tempfile::tempdir().unwrap();
    let model = exported(folder.path(), None);
    let mut engine = Engine::load(&model, Device::Cpu, Precision::Integer, Workload { drafts: 100 }).unwrap();
    let mut outputs = || {
        FileType::ALL.map(|file_type| {
            engine
                .encode(&model, &[input(20, &[Some(file_type), None])])
                .unwrap()
                .step(&[0], &DECODER_START)
                .unwrap()
        })
    };
    for swapped in FileType::ALL {
        let before = outputs();
        let other: Vec<f32> = model.adapter(swapped).unwrap().into_iter().rev().collect();
        adapters::write(&adapters::path(&folder.path().join(TYPES), swapped), &model.manifest, &other)
            .unwrap();
        let after = outputs();
        assert_eq!(
            FileType::ALL
                .into_iter()
                .filter(|&file_type| before[file_type as usize] != after[file_type as usize])
                .collect::<Vec<_>>(),
            [swapped]
        );
    }
}

#[test]
fn a_model_read_back_exports_as_the_same_model() {
    let folder = tempfile::tempdir().unwrap();
    let model = exported(folder.path(), None);
    let again = folder.path().join("again");
    export::write(&export::read(&model).unwrap(), &[], &again).unwrap();
    assert_eq!(Model::open(&again).unwrap().manifest, model.manifest);
}

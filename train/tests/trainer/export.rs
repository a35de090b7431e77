use std::path::Path;

use gitmsg::input::Input;
use gitmsg::model::{Arithmetic, Model, TYPES, types};
use gitmsg::route::Route;
use gitmsg::runtime::{Device, Engine, Workload};
use gitmsg::vocabulary::{DECODER_START, FIRST_PLACEHOLDER, Token};
use gitmsg_train::data::Encoded;
use gitmsg_train::weights::type_name;
use gitmsg_train::{base, export, torch};
use tch::Tensor;

use crate::fixtures::{random, write_base};
use crate::sandbox::RUNTIME;

const STEPS: usize = 6;
/// The tiny model keeps only the special tokens and the bytes.
const TOKENS: Token = 323;

/// A random model whose types all differ.
fn exported(folder: &Path) -> Model {
    assert!(RUNTIME.is_file());
    // SAFETY: the other tests reach the environment only through the standard library's lock.
    unsafe { gitmsg::runtime::disable_telemetry() };
    write_base(&folder.join("base"));
    let mut weights = base::load(folder.join("base").to_str().unwrap(), &[], 64).unwrap();
    let mut rng = fastrand::Rng::with_seed(3);
    for route in Route::ALL {
        let tensor = weights.tensors.get_mut(&type_name(route)).unwrap();
        *tensor = random(&mut rng, &tensor.size()) * 2.0;
    }
    export::write(&weights, &[], folder).unwrap();
    Model::open(folder).unwrap()
}

fn tokens(rng: &mut fastrand::Rng, count: usize) -> Vec<Token> {
    (0..count).map(|_| rng.u32(FIRST_PLACEHOLDER..TOKENS)).collect()
}

fn input(length: usize, routes: &[Option<Route>]) -> Input {
    let tokens = tokens(&mut fastrand::Rng::with_seed(length as u64), length);
    Input {
        tokens,
        routes: routes.iter().copied().cycle().take(length).collect(),
        lead: routes[0],
        sketch: Default::default(),
        file_tokens: Vec::new(),
    }
}

fn gap(ours: &[f32], shape: &[i64], theirs: &Tensor) -> f64 {
    (Tensor::from_slice(ours).view(shape) - theirs).abs().max().double_value(&[])
}

#[test]
fn onnx_runtime_agrees_with_the_trainer() {
    let folder = tempfile::tempdir().unwrap();
    let model = exported(folder.path());
    let weights = export::read(&model).unwrap();
    let mut rng = fastrand::Rng::with_seed(5);
    let mixed = [Some(Route::Go), None, Some(Route::Java), Some(Route::Other)];
    for (arithmetic, tolerance) in [(Arithmetic::Float, 1e-4), (Arithmetic::Integer, 0.08)] {
        let mut engine = Engine::load(&model, Device::Cpu, arithmetic, Workload::One).unwrap();
        for (length, beams, routes) in
            [(1, 1, &[None][..]), (13, 3, &[Some(Route::Rust)]), (200, 5, &mixed), (512, 2, &mixed[1..])]
        {
            let input = input(length, routes);
            let targets: Vec<Vec<Token>> = (0..beams).map(|_| tokens(&mut rng, STEPS)).collect();
            let batch: Vec<Encoded> = targets
                .iter()
                .map(|target| Encoded { input: input.clone(), target: target.clone() })
                .collect();
            let expected = torch::log_probabilities(&weights.tensors, model.manifest.shape, &batch).narrow(
                1,
                0,
                STEPS as i64,
            );
            let case = format!("{arithmetic:?}, {length} tokens, {beams} beams");

            let read: Vec<Token> =
                targets.iter().flat_map(|target| [&DECODER_START, &target[..STEPS - 1]].concat()).collect();
            let whole = engine.encode(&model, &input).unwrap().step(&vec![0; beams], &read).unwrap();
            let whole: Vec<f32> =
                whole.chunks(whole.len() / beams).flat_map(|row| &row[TOKENS as usize..]).copied().collect();
            assert!(gap(&whole, &expected.size(), &expected) < tolerance, "uncached, {case}");

            // The beams change rows at every step, as they do in a search.
            let mut decoder = engine.encode(&model, &input).unwrap();
            decoder.step(&[0], &DECODER_START).unwrap();
            for step in 1..STEPS {
                let order: Vec<usize> = (0..beams).map(|row| (row + step) % beams).collect();
                let parents: Vec<usize> =
                    (0..beams).map(|row| if step == 1 { 0 } else { (row + 1) % beams }).collect();
                let next = decoder
                    .step(&parents, &order.iter().map(|&beam| targets[beam][step - 1]).collect::<Vec<_>>())
                    .unwrap();
                let rows = Tensor::stack(
                    &order.iter().map(|&beam| expected.get(beam as i64).get(step as i64)).collect::<Vec<_>>(),
                    0,
                );
                assert!(gap(&next, &rows.size(), &rows) < tolerance, "cached step {step}, {case}");
            }
        }
    }
}

#[test]
fn swapping_a_types_weights_changes_that_type_and_no_other() {
    let folder = tempfile::tempdir().unwrap();
    let model = exported(folder.path());
    let mut engine = Engine::load(&model, Device::Cpu, Arithmetic::Integer, Workload::Many).unwrap();
    let mut outputs = || {
        Route::ALL.map(|route| {
            engine
                .encode(&model, &input(20, &[Some(route), None]))
                .unwrap()
                .step(&[0], &DECODER_START)
                .unwrap()
        })
    };
    for swapped in Route::ALL {
        let before = outputs();
        let other: Vec<f32> = model.type_weights(swapped).unwrap().into_iter().rev().collect();
        types::write(&types::path(&folder.path().join(TYPES), swapped), &model.manifest, &other).unwrap();
        let after = outputs();
        assert_eq!(
            Route::ALL
                .into_iter()
                .filter(|&route| before[route as usize] != after[route as usize])
                .collect::<Vec<_>>(),
            [swapped]
        );
    }
}

#[test]
fn a_model_read_back_exports_as_the_same_model() {
    let folder = tempfile::tempdir().unwrap();
    let model = exported(folder.path());
    let again = folder.path().join("again");
    export::write(&export::read(&model).unwrap(), &[], &again).unwrap();
    assert_eq!(Model::open(&again).unwrap().manifest, model.manifest);
}

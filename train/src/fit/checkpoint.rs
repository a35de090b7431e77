//! A run's whole state in one safetensors file, replaced in one step.

use std::collections::HashMap;
use std::path::Path;

use anyhow::{Context, Result};
use gitmsg::model::manifest::{Manifest, parse_versioned};
use gitmsg::model::storage;
use safetensors::SafeTensors;
use serde::{Deserialize, Serialize};

use super::adam::Adam;
use super::{Position, Progress, Recipe, Run};
use crate::weights::{self, Tensors, Weights};

const FORMAT: u32 = 1;
const STATE: &str = "state";
const MOMENT: &str = "adam.";

#[derive(Serialize, Deserialize)]
struct State {
    format: u32,
    recipe: Recipe,
    position: Position,
    manifest: Manifest,
    pieces: Vec<String>,
}

pub fn save(run: &Run, path: &Path) -> Result<()> {
    let Weights { tensors, pieces, manifest } = &run.weights;
    let state = State {
        format: FORMAT,
        recipe: run.progress.recipe.clone(),
        position: run.progress.position,
        manifest: manifest.clone(),
        pieces: pieces.clone(),
    };
    let moments = run.progress.adam.moments.iter().map(|(name, tensor)| (format!("{MOMENT}{name}"), tensor));
    let all = tensors.iter().map(|(name, tensor)| (name.clone(), tensor)).chain(moments);
    storage::write(
        path,
        &weights::serialize(all, Some(HashMap::from([(STATE.to_owned(), serde_json::to_string(&state)?)])))?,
    )
}

pub fn load(path: &Path) -> Result<(Weights, Progress)> {
    let bytes = storage::read(path)?;
    let parse = || -> Result<(Weights, Progress)> {
        let header = SafeTensors::read_metadata(&bytes)?.1;
        let state = header
            .metadata()
            .as_ref()
            .and_then(|metadata| metadata.get(STATE))
            .context("it holds no training state")?;
        let State { recipe, position, manifest, pieces, .. } = parse_versioned(state.as_bytes(), FORMAT)?;
        let (mut tensors, mut adam) = (Tensors::new(), Adam::default());
        for (name, tensor) in weights::deserialize(&bytes)? {
            match name.strip_prefix(MOMENT) {
                Some(name) => adam.moments.insert(name.to_owned(), tensor),
                None => tensors.insert(name, tensor),
            };
        }
        Ok((Weights { tensors, pieces, manifest }, Progress { recipe, position, adam }))
    };
    parse().with_context(|| format!("cannot resume from {}", path.display()))
}

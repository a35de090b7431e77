//! Fits a model's ranker to the verdicts that reviewers gave its candidates.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use gitmsg::cli::progress;
use gitmsg::draft::{DraftContext, Drafter};
use gitmsg::model::Model;
use gitmsg::model::ranker::{Features, Ranker, Verdict, softmax};
use gitmsg::model::runtime::{DevicePreference, Workload};

use crate::corpus::{mine, verdicts};

const STEPS: usize = 1500;
const RATE: f32 = 0.1;
const MOMENTUM: f32 = 0.95;
/// Pulls each weight toward zero as strongly as this many verdicts would.
const PRIOR: f32 = 3.0;

/// Drafts again for each reviewed commit, and writes the ranker into the model's manifest.
pub fn run(model: Model, clones: &[PathBuf], path: &Path) -> Result<()> {
    let reviews = verdicts::read(&[path.to_owned()])?;
    let drafts = reviews.values().map(BTreeMap::len).sum();
    let mut drafter = Drafter::load(model, DevicePreference::Auto, Workload { drafts })?;
    let (progress, mut samples) = (progress::bar("drafting", drafts), Vec::new());
    for clone in clones {
        let (repo, options) = mine::open(clone)?;
        for (id, reviewed) in reviews.get(&repo.name().to_lowercase()).into_iter().flatten() {
            let context = DraftContext::before(&repo, &*repo.revision(id)?, &options)?;
            let candidates = drafter.candidates(&context)?.into_iter();
            let verdict = |subject: &str| Some(reviewed.iter().find(|one| one.is_of(subject))?.verdict);
            samples.extend(candidates.filter_map(|(subject, features)| Some((features, verdict(&subject)?))));
            progress.inc(1);
        }
    }
    progress.finish_and_clear();
    ensure!(
        !samples.is_empty(),
        "this model drafts none of the subjects in {}; review its own candidates",
        path.display()
    );
    let Model { folder, manifest, .. } = &mut drafter.model;
    manifest.ranker = Some(fit(&samples));
    eprintln!("fitted the ranker of {} to {} verdicts", folder.display(), samples.len());
    manifest.write(folder)
}

/// Gradient descent on the cross-entropy. All samples have the same features in the same order.
fn fit(samples: &[(Features, Verdict)]) -> Ranker {
    let names: Vec<&str> = samples[0].0.iter().map(|(name, _)| *name).collect();
    let (mut weights, mut velocity) = (vec![[0.0_f32; 4]; names.len()], vec![[0.0_f32; 4]; names.len()]);
    for _ in 0..STEPS {
        let mut gradient: Vec<[f32; 4]> =
            weights.iter().map(|row| row.map(|weight| PRIOR * weight)).collect();
        for (features, verdict) in samples {
            let logit = |class: usize| {
                features.iter().zip(&weights).map(|((_, value), row)| value * row[class]).sum::<f32>()
            };
            let mut errors = softmax([0, 1, 2, 3].map(logit).into_iter());
            errors[*verdict as usize] -= 1.0;
            for ((_, value), row) in features.iter().zip(&mut gradient) {
                row.iter_mut().zip(&errors).for_each(|(slope, error)| *slope += value * error);
            }
        }
        for ((weight, speed), slope) in weights
            .as_flattened_mut()
            .iter_mut()
            .zip(velocity.as_flattened_mut())
            .zip(gradient.as_flattened())
        {
            *speed = MOMENTUM * *speed - RATE * slope / (samples.len() as f32 + PRIOR);
            *weight += *speed;
        }
    }
    let rounded = weights.iter().map(|row| row.map(|weight| (1000.0 * weight).round() / 1000.0));
    Ranker(names.into_iter().map(str::to_owned).zip(rounded).collect())
}

#[cfg(test)]
mod tests {
    use super::*;
    use Verdict::*;

    #[test]
    fn the_chances_come_out_as_the_shares_of_the_verdicts() {
        let features = |is_likely: bool| vec![("bias", 1.0), ("is_likely", f32::from(is_likely))];
        let likely = [Keep, Keep, Keep, Edit].map(|verdict| (features(true), verdict));
        let unlikely = [Keep, Vague, False, False].map(|verdict| (features(false), verdict));
        let ranker = fit(&Vec::from_iter([likely, unlikely].concat().into_iter().cycle().take(800)));
        let [likely, unlikely] = [true, false].map(|is_likely| ranker.chances(&features(is_likely)));
        assert!((likely.of(Keep) - 0.75).abs() < 0.04 && likely.of(False) < 0.04, "{likely:?}");
        assert!(
            (unlikely.of(Keep) - 0.25).abs() < 0.04 && (unlikely.of(False) - 0.5).abs() < 0.04,
            "{unlikely:?}"
        );
    }
}

//! Adam over fp32 weights, with a working copy in the type that the hardware multiplies fastest.
//! tch's own optimiser cannot save its moments, which an exact resume needs.

use tch::{Kind, Tensor};

use crate::weights::Tensors;

const BETAS: (f64, f64) = (0.9, 0.99);
const EPSILON: f64 = 1e-9;

/// Each trained tensor's two moments, as `first.NAME` and `second.NAME`.
#[derive(Default)]
pub struct Adam {
    pub moments: Tensors,
}

impl Adam {
    /// Applies the gradient of `loss`. `step` counts from 1, and `rate` gives each tensor's learning rate.
    pub fn update(
        &mut self,
        loss: &Tensor,
        weights: &mut Tensors,
        working: &mut Tensors,
        step: usize,
        rate: impl Fn(&str) -> f64,
    ) {
        let trained: Vec<&Tensor> = working.values().filter(|copy| copy.requires_grad()).collect();
        let gradients = Tensor::run_backward(&[loss], &trained, false, false);
        let _no_grad = tch::no_grad_guard();
        // The gradient's norm is clipped to one, so that no single batch can throw the run off.
        let norms: Vec<Tensor> = gradients.iter().map(Tensor::norm).collect();
        let norm = Tensor::stack(&norms, 0).to_kind(Kind::Float).norm().clamp_min(1.0).view([1]);
        let corrections = [BETAS.0, BETAS.1].map(|beta| 1.0 - beta.powi(step as i32));
        let pairs = weights.iter_mut().zip(working.values_mut()).filter(|(_, copy)| copy.requires_grad());
        for (((name, weight), copy), gradient) in pairs.zip(gradients) {
            // Dividing by an fp32 tensor also widens the gradient.
            let gradient = gradient / &norm;
            let mut moment = |order: &str| {
                self.moments
                    .entry(format!("{order}.{name}"))
                    .or_insert_with(|| weight.zeros_like())
                    .shallow_clone()
            };
            let first = moment("first").lerp_(&gradient, 1.0 - BETAS.0);
            let second = moment("second").lerp_(&gradient.shallow_clone().square_(), 1.0 - BETAS.1);
            let mut divisor = second.sqrt();
            divisor += EPSILON;
            divisor *= -corrections[0] / corrections[1].sqrt() / rate(name);
            copy.copy_(&weight.addcdiv_(&first, &divisor));
        }
    }
}

//! Adam over fp32 weights, with a working copy in the type that the hardware multiplies fastest.
//! tch's own optimiser cannot save its moments, which an exact resume needs.

use tch::{Kind, Tensor};

use crate::weights::Tensors;

const BETAS: (f64, f64) = (0.9, 0.99);
const EPSILON: f64 = 1e-8;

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
        loss.backward();
        let _no_grad = tch::no_grad_guard();
        let corrections = [BETAS.0, BETAS.1].map(|beta| 1.0 - beta.powi(step as i32));
        for ((name, weight), copy) in
            weights.iter_mut().zip(working.values_mut()).filter(|(_, copy)| copy.requires_grad())
        {
            let gradient = copy.grad().to_kind(Kind::Float);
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
            copy.zero_grad();
        }
    }
}

//! From gradients to new weights.

use serde::{Deserialize, Serialize};

use super::backward::Gradients;
use super::lanes::{Block, Lanes};

/// How much of its running mean of squared gradients Adam keeps at each step.
const SQUARES_KEPT: f32 = 0.999;
const ADAM_FLOOR: f32 = 1e-8;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Optimiser {
    /// Gradient descent with momentum.
    Sgd,
    Adam,
}

/// Gradient descent with momentum, done as the gradient arrives: `v ← momentum·v − rate·g; w ← w + v`.
pub(super) struct Descent<'a> {
    pub velocity: &'a mut [Block],
    pub momentum: f32,
    pub rate: f32,
}

impl Gradients for Descent<'_> {
    const EVERY_ROW: bool = true;

    #[inline(always)]
    fn take<L: Lanes>(
        &mut self,
        lanes: L,
        weights: &mut [Block],
        at: usize,
        factor: f32,
        row: &[Block],
    ) {
        let (momentum, step) = (lanes.splat(self.momentum), lanes.splat(self.rate * factor));
        let (weights, velocity) =
            (&mut weights[at..][..row.len()], &mut self.velocity[at..][..row.len()]);
        for block in 0..row.len() {
            let kept = lanes.mul(momentum, lanes.load(&velocity[block]));
            let moved = lanes.sub(kept, lanes.mul(step, lanes.load(&row[block])));
            velocity[block] = lanes.store(moved);
            weights[block] = lanes.store(lanes.add(lanes.load(&weights[block]), moved));
        }
    }
}

/// Adds up the gradients of a batch.
pub(super) struct Total<'a>(pub &'a mut [Block]);

impl Gradients for Total<'_> {
    const EVERY_ROW: bool = false;

    #[inline(always)]
    fn take<L: Lanes>(&mut self, lanes: L, _: &mut [Block], at: usize, factor: f32, row: &[Block]) {
        for (total, block) in self.0[at..][..row.len()].iter_mut().zip(row) {
            let gradient = lanes.mul(lanes.splat(factor), lanes.load(block));
            *total = lanes.store(lanes.add(lanes.load(total), gradient));
        }
    }
}

/// Adam (Kingma and Ba, 2015): each weight moves by its mean gradient over that gradient's size.
pub(super) struct Adam<'a> {
    pub means: &'a mut [Block],
    pub squares: &'a mut [Block],
    pub momentum: f32,
    pub rate: f32,
    /// Counted from 1.
    pub step: u64,
}

impl Adam<'_> {
    #[inline(always)]
    pub(super) fn apply<L: Lanes>(self, lanes: L, weights: &mut [Block], gradient: &[Block]) {
        // Both running means start at zero, and this undoes that bias.
        let filled = |kept: f32| 1.0 - libm::powf(kept, self.step as f32);
        let rate = lanes.splat(self.rate * filled(SQUARES_KEPT).sqrt() / filled(self.momentum));
        let moments = self.means.iter_mut().zip(self.squares);
        for ((weight, gradient), (mean, square)) in weights.iter_mut().zip(gradient).zip(moments) {
            let gradient = lanes.load(gradient);
            let mean = blend(lanes, mean, self.momentum, gradient);
            let square = blend(lanes, square, SQUARES_KEPT, lanes.mul(gradient, gradient));
            let size = lanes.add(lanes.sqrt(square), lanes.splat(ADAM_FLOOR));
            *weight =
                lanes.store(lanes.sub(lanes.load(weight), lanes.div(lanes.mul(rate, mean), size)));
        }
    }
}

#[inline(always)]
fn blend<L: Lanes>(lanes: L, mean: &mut Block, kept: f32, new: L::Vector) -> L::Vector {
    let old = lanes.mul(lanes.splat(kept), lanes.load(mean));
    let blended = lanes.add(old, lanes.mul(lanes.splat(1.0 - kept), new));
    *mean = lanes.store(blended);
    blended
}

/// The momentum of a silent unit decays into denormal numbers, which many CPUs handle slowly.
#[inline(always)]
pub(super) fn flush_tiny(numbers: &mut [Block]) {
    for number in bytemuck::cast_slice_mut::<_, f32>(numbers) {
        *number = if number.abs() < 1e-20 { 0.0 } else { *number };
    }
}

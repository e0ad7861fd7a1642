//! From gradients to new weights.

use bytemuck::{cast_slice, cast_slice_mut};

use super::lanes::{Block, Lanes};

/// How much of its running mean of squared gradients Adam keeps at each step.
const SQUARES_KEPT: f32 = 0.999;
const ADAM_FLOOR: f32 = 1e-8;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Optimiser {
    /// Gradient descent with momentum.
    #[default]
    Sgd,
    Adam,
}

/// Gradient descent with momentum, a row at a time: `v ← momentum·v − rate·g; w ← w + v`.
pub(super) struct Update<'a> {
    pub weights: &'a mut [Block],
    pub velocity: &'a mut [Block],
    pub momentum: f32,
    pub rate: f32,
}

impl Update<'_> {
    /// The gradient of the weights from block `at` on is `factor × row`, for each factor in turn.
    #[inline(always)]
    pub(super) fn take<L: Lanes>(&mut self, lanes: L, at: usize, factors: &[f32], row: &[Block]) {
        let (momentum, rate, width) = (lanes.splat(self.momentum), self.rate, row.len());
        let weights = &mut self.weights[at..][..factors.len() * width];
        let velocity = &mut self.velocity[at..][..factors.len() * width];
        for nth in 0..factors.len() {
            let step = lanes.splat(rate * factors[nth]);
            let weights = &mut weights[nth * width..][..width];
            let velocity = &mut velocity[nth * width..][..width];
            for block in 0..width {
                let (old, slopes) = (lanes.load(&velocity[block]), lanes.load(&row[block]));
                let moved = lanes.sub(lanes.mul(momentum, old), lanes.mul(step, slopes));
                velocity[block] = lanes.store(moved);
                weights[block] = lanes.store(lanes.add(lanes.load(&weights[block]), moved));
            }
        }
    }
}

/// Adam: each weight moves by its mean gradient over that gradient's root mean square. `step` counts from 1.
#[inline(always)]
pub(super) fn adam(
    arrays: [&mut [Block]; 3],
    gradient: &[Block],
    momentum: f32,
    rate: f32,
    step: u64,
) {
    // Both running means start at zero, and this undoes that bias.
    let filled = |kept: f32| 1.0 - libm::powf(kept, step as f32);
    let rate = rate * filled(SQUARES_KEPT).sqrt() / filled(momentum);
    let gradient = cast_slice::<_, f32>(gradient);
    let [weights, means, squares] = arrays.map(cast_slice_mut::<_, f32>);
    for (((weight, mean), square), &slope) in
        weights.iter_mut().zip(means).zip(squares).zip(gradient)
    {
        *mean = momentum * *mean + (1.0 - momentum) * slope;
        *square = SQUARES_KEPT * *square + (1.0 - SQUARES_KEPT) * (slope * slope);
        *weight -= rate * *mean / (square.sqrt() + ADAM_FLOOR);
    }
}

/// Weight decay. Weights that only grow make each step count for less, and leave units dead.
#[inline(always)]
pub(super) fn shrink(weights: &mut [Block], kept: f32) {
    for weight in cast_slice_mut::<_, f32>(weights) {
        *weight *= kept;
    }
}

/// The momentum of a silent unit decays into denormal numbers, which many CPUs handle slowly.
#[inline(always)]
pub(super) fn flush_tiny(numbers: &mut [Block]) {
    for number in cast_slice_mut::<_, f32>(numbers) {
        *number = if number.abs() < 1e-20 { 0.0 } else { *number };
    }
}

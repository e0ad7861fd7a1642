//! The weights of integer inference, as in NNUE (an efficiently updatable neural network).
//!
//! The first two layers hold nearly all the weights, and become shorts. Integers add exactly, so a
//! score depends neither on what was scored before nor on the CPU.

use bytemuck::{cast, cast_slice_mut};

use super::accumulator::{Panel, UNITS_IN_A_PANEL};
use super::lanes::{Block, LANES, Pairs};
use super::network::Network;
use super::shape::Input;

const SHORT: f32 = i16::MAX as f32;
/// A network is left in floats if it has so many inputs that a typical weight gets fewer steps.
const FEWEST_STEPS: f32 = 8.0;
pub(super) const PAIRS_IN_A_PANEL: usize = UNITS_IN_A_PANEL / 2;

pub(super) struct Quantised {
    pub first_biases: Vec<Panel>,
    /// For each input, its row of the first layer.
    pub first: Vec<Panel>,
    /// For each strip of the second layer, a row for each two units of the first. A lane has their two
    /// weights to one unit above.
    pub second: Vec<Pairs>,
    /// For each block of the second layer: what a step of its sums is worth, and its biases.
    pub steps_and_biases: Vec<[Block; 2]>,
}

impl Quantised {
    /// Each unit gets the finest steps with which no inputs at all can overflow its sum.
    pub(super) fn of(network: &Network) -> Option<Self> {
        if network.shape.input != Input::Bits {
            return None;
        }
        let layers = network.layers();
        let (lower, upper) = (&layers[0], &layers[1]);
        let (units, above) = (lower.biases.len(), upper.biases.len());
        let rows = || [&lower.biases[..]].into_iter().chain(lower.weights.chunks(units));
        // Rounding may add half a step for each row.
        let room = SHORT - rows().count() as f32 / 2.0;
        if 2.0 * room < FEWEST_STEPS * rows().count() as f32 {
            return None;
        }
        let scales = Vec::from_iter(reach(rows(), units).map(|reach| room / reach));
        let panel = |(weights, scales): (&[f32], &[f32])| {
            let mut shorts = [0; UNITS_IN_A_PANEL];
            let scaled = weights.iter().zip(scales);
            shorts.iter_mut().zip(scaled).for_each(|(short, (w, by))| *short = rounded(w * by));
            cast::<_, Panel>(shorts)
        };
        let panels = units.div_ceil(UNITS_IN_A_PANEL);
        let mut first = Vec::with_capacity(rows().count() * panels);
        for row in lower.weights.chunks(units).chain([&lower.biases[..]]) {
            first.extend(
                row.chunks(UNITS_IN_A_PANEL).zip(scales.chunks(UNITS_IN_A_PANEL)).map(panel),
            );
        }
        let first_biases = first.split_off(first.len() - panels);

        // These multiply steps of the units below, of which there may be a short's worth.
        let weights = upper.weights.chunks(above).zip(&scales);
        let weights =
            Vec::from_iter(weights.flat_map(|(row, scale)| row.iter().map(move |w| w / scale)));
        let room = 2.0 * SHORT - units as f32;
        let mut steps =
            Vec::from_iter(reach(weights.chunks(above), above).map(|reach| reach / room));
        for row in weights.chunks(above) {
            steps.iter_mut().zip(row).for_each(|(step, w)| *step = step.max(w.abs() / SHORT));
        }
        let (blocks, pairs) = (above.div_ceil(LANES), panels * PAIRS_IN_A_PANEL);
        let strip = blocks_in_a_strip(blocks);
        let mut second = vec![Pairs::default(); pairs * blocks.next_multiple_of(strip)];
        for (unit, row) in weights.chunks(above).enumerate() {
            let strips = row.chunks(strip * LANES).zip(steps.chunks(strip * LANES));
            for (rows, (row, steps)) in second.chunks_mut(pairs * strip).zip(strips) {
                let lanes: &mut [[i16; 2]] = cast_slice_mut(&mut rows[unit / 2 * strip..]);
                for ((pair, weight), step) in lanes.iter_mut().zip(row).zip(steps) {
                    pair[unit % 2] = rounded(weight / step);
                }
            }
        }
        let mut steps_and_biases = vec![[Block::default(); 2]; blocks];
        for unit in 0..above {
            let [step, bias] = &mut steps_and_biases[unit / LANES];
            (step.0[unit % LANES], bias.0[unit % LANES]) = (steps[unit], upper.biases[unit]);
        }
        Some(Self { first_biases, first, second, steps_and_biases })
    }
}

/// How many of the second layer's `blocks` are summed at once. Each strip looks up the firing units again.
#[inline(always)]
pub(super) fn blocks_in_a_strip(blocks: usize) -> usize {
    if blocks <= 2 { 2 } else { 4 }
}

/// How far from zero each unit's sum can get, if each row is added once at most.
fn reach<'a>(rows: impl Iterator<Item = &'a [f32]>, units: usize) -> impl Iterator<Item = f32> {
    let (mut highest, mut lowest) = (vec![1e-12; units], vec![0.0; units]);
    for row in rows {
        for ((highest, lowest), weight) in highest.iter_mut().zip(&mut lowest).zip(row) {
            *highest += weight.max(0.0);
            *lowest -= weight.min(0.0);
        }
    }
    highest.into_iter().zip(lowest).map(|(highest, lowest)| f32::max(highest, lowest))
}

/// Adding this leaves the nearest integer in the low bits, and unlike `round` it vectorises on any CPU.
#[inline]
fn rounded(number: f32) -> i16 {
    (number + 12_582_912.0).to_bits() as i16
}

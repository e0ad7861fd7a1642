//! The weights of integer inference, as in NNUE (an efficiently updatable neural network).
//!
//! The first two layers hold nearly all the weights, and become shorts. Integers add exactly, so a
//! score depends neither on what was scored before nor on the CPU.

use bytemuck::cast;

use super::accumulator::{Panel, UNITS_IN_A_PANEL};
use super::instructions::Instructions;
use super::lanes::{Block, LANES, Pairs, zipped_short};
use super::network::Network;
use super::shape::Input;

const SHORT: f32 = i16::MAX as f32;
/// A network is left in floats if it has so many inputs that a typical weight gets fewer steps.
const FEWEST_STEPS: f32 = 8.0;

pub(super) struct Quantised {
    pub first_biases: Vec<Panel>,
    /// For each input, its row of the first layer.
    pub first: Vec<Panel>,
    /// How many vectors of a row of the second layer are summed at once. A vector has weights for two
    /// blocks. Each such strip looks up the firing units again.
    pub strip_width: usize,
    /// For each strip of the second layer, a row for each unit of the first, in the order that suits
    /// [`zipped_short`]. A spare row ends it.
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
        let blocks = above.div_ceil(LANES);
        // In plain code the compiler vectorises a wide strip badly.
        let is_narrow = blocks <= 2 || matches!(network.instructions, Instructions::Plain);
        let (width, length) = (if is_narrow { 1 } else { 2 }, panels * UNITS_IN_A_PANEL);
        let mut second = vec![Pairs::default(); (blocks.div_ceil(2 * width) * length + 1) * width];
        for (unit, row) in weights.chunks(above).enumerate() {
            let vectors = row.chunks(2 * LANES).zip(steps.chunks(2 * LANES));
            for (nth, (weights, steps)) in vectors.enumerate() {
                let shorts = &mut second[(nth / width * length + unit) * width + nth % width].0;
                for (lane, (weight, step)) in weights.iter().zip(steps).enumerate() {
                    shorts[zipped_short(lane)] = rounded(weight / step);
                }
            }
        }
        let mut steps_and_biases = vec![[Block::default(); 2]; blocks];
        for unit in 0..above {
            let [step, bias] = &mut steps_and_biases[unit / LANES];
            (step.0[unit % LANES], bias.0[unit % LANES]) = (steps[unit], upper.biases[unit]);
        }
        Some(Self { first_biases, first, strip_width: width, second, steps_and_biases })
    }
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

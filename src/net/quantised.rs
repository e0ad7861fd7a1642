//! Integer inference, as in NNUE (an efficiently updatable neural network).
//!
//! The first two layers hold nearly all the weights, and become shorts. Integers add exactly, so a
//! score depends neither on what was scored before nor on the CPU.

use bytemuck::{Zeroable, cast, cast_slice_mut};

use super::accumulator::{Accumulator, Changes, Panel, UNITS_IN_A_PANEL};
use super::forward::{Scratch, finish, squash};
use super::instructions::{Instructions, with_lanes};
use super::lanes::{Block, LANES, Lanes, Pairs};
use super::network::Network;
use super::shape::Input;

const SHORT: f32 = i16::MAX as f32;
/// A network is left in floats if it has so many inputs that a typical weight gets fewer steps.
const FEWEST_STEPS: f32 = 8.0;
const PAIRS_IN_A_PANEL: usize = UNITS_IN_A_PANEL / 2;

pub(super) struct Quantised {
    first_biases: Vec<Panel>,
    /// For each panel of the first layer, a row for each input.
    first: Vec<Vec<Panel>>,
    /// For each strip of the second layer, a row for each two units of the first. A lane has their two
    /// weights to one unit above.
    second: Vec<Pairs>,
    /// For each block of the second layer: what a step of its sums is worth, and its biases.
    steps_and_biases: Vec<[Block; 2]>,
}

/// Working memory.
pub(super) struct Activations {
    changes: Changes,
    /// For each panel: its pairs of units, and a bit for each pair in which one fires.
    first: Vec<(Panel, u64)>,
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
        let (mut first_biases, mut first) = (Vec::new(), Vec::new());
        for start in (0..units).step_by(UNITS_IN_A_PANEL) {
            let panel = |row: &[f32]| {
                let mut shorts = [0; UNITS_IN_A_PANEL];
                let scaled = row[start..].iter().zip(&scales[start..]);
                shorts.iter_mut().zip(scaled).for_each(|(short, (w, by))| *short = rounded(w * by));
                cast::<_, Panel>(shorts)
            };
            first_biases.push(panel(&lower.biases));
            first.push(lower.weights.chunks(units).map(panel).collect());
        }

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
        let (blocks, pairs) = (above.div_ceil(LANES), first.len() * PAIRS_IN_A_PANEL);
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

    pub(super) fn accumulator(&self, words: usize) -> Accumulator {
        Accumulator::new(words, &self.first_biases)
    }

    pub(super) fn activations(&self, words: usize) -> Activations {
        let first = vec![Default::default(); self.first.len()];
        Activations { changes: Changes::new(words), first }
    }

    /// `network` is the one that was quantised. Its later layers finish the job.
    pub(super) fn score(
        &self,
        network: &Network,
        words: &[u64],
        accumulator: &mut Accumulator,
        Activations { changes, first }: &mut Activations,
        scratch: &mut Scratch,
    ) -> f32 {
        with_lanes!(network.instructions, |lanes| {
            accumulator.update(lanes, &self.first, words, changes);
            for (sums, fired) in accumulator.sums.iter().zip(&mut *first) {
                *fired = activate(lanes, sums);
            }
            let shape = &network.shape;
            let first_unit = if shape.depth == 1 { 0 } else { shape.layer(1).first_unit };
            let sums = &mut scratch.units[first_unit..];
            match blocks_in_a_strip(self.steps_and_biases.len()) {
                2 => self.second_layer::<_, 2>(lanes, first, sums),
                _ => self.second_layer::<_, 4>(lanes, first, sums),
            }
            match shape.depth {
                1 => squash(shape.output, scratch.units[0].0[0]),
                _ => finish(lanes, shape, &network.weights, 1, scratch, None),
            }
        })
    }

    /// Most of a wide ReLU layer does not fire, and costs nothing here.
    #[inline(always)]
    fn second_layer<L: Lanes, const STRIP: usize>(
        &self,
        lanes: L,
        first: &[(Panel, u64)],
        sums: &mut [Block],
    ) {
        let rows = self.second.as_chunks::<STRIP>().0.as_chunks::<PAIRS_IN_A_PANEL>().0;
        let (mut rows, mut sums) = (rows.iter(), self.steps_and_biases.iter().zip(sums));
        while sums.len() > 0 {
            let mut tile = [L::Integers::zeroed(); STRIP];
            for ((units, firing), rows) in first.iter().zip(&mut rows) {
                let (pairs, mut bits): (&[i32; PAIRS_IN_A_PANEL], _) =
                    (bytemuck::cast_ref(units), *firing);
                while bits != 0 {
                    let pair = bits.trailing_zeros() as usize;
                    let factor = lanes.splat_pair(pairs[pair]);
                    for block in 0..STRIP {
                        tile[block] = lanes.add_dots(tile[block], cast(rows[pair][block]), factor);
                    }
                    bits &= bits - 1;
                }
            }
            for block in 0..STRIP {
                let Some(([step, bias], sum)) = sums.next() else { break };
                let worth = lanes.mul(lanes.sums_as_floats(tile[block]), lanes.load(step));
                *sum = lanes.store(lanes.add(worth, lanes.load(bias)));
            }
        }
    }
}

/// How many of the second layer's `blocks` are summed at once. Each strip looks up the firing units again.
#[inline(always)]
fn blocks_in_a_strip(blocks: usize) -> usize {
    if blocks <= 2 { 2 } else { 4 }
}

/// ReLU, and a bit for each pair of units in which one fires.
#[inline(always)]
fn activate<L: Lanes>(lanes: L, sums: &Panel) -> (Panel, u64) {
    let (mut units, mut firing) = (Panel::default(), 0);
    for block in 0..sums.len() {
        let fired = lanes.relu_shorts(cast(sums[block]));
        firing |= u64::from(lanes.positive_pairs(fired)) << (block * LANES);
        units[block] = cast(fired);
    }
    (units, firing)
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

//! Scoring in integers: one position, or the afterstates of one position side by side.
//!
//! Siblings have most inputs in common, and fire much the same units, so they share the work of
//! finding rows and of loading them. A score is the same whatever is scored beside it.

use bytemuck::{Zeroable, cast, cast_ref};

use super::accumulator::{Accumulator, Changes, Fired, UNITS_IN_A_PANEL};
use super::forward::{biases_and_rows, squash};
use super::instructions::{Instructions, with_lanes};
use super::lanes::{Block, LANES, Lanes, Line, WORDS_IN_A_LINE};
use super::network::Network;
use super::quantised::Quantised;

/// So many are scored at once.
pub(crate) const SIBLINGS: usize = 8;
/// Each kind of like positions has an accumulator.
const VIEWS: usize = 4;
/// So many blocks have a word's worth of units.
const BLOCKS_IN_A_WORD: usize = 64 / LANES;

/// Working memory.
pub(super) struct Activations {
    accumulators: [Accumulator; VIEWS],
    changes: Changes,
    /// For each sibling, its panels of the first layer.
    first: Vec<[Fired; 2]>,
    /// For each sibling, its blocks of all later layers.
    later: Vec<Block>,
}

impl Activations {
    pub(super) fn new(network: &Network, quantised: &Quantised) -> Self {
        let (words, biases) = (network.shape.words(), &quantised.first_biases);
        Self {
            accumulators: [(); VIEWS].map(|()| Accumulator::new(words, biases)),
            changes: Changes::new(words, SIBLINGS),
            first: vec![[Fired::NONE; 2]; SIBLINGS * biases.len()],
            later: vec![Block::default(); SIBLINGS * network.shape.unit_blocks()],
        }
    }

    /// The scores of up to `N` positions, each with its view. `network` is the one that was quantised.
    pub(super) fn score<const N: usize>(
        &mut self,
        network: &Network,
        quantised: &Quantised,
        views: &[usize],
        inputs: &[Line],
    ) -> [f32; N] {
        let (shape, count) = (&network.shape, views.len().min(N));
        let (lines, stride) = (shape.words().div_ceil(WORDS_IN_A_LINE), shape.unit_blocks());
        with_lanes!(network.instructions, |lanes| {
            let places = self.first_layer::<_, N>(lanes, quantised, &views[..count], inputs, lines);
            let second = if shape.depth == 1 { 0 } else { shape.layer(1).first_unit };
            self.second_layer::<_, N>(lanes, quantised, count, second, stride);
            for index in 2..shape.depth {
                float_layer::<_, N>(lanes, network, index, count, &mut self.later);
            }
            let mut scores = [0.0; N];
            for nth in 0..count {
                scores[nth] = output(lanes, network, &self.later[places[nth] * stride..]);
            }
            for nth in 0..N {
                scores[nth] = squash(shape.output, scores[nth]);
            }
            scores
        })
    }

    /// It puts the siblings of a view side by side, and gives the place of each.
    #[inline(always)]
    fn first_layer<L: Lanes, const N: usize>(
        &mut self,
        lanes: L,
        quantised: &Quantised,
        views: &[usize],
        inputs: &[Line],
        lines: usize,
    ) -> [usize; N] {
        let (mut places, mut siblings, mut end) = ([0; N], [&inputs[..0]; N], 0);
        let mut unplaced = (1u32 << views.len()) - 1;
        while unplaced != 0 {
            let (view, start, mut members) = (views[unplaced.trailing_zeros() as usize], end, 0u32);
            for nth in 0..views.len() {
                members |= u32::from(views[nth] == view) << nth;
            }
            unplaced &= !members;
            while members != 0 {
                let nth = members.trailing_zeros() as usize;
                (places[nth], siblings[end]) = (end, &inputs[nth * lines..][..lines]);
                (members, end) = (members & (members - 1), end + 1);
            }
            let fired = &mut self.first[start * quantised.first_biases.len()..];
            let (accumulator, alike) = (&mut self.accumulators[view], &siblings[start..end]);
            let weights = (&quantised.first_biases[..], &quantised.first[..]);
            accumulator.activate::<L, N>(lanes, weights, alike, &mut self.changes, fired);
        }
        places
    }

    /// Up to four siblings go together, as far as the registers hold their sums.
    #[inline(always)]
    fn second_layer<L: Lanes, const N: usize>(
        &mut self,
        lanes: L,
        quantised: &Quantised,
        count: usize,
        first_unit: usize,
        stride: usize,
    ) {
        let mut done = 0;
        while done < count {
            let first = &self.first[done * quantised.first_biases.len()..];
            let sums = (&mut self.later[done * stride + first_unit..], stride);
            done += match (quantised.strip_width, (count - done).min(N)) {
                (1, 4..) if L::TILE >= 8 => integer_layer::<L, 1, 4>(lanes, quantised, first, sums),
                (1, 3) if L::TILE >= 8 => integer_layer::<L, 1, 3>(lanes, quantised, first, sums),
                (1, 2..) if L::TILE >= 4 => integer_layer::<L, 1, 2>(lanes, quantised, first, sums),
                (1, _) => integer_layer::<L, 1, 1>(lanes, quantised, first, sums),
                (_, 3) if L::TILE >= 8 => integer_layer::<L, 2, 3>(lanes, quantised, first, sums),
                (_, 2..) if L::TILE >= 8 => integer_layer::<L, 2, 2>(lanes, quantised, first, sums),
                _ => integer_layer::<L, 2, 1>(lanes, quantised, first, sums),
            };
        }
    }
}

/// The second layer's sums for `N` siblings, which lie `stride` blocks apart. It gives their number.
/// Most of a wide ReLU layer does not fire, and costs nothing here. The CPU multiplies shorts in
/// pairs, so each step takes a firing unit from either half of a panel, and zips their rows.
#[inline(always)]
fn integer_layer<L: Lanes, const WIDTH: usize, const N: usize>(
    lanes: L,
    quantised: &Quantised,
    first: &[[Fired; 2]],
    (sums, stride): (&mut [Block], usize),
) -> usize {
    let (panels, rows) = (quantised.first_biases.len(), quantised.second.as_chunks::<WIDTH>().0);
    for (strip, steps_and_biases) in quantised.steps_and_biases.chunks(2 * WIDTH).enumerate() {
        let mut tile = [[[L::Integers::zeroed(); 2]; WIDTH]; N];
        for panel in 0..panels {
            let rows = &rows[(strip * panels + panel) * UNITS_IN_A_PANEL..][..=UNITS_IN_A_PANEL];
            let (mut fired, mut lows, mut highs) = ([&first[panel]; N], 0u64, 0u64);
            for nth in 0..N {
                fired[nth] = &first[nth * panels + panel];
                (lows, highs) = (lows | fired[nth][0].firing, highs | fired[nth][1].firing);
            }
            for _ in 0..lows.count_ones().max(highs.count_ones()) {
                let (low, high) = (lows.trailing_zeros() as usize, highs.trailing_zeros() as usize);
                let mut factors = [L::Integers::zeroed(); N];
                for nth in 0..N {
                    factors[nth] =
                        lanes.splat_shorts(fired[nth][0].units[low], fired[nth][1].units[high]);
                }
                for vector in 0..WIDTH {
                    let row = lanes.zip(cast(rows[low][vector]), cast(rows[64 + high][vector]));
                    for nth in 0..N {
                        for block in 0..2 {
                            let sums = &mut tile[nth][vector][block];
                            *sums = lanes.add_dots(*sums, row[block], factors[nth]);
                        }
                    }
                }
                (lows, highs) = (lows & lows.wrapping_sub(1), highs & highs.wrapping_sub(1));
            }
        }
        for block in 0..2 * WIDTH {
            let Some([step, bias]) = steps_and_biases.get(block) else { break };
            for nth in 0..N {
                let steps = lanes.sums_as_floats(tile[nth][block / 2][block % 2]);
                sums[nth * stride + strip * 2 * WIDTH + block] =
                    lanes.store(lanes.add(lanes.mul(steps, lanes.load(step)), lanes.load(bias)));
            }
        }
    }
    N
}

/// The sums of a layer after the second, for `N` siblings, of which the first `count` matter.
#[inline(always)]
fn float_layer<L: Lanes, const N: usize>(
    lanes: L,
    network: &Network,
    index: usize,
    count: usize,
    units: &mut [Block],
) {
    let shape = &network.shape;
    let (below, layer, stride) = (shape.layer(index - 1), shape.layer(index), shape.unit_blocks());
    let (biases, (rows, width)) = biases_and_rows(&network.weights, layer);
    for left in (0..width).step_by(2) {
        // An odd last block is summed twice.
        let blocks = [left, (left + 1).min(width - 1)];
        let mut tile = [[lanes.load(&biases[blocks[0]]), lanes.load(&biases[blocks[1]])]; N];
        for start in (0..below.width).step_by(BLOCKS_IN_A_WORD) {
            let (mut values, mut firing) = ([[Block::default(); BLOCKS_IN_A_WORD]; N], 0);
            for block in 0..BLOCKS_IN_A_WORD.min(below.width - start) {
                let mut total = lanes.splat(0.0);
                for nth in 0..N {
                    let first = nth.min(count - 1) * stride + below.first_unit;
                    let fired = lanes.relu(lanes.load(&units[first + start + block]));
                    (values[nth][block], total) = (lanes.store(fired), lanes.add(total, fired));
                }
                firing |= u64::from(lanes.positives(total)) << (block * LANES);
            }
            while firing != 0 {
                let unit = firing.trailing_zeros() as usize;
                let row = &rows[(start * LANES + unit) * width..][..width];
                let row = [lanes.load(&row[blocks[0]]), lanes.load(&row[blocks[1]])];
                for nth in 0..N {
                    let factor = lanes.splat(cast_ref::<_, [f32; 64]>(&values[nth])[unit]);
                    for half in 0..2 {
                        tile[nth][half] = lanes.add(tile[nth][half], lanes.mul(factor, row[half]));
                    }
                }
                firing &= firing - 1;
            }
        }
        for nth in 0..N {
            for half in 0..2 {
                units[nth * stride + layer.first_unit + blocks[half]] =
                    lanes.store(tile[nth][half]);
            }
        }
    }
}

/// The output's sum, given one sibling's later layers.
#[inline(always)]
fn output<L: Lanes>(lanes: L, network: &Network, later: &[Block]) -> f32 {
    let shape = &network.shape;
    if shape.depth == 1 {
        // The output is the second layer.
        return later[0].0[0];
    }
    let layer = shape.layer(shape.depth);
    let weights = &network.weights[layer.biases..layer.rows];
    let last = &later[shape.layer(shape.depth - 1).first_unit..][..weights.len()];
    let mut sum = lanes.splat(-0.0);
    for block in 0..weights.len() {
        let fired = lanes.relu(lanes.load(&last[block]));
        sum = lanes.add(sum, lanes.mul(lanes.load(&weights[block]), fired));
    }
    lanes.sum(sum) + network.weights[layer.rows].0[0]
}

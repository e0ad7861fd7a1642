//! Integer inference, as in NNUE (an efficiently updatable neural network).
//!
//! The first two layers hold nearly all the weights, and become shorts. Neighbours in a search differ
//! in a few inputs, so the first layer's sums stay in an accumulator, and only those rows are added or
//! taken away. Integers add exactly, so a score depends neither on what came before nor on the CPU.

use bytemuck::{Zeroable, cast, cast_slice, cast_slice_mut};

use super::forward::{Scratch, append, finish, squash};
use super::instructions::{Instructions, with_lanes};
use super::lanes::{Block, LANES, Lanes, Pairs, list_byte};
use super::network::Network;
use super::shape::Input;

const SHORT: f32 = i16::MAX as f32;
/// A network is left in floats if it has so many inputs that a typical weight gets fewer steps.
const FEWEST_STEPS: f32 = 8.0;

pub(super) struct Quantised {
    /// The first layer's biases, and then a row for each input.
    first: Vec<Pairs>,
    width: usize,
    /// A row for each two units of the first layer. A lane has their two weights to one unit above.
    second: Vec<Pairs>,
    /// For each unit above: what a step of its sum is worth, and its bias.
    steps: Vec<Block>,
    biases: Vec<Block>,
}

/// The inputs of the last position, and the first layer's sums for them.
#[derive(Clone)]
pub(super) struct Accumulator {
    words: Vec<u64>,
    sums: Vec<Pairs>,
}

/// Working memory.
pub(super) struct Activations {
    first: Vec<Pairs>,
    second: Vec<Pairs>,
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
        let width = units.div_ceil(2 * LANES);
        let mut first = vec![Pairs::default(); rows().count() * width];
        for (shorts, row) in first.chunks_mut(width).zip(rows()) {
            for ((short, weight), scale) in cast_slice_mut(shorts).iter_mut().zip(row).zip(&scales)
            {
                *short = rounded(weight * scale);
            }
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
        let blocks = above.div_ceil(LANES);
        let mut second = vec![Pairs::default(); width * LANES * blocks];
        for (unit, row) in weights.chunks(above).enumerate() {
            let pairs: &mut [[i16; 2]] = cast_slice_mut(&mut second[unit / 2 * blocks..][..blocks]);
            for ((pair, weight), step) in pairs.iter_mut().zip(row).zip(&steps) {
                pair[unit % 2] = rounded(weight / step);
            }
        }
        let padded = |floats: &[f32]| {
            let mut padded = vec![Block::default(); blocks];
            cast_slice_mut(&mut padded)[..above].copy_from_slice(floats);
            padded
        };
        Some(Self { first, width, second, steps: padded(&steps), biases: padded(&upper.biases) })
    }

    /// With no input on.
    pub(super) fn accumulator(&self, words: usize) -> Accumulator {
        Accumulator { words: vec![0; words], sums: self.first[..self.width].to_vec() }
    }

    pub(super) fn activations(&self) -> Activations {
        let zeros = |blocks| vec![Pairs::default(); blocks];
        Activations { first: zeros(self.width), second: zeros(self.steps.len()) }
    }

    /// `network` is the one that was quantised. Its later layers finish the job.
    pub(super) fn score(
        &self,
        network: &Network,
        words: &[u64],
        accumulator: &mut Accumulator,
        activations: &mut Activations,
        scratch: &mut Scratch,
    ) -> f32 {
        with_lanes!(network.instructions, |lanes| {
            self.update(lanes, words, accumulator, &mut scratch.list);
            self.second_layer(lanes, &accumulator.sums, activations, &mut scratch.list);
            let shape = &network.shape;
            let first_unit = if shape.depth == 1 { 0 } else { shape.layer(1).first_unit };
            for block in 0..self.steps.len() {
                let steps = lanes.sums_as_floats(cast(activations.second[block]));
                let (step, bias) =
                    (lanes.load(&self.steps[block]), lanes.load(&self.biases[block]));
                scratch.units[first_unit + block] =
                    lanes.store(lanes.add(lanes.mul(steps, step), bias));
            }
            match shape.depth {
                1 => squash(shape.output, scratch.units[0].0[0]),
                _ => finish(lanes, shape, &network.weights, 1, scratch, None),
            }
        })
    }

    #[inline(always)]
    fn update<L: Lanes>(
        &self,
        lanes: L,
        words: &[u64],
        accumulator: &mut Accumulator,
        list: &mut [u32],
    ) {
        let changes = list_changes(&mut accumulator.words, words, list);
        // A pair of 1s for an input that came on, and of −1s for one that went off.
        let sign = |input: usize| [-1, 0x1_0001][(words[input / 64] >> (input % 64) & 1) as usize];
        let rows = &self.first[self.width..];
        add_rows::<L, false>(lanes, rows, &list[..changes], sign, &mut accumulator.sums);
    }

    /// Most of a wide ReLU layer does not fire, and costs nothing here.
    #[inline(always)]
    fn second_layer<L: Lanes>(
        &self,
        lanes: L,
        sums: &[Pairs],
        activations: &mut Activations,
        list: &mut [u32],
    ) {
        let mut firing = 0;
        for (index, (units, &sums)) in activations.first.iter_mut().zip(sums).enumerate() {
            let fired = lanes.relu_shorts(cast(sums));
            firing = append(lanes, lanes.positive_pairs(fired), index * LANES, list, firing);
            *units = cast(fired);
        }
        let pairs: &[i32] = cast_slice(&activations.first);
        add_rows::<L, true>(
            lanes,
            &self.second,
            &list[..firing],
            |pair| pairs[pair],
            &mut activations.second,
        );
    }
}

/// Lists the inputs in which `words` differ from the `last`, which become the same. Few do, so only the
/// bytes with a change are looked at.
#[inline(always)]
fn list_changes(last: &mut [u64], words: &[u64], list: &mut [u32]) -> usize {
    const LOW: u64 = 0x7f7f_7f7f_7f7f_7f7f;
    let mut length = 0;
    for (chunk, (last, words)) in last.chunks_mut(8).zip(words.chunks(8)).enumerate() {
        let (mut changed, mut bytes) = ([0; 8], 0);
        for (index, (last, &word)) in last.iter_mut().zip(words).enumerate() {
            let bits = std::mem::replace(last, word) ^ word;
            // The top bit of each byte that is not zero, and then those eight side by side.
            let tops = (((bits & LOW) + LOW) | bits) & !LOW;
            bytes |= tops.wrapping_mul(0x0002_0408_1020_4081) >> 56 << (8 * index);
            changed[index] = bits.to_le();
        }
        let changed: [u8; 64] = cast(changed);
        while bytes != 0 {
            let byte = bytes.trailing_zeros();
            length += list_byte(
                changed[byte as usize % 64],
                512 * chunk as u32 + 8 * byte,
                &mut list[length..],
            );
            bytes &= bytes - 1;
        }
    }
    length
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

/// Adds the `listed` rows, each times its `factor`, to shorts. With `DOTS` the sums are 32 bits wide,
/// and begin at zero.
#[inline(always)]
fn add_rows<L: Lanes, const DOTS: bool>(
    lanes: L,
    rows: &[Pairs],
    listed: &[u32],
    factor: impl Fn(usize) -> i32,
    sums: &mut [Pairs],
) {
    let (width, mut done) = (sums.len(), 0);
    macro_rules! tiles_of {
        ($($blocks:literal),*) => {$(
            while const { $blocks <= L::TILE } && width - done >= $blocks {
                let (sums, mut tile) = (&mut sums[done..][..$blocks], [L::Integers::zeroed(); $blocks]);
                for block in 0..if DOTS { 0 } else { $blocks } {
                    tile[block] = cast(sums[block]);
                }
                for &nth in listed {
                    let row = &rows[nth as usize * width + done..][..$blocks];
                    let factor = lanes.splat_pair(factor(nth as usize));
                    for block in 0..$blocks {
                        tile[block] = match DOTS {
                            true => lanes.add_dots(tile[block], cast(row[block]), factor),
                            false => lanes.add_products(tile[block], cast(row[block]), factor),
                        };
                    }
                }
                for block in 0..$blocks {
                    sums[block] = cast(tile[block]);
                }
                done += $blocks;
            }
        )*};
    }
    tiles_of!(8, 4, 2, 1);
}

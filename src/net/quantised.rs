//! Integer inference, as in NNUE (an efficiently updatable neural network).
//!
//! The first two layers hold nearly all the weights, and become shorts. Neighbours in a search differ
//! in a few inputs, so the first layer's sums stay in an accumulator, and only those rows are added or
//! taken away. Integers add exactly, so a score depends neither on what came before nor on the CPU.

use bytemuck::{Zeroable, cast, cast_slice, cast_slice_mut};

use super::forward::{Scratch, finish, squash};
use super::instructions::{Instructions, with_lanes};
use super::lanes::{Block, LANES, Lanes, Pairs};
use super::network::Network;
use super::shape::Input;

const SHORT: f32 = i16::MAX as f32;
/// A network is left in floats if it has so many inputs that a typical weight gets fewer steps.
const FEWEST_STEPS: f32 = 8.0;
/// Rows are picked by the bits of a word, and are padded to whole words.
const WORD: usize = 64;
const BLOCKS_IN_A_WORD: usize = WORD / LANES;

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
    first: Vec<[Pairs; BLOCKS_IN_A_WORD]>,
    /// A bit for each pair of the first layer's units in which one fires.
    firing: Vec<u64>,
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
        let mut first = vec![Pairs::default(); (1 + WORD * network.shape.words()) * width];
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
        let mut second = vec![Pairs::default(); (width * LANES).next_multiple_of(WORD) * blocks];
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
        let words = self.width.div_ceil(BLOCKS_IN_A_WORD);
        Activations {
            first: vec![Default::default(); words],
            firing: vec![0; words],
            second: vec![Pairs::default(); self.steps.len()],
        }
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
            self.update(lanes, words, accumulator);
            self.second_layer(lanes, &accumulator.sums, activations);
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
        Accumulator { words: last, sums }: &mut Accumulator,
    ) {
        let changed = |word: usize| words[word] ^ last[word];
        // A pair of 1s for an input that came on, and of −1s for one that went off.
        let sign = |word: usize, bit: usize| [-1, 0x1_0001][(words[word] >> bit & 1) as usize];
        add_rows::<L, false>(lanes, &self.first[self.width..], (words.len(), changed), sign, sums);
        last.copy_from_slice(words);
    }

    /// Most of a wide ReLU layer does not fire, and costs nothing here.
    #[inline(always)]
    fn second_layer<L: Lanes>(
        &self,
        lanes: L,
        sums: &[Pairs],
        Activations { first, firing, second }: &mut Activations,
    ) {
        let groups = first.iter_mut().zip(sums.chunks(BLOCKS_IN_A_WORD));
        for (word, (units, sums)) in firing.iter_mut().zip(groups) {
            let mut bits = 0;
            for (block, (units, &sums)) in units.iter_mut().zip(sums).enumerate() {
                let fired = lanes.relu_shorts(cast(sums));
                bits |= u64::from(lanes.positive_pairs(fired)) << (block * LANES);
                *units = cast(fired);
            }
            *word = bits;
        }
        let firing = (firing.len(), |word: usize| firing[word]);
        let pairs: &[[i32; WORD]] = cast_slice(first);
        let pair = |word: usize, bit: usize| pairs[word][bit];
        // With a constant width, finding a row is one shift.
        match second.len() {
            2 => add_rows::<L, true>(lanes, &self.second, firing, pair, &mut second[..2]),
            4 => add_rows::<L, true>(lanes, &self.second, firing, pair, &mut second[..4]),
            _ => add_rows::<L, true>(lanes, &self.second, firing, pair, second),
        }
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

/// Adds a row for each bit that is set in so many `words`, times its `factor`, to shorts. With `DOTS`
/// the sums are 32 bits wide, and begin at zero.
#[inline(always)]
fn add_rows<L: Lanes, const DOTS: bool>(
    lanes: L,
    rows: &[Pairs],
    (words, bits_of): (usize, impl Fn(usize) -> u64),
    factor: impl Fn(usize, usize) -> i32,
    sums: &mut [Pairs],
) {
    let (width, mut done) = (sums.len(), 0);
    macro_rules! tiles_of {
        ($($blocks:literal),*) => {$(
            // The first layer is wide, and each tile of it walks the bits again.
            while const { $blocks <= if DOTS { L::TILE } else { L::TILE * 3 / 2 } } && width - done >= $blocks {
                let (sums, mut tile) = (&mut sums[done..][..$blocks], [L::Integers::zeroed(); $blocks]);
                for block in 0..if DOTS { 0 } else { $blocks } {
                    tile[block] = cast(sums[block]);
                }
                for word in 0..words {
                    let (mut bits, rows) = (bits_of(word), &rows[word * WORD * width..][..WORD * width]);
                    while bits != 0 {
                        let bit = bits.trailing_zeros() as usize;
                        let row = &rows[bit * width + done..][..$blocks];
                        let factor = lanes.splat_pair(factor(word, bit));
                        for block in 0..$blocks {
                            tile[block] = match DOTS {
                                true => lanes.add_dots(tile[block], cast(row[block]), factor),
                                false => lanes.add_products(tile[block], cast(row[block]), factor),
                            };
                        }
                        bits &= bits - 1;
                    }
                }
                for block in 0..$blocks {
                    sums[block] = cast(tile[block]);
                }
                done += $blocks;
            }
        )*};
    }
    tiles_of!(12, 8, 6, 4, 2, 1);
}

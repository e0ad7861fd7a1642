//! The forward pass of `scalar.rs`, in vectors.

use bytemuck::cast_slice;

use super::lanes::{Block, LANES, Lanes, from_fn};
use super::shape::{Input, Layer, Output, Shape};
use crate::random::Random;

/// Up to this many inputs, adding every row costs less than finding the ones that are not zero.
const FEW_INPUTS: usize = 32;
/// A position is compared with so many before it, to reuse a score.
const NEAR_SIBLINGS: usize = 8;

/// Working memory.
pub(super) struct Scratch {
    /// The activation and the delta of every hidden unit.
    pub units: Vec<Block>,
    pub deltas: Vec<Block>,
    /// The numbers of a layer's inputs that are not zero, with a block's worth to spare.
    pub list: Vec<u32>,
    pub scores: Vec<f32>,
}

impl Scratch {
    pub(super) fn new(shape: &Shape) -> Self {
        let widest = shape.sizes().into_iter().fold(0, usize::max);
        let list = vec![0; widest.next_multiple_of(64) + LANES];
        let units = vec![Block::default(); shape.unit_blocks()];
        Self { deltas: units.clone(), units, list, scores: Vec::new() }
    }
}

/// Silences units at random while learning, and scales up the rest so that sums keep their size.
pub(super) struct Dropout<'a> {
    pub rate: f32,
    pub random: &'a mut Random,
}

impl Dropout<'_> {
    #[inline(always)]
    pub(super) fn scale(&self) -> f32 {
        1.0 / (1.0 - self.rate)
    }

    /// A bit for each of `units` units, set if it stays. Each takes 16 random bits.
    #[inline(always)]
    fn survivors<L: Lanes>(&mut self, lanes: L, units: usize) -> u16 {
        let mut bits = [0; LANES / 4];
        for word in 0..units.min(LANES).div_ceil(4) {
            bits[word] = self.random.bits();
        }
        let draws: [u16; LANES] = bytemuck::cast(bits);
        let draws = lanes.load(&Block(from_fn(|lane| f32::from(draws[lane]))));
        lanes.positives(lanes.sub(draws, lanes.splat(self.rate * 65_536.0 - 0.5)))
    }
}

/// `sums = start + Σ factor × rows[input]`, where `term` gives the input and factor of each of `terms`.
/// Rows begin `stride` blocks apart. Without a `start`, the sums carry on from their present values.
#[inline(always)]
pub(super) fn add_rows<L: Lanes, T: Copy>(
    lanes: L,
    start: Option<&[Block]>,
    (rows, stride): (&[Block], usize),
    terms: &[T],
    term: impl Fn(usize, T) -> (usize, f32),
    sums: &mut [Block],
) {
    let (width, mut done) = (sums.len(), 0);
    // A tile of sums stays in registers while the rows stream past. A narrow one is summed in
    // several strands, since each addition must otherwise wait for the one before.
    macro_rules! tiles_of {
        ($($blocks:literal in $strands:literal to $end:expr),*) => {$(
            while $end - done >= $blocks {
                let from = &start.unwrap_or(sums)[done..done + $blocks];
                // Adding to −0 changes nothing, so the compiler drops each strand's first addition.
                let mut tile = [[lanes.splat(-0.0); $blocks]; $strands];
                for block in 0..$blocks {
                    tile[0][block] = lanes.load(&from[block]);
                }
                let (groups, rest) = terms.as_chunks::<$strands>();
                for (nth, group) in groups.iter().enumerate() {
                    for strand in 0..$strands {
                        let (input, factor) = term(nth * $strands + strand, group[strand]);
                        add_row(lanes, &rows[input * stride + done..][..$blocks], factor, &mut tile[strand]);
                    }
                }
                for (nth, &left) in rest.iter().enumerate() {
                    let (input, factor) = term(groups.len() * $strands + nth, left);
                    add_row(lanes, &rows[input * stride + done..][..$blocks], factor, &mut tile[$strands - 1]);
                }
                for block in 0..$blocks {
                    let mut sum = tile[0][block];
                    for strand in &tile[1..] {
                        sum = lanes.add(sum, strand[block]);
                    }
                    sums[done + block] = lanes.store(sum);
                }
                done += $blocks;
            }
        )*};
    }
    // A column has the same strands on every path, and so the same bits.
    let (fours, twos) = (width / 4 * 4, width / 2 * 2);
    if const { L::TILE >= 8 } {
        tiles_of!(8 in 1 to fours);
    }
    if const { L::TILE >= 4 } {
        tiles_of!(4 in 1 to fours, 2 in 2 to twos, 1 in 3 to width);
    } else {
        tiles_of!(2 in 1 to fours, 1 in 2 to twos, 1 in 3 to width);
    }
}

#[inline(always)]
fn add_row<L: Lanes>(lanes: L, row: &[Block], factor: f32, sums: &mut [L::Vector]) {
    for block in 0..sums.len() {
        sums[block] =
            lanes.add(sums[block], lanes.mul(lanes.splat(factor), lanes.load(&row[block])));
    }
}

/// Appends the numbers of the bits set in `word`, counted from `first`, and returns the new length.
#[inline(always)]
pub(super) fn list_word<L: Lanes>(
    lanes: L,
    word: u64,
    first: usize,
    list: &mut [u32],
    mut length: usize,
) -> usize {
    for part in 0..64 / LANES {
        length = append(lanes, (word >> (part * LANES)) as u16, first + part * LANES, list, length);
    }
    length
}

#[inline(always)]
fn append<L: Lanes>(lanes: L, bits: u16, first: usize, list: &mut [u32], length: usize) -> usize {
    let room = list[length..].first_chunk_mut().expect("a list has a block to spare");
    lanes.list_bits(bits, first as u32, room);
    length + bits.count_ones() as usize
}

/// The inputs that are on.
#[inline(always)]
pub(super) fn list_inputs<'a, L: Lanes>(lanes: L, words: &[u64], list: &'a mut [u32]) -> &'a [u32] {
    let mut length = 0;
    for (index, &word) in words.iter().enumerate() {
        length = list_word(lanes, word, index * 64, list, length);
    }
    &list[..length]
}

/// The units that fire. Most of a wide ReLU layer does not, and costs the next layer nothing.
#[inline(always)]
pub(super) fn list_firing<'a, L: Lanes>(
    lanes: L,
    units: &[Block],
    list: &'a mut [u32],
) -> &'a [u32] {
    let mut length = 0;
    for (index, block) in units.iter().enumerate() {
        length = append(lanes, lanes.positives(lanes.load(block)), index * LANES, list, length);
    }
    &list[..length]
}

/// One block of the inputs, as numbers.
#[inline(always)]
pub(super) fn input_values<L: Lanes>(lanes: L, input: Input, words: &[u64], block: usize) -> Block {
    let bits = |word: usize| (words[word] >> (block * LANES % 64)) as u16;
    let ones = lanes.keep(bits(block * LANES / 64), lanes.splat(1.0));
    lanes.store(match input {
        Input::Bits => ones,
        Input::Numbers => lanes.add(ones, lanes.keep(bits(1), lanes.splat(2.0))),
    })
}

#[inline(always)]
pub(super) fn biases_and_rows(weights: &[Block], layer: Layer) -> (&[Block], (&[Block], usize)) {
    let (biases, rows) =
        weights[layer.biases..][..(layer.inputs + 1) * layer.width].split_at(layer.width);
    (biases, (rows, layer.width))
}

/// Puts the score of each position in `scratch.scores`. Learning gives it one position at a time.
#[inline(always)]
pub(super) fn forward<L: Lanes>(
    lanes: L,
    shape: &Shape,
    weights: &[Block],
    inputs: &[u64],
    scratch: &mut Scratch,
    mut dropout: Option<&mut Dropout>,
) {
    let (weights, width) = (&weights[..shape.blocks()], shape.words());
    let words = |nth: usize| &inputs[nth * width..][..width];
    scratch.scores.clear();
    for nth in 0..inputs.len() / width {
        // Where symmetry is reduced, siblings that are mirror images have the same inputs.
        let mut earlier = nth.saturating_sub(NEAR_SIBLINGS)..nth;
        let score = match earlier.find(|&twin| words(twin) == words(nth)) {
            Some(twin) => scratch.scores[twin],
            None => score_one(lanes, shape, weights, words(nth), scratch, dropout.as_deref_mut()),
        };
        scratch.scores.push(score);
    }
}

#[inline(always)]
pub(super) fn score_one<L: Lanes>(
    lanes: L,
    shape: &Shape,
    weights: &[Block],
    words: &[u64],
    scratch: &mut Scratch,
    dropout: Option<&mut Dropout>,
) -> f32 {
    let layer = shape.layer(0);
    let (biases, rows) = biases_and_rows(weights, layer);
    let sums = &mut scratch.units[..layer.width];
    if shape.input == Input::Numbers {
        let mut values = [Block::default(); 64 / LANES];
        for block in 0..layer.inputs.div_ceil(LANES) {
            values[block] = input_values(lanes, Input::Numbers, words, block);
        }
        let values = &cast_slice::<_, f32>(&values)[..layer.inputs];
        add_rows(lanes, Some(biases), rows, values, |input, value| (input, value), sums);
    } else {
        let on = list_inputs(lanes, words, &mut scratch.list);
        add_rows(lanes, Some(biases), rows, on, |_, input| (input as usize, 1.0), sums);
    }
    finish(lanes, shape, weights, scratch, dropout)
}

/// The score, given the first layer's sums in `scratch.units`.
#[inline(always)]
fn finish<L: Lanes>(
    lanes: L,
    shape: &Shape,
    weights: &[Block],
    scratch: &mut Scratch,
    mut dropout: Option<&mut Dropout>,
) -> f32 {
    let units = &mut scratch.units[..shape.unit_blocks()];
    let first = shape.layer(0);
    activate(lanes, first.units, &mut units[..first.width], &mut dropout);
    for index in 1..shape.depth {
        let layer = shape.layer(index);
        let (biases, rows) = biases_and_rows(weights, layer);
        let (earlier, later) = units.split_at_mut(layer.first_unit);
        let (below, sums) =
            (&earlier[shape.layer(index - 1).first_unit..], &mut later[..layer.width]);
        let values = &cast_slice::<_, f32>(below)[..layer.inputs];
        if layer.inputs <= FEW_INPUTS {
            add_rows(lanes, Some(biases), rows, values, |input, value| (input, value), sums);
        } else {
            let firing = list_firing(lanes, below, &mut scratch.list);
            let term = |_, unit: u32| (unit as usize, values[unit as usize]);
            add_rows(lanes, Some(biases), rows, firing, term, sums);
        }
        activate(lanes, layer.units, sums, &mut dropout);
    }

    let output = shape.layer(shape.depth);
    let last = &units[shape.layer(shape.depth - 1).first_unit..];
    let sum = lanes.sum(products(lanes, &weights[output.biases..output.rows], last))
        + weights[output.rows].0[0];
    squash(shape.output, sum)
}

#[inline(always)]
pub(super) fn squash(output: Output, sum: f32) -> f32 {
    match output {
        Output::Linear => sum,
        Output::Tanh => tanh(sum),
    }
}

/// Within 1e-6, without a branch: a Padé approximant of tanh(x/4), put twice through the doubling formula.
#[inline(always)]
pub(super) fn tanh(x: f32) -> f32 {
    let quarter = 0.25 * x.clamp(-9.0, 9.0);
    let square = quarter * quarter;
    let (mut over, mut under) =
        (quarter * (945.0 + square * (105.0 + square)), 945.0 + square * (420.0 + 15.0 * square));
    for _ in 0..2 {
        (over, under) = (2.0 * over * under, over * over + under * under);
    }
    (over / under).clamp(-1.0, 1.0)
}

/// ReLU, and then any dropout.
#[inline(always)]
fn activate<L: Lanes>(
    lanes: L,
    count: usize,
    sums: &mut [Block],
    dropout: &mut Option<&mut Dropout>,
) {
    for (index, block) in sums.iter_mut().enumerate() {
        let mut units = lanes.relu(lanes.load(block));
        if let Some(dropout) = dropout {
            let survivors = dropout.survivors(lanes, count - index * LANES);
            units = lanes.keep(survivors, lanes.mul(units, lanes.splat(dropout.scale())));
        }
        *block = lanes.store(units);
    }
}

/// The lanes whose sum is the dot product of two rows.
#[inline(always)]
pub(super) fn products<L: Lanes>(lanes: L, a: &[Block], b: &[Block]) -> L::Vector {
    let mut products = lanes.mul(lanes.load(&a[0]), lanes.load(&b[0]));
    for block in 1..a.len() {
        products = lanes.add(products, lanes.mul(lanes.load(&a[block]), lanes.load(&b[block])));
    }
    products
}

//! The gradient of a batch, in two passes that threads can share.
//!
//! First each shard of the examples goes forward and back, and keeps its activations and deltas. Then
//! each part of the weights adds up its own gradient, in the order of the examples. No sum is split
//! among threads, so the bits are the same with any number of them.

use std::ops::Range;

use bytemuck::{cast_slice, cast_slice_mut};

use super::forward::{Dropout, Scratch, add_rows, list_firing, list_inputs, list_word, products};
use super::instructions::{Instructions, with_lanes};
use super::lanes::{Block, LANES, Lanes};
use super::network::Network;
use super::shape::{Input, Shape};
use crate::random::{Purpose, Random};

/// A bit of a word for each of a shard's examples.
const SHARD: usize = 64;
const ROWS_IN_A_PART: usize = 16;

/// The inputs and the target of the batch's example number so-and-so.
pub(crate) type Examples<'a> = &'a (dyn Fn(usize) -> (&'a [u64], f32) + Sync);

/// What the first pass leaves for the second.
pub(super) struct Batch {
    shape: Shape,
    /// For each example, the activation of every hidden unit, and a block that is not used.
    units: Vec<Block>,
    /// For each example, the delta of every hidden unit, and a block that begins with the output's.
    deltas: Vec<Block>,
    notes: Vec<Notes>,
}

struct Notes {
    /// For each input and then each hidden unit, the examples in which it is not zero.
    active: Vec<u64>,
    inputs: Vec<u64>,
    targets: Vec<f32>,
    scratch: Scratch,
}

pub(super) struct Shard<'a> {
    examples: Range<usize>,
    seed: u64,
    units: &'a mut [Block],
    deltas: &'a mut [Block],
    notes: &'a mut Notes,
}

/// Rows of one layer. Row 0 is its biases; in the output layer, its weights and then its bias.
pub(super) struct Part {
    layer: usize,
    rows: Range<usize>,
    pub blocks: usize,
}

impl Part {
    /// In the order of the weights.
    pub(super) fn all_of(shape: &Shape) -> Vec<Self> {
        let mut parts = Vec::new();
        for layer in 0..shape.depth {
            let (end, width) = (shape.layer(layer).inputs + 1, shape.layer(layer).width);
            let later = (1..end).step_by(ROWS_IN_A_PART).map(|at| at..end.min(at + ROWS_IN_A_PART));
            let rows = std::iter::once(0..1).chain(later);
            parts.extend(rows.map(|rows| Self { layer, blocks: rows.len() * width, rows }));
        }
        let blocks = shape.layer(shape.depth).width + 1;
        parts.push(Self { layer: shape.depth, rows: 0..2, blocks });
        parts
    }
}

impl Batch {
    pub(super) fn new(shape: Shape) -> Self {
        Self { shape, units: Vec::new(), deltas: Vec::new(), notes: Vec::new() }
    }

    /// The most examples to take at once. It bounds the memory, and the wait for a stop.
    pub(super) fn capacity(&self) -> usize {
        SHARD * ((1 << 22) / (LANES * self.shape.blocks())).clamp(1, 32)
    }

    fn stride(&self) -> usize {
        self.shape.unit_blocks() + 1
    }

    pub(super) fn shards(&mut self, examples: Range<usize>, random: &mut Random) -> Vec<Shard<'_>> {
        let (shape, stride) = (&self.shape, self.stride());
        self.units.resize(examples.len() * stride, Block::default());
        self.deltas.resize(examples.len() * stride, Block::default());
        self.notes.resize_with(examples.len().div_ceil(SHARD), || Notes {
            active: vec![0; shape.layer(0).inputs + LANES * shape.unit_blocks()],
            inputs: Vec::new(),
            targets: Vec::new(),
            scratch: Scratch::new(shape),
        });
        let memory =
            self.units.chunks_mut(SHARD * stride).zip(self.deltas.chunks_mut(SHARD * stride));
        let shards = examples.clone().step_by(SHARD).zip(memory).zip(&mut self.notes);
        Vec::from_iter(shards.map(|((first, (units, deltas)), notes)| {
            let examples = first..examples.end.min(first + SHARD);
            Shard { examples, seed: random.bits(), units, deltas, notes }
        }))
    }

    /// Adds these examples' gradient to a part's.
    #[inline(always)]
    pub(super) fn add_gradient<L: Lanes>(&self, lanes: L, part: &Part, gradient: &mut [Block]) {
        let (shape, stride) = (&self.shape, self.stride());
        let (layer, count) = (shape.layer(part.layer), self.units.len() / stride);
        let (deltas, mut list) = (&self.deltas[layer.first_unit..], vec![0; count + SHARD + LANES]);
        let below = shape.layer(part.layer.saturating_sub(1)).first_unit;
        for (row, sums) in part.rows.clone().zip(gradient.chunks_mut(layer.width)) {
            // A weight's gradient is its input times its unit's delta, summed over the examples.
            let (rows, inputs): (_, Option<&[f32]>) = match (part.layer, row) {
                (layer, 0) if layer == shape.depth => {
                    (&self.units[below..], Some(cast_slice(deltas)))
                }
                (layer, _) if layer == shape.depth || layer == 0 || row == 0 => (deltas, None),
                _ => (deltas, Some(&cast_slice(&self.units[below..])[row - 1..])),
            };
            let mut length = 0;
            for (shard, notes) in self.notes.iter().enumerate() {
                let examples = match (part.layer, row) {
                    (layer, _) if layer == shape.depth || row == 0 => {
                        u64::MAX >> (SHARD - notes.targets.len())
                    }
                    (0, _) => notes.active[row - 1],
                    _ => notes.active[shape.layer(0).inputs + LANES * below + row - 1],
                };
                if examples == 0 {
                    continue;
                }
                length = list_word(lanes, examples, shard * SHARD, &mut list, length);
                // An input of 2 counts twice.
                if shape.input == Input::Numbers && part.layer == 0 && row > 0 {
                    let twos = notes.inputs.chunks(2).map(|words| words[1] >> (row - 1) & 1);
                    let twos = twos.enumerate().fold(0, |all, (example, two)| all | two << example);
                    list.resize(list.len() + SHARD, 0);
                    length = list_word(lanes, twos, shard * SHARD, &mut list, length);
                }
            }
            if length == 0 {
                continue;
            }
            let (inputs, apart) = inputs.map_or((&[1.0][..], 0), |inputs| (inputs, LANES * stride));
            let term = |_, example: u32| (example as usize, inputs[example as usize * apart]);
            add_rows(lanes, None, (rows, stride), &list[..length], term, sums);
        }
    }
}

impl Shard<'_> {
    /// Forward and back. `share` is each example's part in the loss.
    pub(super) fn pass(&mut self, network: &Network, examples: Examples, share: f32, dropout: f32) {
        let Notes { active, inputs, targets, scratch } = &mut *self.notes;
        let (shape, random) = (&network.shape, &mut Random::new(self.seed, Purpose::Replay, 0));
        inputs.clear();
        targets.clear();
        active.fill(0);
        // All are fetched first, so that the waits for memory overlap.
        for (words, target) in self.examples.clone().map(examples) {
            inputs.extend(words);
            targets.push(target);
        }
        let (hidden, mut dropout) = (shape.unit_blocks(), Dropout { rate: dropout, random });
        let kept = self.units.chunks_mut(hidden + 1).zip(self.deltas.chunks_mut(hidden + 1));
        for (nth, (words, (units, deltas))) in inputs.chunks(shape.words()).zip(kept).enumerate() {
            // Another core may hold these lines, and gives them up while the example goes forward.
            deltas.fill(Block::default());
            let thinning = (dropout.rate > 0.0).then_some(&mut dropout);
            deltas[hidden].0[0] =
                2.0 * share * (network.forward(scratch, words, thinning)[0] - targets[nth]);
            units[..hidden].copy_from_slice(&scratch.units);
            let (active, firing) = active.split_at_mut(shape.layer(0).inputs);
            with_lanes!(network.instructions, |lanes| {
                let either = [words[0] | words[words.len() - 1]];
                let words = if shape.input == Input::Numbers { &either } else { words };
                for &input in list_inputs(lanes, words, &mut scratch.list) {
                    active[input as usize] |= 1 << nth;
                }
                backpropagate(lanes, network, scratch, dropout.scale(), deltas, |unit| {
                    firing[unit] |= 1 << nth
                });
            });
        }
    }
}

/// Fills in the hidden units' deltas, which start as zero, from the output's, and names each unit
/// that fed another.
#[inline(always)]
fn backpropagate<L: Lanes>(
    lanes: L,
    Network { shape, weights, .. }: &Network,
    Scratch { units, list, .. }: &mut Scratch,
    scale: f32,
    deltas: &mut [Block],
    mut fired: impl FnMut(usize),
) {
    let (output, last) = (shape.layer(shape.depth), shape.layer(shape.depth - 1));
    let delta = lanes.splat(scale * deltas[output.first_unit].0[0]);
    for block in 0..last.width {
        let blame = lanes.mul(delta, lanes.load(&weights[output.biases + block]));
        let firing = lanes.positives(lanes.load(&units[last.first_unit + block]));
        deltas[last.first_unit + block] = lanes.store(lanes.keep(firing, blame));
    }
    for index in (1..shape.depth).rev() {
        let (layer, below) = (shape.layer(index), shape.layer(index - 1));
        let (lower, own) =
            deltas[below.first_unit..][..below.width + layer.width].split_at_mut(below.width);
        let lower: &mut [f32] = cast_slice_mut(lower);
        for &unit in list_firing(lanes, &units[below.first_unit..][..below.width], list) {
            let row = &weights[layer.rows + unit as usize * layer.width..][..layer.width];
            lower[unit as usize] = scale * lanes.sum(products(lanes, row, own));
            fired(LANES * below.first_unit + unit as usize);
        }
    }
}

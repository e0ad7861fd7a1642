//! One example that is learnt at once: its score, and then the backward pass of `scalar.rs`, in vectors.

use bytemuck::{cast_slice, cast_slice_mut};

use super::forward::{Dropout, Scratch, input_values, list_firing, products, score_one};
use super::lanes::{Block, LANES, Lanes};
use super::optimiser::Update;
use super::shape::{Layer, Shape};

/// One position's way forward through the network, and then back.
pub(super) struct Pass<'a> {
    pub shape: &'a Shape,
    pub words: &'a [u64],
    pub scratch: &'a mut Scratch,
    pub update: Update<'a>,
    pub dropout: Dropout<'a>,
}

impl Pass<'_> {
    #[inline(always)]
    pub(super) fn run<L: Lanes>(mut self, lanes: L, target: f32) {
        // Lengths that follow from the shape spare the checks of every row's bounds.
        self.update.weights = &mut self.update.weights[..self.shape.blocks()];
        self.update.velocity = &mut self.update.velocity[..self.shape.blocks()];
        self.words = &self.words[..self.shape.words()];
        let dropout = (self.dropout.rate > 0.0).then_some(&mut self.dropout);
        let score =
            score_one(lanes, self.shape, self.update.weights, self.words, self.scratch, dropout);
        self.output_layer(lanes, 2.0 * (score - target));
        for index in (2..self.shape.depth).rev() {
            self.later_layer(lanes, index);
        }
        // Outside the loop, so that a constant shape makes its sizes constant.
        if self.shape.depth > 1 {
            self.later_layer(lanes, 1);
        }
        self.first_layer(lanes);
    }

    #[inline(always)]
    fn output_layer<L: Lanes>(&mut self, lanes: L, delta: f32) {
        let (shape, deltas) = (self.shape, &mut self.scratch.deltas);
        let (output, last) = (shape.layer(shape.depth), shape.layer(shape.depth - 1));
        for block in 0..output.width {
            let weights = lanes.load(&self.update.weights[output.biases + block]);
            deltas[last.first_unit + block] = lanes.store(lanes.mul(lanes.splat(delta), weights));
        }
        let units = &self.scratch.units[last.first_unit..][..last.width];
        self.update.take(lanes, output.biases, &[delta], units);
        let first_lane = lanes.store(lanes.keep(1, lanes.splat(1.0)));
        self.update.take(lanes, output.rows, &[delta], &[first_lane]);
    }

    /// Zeroes the deltas of a layer's silent units. What is left is the gradient of its biases.
    #[inline(always)]
    fn biases<L: Lanes>(&mut self, lanes: L, layer: Layer) {
        let own = &mut self.scratch.deltas[layer.first_unit..][..layer.width];
        let scale = lanes.splat(self.dropout.scale());
        for block in 0..layer.width {
            let fired = lanes.positives(lanes.load(&self.scratch.units[layer.first_unit + block]));
            let scaled = lanes.mul(lanes.load(&own[block]), scale);
            own[block] = lanes.store(lanes.keep(fired, scaled));
        }
        self.update.take(lanes, layer.biases, &[1.0], own);
    }

    #[inline(always)]
    fn later_layer<L: Lanes>(&mut self, lanes: L, index: usize) {
        let (layer, below) = (self.shape.layer(index), self.shape.layer(index - 1));
        self.biases(lanes, layer);
        let Scratch { units, deltas, list, .. } = &mut *self.scratch;
        let (deltas_below, own) =
            deltas[below.first_unit..][..below.width + layer.width].split_at_mut(below.width);
        let units = &units[below.first_unit..][..below.width];
        let (values, deltas_below) = (cast_slice::<_, f32>(units), cast_slice_mut(deltas_below));
        let row = |unit: usize| layer.rows + unit * layer.width;
        for &unit in list_firing(lanes, units, list) {
            let weights = &self.update.weights[row(unit as usize)..][..layer.width];
            deltas_below[unit as usize] = lanes.sum(products(lanes, weights, own));
        }
        // A silent unit's row has no gradient, but momentum still moves it.
        self.update.take(lanes, layer.rows, &values[..layer.inputs], own);
    }

    #[inline(always)]
    fn first_layer<L: Lanes>(&mut self, lanes: L) {
        let layer = self.shape.layer(0);
        self.biases(lanes, layer);
        let own = &self.scratch.deltas[..layer.width];
        for block in 0..layer.inputs.div_ceil(LANES) {
            let Block(values) = input_values(lanes, self.shape.input, self.words, block);
            let first = block * LANES;
            let values = &values[..LANES.min(layer.inputs - first)];
            self.update.take(lanes, layer.rows + first * layer.width, values, own);
        }
    }
}

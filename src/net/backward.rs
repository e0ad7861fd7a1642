//! From an error to the gradient of every weight.
//!
//! A unit's *delta* is how fast the loss grows with its sum. A weight's gradient is then its input
//! times its unit's delta, and a delta is the weighted sum of the deltas above, if the unit fired.

use bytemuck::{cast_slice, cast_slice_mut};

use super::forward::{Scratch, input_values, list_firing, list_inputs, products};
use super::lanes::{Block, LANES, Lanes};
use super::shape::{Input, Layer, Shape};

/// Takes the gradient a row at a time.
pub(super) trait Gradients {
    /// Whether it needs the rows whose gradient is zero too.
    const EVERY_ROW: bool;

    /// The gradient of the weights from block `at` on is `factor × row`.
    fn take<L: Lanes>(
        &mut self,
        lanes: L,
        weights: &mut [Block],
        at: usize,
        factor: f32,
        row: &[Block],
    );
}

/// One position's way back through the network, after its way forward.
pub(super) struct Pass<'a, G> {
    pub shape: &'a Shape,
    pub weights: &'a mut [Block],
    pub words: &'a [u64],
    pub scratch: &'a mut Scratch,
    pub deltas: &'a mut [Block],
    pub gradients: &'a mut G,
    /// What dropout multiplied the surviving units by.
    pub scale: f32,
}

impl<G: Gradients> Pass<'_, G> {
    /// `delta` is the output's.
    #[inline(always)]
    pub(super) fn run<L: Lanes>(mut self, lanes: L, delta: f32) {
        self.output_layer(lanes, delta);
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
        let (output, last) =
            (self.shape.layer(self.shape.depth), self.shape.layer(self.shape.depth - 1));
        for block in 0..output.width {
            let weighted =
                lanes.mul(lanes.splat(delta), lanes.load(&self.weights[output.biases + block]));
            self.deltas[last.first_unit + block] = lanes.store(weighted);
        }
        let units = &self.scratch.units[last.first_unit..][..last.width];
        self.gradients.take(lanes, self.weights, output.biases, delta, units);
        let first_lane = lanes.store(lanes.keep(1, lanes.splat(1.0)));
        self.gradients.take(lanes, self.weights, output.rows, delta, &[first_lane]);
    }

    /// Zeroes the deltas of a layer's silent units. What is left is the gradient of its biases.
    #[inline(always)]
    fn biases<L: Lanes>(&mut self, lanes: L, layer: Layer) {
        let own = &mut self.deltas[layer.first_unit..][..layer.width];
        for block in 0..layer.width {
            let fired = lanes.positives(lanes.load(&self.scratch.units[layer.first_unit + block]));
            own[block] = lanes.store(
                lanes.keep(fired, lanes.mul(lanes.load(&own[block]), lanes.splat(self.scale))),
            );
        }
        self.gradients.take(lanes, self.weights, layer.biases, 1.0, own);
    }

    #[inline(always)]
    fn later_layer<L: Lanes>(&mut self, lanes: L, index: usize) {
        let (layer, below) = (self.shape.layer(index), self.shape.layer(index - 1));
        self.biases(lanes, layer);
        let (deltas_below, own) =
            self.deltas[below.first_unit..][..below.width + layer.width].split_at_mut(below.width);
        let units = &self.scratch.units[below.first_unit..][..below.width];
        let (values, row) =
            (cast_slice::<_, f32>(units), |unit: usize| layer.rows + unit * layer.width);
        if G::EVERY_ROW {
            for block in 0..below.width {
                let mut weighted = [lanes.splat(0.0); LANES];
                for lane in 0..LANES {
                    let unit = block * LANES + lane;
                    if unit < layer.inputs {
                        weighted[lane] =
                            products(lanes, &self.weights[row(unit)..][..layer.width], own);
                    }
                }
                deltas_below[block] = lanes.store(lanes.sums(weighted));
            }
            for unit in 0..layer.inputs {
                self.gradients.take(lanes, self.weights, row(unit), values[unit], own);
            }
        } else {
            let deltas_below = cast_slice_mut(deltas_below);
            for unit in
                list_firing(lanes, units, &mut self.scratch.list).iter().map(|&unit| unit as usize)
            {
                deltas_below[unit] =
                    lanes.sum(products(lanes, &self.weights[row(unit)..][..layer.width], own));
                self.gradients.take(lanes, self.weights, row(unit), values[unit], own);
            }
        }
    }

    #[inline(always)]
    fn first_layer<L: Lanes>(&mut self, lanes: L) {
        let layer = self.shape.layer(0);
        self.biases(lanes, layer);
        let (own, row) =
            (&self.deltas[..layer.width], |input: usize| layer.rows + input * layer.width);
        if G::EVERY_ROW || self.shape.input == Input::Numbers {
            for block in 0..layer.inputs.div_ceil(LANES) {
                let Block(values) = input_values(lanes, self.shape.input, self.words, block);
                for lane in 0..LANES.min(layer.inputs - block * LANES) {
                    self.gradients.take(
                        lanes,
                        self.weights,
                        row(block * LANES + lane),
                        values[lane],
                        own,
                    );
                }
            }
        } else {
            for &input in list_inputs(lanes, self.words, &mut self.scratch.list) {
                self.gradients.take(lanes, self.weights, row(input as usize), 1.0, own);
            }
        }
    }
}

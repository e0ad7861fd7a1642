//! From an error to the gradient of every weight.
//!
//! A unit's *delta* is how fast the loss grows with its sum. A weight's gradient is then its input
//! times its unit's delta, and a delta is the weighted sum of the deltas above, if the unit fired.

use bytemuck::{cast_slice, cast_slice_mut};

use super::forward::{Scratch, dot, input_value, list_firing, list_inputs};
use super::lanes::{Block, Lanes};
use super::shape::{Input, Shape};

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

/// What [`backward`] needs to know of the forward pass.
pub(super) struct Pass<'a> {
    pub words: &'a [u64],
    pub scratch: &'a mut Scratch,
    /// The output's delta.
    pub delta: f32,
    /// What dropout multiplied the surviving units by.
    pub scale: f32,
}

#[inline(always)]
pub(super) fn backward<L: Lanes, G: Gradients>(
    lanes: L,
    shape: &Shape,
    weights: &mut [Block],
    Pass { words, scratch, delta, scale }: Pass,
    deltas: &mut [Block],
    gradients: &mut G,
) {
    let (units, deltas) =
        (&scratch.units[..shape.unit_blocks()], &mut deltas[..shape.unit_blocks()]);
    let (output, last) = (shape.layer(shape.depth), shape.layer(shape.depth - 1).first_unit);
    for block in 0..output.width {
        let weighted = lanes.mul(lanes.splat(delta), lanes.load(&weights[output.biases + block]));
        deltas[last + block] = lanes.store(weighted);
    }
    gradients.take(lanes, weights, output.biases, delta, &units[last..]);
    let first_lane = lanes.store(lanes.keep(1, lanes.splat(1.0)));
    gradients.take(lanes, weights, output.rows, delta, &[first_lane]);

    for index in (0..shape.depth).rev() {
        let layer = shape.layer(index);
        let (earlier, later) = deltas.split_at_mut(layer.first_unit);
        let own = &mut later[..layer.width];
        for (delta, unit) in own.iter_mut().zip(&units[layer.first_unit..]) {
            let scaled = lanes.mul(lanes.load(delta), lanes.splat(scale));
            *delta = lanes.store(lanes.keep(lanes.positives(lanes.load(unit)), scaled));
        }
        gradients.take(lanes, weights, layer.biases, 1.0, own);

        if index > 0 {
            let start = shape.layer(index - 1).first_unit;
            let below = &units[start..layer.first_unit];
            let (values, deltas_below) =
                (cast_slice::<_, f32>(below), cast_slice_mut(&mut earlier[start..]));
            let firing =
                if G::EVERY_ROW { &[] } else { list_firing(lanes, below, &mut scratch.list) };
            for nth in 0..if G::EVERY_ROW { layer.inputs } else { firing.len() } {
                let unit = if G::EVERY_ROW { nth } else { firing[nth] as usize };
                let at = layer.rows + unit * layer.width;
                deltas_below[unit] = dot(lanes, &weights[at..at + layer.width], own);
                gradients.take(lanes, weights, at, values[unit], own);
            }
        } else if G::EVERY_ROW || shape.input == Input::Numbers {
            for input in 0..layer.inputs {
                let value = input_value(shape.input, words, input);
                gradients.take(lanes, weights, layer.rows + input * layer.width, value, own);
            }
        } else {
            for &input in list_inputs(lanes, words, &mut scratch.list) {
                gradients.take(lanes, weights, layer.rows + input as usize * layer.width, 1.0, own);
            }
        }
    }
}

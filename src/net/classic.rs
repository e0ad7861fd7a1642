//! Scoring for the classic network: eight positions at once, with a pair of units of each in a vector.
//!
//! Its layers hardly fill a vector, and one position is a long chain of additions that wait for each
//! other. With a move's afterstates side by side, nothing waits. The general kernel is slower,
//! and it adds in another order, so the run's bytes would change too.

use bytemuck::{cast, cast_slice};

use super::forward::input_values;
use super::lanes::{Block, LANES, Lanes, from_fn};
use super::shape::{CLASSIC, Input, Layer};

/// So few would leave most lanes spare, and are quicker one at a time.
const FEW_POSITIONS: usize = 3;
const POSITIONS: usize = LANES / 2;
const PAIRS_IN_A_BLOCK: usize = LANES / 2;
const INPUTS: usize = 9;
const FIRST_PAIRS: usize = 9;
const SECOND_PAIRS: usize = 5;

/// Appends the score of each position in `inputs`, for a network of the [`CLASSIC`] shape.
#[inline(always)]
pub(super) fn score<L: Lanes>(lanes: L, weights: &[Block], inputs: &[u64], scores: &mut Vec<f32>) {
    let weights = &weights[..CLASSIC.blocks()];
    let (pairs, output) = (cast_slice::<_, u64>(weights), CLASSIC.layer(2));
    for positions in inputs.as_chunks::<2>().0.chunks(POSITIONS) {
        if positions.len() <= FEW_POSITIONS {
            for &position in positions {
                scores.push(score_alone(lanes, weights, position));
            }
            continue;
        }
        // Spare lanes repeat the last position, so that the boards come together in registers.
        let boards: [i32; LANES] = cast(from_fn::<_, POSITIONS>(|nth| {
            let [ones, twos] = positions[nth.min(positions.len() - 1)];
            [(ones | twos << (INPUTS + 1)) as i32; 2]
        }));

        let mut first: [_; FIRST_PAIRS] = biases(lanes, pairs, CLASSIC.layer(0));
        for cell in 0..INPUTS {
            let value = |board: i32| board >> cell & 1 | board >> (cell + INPUTS) & 2;
            let values = lanes.load(&Block(from_fn(|lane| value(boards[lane]) as f32)));
            add_row(lanes, pairs, CLASSIC.layer(0), cell, values, &mut first);
        }

        let mut second: [_; SECOND_PAIRS] = biases(lanes, pairs, CLASSIC.layer(1));
        for pair in 0..FIRST_PAIRS {
            let Block(units) = lanes.store(lanes.relu(first[pair]));
            let even = lanes.load(&Block(from_fn(|lane| units[lane & !1])));
            let odd = lanes.load(&Block(from_fn(|lane| units[lane | 1])));
            add_row(lanes, pairs, CLASSIC.layer(1), 2 * pair, even, &mut second);
            add_row(lanes, pairs, CLASSIC.layer(1), 2 * pair + 1, odd, &mut second);
        }

        let mut sum = repeat::<L>(pairs[output.rows * PAIRS_IN_A_BLOCK]);
        for pair in 0..SECOND_PAIRS {
            let weights = repeat::<L>(pairs[output.biases * PAIRS_IN_A_BLOCK + pair]);
            sum = lanes.add(sum, lanes.mul(weights, lanes.relu(second[pair])));
        }
        let Block(halves) = lanes.store(sum);
        // Copying all eight is one store, where copying only some is a call.
        let filled = scores.len() + positions.len();
        scores.extend(from_fn::<_, POSITIONS>(|nth| halves[2 * nth] + halves[2 * nth + 1]));
        scores.truncate(filled);
    }
}

/// The same sums in the same order, with one position's units across the lanes.
#[inline(always)]
fn score_alone<L: Lanes>(lanes: L, weights: &[Block], position: [u64; 2]) -> f32 {
    let Block(cells) = input_values(lanes, Input::Numbers, &position, 0);
    let first = fire::<L, 2>(lanes, weights, CLASSIC.layer(0), &cells);
    let [second] = fire::<L, 1>(lanes, weights, CLASSIC.layer(1), cast_slice(&first));
    let output = CLASSIC.layer(2);
    let Block(terms) =
        lanes.store(lanes.mul(lanes.load(&weights[output.biases]), lanes.load(&second)));
    let Block([mut even, mut odd, ..]) = weights[output.rows];
    for pair in 0..SECOND_PAIRS {
        (even, odd) = (even + terms[2 * pair], odd + terms[2 * pair + 1]);
    }
    even + odd
}

/// The activations of a layer that is `WIDTH` blocks wide.
#[inline(always)]
fn fire<L: Lanes, const WIDTH: usize>(
    lanes: L,
    weights: &[Block],
    layer: Layer,
    values: &[f32],
) -> [Block; WIDTH] {
    let mut units = [Block::default(); WIDTH];
    for block in 0..WIDTH {
        let mut sum = lanes.load(&weights[layer.biases + block]);
        for input in 0..layer.inputs {
            let row = lanes.load(&weights[layer.rows + input * WIDTH + block]);
            sum = lanes.add(sum, lanes.mul(lanes.splat(values[input]), row));
        }
        units[block] = lanes.store(lanes.relu(sum));
    }
    units
}

/// Two floats, once for each position.
#[inline(always)]
fn repeat<L: Lanes>(pair: u64) -> L::Vector {
    cast([pair; POSITIONS])
}

#[inline(always)]
fn biases<L: Lanes, const PAIRS: usize>(
    lanes: L,
    pairs: &[u64],
    layer: Layer,
) -> [L::Vector; PAIRS] {
    let mut sums = [lanes.splat(0.0); PAIRS];
    for pair in 0..PAIRS {
        sums[pair] = repeat::<L>(pairs[layer.biases * PAIRS_IN_A_BLOCK + pair]);
    }
    sums
}

#[inline(always)]
fn add_row<L: Lanes>(
    lanes: L,
    pairs: &[u64],
    layer: Layer,
    input: usize,
    values: L::Vector,
    sums: &mut [L::Vector],
) {
    let row = &pairs[(layer.rows + input * layer.width) * PAIRS_IN_A_BLOCK..][..sums.len()];
    for pair in 0..sums.len() {
        sums[pair] = lanes.add(sums[pair], lanes.mul(values, repeat::<L>(row[pair])));
    }
}

//! A small neural network: ReLU layers and one output. It knows nothing of games.

// A kernel indexes several rows in step, and plain loops are sure to be inlined into vector code.
#![allow(clippy::needless_range_loop)]

mod abreast;
mod backward;
mod forward;
mod instructions;
mod lanes;
mod optimiser;
mod peak;
mod scorer;
mod shape;
#[cfg(test)]
mod tests;
mod trainer;
#[cfg(target_arch = "x86_64")]
mod x86;

use crate::random::Random;
use forward::{Scratch, finish, first_sums};
use instructions::{Instructions, with_lanes};
use lanes::{Block, LANES};
use shape::with_shape;

pub(crate) use instructions::check_simd_setting;
pub(crate) use optimiser::Optimiser;
pub(crate) use peak::run_arithmetic;
pub(crate) use scorer::{Frozen, Scorer};
pub(crate) use shape::{Input, Output, Shape};
pub(crate) use trainer::Trainer;

#[derive(Clone)]
pub(crate) struct Network {
    shape: Shape,
    weights: Vec<Block>,
    instructions: Instructions,
}

/// One layer without padding. `weights[i * units + j]` joins input `i` to unit `j`.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Dense {
    pub weights: Vec<f32>,
    pub biases: Vec<f32>,
}

impl Network {
    /// Normally distributed weights, and biases of zero.
    pub(crate) fn random(shape: Shape, sigma: f64, random: &mut Random) -> Self {
        let layer = |sizes: &[usize]| Dense {
            weights: (0..sizes[0] * sizes[1]).map(|_| (sigma * random.normal()) as f32).collect(),
            biases: vec![0.0; sizes[1]],
        };
        Self::from_layers(shape, &shape.sizes().windows(2).map(layer).collect::<Vec<_>>())
    }

    /// The layers, the output's last, must have the sizes of `shape`.
    pub(crate) fn from_layers(shape: Shape, layers: &[Dense]) -> Self {
        let weights = vec![Block::default(); shape.blocks()];
        let mut network = Self { shape, weights, instructions: Instructions::chosen() };
        let numbers = network.numbers();
        for (index, layer) in layers.iter().enumerate() {
            let (weights, biases) = places(&shape, index);
            weights
                .chain(biases)
                .zip(layer.weights.iter().chain(&layer.biases))
                .for_each(|(at, &x)| numbers[at] = x);
        }
        network
    }

    pub(crate) fn layers(&self) -> Vec<Dense> {
        let numbers: &[f32] = bytemuck::cast_slice(&self.weights);
        let layer = |index| {
            let (weights, biases) = places(&self.shape, index);
            Dense {
                weights: weights.map(|at| numbers[at]).collect(),
                biases: biases.map(|at| numbers[at]).collect(),
            }
        };
        (0..=self.shape.depth).map(layer).collect()
    }

    pub(crate) fn shape(&self) -> &Shape {
        &self.shape
    }

    /// Every weight, padding included.
    pub(crate) fn numbers(&mut self) -> &mut [f32] {
        bytemuck::cast_slice_mut(&mut self.weights)
    }

    pub(crate) fn is_finite(&self) -> bool {
        self.weights.iter().all(|block| block.0.iter().fold(true, |all, x| all & x.is_finite()))
    }

    /// Appends the score of each position in `inputs`.
    fn score(&self, scratch: &mut Scratch, inputs: &[u64], scores: &mut Vec<f32>) {
        if self.shape == shape::CLASSIC {
            return with_lanes!(self.instructions, |lanes| abreast::score(
                lanes,
                &self.weights,
                inputs,
                scores
            ));
        }
        with_lanes!(self.instructions, |lanes| with_shape!(self.shape, |shape| {
            let weights = &self.weights[..shape.blocks()];
            for words in inputs.chunks_exact(shape.words()) {
                first_sums(lanes, shape, weights, words, &mut scratch.list, &mut scratch.units);
                scores.push(finish(lanes, shape, weights, scratch, None));
            }
        }));
    }
}

/// Where the weights and the biases of a [`Dense`] layer lie among a network's numbers.
fn places(
    shape: &Shape,
    index: usize,
) -> (impl Iterator<Item = usize>, impl Iterator<Item = usize>) {
    let layer = shape.layer(index);
    let (rows, first_row, biases) = match index < shape.depth {
        true => {
            (layer.inputs, layer.rows, layer.biases * LANES..layer.biases * LANES + layer.units)
        }
        false => (1, layer.biases, layer.rows * LANES..layer.rows * LANES + 1),
    };
    let starts = (0..rows).map(move |row| (first_row + row * layer.width) * LANES);
    (starts.flat_map(move |start| start..start + layer.units), biases)
}

//! A network's weights, and the choice of a kernel to score with.

use super::classic;
use super::forward::{Dropout, Scratch, forward};
use super::instructions::{Instructions, with_lanes};
use super::lanes::{Block, Lanes};
use super::shape::{CLASSIC, DEFAULT, Shape};
use super::tensor::Tensor;
use crate::random::Random;

#[derive(Clone)]
pub(crate) struct Network {
    pub(super) shape: Shape,
    pub(super) kernel: Kernel,
    pub(super) weights: Vec<Block>,
    pub(super) instructions: Instructions,
}

/// Which shape a network has, found once. Constant sizes let the compiler unroll every loop, and
/// change no bit. Without them, either of tic-tac-toe's recipes takes about 30% longer.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kernel {
    Classic,
    Default,
    AnyShape,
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
        let mut weights = vec![Block::default(); shape.blocks()];
        for ((rows, biases), layer) in shape.unpadded(&mut weights).into_iter().zip(layers) {
            rows.into_iter().flatten().zip(&layer.weights).for_each(|(weight, &x)| *weight = x);
            biases.copy_from_slice(&layer.biases);
        }
        let kernel = match shape {
            CLASSIC => Kernel::Classic,
            DEFAULT => Kernel::Default,
            _ => Kernel::AnyShape,
        };
        Self { shape, kernel, weights, instructions: Instructions::chosen() }
    }

    /// The same with the first layer in steps of 1/4096, so that its file compresses well.
    pub(crate) fn rounded(mut self) -> Self {
        // Adding this leaves no bits below a step, and unlike `round` it vectorises on any CPU.
        const SHIFT: f32 = 3072.0;
        let first_layer = &mut self.weights[..self.shape.layer(1).biases];
        for weight in bytemuck::cast_slice_mut::<_, f32>(first_layer) {
            *weight = *weight + SHIFT - SHIFT;
        }
        self
    }

    pub(crate) fn layers(&self) -> Vec<Dense> {
        let mut weights = self.weights.clone();
        let layers = self.shape.unpadded(&mut weights).into_iter();
        layers
            .map(|(rows, biases)| Dense { weights: rows.concat(), biases: biases.into() })
            .collect()
    }

    pub(crate) fn tensors(&mut self, name: &str) -> Vec<Tensor<'_>> {
        self.shape.tensors(name, &mut self.weights)
    }

    pub(crate) fn shape(&self) -> &Shape {
        &self.shape
    }

    pub(crate) fn is_finite(&self) -> bool {
        self.weights.iter().all(|block| block.0.iter().fold(true, |all, x| all & x.is_finite()))
    }

    /// The score of each position in `inputs`.
    pub(super) fn score<'a>(&self, scratch: &'a mut Scratch, inputs: &[u64]) -> &'a mut [f32] {
        if self.kernel != Kernel::Classic {
            return self.forward(scratch, inputs, None);
        }
        let (weights, scores) = (&self.weights, &mut scratch.scores);
        scores.clear();
        with_lanes!(self.instructions, |lanes| classic::score(lanes, weights, inputs, scores));
        scores
    }

    /// The same, and it leaves a single position's activations in `scratch` for backpropagation.
    #[inline(never)]
    pub(super) fn forward<'a>(
        &self,
        scratch: &'a mut Scratch,
        inputs: &[u64],
        dropout: Option<&mut Dropout>,
    ) -> &'a mut [f32] {
        with_lanes!(self.instructions, |lanes| match self.kernel {
            Kernel::Default if lanes.unrolls() =>
                forward(lanes, &DEFAULT, &self.weights, inputs, scratch, dropout),
            _ => forward(lanes, &self.shape, &self.weights, inputs, scratch, dropout),
        });
        &mut scratch.scores
    }
}

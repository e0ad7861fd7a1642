//! A network with the state of its optimiser.

use bytemuck::{bytes_of_mut, cast_slice_mut};

use super::Network;
use super::backward::{Gradients, Pass};
use super::forward::{Dropout, Scratch, finish, first_sums};
use super::instructions::{Instructions, with_lanes};
use super::lanes::{Block, Lanes};
use super::optimiser::{Adam, Descent, Optimiser, Total, flush_tiny};
use super::shape::{Shape, with_shape};
use crate::random::Random;

const STEPS_BETWEEN_FLUSHES: u64 = 32;

pub(crate) struct Trainer {
    pub network: Network,
    /// The updates made so far.
    steps: u64,
    optimiser: Optimiser,
    momentum: f32,
    /// The velocity; for Adam, the mean gradient and then its mean square.
    moments: Vec<Block>,
    gradient: Vec<Block>,
    workspace: Workspace,
}

struct Workspace {
    scratch: Scratch,
    deltas: Vec<Block>,
    dropout: f32,
}

impl Trainer {
    pub(crate) fn new(network: Network, optimiser: Optimiser, momentum: f32, dropout: f32) -> Self {
        let shape = network.shape;
        let zeros = |blocks| vec![Block::default(); blocks];
        Self {
            network,
            steps: 0,
            optimiser,
            momentum,
            moments: zeros(shape.blocks() * if optimiser == Optimiser::Adam { 2 } else { 1 }),
            gradient: zeros(shape.blocks()),
            workspace: Workspace {
                scratch: Scratch::new(&shape),
                deltas: zeros(shape.unit_blocks()),
                dropout,
            },
        }
    }

    /// The weights and the optimiser's moments, for a checkpoint to save or restore.
    pub(crate) fn state(&mut self) -> Vec<&mut [u8]> {
        let (weights, moments) =
            (cast_slice_mut(&mut self.network.weights), cast_slice_mut(&mut self.moments));
        vec![weights, moments, bytes_of_mut(&mut self.steps)]
    }

    /// Appends the score of each position in `inputs`, without dropout.
    pub(crate) fn score(&mut self, inputs: &[u64], scores: &mut Vec<f32>) {
        self.network.score(&mut self.workspace.scratch, inputs, scores);
    }

    /// One update, which moves the score of each position in `inputs` towards its target.
    pub(crate) fn learn(
        &mut self,
        inputs: &[u64],
        targets: &[f32],
        rate: f32,
        random: &mut Random,
    ) {
        self.steps += 1;
        match (self.optimiser, targets) {
            (Optimiser::Sgd, &[target]) => self.descend(inputs, target, rate, random),
            _ => {
                self.add_up_gradient(inputs, targets, random);
                self.apply_gradient(rate);
            }
        }
        if self.steps.is_multiple_of(STEPS_BETWEEN_FLUSHES) {
            with_lanes!(self.network.instructions, |_lanes| flush_tiny(&mut self.moments));
        }
    }

    fn descend(&mut self, words: &[u64], target: f32, rate: f32, random: &mut Random) {
        let Network { shape, weights, instructions } = &mut self.network;
        with_lanes!(*instructions, |lanes| with_shape!(*shape, |shape| {
            let velocity = &mut self.moments[..shape.blocks()];
            let mut descent = Descent { velocity, momentum: self.momentum, rate };
            let example = Example { words, target, share: 1.0, random };
            self.workspace.pass(
                lanes,
                shape,
                &mut weights[..shape.blocks()],
                example,
                &mut descent,
            );
        }));
    }

    pub(super) fn add_up_gradient(
        &mut self,
        inputs: &[u64],
        targets: &[f32],
        random: &mut Random,
    ) -> &[Block] {
        let Network { shape, weights, instructions } = &mut self.network;
        let share = 1.0 / targets.len() as f32;
        self.gradient.fill(Block::default());
        with_lanes!(*instructions, |lanes| {
            for (words, &target) in inputs.chunks_exact(shape.words()).zip(targets) {
                let example = Example { words, target, share, random };
                self.workspace.pass(lanes, shape, weights, example, &mut Total(&mut self.gradient));
            }
        });
        &self.gradient
    }

    fn apply_gradient(&mut self, rate: f32) {
        let (weights, momentum) = (&mut self.network.weights, self.momentum);
        let (first, squares) = self.moments.split_at_mut(weights.len());
        with_lanes!(self.network.instructions, |lanes| match self.optimiser {
            Optimiser::Sgd => Descent { velocity: first, momentum, rate }.take(
                lanes,
                weights,
                0,
                1.0,
                &self.gradient
            ),
            Optimiser::Adam => Adam { means: first, squares, momentum, rate, step: self.steps }
                .apply(lanes, weights, &self.gradient),
        });
    }
}

struct Example<'a> {
    words: &'a [u64],
    target: f32,
    /// Its part in the batch's mean loss.
    share: f32,
    random: &'a mut Random,
}

impl Workspace {
    /// Forward, then backward.
    #[inline(always)]
    fn pass<L: Lanes>(
        &mut self,
        lanes: L,
        shape: &Shape,
        weights: &mut [Block],
        Example { words, target, share, random }: Example,
        gradients: &mut impl Gradients,
    ) {
        let (scratch, words) = (&mut self.scratch, &words[..shape.words()]);
        let mut dropout = Dropout { rate: self.dropout, random };
        first_sums(lanes, shape, weights, words, &mut scratch.list, &mut scratch.units);
        let score =
            finish(lanes, shape, weights, scratch, (self.dropout > 0.0).then_some(&mut dropout));
        // The slope of (score − target)² for a linear output. For tanh it is the slope of the
        // cross-entropy loss, which does not vanish when the network is sure and wrong.
        let delta = 2.0 * (score - target) * share;
        let (deltas, scale) = (&mut self.deltas[..shape.unit_blocks()], dropout.scale());
        Pass { shape, weights, words, scratch, deltas, gradients, scale }.run(lanes, delta);
    }
}

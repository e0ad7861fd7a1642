//! A network with the state of its optimiser.

use super::backward::Pass;
use super::batch::{Batch, Examples, Part};
use super::forward::{Dropout, Scratch};
use super::instructions::{Instructions, with_lanes};
use super::lanes::{Block, Lanes};
use super::network::{Kernel, Network};
use super::optimiser::{Optimiser, Update, adam, flush_tiny, shrink};
use super::shape::{CLASSIC, DEFAULT};
use super::tensor::Tensor;
use crate::error::Result;
use crate::job::Job;
use crate::random::Random;

const STEPS_BETWEEN_FLUSHES: u64 = 32;

pub(crate) struct Trainer {
    pub network: Network,
    /// The updates made so far.
    pub steps: u64,
    /// Each batch shrinks the weights by this times the learning rate, as in AdamW.
    pub weight_decay: f32,
    optimiser: Optimiser,
    momentum: f32,
    dropout: f32,
    /// The velocity; for Adam, the mean gradient and then its mean square.
    moments: Vec<Block>,
    pub(super) gradient: Vec<Block>,
    batch: Batch,
    parts: Vec<Part>,
    scratch: Scratch,
}

pub(crate) struct Snapshot(Network, Vec<Block>, u64);

impl Trainer {
    pub(crate) fn new(network: Network, optimiser: Optimiser, momentum: f32, dropout: f32) -> Self {
        let (shape, zeros) = (network.shape, |blocks| vec![Block::default(); blocks]);
        let moments = zeros(shape.blocks() * if optimiser == Optimiser::Adam { 2 } else { 1 });
        let (gradient, scratch) = (zeros(shape.blocks()), Scratch::new(&shape));
        let (batch, parts) = (Batch::new(shape), Part::all_of(&shape));
        Self {
            network,
            steps: 0,
            weight_decay: 0.0,
            optimiser,
            momentum,
            dropout,
            moments,
            gradient,
            batch,
            parts,
            scratch,
        }
    }

    /// The weights and the optimiser's moments, for a checkpoint to save or restore.
    pub(crate) fn state(&mut self) -> Vec<Tensor<'_>> {
        let shape = self.network.shape;
        let mut state = self.network.tensors("network");
        let moments = self.moments.chunks_mut(shape.blocks()).zip(["moment1", "moment2"]);
        state.extend(moments.flat_map(|(blocks, name)| shape.tensors(name, blocks)));
        state.push(Tensor::count("steps", &mut self.steps));
        state
    }

    /// All that learning changes, for [`Trainer::go_back`].
    pub(crate) fn snapshot(&self) -> Snapshot {
        Snapshot(self.network.clone(), self.moments.clone(), self.steps)
    }

    pub(crate) fn go_back(&mut self, Snapshot(network, moments, steps): Snapshot) {
        (self.network, self.moments, self.steps) = (network, moments, steps);
    }

    /// The score of each position in `inputs`, without dropout.
    pub(crate) fn score(&mut self, inputs: &[u64]) -> &mut [f32] {
        self.network.score(&mut self.scratch, inputs)
    }

    /// One update, which moves the score of one position towards its target.
    pub(crate) fn learn(&mut self, words: &[u64], target: f32, rate: f32, random: &mut Random) {
        if self.optimiser == Optimiser::Adam {
            let learnt = self.learn_batch(1, &|_| (words, target), rate, random, None);
            return learnt.expect("only a job can be stopped");
        }
        let Network { shape, kernel, weights, instructions } = &mut self.network;
        with_lanes!(*instructions, |lanes| {
            let dropout = Dropout { rate: self.dropout, random };
            let update =
                Update { weights, velocity: &mut self.moments, momentum: self.momentum, rate };
            let pass = Pass { shape, words, scratch: &mut self.scratch, update, dropout };
            match kernel {
                Kernel::Classic if lanes.unrolls() => {
                    Pass { shape: &CLASSIC, ..pass }.run(lanes, target)
                }
                Kernel::Default if lanes.unrolls() => {
                    Pass { shape: &DEFAULT, ..pass }.run(lanes, target)
                }
                _ => pass.run(lanes, target),
            }
        });
        self.steps += 1;
        if self.steps.is_multiple_of(STEPS_BETWEEN_FLUSHES) {
            with_lanes!(self.network.instructions, |_lanes| flush_tiny(&mut self.moments));
        }
    }

    /// One update from `count` examples, on the job's threads. If it is stopped, nothing has changed.
    pub(crate) fn learn_batch(
        &mut self,
        count: usize,
        examples: Examples,
        rate: f32,
        random: &mut Random,
        job: Option<&Job>,
    ) -> Result<()> {
        let capacity = self.batch.capacity();
        for first in (0..count).step_by(capacity) {
            let end = count.min(first + capacity);
            share(job, &mut self.batch.shards(first..end, random), &|shard| {
                shard.pass(&self.network, examples, 1.0 / count as f32, self.dropout)
            });
            job.map_or(Ok(()), Job::check_stop)?;
            self.gather(first == 0, (end == count).then_some(rate), job);
        }
        Ok(())
    }

    /// Adds the latest examples to the gradient. Given a `rate`, it then moves the weights.
    fn gather(&mut self, is_first: bool, rate: Option<f32>, job: Option<&Job>) {
        self.steps += u64::from(rate.is_some());
        let Self { optimiser, momentum, steps, weight_decay, ref batch, .. } = *self;
        let Network { weights, instructions, .. } = &mut self.network;
        let (means, squares) = self.moments.split_at_mut(weights.len());
        let mut rest = [&mut weights[..], means, squares, &mut self.gradient];
        let mut parts = Vec::from_iter(self.parts.iter().map(|part| {
            (
                part,
                rest.each_mut().map(|rest| rest.split_off_mut(..part.blocks).unwrap_or_default()),
            )
        }));
        share(job, &mut parts, &|(part, [weights, means, squares, gradient])| {
            with_lanes!(*instructions, |lanes| {
                if is_first {
                    gradient.fill(Block::default());
                }
                batch.add_gradient(lanes, part, gradient);
                let Some(rate) = rate else { return };
                if weight_decay > 0.0 {
                    shrink(weights, (1.0 - rate * weight_decay).max(0.0));
                }
                match optimiser {
                    Optimiser::Sgd => Update { weights, velocity: means, momentum, rate }.take(
                        lanes,
                        0,
                        &[1.0],
                        gradient,
                    ),
                    Optimiser::Adam => {
                        adam([weights, means, squares], gradient, momentum, rate, steps)
                    }
                }
                if steps.is_multiple_of(STEPS_BETWEEN_FLUSHES) {
                    flush_tiny(means);
                    flush_tiny(squares);
                    if weight_decay > 0.0 {
                        flush_tiny(weights);
                    }
                }
            })
        });
    }
}

fn share<T: Send>(job: Option<&Job>, tasks: &mut [T], work: &(dyn Fn(&mut T) + Sync)) {
    match job {
        Some(job) => job.split(tasks, work),
        None => tasks.iter_mut().for_each(work),
    }
}

//! The replay buffer. Positions of one game are much alike, so a batch is drawn from many games.

use crate::error::{Error, Result};
use crate::net::Tensor;
use crate::random::Random;

const LARGEST_BYTES: usize = 256 << 20;

/// Encoded afterstates with their targets.
#[derive(Default)]
pub(super) struct Examples {
    pub inputs: Vec<u64>,
    pub targets: Vec<f32>,
}

/// The latest examples, in a ring.
pub(super) struct ReplayBuffer {
    ring: Examples,
    /// The words of one example's inputs.
    words: usize,
    pub added: u64,
}

impl ReplayBuffer {
    pub(super) fn new(capacity: usize, words: usize) -> Result<Self> {
        let most = LARGEST_BYTES / (8 * words + 4);
        if capacity > most {
            return Err(Error::limit(format!("`replay` may be {most} at most for these inputs")));
        }
        let ring = Examples { inputs: vec![0; capacity * words], targets: vec![0.0; capacity] };
        Ok(Self { ring, words, added: 0 })
    }

    pub(super) fn add(&mut self, new: &Examples) {
        for (inputs, &target) in new.inputs.chunks_exact(self.words).zip(&new.targets) {
            let slot = (self.added % self.ring.targets.len() as u64) as usize;
            self.ring.inputs[slot * self.words..][..self.words].copy_from_slice(inputs);
            self.ring.targets[slot] = target;
            self.added += 1;
        }
    }

    /// The inputs and the target of one example.
    #[inline]
    pub(super) fn sample(&self, random: &mut Random) -> (&[u64], f32) {
        let slot = random.below(self.added.min(self.ring.targets.len() as u64) as usize);
        (&self.ring.inputs[slot * self.words..][..self.words], self.ring.targets[slot])
    }

    pub(super) fn state(&mut self) -> [Tensor<'_>; 3] {
        let capacity = self.ring.targets.len();
        [
            Tensor::words("replay.inputs", &[capacity, self.words], &mut self.ring.inputs),
            Tensor::floats("replay.targets", &[capacity], vec![&mut self.ring.targets]),
            Tensor::count("replay.added", &mut self.added),
        ]
    }
}

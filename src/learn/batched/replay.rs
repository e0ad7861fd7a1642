//! The replay buffer. Positions of one game are much alike, so a batch is drawn from many games.

use crate::error::{Error, Result};
use crate::net::Tensor;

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

    /// Gives the inputs and the target of one example, for a draw's number since training began. Draws
    /// sweep the ring: if each example were due once, random ones would miss a third of them.
    pub(super) fn sampler<'a>(&'a self) -> impl Fn(u64) -> (&'a [u64], f32) {
        let filled = self.added.min(self.ring.targets.len() as u64);
        let stride = sweep_stride(filled);
        move |draw| {
            let slot = (draw % filled * stride % filled) as usize;
            (&self.ring.inputs[slot * self.words..][..self.words], self.ring.targets[slot])
        }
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

/// A stride that shares no factor with the ring's length visits every slot once before any twice. One
/// near the golden section keeps the visits of a batch far apart, and so in different games.
fn sweep_stride(length: u64) -> u64 {
    let is_coprime = |stride: &u64| {
        let (mut a, mut b) = (*stride, length);
        while b > 0 {
            (a, b) = (b, a % b);
        }
        a == 1
    };
    ((length as f64 * 0.618_034) as u64..length).find(is_coprime).unwrap_or(1)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random::{Purpose, Random};

    #[test]
    fn a_sweep_takes_every_example_once() {
        let random = &mut Random::new(1, Purpose::Replay, 0);
        for (capacity, added) in (1..200).flat_map(|size| [(size, size), (size, 90), (300, size)]) {
            let mut replay = ReplayBuffer::new(capacity, 1).unwrap();
            let inputs = Vec::from_iter(0..added as u64);
            replay.add(&Examples { inputs: inputs.clone(), targets: vec![0.0; added] });
            let (sample, kept) = (replay.sampler(), capacity.min(added));
            let first = random.bits() / 2;
            let mut taken =
                Vec::from_iter((first..first + kept as u64).map(|draw| sample(draw).0[0]));
            taken.sort_unstable();
            assert_eq!(taken, inputs[added - kept..]);
        }
    }
}

//! Seeded randomness that is the same on every machine.

use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{SeedableRng, TryRng};

pub(crate) struct Random(Xoshiro256PlusPlus);

/// What a generator is for. Each purpose draws its own numbers from a seed.
#[derive(Clone, Copy)]
pub(crate) enum Purpose {
    Weights = 1,
    Game,
    Replay,
    Sample,
    Opening,
    Move,
}

impl Random {
    /// The generator for item `index` of a job, so that no item depends on the thread that takes it.
    #[inline]
    pub(crate) fn new(seed: u64, purpose: Purpose, index: u64) -> Self {
        let stream = scramble(scramble(seed).wrapping_add(purpose as u64));
        Self(Xoshiro256PlusPlus::seed_from_u64(scramble(stream.wrapping_add(index))))
    }

    #[inline(always)]
    pub(crate) fn bits(&mut self) -> u64 {
        // Unlike `next_u64`, this is inlined.
        let Ok(bits) = self.0.try_next_u64();
        bits
    }

    /// A whole number from 0 to `count - 1`.
    #[inline]
    pub(crate) fn below(&mut self, count: usize) -> usize {
        share_of(self.bits(), count)
    }

    /// A number from 0 up to, but never, 1.
    #[inline]
    pub(crate) fn unit(&mut self) -> f64 {
        (self.bits() >> 11) as f64 / (1u64 << 53) as f64
    }

    #[inline]
    pub(crate) fn chance(&mut self, probability: f64) -> bool {
        self.unit() < probability
    }

    /// A draw from the standard normal distribution, by the Box–Muller transform.
    pub(crate) fn normal(&mut self) -> f64 {
        let radius = (-2.0 * libm::log(1.0 - self.unit())).sqrt();
        radius * libm::cos(std::f64::consts::TAU * self.unit())
    }

    #[inline]
    pub(crate) fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.below(items.len())]
    }

    pub(crate) fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.below(last + 1));
        }
    }
}

/// Turns 64 random bits into a number from 0 to `count - 1`, without a division.
#[inline]
pub(crate) fn share_of(bits: u64, count: usize) -> usize {
    ((u128::from(bits) * count as u128) >> 64) as usize
}

/// The number of one of the bits set in `set`, chosen by 64 random bits.
#[inline]
pub(crate) fn random_one(set: u64, bits: u64) -> usize {
    match SMALL_SETS.get(set as usize) {
        Some(members) => members[share_of(bits, members[SMALL].into())].into(),
        None => {
            let skipped = share_of(bits, set.count_ones() as usize);
            (0..skipped).fold(set, |left, _| left & (left - 1)).trailing_zeros() as usize
        }
    }
}

const SMALL: usize = 9;

/// Each set of up to nine bits as a list, with its length last. A loop would end at a branch that
/// the CPU cannot predict, which costs more than the rest of a tic-tac-toe move.
static SMALL_SETS: [[u8; SMALL + 1]; 1 << SMALL] = {
    let mut sets = [[0; SMALL + 1]; 1 << SMALL];
    let mut set = 0;
    while set < sets.len() {
        let mut left = set;
        while left != 0 {
            sets[set][sets[set][SMALL] as usize] = left.trailing_zeros() as u8;
            sets[set][SMALL] += 1;
            left &= left - 1;
        }
        set += 1;
    }
    sets
};

/// SplitMix64's finaliser: near numbers give unrelated ones.
#[inline]
pub(crate) fn scramble(mut x: u64) -> u64 {
    x = (x ^ (x >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    x = (x ^ (x >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    x ^ (x >> 31)
}

//! The transposition table: what a search remembers of the positions that it has seen.
//!
//! Threads share it without a lock. An entry's key is stored XORed with its data, so that one which
//! two threads wrote at once matches no position.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use crate::platform::prefetch;
use crate::random::scramble;

#[derive(Clone, Copy)]
pub(super) struct Entry {
    /// For the side to move.
    pub value: f32,
    /// The plies that were searched; [`Entry::TO_THE_END`] if the evaluator was never asked.
    pub depth: u8,
    pub bound: Bound,
    /// The best move's place among the safe moves, or [`Entry::NO_MOVE`].
    pub best: u16,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Bound {
    Exact,
    Lower,
    Upper,
    /// The value rested on a draw by history, so it serves only to order moves.
    Hint,
}

impl Entry {
    pub(super) const TO_THE_END: u8 = u8::MAX;
    pub(super) const NO_MOVE: u16 = u16::MAX;
}

pub(super) struct TranspositionTable {
    slots: Vec<[AtomicU64; 2]>,
    /// Mixed into every key, so that changing it empties the table at no cost.
    salt: u64,
}

impl TranspositionTable {
    /// `size` is a power of two, or 0 for a table that remembers nothing.
    pub(super) fn new(size: usize) -> Self {
        Self {
            slots: std::iter::repeat_with(Default::default).take(size).collect(),
            salt: scramble(1),
        }
    }

    pub(super) fn size(&self) -> usize {
        self.slots.len()
    }

    pub(super) fn clear(&mut self) {
        self.salt = scramble(self.salt.wrapping_add(1));
    }

    #[inline]
    fn slot(&self, fingerprint: u64) -> Option<&[AtomicU64; 2]> {
        self.slots.get(fingerprint as usize & self.slots.len().wrapping_sub(1))
    }

    #[inline]
    pub(super) fn get(&self, fingerprint: u64) -> Option<Entry> {
        let [key, data] = self.slot(fingerprint)?.each_ref().map(|word| word.load(Relaxed));
        (key ^ data == fingerprint ^ self.salt).then(|| Entry {
            value: f32::from_bits(data as u32),
            depth: (data >> 32) as u8,
            bound: [Bound::Exact, Bound::Lower, Bound::Upper, Bound::Hint]
                [(data >> 40) as usize % 4],
            best: (data >> 48) as u16,
        })
    }

    /// Begins to load an entry, so that the waits for several overlap.
    #[inline]
    pub(super) fn prefetch(&self, fingerprint: u64) {
        if let Some([key, _]) = self.slot(fingerprint) {
            prefetch(key, |key| key.load(Relaxed));
        }
    }

    /// The newest entry always wins its slot, so old ones age out by themselves.
    #[inline]
    pub(super) fn store(&self, fingerprint: u64, Entry { value, depth, bound, best }: Entry) {
        let notes = u64::from(depth) | (bound as u64) << 8 | u64::from(best) << 16;
        let packed = u64::from(value.to_bits()) | notes << 32;
        if let Some([key, data]) = self.slot(fingerprint) {
            key.store(fingerprint ^ self.salt ^ packed, Relaxed);
            data.store(packed, Relaxed);
        }
    }
}

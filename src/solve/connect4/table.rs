//! The bounds on scores found so far. An entry holds its whole key, so a look-up is never wrong.

use std::ops::{BitOr, Neg, Shl, Shr};

use bytemuck::Pod;

use crate::error::{Error, Result};
use crate::platform::{Memory, prefetch, zeroed};
use crate::random::share_of;

const FIRST_BYTES: usize = 1 << 18;
const GROWTH: usize = 4;
const COSTLY_NODES: u64 = 200_000;

/// An entry is one word. From the top: the key, 3 bits of effort, and 6 bits for each bound.
const KEY_SHIFT: u32 = 15;
const EFFORT_SHIFT: u32 = 12;
/// Bounds are stored as distances from the widest ones, so that zero bits claim nothing.
const WIDEST: i32 = 32;

pub(super) trait Word:
    Pod + Ord + From<u32> + Shl<u32, Output = Self> + Shr<u32, Output = Self> + BitOr<Output = Self>
{
    fn low_bits(self) -> u64;
}

impl Word for u64 {
    #[inline(always)]
    fn low_bits(self) -> u64 {
        self
    }
}

impl Word for u128 {
    #[inline(always)]
    fn low_bits(self) -> u64 {
        self as u64
    }
}

/// The score is at least `lower` and at most `upper`.
#[derive(Clone, Copy)]
pub(super) struct Bounds {
    pub lower: i32,
    pub upper: i32,
}

impl Bounds {
    pub(super) const UNKNOWN: Self = Self { lower: -WIDEST, upper: WIDEST };

    #[inline(always)]
    pub(super) fn and(self, other: Self) -> Self {
        Self { lower: self.lower.max(other.lower), upper: self.upper.min(other.upper) }
    }

    #[inline(always)]
    pub(super) fn at_least(lower: i32) -> Self {
        Self { lower, upper: WIDEST }
    }

    #[inline(always)]
    pub(super) fn at_most(upper: i32) -> Self {
        Self { lower: -WIDEST, upper }
    }

    #[inline(always)]
    fn pack(self) -> u32 {
        ((self.lower + WIDEST) << 6 | (WIDEST - self.upper)) as u32
    }

    #[inline(always)]
    fn unpack(bits: u64) -> Self {
        Self { lower: (bits >> 6 & 63) as i32 - WIDEST, upper: WIDEST - (bits & 63) as i32 }
    }
}

#[inline(always)]
pub(super) fn pack_entry<W: Word>(key: W, effort: u32, bounds: Bounds) -> W {
    key << KEY_SHIFT | W::from(effort << EFFORT_SHIFT | bounds.pack())
}

pub(super) fn unpack_entry(entry: u64) -> (u64, Bounds) {
    (entry >> KEY_SHIFT, Bounds::unpack(entry))
}

/// The same bounds for the other side.
impl Neg for Bounds {
    type Output = Bounds;

    #[inline(always)]
    fn neg(self) -> Bounds {
        Bounds { lower: -self.upper, upper: -self.lower }
    }
}

/// Buckets of two entries: the costliest to find, then the latest.
pub(super) struct Table<W> {
    memory: Option<Memory>,
    most_bytes: usize,
    stores: usize,
    /// For the opening table.
    pub costly: Vec<W>,
}

impl<W: Word> Table<W> {
    pub(super) fn new(most_bytes: usize) -> Self {
        let most_bytes = 1 << most_bytes.max(size_of::<[W; 2]>()).ilog2();
        Self { memory: None, most_bytes, stores: 0, costly: Vec::new() }
    }

    /// Makes the table, or a larger one once it is crowded. A small table stays in the cache.
    pub(super) fn make_room(&mut self) -> Result<()> {
        let bytes = size_of_val(self.buckets());
        if bytes == self.most_bytes || self.stores < 2 * self.buckets().len() {
            return Ok(());
        }
        let bytes = (bytes * GROWTH).max(FIRST_BYTES).min(self.most_bytes);
        let memory = zeroed(bytes).map_err(|cause| {
            Error::limit(format!("no room for the solver's table: {cause}; free some memory"))
        })?;
        if let Some(old) = self.memory.replace(memory) {
            let entries = bytemuck::cast_slice::<_, W>(&old).iter();
            entries.filter(|&&entry| entry != W::zeroed()).for_each(|&entry| self.place(entry));
        }
        Ok(())
    }

    #[inline(always)]
    fn buckets(&self) -> &[[W; 2]] {
        self.memory.as_deref().map_or(&[], bytemuck::cast_slice)
    }

    #[inline(always)]
    fn index(&self, key: W) -> usize {
        let folded = key.low_bits() ^ (key >> 32 >> 32).low_bits();
        share_of(folded.wrapping_mul(0x9e37_79b9_7f4a_7c15), self.buckets().len())
    }

    /// Starts to fetch a key's bucket, since waiting for memory is most of a look-up.
    #[inline(always)]
    pub(super) fn prefetch(&self, key: W) {
        prefetch(&self.buckets()[self.index(key)], |bucket| *bucket);
    }

    #[inline(always)]
    pub(super) fn get(&self, key: W) -> Bounds {
        let [first, second] = self.buckets()[self.index(key)];
        let bits = |entry: W| entry.low_bits() * u64::from(entry >> KEY_SHIFT == key);
        Bounds::unpack(bits(first) | bits(second))
    }

    /// Adds bounds that took `nodes` to find to those that are known.
    #[inline(always)]
    pub(super) fn put(&mut self, key: W, found: Bounds, nodes: u64) {
        let entry = pack_entry(key, ((nodes | 1).ilog2() / 2).min(7), self.get(key).and(found));
        self.place(entry);
        self.stores += 1;
        if nodes >= COSTLY_NODES {
            self.costly.push(entry);
        }
    }

    #[inline(always)]
    fn place(&mut self, entry: W) {
        let index = self.index(entry >> KEY_SHIFT);
        let Some(memory) = &mut self.memory else { return };
        let [first, second] = &mut bytemuck::cast_slice_mut::<_, [W; 2]>(memory)[index];
        let effort = |entry: W| entry.low_bits() >> EFFORT_SHIFT & 7;
        if *first >> KEY_SHIFT == entry >> KEY_SHIFT {
            *first = entry;
        } else if effort(entry) >= effort(*first) {
            *second = std::mem::replace(first, entry);
        } else {
            *second = entry;
        }
    }
}

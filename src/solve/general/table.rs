//! The bounds on verdicts found so far. An entry holds its whole position, so a look-up is never wrong.

use std::hash::Hash;

use crate::game::{Verdict, fingerprint};
use crate::random::share_of;

const FIRST_BUCKETS: usize = 64;
const GROWTH: usize = 4;

#[derive(Clone, Copy)]
struct Entry<P> {
    position: P,
    /// The verdict is at least `lower` and at most `upper`.
    lower: Verdict,
    upper: Verdict,
    /// The logarithm of the nodes that it took.
    effort: u8,
}

/// The costliest entry to find, then the latest.
type Bucket<P> = [Option<Entry<P>>; 2];

pub(super) struct Table<P> {
    buckets: Vec<Bucket<P>>,
    most_buckets: usize,
    stores: usize,
}

impl<P: Copy + Eq + Hash> Table<P> {
    pub(super) fn new(most_bytes: usize) -> Self {
        let most_buckets = (most_bytes / size_of::<Bucket<P>>()).max(1);
        Self { buckets: vec![[None; 2]; FIRST_BUCKETS.min(most_buckets)], most_buckets, stores: 0 }
    }

    /// Whether the side to move gets at least `target`, if that is known.
    #[inline]
    pub(super) fn reaches(&self, position: P, target: Verdict) -> Option<bool> {
        let entry = self.get(position)?;
        (entry.lower >= target || entry.upper < target).then_some(entry.lower >= target)
    }

    /// Notes what a search of `nodes` found about a `target` of a draw or a win.
    pub(super) fn put(&mut self, position: P, target: Verdict, reached: bool, nodes: u64) {
        let unknown = Entry { position, lower: Verdict::Loss, upper: Verdict::Win, effort: 0 };
        let mut entry = self.get(position).unwrap_or(unknown);
        match (reached, target) {
            (true, _) => entry.lower = target,
            (false, Verdict::Win) => entry.upper = Verdict::Draw,
            (false, _) => entry.upper = Verdict::Loss,
        }
        entry.effort = entry.effort.max((nodes + 1).ilog2() as u8);
        self.place(entry);
        self.stores += 1;
        if self.stores > self.buckets.len() && self.buckets.len() < self.most_buckets {
            self.grow();
        }
    }

    #[inline]
    fn index(&self, position: P) -> usize {
        share_of(fingerprint(position), self.buckets.len())
    }

    #[inline]
    fn get(&self, position: P) -> Option<Entry<P>> {
        let bucket = &self.buckets[self.index(position)];
        bucket.iter().flatten().find(|entry| entry.position == position).copied()
    }

    fn place(&mut self, entry: Entry<P>) {
        let index = self.index(entry.position);
        let [first, second] = &mut self.buckets[index];
        match first {
            Some(held) if held.position == entry.position => *held = entry,
            Some(held) if held.effort > entry.effort => *second = Some(entry),
            _ => *second = first.replace(entry),
        }
    }

    #[cold]
    fn grow(&mut self) {
        let larger = vec![[None; 2]; (self.buckets.len() * GROWTH).min(self.most_buckets)];
        let old = std::mem::replace(&mut self.buckets, larger);
        old.into_iter().flatten().flatten().for_each(|entry| self.place(entry));
    }
}

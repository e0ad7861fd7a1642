//! The history heuristic: how often each move has lately refuted a line, in whatever position.

use crate::game::Side;

const MOST_SLOTS: usize = 2048;
/// The weight of the latest news, for each ply of its search.
const RATE_FOR_A_PLY: f32 = 0.02;
const HIGHEST_RATE: f32 = 0.2;

/// For each side's moves, a running mean of 1 for a refutation and −1 for a try that failed.
pub(super) struct Refutations(Vec<f32>);

impl Refutations {
    /// `size` is a power of two, or 0 to remember nothing.
    pub(super) fn new(size: usize) -> Self {
        Self(vec![0.0; size.min(MOST_SLOTS)])
    }

    pub(super) fn clear(&mut self) {
        self.0.fill(0.0);
    }

    #[inline]
    fn slot(&self, mover: Side, number: usize) -> usize {
        (2 * number + mover as usize) & self.0.len().wrapping_sub(1)
    }

    #[inline]
    pub(super) fn record_of(&self, mover: Side, number: usize) -> f32 {
        self.0.get(self.slot(mover, number)).copied().unwrap_or(0.0)
    }

    #[inline]
    pub(super) fn note(&mut self, mover: Side, number: usize, depth: u32, refuted: bool) {
        let slot = self.slot(mover, number);
        if let Some(mean) = self.0.get_mut(slot) {
            let rate = (RATE_FOR_A_PLY * (depth + 1) as f32).min(HIGHEST_RATE);
            *mean += rate * (if refuted { 1.0 } else { -1.0 } - *mean);
        }
    }
}

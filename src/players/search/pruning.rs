//! What a search by nodes or time leaves out, or searches less deeply.
//!
//! Gaps between values are counted in the game's [`Game::score_error`].

use super::table::{Bound, Entry};
use super::worker::{Candidate, Negamax};
use crate::game::Game;

const FUTILE_DEPTH: u32 = 3;
/// For each ply that is left.
const FUTILITY_MARGIN: f32 = 5.7;
/// ProbCut takes off plies for how far a position seems to pass `beta`, and asks that this share of
/// the surplus lasts.
const PLIES_FOR_SURPLUS: f32 = 0.4;
const LASTING_SURPLUS: f32 = 0.27;
/// Late move reduction takes plies off any move, more for the square root of its place in the order,
/// and more for how far its value is guessed to fall short.
const PLIES_FOR_ANY_MOVE: f32 = 0.17;
const PLIES_FOR_LATENESS: f32 = 0.4;
const PLIES_FOR_SHORTFALL: f32 = 0.575;
/// Both take more of those in a deep search.
const SHARE_AT_THE_LEAVES: f32 = 0.85;
const SHARE_FOR_A_PLY: f32 = 0.035;
/// Fewer are taken from a threat, and beside the principal variation.
const CAREFUL_SHARE: f32 = 0.8;

fn share_at(depth: u32) -> f32 {
    SHARE_AT_THE_LEAVES + SHARE_FOR_A_PLY * depth as f32
}

impl<G: Game> Negamax<'_, G> {
    /// A value of at least `beta` for a quiet position, if less than a search to `depth` makes it likely.
    /// The outer `None` means that the budget ran out.
    #[inline]
    pub(super) fn likely_cutoff(
        &mut self,
        key: u64,
        known: Option<Entry>,
        ply: usize,
        depth: u32,
        beta: f32,
    ) -> Option<Option<f32>> {
        let (position, before) = (self.worker.line.position(), self.reliance);
        let error = self.game.score_error();
        // Reverse futility pruning: near the leaves, a side that is far ahead will stay so.
        if depth <= FUTILE_DEPTH {
            let value = self.evaluate(position, key) - FUTILITY_MARGIN * error * depth as f32;
            if value >= beta {
                return Some(Some(value));
            }
        }
        // ProbCut: if a shallow search passes a higher bar, a deep one will pass this.
        let surplus = match known {
            _ if depth < 2 => 0.0,
            Some(entry) if entry.bound == Bound::Upper => 0.0,
            Some(entry) => entry.value - beta,
            None => self.evaluate(position, key) - beta,
        };
        let plies = (PLIES_FOR_SURPLUS * surplus / error * share_at(depth)) as u32;
        if plies > 0 {
            let (shallow, bar) = (depth - plies.min(depth - 1), beta + LASTING_SURPLUS * surplus);
            let hint = known.map_or(Entry::NO_MOVE, |entry| entry.best);
            let (value, best) = self.search_moves(ply, shallow, bar.next_down(), bar, hint)?;
            if value >= bar {
                self.reliance.guesses += 1;
                if known.is_none_or(|entry| u32::from(entry.depth) <= shallow) {
                    let window = [beta.next_down(), beta];
                    self.remember(key, ply, shallow, (value, best), window, before);
                }
                return Some(Some(value));
            }
        }
        self.reliance = before;
        Some(None)
    }

    /// The late move reduction of the move at `index`, which must beat `alpha` to matter.
    pub(super) fn reduction(
        &self,
        candidate: Candidate<G::Move>,
        index: usize,
        depth: u32,
        alpha: f32,
        beta: f32,
    ) -> u32 {
        if !self.selective {
            return 0;
        }
        let shortfall = (alpha - candidate.guess).clamp(0.0, 1.0) / self.game.score_error();
        let plies = PLIES_FOR_ANY_MOVE
            + PLIES_FOR_LATENESS * (index as f32).sqrt()
            + PLIES_FOR_SHORTFALL * shortfall;
        let after = self.game.after(self.worker.line.position(), candidate.played);
        let threatens = self.game.outcome(after).is_none() && self.game.is_threatened(after);
        let care = |is_due: bool| if is_due { CAREFUL_SHARE } else { 1.0 };
        (plies * share_at(depth) * care(threatens) * care(beta > alpha.next_up())) as u32
    }
}

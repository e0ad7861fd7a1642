//! Asking the evaluator: never twice running, and about several positions at once where that is quicker.

use super::table::{Bound, Entry};
use super::worker::Negamax;
use crate::game::{Game, fingerprint, sees_win};
use crate::model::SIBLINGS;

/// Fewer are as quick one by one.
const FEWEST_SIBLINGS: usize = 3;
/// More would push each other out of the table, and keep a stop waiting.
const MOST_MOVES: usize = 64;

impl<G: Game> Negamax<'_, G> {
    #[inline]
    pub(super) fn evaluate(&mut self, position: G::Position, key: u64) -> f32 {
        self.reliance.guesses += 1;
        if let Some(known) = self.worker.evaluations.get(key) {
            return known.value;
        }
        let score = self.worker.evaluator.score(self.game, position);
        self.remember_score(key, score)
    }

    /// Evaluates the root's quiet afterstates together, before each is tried. That is all the work of a
    /// search of one ply. Further from the root too few siblings are asked for to gain by it.
    pub(super) fn evaluate_afterstates(&mut self) {
        let (game, position) = (self.game, self.worker.line.position());
        let end = self.worker.stack.len();
        if end > MOST_MOVES || game.is_interpreted() || !self.worker.evaluator.favours_siblings() {
            return;
        }
        let (mut siblings, mut keys, mut count) = ([position; SIBLINGS], [0; SIBLINGS], 0);
        for index in 0..end {
            let after = game.after(position, self.worker.stack[index].played);
            let is_due =
                game.outcome(after).is_none() && !sees_win(game, after) && !self.is_forced(after);
            (siblings[count], keys[count]) = (after, fingerprint(after));
            count += usize::from(is_due);
            if count == SIBLINGS || index + 1 == end && count >= FEWEST_SIBLINGS {
                let scores = self.worker.evaluator.score_siblings(game, &siblings[..count]);
                for nth in 0..std::mem::take(&mut count) {
                    self.remember_score(keys[nth], scores[nth]);
                }
            }
        }
    }

    /// A score is for the waiting side, and the value that this gives for the side to move.
    #[inline]
    fn remember_score(&self, key: u64, score: f32) -> f32 {
        let value = 0.0 - score.clamp(-1.0, 1.0);
        let entry = Entry { value, depth: 0, bound: Bound::Exact, best: Entry::NO_MOVE };
        self.worker.evaluations.store(key, entry);
        value
    }
}

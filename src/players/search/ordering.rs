//! Which moves to search first.

use super::table::Bound;
use super::worker::{INFINITY, Negamax, best_first};
use crate::game::{Game, fingerprint};

/// A refuted move has only an upper bound, and is guessed to lie this far below it.
const REFUTED_BY: f32 = 0.1;
/// What the killer move adds to a guess, and at most what a record of refutations does.
const KILLER_BONUS: f32 = 0.035;
const HISTORY_BONUS: f32 = 0.04;

impl<G: Game> Negamax<'_, G> {
    /// Sorts the moves from `first` on, which have `depth` plies after them: by what the table knows
    /// of them, or else by the evaluator. Next to the leaves that would cost as much as the search,
    /// so there only their past refutations count.
    pub(super) fn order_moves(&mut self, first: usize, ply: usize, depth: u32) -> Option<()> {
        let (game, worker, reliance) = (self.game, &mut *self.worker, self.reliance);
        let (position, killer) = (worker.line.position(), worker.plies[ply].killer);
        let mover = game.turn(position);
        for candidate in &mut worker.stack[first..] {
            let record =
                worker.refutations.record_of(mover, game.move_number(position, candidate.played));
            let bonus = if Some(candidate.played) == killer { KILLER_BONUS } else { 0.0 };
            candidate.guess = HISTORY_BONUS * record + bonus;
            if depth > 0 && !game.is_interpreted() {
                let key = fingerprint(game.after(position, candidate.played));
                self.table.prefetch(key);
                worker.evaluations.prefetch(key);
            }
        }
        let end_of_scored = if depth > 0 { worker.stack.len() } else { first };
        for index in first..end_of_scored {
            let played = self.worker.stack[index].played;
            let after = game.after(position, played);
            let next = game.turn(after);
            let refuted = if next == mover { Bound::Upper } else { Bound::Lower };
            let guess = match self.table.get(fingerprint(after)) {
                Some(it) if it.bound == refuted => mover.worth(it.value, next) - REFUTED_BY,
                Some(it) => mover.worth(it.value, next),
                None => self.try_move(played, 0, -INFINITY, INFINITY)?,
            };
            self.worker.stack[index].guess += guess;
        }
        // The order changes no value, so what went into it does not count.
        self.reliance = reliance;
        best_first(&mut self.worker.stack[first..]);
        Some(())
    }

    /// Of the moves from `first` to `last` on the stack, only the last refuted the line.
    #[inline]
    pub(super) fn note_refutation(&mut self, first: usize, last: usize, ply: usize, depth: u32) {
        let (game, worker) = (self.game, &mut *self.worker);
        let position = worker.line.position();
        worker.plies[ply].killer = Some(worker.stack[last].played);
        for index in first..=last {
            let number = game.move_number(position, worker.stack[index].played);
            worker.refutations.note(game.turn(position), number, depth, index == last);
        }
    }
}

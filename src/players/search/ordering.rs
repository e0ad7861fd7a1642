//! Which moves to search first, and how much less deeply to search the rest.

use super::table::Bound;
use super::worker::{Candidate, INFINITY, Negamax, best_first};
use crate::game::{Game, fingerprint};

/// A refuted move has only an upper bound, and is guessed to lie this far below it.
const REFUTED_BY: f32 = 0.085;
const KILLER_BONUS: f32 = 0.03;
/// Late move reduction takes plies off a move for the square root of its place in the order, and for
/// how far its value is guessed to fall short.
const PLIES_FOR_LATENESS: f32 = 0.38;
const PLIES_FOR_SHORTFALL: f32 = 9.0;
/// It takes more of those in a deep search, and fewer from a sacrifice or a threat.
const SHARE_AT_THE_LEAVES: f32 = 0.85;
const SHARE_FOR_A_PLY: f32 = 0.035;
const FORCING_SHARE: f32 = 0.8;

impl<G: Game> Negamax<'_, G> {
    /// Sorts the moves from `first` on, which have `depth` plies after them: by what the table knows
    /// of them, or else by the evaluator. Next to the leaves that would cost as much as the search,
    /// so there only the killer move goes first.
    pub(super) fn order_moves(&mut self, first: usize, ply: usize, depth: u32) -> Option<()> {
        let killer = self.worker.plies[ply].killer;
        if depth == 0 {
            let moves = &mut self.worker.stack[first..];
            let index = moves.iter().position(|it| Some(it.played) == killer);
            moves.swap(0, index.unwrap_or(0));
            return Some(());
        }
        let (position, reliance) = (self.worker.line.position(), self.reliance);
        for index in first..self.worker.stack.len() {
            let played = self.worker.stack[index].played;
            let after = self.game.after(position, played);
            let (mover, next) = (self.game.turn(position), self.game.turn(after));
            let refuted = if next == mover { Bound::Upper } else { Bound::Lower };
            let guess = match self.table.get(fingerprint(after)) {
                Some(it) if it.bound == refuted => mover.worth(it.value, next) - REFUTED_BY,
                Some(it) => mover.worth(it.value, next),
                None => self.try_move(played, 0, -INFINITY, INFINITY)?,
            };
            self.worker.stack[index].guess =
                guess + if Some(played) == killer { KILLER_BONUS } else { 0.0 };
        }
        // The order changes no value, so what went into it does not count.
        self.reliance = reliance;
        best_first(&mut self.worker.stack[first..]);
        Some(())
    }

    /// The late move reduction of the move at `index`, which must beat `alpha` to matter.
    pub(super) fn reduction(
        &self,
        candidate: Candidate<G::Move>,
        index: usize,
        depth: u32,
        alpha: f32,
    ) -> u32 {
        if !self.selective {
            return 0;
        }
        let shortfall = (alpha - candidate.guess).clamp(0.0, 1.0);
        let plies = (PLIES_FOR_LATENESS * (index as f32).sqrt() + PLIES_FOR_SHORTFALL * shortfall)
            * (SHARE_AT_THE_LEAVES + SHARE_FOR_A_PLY * depth as f32);
        let after = self.game.after(self.worker.line.position(), candidate.played);
        let forces = self.game.outcome(after).is_none() && self.is_forced(after);
        (if forces { FORCING_SHARE * plies } else { plies }) as u32
    }
}

//! Contempt: a side that plays to win prefers, of two level positions, the one with more play left.
//!
//! A `bias` is a share of the way from a value to a sure result, so that it keeps values in their
//! order and within ±1, and hardly counts once a game is decided.

use super::worker::Negamax;
use crate::game::Game;

impl<G: Game> Negamax<'_, G> {
    /// The evaluator's value for the side to move, as this search sees it.
    #[inline]
    pub(super) fn biased(&self, position: G::Position, value: f32) -> f32 {
        let Some(side) = self.contemptuous else { return value };
        let bias = self.game.turn(position).worth(self.game.contempt(position), side);
        value + bias * (1.0 - value.abs())
    }

    /// A value at the root with the contempt taken out again, given the line that led to it.
    pub(super) fn unbiased(&self, line: &[G::Move], value: f32) -> f32 {
        // Neither a draw nor a proof came from the evaluator.
        if self.contemptuous.is_none() || value == 0.0 || value.abs() > 1.0 {
            return value;
        }
        let end = line.iter().fold(self.worker.line.position(), |at, &m| self.game.after(at, m));
        let bias = self.game.contempt(end);
        (value - bias) / (1.0 - bias.copysign(value - bias))
    }
}

//! What the classic learner trains.

use crate::game::Game;
use crate::random::Random;

/// A value function that can learn: a network, a table, or anything else that scores afterstates.
pub(crate) trait Approximator<G: Game> {
    /// Lists the legal moves in `moves`, and gives what each one's afterstate is worth to its player.
    fn score_afterstates(
        &mut self,
        game: &G,
        position: G::Position,
        moves: &mut Vec<G::Move>,
    ) -> &[f32];

    /// Whether mirror images always get the same score.
    #[inline]
    fn reduces_symmetry(&self) -> bool {
        false
    }

    /// Tells of a position whose every reply is about to be weighed, for one that scores best in bulk.
    #[inline]
    fn foresee(&mut self, _game: &G, _afterstate: G::Position) {}

    /// Moves an afterstate's score one step towards `target`.
    fn learn(
        &mut self,
        game: &G,
        afterstate: G::Position,
        target: f32,
        rate: f32,
        random: &mut Random,
    );
}

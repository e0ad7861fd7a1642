//! What an afterstate is taught in the classic learner.

use super::approximator::Approximator;
use crate::game::{Game, ones};
use crate::players::highest;

/// An afterstate that the program chose.
pub(super) struct Step<P> {
    pub afterstate: P,
    /// The result, or the best score on the next turn.
    pub td_target: f32,
    /// For the cautious target: the same after the worst reply.
    pub worst: Option<f32>,
}

impl<P> Step<P> {
    /// Learning only from the reply that came rewards a risky trap, as long as it mostly works.
    /// Caution mixes in the reply that would hurt most, so a trap is set only where it is safe.
    #[inline]
    pub(super) fn target(&self, caution: f32) -> f32 {
        self.worst
            .map_or(self.td_target, |worst| caution * worst + (1.0 - caution) * self.td_target)
    }
}

/// The program's best score after the reply that the evaluator itself likes least.
pub(super) fn worst_reply<G: Game>(
    game: &G,
    afterstate: G::Position,
    evaluator: &mut impl Approximator<G>,
    buffer: &mut Vec<G::Move>,
) -> f32 {
    let program = !game.turn(afterstate);
    let result = |position| game.outcome(position).map(|end| end.verdict(program).value());
    if let Some(result) = result(afterstate) {
        return result;
    }
    if game.can_win_now(afterstate) {
        return -1.0;
    }
    evaluator.foresee(game, afterstate);
    // On a symmetric board some replies are mirror images, and the least stands for them all.
    let symmetries = if evaluator.reduces_symmetry() { game.symmetries().min(64) } else { 1 };
    let keeps = |symmetry| u64::from(game.mirror(afterstate, symmetry) == afterstate) << symmetry;
    let (kept, mut worst) = ((1..symmetries).map(keeps).sum(), f32::INFINITY);
    game.moves(afterstate, |reply| {
        let position = game.after(afterstate, reply);
        if ones(kept).any(|symmetry| game.mirror(position, symmetry) < position) {
            return;
        }
        worst = worst.min(result(position).unwrap_or_else(|| {
            let scores = match game.can_win_now(position) {
                true => &[1.0],
                false => evaluator.score_afterstates(game, position, buffer),
            };
            program.worth(scores[highest(scores)], game.turn(position))
        }));
    });
    worst
}

//! The move selector: it scores every afterstate and takes the highest.

use super::player::{Budget, Opinion, Player, Thoughts, Turn};
use super::search::Search;
use crate::error::Result;
use crate::game::{Game, legal_moves, score_for};
use crate::model::Evaluator;

/// The place of the highest score; the first on a tie.
#[inline]
pub(crate) fn highest(scores: &[f32]) -> usize {
    let (mut best, mut top) = (0, f32::NEG_INFINITY);
    for (index, &score) in scores.iter().enumerate() {
        best = std::hint::select_unpredictable(score > top, index, best);
        top = if score > top { score } else { top };
    }
    best
}

pub(crate) enum Selector<G: Game> {
    /// Every score is the evaluator's, a finished board's too.
    Blind(Box<dyn Evaluator<G>>),
    /// Knows the rules' verdict on an afterstate, sees a loss in one, and plays out forced captures.
    Sighted(Box<Search<G>>),
}

impl<G: Game> Selector<G> {
    pub(crate) fn sighted(evaluator: impl Evaluator<G> + 'static) -> Self {
        Self::Sighted(Box::new(Search::new(evaluator, Budget::Depth(1))))
    }
}

impl<G: Game> Player<G> for Selector<G> {
    fn analyze(&mut self, turn: &mut Turn<G>) -> Result<Thoughts<G::Move>> {
        let (game, position) = (turn.game, turn.history.position());
        let legal = legal_moves(game, position);
        let (scores, nodes): (Vec<_>, _) = match self {
            Self::Blind(evaluator) => {
                let (mover, after) = (game.turn(position), |&m| game.after(position, m));
                let score = |after| score_for(game, mover, after, evaluator.score(game, after));
                (legal.iter().map(after).map(score).collect(), legal.len() as u64)
            }
            Self::Sighted(search) => search.quiescent_scores(turn, &legal),
        };
        // A search that was stopped has left scores out.
        turn.job.check_stop()?;
        let moves =
            legal.iter().zip(&scores).map(|(&m, &score)| (m, Opinion::Score(score))).collect();
        Ok(Thoughts::new(legal[highest(&scores)], nodes, moves))
    }
}

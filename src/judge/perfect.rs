//! The player that asks a solver. It lives here so that no learner can reach it.

use crate::error::Result;
use crate::game::{Game, Verdict};
use crate::players::{Opinion, Player, Thoughts, Turn};
use crate::solve::Solver;

/// Plays any move that keeps the value of the game, each as likely.
pub(crate) struct Perfect<G>(pub Box<dyn Solver<G>>);

impl<G: Game> Perfect<G> {
    fn verdicts(&mut self, turn: &Turn<G>) -> Result<Vec<(G::Move, Verdict)>> {
        self.0.verdicts(turn.game, turn.history.position(), &mut turn.job.solver_watch())
    }
}

fn best_of<M: Copy>(verdicts: &[(M, Verdict)]) -> Vec<M> {
    let best = verdicts.iter().map(|&(_, verdict)| verdict).max();
    verdicts.iter().filter(|&&(_, verdict)| Some(verdict) == best).map(|&(m, _)| m).collect()
}

impl<G: Game> Player<G> for Perfect<G> {
    fn analyze(&mut self, turn: &mut Turn<G>) -> Result<Thoughts<G::Move>> {
        let (before, verdicts) = (self.0.nodes(), self.verdicts(turn)?);
        let moves =
            verdicts.iter().map(|&(m, verdict)| (m, Opinion::Score(verdict.value()))).collect();
        let (best, nodes) = (turn.random.pick(&best_of(&verdicts)), self.0.nodes() - before);
        Ok(Thoughts::new(best, nodes, moves))
    }

    fn candidates(&mut self, turn: &mut Turn<G>) -> Result<Vec<G::Move>> {
        Ok(best_of(&self.verdicts(turn)?))
    }
}

//! Players that pick at random among the moves that a rule offers: easy, hard and perfect.

use super::{Opinion, Player, Thoughts, Turn};
use crate::error::Result;
use crate::game::{Game, Verdict, legal_moves};
use crate::random::Random;
use crate::solve::Solver;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Rule {
    Easy,
    Hard,
}

impl Rule {
    #[inline]
    pub(crate) fn offer<G: Game>(
        self,
        game: &G,
        position: G::Position,
        offered: &mut Vec<G::Move>,
    ) {
        offered.clear();
        match self {
            Rule::Easy => game.moves(position, |m| offered.push(m)),
            Rule::Hard => game.hard_moves(position, |m| offered.push(m)),
        }
    }

    /// One of the offered moves; `buffer` is working memory.
    #[inline]
    pub(crate) fn pick<G: Game>(
        self,
        game: &G,
        position: G::Position,
        random: &mut Random,
        buffer: &mut Vec<G::Move>,
    ) -> G::Move {
        if self == Rule::Easy {
            return game.random_move(position, random.bits());
        }
        self.offer(game, position, buffer);
        random.pick(buffer)
    }
}

pub(crate) struct ByRule(pub Rule);

impl<G: Game> Player<G> for ByRule {
    fn analyze(&mut self, turn: &mut Turn<G>) -> Result<Thoughts<G::Move>> {
        let offered = self.candidates(turn)?;
        let share = |m| if offered.contains(&m) { 1.0 / offered.len() as f64 } else { 0.0 };
        let legal = legal_moves(turn.game, turn.history.position()).into_iter();
        let moves = legal.map(|m| (m, Opinion::Probability(share(m)))).collect();
        Ok(Thoughts { best: turn.random.pick(&offered), nodes: 0, moves })
    }

    fn candidates(&mut self, turn: &mut Turn<G>) -> Result<Vec<G::Move>> {
        let mut offered = Vec::new();
        self.0.offer(turn.game, turn.history.position(), &mut offered);
        Ok(offered)
    }
}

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
        Ok(Thoughts {
            best: turn.random.pick(&best_of(&verdicts)),
            nodes: self.0.nodes() - before,
            moves,
        })
    }

    fn candidates(&mut self, turn: &mut Turn<G>) -> Result<Vec<G::Move>> {
        Ok(best_of(&self.verdicts(turn)?))
    }
}

/// Another player, except that a share of its moves are random.
pub(crate) struct Careless<G> {
    pub player: Box<dyn Player<G>>,
    pub share: f64,
}

impl<G: Game> Player<G> for Careless<G> {
    fn analyze(&mut self, turn: &mut Turn<G>) -> Result<Thoughts<G::Move>> {
        let mut thoughts = self.player.analyze(turn)?;
        if turn.random.chance(self.share) {
            thoughts.best = turn.random.pick(&thoughts.moves).0;
        }
        Ok(thoughts)
    }
}

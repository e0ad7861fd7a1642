//! Players that do not search: by a heuristic, by a user's function, or at random.

use super::player::{Opinion, Player, Thoughts, Turn};
use crate::error::Result;
use crate::game::{Game, History, legal_moves};
use crate::job::Job;

/// Appends the moves that a simple opponent picks among, each as likely.
pub(crate) type Heuristic<G> = fn(&G, <G as Game>::Position, &mut Vec<<G as Game>::Move>);

/// What `easy` picks among.
pub(crate) fn any_move<G: Game>(game: &G, position: G::Position, offered: &mut Vec<G::Move>) {
    game.moves(position, |m| offered.push(m));
}

pub(crate) struct ByHeuristic<G: Game>(pub Heuristic<G>);

impl<G: Game> Player<G> for ByHeuristic<G> {
    fn analyze(&mut self, turn: &mut Turn<G>) -> Result<Thoughts<G::Move>> {
        let offered = self.candidates(turn)?;
        Ok(Thoughts::new(turn.random.pick(&offered), 0, even_odds(&offered, turn)))
    }

    fn candidates(&mut self, turn: &mut Turn<G>) -> Result<Vec<G::Move>> {
        let mut offered = Vec::new();
        self.0(turn.game, turn.history.position(), &mut offered);
        Ok(offered)
    }
}

/// Another player made ε-greedy: a share `epsilon` of its moves are random.
pub(crate) struct EpsilonGreedy<G> {
    pub player: Box<dyn Player<G>>,
    pub epsilon: f64,
}

impl<G: Game> Player<G> for EpsilonGreedy<G> {
    fn analyze(&mut self, turn: &mut Turn<G>) -> Result<Thoughts<G::Move>> {
        let mut thoughts = self.player.analyze(turn)?;
        if turn.random.chance(self.epsilon) {
            thoughts.best = turn.random.pick(&thoughts.moves).0;
        }
        Ok(thoughts)
    }
}

pub(crate) struct ByFunction<F>(pub F);

impl<G: Game, F: FnMut(&History<G>, &Job) -> Result<G::Move> + Send> Player<G> for ByFunction<F> {
    fn analyze(&mut self, turn: &mut Turn<G>) -> Result<Thoughts<G::Move>> {
        let best = self.0(turn.history, turn.job)?;
        Ok(Thoughts::new(best, 0, even_odds(&[best], turn)))
    }

    fn choose(&mut self, turn: &mut Turn<G>) -> Result<G::Move> {
        self.0(turn.history, turn.job)
    }
}

fn even_odds<G: Game>(offered: &[G::Move], turn: &Turn<G>) -> Vec<(G::Move, Opinion)> {
    let share = |m| if offered.contains(&m) { 1.0 / offered.len() as f64 } else { 0.0 };
    let legal = legal_moves(turn.game, turn.history.position()).into_iter();
    legal.map(|m| (m, Opinion::Probability(share(m)))).collect()
}

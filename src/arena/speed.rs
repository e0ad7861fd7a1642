//! Fixed amounts of work for the benchmarks to time.

use std::sync::Arc;

use super::{Arena, Rules};
use crate::error::Result;
use crate::game::{Game, History, Outcome, Side};
use crate::model::{Evaluator, Model, ModelEvaluator};
use crate::random::{Purpose, Random};

impl Arena {
    /// Plays random games, and counts the first side's wins.
    pub(crate) fn run_playouts(&self, games: u64) -> u64 {
        self.table.run_playouts(games, &mut Random::new(self.job.seed, Purpose::Game, 0))
    }

    /// Scores every afterstate along random games until `count` are scored, and gives the mean score.
    pub(crate) fn run_evaluations(&self, count: u64) -> Result<f64> {
        let mut random = Random::new(self.job.seed, Purpose::Game, 0);
        Ok(self.table.run_evaluations(&self.trained()?, count, &mut random))
    }

    /// Does this many vector multiplications and additions, with nothing to wait for.
    pub(crate) fn run_arithmetic(operations: u64) -> f32 {
        crate::net::run_arithmetic(operations)
    }
}

pub(super) trait Workloads {
    fn run_playouts(&self, games: u64, random: &mut Random) -> u64;
    fn run_evaluations(&self, model: &Model, count: u64, random: &mut Random) -> f64;
}

impl<G: Game> Workloads for Arc<Rules<G>> {
    fn run_playouts(&self, games: u64, random: &mut Random) -> u64 {
        let (game, start) = (&*self.game, History::new(self.game.start()));
        (0..games)
            .map(|_| u64::from(start.play_out(game, random) == Outcome::Won(Side::First)))
            .sum()
    }

    fn run_evaluations(&self, model: &Model, count: u64, random: &mut Random) -> f64 {
        let (game, mut evaluator) = (&*self.game, ModelEvaluator::new(model));
        let (mut position, mut scored, mut total) = (game.start(), 0, 0.0);
        while scored < count {
            game.moves(position, |m| {
                total += f64::from(evaluator.score(game, game.after(position, m)));
                scored += 1;
            });
            let next = game.after(position, game.random_move(position, random.bits()));
            position = if game.outcome(next).is_some() { game.start() } else { next };
        }
        total / scored as f64
    }
}

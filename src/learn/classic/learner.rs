//! The classic learner: one-step temporal-difference learning, TD(0), of the values of afterstates.
//!
//! On its turn the program lists the legal moves, has the evaluator score each afterstate, and the
//! move selector takes the highest. When the game is over, each afterstate that it chose learns its
//! TD target: the last one the result, and each earlier one the score of the next. So the result
//! seeps back, game by game, to the opening.
//!
//! The `classic` recipe is exactly that. Other recipes turn on what it leaves at zero: ε-greedy
//! exploration, self-play, and a cautious target.

use std::sync::Arc;

use super::approximator::Approximator;
use super::targets::{Step, worst_reply};
use crate::error::Result;
use crate::game::{Game, History};
use crate::job::Job;
use crate::learn::learner::Record;
use crate::learn::pairing::{Pairing, Rivals};
use crate::learn::recipe::Recipe;
use crate::players::{Turn, highest};
use crate::random::{Purpose, Random};

pub(crate) struct Classic<G: Game, E> {
    pub game: Arc<G>,
    rivals: Rivals<G>,
    pub recipe: Recipe,
    pub evaluator: E,
    history: History<G>,
    /// The afterstates that the program chose in this game.
    steps: Vec<Step<G::Position>>,
    moves: Vec<G::Move>,
}

impl<G: Game, E: Approximator<G>> Classic<G, E> {
    pub(crate) fn new(game: Arc<G>, rivals: Rivals<G>, recipe: Recipe, evaluator: E) -> Self {
        let history = History::new(game.start());
        Self { game, rivals, recipe, evaluator, history, steps: Vec::new(), moves: Vec::new() }
    }

    /// Plays game `index` of the run and learns from it, unless the opponent fails.
    pub(crate) fn play_and_learn(&mut self, index: u64, clock: f64, job: &Job) -> Result<Record> {
        let mut random = Random::new(self.recipe.seed, Purpose::Game, index);
        let rates = self.recipe.rates(index, clock);
        let record = self.play_game(rates.exploration, &mut random, job)?;

        // One pass over the afterstates in random order, one a step.
        random.shuffle(&mut self.steps);
        for step in &self.steps {
            let target = step.target(self.recipe.classic.caution as f32);
            self.evaluator.learn(&self.game, step.afterstate, target, rates.learning, &mut random);
        }
        Ok(record)
    }

    fn play_game(&mut self, epsilon: f64, random: &mut Random, job: &Job) -> Result<Record> {
        let (game, pairing) = (&*self.game, Pairing::draw(&self.recipe, random));
        let is_cautious = self.recipe.classic.caution > 0.0 && pairing.opponent.is_some();
        self.history.restart(game.start());
        self.steps.clear();
        self.rivals.forget();
        loop {
            let position = self.history.position();
            if let Some(outcome) = self.history.outcome(game) {
                if let Some(last) = self.steps.last_mut() {
                    last.td_target = outcome.verdict(!game.turn(last.afterstate)).value();
                }
                return Ok(Record::new(pairing, &self.history, outcome));
            }
            if let Some(rival) = pairing.rival_for(game.turn(position)) {
                let turn = Turn { game, history: &self.history, random, job };
                let reply = self.rivals.choose(rival, turn)?;
                self.history.play(game, reply);
                continue;
            }

            let scores = self.evaluator.score_afterstates(game, position, &mut self.moves);
            let best = highest(scores);
            // As in Q-learning, the target is the best score even if the move is a random one, so
            // that exploring does not make the afterstate before it look bad. An afterstate's score
            // is for the side that waits there, so in self-play the sign changes, as in negamax.
            if let Some(last) = self.steps.last_mut() {
                let target = self.recipe.discount as f32 * scores[best];
                last.td_target = (!game.turn(last.afterstate)).worth(target, game.turn(position));
            }
            let explores = random.chance(epsilon);
            self.history
                .play(game, if explores { random.pick(&self.moves) } else { self.moves[best] });

            let afterstate = self.history.position();
            let worst = (is_cautious && game.turn(afterstate) != pairing.program)
                .then(|| worst_reply(game, afterstate, &mut self.evaluator, &mut self.moves));
            self.steps.push(Step { afterstate, td_target: 0.0, worst });
        }
    }
}

//! The games of the batched learner, and the examples that they yield.

use std::ops::Range;

use super::replay::Examples;
use crate::error::Result;
use crate::game::{Game, History, Outcome, Side, sees_win, wins};
use crate::job::Job;
use crate::learn::learner::Record;
use crate::learn::pairing::{Pairing, Rivals};
use crate::learn::recipe::Recipe;
use crate::model::{Model, ModelEvaluator};
use crate::net::Frozen;
use crate::players::{Budget, Search, Turn};
use crate::random::{Purpose, Random};

/// One game in this many never ends early, so that endings are learnt too.
const PLAYED_OUT: u64 = 4;
const IDLE_PLIES: usize = 16;

/// What the games of a round share.
pub(super) struct Round<'a> {
    pub recipe: &'a Recipe,
    pub model: Model,
    /// Whether the move selector will ask the network even where the rules could answer.
    pub is_blind: bool,
    pub clock: f64,
    pub job: &'a Job,
}

#[derive(Default)]
pub(super) struct Played {
    pub examples: Examples,
    pub records: Vec<Record>,
}

/// What one task plays with. An opponent may be a process and a search has tables, so it is kept for
/// the next task.
pub(super) struct Players<G: Game> {
    rivals: Rivals<G>,
    search: Search<G>,
    /// The one that the search scores with.
    network: Frozen,
}

impl Round<'_> {
    pub(super) fn players<G: Game>(&self, rivals: Rivals<G>) -> Players<G> {
        let budget = Budget::Depth(self.recipe.batched.depth as u32);
        let search = Search::new(ModelEvaluator::quick(&self.model), budget);
        Players { rivals, search, network: self.model.frozen.clone() }
    }

    pub(super) fn play<G: Game>(
        &self,
        game: &G,
        Players { rivals, search, network }: &mut Players<G>,
        games: Range<u64>,
    ) -> Result<Played> {
        let (Self { recipe, job, .. }, settings) = (self, &self.recipe.batched);
        if !network.is(&self.model.frozen) {
            *network = self.model.frozen.clone();
            search.set_evaluator(ModelEvaluator::quick(&self.model));
        }
        let (mut played, mut moves) = (Played::default(), Vec::new());
        for index in games {
            let random = &mut Random::new(recipe.seed, Purpose::Game, index);
            let pairing = Pairing::draw(recipe, random);
            rivals.forget();
            let epsilon = recipe.rates(index, self.clock).exploration;
            // Left to itself the network would play the same few games, and know no other positions.
            let opening = random.below(settings.random_opening as usize + 1);
            let may_end_early = settings.resign > 0.0
                && pairing.opponent.is_none()
                && !index.is_multiple_of(PLAYED_OUT);
            let (mut history, mut searched) = (History::new(game.start()), Vec::new());
            let outcome = loop {
                if let Some(outcome) = history.outcome(game) {
                    break outcome;
                }
                let position = history.position();
                if history.moves().len() < opening {
                    history.play(game, self.explore(game, position, random, &mut moves));
                    continue;
                }
                game.prepare_afterstates(position);
                let (best, value) = search.best(&Turn { game, history: &history, random, job })?;
                let (chosen, is_its_own) = match pairing.rival_for(game.turn(position)) {
                    Some(rival) => (
                        rivals.choose(rival, Turn { game, history: &history, random, job })?,
                        false,
                    ),
                    None if random.chance(epsilon) => {
                        (self.explore(game, position, random, &mut moves), false)
                    }
                    None if settings.noise > 0.0 => {
                        (nearly_best(search, settings.noise, random), true)
                    }
                    None => (best, true),
                };
                let ending =
                    adjudicate(game, &history, value, settings.resign).filter(|_| may_end_early);
                searched.push((
                    position,
                    value.clamp(-1.0, 1.0),
                    (is_its_own || chosen == best) && ending.is_none(),
                ));
                if let Some(outcome) = ending {
                    break outcome;
                }
                history.play(game, chosen);
            };
            if self.is_blind && history.outcome(game).is_some() {
                let last = history.position();
                searched.push((last, outcome.verdict(game.turn(last)).value(), false));
            }
            let result = outcome.verdict(Side::First).value();
            self.add_lambda_returns(game, &searched, result, random, &mut played.examples);
            played.records.push(Record::new(pairing, &history, outcome));
        }
        Ok(played)
    }

    /// The targets of TD(λ). `searched` holds each position, its value to the side to move, and
    /// whether the learner's own choice followed. Its λ-return blends that value with the return of the next:
    /// λ = 0 gives the value alone, and λ = 1 the first side's `result`, which is the Monte Carlo return.
    fn add_lambda_returns<G: Game>(
        &self,
        game: &G,
        searched: &[(G::Position, f32, bool)],
        result: f32,
        random: &mut Random,
        examples: &mut Examples,
    ) {
        let (lambda, discount) = (self.recipe.batched.lambda as f32, self.recipe.discount as f32);
        let (mut next_return, mut owner) = (result, Side::First);
        for &(position, value, was_chosen) in searched.iter().rev() {
            // After a random move, what followed says nothing of the position before it.
            let later = game.turn(position).worth(next_return, owner);
            let blend = if was_chosen { (1.0 - lambda) * value + lambda * later } else { value };
            (next_return, owner) = (discount * blend, game.turn(position));
            // The rules decide these before the network is asked.
            if self.is_blind || !game.must_capture(position) && !sees_win(game, position) {
                let shown = self.recipe.symmetry.shown(game, position, random);
                self.model.encoder.encode(game, shown, &mut examples.inputs);
                // The return is for the side to move, and a score for the waiting side.
                examples.targets.push(-next_return);
            }
        }
    }

    /// A random move, but not one that misses a win or loses at once: the search needs no help with
    /// those. A blind move selector does, so for that it may be any move.
    fn explore<G: Game>(
        &self,
        game: &G,
        position: G::Position,
        random: &mut Random,
        moves: &mut Vec<G::Move>,
    ) -> G::Move {
        moves.clear();
        match sees_win(game, position) {
            _ if self.is_blind => {}
            true => game.moves(position, |m| moves.extend(wins(game, position, m).then_some(m))),
            false => game.safe_moves(position, |m| moves.push(m)),
        }
        if moves.is_empty() {
            game.random_move(position, random.bits())
        } else {
            random.pick(moves)
        }
    }
}

/// The move whose score is highest once noise is added. Unlike a random move it throws little away,
/// so the rest of the game is still worth learning from.
fn nearly_best<G: Game>(search: &Search<G>, noise: f64, random: &mut Random) -> G::Move {
    let noisy =
        search.ranking().map(|(played, value)| (played, f64::from(value) + noise * random.unit()));
    noisy.max_by(|a, b| a.1.total_cmp(&b.1)).expect("an open position has a move").0
}

/// The result of a game that has little left to teach: one that is decided, or is going nowhere.
fn adjudicate<G: Game>(game: &G, history: &History<G>, value: f32, resign: f64) -> Option<Outcome> {
    let mover = game.turn(history.position());
    if f64::from(value.abs()) > resign {
        return Some(Outcome::Won(if value > 0.0 { mover } else { !mover }));
    }
    (history.reversible_plies() >= IDLE_PLIES).then_some(Outcome::Drawn)
}

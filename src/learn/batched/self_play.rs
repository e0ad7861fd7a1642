//! The games of the batched learner, and the examples that they yield.

use std::ops::Range;

use super::replay::Examples;
use super::settings::BatchedSettings;
use crate::error::Result;
use crate::game::{Game, History, Outcome, Side, sees_win, wins};
use crate::job::Job;
use crate::learn::learner::Record;
use crate::learn::pairing::{Pairing, Rivals};
use crate::learn::recipe::Recipe;
use crate::model::{Model, ModelEvaluator};
use crate::net::{Frozen, Scorer};
use crate::players::{Budget, Player, Search, Turn};
use crate::random::{Purpose, Random};

/// One game in this many does not end while a side is ahead, so that endings are learnt too.
const PLAYED_OUT: u64 = 4;
/// Or in this many where endings are searched, which would otherwise take half of the time.
const PLAYED_OUT_BY_SEARCH: u64 = 8;
/// The share of lopsided openings that are played all the same, since the score may be wrong.
const LOPSIDED_KEPT: f64 = 0.15;
const MOST_OPENINGS: usize = 20;
const IDLE_PLIES: usize = 16;
/// A value this near to zero is a level game's.
const LEVEL: f32 = 0.05;
/// From this value on, a side has something to play for in an ending.
const EDGE: f32 = 0.1;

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
    /// A quiet win takes many exact moves. One ply cannot find it, and would teach that it is a draw.
    ending_search: Search<G>,
    /// For [`Game::greedy_move`], where a search would do no more than that.
    scorer: Option<Scorer>,
    /// The one that both score with.
    network: Frozen,
    history: History<G>,
    searched: Vec<Searched<G>>,
    moves: Vec<G::Move>,
}

/// A position, its value to the side to move, and whether the learner's own choice followed.
type Searched<G> = (<G as Game>::Position, f32, bool);

impl Round<'_> {
    pub(super) fn players<G: Game>(&self, rivals: Rivals<G>) -> Players<G> {
        let budget = Budget::Depth(self.recipe.batched.depth as u32);
        let nodes = Budget::Nodes(self.recipe.batched.ending_nodes);
        Players {
            rivals,
            search: Search::new(ModelEvaluator::quick(&self.model), budget),
            ending_search: Search::new(ModelEvaluator::quick(&self.model), nodes)
                .keeping_table(true),
            scorer: self.greedy_scorer(),
            network: self.model.frozen.clone(),
            history: History::empty(),
            searched: Vec::new(),
            moves: Vec::new(),
        }
    }

    fn greedy_scorer(&self) -> Option<Scorer> {
        let settings = &self.recipe.batched;
        let is_greedy = settings.depth == 1 && settings.noise == 0.0;
        (is_greedy && !self.model.encoder.canonical)
            .then(|| Scorer::quick(self.model.frozen.clone()))
    }

    pub(super) fn play<G: Game>(
        &self,
        game: &G,
        players: &mut Players<G>,
        games: Range<u64>,
    ) -> Result<Played> {
        if !players.network.is(&self.model.frozen) {
            players.network = self.model.frozen.clone();
            players.search.set_evaluator(ModelEvaluator::quick(&self.model));
            players.ending_search.set_evaluator(ModelEvaluator::quick(&self.model));
            players.scorer = self.greedy_scorer();
        }
        let mut played = Played::default();
        for index in games {
            let random = &mut Random::new(self.recipe.seed, Purpose::Game, index);
            let pairing = Pairing::draw(self.recipe, random);
            let is_brief = pairing.opponent.is_none() && players.scorer.is_some();
            let mut play = || self.play_game(game, players, index, pairing, random);
            let outcome = if is_brief { game.uninterrupted(play) } else { play() }?;
            let Players { history, searched, .. } = players;
            if self.is_blind && history.outcome(game).is_some() {
                let last = history.position();
                searched.push((last, outcome.verdict(game.turn(last)).value(), false));
            }
            let result = outcome.verdict(Side::First).value();
            self.add_lambda_returns(game, searched, result, random, &mut played.examples);
            played.records.push(Record::new(pairing, history, outcome));
        }
        Ok(played)
    }

    #[inline(never)]
    fn play_game<G: Game>(
        &self,
        game: &G,
        Players { rivals, search, ending_search, scorer, history, searched, moves, .. }: &mut Players<G>,
        index: u64,
        pairing: Pairing,
        random: &mut Random,
    ) -> Result<Outcome> {
        let (Self { recipe, job, .. }, settings) = (self, &self.recipe.batched);
        let epsilon = recipe.rates(index, self.clock).exploration;
        let may_end_early = settings.resign > 0.0 && pairing.opponent.is_none();
        let one_in = if settings.ending_nodes > 0 { PLAYED_OUT_BY_SEARCH } else { PLAYED_OUT };
        let is_played_out = !may_end_early || index.is_multiple_of(one_in);
        rivals.forget();
        ending_search.forget();
        self.open(game, history, search, random, moves);
        searched.clear();
        loop {
            if let Some(outcome) = history.outcome(game) {
                return Ok(outcome);
            }
            let position = history.position();
            let is_ending = settings.ending_nodes > 0
                && is_played_out
                && history.reversible_plies() > 0
                && searched.last().is_some_and(|(_, value, _)| value.abs() > EDGE);
            let (best, value) = if is_ending {
                ending_search.best(&Turn { game, history, random, job })?
            } else if let Some(found) = scorer.as_mut().and_then(|it| greedy(game, position, it)) {
                job.check_stop().map(|()| found)?
            } else {
                search.best(&Turn { game, history, random, job })?
            };
            let (chosen, is_its_own) = match pairing.rival_for(game.turn(position)) {
                Some(rival) => (rivals.choose(rival, Turn { game, history, random, job })?, false),
                None if random.chance(epsilon) => {
                    (self.explore(game, position, random, moves), false)
                }
                None if settings.noise > 0.0 && !is_ending => {
                    (nearly_best(search, settings.noise, random), true)
                }
                None => (best, true),
            };
            let ending = adjudicate(game, history, value, settings.resign, is_played_out)
                .filter(|_| may_end_early);
            let is_followed = (is_its_own || chosen == best) && ending.is_none();
            searched.push((position, value.clamp(-1.0, 1.0), is_followed));
            if let Some(outcome) = ending {
                return Ok(outcome);
            }
            history.play(game, chosen);
        }
    }

    /// Begins a game with random moves. Left to itself the network would play the same few games, and
    /// know no other positions. Most random games are soon decided, and teach less than close ones.
    fn open<G: Game>(
        &self,
        game: &G,
        history: &mut History<G>,
        search: &mut Search<G>,
        random: &mut Random,
        moves: &mut Vec<G::Move>,
    ) {
        let BatchedSettings { random_opening, lopsided, .. } = self.recipe.batched;
        let plies = random.below(random_opening as usize + 1);
        for _ in 0..MOST_OPENINGS {
            history.restart(game.start());
            while history.moves().len() < plies && history.outcome(game).is_none() {
                history.play(game, self.explore(game, history.position(), random, moves));
            }
            if lopsided == 0.0 || plies == 0 {
                return;
            }
            let position = history.position();
            if history.outcome(game).is_none()
                && !sees_win(game, position)
                && (f64::from(search.score(game, position).abs()) < lopsided
                    || random.chance(LOPSIDED_KEPT))
            {
                return;
            }
        }
    }

    /// The targets of TD(λ). A position's λ-return blends its value with the return of the next: λ = 0
    /// gives the value alone, and λ = 1 the first side's `result`, which is the Monte Carlo return.
    fn add_lambda_returns<G: Game>(
        &self,
        game: &G,
        searched: &[Searched<G>],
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

fn greedy<G: Game>(game: &G, position: G::Position, scorer: &mut Scorer) -> Option<(G::Move, f32)> {
    let mover = game.turn(position);
    game.greedy_move(position, |turn, outcome, bits| match outcome {
        // A result counts for more than any score, as it does in a search.
        Some(outcome) => 2.0 * outcome.verdict(mover).value(),
        None => mover.worth(scorer.score(turn as usize, bits).clamp(-1.0, 1.0), !turn),
    })
}

/// The move whose score is highest once noise is added. Unlike a random move it throws little away,
/// so the rest of the game is still worth learning from.
fn nearly_best<G: Game>(search: &Search<G>, noise: f64, random: &mut Random) -> G::Move {
    let noisy =
        search.ranking().map(|(played, value)| (played, f64::from(value) + noise * random.unit()));
    noisy.max_by(|a, b| a.1.total_cmp(&b.1)).expect("an open position has a move").0
}

/// The result of a game that has little left to teach: one that is decided, or is going nowhere.
fn adjudicate<G: Game>(
    game: &G,
    history: &History<G>,
    value: f32,
    resign: f64,
    is_played_out: bool,
) -> Option<Outcome> {
    let mover = game.turn(history.position());
    if !is_played_out && f64::from(value.abs()) > resign {
        return Some(Outcome::Won(if value > 0.0 { mover } else { !mover }));
    }
    let is_idle = history.reversible_plies() >= IDLE_PLIES;
    (is_idle && (!is_played_out || value.abs() < LEVEL)).then_some(Outcome::Drawn)
}

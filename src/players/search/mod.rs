//! Negamax with alpha-beta pruning over any evaluator: iterative deepening in aspiration windows,
//! principal variation search, a transposition table, killer moves and history, and quiescence search through
//! captures and threats.
//!
//! Values are for the side to move. The evaluator's lie within ±1; a value beyond that is a proved
//! win or loss, and further out the sooner it comes. A search to a depth is exact minimax. A search
//! by nodes or time is selective: it spends less depth where the evaluator leaves little doubt.

mod evaluation;
mod negamax;
mod ordering;
mod pruning;
mod refutations;
mod root;
mod table;
mod worker;

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::player::{Budget, Opinion, Player, Thoughts, Turn};
use crate::error::{Result, caught};
use crate::game::{Game, legal_moves};
use crate::model::Evaluator;
use table::TranspositionTable;
use worker::{INFINITY, Negamax, Worker};

pub(crate) struct Search<G: Game> {
    budget: Budget,
    table: TranspositionTable,
    worker: Worker<G>,
    /// Lazy SMP: each searches the same position on another thread, and helps only by filling the table.
    helpers: Vec<Worker<G>>,
    keeps_table: bool,
    /// The first position and the moves of the game that the table is about.
    last_turn: Option<(G::Position, Vec<G::Move>)>,
}

impl<G: Game> Search<G> {
    pub(crate) fn new(evaluator: impl Evaluator<G> + 'static, budget: Budget) -> Self {
        let entries = match budget {
            Budget::Depth(..=2) => 0,
            Budget::Depth(depth) => 1 << (2 * depth + 4).min(20),
            Budget::Nodes(nodes) => (2 * nodes.min(1 << 20)).next_power_of_two() as usize,
            Budget::Time(time) => (time.as_micros().min(1 << 18) as usize * 8).next_power_of_two(),
        };
        let (table, worker) =
            (TranspositionTable::new(entries), Worker::new(Box::new(evaluator), entries));
        Self { budget, table, worker, helpers: Vec::new(), keeps_table: false, last_turn: None }
    }

    /// Gives it one more thread for each of these evaluators.
    pub(crate) fn with_helpers(
        self,
        evaluators: impl Iterator<Item: Evaluator<G> + 'static>,
    ) -> Self {
        Self {
            helpers: evaluators.map(|it| Worker::new(Box::new(it), self.table.size())).collect(),
            ..self
        }
    }

    /// Lets the table last through a game. A search to a depth stays exact, and so begins afresh.
    pub(crate) fn keeping_table(self, keeps: bool) -> Self {
        Self { keeps_table: keeps && !matches!(self.budget, Budget::Depth(_)), ..self }
    }

    pub(crate) fn set_evaluator(&mut self, evaluator: impl Evaluator<G> + 'static) {
        self.worker.evaluator = Box::new(evaluator);
        self.worker.evaluations.clear();
    }

    /// The evaluator's score, with no search.
    pub(crate) fn score(&mut self, game: &G, afterstate: G::Position) -> f32 {
        self.worker.evaluator.score(game, afterstate)
    }

    /// The best move and its value.
    pub(crate) fn best(&mut self, turn: &Turn<G>) -> Result<(G::Move, f32)> {
        self.deepened(turn, |negamax| {
            (negamax.worker.stack[0].played, negamax.worker.stack[0].guess)
        })
    }

    /// The moves of the last search, best first, each with its value or an upper bound on it.
    pub(crate) fn ranking(&self) -> impl Iterator<Item = (G::Move, f32)> {
        self.worker.stack.iter().map(|it| (it.played, it.guess))
    }

    /// The plain move selector's score for each move, by quiescence search alone, and the nodes that it took.
    pub(super) fn quiescent_scores(
        &mut self,
        turn: &Turn<G>,
        moves: &[G::Move],
    ) -> (Vec<f32>, u64) {
        let never = AtomicBool::new(false);
        let mut negamax =
            self.worker.begin(turn.game, turn.history, turn.job, &self.table, self.budget, &never);
        negamax.looks_ahead = false;
        let score = |&m| negamax.try_move(m, 0, -INFINITY, INFINITY).unwrap_or(0.0);
        (moves.iter().map(score).collect(), negamax.nodes)
    }

    /// Empties the tables, unless this turn follows the last in one game. So a game repeats, whatever
    /// was played before it.
    fn begin_turn(&mut self, turn: &Turn<G>) {
        let (start, moves) = (turn.history.position_at(0), turn.history.moves());
        let follows = |(first, earlier): &(_, Vec<_>)| {
            *first == start && moves.len() > earlier.len() && moves.starts_with(earlier)
        };
        if !self.last_turn.as_ref().is_some_and(follows) {
            self.table.clear();
            self.worker.refutations.clear();
            self.helpers.iter_mut().for_each(|helper| helper.refutations.clear());
        }
        self.last_turn = self.keeps_table.then(|| (start, moves.to_vec()));
    }

    /// Searches on all its threads, and then reads what the first has found.
    fn deepened<T>(
        &mut self,
        turn: &Turn<G>,
        read: impl FnOnce(&mut Negamax<G>) -> T,
    ) -> Result<T> {
        self.begin_turn(turn);
        let (&Turn { game, history, job, .. }, table) = (turn, &self.table);
        let (budget, is_over) =
            (self.budget.shared(1 + self.helpers.len()), &AtomicBool::new(false));
        let mut negamax = self.worker.begin(game, history, job, table, budget, is_over);
        if self.helpers.is_empty() {
            negamax.deepen(0);
        } else {
            let helpers = self.helpers.iter_mut().zip(1..).map(|(helper, nth)| {
                let mut negamax = helper.begin(game, history, job, table, budget, is_over);
                // Threads at different depths are less likely to do the same work.
                Box::new(move || (negamax.deepen(nth % 2), negamax.nodes).1) as Help
            });
            let helped = with_help(helpers.collect(), &mut || {
                negamax.deepen(0);
                is_over.store(true, Relaxed);
            });
            negamax.nodes += helped?;
            is_over.store(false, Relaxed);
        }
        let found = read(&mut negamax);
        job.check_stop().map(|()| found)
    }
}

impl<G: Game> Player<G> for Search<G> {
    fn analyze(&mut self, turn: &mut Turn<G>) -> Result<Thoughts<G::Move>> {
        self.forget();
        let thoughts = self.thoughts(turn, true);
        self.forget();
        thoughts
    }

    fn think(&mut self, turn: &mut Turn<G>) -> Result<Thoughts<G::Move>> {
        match legal_moves(turn.game, turn.history.position())[..] {
            [only] => Ok(Thoughts::new(only, 0, vec![(only, Opinion::Unseen)])),
            _ => self.thoughts(turn, false),
        }
    }

    fn forget(&mut self) {
        self.last_turn = None;
    }
}

impl<G: Game> Search<G> {
    /// With `scores_all`, a search to a depth goes on until every move has its exact score.
    fn thoughts(&mut self, turn: &Turn<G>, scores_all: bool) -> Result<Thoughts<G::Move>> {
        let budget = self.budget;
        self.deepened(turn, |negamax| {
            let (top, line) = (negamax.worker.stack[0], negamax.expected_line());
            let mut moves = Vec::new();
            for played in legal_moves(negamax.game, negamax.worker.line.position()) {
                let found = negamax.worker.stack.iter().find(|it| it.played == played);
                let found = found.map_or(-INFINITY, |it| it.guess);
                let opinion = match budget {
                    _ if found == -INFINITY => Opinion::Unseen,
                    _ if played == top.played => Opinion::Score(found),
                    Budget::Depth(depth) if scores_all => negamax
                        .try_move(played, depth - 1, -INFINITY, INFINITY)
                        .map_or(Opinion::Unseen, Opinion::Score),
                    _ => Opinion::AtMost(found.min(top.guess)),
                };
                moves.push((played, opinion));
            }
            Thoughts {
                best: top.played,
                nodes: negamax.nodes,
                moves,
                depth: Some(negamax.depth),
                line,
            }
        })
    }
}

/// A helper's search, which gives its nodes.
type Help<'a> = Box<dyn FnOnce() -> u64 + Send + 'a>;

/// Gives each helper a thread while this one does the `work`, and adds up their nodes.
fn with_help(helpers: Vec<Help>, work: &mut dyn FnMut()) -> Result<u64> {
    std::thread::scope(|scope| {
        let threads = Vec::from_iter(helpers.into_iter().filter_map(|help| {
            std::thread::Builder::new().spawn_scoped(scope, || caught(|| Ok(help()))).ok()
        }));
        work();
        threads.into_iter().map(|thread| thread.join().expect("a panic is caught")).sum()
    })
}

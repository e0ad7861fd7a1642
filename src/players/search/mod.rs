//! Iterative-deepening alpha-beta search over any evaluator.
//!
//! Values are for the side to move. The evaluator's lie within ±1; a value beyond that is a proved
//! win or loss, and further out the sooner it comes. A search to a depth is exact minimax. A search
//! by nodes or time is selective: it spends less depth on moves that the evaluator dislikes.

mod table;
mod walk;

use super::{Budget, Opinion, Player, Thoughts, Turn};
use crate::error::Result;
use crate::game::{Game, History, legal_moves};
use crate::model::Evaluator;
use table::Table;
use walk::{BEYOND, Walk};

pub(crate) struct Search<G: Game, E> {
    evaluator: E,
    budget: Budget,
    table: Table,
    /// The moves of every position on the current line, each with a guess at its value.
    stack: Vec<(G::Move, f32)>,
    line: Option<History<G>>,
}

impl<G: Game, E: Evaluator<G>> Search<G, E> {
    pub(crate) fn new(evaluator: E, budget: Budget) -> Self {
        let entries = match budget {
            Budget::Depth(..=2) => 0,
            Budget::Depth(depth) => 1 << (2 * depth + 4).min(20),
            Budget::Nodes(nodes) => (4 * nodes.min(1 << 19)).next_power_of_two() as usize,
            Budget::Time(time) => (time.as_micros().min(1 << 18) as usize * 8).next_power_of_two(),
        };
        Self { evaluator, budget, table: Table::new(entries), stack: Vec::new(), line: None }
    }

    /// The best move and its value.
    pub(crate) fn best(&mut self, turn: &Turn<G>) -> Result<(G::Move, f32)> {
        self.walk(turn, |walk| walk.deepen().map(|()| walk.search.stack[0]))
    }

    /// The plain move selector's score for each move, and the nodes that it took.
    pub(super) fn glance(&mut self, turn: &Turn<G>, moves: &[G::Move]) -> (Vec<f32>, u64) {
        self.walk(turn, |walk| {
            walk.looks_ahead = false;
            (
                moves
                    .iter()
                    .map(|&m| walk.try_move(m, 0, -BEYOND, BEYOND).unwrap_or(0.0))
                    .collect(),
                walk.nodes,
            )
        })
    }

    fn walk<T>(&mut self, turn: &Turn<G>, work: impl FnOnce(&mut Walk<G, E>) -> T) -> T {
        let mut walk = Walk::begin(self, turn);
        let result = work(&mut walk);
        self.line = Some(walk.line);
        result
    }
}

impl<G: Game, E: Evaluator<G>> Player<G> for Search<G, E> {
    fn analyze(&mut self, turn: &mut Turn<G>) -> Result<Thoughts<G::Move>> {
        let budget = self.budget;
        self.walk(turn, |walk| {
            walk.deepen()?;
            let (best, top) = walk.search.stack[0];
            let mut moves = Vec::new();
            for played in legal_moves(walk.game, walk.line.position()) {
                let found = walk
                    .search
                    .stack
                    .iter()
                    .find(|(m, _)| *m == played)
                    .map_or(-BEYOND, |&(_, value)| value);
                let opinion = match budget {
                    _ if found == -BEYOND => Opinion::Unseen,
                    _ if played == best => Opinion::Score(found),
                    Budget::Depth(depth) => walk
                        .try_move(played, depth - 1, -BEYOND, BEYOND)
                        .map_or(Opinion::Unseen, Opinion::Score),
                    _ => Opinion::AtMost(found.min(top)),
                };
                moves.push((played, opinion));
            }
            turn.job.check_stop()?;
            Ok(Thoughts { best, nodes: walk.nodes, moves })
        })
    }

    fn choose(&mut self, turn: &mut Turn<G>) -> Result<G::Move> {
        Ok(self.best(turn)?.0)
    }
}

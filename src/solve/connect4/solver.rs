//! From a position to its score and a best move.

use std::ops::RangeInclusive;
use std::sync::Arc;

use super::layout::{AnySize, Standard};
use super::moves::{Node, win_score};
use super::openings::Openings;
use super::search::Search;
use super::table::Table;
use crate::error::Result;
use crate::game::{Game, Outcome, Verdict, legal_moves, wins};
use crate::games::Connect4;
use crate::games::connect4::{MAX_WIDTH, Position};
use crate::solve::solver::{Solution, Solver, Watch};

pub(crate) struct Connect4Solver {
    game: Arc<Connect4>,
    pub(super) table: Tables,
    pub(super) openings: Openings,
    nodes: u64,
}

pub(super) enum Tables {
    Standard(Table<u64>),
    AnySize(Table<u128>),
}

impl Connect4Solver {
    /// The table starts small, and grows with the work up to `table_bytes`.
    pub(crate) fn new(game: Arc<Connect4>, table_bytes: usize) -> Self {
        let (table, openings) = match game.shape().is_standard() {
            true => (Tables::Standard(Table::new(table_bytes)), Openings::STANDARD),
            false => (Tables::AnySize(Table::new(table_bytes)), Openings::NONE),
        };
        Self { game, table, openings, nodes: 0 }
    }

    /// The score and a move that keeps it. Past the `wanted` range, only its sign is exact.
    fn score(
        &mut self,
        position: Position,
        wanted: RangeInclusive<i32>,
        watch: Watch,
    ) -> Result<(i32, Option<u8>)> {
        let (game, shape) = (&*self.game, self.game.shape());
        let empty = (shape.board ^ position.taken()).count_ones() as i32;
        self.nodes += 1;
        match game.outcome(position) {
            Some(Outcome::Won(_)) => return Ok((-win_score(empty + 1), None)),
            Some(Outcome::Drawn) => return Ok((0, None)),
            None => {}
        }
        let legal = legal_moves(game, position);
        if let Some(&winning) = legal.iter().find(|&&m| wins(game, position, m)) {
            return Ok((win_score(empty), Some(winning)));
        }
        let taken = position.taken();
        let safe = shape.safe(shape.playable(taken), shape.winning(position.moved, taken));
        if safe == 0 {
            return Ok((-win_score(empty - 1), None));
        }
        let mut fallback = None;
        game.safe_moves(position, |m| fallback = fallback.or(Some(m)));
        let (node, nodes) = (Node { position, safe, empty }, &mut self.nodes);
        let (score, best) = match &mut self.table {
            Tables::Standard(table) => {
                Search::<_, 8>::new(Standard, table, self.openings, nodes, watch)
                    .score(node, wanted)?
            }
            Tables::AnySize(table) => {
                Search::<_, MAX_WIDTH>::new(AnySize(shape), table, self.openings, nodes, watch)
                    .score(node, wanted)?
            }
        };
        Ok((score, best.or(fallback)))
    }
}

fn verdict_of(score: i32) -> Verdict {
    match score {
        ..0 => Verdict::Loss,
        0 => Verdict::Draw,
        1.. => Verdict::Win,
    }
}

impl Solver<Connect4> for Connect4Solver {
    fn verdict(&mut self, position: Position, watch: Watch) -> Result<Verdict> {
        Ok(verdict_of(self.score(position, -1..=1, watch)?.0))
    }

    fn solve(&mut self, position: Position, watch: Watch) -> Result<Solution<u8>> {
        let (score, best) = self.score(position, i32::MIN..=i32::MAX, watch)?;
        Ok(Solution { verdict: verdict_of(score), score: Some(score), best })
    }

    fn nodes(&self) -> u64 {
        self.nodes
    }
}

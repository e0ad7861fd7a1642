//! A solver for any game whose positions never come again.

mod table;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use super::solver::{Solution, Solver, Watch};
use crate::error::{Error, Result, refuse};
use crate::game::{Game, Side, Verdict, legal_moves, sort_moves, wins};
use table::Table;

const NODES_BETWEEN_WATCHES: u64 = 1 << 11;
/// The search recurses, and a thread's stack is small.
const LONGEST_LINE: usize = 1000;
/// Moves can only be compared, so their records are found by a scan, which must stay short.
const RECORDED_MOVES: usize = 64;

pub(crate) struct GeneralSolver<G: Game> {
    game: Arc<G>,
    table: Table<G::Position>,
    /// The moves to try in each position of the line being searched, end to end.
    pending: Vec<Candidate<G>>,
    /// For each side, how well each move has done elsewhere in the search.
    records: [Vec<(G::Move, i64)>; 2],
    nodes: u64,
}

struct Candidate<G: Game> {
    played: G::Move,
    /// Higher for a move to try sooner.
    promise: i64,
}

impl<G: Game> GeneralSolver<G> {
    /// The table starts small, and grows with the work up to `table_bytes`.
    pub(crate) fn new(game: Arc<G>, table_bytes: usize) -> Self {
        let table = Table::new(table_bytes);
        Self { game, table, pending: Vec::new(), records: Default::default(), nodes: 0 }
    }

    /// Whether the side to move gets at least `target`, which is a draw or a win.
    fn reaches(
        &mut self,
        position: G::Position,
        target: Verdict,
        ply: usize,
        watch: Watch,
    ) -> Result<bool> {
        self.nodes += 1;
        let first_node = self.nodes;
        if first_node.is_multiple_of(NODES_BETWEEN_WATCHES) {
            watch(self.nodes)?;
        }
        if let Some(outcome) = self.game.outcome(position) {
            return Ok(outcome.verdict(self.game.turn(position)) >= target);
        }
        if self.game.can_win_now(position) {
            return Ok(true);
        }
        let key = self.game.canonical(position);
        if let Some(known) = self.table.reaches(key, target) {
            return Ok(known);
        }
        let reached = self.move_reaching(position, target, ply, watch)?.is_some();
        self.table.put(key, target, reached, self.nodes - first_node);
        Ok(reached)
    }

    /// A move that gets at least `target`, in an open position with no win at once.
    fn move_reaching(
        &mut self,
        position: G::Position,
        target: Verdict,
        ply: usize,
        watch: Watch,
    ) -> Result<Option<G::Move>> {
        if ply == LONGEST_LINE {
            return Err(Error::limit(format!(
                "the solver looks {LONGEST_LINE} moves ahead at most; give it a later position"
            )));
        }
        let first = self.pending.len();
        self.list_moves(position)?;
        // To deny a win the opponent needs a draw, and to deny a draw, a win.
        let denial = if target == Verdict::Win { Verdict::Draw } else { Verdict::Win };
        let mut found = None;
        for index in first..self.pending.len() {
            let played = self.pending[index].played;
            let (side, after) = (self.game.turn(position), self.game.after(position, played));
            let moves_again = self.game.turn(after) == side;
            let next_target = if moves_again { target } else { denial };
            if self.reaches(after, next_target, ply + 1, watch)? == moves_again {
                // A move gains what the moves that were wrongly tried before it lose.
                for failed in first..index {
                    self.record(side, self.pending[failed].played, -1);
                    self.record(side, played, 1);
                }
                found = Some(played);
                break;
            }
        }
        self.pending.truncate(first);
        Ok(found)
    }

    /// Adds the safe moves to `pending`, the likeliest first.
    fn list_moves(&mut self, position: G::Position) -> Result<()> {
        let (game, first) = (&*self.game, self.pending.len());
        game.safe_moves(position, |played| self.pending.push(Candidate { played, promise: 0 }));
        let candidates = &mut self.pending[first..];
        if candidates.iter().any(|candidate| game.is_reversible(position, candidate.played)) {
            let name = game.name();
            refuse!(
                "{name} cannot be solved, since its positions can come again; use a search instead"
            );
        }
        if candidates.len() > 1 {
            let records = &self.records[game.turn(position) as usize];
            for candidate in candidates.iter_mut() {
                let record = records.iter().find(|(played, _)| *played == candidate.played);
                candidate.promise = record.map_or(0, |&(_, merit)| merit);
            }
            sort_moves(candidates, |a, b| a.promise > b.promise);
        }
        Ok(())
    }

    fn record(&mut self, side: Side, played: G::Move, merit: i64) {
        let records = &mut self.records[side as usize];
        if let Some((_, total)) = records.iter_mut().find(|(other, _)| *other == played) {
            *total += merit;
        } else if records.len() < RECORDED_MOVES {
            records.push((played, merit));
        }
    }
}

impl<G: Game> Solver<G> for GeneralSolver<G> {
    fn verdict(&mut self, position: G::Position, watch: Watch) -> Result<Verdict> {
        self.pending.clear();
        for target in [Verdict::Win, Verdict::Draw] {
            if self.reaches(position, target, 0, watch)? {
                return Ok(target);
            }
        }
        Ok(Verdict::Loss)
    }

    fn solve(&mut self, position: G::Position, watch: Watch) -> Result<Solution<G::Move>> {
        let verdict = self.verdict(position, watch)?;
        let legal = legal_moves(&*self.game, position);
        let mut best = legal.iter().copied().find(|&m| wins(&*self.game, position, m));
        if best.is_none() && !legal.is_empty() && verdict != Verdict::Loss {
            best = self.move_reaching(position, verdict, 0, watch)?;
        }
        Ok(Solution { verdict, score: None, best })
    }

    fn nodes(&self) -> u64 {
        self.nodes
    }
}

//! Close looks at one board: how it came about, and what each move is truly worth.

use std::sync::Arc;

use super::{Agent, Arena, Board, Note, Rules};
use crate::error::{ErrorKind, Result};
use crate::game::{Game, Verdict, legal_moves};
use crate::job::Job;
use crate::judge::assess;

impl Arena {
    /// Plays recorded moves. Unlike [`Board::play`], it goes on past a draw by history, as records do.
    pub(crate) fn replay(&self, start: &str, moves: &[String]) -> Result<Board> {
        self.table.replay_from(start, moves)
    }

    /// What a player makes of each move that was played on a board.
    pub(crate) fn notes(&self, player: &Agent, board: &Board) -> Result<Vec<Note>> {
        self.table.notes(player, board, &self.job)
    }

    /// What each legal move is worth. The moves share the solver's time, and those
    /// that it did not reach are `None`.
    pub(crate) fn outcomes(&self, board: &Board) -> Result<Vec<Option<Verdict>>> {
        self.table.outcomes(board, &self.job)
    }
}

pub(super) trait Studies {
    fn replay_from(&self, start: &str, moves: &[String]) -> Result<Board>;
    fn notes(&self, player: &Agent, board: &Board, job: &Job) -> Result<Vec<Note>>;
    fn outcomes(&self, board: &Board, job: &Job) -> Result<Vec<Option<Verdict>>>;
}

impl<G: Game> Studies for Arc<Rules<G>> {
    fn replay_from(&self, start: &str, moves: &[String]) -> Result<Board> {
        Ok(Board::new(self, self.replay(self.read(start)?, moves.iter().map(String::as_str))?))
    }

    fn notes(&self, player: &Agent, board: &Board, job: &Job) -> Result<Vec<Note>> {
        let history = board.history(self)?;
        let found = assess(&*self.game, history, &mut *player.maker(self)?(), job)?;
        Ok(found.into_iter().enumerate().map(|(ply, one)| self.note(history, ply, one)).collect())
    }

    fn outcomes(&self, board: &Board, job: &Job) -> Result<Vec<Option<Verdict>>> {
        let (position, mut watch) = (board.history(self)?.position(), job.solver_watch());
        self.with_solver(|solver| {
            let outcome =
                |played| match solver.verdict(self.game.after(position, played), &mut watch) {
                    Ok(verdict) => Ok(Some(-verdict)),
                    Err(error) if error.kind() == ErrorKind::Limit => Ok(None),
                    Err(error) => Err(error),
                };
            legal_moves(&*self.game, position).into_iter().map(outcome).collect()
        })
    }
}

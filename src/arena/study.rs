//! Close looks at one board: how it came about, and what each move is truly worth.

use std::sync::{Arc, PoisonError};

use super::{Agent, Arena, Board, Note, Rules};
use crate::error::{ErrorKind, Result, refuse};
use crate::game::{Game, Side, legal_moves};
use crate::games::{Piece, Style};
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

    /// `win`, `draw` or `loss` for each legal move. The moves share the solver's time, and those
    /// that it did not reach are `None`.
    pub(crate) fn outcomes(&self, board: &Board) -> Result<Vec<Option<&'static str>>> {
        self.table.outcomes(board, &self.job)
    }

    /// The board with these pieces on the cells of its picture.
    pub(crate) fn arrange(&self, pieces: &[Option<Piece>], turn: Side) -> Result<Board> {
        let Some(picture) = self.start().picture() else { refuse!("this game has no picture") };
        if pieces.len() != picture.cells.len() {
            refuse!("the board has {} cells, not {}", picture.cells.len(), pieces.len());
        }
        if pieces.iter().flatten().any(|piece| piece.side > 1) {
            refuse!("a piece's side is 0 or 1");
        }
        let mark = |piece: &Option<Piece>| piece.map_or('.', |p| ['X', 'O'][usize::from(p.side)]);
        let squares = |side: Side| {
            let placed = picture.cells.iter().zip(pieces).filter_map(|(cell, piece)| {
                let (piece, name) = (piece.filter(|p| p.side == side as u8)?, cell.name.as_ref()?);
                Some(format!("{}{name}", if piece.king { "K" } else { "" }))
            });
            placed.collect::<Vec<_>>().join(",")
        };
        self.board(&match picture.style {
            Style::Marks => {
                let rows = pieces.chunks(picture.columns).map(|row| row.iter().map(mark).collect());
                format!("{} {}", rows.collect::<Vec<String>>().join("/"), ['x', 'o'][turn as usize])
            }
            Style::Checkers => {
                let (white, black) = (squares(Side::Second), squares(Side::First));
                format!("{}:W{white}:B{black}", ['B', 'W'][turn as usize])
            }
            Style::Discs => refuse!("discs cannot be placed freely; play the moves instead"),
        })
    }
}

pub(super) trait Studies {
    fn replay_from(&self, start: &str, moves: &[String]) -> Result<Board>;
    fn notes(&self, player: &Agent, board: &Board, job: &Job) -> Result<Vec<Note>>;
    fn outcomes(&self, board: &Board, job: &Job) -> Result<Vec<Option<&'static str>>>;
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

    fn outcomes(&self, board: &Board, job: &Job) -> Result<Vec<Option<&'static str>>> {
        let (position, new_solver) = (board.history(self)?.position(), self.solver_maker()?);
        let (mut watch, legal) = (job.solver_watch(), legal_moves(&*self.game, position));
        let idle = &self.idle_solver;
        let kept = idle.lock().unwrap_or_else(PoisonError::into_inner).take();
        let mut solver = kept.unwrap_or_else(new_solver);
        let outcome = |played| match solver.verdict(self.game.after(position, played), &mut watch) {
            Ok(verdict) => Ok(Some((-verdict).word())),
            Err(error) if error.kind() == ErrorKind::Limit => Ok(None),
            Err(error) => Err(error),
        };
        let outcomes = legal.into_iter().map(outcome).collect();
        *idle.lock().unwrap_or_else(PoisonError::into_inner) = Some(solver);
        outcomes
    }
}

//! A game as the environments see it: numbered actions, a mask of the legal ones, and planes.

use afterstate::Outcome;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::PyByteArray;

use crate::arena::Arena;
use crate::board::Board;
use crate::exception;
use crate::grid::{EMPTY, Family, Grid, is_king, side_of};

const SQUARES: usize = 32;
/// Actions for captures whose first and last squares are those of an earlier one.
const SPARE_ACTIONS: usize = 128;

#[pyclass(module = "afterstate._native")]
pub struct Episode {
    grid: Grid,
    board: afterstate::Board,
    /// Each legal action with its move.
    legal: Vec<(usize, String)>,
}

#[pymethods]
impl Episode {
    #[new]
    fn new(arena: &Arena, board: &Board) -> Self {
        let mut episode = Self { grid: arena.grid, board: board.0.clone(), legal: Vec::new() };
        episode.list_actions();
        episode
    }

    #[getter]
    fn actions(&self) -> usize {
        match self.grid.family {
            Family::Marks => self.grid.cells(),
            Family::Discs => self.grid.columns,
            Family::Checkers => SQUARES * SQUARES + SPARE_ACTIONS,
        }
    }

    #[getter]
    fn shape(&self) -> (usize, usize, usize) {
        let Grid { family, rows, columns } = self.grid;
        (rows, columns, if family == Family::Checkers { 5 } else { 2 })
    }

    fn board(&self) -> Board {
        Board(self.board.clone())
    }

    fn action_of(&self, played: &str) -> PyResult<usize> {
        let found = self.legal.iter().find(|(_, name)| name == played).map(|(action, _)| *action);
        found.ok_or_else(|| PyValueError::new_err(format!("{played} has no action")))
    }

    /// Gives both sides' rewards if that ends the game. An illegal action ends it, at a cost of 1.
    fn step(&mut self, action: i64) -> PyResult<Option<[i8; 2]>> {
        if !(0..self.actions() as i64).contains(&action) {
            let last = self.actions() - 1;
            return Err(PyValueError::new_err(format!("actions are 0 to {last}, not {action}")));
        }
        if let Some((_, played)) = self.legal.iter().find(|(legal, _)| *legal as i64 == action) {
            self.board.play(played).map_err(exception)?;
            self.list_actions();
        } else if self.board.outcome().is_none() {
            self.legal.clear();
            return Ok(Some([[-1, 0], [0, -1]][self.board.turn() as usize]));
        }
        Ok(self.board.outcome().map(|outcome| match outcome {
            Outcome::Won(side) => [[1, -1], [-1, 1]][side as usize],
            Outcome::Drawn => [0, 0],
        }))
    }

    /// The planes as one side sees them, and after them its mask.
    fn observe<'py>(&self, py: Python<'py>, side: usize) -> PyResult<Bound<'py, PyByteArray>> {
        let depth = self.shape().2;
        PyByteArray::new_with(py, self.grid.cells() * depth + self.actions(), |bytes| {
            let (planes, mask) = bytes.split_at_mut(self.grid.cells() * depth);
            let numbers = self.board.numbers();
            for (cell, &number) in planes.chunks_exact_mut(depth).zip(numbers.iter().flatten()) {
                if number != EMPTY {
                    cell[(side_of(number) ^ side) + 2 * usize::from(is_king(number))] = 1;
                }
                // Men move one way only, so a player of checkers must know its side.
                if let Some(is_white) = cell.get_mut(4) {
                    *is_white = side as u8;
                }
            }
            if self.board.turn() as usize == side {
                self.legal.iter().for_each(|(action, _)| mask[*action] = 1);
            }
            Ok(())
        })
    }
}

impl Episode {
    fn list_actions(&mut self) {
        self.legal.clear();
        let mut spare = SQUARES * SQUARES..self.actions();
        for played in self.board.moves() {
            let mut numbers = played.split([',', '-', 'x']).flat_map(str::parse::<usize>);
            let (first, last) = (numbers.next().unwrap_or(0), numbers.next_back().unwrap_or(0));
            let action = match self.grid.family {
                Family::Marks => Some(first * self.grid.columns + last),
                Family::Discs => Some(first - 1),
                Family::Checkers => Some((first - 1) * SQUARES + last - 1)
                    .filter(|action| self.legal.iter().all(|(taken, _)| taken != action))
                    .or_else(|| spare.next()),
            };
            self.legal.extend(action.map(|action| (action, played)));
        }
    }
}

//! m,n,k games, with tic-tac-toe as 3,3,3.
//!
//! Rule choices: a line of more than k wins too; either mark may have begun; the game is drawn only
//! when the board is full; moves are listed row by row from the top left.
//!
//! A cell is a bit, row by row:
//!
//! ```text
//! 0 1 2
//! 3 4 5
//! 6 7 8
//! ```

mod lines;
mod notation;
mod position;
mod presentation;
mod symmetry;
#[cfg(test)]
mod tests;

use crate::error::{Error, Result};
use crate::game::{Game, Outcome, Planes, Side, features_from_bits, ones};
use crate::random::random_one;

pub(crate) use position::{Mnk, Position};

impl Game for Mnk {
    type Position = Position;
    /// The cell's number.
    type Move = u8;

    fn name(&self) -> String {
        match self.is_tictactoe() {
            true => "tictactoe".into(),
            false => format!("mnk:{},{},{}", self.columns, self.rows, self.lines.length()),
        }
    }

    fn start(&self) -> Position {
        Position { moved: 0, to_move: 0, turn: Side::First }
    }

    #[inline]
    fn turn(&self, position: Position) -> Side {
        position.turn
    }

    #[inline]
    fn moves(&self, position: Position, each: impl FnMut(u8)) {
        each_cell(self.empty(position), each);
    }

    #[inline]
    fn after(&self, position: Position, cell: u8) -> Position {
        Position {
            moved: position.to_move | 1 << cell,
            to_move: position.moved,
            turn: !position.turn,
        }
    }

    #[inline]
    fn outcome(&self, position: Position) -> Option<Outcome> {
        if self.lines.any_complete(position.moved) {
            return Some(Outcome::Won(!position.turn));
        }
        (self.empty(position) == 0).then_some(Outcome::Drawn)
    }

    fn feature_count(&self) -> usize {
        6 * self.cells()
    }

    fn features(&self, position: Position, each: impl FnMut(usize)) {
        features_from_bits(self, position, each);
    }

    /// For each side: its marks, the cells where it would win, and the cells where it would threaten to.
    fn feature_bits(&self, position: Position, words: &mut [u64]) {
        let (mut planes, empty) = (Planes::new(words, self.feature_count()), self.empty(position));
        for marks in self.marks(position) {
            planes.push(marks, self.cells());
            planes.push(self.winning_cells(position, marks), self.cells());
            planes.push(self.lines.threatening(marks, empty), self.cells());
        }
    }

    fn write_position(&self, position: Position) -> String {
        notation::write_position(self, position)
    }

    fn read_position(&self, text: &str) -> Result<Position, Error> {
        notation::read_position(self, text, Default::default())
    }

    fn write_move(&self, _: Position, cell: u8) -> String {
        format!("{},{}", usize::from(cell) / self.columns, usize::from(cell) % self.columns)
    }

    fn read_move(&self, position: Position, text: &str) -> Result<u8, Error> {
        notation::read_move(self, position, text)
    }

    fn symmetries(&self) -> usize {
        self.symmetries.count()
    }

    #[inline]
    fn mirror(&self, position: Position, symmetry: usize) -> Position {
        let [moved, to_move] =
            self.marks(position).map(|marks| self.symmetries.images(marks)[symmetry]);
        Position { moved, to_move, ..position }
    }

    #[inline(always)]
    fn canonical(&self, position: Position) -> Position {
        let [moved, to_move] = self.symmetries.least(self.marks(position));
        Position { moved, to_move, ..position }
    }

    #[inline]
    fn can_win_now(&self, position: Position) -> bool {
        self.winning_cells(position, position.to_move) != 0
    }

    #[inline]
    fn is_threatened(&self, position: Position) -> bool {
        self.winning_cells(position, position.moved) != 0
    }

    fn safe_moves(&self, position: Position, mut each: impl FnMut(u8)) {
        let (blocks, empty) = (self.winning_cells(position, position.moved), self.empty(position));
        if blocks.is_power_of_two() {
            each_cell(blocks, each);
        } else if blocks == 0 {
            let threats = |marks| self.lines.threatening(marks, empty);
            let sharp = threats(position.to_move) | threats(position.moved);
            each_cell(sharp, &mut each);
            each_cell(empty & !sharp, each);
        }
    }

    #[inline]
    fn random_move(&self, position: Position, bits: u64) -> u8 {
        random_one(self.empty(position), bits) as u8
    }

    #[inline]
    fn move_number(&self, _: Position, cell: u8) -> usize {
        cell.into()
    }

    #[inline]
    fn cells(&self) -> usize {
        self.columns * self.rows
    }

    #[inline]
    fn marks(&self, position: Position) -> [u64; 2] {
        [position.moved, position.to_move]
    }
}

#[inline]
fn each_cell(cells: u64, mut each: impl FnMut(u8)) {
    ones(cells).for_each(|cell| each(cell as u8));
}

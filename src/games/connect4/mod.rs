//! Connect Four, on any board of up to 9 columns and 64 cells.
//!
//! Rule choices: a line of more than four wins too; X begins; the game is drawn only when the board
//! is full, and a line on the last free cell is a win; moves are listed from the left.

mod features;
mod notation;
mod position;
mod presentation;
mod shape;
#[cfg(test)]
mod tests;

use crate::error::{Error, Result};
use crate::game::{Game, Outcome, Side, features_from_bits, ones};
use crate::random::share_of;
use position::with_shape;

pub(crate) use position::{Connect4, Position};
pub(crate) use shape::{MAX_WIDTH, Shape};

impl Game for Connect4 {
    type Position = Position;
    /// The column, from zero.
    type Move = u8;

    fn name(&self) -> String {
        match self.shape.is_standard() {
            true => "connect4".into(),
            false => format!("connect4:{}x{}", self.shape.width, self.shape.height),
        }
    }

    fn start(&self) -> Position {
        Position { moved: 0, to_move: 0 }
    }

    #[inline]
    fn turn(&self, position: Position) -> Side {
        if position.taken().count_ones().is_multiple_of(2) { Side::First } else { Side::Second }
    }

    #[inline]
    fn moves(&self, position: Position, each: impl FnMut(u8)) {
        self.each_column(self.playable_cells(position), each);
    }

    #[inline]
    fn after(&self, position: Position, column: u8) -> Position {
        position.with(self.playable_cells(position) & self.shape.column(column.into()))
    }

    #[inline]
    fn outcome(&self, position: Position) -> Option<Outcome> {
        if with_shape!(self, |shape| shape.has_line(position.moved)) {
            return Some(Outcome::Won(!self.turn(position)));
        }
        (position.taken() == self.shape.board).then_some(Outcome::Drawn)
    }

    #[inline]
    fn feature_count(&self) -> usize {
        features::count(&self.shape)
    }

    fn features(&self, position: Position, each: impl FnMut(usize)) {
        features_from_bits(self, position, each);
    }

    #[inline(always)]
    fn feature_bits(&self, position: Position, words: &mut [u64]) {
        features::fill(self, position, words);
    }

    #[inline]
    fn pattern_count(&self) -> usize {
        features::pattern_count(&self.shape)
    }

    #[inline(always)]
    fn pattern_bits(&self, position: Position, words: &mut [u64]) -> bool {
        features::fill_patterns(self, position, words)
    }

    #[inline(always)]
    fn as_constant(&self) -> Option<&'static Self> {
        self.shape.is_standard().then_some(&Self { shape: shape::Shape::STANDARD })
    }

    fn write_position(&self, position: Position) -> String {
        notation::write_position(self, position)
    }

    fn read_position(&self, text: &str) -> Result<Position, Error> {
        notation::read_line(self, text, Default::default()).map(|(position, _)| position)
    }

    fn write_move(&self, _: Position, column: u8) -> String {
        notation::write_line(&[column])
    }

    fn read_move(&self, position: Position, text: &str) -> Result<u8, Error> {
        notation::read_move(self, position, text, Default::default())
    }

    fn symmetries(&self) -> usize {
        2
    }

    #[inline(always)]
    fn mirror(&self, position: Position, symmetry: usize) -> Position {
        if symmetry == 0 {
            return position;
        }
        with_shape!(self, |shape| Position {
            moved: shape.mirror(position.moved),
            to_move: shape.mirror(position.to_move),
        })
    }

    #[inline(always)]
    fn canonical(&self, position: Position) -> Position {
        position.min(self.mirror(position, 1))
    }

    #[inline]
    fn can_win_now(&self, position: Position) -> bool {
        self.winning_cells(position, position.to_move) & self.playable_cells(position) != 0
    }

    #[inline]
    fn is_threatened(&self, position: Position) -> bool {
        self.winning_cells(position, position.moved) & self.playable_cells(position) != 0
    }

    /// Exactly the moves that do not lose at once, from the centre outwards.
    #[inline]
    fn safe_moves(&self, position: Position, mut each: impl FnMut(u8)) {
        let threats = self.winning_cells(position, position.moved);
        let safe = self.shape.safe(self.playable_cells(position), threats);
        for column in (0..self.shape.width).map(|rank| self.shape.central_column(rank)) {
            if self.shape.stack(safe, column) != 0 {
                each(column as u8);
            }
        }
    }

    #[inline]
    fn random_move(&self, position: Position, bits: u64) -> u8 {
        let top = self.shape.bottom << (self.shape.height - 1);
        if position.taken() & top == 0 {
            return share_of(bits, self.shape.width) as u8;
        }
        let open = top & !position.taken();
        let chosen = ones(open).nth(share_of(bits, open.count_ones() as usize));
        self.column_of(chosen.expect("an open position has an open column"))
    }

    #[inline]
    fn move_number(&self, position: Position, column: u8) -> usize {
        (self.playable_cells(position) & self.shape.column(column.into())).trailing_zeros() as usize
    }

    #[inline]
    fn score_error(&self) -> f32 {
        0.15
    }

    #[inline]
    fn cells(&self) -> usize {
        self.shape.cells()
    }

    /// Column by column from the bottom left.
    #[inline]
    fn marks(&self, position: Position) -> [u64; 2] {
        with_shape!(self, |shape| [shape.dense(position.moved), shape.dense(position.to_move)])
    }
}

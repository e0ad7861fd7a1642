//! Checkers (English draughts), by the rules of the World Checkers and Draughts Federation.
//!
//! Rule choices: Black moves first; a capture is compulsory, but any one may be chosen; a multiple
//! jump is one move and must be finished; men neither step nor jump backward; crowning ends the
//! move; a side with no move has lost; a king's loop is two moves, one for each way round. A third
//! repetition, or 40 moves each with no capture and no man moved, draws without being claimed.
//!
//! Square `n` is bit `n - 1`, and Black begins at the top:
//!
//! ```text
//!  .  1  .  2  .  3  .  4
//!  5  .  6  .  7  .  8  .
//!  .  9  . 10  . 11  . 12
//! 13  . 14  . 15  . 16  .
//!  . 17  . 18  . 19  . 20
//! 21  . 22  . 23  . 24  .
//!  . 25  . 26  . 27  . 28
//! 29  . 30  . 31  . 32  .
//! ```

mod ballots;
mod board;
mod features;
mod fen;
mod moves;
mod notation;
mod patterns;
pub(crate) mod pdn;
mod position;
mod presentation;
#[cfg(test)]
mod tests;
mod typing;

use crate::error::Result;
use crate::game::{Game, Outcome, Side, features_from_bits, wins};
use board::{BOTTOM_ROW, INDENTED, RIM, TOP_ROW};

pub(crate) use ballots::ballots;
pub(crate) use moves::Move;
pub(crate) use position::{Checkers, Position};

impl Game for Checkers {
    type Position = Position;
    type Move = Move;

    fn name(&self) -> String {
        "checkers".into()
    }

    fn start(&self) -> Position {
        Position::new(0xfff, 0xfff << 20, 0, Side::First)
    }

    #[inline]
    fn turn(&self, position: Position) -> Side {
        position.turn
    }

    #[inline]
    fn moves(&self, position: Position, each: impl FnMut(Move)) {
        position.each_move(each);
    }

    #[inline(always)]
    fn after(&self, position: Position, played: Move) -> Position {
        let (from, to) = (played.from(), played.to());
        // A man never comes back to its own first row, so either row crowns it.
        let king = if position.kings & from != 0 { to } else { to & (TOP_ROW | BOTTOM_ROW) };
        Position {
            moved: position.to_move & !from | to,
            to_move: position.moved & !played.captured,
            kings: position.kings & !(from | played.captured) | king,
            turn: !position.turn,
        }
    }

    #[inline(always)]
    fn outcome(&self, position: Position) -> Option<Outcome> {
        let stuck = position.steppers() == 0 && position.jumpers() == 0;
        stuck.then_some(Outcome::Won(!position.turn))
    }

    #[inline]
    fn feature_count(&self) -> usize {
        features::COUNT
    }

    fn features(&self, position: Position, each: impl FnMut(usize)) {
        features_from_bits(self, position, each);
    }

    #[inline(always)]
    fn feature_bits(&self, position: Position, words: &mut [u64]) {
        features::fill(position, words);
    }

    #[inline]
    fn pattern_count(&self) -> usize {
        patterns::COUNT
    }

    #[inline(always)]
    fn pattern_bits(&self, position: Position, words: &mut [u64]) -> bool {
        patterns::fill(position, words);
        false
    }

    #[inline(always)]
    fn as_constant(&self) -> Option<&'static Self> {
        Some(&Self)
    }

    fn write_position(&self, position: Position) -> String {
        fen::write(position)
    }

    fn read_position(&self, text: &str) -> Result<Position> {
        fen::read(text)
    }

    fn write_move(&self, _: Position, played: Move) -> String {
        notation::write_move(played)
    }

    fn read_move(&self, position: Position, text: &str) -> Result<Move> {
        notation::read_move(position, text)
    }

    #[inline]
    fn is_reversible(&self, position: Position, played: Move) -> bool {
        played.captured == 0 && position.kings & played.from() != 0
    }

    #[inline(always)]
    fn must_capture(&self, position: Position) -> bool {
        position.jumpers() != 0
    }

    #[inline(always)]
    fn can_win_now(&self, position: Position) -> bool {
        // A piece never captures on the rim, nor on its own row or any second row from that.
        let jumpers = position.jumpers();
        let spared = |rows: u32| if jumpers & !rows == 0 { rows } else { 0 };
        let survivors = RIM | spared(INDENTED) | spared(!INDENTED);
        // A move fills one square, so pieces that survive it with two squares to go to can reply.
        let ways_out = position.passed().step_targets(survivors);
        ways_out & ways_out.wrapping_sub(1) == 0 && has_winning_move(position)
    }

    #[inline]
    fn move_number(&self, _: Position, played: Move) -> usize {
        played.ends()
    }

    #[inline]
    fn score_error(&self) -> f32 {
        0.05
    }

    #[inline]
    fn random_move(&self, position: Position, bits: u64) -> Move {
        position.random_move(bits)
    }
}

#[inline(never)]
fn has_winning_move(position: Position) -> bool {
    let mut found = false;
    position.each_move(|m| found |= wins(&Checkers, position, m));
    found
}

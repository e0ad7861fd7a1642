//! The built-in games.

pub(crate) mod checkers;
pub(crate) mod connect4;
pub(crate) mod mnk;
mod picture;

use crate::game::{Game, Side};

pub(crate) use checkers::Checkers;
pub(crate) use connect4::Connect4;
pub(crate) use mnk::Mnk;
pub(crate) use picture::{Cell, Picture, Piece, Style};

/// How a game looks to people. The defaults serve a game that a user adds.
pub(crate) trait Look<G: Game>: Send + Sync {
    fn side_name(&self, side: Side) -> &'static str {
        match side {
            Side::First => "First",
            Side::Second => "Second",
        }
    }

    /// A move to show as an example of the notation.
    fn move_help(&self) -> &'static str {
        "type one of the legal moves"
    }

    fn picture(&self, _position: G::Position) -> Option<Picture> {
        None
    }

    /// The cells of the [`Picture`] that a move touches, in order: the last is where it lands.
    fn path(&self, _position: G::Position, _played: G::Move) -> Vec<usize> {
        Vec::new()
    }

    /// For a game whose positions are written as the moves so far: the moves in a text that
    /// `read_position` accepts. Such a position is then shown in the order that it was played.
    fn moves_in(&self, _text: &str) -> Option<Vec<G::Move>> {
        None
    }

    /// The text that [`Look::moves_in`] reads as these moves from the start.
    fn write_line(&self, _moves: &[G::Move]) -> Option<String> {
        None
    }
}

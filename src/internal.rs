//! What the `afterstate` command, the Python package and the WebAssembly build need beyond the public API.
//!
//! All are built from the same commit as this crate. Nothing here is promised to anyone else.

#[cfg(feature = "python")]
mod basics;
#[cfg(feature = "python")]
mod judging;
#[cfg(feature = "python")]
mod own_game;
#[cfg(feature = "python")]
mod training;

#[cfg(feature = "python")]
pub use {basics::*, judging::*, own_game::*, training::*};

#[cfg(feature = "api")]
pub use crate::api::{Answer, Api, Host, Reply, Route, Settings};
use crate::arena::{Arena, Board, Piece, Side};
#[cfg(feature = "cli")]
pub use crate::cli::run_arguments;
use crate::error::Error;
#[cfg(target_family = "wasm")]
pub use crate::platform::browser;

/// The board with these [`Board::numbers`]. Without a `turn`, they must tell it.
pub fn board_of_numbers(arena: &Arena, numbers: &[u8], turn: Option<Side>) -> Result<Board, Error> {
    let pieces = numbers.iter().map(|&number| Piece::from_number(number));
    arena.arrange(&pieces.collect::<Result<Vec<_>, _>>()?, turn)
}

/// Plays the legal move with this place in move order.
pub fn play_nth(board: &mut Board, index: usize) {
    board.play_nth(index);
}

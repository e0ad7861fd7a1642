//! Trains a neural network to play a board game, and proves how good it is.
#![allow(dead_code, unused_imports)]

mod error;
mod game;
mod games;
mod job;
mod net;
mod random;
mod solve;
#[cfg(test)]
mod testing;
mod text;

pub use error::{Error, ErrorKind};
pub use game::{Game, Outcome, Side, check_game};

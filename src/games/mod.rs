//! The built-in games.

pub(crate) mod checkers;
pub(crate) mod connect4;
mod look;
pub(crate) mod mnk;
mod picture;

pub(crate) use checkers::Checkers;
pub(crate) use connect4::Connect4;
pub(crate) use look::{Look, Unadorned};
pub(crate) use mnk::Mnk;
pub(crate) use picture::{Grid, Picture, Piece, Style};

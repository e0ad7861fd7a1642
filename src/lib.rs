//! Trains a neural network to play a board game in seconds, and proves how good it is.
//!
//! An [`Arena`] does everything for one game. This trains a tic-tac-toe player, and asks it for a move:
//!
//! ```
//! use afterstate::{Arena, Model};
//!
//! # let folder = tempfile::tempdir()?;
//! let arena = Arena::new("tictactoe")?;
//! let run = arena.train(&arena.recipe("quick")?, &folder)?;
//! assert_eq!(run.grade.unbeatable, Some(true));
//!
//! let mut agent = arena.agent_from_model(&Model::load(&run.folder)?, "")?;
//! assert_eq!(arena.choose(&mut agent, &arena.board("X../.../...")?)?, "1,1");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! A player of your own is a closure, and its grade shows how to beat it:
//!
//! ```
//! let arena = afterstate::Arena::new("tictactoe")?;
//! let first_free = arena.agent_from_fn("first free cell", |board| Ok(board.moves().remove(0)));
//!
//! let mut board = arena.start();
//! for played in arena.grade(&first_free)?.losing_line.unwrap() {
//!     board.play(&played)?;
//! }
//! assert!(matches!(board.outcome(), Some(afterstate::Outcome::Won(_))));
//! # Ok::<(), afterstate::Error>(())
//! ```
//!
//! To add a game, implement [`Game`]. `run_command` gives it the whole command line and web page.
//!
//! Games, positions, moves and players are text, as on the command line. Results serialise with
//! serde to the fields of `--json`. Without the default features, `cli` and `serve`, only the library
//! is built.
//!
//! All that these pages show keeps working in later releases.

// Some jobs of the arena are reached only from the command line, the web page or Python.
#![cfg_attr(not(all(feature = "serve", feature = "python")), allow(dead_code, unused_imports))]

#[cfg(feature = "api")]
mod api;
mod arena;
#[cfg(feature = "cli")]
mod cli;
mod draw;
mod error;
mod game;
mod games;
#[doc(hidden)]
pub mod internal;
mod job;
mod judge;
mod learn;
mod model;
mod net;
mod notation;
mod phrases;
mod platform;
mod players;
mod random;
mod runs;
#[cfg(feature = "serve")]
mod serve;
mod solve;
mod store;
#[cfg(test)]
mod testing;

pub use arena::{
    Against, Agent, Analysis, Arena, Board, ComparisonRow, Estimate, Grade, MatchResult, Mistake,
    Model, MoveScore, Odds, Outcome, Recipe, Run, Seats, Side, Solution, Verdict,
};
#[cfg(feature = "cli")]
pub use cli::run_command;
pub use error::{Error, ErrorKind};
pub use game::{Game, check_game};
pub use job::Progress;

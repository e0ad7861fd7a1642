//! The Connect Four solver.
//!
//! Scores are on Pascal Pons's scale, for the side to move: 0 is a draw, and a win counts the stones
//! that the winner has left to play, the winning one included. A loss is the same, but negative.

mod follow_up;
mod layout;
mod moves;
mod openings;
mod search;
mod solver;
mod table;
mod tabulate;
#[cfg(test)]
mod tests;

pub(crate) use solver::Connect4Solver;
pub(crate) use tabulate::tabulate_openings;

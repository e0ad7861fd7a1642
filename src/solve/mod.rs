//! Exact solvers. They judge players, and never teach one.

mod connect4;
mod general;
mod solver;

pub(crate) use connect4::{Connect4Solver, tabulate_openings};
pub(crate) use general::GeneralSolver;
pub(crate) use solver::Solver;

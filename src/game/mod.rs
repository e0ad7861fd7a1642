//! What every game has in common: the [`Game`] trait, results, and the referee.

mod bits;
mod check;
mod fingerprint;
mod history;
mod outcome;
mod perft;
mod rules;
mod survey;
#[cfg(test)]
mod tests;

pub(crate) use bits::{Planes, features_from_bits, ones};
pub use check::check_game;
pub(crate) use check::check_rules;
pub(crate) use fingerprint::fingerprint;
pub(crate) use history::History;
pub use outcome::{Outcome, Side, Verdict};
pub(crate) use perft::parallel_perft;
#[cfg(test)]
pub(crate) use perft::perft;
pub use rules::Game;
pub(crate) use rules::{
    LONGEST_GAME, allows_win, legal_moves, score_for, sees_win, sort_moves, wins,
};
pub use survey::Survey;

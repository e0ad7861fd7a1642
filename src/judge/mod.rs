//! How good a player is: grades against the truth, matches, ratings and reviews.

mod blunder;
mod curve;
mod estimate;
mod exact;
mod forfeit;
mod grade;
mod hunt;
mod hunter;
mod matches;
mod oracle;
mod pairs;
mod perfect;
mod positions;
mod ratings;
mod review;
mod sample;
mod schedule;
mod standards;
#[cfg(test)]
mod tests;
mod tree;
mod validation;

pub(crate) use curve::{Point, Skill};
pub use estimate::Estimate;
pub use exact::{Against, Odds, Seats};
pub(crate) use forfeit::Forfeit;
pub use grade::{Grade, Mistake};
pub(crate) use hunt::HuntPlan;
pub use matches::MatchResult;
pub(crate) use matches::Scoresheet;
pub use oracle::Solution;
pub(crate) use pairs::{EachPair, Pair};
pub(crate) use ratings::CrossTable;
pub(crate) use review::{Note, Review};
pub(crate) use schedule::{MatchPlan, Openings, Schedule};
pub(crate) use standards::{Judge, SOLVER_BYTES};
pub(crate) use validation::Validation;
#[cfg(test)]
pub(crate) use {sample::random_opening, tree::Tree};

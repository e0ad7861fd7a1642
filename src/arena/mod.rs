//! Whole jobs on text and plain data. This is the one room where a game's name becomes a type, and
//! where that type is hidden.

mod agent;
mod any_game;
mod board;
mod catalog;
mod compare;
mod handle;
mod inspect;
mod judging;
mod own_game;
mod self_play;
mod tournament;
mod train;
mod workloads;

pub use agent::Agent;
pub use board::Board;
pub use handle::Arena;
pub(crate) use own_game::is_python_game;
pub use self_play::Ply;
pub use tournament::Entrant;
pub use train::Given;

// The plain data of other rooms that the jobs take and give.
pub(crate) use crate::game::LONGEST_GAME;
pub use crate::game::{Game, Outcome, Side, Survey, Verdict};
pub(crate) use crate::games::{Picture, Piece, Style};
pub use crate::judge::{Against, Estimate, Grade, MatchResult, Mistake, Odds, Seats, Solution};
pub(crate) use crate::judge::{Forfeit, MatchPlan, Note, Pair, Review};
pub(crate) use crate::learn::Length;
pub use crate::learn::Recipe;
pub use crate::model::Model;
pub use crate::players::{Analysis, MoveScore, Trainable};
pub use crate::runs::{ComparisonRow, Run};
pub(crate) use crate::runs::{Standing, Standings, Tournament};
pub(crate) use crate::store::{
    Journal, MODEL, Milestone, Moments, Status, check_writable, write_atomically,
};

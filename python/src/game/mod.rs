//! Games whose rules are in Python. A small one is listed once, and then needs no Python to be
//! played. A large one stays live.

mod digest;
mod listed;
mod live;
mod memory;
mod openspiel;
mod position;
mod recent;
mod rules;

use afterstate::internal::{self, Survey};
use afterstate::{Arena, Board, Error};
use pyo3::prelude::*;

use listed::Listed;
use live::Live;
use position::Position;
pub use rules::{Rules, with_cause};

/// A survey errs on the low side, so a game with a higher estimate is not worth the attempt.
const LARGEST_ESTIMATE: f64 = 100_000.0;

#[derive(Clone)]
pub enum OwnGame {
    Listed(Listed),
    Live(Box<Live>),
}

impl OwnGame {
    pub fn open(rules: Rules) -> Result<(Self, Arena), Error> {
        let live = Live::new(rules);
        let survey = Survey::of(&live);
        let is_small = live.tells_equal_positions() && survey.positions <= LARGEST_ESTIMATE;
        if let Some(listed) = is_small.then(|| Listed::of(&live)).flatten() {
            return Ok((Self::Listed(listed.clone()), internal::arena_of_handles(listed)?));
        }
        let live = live.for_play(survey.has_undeclared_cycle);
        Ok((Self::Live(live.clone().into()), internal::arena_of_handles(live)?))
    }

    /// The position as the rules hold it.
    pub fn state(&self, board: &Board) -> Py<PyAny> {
        let (live, position) = self.find(board);
        live.state(position)
    }

    /// The same for equal positions, in any process.
    pub fn key(&self, board: &Board) -> u128 {
        match self {
            Self::Listed(listed) => listed.key(position_in::<Listed>(board)),
            Self::Live(_) => position_in::<Live>(board).key(),
        }
    }

    /// The board of a position as the rules hold it. `start` is any board of the game.
    pub fn board(&self, start: &Board, state: Py<PyAny>) -> Result<Board, Error> {
        Ok(match self {
            Self::Listed(listed) => internal::board_at::<Listed>(start, listed.of_state(state)?),
            Self::Live(live) => internal::board_at::<Live>(start, live.anchored(state)),
        })
    }

    fn find(&self, board: &Board) -> (&Live, Position) {
        match self {
            Self::Listed(listed) => listed.live_at(position_in::<Listed>(board)),
            Self::Live(live) => (live, position_in::<Live>(board)),
        }
    }
}

fn position_in<G: afterstate::Game>(board: &Board) -> G::Position {
    let foreign = || internal::abandon(Error::new("this board is of another game"));
    internal::position_in::<G>(board).unwrap_or_else(foreign)
}

//! A player's failure to move: an illegal move, a crash, silence or a flood of output.

use std::fmt;
use std::sync::{Arc, Mutex};

use serde::{Deserialize, Serialize};

use crate::error::{Error, ErrorKind, Result};
use crate::game::Game;
use crate::job::lock;
use crate::notation::Notation;
use crate::players::{Player, Thoughts, Turn};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct Forfeit {
    pub position: String,
    pub cause: String,
}

impl Forfeit {
    /// A stop, or a failure of our own, is no fault of the player's, and stays an error.
    pub(crate) fn of(error: Error, position: String) -> Result<Self> {
        if !matches!(error.kind(), ErrorKind::Input | ErrorKind::Limit) {
            return Err(error);
        }
        // A user's player has drawn the board above the cause.
        let message = error.to_string();
        let cause = message.split_once("\ncause: ").map_or(&message[..], |(_, cause)| cause);
        Ok(Self { position, cause: cause.chars().take(500).collect() })
    }
}

impl fmt::Display for Forfeit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "in {}, {}", self.position, self.cause)
    }
}

/// How many positions a player failed in, and the failure that sorts first.
pub(super) type Failures = Arc<Mutex<(usize, Option<Forfeit>)>>;

/// A player that is being graded. Where it fails it picks no move, which counts as a lost game.
pub(super) struct Forfeiting<G: Game> {
    pub player: Box<dyn Player<G>>,
    pub notation: Arc<Notation<G>>,
    pub failures: Failures,
}

impl<G: Game> Player<G> for Forfeiting<G> {
    fn analyze(&mut self, turn: &mut Turn<G>) -> Result<Thoughts<G::Move>> {
        self.player.analyze(turn)
    }

    fn think(&mut self, turn: &mut Turn<G>) -> Result<Thoughts<G::Move>> {
        self.player.think(turn)
    }

    fn forget(&mut self) {
        self.player.forget();
    }

    fn candidates(&mut self, turn: &mut Turn<G>) -> Result<Vec<G::Move>> {
        self.player.candidates(turn).or_else(|error| {
            let forfeit = Forfeit::of(error, self.notation.write(turn.history))?;
            let (count, first) = &mut *lock(&self.failures);
            *count += 1;
            *first = first.take().into_iter().chain([forfeit]).min();
            Ok(Vec::new())
        })
    }
}

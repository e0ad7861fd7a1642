//! What every player has in common.

use std::sync::Arc;
use std::time::Duration;

use crate::error::Result;
use crate::game::{Game, History};
use crate::job::Job;
use crate::random::Random;

/// Makes a fresh player, since each thread needs its own.
pub(crate) type Maker<G> = Arc<dyn Fn() -> Box<dyn Player<G>> + Send + Sync>;

pub(crate) fn maker<G: Game, P: Player<G> + 'static>(
    new: impl Fn() -> P + Send + Sync + 'static,
) -> Maker<G> {
    Arc::new(move || Box::new(new()))
}

/// What a player is given on its turn. The game is open.
pub(crate) struct Turn<'a, G: Game> {
    pub game: &'a G,
    pub history: &'a History<G>,
    pub random: &'a mut Random,
    pub job: &'a Job,
}

pub(crate) trait Player<G: Game>: Send {
    /// Its move, and what it makes of every legal move.
    fn analyze(&mut self, turn: &mut Turn<G>) -> Result<Thoughts<G::Move>>;

    /// The same in the course of a game, where it may draw on its earlier turns.
    fn think(&mut self, turn: &mut Turn<G>) -> Result<Thoughts<G::Move>> {
        self.analyze(turn)
    }

    /// Comes before each game, so that none depends on another.
    fn forget(&mut self) {}

    /// The move of [`Player::think`], which may cost less alone.
    fn choose(&mut self, turn: &mut Turn<G>) -> Result<G::Move> {
        Ok(self.think(turn)?.best)
    }

    /// The moves that it picks among, each as likely.
    fn candidates(&mut self, turn: &mut Turn<G>) -> Result<Vec<G::Move>> {
        Ok(vec![self.choose(turn)?])
    }
}

pub(crate) struct Thoughts<M> {
    pub best: M,
    pub nodes: u64,
    /// In move order.
    pub moves: Vec<(M, Opinion)>,
    /// Of a search: the plies that it reached, and the moves that it expects, from `best` on.
    pub depth: Option<u32>,
    pub line: Vec<M>,
}

impl<M> Thoughts<M> {
    /// Those of a player that expects no one line.
    pub(crate) fn new(best: M, nodes: u64, moves: Vec<(M, Opinion)>) -> Self {
        Self { best, nodes, moves, depth: None, line: Vec::new() }
    }
}

/// What a player makes of a move, for the side that plays it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Opinion {
    Score(f32),
    /// The search showed only that the move is no better than this.
    AtMost(f32),
    /// How likely it is to be played.
    Probability(f64),
    /// The budget ran out first.
    Unseen,
}

impl Opinion {
    pub(crate) fn score(self) -> Option<f32> {
        match self {
            Opinion::Score(score) | Opinion::AtMost(score) => Some(score),
            Opinion::Probability(_) | Opinion::Unseen => None,
        }
    }
}

/// How much a player may search for one move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Budget {
    Depth(u32),
    Nodes(u64),
    Time(Duration),
}

impl Budget {
    pub(crate) const DEEPEST: u32 = 100;

    /// What each of so many threads may spend.
    #[inline]
    pub(super) fn shared(self, threads: usize) -> Self {
        if let Self::Nodes(nodes) = self { Self::Nodes(nodes / threads as u64) } else { self }
    }
}

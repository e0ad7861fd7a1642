//! The keys of a recipe that only the batched learner reads.

use crate::learn::settings::{Settings, settings};

settings! {
    pub(crate) struct BatchedSettings {
        /// Batched: the target's share from the rest of the game. The rest is from the position's own search.
        lambda: f64 | (0.0..=1.0),
        /// Batched: the plies searched for each move.
        depth: u64 | (1..=8),
        /// Batched: a game begins with up to this many random plies.
        random_opening: u64 | (0..=1000),
        /// Batched: a random opening whose score passes this is usually drawn again. At 0 none is.
        lopsided: f64 | (0.0..=1.0),
        /// Batched: before it chooses, up to this much is added to each move's score at random.
        noise: f64 | (0.0..=2.0),
        /// Batched: three self-play games in four end once a score passes this, or after 16 reversible
        /// plies. The fourth is played out, unless it is level by then. At 0 every game is played out.
        resign: f64 | (0.0..=1.0),
        /// Batched: in a game that is played out, a search of this many nodes makes each move that follows
        /// a reversible one, unless the game is level. `resign` then ends seven games in eight. At 0, `depth` does.
        ending_nodes: u64 | (0..=100_000),
        /// Batched: the games that one frozen copy of the network plays.
        round: u64 | (1..=100_000),
        /// Batched: the positions in a learning step.
        batch: u64 | (1..=65_536),
        /// Batched: how many of the latest positions the batches are drawn from.
        replay: u64 | (1..=20_000_000),
        /// Batched: how often a position is learnt from, on average.
        reuse: f64 | (0.01..=100.0),
        /// Batched: each learning step shrinks the weights by this times the learning rate.
        weight_decay: f64 | (0.0..=1.0),
    }
}

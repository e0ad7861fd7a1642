//! Whole jobs on text and plain data. This is the one layer where a game's name becomes a type.
//!
//! [`Arena`] holds a `dyn Table`, which is the [`Rules`] of some game with the type hidden. Each file
//! here adds one job to both.

mod agent;
mod board;
mod catalog;
mod compare;
mod comparison;
mod encode;
mod grade;
mod inspect;
mod matches;
mod memory;
mod openings;
mod positions_file;
mod records;
mod review;
mod rules;
mod spec;
mod speed;
mod study;
#[cfg(test)]
mod tests;
mod train;
mod training;
mod typed_board;
mod yardstick;

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use crate::error::Error;
use crate::game::Game;
use crate::job::{Job, MOST_THREADS, Progress};
use rules::Rules;

pub use agent::Agent;
pub use board::Board;
pub use comparison::ComparisonRow;
pub use grade::{Grade, Mistake};
pub use inspect::{Analysis, MoveScore, Solution};
pub(crate) use matches::MatchPlan;
pub(crate) use review::{Note, Review};
pub use train::Run;

// The plain data of other layers that the jobs take and give.
pub use crate::game::{Outcome, Side, Verdict};
pub(crate) use crate::games::{Picture, Piece, Style};
pub use crate::judge::{Against, Estimate, MatchResult, Odds, Seats};
pub(crate) use crate::learn::Length;
pub use crate::learn::Recipe;
pub use crate::model::Model;
pub(crate) use crate::store::Milestone;

/// Everything that can be done with one game: train, play, analyze, solve, grade and match.
///
/// It is cheap to clone, and the `with_` methods set how its jobs are run.
///
/// ```
/// use std::time::Duration;
///
/// let arena = afterstate::Arena::new("Connect4:5x4")?
///     .with_seed(7)
///     .with_threads(2)
///     .with_time_limit(Duration::from_secs(5));
/// assert_eq!(arena.game(), "connect4:5x4");
/// # Ok::<(), afterstate::Error>(())
/// ```
#[derive(Clone)]
pub struct Arena {
    table: Arc<dyn Table>,
    job: Job,
}

trait Table:
    agent::Agents
    + board::Boards
    + encode::Encodings
    + grade::Grades
    + inspect::Inspections
    + matches::Matches
    + review::Reviews
    + speed::Workloads
    + study::Studies
    + train::Lessons
    + Send
    + Sync
{
}

impl<G: Game> Table for Arc<Rules<G>> {}

impl Arena {
    /// A built-in game: `tictactoe`, `mnk:M,N,K`, `connect4`, `connect4:WxH` or `checkers`.
    pub fn new(game: &str) -> Result<Self, Error> {
        crate::net::check_simd_setting()?;
        catalog::open(game)
    }

    /// A game of your own. [`Game`] has an example.
    pub fn from_game(game: impl Game) -> Self {
        Rules::new(game).into()
    }

    /// The game's name.
    pub fn game(&self) -> String {
        self.table.name()
    }

    /// Fixes every random choice of the jobs. It is 0 at first. A run's seed is in its recipe.
    pub fn with_seed(mut self, seed: u64) -> Self {
        self.job.seed = seed;
        self
    }

    /// Uses this many threads, from 1 to 1,024, instead of one a core. No result depends on it.
    pub fn with_threads(mut self, threads: usize) -> Self {
        self.job.threads = threads.clamp(1, MOST_THREADS);
        self
    }

    /// Lets the solver take this long over one position, instead of a minute.
    pub fn with_time_limit(mut self, limit: Duration) -> Self {
        self.job.solver_time = limit;
        self
    }

    /// Ends jobs with [`ErrorKind::Interrupted`](crate::ErrorKind::Interrupted) once `stop` is set.
    /// A training saves first.
    pub fn with_stop(mut self, stop: Arc<AtomicBool>) -> Self {
        self.job.stop = stop;
        self
    }

    /// Tells `observer` how long jobs are going. It is called often, and from any thread.
    ///
    /// This stops a run halfway, and then finishes it:
    ///
    /// ```
    /// use std::sync::Arc;
    /// use std::sync::atomic::{AtomicBool, Ordering};
    ///
    /// use afterstate::{Arena, ErrorKind};
    ///
    /// # let folder = tempfile::tempdir()?;
    /// let stop = Arc::new(AtomicBool::new(false));
    /// let arena = Arena::new("tictactoe")?.with_stop(stop.clone()).with_progress(move |progress| {
    ///     let kind = if progress.is_warning { "warning" } else { "news" };
    ///     eprintln!("{kind}: {}", progress.message);
    ///     stop.store(progress.share > Some(0.5), Ordering::Relaxed);
    /// });
    /// let stopped = arena.train(&arena.recipe("classic")?, &folder).unwrap_err();
    /// assert_eq!(stopped.kind(), ErrorKind::Interrupted);
    ///
    /// assert_eq!(Arena::new("tictactoe")?.resume(&folder, None)?.games, 200_000);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn with_progress(mut self, observer: impl Fn(&Progress) + Send + Sync + 'static) -> Self {
        self.job.observer = Some(Arc::new(observer));
        self
    }
}

impl fmt::Debug for Arena {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Arena").field(&self.game()).finish()
    }
}

impl<G: Game> From<Rules<G>> for Arena {
    fn from(rules: Rules<G>) -> Self {
        Self { table: Arc::new(Arc::new(rules)), job: Job::default() }
    }
}

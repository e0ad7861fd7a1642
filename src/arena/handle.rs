//! The [`Arena`] itself, and how its jobs are run.

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use super::any_game::{AnyGame, AnyHistory};
use crate::error::Result;
use crate::game::Game;
use crate::job::{Job, Progress};
use crate::model::Model;
use crate::notation::Notation;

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
    pub(super) any: Arc<dyn AnyGame>,
    pub(super) typed: Arc<dyn Typed>,
    pub(super) default_recipe: Arc<[String]>,
    /// The rule that a user's game breaks. Every job fails with it.
    pub(super) soundness: Result<()>,
    pub(super) trained: Option<fn() -> Result<Model>>,
    /// Whether positions stand for something that this very arena keeps.
    pub(super) has_handles: bool,
    pub(super) job: Job,
}

impl Arena {
    /// The game's name.
    pub fn game(&self) -> String {
        self.any.name()
    }

    /// Whether the other is the same game, so that its boards and players can be used here.
    pub(super) fn plays(&self, other: &Arc<dyn AnyGame>) -> bool {
        let is_same_type = || (*self.any).type_id() == (**other).type_id();
        let has_same_name = || is_same_type() && self.game() == other.name();
        Arc::ptr_eq(&self.any, other) || !self.has_handles && has_same_name()
    }

    /// Fixes every random choice of the jobs. It is 0 at first. A run's seed is in its recipe.
    pub fn with_seed(mut self, seed: u64) -> Self {
        self.job.seed = seed;
        self
    }

    /// Uses this many threads, from 1 to 1,024, instead of one a core. No result depends on it.
    pub fn with_threads(mut self, threads: usize) -> Self {
        self.job.set_threads(threads);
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
        // Jobs that stop apart must not wait on each other's threads.
        self.job.set_threads(self.job.threads);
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

    pub(crate) fn with_heartbeat(mut self, beat: impl Fn() + Send + Sync + 'static) -> Self {
        self.job.heartbeat = Some(Arc::new(beat));
        self
    }
}

impl fmt::Debug for Arena {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Arena").field(&self.game()).finish()
    }
}

/// Reads a user's own text, which `--numbers` and `--columns-from` apply to. [`Arena::board`] and
/// `Board::play` ignore those options, since they also read what we wrote.
pub(super) trait Typed: Send + Sync {
    fn read(&self, text: &str) -> Result<AnyHistory>;
    fn play(&self, game: &mut AnyHistory, text: &str) -> Result<()>;
}

impl<G: Game> Typed for Notation<G> {
    fn read(&self, text: &str) -> Result<AnyHistory> {
        Ok(Box::new(self.read_typed(text)?))
    }

    fn play(&self, game: &mut AnyHistory, text: &str) -> Result<()> {
        let history = game.downcast_mut().expect("the arena checked that it is of this game");
        self.play_as(history, text, self.reading)
    }
}

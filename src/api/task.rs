//! What the requests share, and what one request works with.

use std::path::PathBuf;
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use serde::de::DeserializeOwned;

use super::limits;
use super::reply::{Refusal, Reply};
use crate::arena::Arena;
use crate::error::Result;
use crate::job::lock;

/// What the page is served with.
#[derive(Debug)]
pub struct Settings {
    /// The folder of the runs.
    pub runs: PathBuf,
    /// For requests that give none.
    pub seed: u64,
    /// For one position.
    pub solver_time: Duration,
    /// The game that the page opens with.
    pub game: Arena,
}

impl Settings {
    /// Those of `serve` with no options.
    pub fn usual(game: Arena) -> Self {
        Self { runs: "runs".into(), seed: 0, solver_time: limits::SOLVER_TIME, game }
    }

    /// A request can name a built-in game or the server's own, and never code to run.
    pub(super) fn arena(&self, game: &str) -> Result<Arena> {
        if self.game.is_own() && self.game.game() == game {
            Ok(self.game.clone())
        } else {
            Arena::new(game)
        }
    }
}

/// Whatever carries out long work: a server's threads, or a browser's workers.
pub trait Host {
    /// The searches in progress.
    fn searches(&self) -> usize;
    /// The runs that are being trained.
    fn training(&self) -> Vec<String>;
    /// Has [`Api::train`] called for a run.
    fn begin(&self, run: &str) -> Reply<()>;
    /// Ends a training, which may take a moment.
    fn stop(&self, run: &str);
}

/// What lasts from one request to the next.
#[derive(Debug)]
pub struct Api {
    pub(crate) settings: Settings,
    /// The one used last is last.
    arenas: Mutex<Vec<Arena>>,
    /// Held from counting the trainings until another has begun.
    pub(super) beginning: Mutex<()>,
}

impl Api {
    /// It keeps nothing yet.
    pub fn new(settings: Settings) -> Self {
        Self { settings, arenas: Mutex::default(), beginning: Mutex::default() }
    }

    /// Trains a run to its end, in an arena as `prepare` sets it up. The arena is the training's
    /// own, so that the game tree of its grade is freed with it.
    pub fn train(&self, run: &str, prepare: impl FnOnce(Arena) -> Arena) -> Result<()> {
        let folder = self.settings.runs.join(run);
        let game = Arena::game_of_run(&folder)?.unwrap_or_default();
        // Only a job that is observed looks for things to warn of.
        prepare(self.settings.arena(&game)?.with_progress(|_| ())).resume_unattended(&folder)
    }
}

/// One request's work.
pub(super) struct Task<'a> {
    pub api: &'a Api,
    pub host: &'a dyn Host,
    /// What stands for each `*` of the route.
    pub names: &'a [String],
    pub body: &'a [u8],
    pub stop: Arc<AtomicBool>,
}

impl Task<'_> {
    pub(super) fn asked<T: DeserializeOwned>(&self) -> Reply<T> {
        serde_json::from_slice(self.body).map_err(|cause| {
            Refusal::input(format!("the body is not the JSON that this route takes: {cause}"))
        })
    }

    /// The game's arena, with the solver's table of earlier requests if it is still kept.
    pub(super) fn arena(&self, game: &str) -> Result<Arena> {
        let (fresh, mut kept) = (self.api.settings.arena(game)?, lock(&self.api.arenas));
        let found = kept.iter().position(|arena| arena.game() == fresh.game());
        let arena = found.map_or(fresh, |index| kept.remove(index));
        if kept.len() == limits::KEPT_ARENAS {
            kept.remove(0);
        }
        kept.push(arena.clone());
        let Settings { seed, solver_time, .. } = self.api.settings;
        let arena = arena.with_threads(1).with_seed(seed).with_time_limit(solver_time);
        Ok(arena.with_stop(self.stop.clone()))
    }
}

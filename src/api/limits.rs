//! What one request, and all of them together, may ask for. docs/web.md lists the same figures.

use std::time::Duration;

pub(super) const JSON_BYTES: usize = 64 << 10;
pub(super) const FILE_BYTES: usize = 4 << 20;
pub(super) const RECORDS: usize = 10_000;
pub(super) const PLIES: usize = 2000;
pub(super) const NODES: u64 = 1_000_000;

pub(crate) const SOLVER_TIME: Duration = Duration::from_secs(5);
pub(super) const HUNT_TIME: Duration = Duration::from_secs(10);
/// Each keeps a solver's table.
pub(super) const KEPT_ARENAS: usize = 4;

pub(super) const TRAININGS: usize = 2;
pub(super) const TRAINING_GAMES: u64 = 10_000_000;
pub(super) const HIDDEN_UNITS: usize = 1024;
pub(super) const LISTED_RUNS: usize = 500;

//! Fixed amounts of work, for the benchmarks to time.

use std::path::Path;
use std::sync::{Arc, Mutex};

use super::handle::Arena;
use crate::error::{Error, Result};
use crate::job::{Job, lock};
use crate::learn::Recipe;
use crate::model::Model;
use crate::random::{Purpose, Random};
use crate::solve::tabulate_openings;
use crate::store::{check_writable, write_atomically};

impl Arena {
    /// Plays random games, and counts the first side's wins.
    pub(crate) fn run_playouts(&self, games: u64) -> u64 {
        self.any.run_playouts(games, &mut Random::new(self.job.seed, Purpose::Game, 0))
    }

    /// Scores every afterstate along random games until `count` are scored, and gives the mean score.
    pub(crate) fn run_evaluations(&self, model: &Model, count: u64) -> Result<f64> {
        let mut random = Random::new(self.job.seed, Purpose::Game, 0);
        self.any.run_evaluations(model, count, &mut random)
    }

    /// Trains on one thread. It gives the seconds that this
    /// took, and those of each task in each group that threads would share.
    pub(crate) fn run_training(&self, recipe: &Recipe) -> Result<(f64, Vec<Vec<f32>>)> {
        let times = Arc::<Mutex<_>>::default();
        let job = Job { task_times: Some(times.clone()), ..self.job.part() };
        let folder = tempfile::tempdir()
            .map_err(|cause| Error::io("create", Path::new("a folder"), cause))?;
        let seconds = Arena { job, ..self.clone() }.train(recipe, &folder)?.seconds;
        Ok((seconds, std::mem::take(&mut lock(&times))))
    }

    pub(crate) fn tabulate_openings(&self, plies: usize, file: &Path) -> Result<()> {
        check_writable(file)?;
        write_atomically(file, &tabulate_openings(plies, &self.job)?)
    }

    /// Does this many vector multiplications and additions, with nothing to wait for.
    pub(crate) fn run_arithmetic(operations: u64) -> f32 {
        crate::net::run_arithmetic(operations)
    }
}

//! A tournament in progress. Its schedule and its pairs of games come and go as JSON.

use std::path::PathBuf;

use afterstate::internal::{self, Entrant};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use crate::agent::Player;
use crate::arena::Arena;
use crate::exception;
use crate::host::{Host, Job};

/// Each player after its name, and before its identity.
type Field = Vec<(String, Player, Vec<u8>)>;

#[pyclass(module = "afterstate._native")]
pub struct Tournament {
    arena: afterstate::Arena,
    /// `None` once it is closed.
    open: Option<internal::Tournament>,
}

#[pymethods]
impl Tournament {
    #[new]
    fn new(
        py: Python,
        arena: &Arena,
        field: Field,
        plan: &str,
        folder: PathBuf,
        job: Job,
    ) -> PyResult<Self> {
        let open = job.run(py, &arena.arena, |host| {
            internal::Tournament::open(&host.arena, &entrants(field, host), plan, &folder)
        })?;
        Ok(Self { arena: arena.arena.clone(), open: Some(open) })
    }

    /// The schedule, the first pair that is not played yet, and the number of pairs.
    fn unplayed(&mut self) -> PyResult<(String, usize, usize)> {
        let open = self.open()?;
        Ok((open.schedule(), open.unplayed().start, open.unplayed().end))
    }

    /// It needs no folder, so any machine can do it.
    #[staticmethod]
    fn play_pairs(
        py: Python,
        arena: &Arena,
        field: Field,
        schedule: &str,
        pairs: (usize, usize),
        job: Job,
    ) -> PyResult<String> {
        job.run(py, &arena.arena, |host| {
            internal::play_pairs(&host.arena, &entrants(field, host), schedule, pairs.0..pairs.1)
        })
    }

    fn add(&mut self, py: Python, pairs: &str) -> PyResult<()> {
        let open = self.open()?;
        py.detach(|| open.add(pairs)).map_err(exception)
    }

    fn finish(&mut self, py: Python, field: Field, grades: bool, job: Job) -> PyResult<String> {
        let (arena, open) = (self.arena.clone(), self.open()?);
        let has_function = field.iter().any(|(_, player, _)| player.is_function());
        job.run_players(py, &arena, has_function, |host| {
            open.finish(&host.arena, &entrants(field, host), grades)
        })
    }

    /// Saves, and frees the folder. A traceback may keep this object for long.
    fn close(&mut self) -> PyResult<()> {
        self.open.take().map_or(Ok(()), |mut open| open.save()).map_err(exception)
    }
}

impl Tournament {
    fn open(&mut self) -> PyResult<&mut internal::Tournament> {
        self.open.as_mut().ok_or_else(|| PyValueError::new_err("the tournament is closed"))
    }
}

fn entrants(field: Field, host: &Host) -> Vec<Entrant> {
    let enter = |(name, player, identity): (String, Player, _)| {
        internal::entrant(player.hire(host), &name, identity)
    };
    field.into_iter().map(enter).collect()
}

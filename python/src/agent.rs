//! A player, as Python hands it to a job.

use std::sync::{Mutex, MutexGuard, PoisonError};

use afterstate::internal;
use pyo3::prelude::*;

use crate::host::Host;

#[pyclass(frozen, module = "afterstate._native")]
pub struct Agent {
    agent: Mutex<afterstate::Agent>,
    pub searches: bool,
}

/// One of our players, or the name and the function of a user's.
#[derive(FromPyObject)]
pub enum Player {
    Ours(Py<Agent>),
    Function(String, Py<PyAny>),
}

#[pymethods]
impl Agent {
    /// The same player, with none of the memory that it gains from now on.
    fn copy(&self, py: Python) -> Self {
        py.detach(|| self.lock().clone().into())
    }

    #[getter]
    fn asked(&self, py: Python) -> u64 {
        py.detach(|| *internal::asked(&mut self.lock()))
    }

    #[setter]
    fn set_asked(&self, py: Python, count: u64) {
        py.detach(|| *internal::asked(&mut self.lock()) = count);
    }
}

impl Agent {
    pub fn lock(&self) -> MutexGuard<'_, afterstate::Agent> {
        self.agent.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl From<afterstate::Agent> for Agent {
    fn from(agent: afterstate::Agent) -> Self {
        Self { searches: internal::searches(&agent), agent: Mutex::new(agent) }
    }
}

impl Player {
    pub fn is_function(&self) -> bool {
        matches!(self, Player::Function(..))
    }

    pub fn hire(self, host: &Host) -> afterstate::Agent {
        match self {
            Player::Ours(agent) => agent.get().lock().clone(),
            Player::Function(name, function) => host.agent(&name, function),
        }
    }
}

//! The `Rules` of `_rules.py`, and what becomes of an exception in them.

use std::sync::{Mutex, PoisonError};

use afterstate::{Error, Outcome, Side, internal};
use pyo3::exceptions::{PyException, PyValueError};
use pyo3::prelude::*;

use super::openspiel::OpenSpiel;

pub type Function = Py<PyAny>;
/// Who is to move, and how the game ended.
pub type Status = (Side, Option<Outcome>);

/// `_rules.py` says what each of these is.
#[derive(FromPyObject)]
pub struct Rules {
    pub name: String,
    pub feature_count: usize,
    pub symmetries: usize,
    pub occurrences_to_draw: Option<usize>,
    pub reversible_plies_to_draw: Option<usize>,
    pub has_plain_states: bool,
    pub start: Py<PyAny>,
    pub moves: Function,
    pub after: Function,
    pub mirror: Function,
    pub write_moves: Function,
    pub draw: Function,
    pub identity: Option<Function>,
    pub is_reversible: Option<Function>,
    pub write_position: Option<Function>,
    pub read_position: Option<Function>,
    pub grid: Option<Function>,
    status: Function,
    features: Option<Function>,
    openspiel: Option<OpenSpiel>,
    blame: Function,
}

/// The exception behind the last failure, and the traceback that the failure's message ends with.
static LAST_FAILURE: Mutex<Option<(PyErr, String)>> = Mutex::new(None);

impl Rules {
    /// Calls into Python about a position. An exception abandons the job.
    pub fn ask<T>(
        &self,
        state: &Py<PyAny>,
        question: impl for<'py> FnOnce(&Bound<'py, PyAny>) -> PyResult<T>,
    ) -> T {
        Python::attach(|py| self.answer(state.bind(py), question(state.bind(py))))
    }

    /// The same, for a call that has been made.
    #[inline]
    pub fn answer<T>(&self, state: &Bound<PyAny>, given: PyResult<T>) -> T {
        given.unwrap_or_else(|raised| {
            internal::abandon(self.failure(state.py(), raised, state.as_unbound()))
        })
    }

    fn failure(&self, py: Python, raised: PyErr, state: &Py<PyAny>) -> Error {
        let exception = raised.into_value(py);
        let told = self.blame.call1(py, (&exception, state)).and_then(|it| it.extract(py));
        let raised = PyErr::from_value(exception.into_bound(py).into_any());
        let (message, traceback) = told.unwrap_or_else(|_| (raised.to_string(), String::new()));
        let error = match raised.is_instance_of::<PyException>(py) {
            true => Error::new(format!("{message}{traceback}")),
            false => internal::interrupted(),
        };
        let last = LAST_FAILURE.lock().map(|mut last| last.replace((raised, traceback)));
        drop(last);
        error
    }

    /// A finished position need not say who is to move.
    pub fn status(&self, state: &Bound<PyAny>, mover: Side) -> PyResult<Status> {
        if let Some(game) = &self.openspiel
            && let Some(turn) = game.turn_if_open(state)?
        {
            return Ok((turn, None));
        }
        let (turn, result): (Option<u8>, Option<i8>) =
            self.status.bind(state.py()).call1((state,))?.extract()?;
        let outcome = result.map(|result| match result {
            0 => Outcome::Drawn,
            1.. => Outcome::Won(Side::First),
            _ => Outcome::Won(Side::Second),
        });
        Ok((turn.map_or(!mover, |turn| [Side::First, Side::Second][usize::from(turn)]), outcome))
    }

    /// The `words` start as zero.
    pub fn feature_bits(
        &self,
        state: &Bound<PyAny>,
        turn: Side,
        words: &mut [u64],
    ) -> PyResult<()> {
        if let Some(game) = &self.openspiel {
            return game.feature_bits(state, turn, words);
        }
        let count = self.feature_count;
        let features = self.features.as_ref().expect("any other game has them");
        for input in features.bind(state.py()).call1((state,))?.try_iter()? {
            match input?.extract::<i64>()? {
                input if (0..count as i64).contains(&input) => {
                    words[input as usize / 64] |= 1 << (input % 64);
                }
                input => Err(PyValueError::new_err(format!(
                    "`features` turns on input {input}, but `feature_count` is {count}, \
                     so they are 0 to {}",
                    count - 1
                )))?,
            }
        }
        Ok(())
    }
}

/// If the rules' exception led to this error: what to raise, with that exception as its cause.
pub fn with_cause(error: &Error) -> Option<PyErr> {
    let (cause, traceback) = LAST_FAILURE.lock().unwrap_or_else(PoisonError::into_inner).take()?;
    let message = error.to_string();
    Python::attach(|py| {
        if !cause.is_instance_of::<PyException>(py) {
            return (error.kind() == afterstate::ErrorKind::Interrupted).then_some(cause);
        }
        let failure = PyValueError::new_err(message.replace(&traceback, ""));
        failure.set_cause(py, Some(cause));
        message.contains(&traceback).then_some(failure)
    })
}

//! `afterstate._native`: the public Rust API as text, bytes and JSON. The Python files beside it
//! make the package that users see, and `_native.pyi` gives this module's types.

mod arena;
mod board;
mod episode;
mod grid;
mod host;
mod model;

use afterstate::{Error, ErrorKind};
use pyo3::exceptions::{PyOSError, PyValueError};
use pyo3::prelude::*;

fn exception(error: Error) -> PyErr {
    match error.kind() {
        ErrorKind::Io => PyOSError::new_err(error.to_string()),
        _ => PyValueError::new_err(error.to_string()),
    }
}

#[pymodule]
mod _native {
    use std::ffi::OsString;

    use pyo3::prelude::*;

    #[pymodule_export]
    use crate::{
        arena::{Agent, Arena},
        board::Board,
        episode::Episode,
        model::Model,
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    #[pyfunction]
    fn run_command(py: Python, arguments: Vec<OsString>) -> u8 {
        py.detach(|| afterstate::run_command(arguments))
    }

    #[pyfunction]
    fn game_of_recipe(name: &str) -> PyResult<Option<String>> {
        afterstate::Arena::game_of_recipe(name).map_err(crate::exception)
    }
}

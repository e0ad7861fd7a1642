//! Training, with whatever the user brings: a model to begin with, an opponent, or an evaluator.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use afterstate::Error;
use afterstate::internal::{self, Given, Trainable};
use pyo3::prelude::*;
use pyo3::types::PyByteArray;

use crate::agent::Player;
use crate::arena::{Arena, json};
use crate::host::{Errands, Host, Job};
use crate::model::Model;

#[derive(FromPyObject)]
pub enum Start {
    Named(String),
    Model(Py<Model>),
}

/// A player, and the model and the search that it is made of, if Python holds those.
#[derive(FromPyObject)]
pub struct Opponent(Player, Option<(Py<Model>, String)>);

/// The start, the opponent, and the evaluator with its name.
#[derive(FromPyObject)]
pub struct Brought(Option<Start>, Option<Opponent>, Option<(String, Py<PyAny>)>);

impl Brought {
    fn given(self, host: &Host) -> Result<Given, Error> {
        let (Self(start, opponent, evaluator), mut given) = (self, Given::default());
        match start {
            Some(Start::Named(name)) => given.set_start(internal::start_named(&host.arena, &name)?),
            Some(Start::Model(model)) => given.set_start(model.get().0.clone()),
            None => {}
        }
        match opponent {
            Some(Opponent(function @ Player::Function(..), _)) => {
                given.set_function_as_opponent(function.hire(host));
            }
            Some(Opponent(ours, Some((model, search)))) => {
                given.set_opponent(ours.hire(host), Some((model.get().0.clone(), &search)));
            }
            Some(Opponent(ours, None)) => {
                let agent = ours.hire(host);
                given.set_opponent(agent.clone(), internal::weights_of(&host.arena, agent.name())?);
            }
            None => {}
        }
        if let Some((name, adapter)) = evaluator {
            let (adapter, errands) = (Arc::new(adapter), host.errands.clone());
            given.set_evaluator(&name, Arc::new(Evaluator { adapter, errands }));
        }
        Ok(given)
    }
}

/// The `Evaluator` of `_evaluator.py`. Floats travel as bytes.
struct Evaluator {
    adapter: Arc<Py<PyAny>>,
    errands: Errands,
}

fn bytes(floats: &[f32]) -> Vec<u8> {
    floats.iter().flat_map(|float| float.to_ne_bytes()).collect()
}

impl Trainable for Evaluator {
    fn score(&self, boards: &[f32], width: usize) -> Result<Vec<f32>, Error> {
        let (adapter, boards) = (self.adapter.clone(), bytes(boards));
        self.errands.ask(move |py| {
            let scores =
                adapter.call_method1(py, "score", (PyByteArray::new(py, &boards), width))?;
            let scores = scores.extract::<&[u8]>(py)?.as_chunks().0;
            Ok(scores.iter().map(|&score| f32::from_ne_bytes(score)).collect())
        })
    }

    fn learn(&self, boards: &[f32], targets: &[f32], rate: f32) -> Result<(), Error> {
        let (adapter, boards, targets) = (self.adapter.clone(), bytes(boards), bytes(targets));
        self.errands.ask(move |py| {
            let lesson = (PyByteArray::new(py, &boards), PyByteArray::new(py, &targets), rate);
            adapter.call_method1(py, "learn", lesson).map(drop)
        })
    }
}

/// Gives the run, its folder, and a model that encodes boards as an evaluator was shown them.
#[pyfunction]
pub fn train(
    py: Python,
    arena: &Arena,
    recipe: (String, Vec<(String, String)>),
    brought: Brought,
    out: Option<PathBuf>,
    job: Job,
) -> PyResult<(String, PathBuf, Option<Model>)> {
    let ((recipe, settings), has_evaluator) = (recipe, brought.2.is_some());
    let mut folder = PathBuf::new();
    let work = |host: &Host| {
        let (arena, given) = (&host.arena, brought.given(host)?);
        let mut recipe = internal::recipe_with(arena, &recipe, &given)?;
        settings.iter().try_for_each(|(key, value)| recipe.set(key, value))?;
        let view = has_evaluator.then(|| internal::untrained(arena, &recipe)).transpose()?;
        let fresh = || internal::fresh_folder(Path::new("runs"), &arena.game());
        let run = internal::train(arena, &recipe, &given, &mut || {
            folder = out.clone().map_or_else(fresh, Ok)?;
            Ok(folder.clone())
        })?;
        Ok((json(run), view.map(Model)))
    };
    let done = match has_evaluator {
        true => job.run_here(py, &arena.arena, work),
        false => job.run(py, &arena.arena, work),
    };
    if let Err(raised) = &done
        && has_evaluator
        && folder.join("games.csv").exists()
    {
        // Python 3.10 has no notes.
        let note = format!("The record so far is in {}.", folder.display());
        let _ = raised.value(py).call_method1("add_note", (note,));
    }
    done.map(|(run, view)| (run, folder, view))
}

#[pyfunction]
pub fn train_from_toml(
    py: Python,
    arena: &Arena,
    recipe: &str,
    folder: PathBuf,
    job: Job,
) -> PyResult<()> {
    job.run(py, &arena.arena, |host| {
        host.arena.train(&host.arena.recipe_from_toml(recipe)?, folder).map(drop)
    })
}

#[pyfunction]
pub fn resume(
    py: Python,
    arena: &Arena,
    folder: PathBuf,
    games: Option<u64>,
    opponent: Option<Opponent>,
    job: Job,
) -> PyResult<String> {
    job.run(py, &arena.arena, |host| {
        let given = Brought(None, opponent, None).given(host)?;
        internal::resume(&host.arena, &folder, games, &given).map(json)
    })
}

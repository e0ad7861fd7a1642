//! The jobs of one game. Recipes come and go as TOML, and results as JSON.

use std::path::PathBuf;
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use afterstate::{Error, ErrorKind, Recipe};
use pyo3::prelude::*;
use pyo3::types::PyByteArray;
use serde::Serialize;

use crate::board::Board;
use crate::exception;
use crate::grid::Grid;
use crate::host::{Host, Job};
use crate::model::Model;

#[pyclass(frozen, module = "afterstate._native")]
pub struct Arena {
    pub arena: afterstate::Arena,
    pub grid: Grid,
}

#[pyclass(frozen, module = "afterstate._native")]
pub struct Agent(Mutex<afterstate::Agent>);

/// One of our players, or the name and the function of a user's.
#[derive(FromPyObject)]
enum Player {
    Ours(Py<Agent>),
    Function(String, Py<PyAny>),
}

/// Boards, or the cells of several one after another and the side to move in them all.
#[derive(FromPyObject)]
enum Batch<'py> {
    Boards(Vec<PyRef<'py, Board>>),
    Cells(Vec<u8>, Option<u8>),
}

#[pymethods]
impl Arena {
    #[new]
    fn new(game: &str) -> PyResult<Self> {
        let arena = afterstate::Arena::new(game).map_err(exception)?;
        Ok(Self { grid: Grid::of(&arena), arena })
    }

    #[getter]
    fn game(&self) -> String {
        self.arena.game()
    }

    #[getter]
    fn shape(&self) -> (usize, usize) {
        (self.grid.rows, self.grid.columns)
    }

    fn board(&self, position: &str) -> PyResult<Board> {
        self.arena.board(position).map(Board).map_err(exception)
    }

    fn board_of_cells(&self, py: Python, cells: &[u8], turn: Option<u8>) -> PyResult<Board> {
        py.detach(|| self.grid.board(&self.arena, cells, turn)).map(Board).map_err(exception)
    }

    fn trained(&self) -> PyResult<Model> {
        self.arena.trained().map(Model).map_err(exception)
    }

    fn agent(&self, name: &str) -> PyResult<Agent> {
        self.arena.agent(name).map(Agent::from).map_err(exception)
    }

    fn agent_from_model(&self, model: &Model, search: &str) -> PyResult<Agent> {
        self.arena.agent_from_model(&model.0, search).map(Agent::from).map_err(exception)
    }

    fn score<'py>(
        &self,
        py: Python<'py>,
        model: &Model,
        batch: Batch,
    ) -> PyResult<Bound<'py, PyByteArray>> {
        self.floats(py, batch, |boards| self.arena.score(&model.0, boards))
    }

    fn encode<'py>(
        &self,
        py: Python<'py>,
        model: &Model,
        batch: Batch,
    ) -> PyResult<Bound<'py, PyByteArray>> {
        self.floats(py, batch, |boards| self.arena.encode(&model.0, boards))
    }

    fn choose(&self, py: Python, player: Player, board: &Board, job: Job) -> PyResult<String> {
        match player {
            // Starting a thread would take longer than such a move.
            Player::Ours(agent) if !agent.get().searches(py) => {
                let arena = self.arena.clone().with_seed(job.seed());
                arena.choose(&mut agent.get().lock(), &board.0).map_err(exception)
            }
            Player::Ours(agent) => job
                .run(py, &self.arena, |host| host.arena.choose(&mut agent.get().lock(), &board.0)),
            function => job
                .run(py, &self.arena, |host| host.arena.choose(&mut function.hire(host), &board.0)),
        }
    }

    fn grade(
        &self,
        py: Python,
        player: Player,
        positions: Option<PathBuf>,
        job: Job,
    ) -> PyResult<String> {
        job.run(py, &self.arena, |host| match positions {
            Some(file) => host.arena.grade_positions(&player.hire(host), file).map(json),
            None => host.arena.grade(&player.hire(host)).map(json),
        })
    }

    fn play_match(
        &self,
        py: Python,
        players: (Player, Player),
        games: Option<usize>,
        job: Job,
    ) -> PyResult<String> {
        job.run(py, &self.arena, |host| {
            host.arena.play_match(&players.0.hire(host), &players.1.hire(host), games).map(json)
        })
    }

    fn recipe(&self, name: &str, settings: Vec<(String, String)>) -> PyResult<String> {
        let mut recipe = self.arena.recipe(name).map_err(exception)?;
        settings.iter().try_for_each(|(key, value)| recipe.set(key, value)).map_err(exception)?;
        Ok(recipe.to_string())
    }

    fn train(&self, py: Python, recipe: &str, folder: PathBuf, job: Job) -> PyResult<String> {
        let recipe = self.arena.recipe_from_toml(recipe).map_err(exception)?;
        job.run(py, &self.arena, |host| host.arena.train(&recipe, folder).map(json))
    }

    fn resume(
        &self,
        py: Python,
        folder: PathBuf,
        games: Option<u64>,
        job: Job,
    ) -> PyResult<String> {
        job.run(py, &self.arena, |host| host.arena.resume(folder, games).map(json))
    }

    fn compare(
        &self,
        py: Python,
        recipes: Vec<(String, String)>,
        seeds: usize,
        folder: PathBuf,
        job: Job,
    ) -> PyResult<String> {
        let recipes = self.read_recipes(recipes)?;
        job.run(py, &self.arena, |host| {
            Ok(json(host.arena.compare(&recipes, seeds, folder)?.rows()))
        })
    }

    /// Raises what `compare` would refuse. One that is stopped already checks, and trains nothing.
    fn check_comparison(
        &self,
        recipes: Vec<(String, String)>,
        seeds: usize,
        folder: PathBuf,
        job: Job,
    ) -> PyResult<()> {
        let stopped =
            self.arena.clone().with_seed(job.seed()).with_stop(Arc::new(AtomicBool::new(true)));
        match stopped.compare(&self.read_recipes(recipes)?, seeds, folder) {
            Err(error) if error.kind() != ErrorKind::Interrupted => Err(exception(error)),
            _ => Ok(()),
        }
    }
}

impl Arena {
    fn read_recipes(&self, recipes: Vec<(String, String)>) -> PyResult<Vec<(String, Recipe)>> {
        let read = |(name, text): (_, String)| Ok((name, self.arena.recipe_from_toml(&text)?));
        recipes.into_iter().map(read).collect::<Result<_, _>>().map_err(exception)
    }

    fn floats<'py>(
        &self,
        py: Python<'py>,
        batch: Batch,
        work: impl FnOnce(&[afterstate::Board]) -> Result<Vec<f32>, Error> + Send,
    ) -> PyResult<Bound<'py, PyByteArray>> {
        let floats = match batch {
            Batch::Boards(boards) => {
                let boards: Vec<_> = boards.iter().map(|board| board.0.clone()).collect();
                py.detach(|| work(&boards))
            }
            Batch::Cells(cells, turn) => py.detach(|| {
                let rows = cells.chunks(self.grid.cells());
                let boards = rows.map(|row| self.grid.board(&self.arena, row, turn));
                work(&boards.collect::<Result<Vec<_>, _>>()?)
            }),
        };
        let floats = floats.map_err(exception)?;
        Ok(PyByteArray::new(py, &Vec::from_iter(floats.into_iter().flat_map(f32::to_ne_bytes))))
    }
}

#[pymethods]
impl Agent {
    /// The same player, with none of the memory that it gains from now on.
    fn copy(&self) -> Self {
        self.lock().clone().into()
    }
}

impl Agent {
    fn lock(&self) -> MutexGuard<'_, afterstate::Agent> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Whether a move may take long enough to be interrupted.
    fn searches(&self, py: Python) -> bool {
        py.detach(|| !["easy", "random", "hard", "trained", "model"].contains(&self.lock().name()))
    }
}

impl From<afterstate::Agent> for Agent {
    fn from(agent: afterstate::Agent) -> Self {
        Self(Mutex::new(agent))
    }
}

impl Player {
    fn hire(self, host: &Host) -> afterstate::Agent {
        match self {
            Player::Ours(agent) => agent.get().lock().clone(),
            Player::Function(name, function) => host.agent(&name, function),
        }
    }
}

fn json(data: impl Serialize) -> String {
    serde_json::to_string(&data).expect("results are plain data")
}

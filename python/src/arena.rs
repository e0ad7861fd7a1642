//! The jobs of one game. Recipes come and go as TOML, and results as JSON.

use std::path::PathBuf;
use std::time::Duration;

use afterstate::{Error, Recipe, Side, internal};
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::{PyByteArray, PyTuple};
use serde::Serialize;

use crate::agent::{Agent, Player};
use crate::board::Board;
use crate::game::{OwnGame, Rules};
use crate::host::Job;
use crate::model::Model;
use crate::{exception, tried};

#[pyclass(frozen, weakref, module = "afterstate._native")]
pub struct Arena {
    pub arena: afterstate::Arena,
    /// Of `Board.array`, which needs it often.
    #[pyo3(get)]
    shape: Py<PyTuple>,
    /// A game's name. For a game of the user's it also knows how to open the game again.
    #[pyo3(get)]
    game: Py<PyAny>,
    /// For a game of the user's: the Python object that answers for it.
    #[pyo3(get)]
    pub rules: Option<Py<PyAny>>,
    pub own: Option<OwnGame>,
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
    fn new(py: Python, game: &str) -> PyResult<Self> {
        let arena = afterstate::Arena::new(game).map_err(exception)?;
        let shape = internal::shape(&arena).into_pyobject(py)?.unbind();
        Ok(Self { shape, game: arena.game().into_py_any(py)?, rules: None, own: None, arena })
    }

    #[staticmethod]
    fn of_rules(py: Python, rules: Py<PyAny>, game: Py<PyAny>) -> PyResult<Self> {
        let read: Rules = rules.extract(py)?;
        let shape = PyTuple::new(py, [read.feature_count])?.unbind();
        let (own, arena) = tried(|| OwnGame::open(read))?;
        Ok(Self { arena, shape, game, rules: Some(rules), own: Some(own) })
    }

    fn board(&self, position: &str) -> PyResult<Board> {
        tried(|| self.arena.board(position).map(Board))
    }

    fn board_of_state(&self, state: Py<PyAny>) -> PyResult<Board> {
        tried(|| self.own()?.board(&self.arena.start(), state).map(Board))
    }

    /// The position as a user's game holds it.
    fn state(&self, board: &Board) -> PyResult<Py<PyAny>> {
        tried(|| Ok(self.own()?.state(&board.0)))
    }

    /// What equal positions share.
    fn key(&self, board: &Board) -> PyResult<Vec<u8>> {
        tried(|| match &self.own {
            Some(own) => Ok(own.key(&board.0).to_le_bytes().into()),
            None => Ok(board.0.numbers()),
        })
    }

    fn board_of_cells(&self, py: Python, cells: &[u8], turn: Option<u8>) -> PyResult<Board> {
        py.detach(|| self.read_cells(cells, turn)).map(Board).map_err(exception)
    }

    fn trained(&self) -> PyResult<Model> {
        self.arena.trained().map(Model).map_err(exception)
    }

    fn agent(&self, name: &str, move_limit: f64) -> PyResult<Agent> {
        let limit = Duration::from_secs_f64(move_limit);
        internal::agent_or_program(&self.arena, name, limit).map(Agent::from).map_err(exception)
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
            Player::Ours(agent) if !agent.get().searches => {
                let arena = self.arena.clone().with_seed(job.seed());
                py.detach(|| tried(|| arena.choose(&mut agent.get().lock(), &board.0)))
            }
            Player::Ours(agent) => job
                .run(py, &self.arena, |host| host.arena.choose(&mut agent.get().lock(), &board.0)),
            function => job
                .run(py, &self.arena, |host| host.arena.choose(&mut function.hire(host), &board.0)),
        }
    }

    fn analyze(
        &self,
        py: Python,
        player: Player,
        board: &Board,
        picture: Option<PathBuf>,
        job: Job,
    ) -> PyResult<String> {
        job.run(py, &self.arena, |host| {
            let mut agent = player.hire(host);
            let analysis = host.arena.analyze(&mut agent, &board.0)?;
            if let Some(path) = picture {
                internal::save_picture(&analysis, &board.0, agent.name(), &path)?;
            }
            Ok(json(analysis))
        })
    }

    fn solve(
        &self,
        py: Python,
        boards: Vec<PyRef<Board>>,
        time_limit: f64,
        job: Job,
    ) -> PyResult<String> {
        let boards = Vec::from_iter(boards.iter().map(|board| board.0.clone()));
        let arena = self.arena.clone().with_time_limit(Duration::from_secs_f64(time_limit));
        job.run(py, &arena, |host| internal::solve_all(&host.arena, &boards).map(json))
    }

    fn grade(
        &self,
        py: Python,
        player: Player,
        positions: Option<PathBuf>,
        keep_going: bool,
        hunt: f64,
        job: Job,
    ) -> PyResult<String> {
        let hunt = Duration::try_from_secs_f64(hunt).unwrap_or(Duration::MAX);
        job.run_players(py, &self.arena, player.is_function(), |host| {
            internal::grade(&host.arena, &player.hire(host), positions.as_deref(), keep_going, hunt)
                .map(json)
        })
    }

    fn play_match(
        &self,
        py: Python,
        players: (Player, Player),
        plan: &str,
        job: Job,
    ) -> PyResult<String> {
        job.run_players(
            py,
            &self.arena,
            players.0.is_function() || players.1.is_function(),
            |host| {
                let players = [&players.0.hire(host), &players.1.hire(host)];
                internal::play_match(&host.arena, players, plan).map(json)
            },
        )
    }

    fn recipe(&self, name: &str, settings: Vec<(String, String)>) -> PyResult<String> {
        let mut recipe = self.arena.recipe(name).map_err(exception)?;
        settings.iter().try_for_each(|(key, value)| recipe.set(key, value)).map_err(exception)?;
        Ok(recipe.to_string())
    }

    fn compare(
        &self,
        py: Python,
        recipes: Vec<(String, String)>,
        sweep: Vec<(String, Vec<String>)>,
        seeds: usize,
        folder: PathBuf,
        job: Job,
    ) -> PyResult<String> {
        let recipes = self.read_recipes(recipes)?;
        job.run(py, &self.arena, |host| {
            internal::compare(&host.arena, &recipes, sweep, seeds, &folder).map(json)
        })
    }

    /// The recipe and the folder of each run that `compare` would have to train or finish.
    fn unfinished_runs(
        &self,
        recipes: Vec<(String, String)>,
        sweep: Vec<(String, Vec<String>)>,
        seeds: usize,
        folder: PathBuf,
        job: Job,
    ) -> PyResult<Vec<(String, PathBuf)>> {
        let (arena, recipes) =
            (self.arena.clone().with_seed(job.seed()), self.read_recipes(recipes)?);
        let runs = internal::unfinished_runs(&arena, &recipes, sweep, seeds, &folder)
            .map_err(exception)?;
        Ok(runs.into_iter().map(|(recipe, path)| (recipe.to_string(), path)).collect())
    }
}

impl Arena {
    fn own(&self) -> Result<&OwnGame, Error> {
        let built_in = || Error::new("only a game of your own has a `state`; use `array`");
        self.own.as_ref().ok_or_else(built_in)
    }

    fn read_cells(&self, cells: &[u8], turn: Option<u8>) -> Result<afterstate::Board, Error> {
        let turn = turn.map(|turn| if turn == 0 { Side::First } else { Side::Second });
        let board = internal::board_of_numbers(&self.arena, cells, turn);
        board.map_err(|error| Error::new(format!("{cells:?}: {error}")))
    }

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
                py.detach(|| internal::caught(|| work(&boards)))
            }
            Batch::Cells(cells, turn) => py.detach(|| {
                let (rows, columns) = internal::shape(&self.arena);
                let boards = cells.chunks(rows * columns).map(|one| self.read_cells(one, turn));
                work(&boards.collect::<Result<Vec<_>, _>>()?)
            }),
        };
        let floats = floats.map_err(exception)?;
        Ok(PyByteArray::new(py, &Vec::from_iter(floats.into_iter().flat_map(f32::to_ne_bytes))))
    }
}

pub fn json(data: impl Serialize) -> String {
    serde_json::to_string(&data).expect("results are plain data")
}

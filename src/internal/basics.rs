//! For recipes, comparisons, players and boards in Python.

use std::path::{Path, PathBuf};

use crate::arena::{Agent, Arena, Board, ComparisonRow, Model, Recipe, Run};
use crate::error::Error;

/// The game that a recipe file or a run folder names, if it names one.
pub fn game_of_recipe(name: &str) -> Result<Option<String>, Error> {
    Arena::game_of_recipe(name)
}

/// The model of a player that is one on disk, and what follows its `@`.
pub fn model_of_player(name: &str) -> Result<Option<(Model, &str)>, Error> {
    Arena::model_of(name)
}

/// Makes a new, empty folder for a run inside `parent`.
pub fn fresh_folder(parent: &Path, name: &str) -> Result<PathBuf, Error> {
    Arena::fresh_folder(parent, name)
}

/// A model that has learnt nothing, and encodes boards as an ONNX file's metadata says.
pub fn model_of_manual(json: &str) -> Result<Model, Error> {
    Model::from_manual(json)
}

/// [`Arena::compare`], with every combination of the values that `sweep` gives for each key.
pub fn compare(
    arena: &Arena,
    recipes: &[(String, Recipe)],
    sweep: Vec<(String, Vec<String>)>,
    seeds: usize,
    folder: &Path,
) -> Result<Vec<ComparisonRow>, Error> {
    arena.compare_swept(recipes, &sweep, seeds, folder)
}

/// The recipe and the folder of each run that [`compare`] would have to train or finish.
pub fn unfinished_runs(
    arena: &Arena,
    recipes: &[(String, Recipe)],
    sweep: Vec<(String, Vec<String>)>,
    seeds: usize,
    folder: &Path,
) -> Result<Vec<(Recipe, PathBuf)>, Error> {
    let mut plan = arena.plan_comparison(&Arena::variants(recipes, &sweep)?, seeds, folder)?;
    plan.retain(|(_, path)| Run::load(path).is_none());
    Ok(plan)
}

/// Whether a move may take long enough to be worth interrupting.
pub fn searches(agent: &Agent) -> bool {
    agent.searches
}

/// How many moves it has been asked for. With the seed, that fixes its next random choice.
pub fn asked(agent: &mut Agent) -> &mut u64 {
    agent.asked()
}

/// The rows and the columns of [`Board::numbers`].
pub fn shape(arena: &Arena) -> (usize, usize) {
    arena.start().picture().map_or((0, 0), |grid| (grid.rows, grid.columns))
}

/// A position as text, where a board has these `numbers` for empty, X and O.
pub fn board_of_text(game: &str, text: &str, numbers: [i8; 3]) -> Result<Board, Error> {
    Arena::reading(game, Some(numbers), false)?.typed_board(text)
}

/// For each legal move, the cells that it touches; it lands on the last.
pub fn paths(board: &Board) -> Vec<Vec<usize>> {
    board.paths()
}

/// Has `beat` called whenever a job checks whether it should stop.
pub fn with_heartbeat(arena: Arena, beat: impl Fn() + Send + Sync + 'static) -> Arena {
    arena.with_heartbeat(beat)
}

/// Whether the game's rules run in an interpreter.
pub fn is_interpreted(arena: &Arena) -> bool {
    arena.is_slow()
}

//! Training with a user's model, opponent or evaluator.

use std::path::{Path, PathBuf};

use crate::arena::{Arena, Length, Model, Recipe, Run};
pub use crate::arena::{Given, Trainable};
use crate::error::Error;

/// The model that a run may begin with: `trained`, a run folder or a model file.
pub fn start_named(arena: &Arena, player: &str) -> Result<Model, Error> {
    arena.start_named(player)
}

/// The model of a player that is one, and what follows its `@`.
pub fn weights_of<'a>(arena: &Arena, player: &'a str) -> Result<Option<(Model, &'a str)>, Error> {
    arena.weights_of(player)
}

/// [`Arena::recipe`], for a run with what is `given`.
pub fn recipe_with(arena: &Arena, name: &str, given: &Given) -> Result<Recipe, Error> {
    arena.recipe_with(name, given)
}

/// A model that has learnt nothing, and encodes boards as the recipe's evaluator is shown them.
pub fn untrained(arena: &Arena, recipe: &Recipe) -> Result<Model, Error> {
    arena.untrained(recipe)
}

/// [`Arena::train`] with what is `given`. `folder` is asked for only once the run is sure to begin.
pub fn train(
    arena: &Arena,
    recipe: &Recipe,
    given: &Given,
    folder: &mut dyn FnMut() -> Result<PathBuf, Error>,
) -> Result<Run, Error> {
    arena.train_with(recipe, given, folder)
}

/// [`Arena::resume`] with the opponent that is `given`.
pub fn resume(
    arena: &Arena,
    folder: &Path,
    games: Option<u64>,
    given: &Given,
) -> Result<Run, Error> {
    arena.resume_with(folder, games.map(Length::Games), given)
}

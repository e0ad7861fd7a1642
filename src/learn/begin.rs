//! From a recipe to the learner that it names.

use std::sync::Arc;

use super::batched::Batched;
use super::classic::{Classic, GuestApproximator, NetworkApproximator};
use super::learner::Learner;
use super::pairing::Rivals;
use super::recipe::{Kept, Method, Recipe};
use crate::error::Result;
use crate::game::Game;
use crate::net::{Network, Shape, Trainer};
use crate::players::{Guest, Maker, Roster};
use crate::random::{Purpose, Random};

/// A learner that has played no game. It can play only if it is given the `opponent` that the recipe
/// names. A `guest` learns in the network's place.
pub(crate) fn begin<G: Game>(
    game: Arc<G>,
    roster: &Roster<G>,
    recipe: &Recipe,
    opponent: Option<Maker<G>>,
    guest: Option<Guest>,
) -> Result<Box<dyn Learner>> {
    if let Some(Kept { model, .. }) = &recipe.yours.start {
        model.check_fits(&*game)?;
    }
    let (shape, recipe) = (recipe.shape(&*game)?, recipe.clone());
    let Roster { hard, blind_selector, .. } = *roster;
    let rivals = move |recipe: &Recipe| Rivals::new(hard, opponent.as_ref(), recipe);
    Ok(match (guest, recipe.learner) {
        // Only Python brings a guest, so no other build need compile its learner.
        (Some(guest), _) if cfg!(feature = "python") => {
            let evaluator = GuestApproximator::new(guest, recipe.symmetry);
            Box::new(Classic::new(game, rivals(&recipe), recipe, evaluator))
        }
        (_, Method::Online) => {
            let evaluator = NetworkApproximator::new(&recipe, trainer(&recipe, shape));
            Box::new(Classic::new(game, rivals(&recipe), recipe, evaluator))
        }
        (_, Method::Batched) => {
            Box::new(Batched::new(game, rivals, trainer(&recipe, shape), recipe, blind_selector)?)
        }
    })
}

fn trainer(recipe: &Recipe, shape: Shape) -> Trainer {
    let mut random = Random::new(recipe.seed, Purpose::Weights, 0);
    let network = match &recipe.yours.start {
        Some(Kept { model, .. }) => model.frozen.network().clone(),
        None => Network::random(shape, recipe.weight_sigma, &mut random),
    };
    Trainer::new(network, recipe.optimiser, recipe.momentum as f32, recipe.dropout as f32)
}

//! A training as a request asks for it: a built-in recipe, and the few settings that it may change.

use serde::Deserialize;
use serde_json::{Map, Value};

use super::limits;
use super::reply::{Refusal, Reply};
use crate::arena::{Arena, Recipe};
use crate::error::quote;
use crate::notation::{read_count, tidy};
use crate::phrases::grouped;

pub(super) const RECIPES: [&str; 3] = ["default", "quick", "classic"];
/// The settings that a request may change. The others can make one step take minutes.
const SETTINGS: [&str; 8] =
    ["games", "seed", "layers", "learning_rate", "exploration", "easy", "hard", "self_play"];

/// The changeable settings of a recipe, as a recipe file writes them. One that runs by the clock
/// has no `games`.
pub(super) fn settings(recipe: &Recipe) -> Map<String, Value> {
    let all = recipe.settings().into_iter();
    let applies = |key| SETTINGS.contains(&key) && (key != "games" || recipe.time.is_none());
    object(all.filter(|it| applies(it.0)).map(|(key, value, _)| (key, value)))
}

/// `collect` would compile a sort for each caller.
pub(super) fn object(texts: impl Iterator<Item = (&'static str, String)>) -> Map<String, Value> {
    let mut object = Map::new();
    object.extend(texts.map(|(key, text)| (key.into(), text.into())));
    object
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct TrainingRequest {
    pub game: String,
    recipe: Option<String>,
    #[serde(default)]
    settings: Map<String, Value>,
}

impl TrainingRequest {
    pub(super) fn recipe(&self, arena: &Arena, seed: u64) -> Reply<Recipe> {
        let among = |text: &str, choices: &[&'static str], what: &str| {
            choices.iter().copied().find(|choice| *choice == text).ok_or_else(|| {
                let (text, choices) = (quote(text), choices.join(", "));
                Refusal::input(format!("{text} is not a {what} of the page: choose {choices}"))
            })
        };
        let name = among(self.recipe.as_deref().unwrap_or("default"), &RECIPES, "recipe")?;
        let mut recipe = Recipe { seed, ..arena.recipe(name)? };
        for (key, value) in &self.settings {
            let text = value.as_str().map_or_else(|| value.to_string(), String::from);
            let set = recipe.set(among(key, &SETTINGS, "setting")?, &text);
            let (asked, most, what) = match key.as_str() {
                "games" => (read_count(&tidy(&text)?)?, limits::TRAINING_GAMES, "games"),
                "layers" => {
                    set.clone()?;
                    let units = recipe.layers.iter().fold(0, |sum, &n| n.saturating_add(sum));
                    let units = if recipe.layers.contains(&0) { 0 } else { units };
                    (units as u64, limits::HIDDEN_UNITS as u64, "hidden units")
                }
                _ => (set.map(|()| 1)?, 1, ""),
            };
            if asked == 0 {
                return Err(Refusal::input(format!(
                    "the page trains with 1 to {} {what}",
                    grouped(most)
                )));
            }
            if asked > most {
                return Err(Refusal::limit(format!(
                    "the page trains with {} {what} at most; use `afterstate train` for more",
                    grouped(most)
                )));
            }
        }
        arena.check_recipe(&recipe)?;
        Ok(recipe)
    }
}

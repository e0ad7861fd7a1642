//! A sweep: each recipe with every combination of the values of some settings.

use serde_json::Value;

use crate::error::{Result, quote, refuse};
use crate::learn::Recipe;
use crate::notation::tidy;

const MOST_RECIPES: usize = 64;

pub(super) struct Sweep(Vec<Setting>);

struct Setting {
    key: String,
    /// The key and the values as they were typed, which name the rows and their folders.
    typed: String,
    values: Vec<String>,
}

/// A setting's key as a recipe spells it. Python writes `lambda_`.
pub(super) fn plain_key(typed: &str) -> Result<String> {
    Ok(tidy(typed)?.to_lowercase().replace('-', "_").trim_end_matches('_').into())
}

impl Sweep {
    /// From each setting's key and values.
    pub(super) fn new(settings: &[(String, Vec<String>)]) -> Result<Self> {
        let mut sweep = Self(Vec::new());
        for (typed, values) in settings {
            let key = plain_key(typed)?;
            match &key[..] {
                "seed" => refuse!("`seed` cannot be swept; say how many `seeds` each recipe gets"),
                "game" => refuse!("`game` cannot be swept; make a comparison for each game"),
                _ if sweep.has(&key) => {
                    refuse!("{} is swept twice; give all its values at once", quote(&key))
                }
                _ => sweep.0.push(Setting { key, typed: typed.clone(), values: values.clone() }),
            }
        }
        if sweep.has("games") && sweep.has("time") {
            refuse!("a run is as long as its `games` or its `time`; sweep only one of them");
        }
        Ok(sweep)
    }

    fn keys(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(|setting| &setting.key[..])
    }

    fn has(&self, key: &str) -> bool {
        self.keys().any(|own| own == key)
    }

    /// Each recipe with each combination, under a name such as `quick exploration=0.5`. The last
    /// setting changes fastest.
    pub(super) fn variants(&self, recipes: &[(String, Recipe)]) -> Result<Vec<(String, Recipe)>> {
        let sizes = self.0.iter().map(|setting| setting.values.len());
        if !(1..=MOST_RECIPES).contains(&sizes.fold(recipes.len(), usize::saturating_mul)) {
            let each = if self.0.is_empty() { "" } else { "; each combination of a sweep is one" };
            refuse!("a comparison has 1 to {MOST_RECIPES} recipes{each}");
        }
        let mut variants = recipes.to_vec();
        for Setting { key, typed, values } in &self.0 {
            if let Some(nth) = (1..values.len()).find(|&nth| values[..nth].contains(&values[nth])) {
                refuse!("the sweep of {} has {} twice", quote(key), quote(&values[nth]));
            }
            for (name, recipe) in std::mem::take(&mut variants) {
                for value in values {
                    let mut recipe = recipe.clone();
                    recipe.set(key, value)?;
                    variants.push((format!("{name} {typed}={value}"), recipe));
                }
            }
        }
        Ok(variants)
    }

    /// What a recipe holds for each swept key.
    pub(super) fn settings_of(&self, recipe: &Recipe) -> Vec<(String, Value)> {
        let all = recipe.settings();
        let value = |key: &str| {
            let (_, toml, _) = all.iter().find(|(own, ..)| *own == key)?;
            // Numbers, strings and lists are written alike in TOML and JSON.
            Some((
                key.into(),
                serde_json::from_slice(toml.as_bytes()).unwrap_or_else(|_| toml[..].into()),
            ))
        };
        self.keys().filter_map(value).collect()
    }
}

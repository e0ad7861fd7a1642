//! `compare`: recipes times seeds, and what can be concluded from them.

use std::path::Path;

use serde::Serialize;

use super::{Arena, Run};
use crate::error::{Error, Result, quote, refuse};
use crate::judge::Estimate;
use crate::learn::Recipe;
use crate::store::{
    Point, RunFolder, claim_folder, comparison_svg, csv_field, save_picture, write_atomically,
};

const MOST_SEEDS: usize = 10_000;
const MOST_RECIPES: usize = 64;

/// Several recipes, each trained from several seeds.
#[derive(Clone, Debug)]
pub struct Comparison {
    recipes: Vec<(String, Vec<Run>)>,
}

/// One recipe of a [`Comparison`]. Each estimate is over its runs.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct ComparisonRow {
    /// The recipe's name.
    pub recipe: String,
    /// How many runs it had.
    pub runs: usize,
    /// The final model's exact odds of a win in the classic mix. Where the game cannot be walked,
    /// the share of the last interval's training games that it won.
    pub wins: Option<Estimate>,
    /// The same for losses.
    pub losses: Option<Estimate>,
    /// The mistakes in the final grade.
    pub mistakes: Option<Estimate>,
    /// The final score against the baseline that the runs tracked.
    pub score: Option<Estimate>,
    /// How many runs were proved unbeatable.
    pub unbeatable: usize,
    /// Whether the game is small enough for such a proof.
    #[serde(skip)]
    pub(crate) is_provable: bool,
    /// For those runs: the games after which every point of the curve was unbeatable.
    pub games_until_unbeatable: Option<Estimate>,
    /// The time that a run took.
    pub seconds: Option<Estimate>,
}

impl Arena {
    /// Trains each named recipe from `seeds` seeds, counted from the arena's, a run to a thread.
    /// Given the same folder again, it keeps the finished runs and resumes the others.
    pub fn compare(
        &self,
        recipes: &[(String, Recipe)],
        seeds: usize,
        folder: impl AsRef<Path>,
    ) -> Result<Comparison, Error> {
        let folder = folder.as_ref();
        self.check_comparison(recipes, seeds)?;
        let _lock = claim_folder(folder)?;
        let plan = |index: usize| {
            let ((name, recipe), seed) = (
                &recipes[index % recipes.len()],
                self.job.seed.wrapping_add((index / recipes.len()) as u64),
            );
            (
                Recipe { seed, ..recipe.clone() },
                folder.join(folder_name(name)).join(format!("seed-{seed}")),
            )
        };
        for (recipe, path) in
            (0..recipes.len() * seeds).map(plan).filter(|(_, path)| RunFolder::holds_run(path))
        {
            if let Some(key) = recipe.differences(&self.recipe_of_run(&path)?).next() {
                refuse!(
                    "{} holds a run with another `{key}`; choose another folder",
                    path.display()
                );
            }
        }

        // The runs that look longest go first, so that no thread is left alone with one at the end.
        let mut order = Vec::from_iter(0..recipes.len() * seeds);
        order.sort_by_key(|index| std::cmp::Reverse(recipes[index % recipes.len()].1.rough_cost()));
        let alone = Arena { job: self.job.part(), ..self.clone() };
        let runs = self.job.map_counting(
            "runs",
            order.len(),
            || (),
            |(), nth| {
                let (recipe, path) = plan(order[nth]);
                match Run::load(&path) {
                    Some(run) => Ok(run),
                    None if RunFolder::holds_run(&path) => alone.resume(&path, None),
                    None => alone.train(&recipe, &path),
                }
            },
        )?;
        let runs_of = |recipe| {
            let own = order.iter().zip(&runs).filter(|(index, _)| *index % recipes.len() == recipe);
            own.map(|(_, run)| run.clone()).collect()
        };
        let comparison = Comparison::new(
            recipes
                .iter()
                .enumerate()
                .map(|(index, (name, _))| (name.clone(), runs_of(index)))
                .collect(),
        );
        comparison.save(folder)?;
        Ok(comparison)
    }

    /// Fails now if the comparison is sure to be refused.
    pub(crate) fn check_comparison(
        &self,
        recipes: &[(String, Recipe)],
        seeds: usize,
    ) -> Result<()> {
        if !(1..=MOST_SEEDS).contains(&seeds) || !(1..=MOST_RECIPES).contains(&recipes.len()) {
            refuse!("a comparison has 1 to {MOST_RECIPES} recipes and 1 to {MOST_SEEDS} seeds");
        }
        for (index, (name, recipe)) in recipes.iter().enumerate() {
            self.check_recipe(recipe).map_err(|error| error.at(quote(name)))?;
            if let Some((other, _)) =
                recipes[..index].iter().find(|(other, _)| folder_name(other) == folder_name(name))
            {
                refuse!(
                    "{} and {} would share a folder; give them different names",
                    quote(other),
                    quote(name)
                );
            }
        }
        Ok(())
    }
}

/// A name that is safe on every file system.
fn folder_name(recipe: &str) -> String {
    let name = recipe.strip_suffix(".toml").unwrap_or(recipe).to_lowercase();
    let safe: Vec<_> =
        name.chars().map(|c| if c.is_alphanumeric() || c == '_' { c } else { '-' }).collect();
    // The end of a path is what tells it from its neighbours.
    let name: String = safe[safe.len().saturating_sub(60)..].iter().collect();
    if name.trim_matches('-').is_empty() { "recipe".into() } else { name.trim_matches('-').into() }
}

impl Comparison {
    /// Gathers runs that were trained elsewhere, under the names of their recipes.
    pub fn new(recipes: Vec<(String, Vec<Run>)>) -> Self {
        Self { recipes }
    }

    /// A row for each recipe.
    pub fn rows(&self) -> Vec<ComparisonRow> {
        let row = |(name, runs): &(String, Vec<Run>)| {
            let estimate = |index: usize| {
                Estimate::of(&Vec::from_iter(runs.iter().filter_map(|run| measures(run)[index])))
            };
            let [wins, losses, mistakes, score, games_until_unbeatable, seconds] =
                std::array::from_fn(estimate);
            let unbeatable = runs.iter().filter(|run| run.grade.unbeatable == Some(true)).count();
            ComparisonRow {
                recipe: name.clone(),
                runs: runs.len(),
                wins,
                losses,
                mistakes,
                score,
                unbeatable,
                is_provable: runs.iter().any(|run| run.grade.unbeatable.is_some()),
                games_until_unbeatable,
                seconds,
            }
        };
        self.recipes.iter().map(row).collect()
    }

    /// Writes `compare.csv` (the table), `runs.csv` (a row a run), `compare.svg` and `compare.png`
    /// into a folder that exists.
    pub fn save(&self, folder: impl AsRef<Path>) -> Result<(), Error> {
        let (folder, number) =
            (folder.as_ref(), |x: Option<f64>| x.map_or(String::new(), |x| x.to_string()));
        let mut table = format!(
            "recipe,runs,unbeatable,{}\n",
            MEASURES.map(|name| format!("{name},{name}_low,{name}_high")).join(",")
        );
        for row in self.rows() {
            let cells = [
                row.wins,
                row.losses,
                row.mistakes,
                row.score,
                row.games_until_unbeatable,
                row.seconds,
            ]
            .map(|estimate| {
                let bound =
                    |side: usize| estimate.and_then(|estimate| Some(estimate.interval?[side]));
                [estimate.map(|estimate| estimate.mean), bound(0), bound(1)].map(number).join(",")
            });
            table += &format!(
                "{},{},{},{}\n",
                csv_field(&row.recipe),
                row.runs,
                row.unbeatable,
                cells.join(",")
            );
        }
        write_atomically(&folder.join("compare.csv"), table.as_bytes())?;

        let mut each = format!("recipe,seed,unbeatable,{}\n", MEASURES.join(","));
        for (name, run) in
            self.recipes.iter().flat_map(|(name, runs)| runs.iter().map(move |run| (name, run)))
        {
            let unbeatable = number(run.grade.unbeatable.map(f64::from));
            each += &format!(
                "{},{},{unbeatable},{}\n",
                csv_field(name),
                run.seed,
                measures(run).map(number).join(",")
            );
        }
        write_atomically(&folder.join("runs.csv"), each.as_bytes())?;

        let curves: Vec<_> = self
            .recipes
            .iter()
            .map(|(name, runs)| (&name[..], runs.iter().map(|run| &run.curve[..]).collect()))
            .collect();
        let (game, seeds) = self
            .recipes
            .iter()
            .find_map(|(_, runs)| Some((&runs.first()?.game[..], runs.len())))
            .unwrap_or_default();
        let svg = comparison_svg(
            &format!("Recipes compared on {game}"),
            &match seeds {
                1 => "One seed, so there is no interval".into(),
                _ => format!("The mean of {seeds} seeds, with its 95% interval as a band"),
            },
            &curves,
        );
        ["compare.svg", "compare.png"]
            .iter()
            .try_for_each(|name| save_picture(&folder.join(name), &svg))
    }
}

const MEASURES: [&str; 6] =
    ["wins", "losses", "mistakes", "score", "games_until_unbeatable", "seconds"];

fn measures(run: &Run) -> [Option<f64>; 6] {
    let last = run.curve.last();
    let exact =
        run.grade.against.map(|against| against.mix()).map(|odds| [odds.win, odds.draw, odds.loss]);
    let shares = exact.or(last.and_then(Point::shares));
    let unbeatable_since =
        run.curve.iter().rev().take_while(|point| point.skill.unbeatable == Some(true)).last();
    [
        shares.map(|shares| shares[0]),
        shares.map(|shares| shares[2]),
        run.grade.mistakes.map(|mistakes| mistakes as f64),
        last.and_then(|point| Some(point.skill.score.as_ref()?.0)),
        unbeatable_since.map(|point| point.games as f64),
        Some(run.seconds),
    ]
}

use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::Args;
use serde_json::json;

use super::context::{Context, count_up_to, with_remedy};
use super::grade;
use super::layout::shell_word;
use crate::arena::{Arena, Length, Recipe, Run};
use crate::error::{Result, quote, refuse};
use crate::notation::{plain_signs, read_duration};
use crate::phrases::counted;

/// Learn a game from play, then record, chart and grade the result
#[derive(Args)]
#[command(after_help = "Examples:
  afterstate train --recipe classic --seed 1
  afterstate train --game connect4 --time 2m --out runs/c4
  afterstate train --from runs/c4 --opponent mcts --games 10000
  afterstate train --resume runs/c4")]
pub(super) struct Train {
    /// default, classic, quick, a recipe file or a run folder
    #[arg(long, default_value = "default")]
    recipe: String,
    #[command(flatten)]
    changes: Changes,
    /// Begin with the weights of this model: trained, a run folder or a model file
    #[arg(long, value_name = "PLAYER")]
    from: Option<String>,
    /// Play every game against this player, a program too [default: the recipe's opponents]
    #[arg(long, value_name = "PLAYER")]
    opponent: Option<String>,
    /// The run folder [default: a new one under runs/]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Finish this run, or extend it to --games or --time in all
    #[arg(long, value_name = "DIR", conflicts_with_all = ["recipe", "set", "out", "from"])]
    resume: Option<PathBuf>,
}

/// Changes to a recipe.
#[derive(Args)]
pub(super) struct Changes {
    /// How many games to play
    #[arg(long, value_name = "N", value_parser = count_up_to(Recipe::MOST_GAMES))]
    games: Option<u64>,
    /// How long to play instead, such as 30s or 10m
    #[arg(long, value_name = "T", value_parser = read_duration, conflicts_with = "games")]
    time: Option<Duration>,
    /// Change a setting of the recipe; may be repeated
    #[arg(long, value_name = "KEY=VALUE")]
    pub set: Vec<String>,
}

impl Changes {
    pub(super) fn length(&self) -> Option<Length> {
        self.games.map(Length::Games).or(self.time.map(Length::Time))
    }

    pub(super) fn apply(&self, arena: &Arena, name: &str) -> Result<Recipe> {
        self.apply_to(arena, arena.recipe(name)?)
    }

    fn apply_to(&self, arena: &Arena, mut recipe: Recipe) -> Result<Recipe> {
        for change in &self.set {
            let plain = plain_signs(change);
            let Some((key, value)) = plain.split_once('=') else {
                refuse!(
                    "--set {} has no value; write KEY=VALUE, such as exploration=0.5",
                    quote(change)
                );
            };
            recipe.set(key, value).map_err(|error| error.at("--set"))?;
        }
        if recipe.game != arena.game() {
            refuse!("--set cannot change the game; use --game");
        }
        self.length().map_or(Ok(()), |length| recipe.set_length(length))?;
        Ok(recipe)
    }
}

impl Train {
    pub(super) fn run(self, context: &Context) -> Result<()> {
        context.signals.save_first();
        let given = |arena: &Arena| arena.given(self.from.as_deref(), self.opponent.as_deref());
        let resumable = |folder: &Path, error| {
            with_remedy(error, Arena::holds_run(folder), || {
                let program = self.opponent.as_ref().filter(|name| name.contains(':'));
                let again =
                    program.map(|name| format!(" --opponent {}", shell_word(Path::new(name))));
                let again = again.unwrap_or_default();
                format!(
                    "go on with `{} --resume {}{again}`",
                    context.command("train"),
                    shell_word(folder)
                )
            })
        };
        let run = if let Some(folder) = &self.resume {
            let arena = context.arena(Arena::game_of_run(folder)?)?;
            let seed = arena.recipe_of_run(folder)?.seed;
            if context.common.seed.is_some_and(|given| given != seed) {
                refuse!(
                    "{} has seed {seed}, which cannot change; leave out --seed",
                    folder.display()
                );
            }
            arena
                .resume_with(folder, self.changes.length(), &given(&arena)?)
                .map_err(|error| resumable(folder, error))?
        } else {
            let players =
                Vec::from_iter(self.from.iter().chain(&self.opponent).map(String::as_str));
            let game = Arena::game_of_recipe(&self.recipe)?.or(Arena::game_of(&players)?);
            let arena = context.arena(game)?;
            let given = given(&arena)?;
            let mut recipe =
                self.changes.apply_to(&arena, arena.recipe_with(&self.recipe, &given)?)?;
            recipe.seed = context.common.seed.unwrap_or(recipe.seed);
            let (mut folder, fresh) =
                (None, || Arena::fresh_folder(Path::new("runs"), &arena.game()));
            let make = &mut || Ok(folder.insert(self.out.clone().map_or_else(fresh, Ok)?).clone());
            arena.train_with(&recipe, &given, make).map_err(|error| match &folder {
                Some(folder) => resumable(folder, error),
                None => error,
            })?
        };
        let data = json!({ "run": run.folder, "game": run.game, "seed": run.seed, "games": run.games, "seconds": run.seconds, "grade": run.grade });
        context.terminal.answer(&data, || describe(&run, &context.command("play")))
    }
}

fn describe(run: &Run, play: &str) -> String {
    let file = |name| run.folder.join(name).display().to_string();
    let mut parts = vec![
        format!("Played {} of {} in {:.2} s.", counted(run.games, "game"), run.game, run.seconds),
        format!("Model: {}\nChart: {}", file("model.safetensors"), file("curve.png")),
        grade::figures(&run.grade),
    ];
    parts.extend(grade::verdict(&run.grade));
    // A bare name could be a built-in player's.
    let is_bare = run.folder.parent() == Some(Path::new(""));
    let player = Path::new(if is_bare { "." } else { "" }).join(&run.folder);
    parts.push(format!("Play it: {play} {}", shell_word(&player)));
    parts.join("\n\n")
}

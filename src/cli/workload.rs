use clap::{Args, ValueEnum};
use serde_json::json;

use super::context::Context;
use crate::arena::{Arena, Model};
use crate::error::{Result, refuse};

/// Do a fixed amount of work, for the scripts in benchmarks/ to time. It may change in any release
#[derive(Args)]
#[command(
    hide = true,
    after_help = "Example:\n  time afterstate workload playouts 1000000 --game checkers"
)]
pub(super) struct Workload {
    kind: Kind,
    count: u64,
    /// The model file that scores, in place of the built-in one
    #[arg(long)]
    model: Option<std::path::PathBuf>,
    /// Where the opening table goes
    #[arg(long, default_value = "openings.bin")]
    out: std::path::PathBuf,
}

#[derive(Clone, Copy, ValueEnum)]
enum Kind {
    /// Random games
    Playouts,
    /// Afterstates scored by a model, a position's together as in self-play
    Evaluations,
    /// Floating-point operations
    Arithmetic,
    /// Games of the default recipe on one thread, with the time of each task that threads would share
    Training,
    /// Connect Four's opening table, with every position up to this many plies
    Openings,
}

impl Workload {
    pub(super) fn run(self, context: &Context) -> Result<()> {
        let arena = context.arena(None)?;
        let data = match self.kind {
            Kind::Playouts => json!({ "first_wins": arena.run_playouts(self.count) }),
            Kind::Evaluations => {
                let model = self.model.map_or_else(|| arena.trained(), Model::load)?;
                json!({ "mean_score": arena.run_evaluations(&model, self.count)? })
            }
            Kind::Arithmetic => json!({ "sum": Arena::run_arithmetic(self.count) }),
            Kind::Training => {
                let mut recipe = arena.recipe("default")?;
                recipe.set("games", &self.count.to_string())?;
                recipe.set("interval", &self.count.to_string())?;
                let (seconds, tasks) = arena.run_training(&recipe)?;
                json!({ "seconds": seconds, "tasks": tasks })
            }
            Kind::Openings if self.count > 8 => refuse!("the table holds 8 plies at most"),
            Kind::Openings => {
                arena.tabulate_openings(self.count as usize, &self.out)?;
                json!({ "file": self.out.to_string_lossy() })
            }
        };
        context.terminal.answer(&data, || data.to_string())
    }
}

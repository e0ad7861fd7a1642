//! What every command is given: the common options, the terminal, and the signal to stop.

use std::path::Path;
use std::time::Duration;

use clap::Args;

use super::layout::shell_word;
use super::signals::Signals;
use super::terminal::Terminal;
use crate::arena::{Arena, is_python_game};
use crate::error::{Error, ErrorKind, Result, quote, refuse};
use crate::job::MOST_THREADS;
use crate::notation::{read_count, read_duration, read_numbers};

pub(super) const PLAYER_HELP: &str = "easy, hard, perfect, mcts, material, trained, a run folder or a model, \
                           with any @depth=6, @nodes=20000, @time=100ms,threads=4 or @level=3; \
    or a program, as exec:COMMAND or ugi:COMMAND";

#[derive(Args)]
#[command(next_help_heading = "Options of every command")]
pub(super) struct Common {
    /// tictactoe, mnk:M,N,K, connect4, connect4:WxH, checkers, openspiel:NAME or FILE.py:CLASS [default: the model's game, else tictactoe]
    #[arg(long, global = true)]
    pub game: Option<String>,
    /// Print only JSON, one object a line
    #[arg(long, global = true)]
    pub json: bool,
    /// Fix every random choice [default: the recipe's seed, else 0]
    #[arg(long, global = true, value_name = "N")]
    pub seed: Option<u64>,
    /// How many threads to use [default: one a core]
    #[arg(long, global = true, value_name = "N", value_parser = count_up_to(MOST_THREADS as u64))]
    pub threads: Option<u64>,
    /// How long the solver may take over one position [default: 1m]
    #[arg(long, global = true, value_name = "T", value_parser = read_duration)]
    pub time_limit: Option<Duration>,
    /// What your boards of numbers have for an empty cell, X and O [default: 2,1,0]
    #[arg(long, global = true, value_name = "EMPTY,X,O", value_parser = read_numbers, allow_hyphen_values = true)]
    pub numbers: Option<[i8; 3]>,
    /// What your Connect Four moves call the first column; output counts from 1 [default: 1]
    #[arg(long, global = true, value_name = "0|1", value_parser = clap::value_parser!(u8).range(0..=1))]
    pub columns_from: Option<u8>,
    /// How long an exec: or ugi: player may take over one answer
    #[arg(long, global = true, value_name = "T", value_parser = read_duration, default_value = "10s")]
    pub move_limit: Duration,
}

pub(super) fn count_up_to(most: u64) -> impl Fn(&str) -> Result<u64> + Clone + Send + Sync {
    move |text| match read_count(text)? {
        count if (1..=most).contains(&count) => Ok(count),
        _ => refuse!("it must be from 1 to {most}"),
    }
}

/// The games besides those that are built in.
pub(super) enum OwnGames {
    None,
    Compiled(Box<Result<Arena>>),
    Python(fn(&str) -> Result<Arena>),
}

pub(super) struct Context {
    pub common: Common,
    pub own: OwnGames,
    pub terminal: Terminal,
    pub signals: Signals,
}

impl Context {
    /// The arena of `--game`, or else of the `implied` game.
    pub(super) fn arena(&self, implied: Option<String>) -> Result<Arena> {
        let Common { seed, threads, time_limit, numbers, columns_from, .. } = &self.common;
        let arena = self.open(implied)?;
        if columns_from.is_some() && !arena.game().starts_with("connect4") {
            refuse!("--columns-from is for Connect Four, but the game is {}", arena.game());
        } else if numbers.is_some() && (arena.game() == "checkers" || arena.is_own()) {
            refuse!("--numbers is for boards of X and O, but the game is {}", arena.game());
        }
        let mut arena = arena.with_seed(seed.unwrap_or(0)).with_stop(self.signals.stop.clone());
        if let Some(threads) = *threads {
            arena = arena.with_threads(threads as usize);
        }
        if let Some(limit) = *time_limit {
            arena = arena.with_time_limit(limit);
        }
        Ok(arena.with_programs(self.common.move_limit).with_progress(self.terminal.observer()))
    }

    /// The same without the options of its jobs.
    pub(super) fn open(&self, implied: Option<String>) -> Result<Arena> {
        let Common { game, numbers, columns_from, .. } = &self.common;
        let (name, from_zero) = (game.as_deref().or(implied.as_deref()), *columns_from == Some(0));
        // A file may name a game of OpenSpiel's, but only the user names code to run.
        let may_open = |name: &str| game.is_some() || name.starts_with("openspiel:");
        match (&self.own, name) {
            (OwnGames::Compiled(own), None) => *own.clone(),
            (OwnGames::Compiled(own), Some(name)) if (**own).clone()?.game() == name => {
                *own.clone()
            }
            (OwnGames::Python(open), Some(name)) if is_python_game(name) && may_open(name) => {
                open(name)
            }
            (_, Some(name)) if is_python_game(name) && may_open(name) => refuse!(
                "{} needs the command that pip installs; in a checkout, run: pip install '.[openspiel]'",
                quote(name)
            ),
            (_, Some(name)) if game.is_none() => Arena::named_by_a_file(name, *numbers, from_zero),
            _ => Arena::reading(name.unwrap_or("tictactoe"), *numbers, from_zero),
        }
    }

    /// The start of a command that goes on with this game.
    pub(super) fn command(&self, name: &str) -> String {
        let program = std::env::args_os().next().unwrap_or_default();
        match (&self.own, &self.common.game) {
            (OwnGames::Compiled(_), _) => format!("{} {name}", shell_word(Path::new(&program))),
            (_, Some(game)) if game.to_lowercase().contains(".py") => {
                format!("afterstate {name} --game {}", shell_word(Path::new(game)))
            }
            _ => format!("afterstate {name}"),
        }
    }

    pub(super) fn arena_for(&self, players: &[&str]) -> Result<Arena> {
        self.arena(Arena::game_of(players)?)
    }
}

/// Adds the way to go on to the message of a job that was interrupted or ran out of disk.
pub(super) fn with_remedy(error: Error, has_begun: bool, remedy: impl FnOnce() -> String) -> Error {
    let can_go_on = has_begun && matches!(error.kind(), ErrorKind::Interrupted | ErrorKind::Io);
    if can_go_on { error.and(remedy()) } else { error }
}

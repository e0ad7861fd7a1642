//! The command line: a file a command. Only this layer prints.

mod analyze;
mod compare;
mod completions;
mod context;
mod engine;
mod export;
mod grade;
mod layout;
mod matches;
mod moves;
mod play;
mod players_file;
mod positions;
mod review;
mod saved_game;
#[cfg(feature = "serve")]
mod serve;
mod signals;
mod solve;
mod terminal;
mod tournament;
mod train;
mod workload;

use std::ffi::OsString;
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

use crate::arena::{Arena, Game};
use crate::error::{Result, caught};
use context::{Common, Context, OwnGames};
use signals::Signals;
use terminal::Terminal;

/// Trains a neural network to play a board game, and proves how good it is.
#[derive(Parser)]
#[command(
    name = "afterstate",
    bin_name = "afterstate",
    version,
    after_help = "Examples:
  afterstate train
  afterstate play --game connect4"
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    common: Common,
}

#[derive(Subcommand)]
enum Command {
    Train(train::Train),
    Play(play::Play),
    Moves(moves::Moves),
    Analyze(analyze::Analyze),
    Solve(solve::Solve),
    Grade(grade::GradeCommand),
    Match(matches::Match),
    Tournament(tournament::TournamentCommand),
    Compare(compare::Compare),
    Review(review::ReviewCommand),
    #[cfg(feature = "serve")]
    Serve(serve::Serve),
    Engine(engine::Engine),
    Export(export::Export),
    Workload(workload::Workload),
    Completions(completions::Completions),
}

/// Runs the whole `afterstate` command line and web page, with `game` as the default game.
///
/// Return it from your `main`, as `examples/kalah.rs` does.
pub fn run_command(game: impl Game) -> ExitCode {
    let own = OwnGames::Compiled(Box::new(Arena::from_checked_game(game)));
    run(std::env::args_os().collect(), own).into()
}

/// Runs the command on `arguments`, the program's name first, and gives its exit status. `open`
/// makes the games that only Python has.
pub fn run_arguments(arguments: Vec<OsString>, open: Option<fn(&str) -> Result<Arena>>) -> u8 {
    run(arguments, open.map_or(OwnGames::None, OwnGames::Python))
}

fn run(arguments: Vec<OsString>, own: OwnGames) -> u8 {
    let Cli { command, common } =
        match Cli::try_parse_from(arguments.into_iter().map(positions::shielded)) {
            Ok(cli) => cli,
            Err(usage) => {
                let _ = usage.print();
                return usage.exit_code() as u8;
            }
        };
    let terminal = Terminal::new(common.json);
    let context = Context { common, own, terminal, signals: Signals::catch() };
    let result = caught(|| match command {
        Command::Train(command) => command.run(&context),
        Command::Play(command) => command.run(&context),
        Command::Moves(command) => command.run(&context),
        Command::Analyze(command) => command.run(&context),
        Command::Solve(command) => command.run(&context),
        Command::Grade(command) => command.run(&context),
        Command::Match(command) => command.run(&context),
        Command::Tournament(command) => command.run(&context),
        Command::Compare(command) => command.run(&context),
        Command::Review(command) => command.run(&context),
        #[cfg(feature = "serve")]
        Command::Serve(command) => command.run(&context),
        Command::Engine(command) => command.run(&context),
        Command::Export(command) => command.run(&context),
        Command::Workload(command) => command.run(&context),
        Command::Completions(command) => command.run(&context, Cli::command()),
    });
    context.terminal.exit_status(result)
}

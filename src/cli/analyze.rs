use std::path::PathBuf;

use clap::Args;

use super::context::{Context, PLAYER_HELP};
use super::layout::table;
use super::positions;
use super::terminal::BOLD;
use crate::arena::{Analysis, Board, Style};
use crate::error::{Result, refuse};
use crate::phrases::counted;

/// Show how a player scores each legal move
#[derive(Args)]
#[command(after_help = "Examples:
  afterstate analyze trained 'X../.O./...' --picture scores.png
  afterstate analyze trained@depth=8 --game connect4 4453")]
pub(super) struct Analyze {
    #[arg(help = PLAYER_HELP)]
    player: String,
    /// Positions; with none, one a line is read from standard input
    #[arg(value_name = "POSITION")]
    positions: Vec<String>,
    /// Also draw one position with its scores, to a .png or .svg file
    #[arg(long, value_name = "FILE")]
    picture: Option<PathBuf>,
}

impl Analyze {
    pub(super) fn run(self, context: &Context) -> Result<()> {
        let arena = context.arena_for(&[&self.player])?;
        let (mut agent, mut has_drawn) = (arena.agent(&self.player)?, false);
        positions::for_each(context, &arena, &self.positions, |board| {
            let analysis = arena.analyze(&mut agent, board)?;
            if let Some(path) = &self.picture {
                if std::mem::replace(&mut has_drawn, true) {
                    refuse!("--picture draws one position; run it again for this one");
                }
                analysis.save_picture(board, &self.player, path)?;
            }
            context.terminal.answer(&analysis, || describe(board, &analysis))
        })
    }
}

pub(super) fn describe(board: &Board, analysis: &Analysis) -> String {
    let Some(best) = &analysis.best else {
        return format!("{board}\n\nThe game is over: {}.\n", board.caption());
    };
    let scored = board.paths().into_iter().zip(&analysis.moves);
    let drawing = match board
        .picture()
        .filter(|picture| matches!(picture.style, Style::Marks | Style::Discs))
    {
        Some(picture) => {
            let chosen = scored.clone().find(|(_, scored)| scored.name == *best);
            let labels = Vec::from_iter(scored.map(|(path, scored)| (path[0], scored.label())));
            picture.draw(&chosen.map(|(path, _)| path).unwrap_or_default(), &labels)
        }
        None => {
            let rows = scored.map(|(_, scored)| vec![scored.name.clone(), scored.label()]);
            format!("{board}\n\n{}", table(&Vec::from_iter(rows)))
        }
    };
    let effort = match analysis.nodes {
        0 => String::new(),
        nodes => format!(" ({})", counted(nodes, "node")),
    };
    let line =
        analysis.expectation().map_or(String::new(), |line| format!("It expects, at {line}\n"));
    format!("{drawing}\n\n{}; it plays {BOLD}{best}{BOLD:#}{effort}\n{line}", board.caption())
}

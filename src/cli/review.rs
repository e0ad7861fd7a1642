use std::path::PathBuf;

use clap::Args;
use serde_json::json;

use super::Context;
use super::terminal::{BAD, printable};
use crate::arena::{Arena, Note, Review};
use crate::error::{ErrorKind, Result};
use crate::text::read_file;

/// Replay recorded games and, with a player, mark the blunders
#[derive(Args)]
#[command(after_help = "Examples:
  afterstate review games.pdn
  afterstate review games.pdn --player trained@depth=8")]
pub(super) struct ReviewCommand {
    /// A PDN file, or a file that `match --record` wrote
    file: PathBuf,
    /// The player that judges the moves
    #[arg(long)]
    player: Option<String>,
    /// The loss of score that makes a move a blunder
    #[arg(long, value_name = "SCORE", default_value_t = Note::USUAL_THRESHOLD, requires = "player")]
    threshold: f32,
}

impl ReviewCommand {
    pub(super) fn run(self, context: &Context) -> Result<()> {
        let text = read_file(&self.file)?;
        let arena = context.arena(Some(Arena::game_of_records(&text)))?;
        let agent = self.player.as_ref().map(|player| arena.agent(player)).transpose()?;
        let reviewed =
            arena.review(&text, agent.as_ref(), &mut |review| self.show(context, review));
        reviewed.map_err(|error| {
            if error.kind() == ErrorKind::Input { error.at(self.file.display()) } else { error }
        })
    }

    fn show(&self, context: &Context, Review { number, tags, game }: Review) -> Result<()> {
        let (board, mut notes) = match game {
            Ok(game) => game,
            Err(error) => {
                let data = json!({ "game": number, "error": error.to_string() });
                return context.terminal.refuse_item(&data, &error.at(self.file.display()));
            }
        };
        notes.retain(|note| note.is_blunder(self.threshold));
        let (plies, end) = (board.played().len(), board.position());
        let mut data = json!({ "game": number, "plies": plies, "final": end });
        if self.player.is_some() {
            data["blunders"] = json!(notes);
        }
        context.terminal.answer(&data, || {
            let is_side = |name: &str| ["black", "white", "first", "second"].contains(&&name.to_lowercase()[..]);
            let names: Vec<_> = tags.iter().filter(|(name, value)| is_side(name) && !value.is_empty()).map(|tag| printable(&tag.1)).collect();
            let players = if names.is_empty() { String::new() } else { format!(" ({})", names.join(" v ")) };
            let blunder = |Note { ply, played, score, better, better_score, .. }: &Note| {
                format!("\n  ply {ply}: {BAD}{played}?{BAD:#} scores {score:+.2}; {better} scores {better_score:+.2}")
            };
            format!("Game {number}{players}: {plies} plies, ending in {end}{}", notes.iter().map(blunder).collect::<String>())
        })
    }
}

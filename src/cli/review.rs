use std::path::{Path, PathBuf};

use clap::Args;
use serde_json::json;

use super::context::Context;
use super::layout::printable;
use super::terminal::BAD;
use crate::arena::{Arena, Board, Journal, Note, Review, check_writable};
use crate::error::{ErrorKind, Result, refuse};
use crate::notation::{game_of_records, read_file};
use crate::phrases::counted;

/// Replay recorded games and, with a player, mark the blunders
#[derive(Args)]
#[command(after_help = "Examples:
  afterstate review games.pdn
  afterstate review games.pdn --player trained@depth=8 --out annotated.pdn")]
pub(super) struct ReviewCommand {
    /// A PDN file, a file that `match --record` wrote, or with --game a line of moves for each game
    file: PathBuf,
    /// The player that judges the moves
    #[arg(long)]
    player: Option<String>,
    /// The loss of score that makes a move a blunder
    #[arg(long, value_name = "SCORE", default_value_t = Note::USUAL_THRESHOLD, value_parser = read_threshold, requires = "player")]
    threshold: f32,
    /// Also write checkers games as PDN, with each move's score, and a better line after each blunder
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
}

fn read_threshold(text: &str) -> Result<f32> {
    match text.parse() {
        Ok(threshold) if (0.0..=2.0).contains(&threshold) => Ok(threshold),
        _ => refuse!("it must be from 0 to 2, since scores run from -1 to 1"),
    }
}

impl ReviewCommand {
    pub(super) fn run(self, context: &Context) -> Result<()> {
        let text = read_file(&self.file)?;
        let of_player = Arena::game_of(self.player.as_deref().as_slice())?;
        let of_file = game_of_records(&text).map_err(|error| error.at(self.file.display()))?;
        let arena = context.arena(of_file.or(of_player).or(Some("checkers".into())))?;
        let agent = self.player.as_ref().map(|player| arena.agent(player)).transpose()?;
        let mut out = self.out.as_deref().map(|path| self.open_output(&arena, path)).transpose()?;
        let reviewed = arena.review(&text, agent.as_ref(), |review| {
            if let Some(out) = &mut out {
                out.add(review.annotated(self.player.as_deref(), self.threshold)?.as_bytes())?;
            }
            self.show(context, review)
        });
        reviewed.map_err(|error| {
            if error.kind() == ErrorKind::Input { error.at(self.file.display()) } else { error }
        })
    }

    fn open_output(&self, arena: &Arena, path: &Path) -> Result<Journal> {
        if arena.game() != "checkers" {
            refuse!(
                "--out writes PDN, which is for checkers; for {}, save what --json prints",
                arena.game()
            );
        } else if path
            .canonicalize()
            .ok()
            .is_some_and(|out| self.file.canonicalize().ok() == Some(out))
        {
            refuse!("--out would replace the games and lose their own comments; name another file");
        }
        check_writable(path).and_then(|()| Journal::at(path, 0))
    }

    fn show(&self, context: &Context, review: Review<Board>) -> Result<()> {
        let players = match review.players().map(|name| name.map(printable)) {
            [Some(first), Some(second)] => format!(" ({first} v {second})"),
            _ => String::new(),
        };
        let number = review.number;
        let (board, mut notes) = match review.game {
            Ok(game) => game,
            Err(error) => {
                let data = json!({ "game": number, "error": error.to_string() });
                return context.terminal.refuse_item(&data, &error.at(self.file.display()));
            }
        };
        let (plies, end) = (board.played().len(), board.position());
        let is_unjudged = |ply: &usize| notes.binary_search_by_key(ply, |note| note.ply).is_err();
        let unjudged =
            Vec::from_iter((1..=plies).filter(|_| self.player.is_some()).filter(is_unjudged));
        notes.retain(|note| note.is_blunder(self.threshold));
        let mut data = json!({ "game": number, "plies": plies, "final": end });
        if self.player.is_some() {
            data["blunders"] = json!(notes);
        }
        let mut remarks: String = notes.iter().map(describe).collect();
        if !unjudged.is_empty() {
            data["unjudged"] = json!(unjudged);
            let plies = Vec::from_iter(unjudged.iter().map(usize::to_string)).join(" ");
            remarks += &format!("\n  not judged in the time limit: ply {plies}");
        }
        context.terminal.answer(&data, || {
            format!("Game {number}{players}: {}, ending in {end}{remarks}", counted(plies, "ply"))
        })
    }
}

fn describe(Note { ply, played, score, better, better_score, depth, line, .. }: &Note) -> String {
    let line = depth.map_or(String::new(), |depth| format!(" (depth {depth}: {})", line.join(" ")));
    format!(
        "\n  ply {ply}: {BAD}{played}?{BAD:#} scores {score:+.2}; {better} scores {better_score:+.2}{line}"
    )
}

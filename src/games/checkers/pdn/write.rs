//! Writes a game as a record of PDN 3.0.

use super::draft::is_named;
use crate::game::{Game, Outcome, Side, legal_moves};
use crate::games::checkers::moves::Move;
use crate::games::checkers::notation::write_move;
use crate::games::checkers::position::{Checkers, Position};

const LINE_WIDTH: usize = 79;
/// The tags that the game itself decides.
const OWN_TAGS: [&str; 4] = ["Result", "GameType", "SetUp", "FEN"];

/// A record's main line of play. Its moves are legal, but may go on past a draw by history.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Replay {
    pub start: Position,
    pub moves: Vec<Move>,
    /// The result that the record claims.
    pub result: Option<Outcome>,
}

/// A reviewer's word on one move.
pub(crate) struct Remark {
    /// From 1.
    pub ply: usize,
    /// It holds no braces.
    pub comment: String,
    /// If the move is a blunder: the moves of a better line.
    pub better: Vec<String>,
}

/// A record that ends in a blank line, so that records can be joined. A tag whose name is no word is left out.
pub(crate) fn write(tags: &[(impl AsRef<str>, impl AsRef<str>)], game: &Replay) -> String {
    annotate(tags, game, &[])
}

/// The same with a comment after each move that has a remark, in the order of the plies. A blunder
/// gets a `?`, and the better line as a variation.
pub(crate) fn annotate(
    tags: &[(impl AsRef<str>, impl AsRef<str>)],
    game: &Replay,
    remarks: &[Remark],
) -> String {
    let result = match game.result {
        Some(Outcome::Won(Side::First)) => "1-0",
        Some(Outcome::Won(Side::Second)) => "0-1",
        Some(Outcome::Drawn) => "1/2-1/2",
        None => "*",
    };
    let mut text: String = tags
        .iter()
        .filter(|(name, _)| !OWN_TAGS.iter().any(|own| is_named(name.as_ref(), own)))
        .filter(|(name, _)| name.as_ref().chars().all(|c| c.is_alphanumeric() || c == '_'))
        .map(|(name, value)| tag(name.as_ref(), value.as_ref()))
        .collect();
    text += &(tag("Result", result) + &tag("GameType", "21"));
    if game.start != Checkers.start() {
        text += &(tag("SetUp", "1") + &tag("FEN", &Checkers.write_position(game.start)));
    }
    // The standard ends every game with `*`, and leaves the result to its tag.
    text + &wrap(
        numbered_moves(game.start, game.start.turn as usize, &game.moves, remarks)
            .into_iter()
            .chain(["*".into()]),
    ) + "\n\n"
}

fn tag(name: &str, value: &str) -> String {
    let on_one_line =
        value.replace(|c: char| c.is_control() || "\u{2028}\u{2029}".contains(c), " ");
    format!("[{name} \"{}\"]\n", on_one_line.replace('\\', "\\\\").replace('"', "\\\""))
}

fn numbered_moves(
    mut position: Position,
    first_ply: usize,
    moves: &[Move],
    remarks: &[Remark],
) -> Vec<String> {
    let (mut words, mut remarks, mut follows_a_move) =
        (Vec::new(), remarks.iter().peekable(), false);
    for (ply, &played) in (first_ply..).zip(moves) {
        let remark = remarks.next_if(|remark| remark.ply == ply - first_ply + 1);
        let better = remark.map_or(Vec::new(), |remark| read_line(position, &remark.better));
        let written = shortest(position, played) + if better.is_empty() { "" } else { "?" };
        words.push(match ply % 2 {
            0 => format!("{}. {written}", ply / 2 + 1),
            _ if follows_a_move => written,
            _ => format!("{}... {written}", ply / 2 + 1),
        });
        words.extend(remark.map(|remark| format!("{{{}}}", remark.comment)));
        if !better.is_empty() {
            words.push("(".into());
            words.extend(numbered_moves(position, ply, &better, &[]));
            words.push(")".into());
        }
        (position, follows_a_move) = (Checkers.after(position, played), remark.is_none());
    }
    words
}

fn read_line(mut position: Position, line: &[String]) -> Vec<Move> {
    let play = |text: &String| {
        let played = Checkers.read_move(position, text).ok()?;
        position = Checkers.after(position, played);
        Some(played)
    };
    line.iter().map_while(play).collect()
}

/// A capture has its whole path only where another has the same two ends.
fn shortest(position: Position, played: Move) -> String {
    let is_twin = |other: &Move| {
        *other != played && (other.from(), other.to()) == (played.from(), played.to())
    };
    match played.squares()[..] {
        [from, _, .., to] if !legal_moves(&Checkers, position).iter().any(is_twin) => {
            format!("{from}x{to}")
        }
        _ => write_move(played),
    }
}

fn wrap(words: impl Iterator<Item = String>) -> String {
    let mut lines: Vec<String> = Vec::new();
    for word in words {
        match lines.last_mut() {
            Some(line) if line.len() + word.len() < LINE_WIDTH => line.extend([" ", &word]),
            _ => lines.push(word),
        }
    }
    lines.join("\n")
}

//! Portable Draughts Notation, read as people save it and written by the standard.

mod cursor;
mod draft;
#[cfg(test)]
mod tests;
mod tokens;
mod variant;
mod write;

use super::fen::Diagram;
use super::notation::read_squares;
use super::position::{Checkers, Position};
use crate::error::Result;
use crate::game::{Game, Outcome, Side};
use cursor::Cursor;
use draft::Draft;
use tokens::Tokens;

pub(crate) use write::{Remark, Replay, annotate, write};

/// One game or problem of a file.
#[derive(Debug)]
pub(crate) struct Record {
    /// Names and values as they were written.
    pub tags: Vec<(String, String)>,
    /// An error names the record, the line and the cause.
    pub game: Result<Replay>,
}

/// The records of a text, one at a time. A bad record does not stop those after it.
pub(crate) fn read(text: &str) -> impl Iterator<Item = Record> {
    drafts(text).zip(1..).map(|(draft, number)| {
        let game = replay(&draft, number);
        let tags = draft.tags.into_iter().map(|tag| (tag.name.into(), tag.value)).collect();
        Record { tags, game }
    })
}

/// The result that a record's tags claim.
pub(crate) fn result_in(tags: &[(String, String)]) -> Option<Outcome> {
    tokens::result(&tags.iter().find(|(name, _)| draft::is_named(name, "Result"))?.1)?
}

fn drafts(text: &str) -> impl Iterator<Item = Draft<'_>> {
    let mut tokens = Tokens(Cursor::new(text)).peekable();
    std::iter::from_fn(move || Draft::read(&mut tokens))
}

fn replay(draft: &Draft, number: usize) -> Result<Replay> {
    let place = |line: usize| format!("record {number}, line {line}");
    if let Some(tag) = draft.tag("GameType") {
        variant::check_game_type(&tag.value).map_err(|error| error.at(place(tag.line)))?;
    }
    if let Some((line, error)) = &draft.fault {
        return Err(error.clone().at(place(*line)));
    }
    let start = match (draft.tag("FEN"), draft.moves.first()) {
        (Some(tag), first_move) => set_up(&tag.value, first_move.map(|(_, text)| *text))
            .map_err(|error| error.at(place(tag.line)))?,
        (None, Some(&(line, text))) => {
            variant::check_first_move(text).map_err(|error| error.at(place(line)))?;
            Checkers.start()
        }
        (None, None) => Checkers.start(),
    };
    let (mut position, mut moves) = (start, Vec::new());
    for (ply, &(line, text)) in (1..).zip(&draft.moves) {
        let played = Checkers.read_move(position, text).map_err(|error| {
            let position = Checkers.write_position(position);
            error.at(format!("{}, ply {ply}, in {position}", place(line)))
        })?;
        position = Checkers.after(position, played);
        moves.push(played);
    }
    let tagged = || tokens::result(&draft.tag("Result")?.value)?;
    Ok(Replay { start, moves, result: draft.result.or_else(tagged) })
}

/// The position of a FEN tag. Where it has `?` for the side to move, the first move tells.
fn set_up(fen: &str, first_move: Option<&str>) -> Result<Position> {
    let diagram = Diagram::read(fen)?;
    let first_mover = || diagram.position(Side::First).owner(read_squares(first_move?).ok()?[0]);
    Ok(diagram.position(diagram.turn.or_else(first_mover).unwrap_or(Side::First)))
}

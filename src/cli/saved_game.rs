//! The game that `play` saves and goes on from: one record, in which one side is called "you".

use std::path::{Path, PathBuf};

use super::context::Context;
use crate::arena::{Arena, Board, Side, write_atomically};
use crate::error::{Error, Result, quote, refuse};
use crate::notation::{game_of_records, read_file};

const YOU: &str = "you";

pub(super) struct SavedGame {
    pub arena: Arena,
    pub board: Board,
    /// The user's side and the opponent's name, if `play` wrote the record.
    pub seating: Option<(Side, String)>,
}

impl SavedGame {
    pub(super) fn load(context: &Context, path: &Path, of_player: Option<String>) -> Result<Self> {
        let text = read_file(path)?;
        let read = || {
            let arena =
                context.arena(game_of_records(&text)?.or(of_player).or(Some("checkers".into())))?;
            let mut found = None;
            arena.review(&text, None, |review| match found.replace(review) {
                None => Ok(()),
                Some(first) => {
                    first.game?;
                    refuse!(
                        "it holds several games; copy the one to go on with into a file of its own"
                    )
                }
            })?;
            let review = found.expect("a file with no game is refused");
            let is_you = |name: &str| name.trim().eq_ignore_ascii_case(YOU);
            let seating = match review.players() {
                [Some(you), Some(opponent)] if is_you(you) => Some((Side::First, opponent.into())),
                [Some(opponent), Some(you)] if is_you(you) => Some((Side::Second, opponent.into())),
                _ => None,
            };
            Ok(Self { arena, board: review.game?.0, seating })
        };
        read().map_err(|error: Error| error.at(path.display()))
    }

    /// The saved opponent, unless that would start a program.
    pub(super) fn opponent(&self) -> Result<Option<&str>> {
        let Some((_, name)) = &self.seating else { return Ok(None) };
        if Arena::is_program(name)? {
            refuse!(
                "the opponent was {}, and no file starts a program; name it on the command line",
                quote(name)
            );
        }
        Ok(Some(name))
    }
}

/// Where a game is saved after every move.
pub(super) struct SaveFile(PathBuf);

impl SaveFile {
    /// It may replace only the file that this game came from, or was last saved in.
    pub(super) fn new(path: &Path, own: Option<&Path>) -> Result<Self> {
        let is_own = own.is_some_and(|own| own.canonicalize().ok() == path.canonicalize().ok());
        if path.is_file() && !is_own {
            refuse!(
                "{} exists already; name another file, or go on from it with --resume",
                path.display()
            );
        }
        Ok(Self(path.into()))
    }

    pub(super) fn path(&self) -> &Path {
        &self.0
    }

    pub(super) fn write(&self, board: &Board, you: Side, opponent: &str) -> Result<()> {
        let players = if you == Side::First { [YOU, opponent] } else { [opponent, YOU] };
        write_atomically(&self.0, board.record(players).as_bytes())
    }
}

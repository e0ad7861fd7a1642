//! `review`: recorded games replayed, with a player's view of each move.

use std::sync::Arc;

use serde::Serialize;

use super::{Agent, Arena, Board, Rules, records};
use crate::error::{ErrorKind, Result, refuse};
use crate::game::{Game, History};
use crate::job::Job;
use crate::judge::{Assessment, assess};

/// With a player, games are shared among the threads this many at a time.
const GAMES_AT_ONCE: usize = 32;

pub(crate) struct Review {
    /// From 1.
    pub number: usize,
    pub tags: Vec<(String, String)>,
    /// The board at the end, which can undo back to the start, and a note a move if there is a player.
    pub game: Result<(Board, Vec<Note>)>,
}

/// What the reviewing player makes of one move. Scores are for the side that moved.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct Note {
    /// From 1.
    pub ply: usize,
    /// Before the move.
    pub position: String,
    #[serde(rename = "move")]
    pub played: String,
    pub score: f32,
    pub better: String,
    pub better_score: f32,
}

impl Note {
    /// A man's worth to `material`.
    pub(crate) const USUAL_THRESHOLD: f32 = 0.25;

    pub(crate) fn is_blunder(&self, threshold: f32) -> bool {
        self.played != self.better && self.better_score - self.score >= threshold
    }
}

type Each<'a> = &'a mut dyn FnMut(Review) -> Result<()>;

impl Arena {
    /// Hands over each game of a text in turn. A bad record does not stop the rest.
    pub(crate) fn review(&self, text: &str, player: Option<&Agent>, each: Each) -> Result<()> {
        self.table.review(text, player, each, &self.job)
    }

    pub(crate) fn game_of_records(text: &str) -> Result<Option<String>> {
        records::game_of(text)
    }
}

pub(super) trait Reviews {
    fn review(&self, text: &str, player: Option<&Agent>, each: Each, job: &Job) -> Result<()>;
}

impl<G: Game> Reviews for Arc<Rules<G>> {
    fn review(&self, text: &str, player: Option<&Agent>, each: Each, job: &Job) -> Result<()> {
        let maker = player.map(|agent| agent.maker(self)).transpose()?;
        let (mut records, mut number) = (self.records.read(self, text), 0);
        let quiet = job.part();
        let workers = if maker.is_some() { job } else { &quiet };
        while let batch = Vec::from_iter(records.by_ref().take(GAMES_AT_ONCE))
            && !batch.is_empty()
        {
            let notes = workers.map(
                batch.len(),
                || maker.map(|maker| maker()),
                |player, index| {
                    let (Some(player), Ok(history)) = (player, &batch[index].game) else {
                        return Ok(Ok(Vec::new()));
                    };
                    job.report(None, || format!("reviewing game {}", number + index + 1));
                    match assess(&*self.game, history, &mut **player, &quiet) {
                        Ok(found) => Ok(Ok(found
                            .into_iter()
                            .enumerate()
                            .map(|(ply, found)| self.note(history, ply, found))
                            .collect())),
                        Err(error) if error.kind() == ErrorKind::Limit => {
                            Ok(Err(error.at(format!("record {}", number + index + 1))))
                        }
                        Err(error) => Err(error),
                    }
                },
            )?;
            for (record, notes) in batch.into_iter().zip(notes) {
                number += 1;
                let game = record.game.and_then(|history| Ok((Board::new(self, history), notes?)));
                each(Review { number, tags: record.tags, game })?;
            }
        }
        if number == 0 {
            refuse!("there is no game in it; give a PDN file, or one that `match --record` wrote");
        }
        Ok(())
    }
}

impl<G: Game> Rules<G> {
    pub(super) fn note(
        &self,
        history: &History<G>,
        ply: usize,
        found: Assessment<G::Move>,
    ) -> Note {
        let position = history.position_at(ply);
        Note {
            ply: ply + 1,
            position: self
                .look
                .write_line(&history.moves()[..ply])
                .unwrap_or_else(|| self.game.write_position(position)),
            played: self.game.write_move(position, history.moves()[ply]),
            score: found.played_score,
            better: self.game.write_move(position, found.best),
            better_score: found.best_score,
        }
    }
}

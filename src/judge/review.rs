//! Recorded games replayed, with what a player makes of each move.

use serde::Serialize;

use super::standards::Judge;
use crate::error::{ErrorKind, Result, refuse};
use crate::game::{Game, History, Outcome};
use crate::games::checkers::pdn::Remark;
use crate::job::Job;
use crate::players::{Maker, Opinion, Player, Turn};
use crate::random::{Purpose, Random};

/// With a player, games are shared among the threads this many at a time.
const GAMES_AT_ONCE: usize = 32;

pub(crate) struct Review<Board> {
    /// From 1.
    pub number: usize,
    pub tags: Vec<(String, String)>,
    /// The result that the record claims.
    pub result: Option<Outcome>,
    /// The board at the end, which can undo back to the start. If there is a player, each move that
    /// it could judge has a note.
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
    /// Of a search: the plies that it reached, and the moves that it expects from `better` on.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub depth: Option<u32>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub line: Vec<String>,
}

impl<Board> Review<Board> {
    pub(crate) fn map<Other>(self, convert: impl FnOnce(Board) -> Other) -> Review<Other> {
        let game = self.game.map(|(board, notes)| (convert(board), notes));
        Review { number: self.number, tags: self.tags, result: self.result, game }
    }

    /// The first side's name and the second's, where the record has them.
    pub(crate) fn players(&self) -> [Option<&str>; 2] {
        [["black", "first"], ["white", "second"]].map(|side| {
            let is_side = |tag: &str| side.iter().any(|side| side.eq_ignore_ascii_case(tag));
            self.tags
                .iter()
                .find(|(tag, name)| is_side(tag) && !name.is_empty())
                .map(|tag| &tag.1[..])
        })
    }
}

impl Note {
    /// A man's worth to `material`.
    pub(crate) const USUAL_THRESHOLD: f32 = 0.25;

    pub(crate) fn is_blunder(&self, threshold: f32) -> bool {
        self.played != self.better && self.better_score - self.score >= threshold
    }

    pub(crate) fn remark(&self, threshold: f32) -> Remark {
        let Self { ply, score, better, better_score, .. } = self;
        if !self.is_blunder(threshold) {
            return Remark { ply: *ply, comment: format!("{score:+.2}"), better: Vec::new() };
        }
        let depth = self.depth.map_or(String::new(), |depth| format!(" at depth {depth}"));
        let comment = format!("{score:+.2}; {better} scores {better_score:+.2}{depth}");
        let line = if self.line.is_empty() { vec![better.clone()] } else { self.line.clone() };
        Remark { ply: *ply, comment, better: line }
    }
}

impl<G: Game> Judge<G> {
    /// Hands over each game of a text in turn. A bad record does not stop the rest.
    pub(crate) fn review(
        &self,
        text: &str,
        player: Option<&Maker<G>>,
        each: &mut dyn FnMut(Review<History<G>>) -> Result<()>,
        job: &Job,
    ) -> Result<()> {
        let (mut records, mut number) = (self.records.read(&self.notation, text), 0);
        let (quiet, new_player) = (job.part(), || player.map(|maker| maker()));
        let workers = if player.is_some() { job } else { &quiet };
        while let batch = Vec::from_iter(records.by_ref().take(GAMES_AT_ONCE))
            && !batch.is_empty()
        {
            let notes = workers.map(batch.len(), new_player, |player, index| {
                let (Some(player), Ok(history)) = (player, &batch[index].game) else {
                    return Ok(Vec::new());
                };
                let number = number + index + 1;
                job.report(None, || format!("reviewing game {number}"));
                self.notes(history, &mut **player, &quiet)
            })?;
            for (record, notes) in batch.into_iter().zip(notes) {
                number += 1;
                let game = record.game.map(|history| (history, notes));
                each(Review { number, tags: record.tags, result: record.result, game })?;
            }
        }
        if number == 0 {
            refuse!("there is no game in it; give a PDN file, or one that `match --record` wrote");
        }
        Ok(())
    }

    /// What a player makes of each move of a game, leaving out those that are beyond a solver's time.
    pub(crate) fn notes(
        &self,
        record: &History<G>,
        player: &mut dyn Player<G>,
        job: &Job,
    ) -> Result<Vec<Note>> {
        let (game, end, mut notes) = (&*self.game, record.position(), Vec::new());
        // The value of the next position, to its side to move.
        let mut next = game.outcome(end).map(|outcome| outcome.verdict(game.turn(end)).value());
        // An earlier position is harder still, unless a table has it.
        let (hurried, mut job) = (&Job { solver_time: job.solver_time / 50, ..job.clone() }, job);
        for ply in (0..record.moves().len() + usize::from(next.is_none())).rev() {
            // Each position stands alone, since a record may play on past a repetition.
            let position = record.position_at(ply);
            let history = &History::new(position);
            let random = &mut Random::new(job.seed, Purpose::Move, ply as u64);
            let thoughts = match player.analyze(&mut Turn { game, history, random, job }) {
                Err(error) if error.kind() == ErrorKind::Limit => {
                    (job, next) = (hurried, None);
                    continue;
                }
                thoughts => thoughts?,
            };
            let opinion = |wanted| Some(thoughts.moves.iter().find(|(m, _)| *m == wanted)?.1);
            let Some(best_score) = opinion(thoughts.best).and_then(Opinion::score) else {
                refuse!(
                    "this player gives no scores; review with a model, `perfect`, `mcts` or `material`, \
                     and allow a search enough nodes or time"
                );
            };
            let score_of = |played| match opinion(played) {
                Some(Opinion::Score(score)) => Some(score),
                _ => Some(game.turn(position).worth(next?, game.turn(record.position_at(ply + 1)))),
            };
            if let Some(&played) = record.moves().get(ply)
                && let Some(score) = score_of(played)
            {
                let line = self.notation.presentation.write_line(&record.moves()[..ply]);
                notes.push(Note {
                    ply: ply + 1,
                    position: line.unwrap_or_else(|| game.write_position(position)),
                    played: game.write_move(position, played),
                    score: score.clamp(-1.0, 1.0),
                    better: game.write_move(position, thoughts.best),
                    better_score: best_score.clamp(-1.0, 1.0),
                    depth: thoughts.depth,
                    line: self.notation.write_moves(&History::of(game, position, &thoughts.line)),
                });
            }
            next = Some(best_score);
        }
        notes.reverse();
        Ok(notes)
    }
}

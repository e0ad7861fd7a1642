//! Playing a schedule: pairs of games from one opening, with the sides swapped.

use std::ops::Range;
use std::sync::Mutex;

use serde::{Deserialize, Serialize};

use super::forfeit::Forfeit;
use super::schedule::Schedule;
use super::standards::Judge;
use crate::error::{Result, quote};
use crate::game::{Game, History, Outcome, Side, Verdict, fingerprint};
use crate::job::{Job, lock};
use crate::notation::Transcript;
use crate::phrases::grouped;
use crate::players::{Maker, Player, Turn};
use crate::random::{Purpose, Random};

/// The pair's first player takes [`Side::First`] in the first game.
pub(crate) type Pair = [Played; 2];
pub(crate) type EachPair<'a> = &'a mut (dyn FnMut(Pair) -> Result<()> + Send);

#[derive(Serialize, Deserialize)]
pub(crate) struct Played {
    /// For the pair's first player.
    pub verdict: Verdict,
    pub plies: usize,
    /// Equal for equal games.
    pub identity: u64,
    /// The loser's, if it lost that way.
    pub forfeit: Option<Forfeit>,
    /// Empty unless the schedule writes records.
    pub record: String,
}

impl<G: Game> Judge<G> {
    /// Plays these pairs of the schedule, and hands each over in order. Each player comes with its name.
    pub(crate) fn play_pairs(
        &self,
        players: &[(&str, &Maker<G>)],
        schedule: &Schedule,
        pairs: Range<usize>,
        each: EachPair,
        job: &Job,
    ) -> Result<()> {
        // The threads share the idle copies of each player, since a copy may be a process.
        let idle = Vec::from_iter(players.iter().map(|_| Mutex::new(Vec::new())));
        let (quiet, mut games, all) =
            (job.part(), 2 * pairs.start as u64, 2 * schedule.pairs() as u64);
        let play = |(): &mut (), pair: usize| {
            let (two, opening) =
                (schedule.players_of(pair), self.opening(schedule, pair, job.seed)?);
            let mut seated = two.map(|nth| {
                (players[nth].0, lock(&idle[nth]).pop().unwrap_or_else(&**players[nth].1))
            });
            let mut game =
                |index| self.play_game(&mut seated, opening.clone(), index, schedule, &quiet);
            let played = [game(2 * pair)?, game(2 * pair + 1)?];
            two.into_iter()
                .zip(seated)
                .for_each(|(nth, (_, player))| lock(&idle[nth]).push(player));
            Ok(played)
        };
        job.stream(
            pairs,
            || (),
            play,
            |pair| {
                games += 2;
                job.report(Some(games as f64 / all as f64), || {
                    format!("games: {} of {}", grouped(games), grouped(all))
                });
                each(pair)
            },
        )
    }

    fn play_game(
        &self,
        players: &mut [(&str, Box<dyn Player<G>>); 2],
        mut history: History<G>,
        index: usize,
        schedule: &Schedule,
        job: &Job,
    ) -> Result<Played> {
        let (game, seat) = (&*self.game, [Side::First, Side::Second][index % 2]);
        let random = &mut Random::new(job.seed, Purpose::Move, index as u64);
        players.iter_mut().for_each(|(_, player)| player.forget());
        let (outcome, forfeit) = loop {
            if let Some(outcome) = history.outcome(game) {
                break (outcome, None);
            }
            let mover = game.turn(history.position());
            let (name, player) = &mut players[usize::from(mover != seat)];
            match player.choose(&mut Turn { game, history: &history, random, job }) {
                Ok(chosen) => history.play(game, chosen),
                Err(error) => {
                    let forfeit = Forfeit::of(error.clone(), self.notation.write(&history))?;
                    if !schedule.keep_going {
                        return Err(if name.is_empty() { error } else { error.at(quote(name)) });
                    }
                    break (Outcome::Won(!mover), Some(forfeit));
                }
            }
        };

        let (plies, players) =
            (history.moves().len(), [index % 2, 1 - index % 2].map(|nth| players[nth].0));
        let positions = (0..=plies).map(|ply| history.position_at(ply));
        let identity = positions.fold(seat as u64, |all, next| fingerprint((all, next)));
        let cause = forfeit.as_ref().map(|forfeit| &forfeit.cause[..]);
        let finished = Transcript {
            round: Some(index + 1),
            players,
            history: &history,
            outcome: Some(outcome),
            forfeit: cause,
        };
        let record = schedule.writes_records.then(|| self.records.write(&self.notation, finished));
        Ok(Played {
            verdict: outcome.verdict(seat),
            plies,
            identity,
            forfeit,
            record: record.unwrap_or_default(),
        })
    }
}

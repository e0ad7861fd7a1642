//! The hunt: where a game cannot be walked, a search for one game that holds a player below the
//! game's value. Finding one proves that it can be beaten. Finding none proves nothing.

use std::time::Duration;

use rustc_hash::FxHashSet;

use super::forfeit::Forfeit;
use super::grade::{Grade, Hunt};
use super::hunter::{Hunter, Leads};
use super::standards::Judge;
use crate::error::{Error, ErrorKind, Result};
use crate::game::{Game, History, Side, Verdict, fingerprint};
use crate::job::Job;
use crate::phrases::counted;
use crate::platform::Instant;
use crate::players::{Maker, Player, Turn};
use crate::random::{Purpose, Random};

/// It bounds the memory of a long hunt.
const MOST_COUNTED: usize = 4_000_000;

#[derive(Clone, Copy)]
pub(crate) struct HuntPlan {
    pub time: Duration,
    /// Whether a player's failure only ends the hunt.
    pub keep_going: bool,
}

impl<G: Game> Judge<G> {
    /// Adds what a hunt finds to a grade. The `guide` and the `scout` play the other side: see [`Hunter`].
    pub(crate) fn hunt(
        &self,
        grade: Grade,
        [player, guide, scout]: [&Maker<G>; 3],
        plan: HuntPlan,
        job: &Job,
    ) -> Result<Grade> {
        let (game, began) = (&*self.game, Instant::now());
        let timed = Job { deadline: began.checked_add(plan.time), ..job.clone() };
        let value = self.value.or_else(|| {
            let hurried = Job { solver_time: plan.time / 4, ..timed.part() };
            self.with_solver(|solver| solver.verdict(game.start(), &mut hurried.solver_watch()))
                .ok()
        });
        // The player's due in each seat. A seat that is lost anyway is not worth a game.
        let due = |seat: Side| value.map_or(Verdict::Win, |value| seat.worth(value, Side::First));
        let seats = Vec::from_iter(
            [Side::First, Side::Second].into_iter().filter(|&it| due(it) > Verdict::Loss),
        );
        let (quiet, solver) = (timed.part(), self.solver_maker().ok());
        let hunter = || Hunter {
            quarry: player(),
            guide: guide(),
            scout: scout(),
            solver: solver.as_ref().map(|new| new()),
            knows_the_value: value.is_some(),
        };
        let leads = [Leads::new(), Leads::new()];
        let play = |hunter: &mut Hunter<G>, index: usize| {
            let seat = seats[index % seats.len()];
            let (history, verdict) = hunter.play(
                game,
                (seat, due(seat)),
                &leads[seat as usize],
                index as u64,
                &quiet,
            )?;
            let holds = verdict < due(seat)
                && replays(game, &mut *player(), &history, seat, index as u64, &quiet)?;
            Ok((seat, history, holds.then_some(verdict)))
        };

        let (mut games, mut positions) = (0, FxHashSet::default());
        // Its worst game in each seat.
        let mut worst: [Option<(Verdict, History<G>)>; 2] = [None, None];
        let mut beaten = None;
        let end = timed.stream(0..usize::MAX / 2, hunter, play, |(seat, history, held_to)| {
            games += 1;
            let all = (0..history.moves().len()).map(|ply| history.position_at(ply));
            let room = MOST_COUNTED - positions.len();
            positions.extend(all.filter(|&at| game.turn(at) == seat).map(fingerprint).take(room));
            let share = began.elapsed().as_secs_f64() / plan.time.as_secs_f64();
            job.report(Some(share.min(1.0)), || format!("hunting: {}", counted(games, "game")));
            let kept = &mut worst[seat as usize];
            if let Some(verdict) =
                held_to.filter(|&new| kept.as_ref().is_none_or(|(old, _)| new < *old))
            {
                *kept = Some((verdict, history));
            }
            beaten = match (&worst, value) {
                (_, Some(_)) => held_to.map(|_| seat),
                ([Some((Verdict::Loss, _)), Some(_)], None) => Some(Side::First),
                ([Some(_), Some((Verdict::Loss, _))], None) => Some(Side::Second),
                _ => None,
            };
            if beaten.is_some() { Err(Error::interrupted()) } else { Ok(()) }
        });
        job.check_stop()?;
        match end {
            Err(error) if error.kind() == ErrorKind::Interrupted => {}
            Err(error) if plan.keep_going => drop(Forfeit::of(error, String::new())?),
            end => end?,
        }
        let line = |seat: Side| Some(self.notation.write_moves(&worst[seat as usize].as_ref()?.1));
        let other_line = beaten.filter(|_| value.is_none()).and_then(|seat| line(!seat));
        Ok(Grade {
            unbeatable: beaten.map(|_| false),
            losing_line: beaten.and_then(line),
            losing_seat: beaten,
            hunt: Some(Hunt { games, positions: positions.len(), other_line }),
            value,
            ..grade
        })
    }
}

/// Whether a fresh player makes the same moves again.
fn replays<G: Game>(
    game: &G,
    player: &mut dyn Player<G>,
    line: &History<G>,
    seat: Side,
    index: u64,
    job: &Job,
) -> Result<bool> {
    let (mut history, random) =
        (History::new(game.start()), &mut Random::new(job.seed, Purpose::Move, index));
    for &played in line.moves() {
        let is_its_turn = game.turn(history.position()) == seat;
        if is_its_turn
            && player.think(&mut Turn { game, history: &history, random, job })?.best != played
        {
            return Ok(false);
        }
        history.play(game, played);
    }
    Ok(true)
}

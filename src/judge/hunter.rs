//! One game of a hunt. It is a best-first search over whole games: each begins with the most promising
//! move that was passed over in an earlier one.

use std::collections::BTreeMap;
use std::sync::Mutex;

use crate::error::{Error, ErrorKind, Result};
use crate::game::{Game, History, Side, Verdict};
use crate::job::{Job, lock};
use crate::players::{Opinion, Player, Turn};
use crate::random::{Purpose, Random};
use crate::solve::Solver;

/// What the solver may spend on one look for a mistake.
const SOLVER_NODES: u64 = 100_000;
const MOST_LEADS: usize = 20_000;
/// A move's promise is the guide's score, with this much at random, so that no one branch takes every game.
const NOISE: f32 = 0.3;
/// What it loses if the score is only a bound, and if the solver finds the position easy.
const FOR_A_BOUND: f32 = 0.1;
const FOR_EASE: f32 = 0.5;

/// Openings that end in a move which no game has tried, by their promise.
pub(super) struct Leads<M>(Mutex<BTreeMap<(i32, u64), Vec<M>>>);

impl<M> Leads<M> {
    pub(super) fn new() -> Self {
        Self(Mutex::default())
    }

    fn add(&self, promise: f32, moves: Vec<M>, random: &mut Random) {
        let mut leads = lock(&self.0);
        leads.insert(
            ((1000.0 * (promise + NOISE * random.unit() as f32)) as i32, random.bits()),
            moves,
        );
        if leads.len() > MOST_LEADS {
            leads.pop_first();
        }
    }
}

/// One thread's players.
pub(super) struct Hunter<G: Game> {
    quarry: Box<dyn Player<G>>,
    guide: Box<dyn Player<G>>,
    solver: Option<Box<dyn Solver<G>>>,
}

/// What a quick look by the solver shows.
enum Look<M> {
    TooHard,
    NoMistake,
    Punished(M),
}

impl<G: Game> Hunter<G> {
    pub(super) fn new(
        quarry: Box<dyn Player<G>>,
        guide: Box<dyn Player<G>>,
        solver: Option<Box<dyn Solver<G>>>,
    ) -> Self {
        Self { quarry, guide, solver }
    }

    /// It plays from the start, since a search's move may depend on its earlier turns. The seat, what
    /// is due to it and the verdict are the quarry's.
    pub(super) fn play(
        &mut self,
        game: &G,
        (seat, due): (Side, Verdict),
        leads: &Leads<G::Move>,
        index: u64,
        job: &Job,
    ) -> Result<(History<G>, Verdict)> {
        let [quarrys, random] =
            &mut [Purpose::Move, Purpose::Opening].map(|it| Random::new(job.seed, it, index));
        let mut lead = lock(&leads.0).pop_last().map_or(Vec::new(), |(_, moves)| moves);
        let mut history = History::new(game.start());
        self.quarry.forget();
        self.guide.forget();
        loop {
            job.check_stop()?;
            if let Some(outcome) = history.outcome(game) {
                return Ok((history, outcome.verdict(seat)));
            }
            let (position, planned) =
                (history.position(), lead.get(history.moves().len()).copied());
            let played = match planned {
                _ if game.turn(position) == seat => self.quarry.choose(&mut Turn {
                    game,
                    history: &history,
                    random: quarrys,
                    job,
                })?,
                Some(planned) => planned,
                None => {
                    self.choose(&mut Turn { game, history: &history, random, job }, -due, leads)?
                }
            };
            // A quarry that picks at random may leave the lead.
            if planned != Some(played) {
                lead.clear();
            }
            history.play(game, played);
        }
    }

    /// The hunter's own move. Those that it passes over become leads.
    fn choose(
        &mut self,
        turn: &mut Turn<G>,
        due: Verdict,
        leads: &Leads<G::Move>,
    ) -> Result<G::Move> {
        let ease = match self.look(turn.history.position(), due, turn.job)? {
            Look::Punished(played) => return Ok(played),
            Look::NoMistake => FOR_EASE,
            Look::TooHard => 0.0,
        };
        let thoughts = self.guide.think(turn)?;
        for (played, opinion) in thoughts.moves.into_iter().filter(|it| it.0 != thoughts.best) {
            let doubt = if matches!(opinion, Opinion::Score(_)) { 0.0 } else { FOR_A_BOUND };
            let promise = opinion.score().unwrap_or(-1.0) - doubt - ease;
            leads.add(promise, [turn.history.moves(), &[played]].concat(), turn.random);
        }
        Ok(thoughts.best)
    }

    fn look(&mut self, position: G::Position, due: Verdict, job: &Job) -> Result<Look<G::Move>> {
        let Some(solver) = &mut self.solver else { return Ok(Look::TooHard) };
        let most = solver.nodes() + SOLVER_NODES;
        let mut watch = |nodes| if nodes > most { Err(Error::limit("")) } else { job.check_stop() };
        let look = solver.verdict(position, &mut watch).and_then(|verdict| match verdict > due {
            true => Ok(solver
                .solve(position, &mut |_| job.check_stop())?
                .best
                .map_or(Look::TooHard, Look::Punished)),
            false => Ok(Look::NoMistake),
        });
        look.or_else(
            |error| if error.kind() == ErrorKind::Limit { Ok(Look::TooHard) } else { Err(error) },
        )
    }
}

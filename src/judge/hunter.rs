//! One game of a hunt. It is a best-first search over whole games: each begins with the most promising
//! move that was passed over in an earlier one.

use std::collections::BTreeMap;
use std::sync::Mutex;

use crate::error::{Error, ErrorKind, Result};
use crate::game::{Game, History, Side, Verdict};
use crate::job::{Job, lock};
use crate::players::{Opinion, Player, Thoughts, Turn};
use crate::random::{Purpose, Random};
use crate::solve::Solver;

/// What the solver may spend on one look for a mistake, and what if the whole game is within its reach.
const SOLVER_NODES: u64 = 100_000;
const PATIENT_SOLVER_NODES: u64 = 3_000_000;
const MOST_LEADS: usize = 20_000;
/// A move's promise is its score, with this much at random, so that no one branch takes every game.
const NOISE: f32 = 0.3;
/// What it loses if the score is only a bound.
const FOR_A_BOUND: f32 = 0.1;
/// Where the solver sees no mistake yet, this share of a promise is the quarry's own doubt. It errs where
/// it does not see its way, and less is left to chance.
const DOUBT_SHARE: f32 = 0.6;
const NOISE_IF_SOLVED: f32 = 0.1;
/// A game is given up for a lead that promises this much more, since that must be played from the start.
const COST_OF_A_LEAD: f32 = 0.2;
/// One game in this many is never given up, since a player may fail where it is sure of itself.
const PLAYED_OUT: u64 = 4;

/// Openings that end in a move which no game has tried, by their promise.
pub(super) struct Leads<M>(Mutex<BTreeMap<(i32, u64), Vec<M>>>);

impl<M> Leads<M> {
    pub(super) fn new() -> Self {
        Self(Mutex::default())
    }

    fn best_promise(&self) -> Option<f32> {
        lock(&self.0).last_key_value().map(|((thousandths, _), _)| *thousandths as f32 / 1000.0)
    }

    fn add(&self, promise: f32, moves: Vec<M>, random: &mut Random) {
        let mut leads = lock(&self.0);
        leads.insert(((1000.0 * promise) as i32, random.bits()), moves);
        if leads.len() > MOST_LEADS {
            leads.pop_first();
        }
    }
}

/// One thread's players.
pub(super) struct Hunter<G: Game> {
    pub quarry: Box<dyn Player<G>>,
    /// Plays well, where the solver cannot.
    pub guide: Box<dyn Player<G>>,
    /// Scores every move quickly, where the solver shows that good play would not be enough.
    pub scout: Box<dyn Player<G>>,
    pub solver: Option<Box<dyn Solver<G>>>,
    pub knows_the_value: bool,
}

/// What a quick look by the solver shows.
enum Look<M> {
    TooHard,
    NoMistake,
    Punished(M),
}

impl<G: Game> Hunter<G> {
    /// It plays from the start, since a search's move may depend on its earlier turns. The seat, what
    /// is due to it and the verdict are the quarry's. A game that is given up gives it its due.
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
        let mut confidence = None;
        loop {
            job.check_stop()?;
            if let Some(outcome) = history.outcome(game) {
                return Ok((history, outcome.verdict(seat)));
            }
            let (position, planned) =
                (history.position(), lead.get(history.moves().len()).copied());
            let played = match planned {
                _ if game.turn(position) == seat => {
                    let turn = &mut Turn { game, history: &history, random: quarrys, job };
                    let Thoughts { best, moves, .. } = self.quarry.think(turn)?;
                    let opinion = moves.into_iter().find(|it| it.0 == best);
                    confidence = opinion.and_then(|it| it.1.score()).or(confidence);
                    best
                }
                Some(planned) => planned,
                None => {
                    let turn = &mut Turn { game, history: &history, random, job };
                    let may_give_up = !index.is_multiple_of(PLAYED_OUT);
                    match self.choose(turn, -due, confidence, may_give_up, leads)? {
                        Some(played) => played,
                        None => return Ok((history, due)),
                    }
                }
            };
            // A quarry that picks at random may leave the lead.
            if planned != Some(played) {
                lead.clear();
            }
            history.play(game, played);
        }
    }

    /// The hunter's own move, unless it gives up. Those that it passes over become leads. `confidence`
    /// is the quarry's last score for itself.
    fn choose(
        &mut self,
        turn: &mut Turn<G>,
        due: Verdict,
        confidence: Option<f32>,
        may_give_up: bool,
        leads: &Leads<G::Move>,
    ) -> Result<Option<G::Move>> {
        let (is_solved, thoughts, noise) =
            match self.look(turn.history.position(), due, turn.job)? {
                Look::Punished(played) => return Ok(Some(played)),
                Look::NoMistake => (true, self.scout.analyze(turn)?, NOISE_IF_SOLVED),
                Look::TooHard => (false, self.guide.think(turn)?, NOISE),
            };
        let mut chosen = Some(thoughts.best);
        let to_beat = leads.best_promise().filter(|_| is_solved && may_give_up);
        for (played, opinion) in thoughts.moves {
            let bound = if matches!(opinion, Opinion::Score(_)) { 0.0 } else { FOR_A_BOUND };
            let score = opinion.score().unwrap_or(-1.0) - bound;
            let doubt = confidence.filter(|_| is_solved).map_or(score, |it| -it.clamp(-1.0, 1.0));
            let promise = score + DOUBT_SHARE * (doubt - score) + noise * turn.random.unit() as f32;
            if played == thoughts.best {
                if to_beat.is_none_or(|lead| promise + COST_OF_A_LEAD >= lead) {
                    continue;
                }
                chosen = None;
            }
            leads.add(promise, [turn.history.moves(), &[played]].concat(), turn.random);
        }
        Ok(chosen)
    }

    fn look(&mut self, position: G::Position, due: Verdict, job: &Job) -> Result<Look<G::Move>> {
        let Some(solver) = &mut self.solver else { return Ok(Look::TooHard) };
        let most =
            solver.nodes() + if self.knows_the_value { PATIENT_SOLVER_NODES } else { SOLVER_NODES };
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

//! The judge of one game: what it measures players by, and what it keeps from one job to the next.

use std::ops::RangeInclusive;
use std::sync::{Arc, Mutex};

use super::exact::Examiner;
use super::sample::{Labelled, draw_sample};
use super::tree::Tree;
use crate::error::{Result, refuse};
use crate::game::{Game, Verdict};
use crate::games::Presentation;
use crate::job::{Job, lock};
use crate::notation::{JsonLines, Notation, RecordFormat};
use crate::players::{Maker, Roster, Strength, hard};
use crate::solve::{GeneralSolver, Solver};

/// The most memory that one solver's transposition table may grow to.
pub(crate) const SOLVER_BYTES: usize = 64 << 20;
/// A run needs two: its validation set, and its grade's.
const KEPT_SAMPLES: usize = 2;

type NewSolver<G> = fn(Arc<G>) -> Box<dyn Solver<G>>;
type Deck<G> = fn() -> Vec<Vec<<G as Game>::Move>>;
type Sample<G> = Arc<[Labelled<G>]>;
type SeedAndSize = (u64, usize);

pub(crate) struct Judge<G: Game> {
    pub game: Arc<G>,
    pub notation: Arc<Notation<G>>,
    pub records: &'static dyn RecordFormat<G>,
    pub roster: Roster<G>,
    pub solver: Option<NewSolver<G>>,
    /// The game's value to the side that begins, where that is known and no solver here can tell.
    pub value: Option<Verdict>,
    /// The openings that matches use, where the game has a deck of them.
    pub deck: Option<Deck<G>>,
    /// Otherwise, how many random plies open a match's game.
    pub opening_plies: usize,
    /// The most positions that a walk of the whole game may meet; 0 where it is hopeless.
    pub walk_limit: usize,
    /// How far into a game the solver is quick.
    pub sample_plies: RangeInclusive<usize>,
    /// The players that `grade` plays, where solved positions say too little. A run tracks the first.
    pub baselines: &'static [&'static str],
    /// The games against each of them, unless that is a match's usual number.
    pub grade_games: Option<usize>,
    /// The games against the first of them, at each point of a run's curve.
    pub curve_games: usize,
    examiner: Mutex<Option<Arc<Examiner<G>>>>,
    /// The oldest first.
    samples: Mutex<Vec<(SeedAndSize, Sample<G>)>>,
    idle_solver: Mutex<Option<Box<dyn Solver<G>>>>,
}

impl<G: Game> Judge<G> {
    /// What serves any game.
    pub(crate) fn new(game: Arc<G>, presentation: Arc<dyn Presentation<G>>) -> Self {
        Self {
            notation: Arc::new(Notation::new(game.clone(), presentation)),
            game,
            records: &JsonLines,
            roster: Roster {
                hard: hard::in_any_game,
                material: None,
                blind_selector: false,
                keeps_table: false,
            },
            solver: None,
            value: None,
            deck: None,
            opening_plies: 2,
            walk_limit: 1_000_000,
            sample_plies: RangeInclusive::new(1, 0),
            baselines: &["mcts@nodes=200", "hard"],
            grade_games: None,
            curve_games: 60,
            examiner: Mutex::default(),
            samples: Mutex::default(),
            idle_solver: Mutex::default(),
        }
    }

    /// For a game that has no solver of its own.
    pub(crate) fn with_general_solver(self) -> Self {
        Self { solver: Some(|game| Box::new(GeneralSolver::new(game, SOLVER_BYTES))), ..self }
    }

    /// One of the [`Judge::baselines`].
    pub(super) fn baseline(&self, name: &str) -> Result<Maker<G>> {
        match name.split_once('@') {
            Some((name, search)) => self.roster.baseline(name, Strength::read(search)?),
            None => self.roster.baseline(name, Strength::default()),
        }
    }

    pub(super) fn solver_maker(
        &self,
    ) -> Result<impl Fn() -> Box<dyn Solver<G>> + Send + Sync + use<G>> {
        let (game, Some(new)) = (self.game.clone(), self.solver) else {
            let game = self.game.name();
            refuse!("{game} has no exact solver; use a search, such as `trained@depth=8`");
        };
        Ok(move || new(game.clone()))
    }

    /// The whole game's tree, if it has at most `limit` positions.
    pub(super) fn examiner(&self, limit: usize, job: &Job) -> Result<Option<Arc<Examiner<G>>>> {
        let mut kept = lock(&self.examiner);
        if kept.is_none() {
            job.report(None, || "walking the whole game".into());
            let tree = Tree::walk(&*self.game, limit.min(self.walk_limit), job)?;
            *kept = tree.map(|tree| Arc::new(Examiner::new(&*self.game, tree, self.roster.hard)));
        }
        Ok(kept.clone().filter(|examiner| examiner.tree.positions.len() <= limit))
    }

    /// Solved positions, drawn by the job's seed; none where the solver cannot give any.
    pub(super) fn sample(&self, count: usize, job: &Job) -> Result<Sample<G>> {
        if self.sample_plies.is_empty() {
            return Ok(Arc::default());
        }
        let (key, mut kept) = ((job.seed, count), lock(&self.samples));
        if let Some((_, sample)) = kept.iter().find(|(found, _)| *found == key) {
            return Ok(sample.clone());
        }
        let plies = self.sample_plies.clone();
        let sample: Sample<G> =
            draw_sample(&*self.game, self.solver_maker()?, plies, count, job)?.into();
        if kept.len() == KEPT_SAMPLES {
            kept.remove(0);
        }
        kept.push((key, sample.clone()));
        Ok(sample)
    }

    /// Works with the solver whose table holds the earlier positions, or a new one if that is busy.
    pub(super) fn with_solver<T>(
        &self,
        work: impl FnOnce(&mut dyn Solver<G>) -> Result<T>,
    ) -> Result<T> {
        let (new_solver, idle) = (self.solver_maker()?, lock(&self.idle_solver).take());
        let mut solver = idle.unwrap_or_else(new_solver);
        let result = work(&mut *solver);
        *lock(&self.idle_solver) = Some(solver);
        result
    }
}

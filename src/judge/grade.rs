//! A grade: from the whole game where it can be walked, else from solved positions and the baselines.

use serde::{Deserialize, Serialize};

use super::blunder::Blunder;
use super::estimate::proportion_interval;
use super::exact::Against;
use super::forfeit::{Failures, Forfeit, Forfeiting};
use super::matches::MatchResult;
use super::sample::{Labelled, label, mistakes_on};
use super::schedule::MatchPlan;
use super::standards::Judge;
use crate::error::{Result, refuse};
use crate::game::{Game, History, Side, Verdict};
use crate::job::{Job, lock};
use crate::notation::entries_in;
use crate::players::{Maker, maker};

const SAMPLE: usize = 1000;
const WORST_KEPT: usize = 10;

/// How good a player is. What is filled in depends on the size of the game.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Grade {
    /// The solved positions that it was tried in; `None` where there are none, as in checkers.
    pub positions: Option<usize>,
    /// In how many of them it might give away game value.
    pub mistakes: Option<usize>,
    /// Where the positions are a sample, the 95% interval of the share of mistakes.
    pub interval: Option<[f64; 2]>,
    /// The worst few mistakes.
    pub worst: Vec<Mistake>,
    /// Whether no opponent can hold it below the game's value. Only a walk of the whole game can
    /// show that none can; a hunt may show that one can.
    pub unbeatable: Option<bool>,
    /// If an opponent can: the moves of both sides in such a game. A walk gives a shortest one.
    pub losing_line: Option<Vec<String>>,
    /// The player's seat in that game.
    pub losing_seat: Option<Side>,
    /// Where the whole game was walked: its exact odds.
    pub against: Option<Against>,
    /// Where solved positions say too little: its matches against the baselines.
    pub matches: Vec<MatchResult>,
    /// The positions in which it failed to move, and one such failure.
    #[serde(default)]
    pub(crate) forfeits: usize,
    #[serde(default)]
    pub(crate) failure: Option<Forfeit>,
    /// Where it is known: the game's value to the side that begins.
    #[serde(default)]
    pub(crate) value: Option<Verdict>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) hunt: Option<Hunt>,
}

/// How much a hunt covered.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Hunt {
    pub games: usize,
    /// The different positions in which the player moved.
    pub positions: usize,
    /// Where the game's value is not known: a game in the other seat that the player did not win.
    /// Whatever the value is, this or the losing line is below it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub other_line: Option<Vec<String>>,
}

/// A move that gives away game value.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Mistake {
    /// The position, in the game's notation.
    pub position: String,
    /// The move played.
    pub played: String,
    /// The moves that keep the value.
    pub right: Vec<String>,
    /// The value before the move, for the player.
    pub from: Verdict,
    /// The value after it.
    pub to: Verdict,
}

impl<G: Game> Judge<G> {
    /// Grades on the rows of `positions`, or else as the game allows. With `keep_going`, a player
    /// that fails in a position forfeits there, instead of ending the grade.
    pub(crate) fn grade(
        &self,
        player: &Maker<G>,
        positions: Option<&str>,
        keep_going: bool,
        job: &Job,
    ) -> Result<Grade> {
        let (failures, notation, own) =
            (Failures::default(), self.notation.clone(), player.clone());
        let counted = failures.clone();
        let forfeiting = maker(move || Forfeiting {
            player: own(),
            notation: notation.clone(),
            failures: counted.clone(),
        });
        let player = if keep_going { &forfeiting } else { player };
        let grade = match positions {
            Some(text) => self.grade_positions(player, text, job)?,
            None => self.grade_game(player, keep_going, job)?,
        };
        let (forfeits, failure) = lock(&failures).clone();
        Ok(Grade { forfeits, failure, ..grade })
    }

    fn grade_game(&self, player: &Maker<G>, keep_going: bool, job: &Job) -> Result<Grade> {
        let game = &*self.game;
        if let Some(examiner) = self.examiner(usize::MAX, job)? {
            let policy = examiner.ask(game, player, job)?;
            let (losing_seat, line) = examiner.losing_line(game, &policy).unzip();
            let line = line.map(|moves| History::of(game, game.start(), &moves));
            let worst = examiner.worst_mistakes(game, &policy, WORST_KEPT);
            return Ok(Grade {
                positions: Some(examiner.tree.open_positions().count()),
                mistakes: Some(examiner.mistakes(&policy).count()),
                worst: worst.iter().map(|blunder| self.describe(blunder, None)).collect(),
                unbeatable: Some(line.is_none()),
                losing_line: line.map(|line| self.notation.write_moves(&line)),
                losing_seat,
                value: Some(examiner.tree.verdict(examiner.tree.start(), Side::First)),
                against: Some(examiner.against(game, &policy)),
                ..Grade::default()
            });
        }

        let mut grade = self.grade_on(player, &self.sample(SAMPLE, job)?, &[], job)?;
        let is_unmeasured = grade.positions.is_none() && self.baselines.is_empty();
        let plan = MatchPlan { keep_going, games: self.grade_games, ..MatchPlan::default() };
        for &name in if is_unmeasured { &["hard"] } else { self.baselines } {
            let schedule = self.schedule(2, &plan, job)?;
            grade.matches.push(self.against(player, name, &schedule, job)?);
        }
        Ok(grade)
    }

    pub(crate) fn can_be_walked(&self, job: &Job) -> Result<bool> {
        Ok(self.examiner(usize::MAX, job)?.is_some())
    }

    /// Grades on a file's positions. It leaves out finished games, and solves what a line does not say.
    fn grade_positions(&self, player: &Maker<G>, text: &str, job: &Job) -> Result<Grade> {
        let mut lines = Vec::new();
        for (number, entry) in entries_in(text) {
            let line = entry.and_then(|entry| self.notation.read_labelled(&entry));
            lines.push((number, line.map_err(|error| error.at(format!("line {number}")))?));
        }
        let listed = lines.len();
        lines.retain(|(_, (history, _))| self.game.outcome(history.position()).is_none());
        if lines.is_empty() {
            refuse!("there is no open position to grade; write one a line");
        } else if let ended @ 1.. = listed - lines.len() {
            job.warn(format!(
                "{ended} of the {listed} positions are finished games, and are left out"
            ));
        }

        let (quiet, new_solver) = (job.part(), || self.solver_maker().map(|new| new()));
        let labelled = job.map_counting("solving", lines.len(), new_solver, |solver, index| {
            let (number, (history, verdicts)) = &lines[index];
            let position = history.position();
            let labelled = match (verdicts.clone(), solver) {
                (Some(verdicts), _) => Ok(Labelled { position, verdicts }),
                (None, Ok(solver)) => label(&*self.game, position, &mut **solver, &quiet),
                (None, Err(unsolved)) => Err(unsolved.clone()),
            };
            labelled.map_err(|error| error.at(format!("line {number}")))
        })?;
        let written = Vec::from_iter(lines.into_iter().map(|(_, (history, _))| history));
        self.grade_on(player, &labelled, &written, job)
    }

    /// `written` has the positions as the user wrote them, if the user did.
    fn grade_on(
        &self,
        player: &Maker<G>,
        positions: &[Labelled<G>],
        written: &[History<G>],
        job: &Job,
    ) -> Result<Grade> {
        if positions.is_empty() {
            return Ok(Grade::default());
        }
        let blunders = mistakes_on(&*self.game, player, positions, job)?;
        let giving_away =
            |lost| blunders.iter().filter(move |(_, it)| it.from as i8 - it.to as i8 == lost);
        let worst = giving_away(2).chain(giving_away(1)).take(WORST_KEPT);
        Ok(Grade {
            positions: Some(positions.len()),
            mistakes: Some(blunders.len()),
            interval: Some(proportion_interval(blunders.len(), positions.len())),
            worst: worst
                .map(|(index, blunder)| self.describe(blunder, written.get(*index)))
                .collect(),
            ..Grade::default()
        })
    }

    fn describe(&self, blunder: &Blunder<G>, written: Option<&History<G>>) -> Mistake {
        let write = |&played: &G::Move| self.game.write_move(blunder.position, played);
        Mistake {
            position: self.notation.write(written.unwrap_or(&History::new(blunder.position))),
            played: write(&blunder.played),
            right: blunder.right.iter().map(write).collect(),
            from: blunder.from,
            to: blunder.to,
        }
    }
}

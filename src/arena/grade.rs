//! `grade`: the whole game where it can be walked, else solved positions and the baselines.

use std::path::Path;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::agent::{Agents, Spec};
use super::matches::{MatchPlan, Matches};
use super::{Agent, Arena, Rules};
use crate::error::{Error, Result, quote, refuse};
use crate::game::{Game, History, Side, Verdict, legal_moves};
use crate::job::Job;
use crate::judge::{
    Against, Labelled, MatchResult, Slip, draw_sample, label, mistakes_on, proportion_interval,
};
use crate::text::{entries_in, read_file};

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
    /// Where the whole game was walked: whether no opponent can hold it below the game's value.
    pub unbeatable: Option<bool>,
    /// If an opponent can: the moves of both sides in a shortest such game.
    pub losing_line: Option<Vec<String>>,
    /// The player's seat in that game: `first` or `second`.
    pub losing_seat: Option<String>,
    /// Where the whole game was walked: its exact odds.
    pub against: Option<Against>,
    /// Where solved positions say too little: its matches against the baselines.
    pub matches: Vec<MatchResult>,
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
    /// The value before the move: `win` or `draw`.
    pub from: String,
    /// The value after it: `draw` or `loss`.
    pub to: String,
}

impl Arena {
    /// Grades a player against the truth. `easy`, `hard` and `perfect` are judged by their worst pick,
    /// and any other player that picks at random by one seeded pick.
    pub fn grade(&self, agent: &Agent) -> Result<Grade, Error> {
        self.table.grade(agent, &self.job)
    }

    /// Grades a player on a file with lines of `POSITION [SCORE [OUTCOMES]]`. `OUTCOMES` has `W`, `D`
    /// or `L` for each legal move; where it is left out, the position is solved.
    pub fn grade_positions(&self, agent: &Agent, file: impl AsRef<Path>) -> Result<Grade, Error> {
        let text = read_file(file.as_ref())?;
        self.table
            .grade_positions(agent, &text, &self.job)
            .map_err(|error| error.at(file.as_ref().display()))
    }
}

pub(super) trait Grades {
    fn grade(&self, agent: &Agent, job: &Job) -> Result<Grade>;
    fn grade_positions(&self, agent: &Agent, text: &str, job: &Job) -> Result<Grade>;
}

/// A line of a positions file: its position, and the verdict of each move if the line gives them.
type Line<G> = (History<G>, Option<Vec<(<G as Game>::Move, Verdict)>>);

impl<G: Game> Grades for Arc<Rules<G>> {
    fn grade(&self, agent: &Agent, job: &Job) -> Result<Grade> {
        let (game, player) = (&*self.game, agent.maker(self)?);
        if let Some(examiner) = self.examiner(usize::MAX, job)? {
            let policy = examiner.ask(game, player, job)?;
            let line = examiner.losing_line(game, &policy);
            let worst = examiner.worst_mistakes(game, &policy, WORST_KEPT);
            return Ok(Grade {
                positions: Some(examiner.tree.open_positions().count()),
                mistakes: Some(examiner.mistakes(&policy).count()),
                worst: worst.iter().map(|slip| self.describe(slip, None)).collect(),
                unbeatable: Some(line.is_none()),
                losing_line: line
                    .as_ref()
                    .map(|(_, moves)| self.write_moves(&History::of(game, game.start(), moves))),
                losing_seat: line
                    .map(|(seat, _)| if seat == Side::First { "first" } else { "second" }.into()),
                against: Some(examiner.against(game, &policy)),
                ..Grade::default()
            });
        }

        let mut grade = self.grade_on(agent, &self.sample(SAMPLE, job)?, |_| None, job)?;
        let is_unmeasured = grade.positions.is_none() && self.baselines.is_empty();
        for baseline in if is_unmeasured { &["hard"] } else { self.baselines } {
            let baseline = self.agent(&Spec::read(baseline)?)?;
            grade.matches.push(self.play_match([agent, &baseline], &MatchPlan::default(), job)?);
        }
        Ok(grade)
    }

    fn grade_positions(&self, agent: &Agent, text: &str, job: &Job) -> Result<Grade> {
        let mut lines = Vec::new();
        for (number, entry) in entries_in(text) {
            let line = entry.and_then(|entry| self.read_line(&entry));
            lines.push((number, line.map_err(|error| error.at(format!("line {number}")))?));
        }
        let listed = lines.len();
        lines.retain(|(_, (history, _))| self.game.outcome(history.position()).is_none());
        if lines.is_empty() {
            refuse!("there is no open position to grade; write one a line");
        } else if lines.len() < listed {
            job.warn(format!(
                "{} of the {listed} positions are finished games, and are left out",
                listed - lines.len()
            ));
        }

        let quiet = job.part();
        let labelled = job.map_counting(
            "solving",
            lines.len(),
            || self.solver_maker().map(|new| new()),
            |solver, index| {
                let (number, (history, verdicts)) = &lines[index];
                let position = history.position();
                let labelled = match (verdicts.clone(), solver) {
                    (Some(verdicts), _) => Ok(Labelled { position, verdicts }),
                    (None, Ok(solver)) => label(&*self.game, position, &mut **solver, &quiet),
                    (None, Err(unsolved)) => Err(unsolved.clone()),
                };
                labelled.map_err(|error| error.at(format!("line {number}")))
            },
        )?;
        self.grade_on(agent, &labelled, |index| Some(self.write(&lines[index].1.0)), job)
    }
}

impl<G: Game> Rules<G> {
    /// Seeded, solved positions; none where the solver cannot give any.
    pub(super) fn sample(&self, count: usize, job: &Job) -> Result<Vec<Labelled<G>>> {
        match self.sample_plies.is_empty() {
            true => Ok(Vec::new()),
            false => draw_sample(
                &*self.game,
                self.solver_maker()?,
                self.sample_plies.clone(),
                count,
                job,
            ),
        }
    }

    fn grade_on(
        &self,
        agent: &Agent,
        positions: &[Labelled<G>],
        written: impl Fn(usize) -> Option<String>,
        job: &Job,
    ) -> Result<Grade> {
        if positions.is_empty() {
            return Ok(Grade::default());
        }
        let mut slips = mistakes_on(&*self.game, agent.maker(self)?, positions, job)?;
        slips.sort_by_key(|(_, slip)| slip.to as i8 - slip.from as i8);
        Ok(Grade {
            positions: Some(positions.len()),
            mistakes: Some(slips.len()),
            interval: Some(proportion_interval(slips.len(), positions.len())),
            worst: slips
                .iter()
                .take(WORST_KEPT)
                .map(|(index, slip)| self.describe(slip, written(*index)))
                .collect(),
            ..Grade::default()
        })
    }

    fn describe(&self, slip: &Slip<G>, written: Option<String>) -> Mistake {
        let write = |&played: &G::Move| self.game.write_move(slip.position, played);
        Mistake {
            position: written.unwrap_or_else(|| self.game.write_position(slip.position)),
            played: write(&slip.played),
            right: slip.right.iter().map(write).collect(),
            from: slip.from.word().into(),
            to: slip.to.word().into(),
        }
    }

    fn read_line(&self, line: &str) -> Result<Line<G>> {
        let is_gap = |c: char| c.is_whitespace() || ",;".contains(c);
        let line = line.trim_end_matches(is_gap);
        let split_last = |text| {
            str::rsplit_once(text, is_gap).map(|(rest, last)| (rest.trim_end_matches(is_gap), last))
        };
        let is_outcomes = |word: &str| {
            word.contains(char::is_alphabetic) && word.chars().all(|c| "WDLwdl-".contains(c))
        };
        let (rest, outcomes) = split_last(line)
            .filter(|(_, last)| is_outcomes(last))
            .map_or((line, None), |(r, l)| (r, Some(l)));

        // A last number is the score, unless the line is a position with spaces in it: `4 4 5 3`.
        // Nor is it one after a comma, where spaces part the columns: `B:W18:B12,16 WL`.
        let has_commas = |gap: &str| gap.contains([',', ';']);
        let is_column = |position: &str| {
            outcomes.is_none()
                || has_commas(&line[rest.len()..])
                || !has_commas(&rest[position.len()..])
        };
        let scored = split_last(rest)
            .filter(|(position, last)| last.parse::<i32>().is_ok() && is_column(position))
            .map(|(position, _)| position);
        let is_spaced = |position: &str| {
            outcomes.is_none()
                && position.contains(is_gap)
                && position.split(is_gap).all(|part| part.len() <= 1)
        };
        let history = match scored {
            Some(position) if is_spaced(position) => {
                self.read(rest).or_else(|error| self.read(position).map_err(|_| error))?
            }
            Some(position) => {
                self.read(position).or_else(|error| self.read(rest).map_err(|_| error))?
            }
            None => self.read(rest)?,
        };

        let Some(outcomes) = outcomes else { return Ok((history, None)) };
        let verdict = |letter: char| match letter.to_ascii_uppercase() {
            'W' => Some(Verdict::Win),
            'D' => Some(Verdict::Draw),
            'L' => Some(Verdict::Loss),
            _ => None,
        };
        let (legal, verdicts) = (
            legal_moves(&*self.game, history.position()),
            Vec::from_iter(outcomes.chars().filter_map(verdict)),
        );
        if verdicts.len() != legal.len() {
            refuse!(
                "{} has {} outcomes, but the position has {} legal moves",
                quote(outcomes),
                verdicts.len(),
                legal.len()
            );
        }
        Ok((history, Some(legal.into_iter().zip(verdicts).collect())))
    }
}

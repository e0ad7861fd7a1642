//! A run in progress: play a stretch of games, record them, measure, checkpoint, report.

use std::time::Duration;

use rustc_hash::FxHashSet;

use super::points::{has_stalled, next_point};
use crate::draw::{Results, run_chart};
use crate::error::{Error, ErrorKind, Result, caught};
use crate::job::Job;
use crate::judge::{Point, Skill, Validation};
use crate::learn::{Learner, Length, Recipe, Record};
use crate::phrases::{counted, grouped};
use crate::platform::Instant;
use crate::players::Pupil;
use crate::store::{
    CheckedLog, Events, GameLog, Milestone, Moments, RunFolder, Standing, StatusFile,
};

/// A stretch grows until it takes this long, or has this many games.
const SHORTEST_STRETCH: Duration = Duration::from_millis(10);
const MOST_GAMES_IN_A_STRETCH: u64 = 4096;
/// Checkpoints come this far apart, or further if they would take over 1% of the time.
const SHORTEST_CHECKPOINT_GAP: Duration = Duration::from_millis(250);
/// How long a run that must end still gives to its last round, or to the last point of its chart.
const GRACE: Duration = Duration::from_millis(250);
const GAMES_FOR_OPENINGS: usize = 256;
const FEWEST_GAMES_TO_STALL: u64 = 1000;
/// Of a user's name under the chart's title.
const LONGEST_NAME: usize = 30;

pub(crate) struct Training<'a> {
    pub standing: Standing,
    folder: &'a RunFolder,
    recipe: &'a Recipe,
    job: &'a Job,
    learner: Box<dyn Learner>,
    log: GameLog,
    events: Events,
    moments: Moments,
    status: &'a StatusFile,
    next_checkpoint: Instant,
    has_warned: bool,
    /// Whether the user's game, opponent or evaluator has failed, which leaves the run itself sound.
    has_lost_a_guest: bool,
}

impl<'a> Training<'a> {
    /// Makes the first changes to a folder that is resumed, so every check must come before it.
    pub(crate) fn open(
        folder: &'a RunFolder,
        recipe: &'a Recipe,
        learner: Box<dyn Learner>,
        mut standing: Standing,
        log: CheckedLog,
        status: &'a StatusFile,
        job: &'a Job,
    ) -> Result<Self> {
        let log = log.open(recipe.yours.opponent.as_ref().map_or("", |opponent| &opponent.name))?;
        let events = Events::create(&folder.path, &standing.curve)?;
        let mut moments = Moments::of(&folder.path);
        moments.go_back_to(standing.games);
        status.update(|status| {
            status.curve = standing.curve.iter().map(Milestone::from).collect();
            (status.preparing, status.by_seat) = (None, recipe.is_pure_self_play());
        });

        standing.recipe = recipe.in_folder().to_string();
        let (next_checkpoint, has_warned) = (Instant::now(), false);
        let mut training = Self {
            standing,
            folder,
            recipe,
            job,
            learner,
            log,
            events,
            moments,
            status,
            next_checkpoint,
            has_warned,
            has_lost_a_guest: false,
        };
        training.save_checkpoint()?;
        Ok(training)
    }

    /// Plays until the end, a stop, or a failure of the user's code, and in each case saves the model and the chart.
    pub(crate) fn run(&mut self, validation: Validation) -> Result<()> {
        let ended = self.play_to_the_end(&validation);
        let has_failed = ended.as_ref().is_err_and(|error| error.kind() != ErrorKind::Interrupted);
        if has_failed && !self.has_lost_a_guest {
            return ended;
        }
        self.save_checkpoint()?;
        if let (0, Some(model)) = (self.standing.games, self.learner.pupil().model()) {
            self.folder.save_model(model)?;
        }
        self.save_curve(&validation)?;
        ended.map_err(|error| if has_failed { self.with_what_is_kept(error) } else { error })
    }

    fn with_what_is_kept(&self, failure: Error) -> Error {
        let (folder, games) = (self.folder.path.display(), counted(self.standing.games, "game"));
        failure.at(match self.recipe.yours.evaluator {
            None => {
                format!("{folder} is saved after {games}, and can be resumed once this is mended")
            }
            Some(_) => format!("{folder} keeps the record of {games}"),
        })
    }

    fn play_to_the_end(&mut self, validation: &Validation) -> Result<()> {
        let (started, before) = (Instant::now(), self.standing.seconds);
        let left =
            self.recipe.time.map(|time| time.saturating_sub(Duration::from_secs_f64(before)));
        let deadline = left.and_then(|left| started.checked_add(left + GRACE));
        let playing = Job { deadline, ..self.job.clone() };
        let (mut records, mut stretch) = (Vec::new(), self.learner.stride());
        loop {
            // A point that is given up halfway is still due when the run is resumed.
            let is_finished = self.share_of(self.recipe.length()) >= 1.0;
            if self.is_point_due(is_finished) {
                self.add_point(validation)?;
            }
            if is_finished {
                return Ok(());
            }
            self.job.check_stop()?;
            if Instant::now() >= self.next_checkpoint {
                self.save_checkpoint()?;
            }

            let began = Instant::now();
            self.play(stretch, &playing, &mut records)?;
            if began.elapsed() < SHORTEST_STRETCH && 2 * stretch <= MOST_GAMES_IN_A_STRETCH {
                stretch *= 2;
            }
            self.standing.seconds = before + started.elapsed().as_secs_f64();
            self.status
                .update(|status| status.reached = (self.standing.games, self.standing.seconds));
            self.job.check_stop()?;
            self.job.report(Some(self.share_of(self.recipe.length()).min(1.0)), || self.summary());
        }
    }

    /// Plays up to `stretch` games, but not past the next point or the end, nor once `job` is stopped.
    fn play(&mut self, stretch: u64, job: &Job, records: &mut Vec<Record>) -> Result<()> {
        let played = self.standing.games;
        let mut end = (played + 1).next_multiple_of(stretch);
        for limit in [self.next_point(), self.recipe.length()] {
            if let Length::Games(games) = limit {
                end = end.min(games);
            }
        }
        records.clear();
        let clock = self.recipe.clock(self.standing.seconds);
        let failure = caught(|| self.learner.play(played..end, clock, job, records)).err();
        let end = played + records.len() as u64;
        if !self.learner.is_finite() {
            self.status.update(|status| status.has_diverged = true);
            return Err(Error::new(format!(
                "the weights stopped being finite by game {}, most likely because `learning_rate` ({}) or `momentum` ({}) \
                 is too high; start a new run with lower ones. The last good checkpoint is kept in {}",
                grouped(end),
                self.recipe.learning_rate,
                self.recipe.momentum,
                self.folder.path.display()
            )));
        }
        self.log.add(played, records, self.recipe.record_every)?;
        self.standing.games = end;
        for record in &*records {
            self.standing.results[(1 - record.verdict as i8) as usize] += 1;
        }
        let latest = &records[records.len().saturating_sub(GAMES_FOR_OPENINGS)..];
        let openings = &mut self.standing.openings;
        openings.extend(latest.iter().map(|record| record.opening));
        openings.drain(..openings.len().saturating_sub(GAMES_FOR_OPENINGS));
        let failure = failure.filter(|error| error.kind() != ErrorKind::Interrupted);
        self.has_lost_a_guest = failure.is_some();
        failure.map_or(Ok(()), Err)
    }

    fn share_of(&self, length: Length) -> f64 {
        match length {
            Length::Games(games) => self.standing.games as f64 / games as f64,
            Length::Time(time) => self.standing.seconds / time.as_secs_f64(),
        }
    }

    fn next_point(&self) -> Length {
        next_point(self.recipe, &self.standing, self.learner.stride())
    }

    fn is_point_due(&self, is_finished: bool) -> bool {
        let Some(last) = self.standing.curve.last() else { return true };
        self.standing.games > last.games && (is_finished || self.share_of(self.next_point()) >= 1.0)
    }

    fn point(&self, skill: Skill) -> Point {
        let Standing { games, seconds, results, ref openings, .. } = self.standing;
        let distinct = openings.iter().collect::<FxHashSet<_>>().len();
        let distinct_openings = (distinct > 0).then(|| distinct as f64 / openings.len() as f64);
        Point { games, seconds, results, distinct_openings, skill }
    }

    fn add_point(&mut self, validation: &Validation) -> Result<()> {
        let pupil = self.learner.pupil();
        let skill = validation(&pupil, self.job);
        self.has_lost_a_guest = skill.is_err();
        let point = self.point(skill?);
        self.events.add(&point)?;
        pupil.model().map_or(Ok(()), |model| self.moments.add(point.games, model))?;
        self.status.update(|status| status.curve.push((&point).into()));
        self.standing.curve.push(point);
        self.standing.results = [0; 3];
        if !self.has_warned
            && self.standing.games >= FEWEST_GAMES_TO_STALL
            && self.share_of(self.recipe.length()) >= 0.5
            && has_stalled(&self.standing.curve)
        {
            self.has_warned = true;
            self.job.warn(format!(
                "learning has stalled: the measured skill has not improved in the last half of these {} games",
                grouped(self.standing.games)
            ));
        }
        Ok(())
    }

    /// The model goes with it, so that a kill never leaves an older network in its place.
    fn save_checkpoint(&mut self) -> Result<()> {
        let began = Instant::now();
        self.standing.log = self.log.secure()?;
        if let Some(model) = self.learner.pupil().model() {
            self.folder.save_checkpoint(&self.standing, &mut *self.learner)?;
            if self.standing.games > 0 {
                self.folder.save_model(model)?;
            }
        }
        let now = (self.standing.games, self.standing.seconds);
        self.status.update(|status| (status.reached, status.saved) = (now, now));
        self.status.write();
        self.next_checkpoint = Instant::now() + SHORTEST_CHECKPOINT_GAP.max(100 * began.elapsed());
        Ok(())
    }

    /// A run that was stopped between two points gets one more, if that is quickly measured.
    fn save_curve(&self, validation: &Validation) -> Result<()> {
        let (pupil, mut curve) = (self.learner.pupil(), self.standing.curve.clone());
        if self.standing.results != [0; 3] || curve.is_empty() {
            let hurried = self.job.only_until(Some(Instant::now() + GRACE));
            curve.extend(validation(&pupil, &hurried).ok().map(|skill| self.point(skill)));
        }
        if curve.is_empty() {
            return Ok(());
        }
        let subtitle = format!(
            "{}{}, seed {}, {}",
            if self.share_of(self.recipe.length()) < 1.0 { "Stopped after " } else { "" },
            counted(self.standing.games, "game"),
            self.recipe.seed,
            self.describe(&pupil)
        );
        let Recipe { game, exploration, self_play, yours, .. } = self.recipe;
        let plays_plainly = *exploration == 0.0 && (*self_play == 0.0 || yours.opponent.is_some());
        let results = match (self.recipe.is_pure_self_play(), plays_plainly) {
            (true, _) => Results::OfTheSeats,
            (_, true) => Results::OfThePlayer,
            _ => Results::WithRandomMoves,
        };
        let chart = run_chart(&format!("Learning {game}"), &subtitle, &curve, results);
        self.folder.save_curve(&curve, &chart)
    }

    /// What learns, and against whom.
    fn describe(&self, pupil: &Pupil) -> String {
        let short = |name: &str| {
            String::from_iter(name.chars().filter(|c| !c.is_control()).take(LONGEST_NAME))
        };
        let yours = &self.recipe.yours;
        let learner = match pupil.model() {
            Some(model) => {
                let layers: Vec<_> = model.layers().iter().map(usize::to_string).collect();
                format!("layers {}", layers.join(" → "))
            }
            None => short(yours.evaluator.as_deref().unwrap_or_default()),
        };
        let against = yours.opponent.as_ref().map(|it| format!(", against {}", short(&it.name)));
        learner + &against.unwrap_or_default()
    }

    fn summary(&self) -> String {
        let Standing { games, seconds, curve, .. } = &self.standing;
        let left = seconds * (1.0 / self.share_of(self.recipe.length()) - 1.0).max(0.0);
        let left = humantime::format_duration(Duration::from_secs(left.ceil() as u64));
        let rate = grouped((*games as f64 / seconds) as u64);
        let mut status = format!("{} games, {rate}/s, {left} left", grouped(*games));
        let Some(Point { skill, distinct_openings, .. }) = curve.last() else { return status };
        if let Some((mistakes, positions)) = skill.mistakes {
            status += &format!(", {mistakes} mistakes in {positions}");
        }
        if let Some((score, name)) = &skill.score {
            status += &format!(", {:.0}% against {name}", 100.0 * score);
        }
        if let Some(share) = distinct_openings {
            status += &format!(", {:.0}% distinct openings", 100.0 * share);
        }
        status
    }
}

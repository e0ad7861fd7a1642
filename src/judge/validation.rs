//! The fixed measure of skill that a run is charted against. It is never shown to the learner.

use super::curve::Skill;
use super::sample::mistakes_on;
use super::schedule::MatchPlan;
use super::standards::Judge;
use crate::error::Result;
use crate::game::Game;
use crate::job::Job;
use crate::model::{Evaluator, ModelEvaluator};
use crate::players::{Pupil, Strength};

const LARGEST_WALK: usize = 20_000;
const SCORES_BETWEEN_CHECKS: usize = 64;
const SAMPLE: usize = 600;
const OPENING_PLIES: usize = 4;
/// The same for every run, so that runs can be compared, and unlike `grade`'s usual seed.
const SEED: u64 = 0x7961_7264;

/// The job gives the threads and the time to stop.
pub(crate) type Validation<'a> = Box<dyn Fn(&Pupil, &Job) -> Result<Skill> + 'a>;

impl<G: Game> Judge<G> {
    /// The whole game if it is tiny; else a match against a baseline, or solved positions.
    pub(crate) fn validation(&self, job: &Job) -> Result<Validation<'_>> {
        let (game, job) = (&*self.game, Job { seed: SEED, ..job.clone() });
        let quiet = |job: &Job| Job { seed: SEED, observer: None, ..job.clone() };
        let selector = |pupil: &Pupil| match pupil {
            Pupil::Network(model) => self.roster.model(model.clone(), Strength::default()),
            Pupil::Guest(guest) => guest.maker(self.game.clone()),
        };

        if let Some(examiner) = self.examiner(LARGEST_WALK, &job)? {
            return Ok(Box::new(move |pupil, job| {
                let mut evaluator = InBulk { pupil, job, outcome: Ok(()) };
                let policy = match self.roster.blind_selector || pupil.model().is_none() {
                    true => examiner.select(game, &mut evaluator),
                    false => examiner.ask(game, &selector(pupil), &quiet(job))?,
                };
                evaluator.outcome.and(job.check_stop())?;
                let positions = examiner.tree.open_positions().count();
                Ok(Skill {
                    mistakes: Some((examiner.mistakes(&policy).count(), positions)),
                    unbeatable: Some(examiner.losing_line(game, &policy).is_none()),
                    against: Some(examiner.against(game, &policy)),
                    score: None,
                })
            }));
        }

        if let Some(&name) = self.baselines.first() {
            let (games, random_plies) = (Some(self.curve_games), Some(OPENING_PLIES));
            let schedule =
                self.schedule(2, &MatchPlan { games, random_plies, ..MatchPlan::default() }, &job)?;
            return Ok(Box::new(move |pupil, job| {
                let result = self.against(&selector(pupil), name, &schedule, &quiet(job))?;
                Ok(Skill { score: Some((result.score, name.into())), ..Skill::default() })
            }));
        }

        let sample = self.sample(SAMPLE, &job)?;
        Ok(Box::new(move |pupil, job| {
            let mistakes = mistakes_on(game, &selector(pupil), &sample, &quiet(job))?;
            Ok(Skill { mistakes: Some((mistakes.len(), sample.len())), ..Skill::default() })
        }))
    }
}

/// Scores many afterstates at once. After a stop or a failure it gives zeros at no cost.
struct InBulk<'a> {
    pupil: &'a Pupil,
    job: &'a Job,
    outcome: Result<()>,
}

impl<G: Game> Evaluator<G> for InBulk<'_> {
    fn score(&mut self, game: &G, afterstate: G::Position) -> f32 {
        self.score_all(game, &[afterstate])[0]
    }

    fn score_all(&mut self, game: &G, afterstates: &[G::Position]) -> Vec<f32> {
        let mut scores = match self.pupil {
            Pupil::Network(model) => {
                let mut evaluator = ModelEvaluator::exact(model);
                let parts = afterstates.chunks(SCORES_BETWEEN_CHECKS);
                let parts = parts.take_while(|_| self.job.check_stop().is_ok());
                Vec::from_iter(parts.map(|part| evaluator.score_all(game, part))).concat()
            }
            Pupil::Guest(guest) => guest.score(game, afterstates).unwrap_or_else(|failure| {
                self.outcome = Err(failure);
                Vec::new()
            }),
        };
        scores.resize(afterstates.len(), 0.0);
        scores
    }
}

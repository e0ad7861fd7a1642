//! Learning in rounds. While a frozen copy of the network plays a round's games, the network learns
//! from batches of the replay buffer. All threads share both kinds of work. Neither kind reads what
//! the other writes, so the result does not depend on the threads.

use std::ops::Range;
use std::sync::{Arc, Mutex, OnceLock};
use std::time::Duration;

use super::replay::ReplayBuffer;
use super::self_play::{Played, Round};
use crate::error::{Error, ErrorKind, Result, caught};
use crate::game::Game;
use crate::job::{Job, lock};
use crate::learn::learner::{Learner, Record};
use crate::learn::pairing::Rivals;
use crate::learn::recipe::Recipe;
use crate::model::Model;
use crate::net::{Frozen, Tensor, Trainer};
use crate::phrases::grouped;
use crate::platform::Instant;
use crate::players::Pupil;
use crate::random::{Purpose, Random};

const GAMES_IN_A_TASK: u64 = 4;
/// A round that takes longer reports its own progress.
const SLOW_ROUND: Duration = Duration::from_secs(1);

/// Only this knows the game's type, so that the rest is compiled once.
type PlayGames = Box<dyn Fn(&Round, Range<u64>) -> Result<Played> + Send + Sync>;

enum Half {
    /// Whether it is done.
    Learning(bool),
    /// Each task's first game, and what it yielded.
    Games(Vec<(u64, Option<Played>)>),
}

pub(crate) struct Batched {
    game: String,
    has_symmetry: bool,
    is_blind: bool,
    play_games: PlayGames,
    recipe: Recipe,
    trainer: Trainer,
    /// The network as it was when this round began.
    player: Frozen,
    replay: ReplayBuffer,
    /// By the last game that was recorded. A round that was stopped leaves the trainer further on.
    batches_learnt: u64,
}

impl Batched {
    pub(crate) fn new<G: Game>(
        game: Arc<G>,
        new_rivals: impl Fn(&Recipe) -> Rivals<G> + Send + Sync + 'static,
        mut trainer: Trainer,
        recipe: Recipe,
        is_blind: bool,
    ) -> Result<Self> {
        trainer.weight_decay = recipe.batched.weight_decay as f32;
        let (name, player) = (game.name(), Frozen::new(trainer.network.clone()));
        let replay =
            ReplayBuffer::new(recipe.batched.replay as usize, trainer.network.shape().words())?;
        let has_symmetry = game.symmetries() > 1;
        let idle = Mutex::new(Vec::new());
        let play_games: PlayGames = Box::new(move |round, games| {
            let kept = lock(&idle).pop();
            let mut players = kept.unwrap_or_else(|| round.players(new_rivals(round.recipe)));
            let mut played = Ok(Played::default());
            game.hosting(&mut || played = round.play(&*game, &mut players, games.clone()));
            lock(&idle).push(players);
            played
        });
        Ok(Self {
            game: name,
            has_symmetry,
            is_blind,
            play_games,
            recipe,
            trainer,
            player,
            replay,
            batches_learnt: 0,
        })
    }

    fn model_of(&self, frozen: Frozen) -> Model {
        Model { game: self.game.clone(), encoder: self.recipe.encoder(), frozen }
    }

    /// Plays games of one round. The round's learning goes with its first game. If the job is
    /// stopped or there is a `failure`, this gives the games before the first unfinished one, or none
    /// if learning is left.
    fn play_in_round(
        &mut self,
        games: Range<u64>,
        clock: f64,
        job: &Job,
        failure: &OnceLock<Error>,
    ) -> Result<Vec<Played>> {
        let (recipe, settings, began) = (&self.recipe, &self.recipe.batched, Instant::now());
        let mut batches = self.trainer.steps..self.batches_learnt;
        if games.start.is_multiple_of(settings.round) {
            // Otherwise this round has begun before, and was stopped.
            if batches.start == self.batches_learnt {
                self.player = Frozen::new(self.trainer.network.clone());
            }
            batches.end = (self.replay.added as f64 * settings.reuse) as u64 / settings.batch;
        }
        let (model, is_blind) = (self.model_of(self.player.clone()), self.is_blind);
        let round = Round { recipe, model, is_blind, clock, job };
        let (trainer, rate) =
            (Mutex::new(&mut self.trainer), recipe.rates(games.start, clock).learning);
        let report = |noun: &str, number: u64| {
            if began.elapsed() > SLOW_ROUND {
                job.report(None, || format!("a long round is at {noun} {}", grouped(number)));
            }
        };
        // Threads would only wait for each other in an interpreter, so there one task plays all the games.
        let in_a_task = if job.is_serial { settings.round } else { GAMES_IN_A_TASK };
        let note = |error: Error| {
            if error.kind() != ErrorKind::Interrupted {
                failure.get_or_init(|| error);
            }
        };
        let learn = || {
            let sample = self.replay.sampler();
            batches.clone().try_for_each(|index| {
                report("batch", index + 1);
                let random = &mut Random::new(recipe.seed, Purpose::Replay, index);
                let (size, first) = (settings.batch as usize, index * settings.batch);
                let examples = &|nth| sample(first + nth as u64);
                lock(&trainer).learn_batch(size, examples, rate, random, Some(job))
            })
        };
        let play = |first: u64| {
            job.check_stop()?;
            failure.get().cloned().map_or(Ok(()), Err)?;
            report("game", first + 1);
            (self.play_games)(&round, first..games.end.min(first + in_a_task))
        };
        let mut halves = [Half::Learning(false), Half::Games(Vec::new())];
        job.split(&mut halves, &|half| match half {
            Half::Learning(is_done) => *is_done = caught(learn).map_err(note).is_ok(),
            Half::Games(tasks) => {
                tasks.extend(games.clone().step_by(in_a_task as usize).map(|first| (first, None)));
                job.split(tasks, &|(first, played)| {
                    *played = caught(|| play(*first)).map_err(note).ok()
                });
            }
        });
        let [Half::Learning(true), Half::Games(tasks)] = halves else { return Ok(Vec::new()) };
        let done = Vec::from_iter(tasks.into_iter().map_while(|(_, played)| played));
        if !done.is_empty() {
            self.batches_learnt = batches.end;
        }
        Ok(done)
    }
}

impl Learner for Batched {
    fn play(
        &mut self,
        mut games: Range<u64>,
        clock: f64,
        job: &Job,
        records: &mut Vec<Record>,
    ) -> Result<()> {
        while !games.is_empty() {
            job.check_stop()?;
            let end = games.end.min((games.start + 1).next_multiple_of(self.recipe.batched.round));
            let failure = OnceLock::new();
            for played in self.play_in_round(games.start..end, clock, job, &failure)? {
                self.replay.add(&played.examples);
                games.start += played.records.len() as u64;
                records.extend(played.records);
            }
            failure.into_inner().map_or(Ok(()), Err)?;
        }
        Ok(())
    }

    fn has_symmetry(&self) -> bool {
        self.has_symmetry
    }

    fn stride(&self) -> u64 {
        self.recipe.batched.round
    }

    fn pupil(&self) -> Pupil {
        Pupil::Network(match &self.recipe.yours.start {
            // Rounding might change one of its moves.
            Some(start) if self.trainer.steps == 0 => start.model.clone(),
            _ => self.model_of(Frozen::new(self.trainer.network.clone().rounded())),
        })
    }

    fn is_finite(&self) -> bool {
        self.trainer.network.is_finite()
    }

    fn state(&mut self) -> Vec<Tensor<'_>> {
        let mut state = self.trainer.state();
        state.extend(self.player.thaw().tensors("player"));
        state.extend(self.replay.state());
        state.push(Tensor::count("batches", &mut self.batches_learnt));
        state
    }
}

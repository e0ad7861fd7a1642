//! A network as the classic learner's value function, and that learner as a part of a run.

use std::ops::Range;

use super::approximator::Approximator;
use super::learner::Classic;
use crate::error::Result;
use crate::game::Game;
use crate::job::Job;
use crate::learn::learner::{Learner, Record};
use crate::learn::recipe::{Recipe, Symmetry};
use crate::model::{Encoder, Model};
use crate::net::{Frozen, Tensor, Trainer};
use crate::players::Pupil;
use crate::random::Random;

/// With more weights one game may take seconds, so it must be possible to give it up halfway.
const MOST_QUICK_WEIGHTS: usize = 250_000;

pub(crate) struct NetworkApproximator {
    pub trainer: Trainer,
    encoder: Encoder,
    symmetry: Symmetry,
    inputs: Vec<u64>,
    /// For a large network. Once it is stopped, nothing is scored or learnt, and the game runs out at once.
    job: Option<Job>,
    /// The places of the moves that earn another, so that their scores are the other side's.
    extra_turns: Vec<usize>,
    zeros: Vec<f32>,
}

impl NetworkApproximator {
    pub(crate) fn new(recipe: &Recipe, trainer: Trainer) -> Self {
        Self {
            trainer,
            encoder: recipe.encoder(),
            symmetry: recipe.symmetry,
            inputs: Vec::new(),
            job: None,
            extra_turns: Vec::new(),
            zeros: Vec::new(),
        }
    }

    #[inline]
    fn is_stopped(&self) -> bool {
        self.job.as_ref().is_some_and(|job| job.check_stop().is_err())
    }
}

impl<G: Game> Approximator<G> for NetworkApproximator {
    #[inline]
    fn score_afterstates(
        &mut self,
        game: &G,
        position: G::Position,
        moves: &mut Vec<G::Move>,
    ) -> &[f32] {
        moves.clear();
        self.inputs.clear();
        game.moves(position, |m| moves.push(m));
        if self.is_stopped() {
            self.zeros.resize(moves.len(), 0.0);
            return &self.zeros;
        }
        self.extra_turns.clear();
        let afterstates = moves.iter().enumerate().map(|(place, &played)| {
            let afterstate = game.after(position, played);
            if game.turn(afterstate) == game.turn(position) {
                self.extra_turns.push(place);
            }
            afterstate
        });
        self.encoder.encode_all(game, afterstates, &mut self.inputs);
        let (scores, mover) = (self.trainer.score(&self.inputs), game.turn(position));
        for &place in &self.extra_turns {
            scores[place] = mover.worth(scores[place], !mover);
        }
        scores
    }

    #[inline]
    fn reduces_symmetry(&self) -> bool {
        self.encoder.canonical
    }

    #[inline]
    fn learn(
        &mut self,
        game: &G,
        afterstate: G::Position,
        target: f32,
        rate: f32,
        random: &mut Random,
    ) {
        if self.is_stopped() {
            return;
        }
        self.inputs.clear();
        self.encoder.encode(game, self.symmetry.shown(game, afterstate, random), &mut self.inputs);
        self.trainer.learn(&self.inputs, target, rate, random);
    }
}

impl<G: Game> Learner for Classic<G, NetworkApproximator> {
    fn play(
        &mut self,
        games: Range<u64>,
        clock: f64,
        job: &Job,
        records: &mut Vec<Record>,
    ) -> Result<()> {
        let sizes = self.evaluator.trainer.network.shape().sizes();
        if sizes.windows(2).map(|pair| pair[0] * pair[1]).sum::<usize>() <= MOST_QUICK_WEIGHTS {
            for index in games {
                records.push(self.play_and_learn(index, clock, job)?);
            }
            return Ok(());
        }
        self.evaluator.job = Some(job.clone());
        for index in games {
            let before = self.evaluator.trainer.snapshot();
            let record = self.play_and_learn(index, clock, job)?;
            job.check_stop().inspect_err(|_| self.evaluator.trainer.go_back(before))?;
            records.push(record);
        }
        Ok(())
    }

    fn has_symmetry(&self) -> bool {
        self.game.symmetries() > 1
    }

    fn stride(&self) -> u64 {
        1
    }

    fn pupil(&self) -> Pupil {
        let frozen = Frozen::new(self.evaluator.trainer.network.clone());
        Pupil::Network(Model { game: self.game.name(), encoder: self.evaluator.encoder, frozen })
    }

    fn is_finite(&self) -> bool {
        self.evaluator.trainer.network.is_finite()
    }

    fn state(&mut self) -> Vec<Tensor<'_>> {
        self.evaluator.trainer.state()
    }
}

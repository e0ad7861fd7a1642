//! The evaluator that the classic learner trains, and that learner as a part of a run.

use std::ops::Range;

use super::classic::Classic;
use super::{Learner, Recipe, Record, Symmetry};
use crate::error::Result;
use crate::game::Game;
use crate::job::Job;
use crate::model::{Encoder, Model};
use crate::net::{Frozen, Trainer};
use crate::random::Random;

/// An evaluator that can learn: a network, or in tests a table.
pub(super) trait Approximator<G: Game> {
    /// Lists the legal moves in `moves`, and gives the score of each one's afterstate.
    fn score_afterstates(
        &mut self,
        game: &G,
        position: G::Position,
        moves: &mut Vec<G::Move>,
    ) -> &[f32];

    /// Moves an afterstate's score one step towards `target`.
    fn learn(
        &mut self,
        game: &G,
        afterstate: G::Position,
        target: f32,
        rate: f32,
        random: &mut Random,
    );
}

pub(super) struct NetworkApproximator {
    pub trainer: Trainer,
    encoder: Encoder,
    symmetry: Symmetry,
    inputs: Vec<u64>,
    scores: Vec<f32>,
}

impl NetworkApproximator {
    pub(super) fn new(recipe: &Recipe, trainer: Trainer) -> Self {
        Self {
            trainer,
            encoder: recipe.encoder(),
            symmetry: recipe.symmetry,
            inputs: Vec::new(),
            scores: Vec::new(),
        }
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
        self.scores.clear();
        game.moves(position, |m| moves.push(m));
        let afterstates = moves.iter().map(|&m| game.after(position, m));
        self.encoder.encode_all(game, afterstates, &mut self.inputs);
        self.trainer.score(&self.inputs, &mut self.scores);
        &self.scores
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
        self.inputs.clear();
        self.encoder.encode(game, self.symmetry.shown(game, afterstate, random), &mut self.inputs);
        self.trainer.learn(&self.inputs, &[target], rate, random);
    }
}

impl<G: Game> Learner for Classic<G, NetworkApproximator> {
    fn play(
        &mut self,
        games: Range<u64>,
        clock: f64,
        _: &Job,
        records: &mut Vec<Record>,
    ) -> Result<()> {
        records.extend(games.map(|index| self.play_and_learn(index, clock)));
        Ok(())
    }

    fn stride(&self) -> u64 {
        1
    }

    fn model(&self) -> Model {
        let frozen = Frozen::new(self.evaluator.trainer.network.clone());
        Model { game: self.game.name(), encoder: self.evaluator.encoder, frozen }
    }

    fn is_finite(&self) -> bool {
        self.evaluator.trainer.network.is_finite()
    }

    fn state(&mut self) -> Vec<&mut [u8]> {
        self.evaluator.trainer.state()
    }
}

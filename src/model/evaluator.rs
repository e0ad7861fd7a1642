//! Scoring positions, with a model or in any other way.

use std::array::from_fn;

use super::encoder::Encoder;
use super::trained::Model;
use crate::game::Game;
use crate::net::{SIBLINGS, Scorer};

/// A value function. It scores an afterstate for the waiting side, which has just moved unless a side
/// moves twice running: about 1 for a win and −1 for a loss.
pub(crate) trait Evaluator<G: Game>: Send {
    fn score(&mut self, game: &G, afterstate: G::Position) -> f32;

    /// Whether [`Evaluator::score_siblings`] is quicker than a call for each.
    fn favours_siblings(&self) -> bool {
        false
    }

    /// The scores of 1 to [`SIBLINGS`] afterstates of one position.
    fn score_siblings(&mut self, game: &G, siblings: &[G::Position]) -> [f32; SIBLINGS] {
        from_fn(|nth| siblings.get(nth).map_or(0.0, |&sibling| self.score(game, sibling)))
    }

    fn score_all(&mut self, game: &G, afterstates: &[G::Position]) -> Vec<f32> {
        afterstates.iter().map(|&afterstate| self.score(game, afterstate)).collect()
    }
}

impl<G: Game, F: FnMut(G::Position) -> f32 + Send> Evaluator<G> for F {
    #[inline]
    fn score(&mut self, _: &G, afterstate: G::Position) -> f32 {
        self(afterstate)
    }
}

/// A model at work, with its working memory.
pub(crate) struct ModelEvaluator {
    encoder: Encoder,
    scorer: Scorer,
    inputs: Vec<u64>,
}

impl ModelEvaluator {
    /// It gives the network's very scores, which grades, charts and exports rest on.
    pub(crate) fn exact(model: &Model) -> Self {
        Self {
            encoder: model.encoder,
            scorer: Scorer::exact(model.frozen.clone()),
            inputs: Vec::new(),
        }
    }

    /// For a search, which gains more by speed than it loses by rounding.
    pub(crate) fn quick(model: &Model) -> Self {
        Self {
            encoder: model.encoder,
            scorer: Scorer::quick(model.frozen.clone()),
            inputs: Vec::new(),
        }
    }
}

impl<G: Game> Evaluator<G> for ModelEvaluator {
    #[inline]
    fn score(&mut self, game: &G, afterstate: G::Position) -> f32 {
        self.inputs.clear();
        let is_mirrored = self.encoder.encode(game, afterstate, &mut self.inputs);
        self.scorer.score(view(game, afterstate, is_mirrored), &self.inputs)
    }

    fn favours_siblings(&self) -> bool {
        self.scorer.is_in_integers()
    }

    fn score_siblings(&mut self, game: &G, siblings: &[G::Position]) -> [f32; SIBLINGS] {
        let Self { encoder, scorer, inputs } = self;
        let mirrored = encoder.encode_side_by_side(game, siblings, scorer.lines());
        let mut views = [0; SIBLINGS];
        for (nth, &sibling) in siblings.iter().enumerate() {
            let is_mirrored = mirrored.map_or_else(
                || {
                    inputs.clear();
                    let is_mirrored = encoder.encode(game, sibling, inputs);
                    scorer.set_inputs(nth, inputs);
                    is_mirrored
                },
                |mirrored| mirrored[nth],
            );
            views[nth] = view(game, sibling, is_mirrored);
        }
        scorer.score_siblings(&views[..siblings.len()])
    }

    fn score_all(&mut self, game: &G, afterstates: &[G::Position]) -> Vec<f32> {
        self.inputs.clear();
        self.encoder.encode_all(game, afterstates.iter().copied(), &mut self.inputs);
        self.scorer.score_all(&self.inputs).to_vec()
    }
}

/// Positions are alike only if they are seen from the same side, and in the same mirror.
#[inline(always)]
fn view<G: Game>(game: &G, afterstate: G::Position, is_mirrored: bool) -> usize {
    2 * game.turn(afterstate) as usize + usize::from(is_mirrored)
}

//! A network's inputs as plain numbers, for other runtimes.

use std::sync::Arc;

use super::{Arena, Board, Rules};
use crate::error::{Error, Result};
use crate::game::Game;
use crate::model::Model;
use crate::net::Input;

impl Arena {
    /// What the network sees of each board, as an afterstate of the side that just moved: one row
    /// after another, each as long as the first of [`Model::layers`].
    ///
    /// ```
    /// let arena = afterstate::Arena::new("tictactoe")?;
    /// let model = arena.trained()?;
    /// let inputs = arena.encode(&model, &[arena.board("X../.../...")?, arena.board("XO./.../...")?])?;
    /// assert_eq!(inputs.len(), 2 * model.layers()[0]);
    /// # Ok::<(), afterstate::Error>(())
    /// ```
    pub fn encode(&self, model: &Model, afterstates: &[Board]) -> Result<Vec<f32>, Error> {
        self.table.encode(model, afterstates)
    }
}

pub(super) trait Encodings {
    fn encode(&self, model: &Model, afterstates: &[Board]) -> Result<Vec<f32>>;
}

impl<G: Game> Encodings for Arc<Rules<G>> {
    fn encode(&self, model: &Model, afterstates: &[Board]) -> Result<Vec<f32>> {
        let game = &*self.game;
        model.check_fits(game)?;
        let (input, count) = model.encoder.inputs(game)?;
        let (mut words, mut rows) = (Vec::new(), Vec::with_capacity(count * afterstates.len()));
        for board in afterstates {
            words.clear();
            model.encoder.encode(game, board.history(self)?.position(), &mut words);
            let bit = |index: usize| (words[index / 64] >> (index % 64) & 1) as f32;
            rows.extend((0..count).map(|index| match input {
                Input::Bits => bit(index),
                Input::Numbers => bit(index) + 2.0 * bit(64 + index),
            }));
        }
        Ok(rows)
    }
}

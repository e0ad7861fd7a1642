//! A model: a network, the game that it plays, and how it sees a position.

use std::fmt;

use super::encoder::Encoder;
use crate::error::{Result, refuse};
use crate::game::Game;
use crate::net::Frozen;

/// A trained network, with the name of its game and its encoding.
///
/// ```
/// use afterstate::{Arena, Model};
///
/// # let folder = tempfile::tempdir()?;
/// # let folder = folder.path();
/// let model = Arena::new("tictactoe")?.trained()?;
/// assert_eq!((model.game(), model.layers()), ("tictactoe", vec![18, 64, 32, 1]));
///
/// model.save(folder.join("model.safetensors"))?;
/// model.save_onnx(folder.join("model.onnx"))?;
/// let bytes = Model::load(folder.join("model.safetensors"))?.to_bytes();
/// assert_eq!(Model::from_bytes(&bytes)?.layers(), model.layers());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct Model {
    pub(crate) game: String,
    pub(crate) encoder: Encoder,
    pub(crate) frozen: Frozen,
}

impl Model {
    /// The name of the game that it plays.
    pub fn game(&self) -> &str {
        &self.game
    }

    /// The number of inputs, the units of each hidden layer, and the one output.
    pub fn layers(&self) -> Vec<usize> {
        self.frozen.network().shape().sizes()
    }

    pub(crate) fn check_fits<G: Game>(&self, game: &G) -> Result<()> {
        let (own, name) = (&self.game, game.name());
        if *own != name {
            refuse!("this model plays {own}, not {name}; use a model trained on that game");
        }
        let ((_, needed), found) = (self.encoder.inputs(game)?, self.layers()[0]);
        if found != needed {
            refuse!("this model has {found} inputs, but {own} gives {needed}; train it again");
        }
        Ok(())
    }
}

impl fmt::Debug for Model {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Model").field("game", &self.game).field("layers", &self.layers()).finish()
    }
}

//! A model: a network, the game that it plays, and how it sees a position.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::error::{Result, refuse};
use crate::game::Game;
use crate::net::{Frozen, Input, Scorer};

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

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Encoding {
    /// A number a cell: 1 for the side that just moved, 0 for the other, 2 for empty.
    #[default]
    Numbers,
    /// A bit a cell for the side that just moved, then a bit a cell for the other.
    Planes,
    /// [`Game::features`].
    Features,
    /// [`Game::pattern_bits`].
    Patterns,
}

impl Encoding {
    pub(crate) fn input(self) -> Input {
        if self == Encoding::Numbers { Input::Numbers } else { Input::Bits }
    }
}

/// Turns an afterstate into a network's inputs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Encoder {
    pub encoding: Encoding,
    /// Whether all mirror images of a position are seen as their least.
    pub canonical: bool,
}

impl Encoder {
    /// The kind and the number of inputs.
    pub(crate) fn inputs<G: Game>(self, game: &G) -> Result<(Input, usize)> {
        let count = match (self.encoding, game.cells()) {
            (Encoding::Features, _) => game.feature_count(),
            (Encoding::Patterns, _) => game.pattern_count(),
            (_, 0) => refuse!(
                "{} is not a game of marks on cells; set `encoding` to `features`",
                game.name()
            ),
            (Encoding::Numbers, cells) => cells,
            (Encoding::Planes, cells) => 2 * cells,
        };
        Ok((self.encoding.input(), count))
    }

    /// The inputs of these afterstates as plain numbers, one row after another.
    pub(crate) fn rows<G: Game>(self, game: &G, afterstates: &[G::Position]) -> Result<Vec<f32>> {
        let ((input, count), mut rows, mut words) = (self.inputs(game)?, Vec::new(), Vec::new());
        for &afterstate in afterstates {
            words.clear();
            self.encode(game, afterstate, &mut words);
            let bit = |index: usize| f32::from((words[index / 64] >> (index % 64) & 1) as u8);
            rows.extend((0..count).map(|index| match input {
                Input::Bits => bit(index),
                Input::Numbers => bit(index) + 2.0 * bit(64 + index),
            }));
        }
        Ok(rows)
    }

    #[inline(always)]
    pub(crate) fn encode_all<G: Game>(
        self,
        game: &G,
        afterstates: impl Iterator<Item = G::Position>,
        inputs: &mut Vec<u64>,
    ) {
        match self {
            // The classic recipe's encoding costs less than choosing it anew for each afterstate.
            Self { encoding: Encoding::Numbers, canonical: false } => {
                inputs.extend(afterstates.flat_map(|afterstate| numbers(game, afterstate)));
            }
            _ => afterstates.for_each(|afterstate| _ = self.encode(game, afterstate, inputs)),
        }
    }

    /// Appends the inputs to `inputs`, and says whether they are a mirror image's.
    #[inline(always)]
    pub(crate) fn encode<G: Game>(
        self,
        game: &G,
        afterstate: G::Position,
        inputs: &mut Vec<u64>,
    ) -> bool {
        let seen = if self.canonical { game.canonical(afterstate) } else { afterstate };
        let (cells, [own, other]) = (game.cells(), game.marks(seen));
        match self.encoding {
            Encoding::Numbers => inputs.extend(numbers(game, seen)),
            Encoding::Planes if cells <= 32 => inputs.push(own | other << cells),
            Encoding::Planes => {
                let both = u128::from(own) | u128::from(other) << cells;
                inputs.extend([both as u64, (both >> 64) as u64]);
            }
            Encoding::Features => {
                let start = inputs.len();
                inputs.resize(start + game.feature_count().div_ceil(64), 0);
                game.feature_bits(seen, &mut inputs[start..]);
            }
            Encoding::Patterns => {
                let start = inputs.len();
                inputs.resize(start + game.pattern_count().div_ceil(64), 0);
                return game.pattern_bits(seen, &mut inputs[start..]) ^ (seen != afterstate);
            }
        }
        seen != afterstate
    }
}

/// The cells that are 1, and those that are 2, in [`Encoding::Numbers`].
#[inline(always)]
fn numbers<G: Game>(game: &G, afterstate: G::Position) -> [u64; 2] {
    let [own, other] = game.marks(afterstate);
    [own, !(own | other) & u64::MAX >> (64 - game.cells())]
}

/// A value function. It scores an afterstate for the waiting side, which has just moved unless a side
/// moves twice running: about 1 for a win and −1 for a loss.
pub(crate) trait Evaluator<G: Game>: Send {
    fn score(&mut self, game: &G, afterstate: G::Position) -> f32;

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
        self.scorer
            .score(2 * game.turn(afterstate) as usize + usize::from(is_mirrored), &self.inputs)
    }

    fn score_all(&mut self, game: &G, afterstates: &[G::Position]) -> Vec<f32> {
        self.inputs.clear();
        self.encoder.encode_all(game, afterstates.iter().copied(), &mut self.inputs);
        self.scorer.score_all(&self.inputs).to_vec()
    }
}

//! The settings whose value is one of a few names.

use crate::error::{Result, quote, refuse};
use crate::game::Game;
use crate::learn::value::{Value, choices};
use crate::model::Encoding;
use crate::net::{Optimiser, Output};
use crate::random::Random;

choices!(Method: "online" => Online, "batched" => Batched);
choices!(Encoding: "numbers" => Numbers, "planes" => Planes, "features" => Features, "patterns" => Patterns);
choices!(Output: "linear" => Linear, "tanh" => Tanh);
choices!(Symmetry: "none" => None, "reduce" => Reduce, "augment" => Augment);
choices!(Optimiser: "sgd" => Sgd, "adam" => Adam);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Method {
    #[default]
    Online,
    Batched,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Symmetry {
    #[default]
    None,
    Reduce,
    Augment,
}

impl Symmetry {
    /// The image of a position that the network learns from.
    #[inline]
    pub(crate) fn shown<G: Game>(
        self,
        game: &G,
        position: G::Position,
        random: &mut Random,
    ) -> G::Position {
        match self {
            Symmetry::Augment => game.mirror(position, random.below(game.symmetries())),
            Symmetry::None | Symmetry::Reduce => position,
        }
    }
}

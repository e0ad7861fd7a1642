//! What joins a network to a game.

mod encoder;
mod evaluator;
#[cfg(test)]
mod tests;
mod trained;

pub(crate) use crate::net::SIBLINGS;
pub(crate) use encoder::{Encoder, Encoding};
pub(crate) use evaluator::{Evaluator, ModelEvaluator};
pub use trained::Model;

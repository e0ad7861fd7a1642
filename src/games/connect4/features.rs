//! What a network sees of a position.

use super::{Connect4, Position, Shape};
use crate::game::Planes;

const PLANES: usize = 4;

/// A plane keeps the spare bits between its columns, which are never on.
#[inline]
fn plane_width(shape: &Shape) -> usize {
    (shape.width - 1) * shape.stride + shape.height
}

pub(super) fn count(game: &Connect4) -> usize {
    PLANES * plane_width(&game.shape)
}

/// For each side: its stones, and the empty cells where it would complete a line.
#[inline]
pub(super) fn fill(game: &Connect4, position: Position, words: &mut [u64]) {
    let mut planes = Planes::new(words);
    with_shape!(game, |shape| for stones in [position.moved, position.to_move] {
        planes.push(stones, plane_width(shape));
        planes.push(shape.winning(stones, position.taken()), plane_width(shape));
    })
}

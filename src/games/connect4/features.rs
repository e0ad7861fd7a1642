//! What a network sees of a position. Saved models depend on this order.

use super::{Connect4, Position, Shape};
use crate::game::{Game, Planes};

const PLANES: usize = 7;

/// A plane keeps the spare bits between its columns, which are never on.
#[inline]
fn plane_width(shape: &Shape) -> usize {
    (shape.width - 1) * shape.stride + shape.height
}

pub(super) fn count(game: &Connect4) -> usize {
    PLANES * plane_width(&game.shape) + 2
}

fn tune() -> u32 {
    static T: std::sync::OnceLock<u32> = std::sync::OnceLock::new();
    *T.get_or_init(|| std::env::var("FEAT").unwrap_or("0".into()).parse().unwrap())
}

/// For the side that just moved, then for the side to move: its stones, the empty cells where it
/// would complete a line, and those where it would make three of an open line. Then the cells that
/// can be played, and whose turn it is, which decides who gains from a threat on an odd row.
#[inline]
pub(super) fn fill(game: &Connect4, position: Position, words: &mut [u64]) {
    let (mut planes, taken) = (Planes::new(words), position.taken());
    with_shape!(game, |shape| {
        for (stones, others) in
            [(position.moved, position.to_move), (position.to_move, position.moved)]
        {
            let winning = shape.winning(stones, taken);
            let alive = if tune() & 2 != 0 { shape.in_open_lines(others) } else { u64::MAX };
            planes.push(stones & alive, plane_width(shape));
            planes.push(winning, plane_width(shape));
            planes.push(
                if tune() & 1 != 0 {
                    shape.promising(stones, others) & !taken & !winning
                } else {
                    0
                },
                plane_width(shape),
            );
        }
        planes.push(shape.playable(taken), plane_width(shape));
    });
    planes.push(1 << game.turn(position) as u8, 2);
}

//! What a network sees of a position.

use super::Position;
use crate::game::{Planes, Side};

pub(super) const COUNT: usize = 4 * 32;

/// The men and the kings of the side that just moved, then of the side to move.
///
/// The board is turned so that the side that just moved began on squares 1 to 12.
#[inline]
pub(super) fn fill(position: Position, words: &mut [u64]) {
    let Position { moved, to_move, kings, turn } = position;
    let turned = |squares: u32| if turn == Side::First { squares.reverse_bits() } else { squares };
    let [moved, to_move, kings] = [moved, to_move, kings].map(turned);
    let mut planes = Planes::new(words);
    for pieces in [moved, to_move] {
        planes.push((pieces & !kings).into(), 32);
        planes.push((pieces & kings).into(), 32);
    }
}

//! What a network sees of a position. Saved models depend on this order.

use super::position::Position;
use crate::game::{Planes, Side};

/// Counts are one bit each, and stop at these sizes.
const MEN: u32 = 13;
const KINGS: u32 = 6;
const STEPPERS: u32 = 9;
const LEADS: u32 = 7;
const PIECES: u32 = 25;

pub(super) const COUNT: usize =
    (2 * (2 * 32 + MEN + KINGS + STEPPERS + 1) + LEADS + PIECES) as usize;

#[inline]
pub(super) fn fill(position: Position, words: &mut [u64]) {
    push_all(turned(position), &mut Planes::new(words, COUNT));
}

/// For the side that just moved, then for the side to move: its men and its kings, how many of each,
/// how many pieces have room to step, and whether it has a jump. Then the lead in pieces, and their total.
#[inline(always)]
pub(super) fn push_all(position: Position, planes: &mut Planes) {
    let count = |planes: &mut Planes, count: u32, sizes: u32| {
        planes.push(1 << count.min(sizes - 1), sizes as usize)
    };
    for side in [position.passed(), position] {
        let (men, kings) = (side.to_move & !side.kings, side.to_move & side.kings);
        planes.push(men.into(), 32);
        planes.push(kings.into(), 32);
        count(planes, men.count_ones(), MEN);
        count(planes, kings.count_ones(), KINGS);
        count(planes, side.steppers().count_ones(), STEPPERS);
        planes.push(u64::from(side.jumpers() != 0), 1);
    }
    let (own, other) = (position.moved.count_ones(), position.to_move.count_ones());
    count(planes, (own + LEADS / 2).saturating_sub(other), LEADS);
    count(planes, own + other, PIECES);
}

/// The board is turned so that the side that just moved began on squares 1 to 12.
#[inline(always)]
pub(super) fn turned(position: Position) -> Position {
    let Position { moved, to_move, kings, turn } = position;
    let mut sets = [moved, to_move, kings];
    if turn == Side::First {
        sets = sets.map(u32::reverse_bits);
    }
    let [moved, to_move, kings] = sets;
    Position { moved, to_move, kings, turn: Side::Second }
}

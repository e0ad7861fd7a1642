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

#[inline(always)]
pub(super) fn fill(position: Position, words: &mut [u64]) {
    push_all(turned(position), &mut Planes::new(words, COUNT));
}

/// The side that just moved, then the side to move. Then the lead in pieces, and their total.
#[inline(always)]
pub(super) fn push_all(position: Position, planes: &mut Planes) {
    push_side(position.passed(), planes);
    push_side(position, planes);
    let (own, other) = (position.moved.count_ones(), position.to_move.count_ones());
    push_count((own + LEADS / 2).saturating_sub(other), LEADS, planes);
    push_count(own + other, PIECES, planes);
}

/// Its men and its kings, how many of each, how many pieces have room to step, and whether it has a jump.
#[inline(always)]
fn push_side(side: Position, planes: &mut Planes) {
    let (men, kings) = (side.to_move & !side.kings, side.to_move & side.kings);
    planes.push(men.into(), 32);
    planes.push(kings.into(), 32);
    push_count(men.count_ones(), MEN, planes);
    push_count(kings.count_ones(), KINGS, planes);
    push_count(side.steppers().count_ones(), STEPPERS, planes);
    planes.push(u64::from(side.jumpers() != 0), 1);
}

#[inline(always)]
fn push_count(count: u32, sizes: u32, planes: &mut Planes) {
    planes.push(1 << count.min(sizes - 1), sizes as usize);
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

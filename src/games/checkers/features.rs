//! What a network sees of a position. Saved models depend on this order.

use super::board::INDENTED;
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
const OPPOSITIONS: usize = 6;
pub(super) const PATTERN_COUNT: usize = COUNT + 32 + OPPOSITIONS;

/// For the side that just moved, then for the side to move: its men and its kings, how many of each,
/// how many pieces have room to step, and whether it has a jump. Then the lead in pieces, and their total.
#[inline(always)]
pub(super) fn fill(position: Position, words: &mut [u64]) -> Planes<'_> {
    let mut planes = Planes::new(words);
    let count = |planes: &mut Planes, count: u32, sizes: u32| {
        planes.push(1 << count.min(sizes - 1), sizes as usize)
    };
    for side in [position.passed(), position] {
        let (men, kings) = (side.to_move & !side.kings, side.to_move & side.kings);
        planes.push(turned(position, men), 32);
        planes.push(turned(position, kings), 32);
        count(&mut planes, men.count_ones(), MEN);
        count(&mut planes, kings.count_ones(), KINGS);
        count(&mut planes, side.steppers().count_ones(), STEPPERS);
        planes.push(u64::from(side.jumpers() != 0), 1);
    }
    let (own, other) = (position.moved.count_ones(), position.to_move.count_ones());
    count(&mut planes, (own + LEADS / 2).saturating_sub(other), LEADS);
    count(&mut planes, own + other, PIECES);
    planes
}

/// All that, and then the pieces that just threatened to jump. Last, if the sides have as many pieces:
/// who has the opposition, with up to 3 each, up to 5, or more. That is a parity, which a network is
/// slow to learn for itself.
#[inline]
pub(super) fn fill_patterns(position: Position, words: &mut [u64]) {
    let mut planes = fill(position, words);
    planes.push(turned(position, position.passed().jumpers()), 32);
    let (own, other) = (position.moved.count_ones(), position.to_move.count_ones());
    let parity = (turned(position, !position.empty()) as u32 & INDENTED).count_ones() % 2;
    let stage = own.clamp(2, 6) / 2 - 1;
    planes.push(u64::from(own == other) << (2 * stage + parity), OPPOSITIONS);
}

/// The board is turned so that the side that just moved began on squares 1 to 12.
#[inline(always)]
fn turned(position: Position, squares: u32) -> u64 {
    u64::from(if position.turn == Side::First { squares.reverse_bits() } else { squares })
}

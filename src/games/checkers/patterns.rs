//! More for a network to see: how pieces stand to each other, which it is slow to learn from squares
//! alone. Saved models depend on this order.

use super::board::Direction::{self, *};
use super::board::{INDENTED, RIM};
use super::features::{self, turned};
use super::position::Position;
use crate::game::Planes;

const OPPOSITIONS: usize = 6;
const TWO_ROWS: usize = 8;
/// The squares that have another two rows ahead.
const FACING: usize = 32 - TWO_ROWS;

const IN_A_SET: usize = features::COUNT + 32 + OPPOSITIONS + 2 * 4 * 32 + 2 * 32 + FACING;
const WORDS_IN_A_SET: usize = IN_A_SET.div_ceil(64);

/// The second set starts a new word.
pub(super) const COUNT: usize = 64 * WORDS_IN_A_SET + IN_A_SET;

/// A pattern is worth something else once a king is on the board, so such positions have a set of inputs of
/// their own. That doubles the first layer's weights, and an evaluation sums no more of them.
#[inline(always)]
pub(super) fn fill(position: Position, words: &mut [u64]) {
    let (mut set, words) = ([0; WORDS_IN_A_SET], &mut words[..2 * WORDS_IN_A_SET]);
    fill_set(position, &mut set);
    // A mask, since a branch would keep siblings from being encoded side by side.
    let with_kings = u64::from(position.kings != 0).wrapping_neg();
    for word in 0..WORDS_IN_A_SET {
        words[word] = set[word] & !with_kings;
        words[WORDS_IN_A_SET + word] = set[word] & with_kings;
    }
}

/// The features, the pieces that just threatened to jump, and the opposition. For each side, along each
/// diagonal: its safe steps and its neighbours. Last, the pieces that touch an enemy or face one.
#[inline(always)]
fn fill_set(position: Position, words: &mut [u64]) {
    let position = turned(position);
    let (own, other) = (position.moved, position.to_move);
    let mut planes = Planes::new(words, IN_A_SET);
    features::push_all(position, &mut planes);
    planes.push(position.passed().jumpers().into(), 32);
    planes.push(opposition(position), OPPOSITIONS);
    fill_side(position.passed(), &mut planes);
    fill_side(position, &mut planes);
    fill_neighbours(own, other, &mut planes);
    planes.push((own & other >> TWO_ROWS).into(), FACING);
}

#[inline(always)]
fn fill_side(side: Position, planes: &mut Planes) {
    planes.push((safe_steps(side, DownLeft) | safe_steps(side, UpRight)).into(), 32);
    planes.push((safe_steps(side, DownRight) | safe_steps(side, UpLeft)).into(), 32);
    fill_neighbours(side.to_move, side.to_move, planes);
}

/// Along each diagonal, those of `lower` that stand just below one of `upper`.
#[inline(always)]
fn fill_neighbours(upper: u32, lower: u32, planes: &mut Planes) {
    planes.push((DownLeft.step(upper) & lower).into(), 32);
    planes.push((DownRight.step(upper) & lower).into(), 32);
}

/// The squares that the side to move can step to in this direction, and not be jumped there.
#[inline(always)]
fn safe_steps(side: Position, direction: Direction) -> u32 {
    let (enemy, empty) = (side.passed(), side.empty());
    // An enemy straight ahead lands on the square that the step leaves.
    let mut exposed = direction.back().step(enemy.facing(direction.back())) & !RIM;
    for jump in Direction::ALL {
        exposed |= jump.step(enemy.facing(jump)) & jump.back().step(empty);
    }
    direction.step(side.facing(direction)) & empty & !exposed
}

/// Who has the opposition, if the sides have as many pieces: with up to 3 each, up to 5, or more.
#[inline(always)]
fn opposition(position: Position) -> u64 {
    let (own, other) = (position.moved.count_ones(), position.to_move.count_ones());
    let parity = (!position.empty() & INDENTED).count_ones() % 2;
    let stage = own.clamp(2, 6) / 2 - 1;
    u64::from(own == other) << (2 * stage + parity)
}

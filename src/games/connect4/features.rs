//! What a network sees of a position. Saved models depend on this order.

use super::position::{Connect4, Position, with_shape};
use super::shape::Shape;
use crate::game::{Game, Planes};

const PLANES: usize = 9;

/// A plane keeps the spare bits between its columns, which are never on.
#[inline]
fn plane_width(shape: &Shape) -> usize {
    (shape.width - 1) * shape.stride + shape.height
}

#[inline]
pub(super) fn count(shape: &Shape) -> usize {
    PLANES * plane_width(shape) + 2
}

/// For the side that just moved, then for the side to move: its stones; the empty cells where it
/// would complete a line; the others where it would make three of an open line; and the others that
/// are [`Shape::claimable`]. Then the cells that can be played, and whose turn it is.
#[inline(always)]
pub(super) fn fill(game: &Connect4, position: Position, words: &mut [u64]) {
    with_shape!(game, |shape| {
        let mut planes = Planes::new(words, count(shape));
        fill_side(shape, position.moved, position.to_move, &mut planes);
        fill_side(shape, position.to_move, position.moved, &mut planes);
        planes.push(shape.playable(position.taken()), plane_width(shape));
        planes.push(1 << game.turn(position) as u8, 2);
    });
}

#[inline(always)]
fn fill_side(shape: &Shape, stones: u64, others: u64, planes: &mut Planes) {
    let (taken, width) = (stones | others, plane_width(shape));
    let winning = shape.winning(stones, taken);
    planes.push(stones, width);
    planes.push(winning, width);
    planes.push(shape.promising(stones, others) & !taken & !winning, width);
    planes.push(shape.claimable(stones, taken) & !winning, width);
}

/// The standard board's lines lie in three planes of this many bits.
const LINE_PLANE: usize = 27;

#[inline]
pub(super) fn pattern_count(shape: &Shape) -> usize {
    if shape.is_standard() { 5 * plane_width(shape) + 12 * LINE_PLANE + 2 } else { count(shape) }
}

/// A stone matters only by the lines that it can still complete, so these take the stones' place.
/// For each side: its winning and its claimable cells, as above; its [`Shape::open_lines`] with at least
/// one stone; and those with at least two. Then the cells that can be played, and whose turn it is.
#[inline(always)]
pub(super) fn fill_patterns(game: &Connect4, position: Position, words: &mut [u64]) -> bool {
    if !game.shape.is_standard() {
        fill(game, position, words);
        return false;
    }
    let image = game.mirror(position, 1);
    // No branch, so that several positions fit in a vector.
    let (own, mirrored) = (leftness(position), leftness(image));
    let is_mirrored = (mirrored > own) | (mirrored == own) & (image.min(position) != image);
    let position = if is_mirrored { image } else { position };
    let mut planes = Planes::new(words, pattern_count(&Shape::STANDARD));
    fill_lines(position.moved, position.to_move, &mut planes);
    fill_lines(position.to_move, position.moved, &mut planes);
    planes.push(Shape::STANDARD.playable(position.taken()), plane_width(&Shape::STANDARD));
    planes.push(1 << game.turn(position) as u8, 2);
    is_mirrored
}

/// Patterns show the board with its fuller side on the left, so that like positions look alike.
#[inline(always)]
fn leftness(position: Position) -> u64 {
    let (shape, taken) = (&Shape::STANDARD, position.taken());
    let stones = (taken & ((1 << (3 * shape.stride)) - 1)).count_ones();
    let stacks = [shape.stack(taken, 2), shape.stack(taken, 1), shape.stack(position.moved, 2)];
    stacks.iter().fold(stones.into(), |key, stack| key << shape.height | stack)
}

#[inline(always)]
fn fill_lines(stones: u64, others: u64, planes: &mut Planes) {
    let (shape, taken) = (&Shape::STANDARD, stones | others);
    let winning = shape.winning(stones, taken);
    planes.push(winning, plane_width(shape));
    planes.push(shape.claimable(stones, taken) & !winning, plane_width(shape));
    let [with_one, with_two] = shape.open_lines(stones, others);
    push_lines(with_one, planes);
    push_lines(with_two, planes);
}

#[inline(always)]
fn push_lines([up, across, rising, falling]: [u64; 4], planes: &mut Planes) {
    // Upright lines begin in the lowest three rows, so the last three columns fit above the first.
    let left = 4 * Shape::STANDARD.stride;
    planes.push(up & ((1 << left) - 1) | up >> left << 3, LINE_PLANE);
    planes.push(across, LINE_PLANE);
    planes.push(rising | falling, LINE_PLANE);
}

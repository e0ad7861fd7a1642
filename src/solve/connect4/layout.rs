//! The two boards that the search is compiled for: the standard one, and one of any size.

use super::table::Word;
use crate::games::connect4::{Position, Shape};

pub(super) trait Layout: Copy {
    type Key: Word;

    fn shape(&self) -> &Shape;

    /// A number that no other position has, and never 0: in each column, the stones of the side to
    /// move under a bit that marks the column's height.
    fn key(&self, position: Position) -> Self::Key;
}

#[derive(Clone, Copy)]
pub(super) struct Standard;

#[derive(Clone, Copy)]
pub(super) struct AnySize<'a>(pub &'a Shape);

impl Layout for Standard {
    type Key = u64;

    #[inline(always)]
    fn shape(&self) -> &Shape {
        &Shape::STANDARD
    }

    #[inline(always)]
    fn key(&self, position: Position) -> u64 {
        position.taken().wrapping_add(Shape::STANDARD.bottom) | position.to_move
    }
}

impl Layout for AnySize<'_> {
    type Key = u128;

    #[inline(always)]
    fn shape(&self) -> &Shape {
        self.0
    }

    #[inline(always)]
    fn key(&self, position: Position) -> u128 {
        let (shape, taken) = (self.0, position.taken());
        if shape.has_spare_bits() {
            return ((taken + shape.bottom) | position.to_move).into();
        }
        (0..shape.width).fold(0, |key, column| {
            let stack = |cells| u128::from(shape.stack(cells, column));
            key << (shape.height + 1) | (stack(taken) + 1) | stack(position.to_move)
        })
    }
}

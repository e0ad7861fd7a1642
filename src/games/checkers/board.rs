//! Sets of squares as 32 bits, and the diagonals that join them.

/// The rows that begin with a light square: 1 to 4, 9 to 12 and so on.
pub(super) const INDENTED: u32 = 0x0f0f_0f0f;
const LEFT_EDGE: u32 = 0x1010_1010;
const RIGHT_EDGE: u32 = 0x0808_0808;
/// Where White's men are crowned.
pub(super) const TOP_ROW: u32 = 0xf;
/// Where Black's men are crowned.
pub(super) const BOTTOM_ROW: u32 = 0xf << 28;
/// A piece here cannot be jumped.
pub(super) const RIM: u32 = TOP_ROW | BOTTOM_ROW | LEFT_EDGE | RIGHT_EDGE;

/// Black's men go down the diagram, and White's go up.
#[derive(Clone, Copy)]
pub(super) enum Direction {
    DownLeft,
    DownRight,
    UpLeft,
    UpRight,
}

use Direction::*;

impl Direction {
    pub(super) const ALL: [Direction; 4] = [DownLeft, DownRight, UpLeft, UpRight];

    /// The squares one step this way from `squares`.
    #[inline(always)]
    pub(super) const fn step(self, squares: u32) -> u32 {
        let (indented, flush) = (squares & INDENTED, squares & !INDENTED);
        match self {
            DownLeft => indented << 4 | (flush & !LEFT_EDGE) << 3,
            DownRight => (indented & !RIGHT_EDGE) << 5 | flush << 4,
            UpLeft => indented >> 4 | (flush & !LEFT_EDGE) >> 5,
            UpRight => (indented & !RIGHT_EDGE) >> 3 | flush >> 4,
        }
    }

    /// The squares two steps this way, which is the same shift on every row.
    #[inline(always)]
    pub(super) const fn leap(self, squares: u32) -> u32 {
        let (leftward, rightward) = (squares & 0xeeee_eeee, squares & 0x7777_7777);
        match self {
            DownLeft => leftward << 7,
            DownRight => rightward << 9,
            UpLeft => leftward >> 9,
            UpRight => rightward >> 7,
        }
    }

    #[inline(always)]
    pub(super) const fn back(self) -> Direction {
        Self::ALL[3 - self as usize]
    }
}

/// The bit of a square from 1 to 32.
pub(super) fn bit(square: usize) -> u32 {
    1 << (square - 1)
}

/// The numbers, from 1, of a set of squares.
pub(super) fn numbers(squares: u32) -> impl Iterator<Item = usize> {
    crate::game::ones(squares.into()).map(|index| index + 1)
}

/// Where a square from 1 to 32 lies among the diagram's 64 cells.
pub(super) fn cell(square: usize) -> usize {
    2 * (square - 1) + usize::from(bit(square) & INDENTED != 0)
}

/// The square from 1 to 32 on one of the diagram's 64 cells; `None` on a light one.
pub(super) fn square(cell: usize) -> Option<usize> {
    ((cell / 8 + cell) % 2 == 1).then_some(cell / 2 + 1)
}

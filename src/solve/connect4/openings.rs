//! The opening table of the standard board: scores that take the solver long to find.
//!
//! `openings.bin` is what `tabulate.rs` gives: entries of the transposition table, in rising order, each
//! as 8 little-endian bytes. Only the solver reads it.

use super::layout::{Layout, Standard};
use super::table::{Bounds, unpack_entry};
use crate::games::connect4::{Position, Shape};

/// Later positions are quickly solved.
pub(super) const FEWEST_EMPTY: i32 = 32;

#[derive(Clone, Copy)]
pub(super) struct Openings(pub &'static [[u8; 8]]);

impl Openings {
    pub(super) const NONE: Self = Self(&[]);
    pub(super) const STANDARD: Self = Self(include_bytes!("openings.bin").as_chunks().0);

    #[inline(never)]
    pub(super) fn get(self, position: Position) -> Bounds {
        let entry = |bytes: &[u8; 8]| unpack_entry(u64::from_le_bytes(*bytes));
        let found = self.0.binary_search_by_key(&key(position), |bytes| entry(bytes).0);
        found.map_or(Bounds::UNKNOWN, |index| entry(&self.0[index]).1)
    }
}

/// Mirror images share it.
pub(super) fn key(position: Position) -> u64 {
    let mirror = |cells| Shape::STANDARD.mirror(cells);
    let image = Position { moved: mirror(position.moved), to_move: mirror(position.to_move) };
    Standard.key(position).min(Standard.key(image))
}

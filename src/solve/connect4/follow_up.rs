//! What a side is sure of by always answering on top of the opponent's stone.
//!
//! This is Victor Allis's zugzwang argument. Pair off the empty cells of each column from the top
//! down. The follower gets the upper cell of every pair. An even number of cells may be left over,
//! all of them playable; the follower answers one with another, and counts on none of them.

use crate::games::connect4::{Position, Shape};

/// No score is this low.
pub(super) const NOTHING: i64 = -64;

/// The least score of the side that just moved, whose winning cells are `threats`: 1, 0 or
/// [`NOTHING`]. It has no branches, so that all the moves of a position can be judged at once.
#[inline(always)]
pub(super) fn assured(shape: &Shape, position: Position, threats: u64, even_left: bool) -> i64 {
    if !shape.has_spare_bits() {
        return NOTHING;
    }
    let (taken, mut upper) = (position.taken(), shape.top_parity);
    let covered = shape.board & !taken & !shape.playable(taken);
    let mut paired = even_left;
    if !even_left {
        // One column must end early, at a threat with an odd number of cells above it.
        let odd_threats = threats & covered & !upper;
        let threat = odd_threats & odd_threats.wrapping_neg();
        upper ^= shape.columns_of(threat);
        paired = threat != 0;
    }
    let claimed = upper & covered;
    let never_played = shape.all_above(threats & claimed);
    let follower = position.moved | claimed;
    let opponent = shape.board & !follower & !never_played;
    let holds = paired & !shape.has_first_line(opponent, follower);
    if holds { shape.has_line(follower).into() } else { NOTHING }
}

//! A position of a live game. It carries the steps that led to it, from which its Python object can
//! be made again.

use std::cmp::Ordering;
use std::hash::{Hash, Hasher};

use afterstate::{Outcome, Side};

/// A longer line leaves an anchor behind.
const STEPS: usize = 120;
/// A step is a move's place in move order, or this plus the number of a symmetry.
pub const MIRROR: u16 = 1 << 15;

#[derive(Clone, Copy)]
pub struct Label {
    pub key: u128,
    pub turn: Side,
    pub outcome: Option<Outcome>,
}

#[derive(Clone, Copy)]
pub struct Position {
    pub label: Label,
    /// The key of the position before its last step.
    pub parent: u128,
    pub plies: usize,
    /// Where its steps begin.
    pub anchor: usize,
    length: usize,
    steps: [u16; STEPS],
}

impl Position {
    pub fn at_anchor(label: Label, anchor: usize) -> Self {
        Self { label, parent: 0, plies: 0, anchor, length: 0, steps: [0; STEPS] }
    }

    /// One step further. If there is no room for it, `anchor` must make this position an anchor.
    #[inline(always)]
    pub fn then(&self, step: u16, label: Label, anchor: impl FnOnce() -> usize) -> Self {
        let plies = self.plies + usize::from(step < MIRROR);
        let mut next = Self { label, parent: self.key(), plies, ..*self };
        if next.length == STEPS {
            (next.anchor, next.length) = (anchor(), 0);
        }
        next.steps[next.length] = step;
        next.length += 1;
        next
    }

    /// Those since its anchor.
    pub fn steps(&self) -> &[u16] {
        &self.steps[..self.length]
    }

    pub fn key(&self) -> u128 {
        self.label.key
    }
}

impl PartialEq for Position {
    fn eq(&self, other: &Self) -> bool {
        self.key() == other.key()
    }
}

impl Eq for Position {}

impl PartialOrd for Position {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Ord for Position {
    fn cmp(&self, other: &Self) -> Ordering {
        self.key().cmp(&other.key())
    }
}

impl Hash for Position {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.key().hash(state);
    }
}

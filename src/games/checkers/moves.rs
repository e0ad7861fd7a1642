//! Moves, and how they are found.

use super::board::Direction::{self, *};
use super::position::Position;
use crate::game::{Side, ones};
use crate::random::share_of;

const SQUARE_BITS: u32 = 5;
const DIRECTION_BITS: u32 = 2;

/// A step, or a capture with its whole path.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Move {
    pub(super) captured: u32,
    /// From the lowest bits: the first square, the last, and the direction of each jump, last first.
    /// No capture has more than nine jumps, so they fit.
    route: u32,
}

impl Move {
    /// Takes the first and the last square as bits.
    #[inline]
    const fn new(from: u32, to: u32, captured: u32, directions: u32) -> Self {
        let ends = from.trailing_zeros() | to.trailing_zeros() << SQUARE_BITS;
        Self { captured, route: ends | directions << (2 * SQUARE_BITS) }
    }

    #[inline]
    pub(super) fn from(self) -> u32 {
        1 << (self.route % 32)
    }

    #[inline]
    pub(super) fn to(self) -> u32 {
        1 << ((self.route >> SQUARE_BITS) % 32)
    }

    /// The first and the last square, as one number.
    #[inline]
    pub(super) fn ends(self) -> usize {
        self.route as usize % (1 << (2 * SQUARE_BITS))
    }

    /// The numbers of the squares that the piece stands on, from first to last.
    pub(super) fn squares(self) -> Vec<usize> {
        let mut path = vec![self.from()];
        for later_jumps in (1..self.captured.count_ones()).rev() {
            let direction = (self.route >> (2 * SQUARE_BITS + DIRECTION_BITS * later_jumps)) % 4;
            path.push(Direction::ALL[direction as usize].leap(path[path.len() - 1]));
        }
        path.push(self.to());
        path.into_iter().flat_map(super::board::numbers).collect()
    }
}

/// The move that each bit of [`Position::steps`] stands for. Those off the board are never read.
static STEPS: [[Move; 64]; 2] = {
    let mut steps = [[Move { captured: 0, route: 0 }; 64]; 2];
    let mut index = 0;
    while index < 128 {
        let from = 1 << (index % 32);
        steps[index / 64][index % 64] =
            Move::new(from, Direction::ALL[index / 32].step(from), 0, 0);
        index += 1;
    }
    steps
};

impl Position {
    /// The same board with the other side to move.
    #[inline]
    pub(super) fn passed(self) -> Self {
        Self { moved: self.to_move, to_move: self.moved, turn: !self.turn, ..self }
    }

    #[inline]
    pub(super) fn empty(self) -> u32 {
        !(self.moved | self.to_move)
    }

    /// The pieces of the side to move that may go this way.
    #[inline(always)]
    pub(super) fn facing(self, direction: Direction) -> u32 {
        let forward = matches!(direction, DownLeft | DownRight) == (self.turn == Side::First);
        self.to_move & (self.kings | u32::from(forward).wrapping_neg())
    }

    #[inline(always)]
    fn stepping(self, direction: Direction) -> u32 {
        self.facing(direction) & direction.back().step(self.empty())
    }

    #[inline(always)]
    fn jumping(self, direction: Direction) -> u32 {
        let back = direction.back();
        self.facing(direction) & back.step(self.moved) & back.leap(self.empty())
    }

    /// The pieces of the side to move that have room to step, even if a capture forbids it.
    #[inline]
    pub(super) fn steppers(self) -> u32 {
        in_any_direction(|direction| self.stepping(direction))
    }

    /// The pieces of the side to move that can jump.
    #[inline(always)]
    pub(super) fn jumpers(self) -> u32 {
        in_any_direction(|direction| self.jumping(direction))
    }

    /// The empty squares where those of `pieces` that belong to the side to move could step.
    #[inline]
    pub(super) fn step_targets(self, pieces: u32) -> u32 {
        in_any_direction(|direction| direction.step(self.facing(direction) & pieces)) & self.empty()
    }

    /// A bit for each step: 32 squares for each direction, down in one word and up in the other.
    #[inline]
    fn steps(self) -> [u64; 2] {
        let pair =
            |left, right| u64::from(self.stepping(left)) | u64::from(self.stepping(right)) << 32;
        [pair(DownLeft, DownRight), pair(UpLeft, UpRight)]
    }

    #[inline]
    pub(super) fn each_move(self, mut each: impl FnMut(Move)) {
        let jumpers = self.jumpers();
        if jumpers != 0 {
            return self.each_capture(jumpers, &mut each);
        }
        for (steps, table) in self.steps().into_iter().zip(&STEPS) {
            ones(steps).for_each(|index| each(table[index]));
        }
    }

    #[inline]
    pub(super) fn random_move(self, bits: u64) -> Move {
        let jumpers = self.jumpers();
        if jumpers != 0 {
            return self.random_capture(jumpers, bits);
        }
        let steps = self.steps();
        let [down, up] = steps.map(|word| word.count_ones() as usize);
        let chosen = share_of(bits, down + up);
        let (word, skipped) = if chosen < down { (0, chosen) } else { (1, chosen - down) };
        STEPS[word][ones(steps[word]).nth(skipped).expect("an open position has a move")]
    }

    fn random_capture(self, jumpers: u32, bits: u64) -> Move {
        let count_and_take = |wanted| {
            let (mut count, mut taken) = (0, None);
            self.each_capture(jumpers, &mut |capture| {
                taken = if count == wanted { Some(capture) } else { taken };
                count += 1;
            });
            (count, taken.expect("a piece that can jump has a capture"))
        };
        let (count, first) = count_and_take(0);
        match share_of(bits, count) {
            0 => first,
            chosen => count_and_take(chosen).1,
        }
    }

    fn each_capture(self, jumpers: u32, each: &mut impl FnMut(Move)) {
        for index in ones(jumpers.into()) {
            let from = 1 << index;
            let allowed = Direction::ALL.map(|direction| self.facing(direction) & from != 0);
            // The piece leaves its square, so a king may come back to it.
            let landings = allowed.map(|may| if may { self.empty() | from } else { 0 });
            Jumper { from, enemies: self.moved, landings }.jump_on(from, 0, 0, each);
        }
    }
}

#[inline(always)]
fn in_any_direction(squares: impl Fn(Direction) -> u32) -> u32 {
    squares(DownLeft) | squares(DownRight) | squares(UpLeft) | squares(UpRight)
}

/// One piece in the middle of a capture.
struct Jumper {
    from: u32,
    enemies: u32,
    /// Where it may land in each direction. A man has nowhere backward, so crowning ends its move.
    landings: [u32; 4],
}

impl Jumper {
    fn jump_on(&self, at: u32, captured: u32, directions: u32, each: &mut impl FnMut(Move)) {
        let open = in_any_direction(|direction| {
            let over = direction.step(at) & self.enemies & !captured;
            let landing = direction.leap(at) & self.landings[direction as usize];
            u32::from((over != 0) & (landing != 0)) << direction as u32
        });
        if open == 0 {
            each(Move::new(self.from, at, captured, directions));
        }
        for index in ones(open.into()) {
            let (direction, taken) = (Direction::ALL[index], directions << DIRECTION_BITS);
            let captured = captured | direction.step(at);
            self.jump_on(direction.leap(at), captured, taken | index as u32, each);
        }
    }
}

//! Sixteen floats or 32 short integers at a time, in the widest registers that this CPU has.
//!
//! Every path does the same operations in the same order, and none fuses a multiply with an add,
//! so all give the same bits.

use bytemuck::{Pod, Zeroable, cast};

pub(super) const LANES: usize = 16;
/// So many of a word's changes are listed without a branch, which would often be guessed wrong.
pub(super) const USUAL_CHANGES: usize = 3;

/// The unit of storage: one cache line.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C, align(64))]
pub(super) struct Block(pub [f32; LANES]);

/// The same for integers: a pair of shorts in each lane.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C, align(64))]
pub(super) struct Pairs(pub [i16; 2 * LANES]);

/// The same for inputs.
pub(crate) type Line = [u64; WORDS_IN_A_LINE];
pub(crate) const WORDS_IN_A_LINE: usize = 8;

pub(super) trait Lanes: Copy {
    type Vector: Pod;
    /// In each lane a pair of shorts, or one 32-bit sum.
    type Integers: Pod;
    /// How many blocks stay in registers, with some to spare.
    const TILE: usize;

    fn add(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    fn sub(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    fn mul(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    fn relu(self, a: Self::Vector) -> Self::Vector;
    fn splat(self, x: f32) -> Self::Vector;
    /// A bit for each lane above zero.
    fn positives(self, a: Self::Vector) -> u16;
    /// Zeroes the lanes whose bit is not set.
    fn keep(self, lanes: u16, a: Self::Vector) -> Self::Vector;
    /// Adds the upper half of the lanes to the lower half until one is left.
    fn sum(self, a: Self::Vector) -> f32;

    fn splat_pair(self, pair: i32) -> Self::Integers;
    /// Adds or takes away each short, as its sign is 1 or −1, and wraps round.
    fn add_signed(
        self,
        sums: Self::Integers,
        a: Self::Integers,
        signs: Self::Integers,
    ) -> Self::Integers;
    /// Adds the dot product of each lane's two pairs to its 32-bit sum.
    fn add_dots(self, sums: Self::Integers, a: Self::Integers, b: Self::Integers)
    -> Self::Integers;
    fn relu_shorts(self, a: Self::Integers) -> Self::Integers;
    /// A bit for each short above zero.
    fn positive_shorts(self, a: Self::Integers) -> u32;
    /// Pairs each short of `a` with the same short of `b`, in the lane that [`zipped_short`] says.
    fn zip(self, a: Self::Integers, b: Self::Integers) -> [Self::Integers; 2];
    fn sums_as_floats(self, sums: Self::Integers) -> Self::Vector;

    /// As [`Lanes::splat_pair`], but quicker for two shorts that lie apart in memory.
    #[inline(always)]
    fn splat_shorts(self, low: i16, high: i16) -> Self::Integers {
        self.zip(cast([low; 2 * LANES]), cast([high; 2 * LANES]))[0]
    }

    /// Writes `first` plus the number of each set bit to the start of `list`, without a branch.
    #[inline(always)]
    fn list_bits(self, bits: u16, first: u32, list: &mut [u32; LANES]) {
        let [low, high] = bits.to_le_bytes();
        let length = list_byte(low, first, list);
        list_byte(high, first + 8, &mut list[length..]);
    }

    /// Appends a number for each bit that differs in the first `words`, in any order: twice its place,
    /// plus 1 if it is on in `to`. It gives the new length, past which `list` must have room for 64.
    #[inline(always)]
    fn list_changes(
        self,
        [from, to]: [&[Line]; 2],
        words: usize,
        list: &mut [u32],
        mut length: usize,
    ) -> usize {
        for (index, (&from, &to)) in
            from.as_flattened()[..words].iter().zip(to.as_flattened()).enumerate()
        {
            let (room, mut left) = (&mut list[length..length + 64], from ^ to);
            let count = left.count_ones() as usize;
            let mut take = |change: &mut u32| {
                let bit = left.trailing_zeros();
                *change = 2 * (64 * index as u32 + bit) + (to.wrapping_shr(bit) & 1) as u32;
                left &= left.wrapping_sub(1);
            };
            for nth in 0..USUAL_CHANGES {
                take(&mut room[nth]);
            }
            for nth in USUAL_CHANGES..count {
                take(&mut room[nth]);
            }
            length += count;
        }
        length
    }

    /// Whether tic-tac-toe's shapes get kernels of their own.
    #[inline(always)]
    fn unrolls(self) -> bool {
        true
    }

    #[inline(always)]
    fn load(self, block: &Block) -> Self::Vector {
        cast(*block)
    }

    #[inline(always)]
    fn store(self, a: Self::Vector) -> Block {
        cast(a)
    }
}

/// Which short [`Lanes::zip`] takes to this one of its 32 lanes. CPUs zip each eight shorts apart: four
/// go to the first vector, and four to the second.
#[inline(always)]
pub(super) fn zipped_short(lane: usize) -> usize {
    lane % LANES / 4 * 8 + lane / LANES * 4 + lane % 4
}

/// Unlike `std::array::from_fn` it is always inlined, as all that a kernel calls must be.
#[inline(always)]
pub(super) fn from_fn<T: Pod, const N: usize>(item: impl Fn(usize) -> T) -> [T; N] {
    let mut items = [T::zeroed(); N];
    for index in 0..N {
        items[index] = item(index);
    }
    items
}

/// [`Lanes::list_bits`] for eight bits. It gives their count.
#[inline(always)]
fn list_byte(byte: u8, first: u32, list: &mut [u32]) -> usize {
    let numbers = &BITS_OF_BYTE[usize::from(byte)];
    let room: &mut [u32; 8] = list.first_chunk_mut().expect("a list has room to spare");
    *room = from_fn(|nth| first + numbers[nth]);
    byte.count_ones() as usize
}

pub(super) static BITS_OF_BYTE: [[u32; 8]; 256] = {
    let mut table = [[0; 8]; 256];
    let mut byte = 0;
    while byte < 256 {
        let (mut left, mut count) = (byte as u32, 0);
        while left != 0 {
            table[byte][count] = left.trailing_zeros();
            (left, count) = (left & (left - 1), count + 1);
        }
        byte += 1;
    }
    table
};

/// Ordinary code, which the compiler vectorises for the baseline CPU.
#[derive(Clone, Copy, Debug)]
pub(super) struct Plain;

macro_rules! lanewise {
    ($($name:ident $operator:tt),*) => {$(
        #[inline(always)]
        fn $name(self, a: [f32; LANES], b: [f32; LANES]) -> [f32; LANES] {
            from_fn(|lane| a[lane] $operator b[lane])
        }
    )*};
}

impl Lanes for Plain {
    type Vector = [f32; LANES];
    type Integers = [i16; 2 * LANES];
    const TILE: usize = 2;

    lanewise!(add +, sub -, mul *);

    /// Few CPUs take this path, and every build would pay for them.
    #[inline(always)]
    fn unrolls(self) -> bool {
        false
    }

    #[inline(always)]
    fn relu(self, a: Self::Vector) -> Self::Vector {
        from_fn(|lane| if a[lane] > 0.0 { a[lane] } else { 0.0 })
    }

    #[inline(always)]
    fn splat(self, x: f32) -> Self::Vector {
        [x; LANES]
    }

    #[inline(always)]
    fn positives(self, a: Self::Vector) -> u16 {
        (0..LANES).fold(0, |bits, lane| bits | u16::from(a[lane] > 0.0) << lane)
    }

    #[inline(always)]
    fn keep(self, lanes: u16, a: Self::Vector) -> Self::Vector {
        from_fn(|lane| if lanes >> lane & 1 == 1 { a[lane] } else { 0.0 })
    }

    #[inline(always)]
    fn sum(self, a: Self::Vector) -> f32 {
        let eight: [f32; 8] = from_fn(|lane| a[lane] + a[lane + 8]);
        let four: [f32; 4] = from_fn(|lane| eight[lane] + eight[lane + 4]);
        (four[0] + four[2]) + (four[1] + four[3])
    }

    #[inline(always)]
    fn splat_pair(self, pair: i32) -> Self::Integers {
        cast([pair; LANES])
    }

    #[inline(always)]
    fn add_signed(
        self,
        sums: Self::Integers,
        a: Self::Integers,
        signs: Self::Integers,
    ) -> Self::Integers {
        from_fn(|short| sums[short].wrapping_add(a[short].wrapping_mul(signs[short])))
    }

    #[inline(always)]
    fn add_dots(
        self,
        sums: Self::Integers,
        a: Self::Integers,
        b: Self::Integers,
    ) -> Self::Integers {
        let mut sums: [i32; LANES] = cast(sums);
        for lane in 0..LANES {
            let product = |short: usize| i32::from(a[short]) * i32::from(b[short]);
            sums[lane] =
                sums[lane].wrapping_add(product(2 * lane).wrapping_add(product(2 * lane + 1)));
        }
        cast(sums)
    }

    #[inline(always)]
    fn relu_shorts(self, mut a: Self::Integers) -> Self::Integers {
        for short in 0..2 * LANES {
            a[short] = a[short].max(0);
        }
        a
    }

    #[inline(always)]
    fn positive_shorts(self, a: Self::Integers) -> u32 {
        (0..2 * LANES).fold(0, |bits, short| bits | u32::from(a[short] > 0) << short)
    }

    #[inline(always)]
    fn zip(self, a: Self::Integers, b: Self::Integers) -> [Self::Integers; 2] {
        let mut zipped = [[0; 2 * LANES]; 2];
        for half in 0..2 {
            for lane in 0..LANES {
                let short = zipped_short(half * LANES + lane);
                (zipped[half][2 * lane], zipped[half][2 * lane + 1]) = (a[short], b[short]);
            }
        }
        zipped
    }

    #[inline(always)]
    fn sums_as_floats(self, sums: Self::Integers) -> Self::Vector {
        let sums: [i32; LANES] = cast(sums);
        from_fn(|lane| sums[lane] as f32)
    }
}

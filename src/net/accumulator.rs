//! The first layer in integers. Neighbours in a search differ in a few inputs, so its sums stay in an
//! accumulator, and only those inputs' rows are added or taken away.

use bytemuck::cast;

use super::lanes::{LANES, Lanes, Pairs};

const BLOCKS_IN_A_PANEL: usize = 4;
pub(super) const UNITS_IN_A_PANEL: usize = BLOCKS_IN_A_PANEL * 2 * LANES;
/// So many of a word's bits are listed without a branch, which would often be guessed wrong.
const USUAL_CHANGES: usize = 3;

/// As many units as stay in registers. Their pairs are as many as the bits of a word.
pub(super) type Panel = [Pairs; BLOCKS_IN_A_PANEL];

/// The inputs of the last position, and the first layer's sums for them.
pub(super) struct Accumulator {
    words: Vec<u64>,
    pub sums: Vec<Panel>,
}

/// Room for the numbers of the inputs that came on, and of those that went off.
pub(super) struct Changes(Vec<u32>, Vec<u32>);

impl Changes {
    pub(super) fn new(words: usize) -> Self {
        Self(vec![0; 64 * words], vec![0; 64 * words])
    }
}

impl Accumulator {
    /// With no input on.
    pub(super) fn new(words: usize, biases: &[Panel]) -> Self {
        Self { words: vec![0; words], sums: biases.to_vec() }
    }

    /// `rows` has, for each panel, a row for each input.
    #[inline(always)]
    pub(super) fn update<L: Lanes>(
        &mut self,
        lanes: L,
        rows: &[Vec<Panel>],
        words: &[u64],
        Changes(on, off): &mut Changes,
    ) {
        let (mut ons, mut offs, on, off) = (0, 0, &mut on[..], &mut off[..]);
        for (index, (&word, last)) in words.iter().zip(&mut self.words).enumerate() {
            ons = append(word & !*last, 64 * index as u32, on, ons);
            offs = append(*last & !word, 64 * index as u32, off, offs);
            *last = word;
        }
        let (on, off) = (&on[..ons], &off[..offs]);
        for (sums, rows) in self.sums.iter_mut().zip(rows) {
            let mut tile: [L::Integers; BLOCKS_IN_A_PANEL] = sums.map(cast);
            for &input in on {
                for (sum, &block) in tile.iter_mut().zip(&rows[input as usize]) {
                    *sum = lanes.add_shorts(*sum, cast(block));
                }
            }
            for &input in off {
                for (sum, &block) in tile.iter_mut().zip(&rows[input as usize]) {
                    *sum = lanes.sub_shorts(*sum, cast(block));
                }
            }
            *sums = tile.map(cast);
        }
    }
}

/// Appends the numbers of the set `bits`, counted from `first`, and returns the new length. It suits
/// words with few bits set, where the float kernels' `list_word` does the same work for any word.
#[inline(always)]
fn append(mut bits: u64, first: u32, list: &mut [u32], length: usize) -> usize {
    let (room, count) = (&mut list[length..length + 64], bits.count_ones() as usize);
    let mut take = |number: &mut u32| {
        *number = first + bits.trailing_zeros();
        bits &= bits.wrapping_sub(1);
    };
    for nth in 0..USUAL_CHANGES {
        take(&mut room[nth]);
    }
    for nth in USUAL_CHANGES..count {
        take(&mut room[nth]);
    }
    length + count
}

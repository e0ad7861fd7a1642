//! The first layer in integers. Neighbours in a search differ in a few inputs, so its sums stay in an
//! accumulator, and only those inputs' rows are added or taken away.

use bytemuck::{Zeroable, cast};

use super::lanes::{LANES, Lanes, Line, Pairs, WORDS_IN_A_LINE, from_fn};

const BLOCKS_IN_A_PANEL: usize = 4;
pub(super) const UNITS_IN_A_PANEL: usize = BLOCKS_IN_A_PANEL * 2 * LANES;
/// A move or two change fewer inputs.
const JUMP: usize = 40;

/// The units that are summed together.
pub(super) type Panel = [Pairs; BLOCKS_IN_A_PANEL];

/// Half a panel after ReLU.
#[derive(Clone, Copy)]
#[repr(C, align(64))]
pub(super) struct Fired {
    /// The last is always zero: it is what `trailing_zeros` finds when no bit is left.
    pub units: [i16; 65],
    /// A bit for each unit that fires.
    pub firing: u64,
}

impl Fired {
    pub(super) const NONE: Self = Self { units: [0; 65], firing: 0 };
}

/// Some inputs, and the first layer's sums for them.
pub(super) struct Accumulator {
    inputs: Vec<Line>,
    sums: Vec<Panel>,
}

/// Working memory.
pub(super) struct Changes {
    /// The words of a position's inputs.
    words: usize,
    /// The inputs that most siblings have.
    shared: Vec<Line>,
    /// As [`Lanes::list_changes`] writes them.
    list: Vec<u32>,
}

impl Changes {
    pub(super) fn new(words: usize, siblings: usize) -> Self {
        let shared = vec![Line::default(); words.div_ceil(WORDS_IN_A_LINE)];
        Self { words, shared, list: vec![0; 64 * (words * (siblings + 1) + 1)] }
    }
}

impl Accumulator {
    /// With no input on.
    pub(super) fn new(words: usize, biases: &[Panel]) -> Self {
        Self {
            inputs: vec![Line::default(); words.div_ceil(WORDS_IN_A_LINE)],
            sums: biases.to_vec(),
        }
    }

    /// Fills `fired` with the first layer of each of up to `N` siblings. The accumulator moves to the
    /// inputs that most of them have, since each is half as far from those as from another sibling.
    #[inline(always)]
    pub(super) fn activate<L: Lanes, const N: usize>(
        &mut self,
        lanes: L,
        (biases, rows): (&[Panel], &[Panel]),
        siblings: &[&[Line]],
        Changes { words, shared, list }: &mut Changes,
        fired: &mut [[Fired; 2]],
    ) {
        let (count, panels) = (siblings.len().min(N), self.sums.len());
        let voters = siblings[0].iter().zip(siblings[count / 2]).zip(siblings[count - 1]);
        for (majority, ((a, b), c)) in shared.iter_mut().zip(voters) {
            *majority = from_fn(|i| a[i] & b[i] | c[i] & (a[i] | b[i]));
        }
        let mut moved = lanes.list_changes([&self.inputs, shared], *words, list, 0);
        // After a jump, as to a new game, it may be nearer to begin again with no input on.
        let on = || shared.as_flattened().iter().map(|word| word.count_ones() as usize).sum();
        if moved > JUMP && moved > on() {
            self.inputs.fill(Line::default());
            self.sums.copy_from_slice(biases);
            moved = lanes.list_changes([&self.inputs, shared], *words, list, 0);
        }
        std::mem::swap(&mut self.inputs, shared);
        let (mut ends, mut end) = ([moved; N], moved);
        if count > 1 {
            for nth in 0..count {
                end = lanes.list_changes([&self.inputs, siblings[nth]], *words, list, end);
                ends[nth] = end;
            }
        }

        // A tile of panels stays in registers while the rows stream past.
        let mut done = 0;
        macro_rules! tile_of {
            ($size:literal) => {{
                let sums: &mut [Panel; $size] =
                    self.sums[done..].first_chunk_mut().expect("it fits");
                let (rows, mut start) = ((&rows[done..], panels), moved);
                *sums = changed(lanes, sums, rows, &list[..moved]);
                for nth in 0..count {
                    let own = changed(lanes, sums, rows, &list[start..ends[nth]]);
                    let fired = &mut fired[nth * panels + done..][..$size];
                    for panel in 0..$size {
                        relu(lanes, &own[panel], &mut fired[panel]);
                    }
                    start = ends[nth];
                }
                done += $size;
            }};
        }
        while done < panels {
            match panels - done {
                5.. if const { L::TILE >= 8 } => tile_of!(5),
                3 if const { L::TILE >= 8 } => tile_of!(3),
                2.. if const { L::TILE >= 8 } => tile_of!(2),
                _ => tile_of!(1),
            }
        }
    }
}

/// The sums after these changes. Rows begin `stride` panels apart.
#[inline(always)]
fn changed<L: Lanes, const SIZE: usize>(
    lanes: L,
    sums: &[Panel; SIZE],
    (rows, stride): (&[Panel], usize),
    changes: &[u32],
) -> [Panel; SIZE] {
    const SIGNS: [[i16; 2]; 2] = [[-1; 2], [1; 2]];
    let mut tile = [[L::Integers::zeroed(); BLOCKS_IN_A_PANEL]; SIZE];
    for panel in 0..SIZE {
        tile[panel] = cast(sums[panel]);
    }
    for &change in changes {
        // In 32 bits the factors cannot overflow, which saves a bounds check.
        let start = (change / 2) as usize * (stride as u32 as usize);
        let row = &rows[start..start + SIZE];
        let sign = lanes.splat_pair(cast(SIGNS[change as usize % 2]));
        for panel in 0..SIZE {
            for block in 0..BLOCKS_IN_A_PANEL {
                tile[panel][block] =
                    lanes.add_signed(tile[panel][block], cast(row[panel][block]), sign);
            }
        }
    }
    let mut sums = [Panel::default(); SIZE];
    for panel in 0..SIZE {
        sums[panel] = cast(tile[panel]);
    }
    sums
}

#[inline(always)]
fn relu<L: Lanes>(lanes: L, sums: &Panel, halves: &mut [Fired; 2]) {
    for half in 0..2 {
        let mut firing = 0;
        for block in 0..2 {
            let fired = lanes.relu_shorts(cast(sums[2 * half + block]));
            firing |= u64::from(lanes.positive_shorts(fired)) << (block * 2 * LANES);
            halves[half].units.as_chunks_mut::<{ 2 * LANES }>().0[block] = cast(fired);
        }
        halves[half].firing = firing;
    }
}

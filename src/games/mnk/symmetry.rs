//! Turning and mirroring a board: eight ways if it is square, else four.

/// The table reads this many cells at a time, so that tic-tac-toe needs one look-up.
const CHUNK: usize = 9;

pub(super) struct Symmetries {
    count: usize,
    cells: usize,
    /// For each chunk of cells and each set of marks on it, the images. Four are listed twice.
    table: Vec<[[u64; 8]; 1 << CHUNK]>,
}

impl Symmetries {
    pub(super) fn new(columns: usize, rows: usize) -> Self {
        let (count, cells) = (if columns == rows { 8 } else { 4 }, columns * rows);
        let image = |cell: usize, symmetry: usize| {
            let (mut row, mut column) = (cell / columns, cell % columns);
            if symmetry & 1 != 0 {
                column = columns - 1 - column;
            }
            if symmetry & 2 != 0 {
                row = rows - 1 - row;
            }
            if symmetry & 4 != 0 {
                (row, column) = (column, row);
            }
            1u64 << (row * columns + column)
        };
        let mut table = vec![[[0; 8]; 1 << CHUNK]; cells.div_ceil(CHUNK)];
        for cell in 0..cells {
            let (chunk, bit) = (&mut table[cell / CHUNK], 1 << (cell % CHUNK));
            let images: [u64; 8] = std::array::from_fn(|symmetry| image(cell, symmetry % count));
            for lower in 0..bit {
                chunk[bit | lower] = std::array::from_fn(|s| chunk[lower][s] | images[s]);
            }
        }
        Self { count, cells, table }
    }

    pub(super) fn count(&self) -> usize {
        self.count
    }

    #[inline]
    pub(super) fn images(&self, mut marks: u64) -> [u64; 8] {
        let mut images = self.table[0][marks as usize % (1 << CHUNK)];
        for chunk in &self.table[1..] {
            marks >>= CHUNK;
            let part = &chunk[marks as usize % (1 << CHUNK)];
            images.iter_mut().zip(part).for_each(|(image, more)| *image |= more);
        }
        images
    }

    /// The least image of two sets of marks, by the first and then by the second.
    #[inline(always)]
    pub(super) fn least(&self, marks: [u64; 2]) -> [u64; 2] {
        match &self.table[..] {
            [only] => least_short(marks.map(|marks| &only[marks as usize % (1 << CHUNK)])),
            _ => self.least_of_chunks(marks),
        }
    }

    fn least_of_chunks(&self, [first, second]: [u64; 2]) -> [u64; 2] {
        let (firsts, seconds) = (self.images(first), self.images(second));
        match self.cells {
            ..=32 => least_short([&firsts, &seconds]),
            _ => firsts.into_iter().zip(seconds).fold((first, second), Ord::min).into(),
        }
    }
}

/// The least pair of sets of up to 32 cells. As one number, a pair compares without a branch.
#[inline(always)]
fn least_short([firsts, seconds]: [&[u64; 8]; 2]) -> [u64; 2] {
    let pairs = firsts.iter().zip(seconds);
    let least = pairs.fold(u64::MAX, |least, (first, second)| least.min(first << 32 | second));
    [least >> 32, least & u64::from(u32::MAX)]
}

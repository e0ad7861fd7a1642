//! Lines of k cells on a bitboard with no padding.

/// Boards this small answer [`Lines::completing`] from a table, with an entry for each set of marks.
const TABLED_CELLS: usize = 12;

pub(super) struct Lines {
    length: usize,
    directions: Vec<Direction>,
    completing: Vec<u16>,
}

struct Direction {
    /// How many bits apart a line's cells are.
    step: usize,
    /// The cells where a whole line fits, which stops lines from wrapping round the edge.
    starts: u64,
}

impl Direction {
    /// The shifts that bring each cell of a line onto its first cell.
    #[inline]
    fn shifts(&self, length: usize) -> impl Iterator<Item = usize> {
        (0..length).map(|index| index * self.step)
    }

    /// The first cells of the lines that lack 0, 1 and 2 marks, where each gap must be in `gaps`.
    #[inline]
    fn count_missing(&self, length: usize, marks: u64, gaps: u64) -> [u64; 3] {
        let [mut none, mut one, mut two] = [self.starts, 0, 0];
        for shift in self.shifts(length) {
            let (marked, gap) = (marks >> shift, (gaps & !marks) >> shift);
            two = two & marked | one & gap;
            one = one & marked | none & gap;
            none &= marked;
        }
        [none, one, two]
    }
}

impl Lines {
    pub(super) fn new(columns: usize, rows: usize, length: usize) -> Self {
        let direction = |(down, right): (usize, isize)| {
            let fits = |cell: &usize| {
                let last_column =
                    (cell % columns).checked_add_signed(right * (length as isize - 1));
                cell / columns + down * (length - 1) < rows
                    && last_column.is_some_and(|c| c < columns)
            };
            let starts = (0..columns * rows).filter(fits).fold(0, |bits, cell| bits | 1 << cell);
            (starts != 0)
                .then(|| Direction { step: (down * columns).saturating_add_signed(right), starts })
        };
        let directions =
            [(0, 1), (1, 0), (1, 1), (1, -1)].into_iter().filter_map(direction).collect();
        let mut lines = Self { length, directions, completing: Vec::new() };
        if columns * rows <= TABLED_CELLS {
            let all_marks = 0..1 << (columns * rows);
            lines.completing = all_marks.map(|marks| lines.find_completing(marks) as u16).collect();
        }
        lines
    }

    pub(super) fn length(&self) -> usize {
        self.length
    }

    #[inline]
    pub(super) fn any_complete(&self, marks: u64) -> bool {
        match self.completing.get(marks as usize) {
            Some(&cells) => u64::from(cells) & marks != 0,
            None => self.directions.iter().any(|direction| {
                direction
                    .shifts(self.length)
                    .fold(direction.starts, |whole, shift| whole & marks >> shift)
                    != 0
            }),
        }
    }

    /// The cells, taken or not, that lie on a line whose other cells are all in `marks`.
    #[inline]
    pub(super) fn completing(&self, marks: u64) -> u64 {
        match self.completing.get(marks as usize) {
            Some(&cells) => cells.into(),
            None => self.find_completing(marks),
        }
    }

    fn find_completing(&self, marks: u64) -> u64 {
        let mut cells = 0;
        for direction in &self.directions {
            let [whole, one_short, _] = direction.count_missing(self.length, marks, u64::MAX);
            for shift in direction.shifts(self.length) {
                cells |= whole << shift | one_short << shift & !marks;
            }
        }
        cells
    }

    /// The empty cells where a mark would leave a line one short, with its last cell empty.
    pub(super) fn threatening(&self, marks: u64, empty: u64) -> u64 {
        match self.length {
            // A constant length unrolls the loops, for tic-tac-toe's `hard`.
            3 => self.find_threatening(3, marks, empty),
            length => self.find_threatening(length, marks, empty),
        }
    }

    #[inline(always)]
    fn find_threatening(&self, length: usize, marks: u64, empty: u64) -> u64 {
        let mut cells = 0;
        for direction in &self.directions {
            let [.., two_short] = direction.count_missing(length, marks, empty);
            direction.shifts(length).for_each(|shift| cells |= two_short << shift);
        }
        cells & empty
    }
}

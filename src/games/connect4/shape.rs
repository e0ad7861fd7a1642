//! A board's size as masks, and the bit tricks that the rules and the solver share.
//!
//! A cell is a bit, column by column from the bottom. Where 64 bits allow, a spare bit tops each
//! column, as on the standard board:
//!
//! ```text
//! 6 13 20 27 34 41 48   spare
//! 5 12 19 26 33 40 47
//! 4 11 18 25 32 39 46
//! 3 10 17 24 31 38 45
//! 2  9 16 23 30 37 44
//! 1  8 15 22 29 36 43
//! 0  7 14 21 28 35 42
//! ```

/// A move is one digit.
pub(crate) const MAX_WIDTH: usize = 9;

#[derive(Clone, Copy)]
pub(crate) struct Shape {
    pub width: usize,
    pub height: usize,
    /// How many bits apart the cells of a row are.
    pub stride: usize,
    /// A bit for every cell.
    pub board: u64,
    /// The lowest row.
    pub bottom: u64,
    /// The top row, and every second row below it.
    pub top_parity: u64,
    /// Up, across, and the two diagonals.
    directions: [Direction; 4],
}

#[derive(Clone, Copy)]
struct Direction {
    /// How many bits apart a line's cells are.
    step: usize,
    /// The cells where a whole line fits, which stops lines from wrapping round the edge.
    starts: u64,
}

impl Direction {
    /// The four cells of every line, each brought onto the line's first cell.
    #[inline(always)]
    fn gather(self, cells: u64) -> [u64; 4] {
        [cells, cells >> self.step, cells >> (2 * self.step), cells >> (3 * self.step)]
    }

    /// The reverse of [`Direction::gather`].
    #[inline(always)]
    fn scatter(self, [a, b, c, d]: [u64; 4]) -> u64 {
        a | b << self.step | c << (2 * self.step) | d << (3 * self.step)
    }

    /// The first cells of the lines that lie wholly in `cells`.
    #[inline(always)]
    fn lines_in(self, cells: u64) -> u64 {
        let pairs = cells & cells >> self.step;
        pairs & pairs >> (2 * self.step) & self.starts
    }

    /// The cells that lie on a line whose other cells are all in `stones`.
    #[inline(always)]
    fn completing(self, stones: u64) -> u64 {
        let [a, b, c, d] = self.gather(stones);
        let (low, high) = (a & b & self.starts, c & d & self.starts);
        self.scatter([b & high, a & high, low & d, low & c])
    }
}

impl Shape {
    pub(crate) const STANDARD: Shape = Shape::new(7, 6);

    /// The board must have 1 to 64 cells.
    pub(super) const fn new(width: usize, height: usize) -> Self {
        let stride = if width * (height + 1) <= 64 { height + 1 } else { height };
        let board = block(stride, width, height);
        let (columns, rows) = (width.saturating_sub(3), height.saturating_sub(3));
        const fn direction(step: usize, starts: u64) -> Direction {
            Direction { step: if starts == 0 { 0 } else { step }, starts }
        }
        let directions = [
            direction(1, block(stride, width, rows)),
            direction(stride, block(stride, columns, height)),
            direction(stride + 1, block(stride, columns, rows)),
            direction(stride - 1, block(stride, columns, rows) << 3),
        ];
        let bottom = block(stride, width, 1);
        let top_parity = bottom * (0xaaaa_aaaa_aaaa_aaaa >> (64 - height));
        Self { width, height, stride, board, bottom, top_parity, directions }
    }

    #[inline(always)]
    pub(crate) fn is_standard(&self) -> bool {
        self.board == Self::STANDARD.board
    }

    #[inline(always)]
    pub(crate) fn cells(&self) -> usize {
        self.width * self.height
    }

    /// The cells of a column.
    #[inline(always)]
    pub(crate) fn column(&self, column: usize) -> u64 {
        u64::MAX >> (64 - self.height) << (column * self.stride)
    }

    /// One column of `cells`, in the lowest bits.
    #[inline(always)]
    pub(crate) fn stack(&self, cells: u64, column: usize) -> u64 {
        cells >> (column * self.stride) & self.column(0)
    }

    /// The columns from the centre outwards: `rank` 0 is the centre.
    #[inline(always)]
    pub(crate) fn central_column(&self, rank: usize) -> usize {
        let (centre, distance) = (self.width / 2, rank.div_ceil(2));
        if rank % 2 == 1 { centre - distance } else { centre + distance }
    }

    /// The lowest empty cell of each column.
    #[inline(always)]
    pub(crate) fn playable(&self, taken: u64) -> u64 {
        (taken << 1 | self.bottom) & self.board & !taken
    }

    /// The cell above each of `cells`, where there is one.
    #[inline(always)]
    pub(crate) fn above(&self, cells: u64) -> u64 {
        cells << 1 & self.board & !self.bottom
    }

    /// All the cells higher up than one of `cells`. It needs the spare bits.
    #[inline(always)]
    pub(crate) fn all_above(&self, cells: u64) -> u64 {
        // A borrow runs up each column as far as its lowest bit, which is the spare one at worst.
        let stops = cells | self.bottom << self.height;
        !(stops ^ stops.wrapping_sub(self.bottom)) & self.board
    }

    /// The whole columns that hold one of `cells`. It needs the spare bits.
    #[inline(always)]
    pub(crate) fn columns_of(&self, cells: u64) -> u64 {
        let carries = cells.wrapping_add(self.board) & !self.board;
        carries.wrapping_sub(carries >> self.height)
    }

    #[inline(always)]
    pub(crate) fn has_spare_bits(&self) -> bool {
        self.stride > self.height
    }

    #[inline(always)]
    pub(crate) fn has_line(&self, stones: u64) -> bool {
        let [up, across, rising, falling] = self.directions;
        let straight = up.lines_in(stones) | across.lines_in(stones);
        straight | rising.lines_in(stones) | falling.lines_in(stones) != 0
    }

    /// The empty cells, playable or not, where `stones` would complete a line.
    #[inline(always)]
    pub(crate) fn winning(&self, stones: u64, taken: u64) -> u64 {
        let [up, across, rising, falling] = self.directions;
        // Stones fall, so only the top cell of an upright line can be missing.
        let upright = (stones & stones >> 1 & stones >> 2 & up.starts) << 3;
        let slanted = rising.completing(stones) | falling.completing(stones);
        (upright | across.completing(stones) | slanted) & !taken
    }

    /// Whether `stones` hold a line that does not rest, cell for cell, on a line of `others`.
    #[inline(always)]
    pub(crate) fn has_first_line(&self, stones: u64, others: u64) -> bool {
        let first = |direction: Direction| {
            direction.lines_in(stones) & !self.above(direction.lines_in(others))
        };
        let [up, across, rising, falling] = self.directions;
        up.lines_in(stones) | first(across) | first(rising) | first(falling) != 0
    }

    /// The cells of the lines that hold at least two of `stones` and none of `others`.
    #[inline(always)]
    pub(crate) fn promising(&self, stones: u64, others: u64) -> u64 {
        let mut cells = 0;
        let [_, lines] = self.open_lines(stones, others);
        for (index, direction) in self.directions.into_iter().enumerate() {
            cells |= direction.scatter([lines[index]; 4]);
        }
        cells
    }

    /// For each direction, the first cells of the lines that hold none of `others`: those with at least
    /// one of `stones`, and those with at least two.
    #[inline(always)]
    pub(crate) fn open_lines(&self, stones: u64, others: u64) -> [[u64; 4]; 2] {
        let (mut one, mut two) = ([0; 4], [0; 4]);
        for (index, direction) in self.directions.into_iter().enumerate() {
            let ([a, b, c, d], open) = (direction.gather(stones), direction.lines_in(!others));
            one[index] = (a | b | c | d) & open;
            two[index] = (a & b | c & d | (a | b) & (c | d)) & open;
        }
        [one, two]
    }

    /// The gaps of the lines that `stones` have begun, where all gaps are on odd rows or all on even ones.
    /// A side that answers every move in the same column gets just such cells.
    #[inline(always)]
    pub(crate) fn claimable(&self, stones: u64, taken: u64) -> u64 {
        let (empty, mut cells) = (self.board & !taken, 0);
        let [_, across, rising, falling] = self.directions;
        for direction in [across, rising, falling] {
            let in_rows = |rows: u64| direction.lines_in(stones | empty & rows);
            let lines =
                (in_rows(self.top_parity) | in_rows(!self.top_parity)) & !direction.lines_in(empty);
            cells |= direction.scatter([lines; 4]);
        }
        cells & empty
    }

    /// The `playable` cells that do not let an opponent with these `threats` win at once.
    #[inline(always)]
    pub(crate) fn safe(&self, playable: u64, threats: u64) -> u64 {
        let blocks = playable & threats;
        let wanted = if blocks == 0 { playable } else { blocks };
        let too_many = blocks & blocks.wrapping_sub(1) != 0;
        if too_many { 0 } else { wanted & !((threats & !self.bottom) >> 1) }
    }

    /// Swaps left and right.
    #[inline(always)]
    pub(crate) fn mirror(&self, cells: u64) -> u64 {
        let mut image = 0;
        for column in 0..self.width {
            image |= self.stack(cells, column) << ((self.width - 1 - column) * self.stride);
        }
        image
    }

    /// Squeezes out the spare bits.
    #[inline(always)]
    pub(crate) fn dense(&self, cells: u64) -> u64 {
        let mut packed = 0;
        for column in 0..self.width {
            packed |= self.stack(cells, column) << (column * self.height);
        }
        packed
    }
}

/// The cells in the first `columns` and the lowest `rows`.
const fn block(stride: usize, columns: usize, rows: usize) -> u64 {
    let (mut cells, mut column) = (0, 0);
    while column < columns && rows > 0 {
        cells |= u64::MAX >> (64 - rows) << (column * stride);
        column += 1;
    }
    cells
}

//! Sets of cells, and a network's inputs, as bits.

/// The numbers of the bits that are set, lowest first.
#[inline]
pub(crate) fn ones(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (bits != 0).then(|| bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        lowest
    })
}

/// Lays planes of bits end to end in the words that [`Game::features`] fills.
pub(crate) struct Planes<'a> {
    words: &'a mut [u64],
    filled: usize,
}

impl<'a> Planes<'a> {
    #[inline]
    pub(crate) fn new(words: &'a mut [u64]) -> Self {
        Self { words, filled: 0 }
    }

    /// Appends `width` inputs, 1 to 64, from the low bits of `bits`. Its other bits must be zero.
    #[inline]
    pub(crate) fn push(&mut self, bits: u64, width: usize) {
        let (word, shift) = (self.filled / 64, self.filled % 64);
        self.words[word] |= bits << shift;
        if shift + width > 64 {
            self.words[word + 1] |= bits >> (64 - shift);
        }
        self.filled += width;
    }
}

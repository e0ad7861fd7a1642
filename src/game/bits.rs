//! Sets of cells, and a network's inputs, as bits.

use super::rules::Game;

/// The numbers of the bits that are set, lowest first.
#[inline]
pub(crate) fn ones(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (bits != 0).then(|| bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        lowest
    })
}

/// [`Game::features`] for a game that has its own [`Game::feature_bits`].
pub(crate) fn features_from_bits<G: Game>(
    game: &G,
    position: G::Position,
    each: impl FnMut(usize),
) {
    let mut words = vec![0; game.feature_count().div_ceil(64)];
    game.feature_bits(position, &mut words);
    let inputs = |(index, word)| ones(word).map(move |bit| 64 * index + bit);
    words.into_iter().enumerate().flat_map(inputs).for_each(each);
}

/// Lays planes of bits end to end in the words that [`Game::feature_bits`] fills.
pub(crate) struct Planes<'a> {
    words: &'a mut [u64],
    filled: usize,
}

impl<'a> Planes<'a> {
    /// Where the `count` of inputs is a constant, one check of the length serves every plane.
    #[inline(always)]
    pub(crate) fn new(words: &'a mut [u64], count: usize) -> Self {
        Self { words: &mut words[..count.div_ceil(64)], filled: 0 }
    }

    /// Appends `width` inputs, 1 to 64, from the low bits of `bits`. Its other bits must be zero.
    #[inline(always)]
    pub(crate) fn push(&mut self, bits: u64, width: usize) {
        let (word, shift) = (self.filled / 64, self.filled % 64);
        self.words[word] |= bits << shift;
        if shift + width > 64 {
            self.words[word + 1] |= bits >> (64 - shift);
        }
        self.filled += width;
    }
}

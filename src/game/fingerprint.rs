//! A hash of a position that is the same in every run, and on every machine. A search's moves depend on it.

use std::hash::{Hash, Hasher};

use crate::random::scramble;

#[inline]
pub(crate) fn fingerprint(position: impl Hash) -> u64 {
    let mut hasher = Multiplying(0);
    position.hash(&mut hasher);
    hasher.finish()
}

/// The usual fast hashers work in the machine's own words, and WebAssembly's are 32 bits.
struct Multiplying(u64);

macro_rules! widened {
    ($($name:ident $kind:ty),*) => {$(
        #[inline]
        fn $name(&mut self, number: $kind) {
            self.write_u64(number as u64);
        }
    )*};
}

impl Hasher for Multiplying {
    widened!(write_u8 u8, write_u16 u16, write_u32 u32, write_usize usize, write_isize isize);

    #[inline]
    fn write_u64(&mut self, word: u64) {
        self.0 = self.0.wrapping_add(word).wrapping_mul(0xf135_7aea_2e62_a9c5);
    }

    #[inline]
    fn write(&mut self, bytes: &[u8]) {
        for chunk in bytes.chunks(8) {
            self.write_u64(scramble(
                chunk.iter().fold(0, |word, &byte| word << 8 | u64::from(byte)),
            ));
        }
    }

    #[inline]
    fn finish(&self) -> u64 {
        scramble(self.0.rotate_left(26))
    }
}

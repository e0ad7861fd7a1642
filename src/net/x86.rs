//! [`Lanes`] in AVX2 and AVX-512.

use std::arch::x86_64::{__m256, __m256i, __m512, __m512i, _CMP_GT_OQ};

use bytemuck::{cast, cast_slice};
use pulp::x86::{V3, V4};

use super::lanes::{BITS_OF_BYTE, LANES, Lanes, Line, USUAL_CHANGES, from_fn};

/// A closure would not be compiled for these instructions.
macro_rules! halves {
    (|$i:ident| $half:expr) => {
        [
            {
                let $i = 0;
                $half
            },
            {
                let $i = 1;
                $half
            },
        ]
    };
}

macro_rules! on_both_halves {
    ($($name:ident $instruction:ident),*) => {$(
        #[inline(always)]
        fn $name(self, a: [__m256; 2], b: [__m256; 2]) -> [__m256; 2] {
            halves!(|i| self.avx.$instruction(a[i], b[i]))
        }
    )*};
}

impl Lanes for V3 {
    type Vector = [__m256; 2];
    type Integers = [__m256i; 2];
    const TILE: usize = 4;

    on_both_halves!(add _mm256_add_ps, sub _mm256_sub_ps, mul _mm256_mul_ps);

    #[inline(always)]
    fn relu(self, a: Self::Vector) -> Self::Vector {
        halves!(|i| self.avx._mm256_max_ps(a[i], self.avx._mm256_setzero_ps()))
    }

    #[inline(always)]
    fn splat(self, x: f32) -> Self::Vector {
        [self.avx._mm256_set1_ps(x); 2]
    }

    #[inline(always)]
    fn positives(self, a: Self::Vector) -> u16 {
        let zero = self.avx._mm256_setzero_ps();
        let low = self.avx._mm256_movemask_ps(self.avx._mm256_cmp_ps::<_CMP_GT_OQ>(a[0], zero));
        let high = self.avx._mm256_movemask_ps(self.avx._mm256_cmp_ps::<_CMP_GT_OQ>(a[1], zero));
        (low | high << 8) as u16
    }

    #[inline(always)]
    fn keep(self, lanes: u16, a: Self::Vector) -> Self::Vector {
        [keep_eight(self, lanes, a[0]), keep_eight(self, lanes >> 8, a[1])]
    }

    #[inline(always)]
    fn sum(self, a: Self::Vector) -> f32 {
        let eight = self.avx._mm256_add_ps(a[0], a[1]);
        let low = self.avx._mm256_castps256_ps128(eight);
        let four = self.sse._mm_add_ps(low, self.avx._mm256_extractf128_ps::<1>(eight));
        let two = self.sse._mm_add_ps(four, self.sse._mm_movehl_ps(four, four));
        self.sse._mm_cvtss_f32(self.sse._mm_add_ss(two, self.sse3._mm_movehdup_ps(two)))
    }

    #[inline(always)]
    fn splat_pair(self, pair: i32) -> Self::Integers {
        [self.avx._mm256_set1_epi32(pair); 2]
    }

    #[inline(always)]
    fn add_signed(
        self,
        sums: Self::Integers,
        a: Self::Integers,
        signs: Self::Integers,
    ) -> Self::Integers {
        let simd = self.avx2;
        halves!(|i| simd._mm256_add_epi16(sums[i], simd._mm256_sign_epi16(a[i], signs[i])))
    }

    #[inline(always)]
    fn add_dots(
        self,
        sums: Self::Integers,
        a: Self::Integers,
        b: Self::Integers,
    ) -> Self::Integers {
        let simd = self.avx2;
        halves!(|i| simd._mm256_add_epi32(sums[i], simd._mm256_madd_epi16(a[i], b[i])))
    }

    #[inline(always)]
    fn relu_shorts(self, a: Self::Integers) -> Self::Integers {
        halves!(|i| self.avx2._mm256_max_epi16(a[i], self.avx._mm256_setzero_si256()))
    }

    #[inline(always)]
    fn positive_shorts(self, [low, high]: Self::Integers) -> u32 {
        let simd = self.avx2;
        // Packing swaps the middle quarters.
        let bytes = simd._mm256_permute4x64_epi64::<0xd8>(simd._mm256_packs_epi16(low, high));
        simd._mm256_movemask_epi8(simd._mm256_cmpgt_epi8(bytes, cast([0; 8]))) as u32
    }

    #[inline(always)]
    fn zip(self, a: Self::Integers, b: Self::Integers) -> [Self::Integers; 2] {
        [
            halves!(|i| self.avx2._mm256_unpacklo_epi16(a[i], b[i])),
            halves!(|i| self.avx2._mm256_unpackhi_epi16(a[i], b[i])),
        ]
    }

    #[inline(always)]
    fn sums_as_floats(self, sums: Self::Integers) -> Self::Vector {
        halves!(|i| self.avx._mm256_cvtepi32_ps(sums[i]))
    }

    /// Each step takes the lowest change from all of eight half words.
    #[inline(always)]
    fn list_changes(
        self,
        [from, to]: [&[Line]; 2],
        words: usize,
        list: &mut [u32],
        mut length: usize,
    ) -> usize {
        let (simd, zero) = (self.avx2, self.avx._mm256_setzero_si256());
        let [from, to] = [from, to].map(cast_slice::<_, [u64; 4]>);
        for (index, (&from, &to)) in from[..words.div_ceil(4)].iter().zip(to).enumerate() {
            let mut left = simd._mm256_xor_si256(cast(from), cast(to));
            // As a float, a bit has its place plus 127 for an exponent.
            let starts =
                cast(from_fn::<_, 8>(|lane| 2 * (32 * (index * 8 + lane) as i32 - 127) + 1));
            loop {
                for _ in 0..USUAL_CHANGES {
                    let lowest = simd._mm256_and_si256(left, simd._mm256_sub_epi32(zero, left));
                    let float =
                        simd._mm256_slli_epi32::<1>(cast(self.avx._mm256_cvtepi32_ps(lowest)));
                    let ons = simd._mm256_add_epi32(starts, simd._mm256_srli_epi32::<23>(float));
                    let is_off =
                        simd._mm256_cmpeq_epi32(simd._mm256_and_si256(lowest, cast(to)), zero);
                    let has_none =
                        self.avx._mm256_movemask_ps(cast(simd._mm256_cmpeq_epi32(left, zero)));
                    let has_one = !has_none as u8;
                    let order = cast(BITS_OF_BYTE[usize::from(has_one)]);
                    let packed =
                        simd._mm256_permutevar8x32_epi32(simd._mm256_add_epi32(ons, is_off), order);
                    list[length..length + 8].copy_from_slice(&cast::<_, [u32; 8]>(packed));
                    length += has_one.count_ones() as usize;
                    left = simd._mm256_xor_si256(left, lowest);
                }
                if self.avx._mm256_testz_si256(left, left) == 1 {
                    break;
                }
            }
        }
        length
    }
}

#[inline(always)]
fn keep_eight(simd: V3, lanes: u16, a: __m256) -> __m256 {
    let bit_of_lane = cast([1, 2, 4, 8, 16, 32, 64, 128]);
    let set = simd.avx2._mm256_and_si256(simd.avx._mm256_set1_epi32(lanes.into()), bit_of_lane);
    simd.avx._mm256_and_ps(cast(simd.avx2._mm256_cmpeq_epi32(set, bit_of_lane)), a)
}

macro_rules! on_all_lanes {
    ($($name:ident $instruction:ident),*) => {$(
        #[inline(always)]
        fn $name(self, a: __m512, b: __m512) -> __m512 {
            self.avx512f.$instruction(a, b)
        }
    )*};
}

impl Lanes for V4 {
    type Vector = __m512;
    type Integers = __m512i;
    const TILE: usize = 8;

    on_all_lanes!(add _mm512_add_ps, sub _mm512_sub_ps, mul _mm512_mul_ps);

    #[inline(always)]
    fn relu(self, a: __m512) -> __m512 {
        self.avx512f._mm512_max_ps(a, self.avx512f._mm512_setzero_ps())
    }

    #[inline(always)]
    fn splat(self, x: f32) -> __m512 {
        self.avx512f._mm512_set1_ps(x)
    }

    #[inline(always)]
    fn positives(self, a: __m512) -> u16 {
        self.avx512f._mm512_cmp_ps_mask::<_CMP_GT_OQ>(a, self.avx512f._mm512_setzero_ps())
    }

    #[inline(always)]
    fn keep(self, lanes: u16, a: __m512) -> __m512 {
        self.avx512f._mm512_maskz_mov_ps(lanes, a)
    }

    #[inline(always)]
    fn sum(self, a: __m512) -> f32 {
        let high = self.avx512dq._mm512_extractf32x8_ps::<1>(a);
        Lanes::sum(*self, [self.avx512f._mm512_castps512_ps256(a), high])
    }

    #[inline(always)]
    fn splat_pair(self, pair: i32) -> __m512i {
        self.avx512f._mm512_set1_epi32(pair)
    }

    #[inline(always)]
    fn add_signed(self, sums: __m512i, a: __m512i, signs: __m512i) -> __m512i {
        self.avx512bw._mm512_add_epi16(sums, self.avx512bw._mm512_mullo_epi16(a, signs))
    }

    #[inline(always)]
    fn add_dots(self, sums: __m512i, a: __m512i, b: __m512i) -> __m512i {
        self.avx512f._mm512_add_epi32(sums, self.avx512bw._mm512_madd_epi16(a, b))
    }

    #[inline(always)]
    fn relu_shorts(self, a: __m512i) -> __m512i {
        self.avx512bw._mm512_max_epi16(a, self.avx512f._mm512_setzero_si512())
    }

    #[inline(always)]
    fn positive_shorts(self, a: __m512i) -> u32 {
        self.avx512bw._mm512_cmpgt_epi16_mask(a, self.avx512f._mm512_setzero_si512())
    }

    #[inline(always)]
    fn zip(self, a: __m512i, b: __m512i) -> [__m512i; 2] {
        [self.avx512bw._mm512_unpacklo_epi16(a, b), self.avx512bw._mm512_unpackhi_epi16(a, b)]
    }

    #[inline(always)]
    fn sums_as_floats(self, sums: __m512i) -> __m512 {
        self.avx512f._mm512_cvtepi32_ps(sums)
    }

    /// Each step takes the lowest change from all of sixteen half words.
    #[inline(always)]
    fn list_changes(
        self,
        [from, to]: [&[Line]; 2],
        _: usize,
        list: &mut [u32],
        mut length: usize,
    ) -> usize {
        let (simd, zero) = (self.avx512f, self.avx512f._mm512_setzero_si512());
        for (index, (from, to)) in from.iter().zip(to).enumerate() {
            let to = cast(*to);
            let mut left = simd._mm512_xor_si512(cast(*from), to);
            let tops =
                cast(from_fn::<_, LANES>(|lane| 2 * (32 * (index * LANES + lane) + 31) as u32));
            loop {
                for _ in 0..USUAL_CHANGES {
                    let lowest = simd._mm512_and_si512(left, simd._mm512_sub_epi32(zero, left));
                    let zeros = self.avx512cd._mm512_lzcnt_epi32(lowest);
                    let offs = simd._mm512_sub_epi32(tops, simd._mm512_add_epi32(zeros, zeros));
                    let is_on = simd._mm512_test_epi32_mask(lowest, to);
                    let changes = simd._mm512_mask_add_epi32(offs, is_on, offs, self.splat_pair(1));
                    let has_one = simd._mm512_test_epi32_mask(left, left);
                    let packed = simd._mm512_mask_compress_epi32(changes, has_one, changes);
                    list[length..length + LANES].copy_from_slice(&cast::<_, [u32; LANES]>(packed));
                    length += has_one.count_ones() as usize;
                    left = simd._mm512_xor_si512(left, lowest);
                }
                if simd._mm512_test_epi32_mask(left, left) == 0 {
                    break;
                }
            }
        }
        length
    }

    /// One instruction, in place of the table that the others use.
    #[inline(always)]
    fn list_bits(self, bits: u16, first: u32, list: &mut [u32; LANES]) {
        let lane_numbers = cast([0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15]);
        let first = self.avx512f._mm512_set1_epi32(first as i32);
        let numbers = self.avx512f._mm512_add_epi32(lane_numbers, first);
        *list = cast(self.avx512f._mm512_mask_compress_epi32(numbers, bits, numbers));
    }
}

//! A [`Quarter`] in WebAssembly's vectors.

use std::arch::wasm32::*;

use super::quarters::{Quarter, inlined};

#[derive(Clone, Copy, Debug)]
pub(super) struct Simd128;

impl Quarter for Simd128 {
    type Floats = v128;
    type Integers = v128;

    inlined! {
        fn add(self, a: v128, b: v128) -> v128 { f32x4_add(a, b) }
        fn sub(self, a: v128, b: v128) -> v128 { f32x4_sub(a, b) }
        fn mul(self, a: v128, b: v128) -> v128 { f32x4_mul(a, b) }
        fn above_zero(self, a: v128) -> v128 { f32x4_gt(a, f32x4_splat(0.0)) }
        fn overlap(self, a: v128, b: v128) -> v128 { i32x4_ne(v128_and(a, b), i32x4_splat(0)) }
        fn masked(self, mask: v128, a: v128) -> v128 { v128_and(mask, a) }
        fn bits(self, [a, b, c, d]: [v128; 4]) -> u16 {
            i8x16_bitmask(i8x16_narrow_i16x8(i16x8_narrow_i32x4(a, b), i16x8_narrow_i32x4(c, d)))
        }
        fn add_signed(self, sums: v128, a: v128, signs: v128) -> v128 { i16x8_add(sums, i16x8_mul(a, signs)) }
        fn add_dots(self, sums: v128, a: v128, b: v128) -> v128 { i32x4_add(sums, i32x4_dot_i16x8(a, b)) }
        fn relu_shorts(self, a: v128) -> v128 { i16x8_max(a, i16x8_splat(0)) }
        fn positive_shorts(self, a: v128, b: v128) -> u16 {
            i8x16_bitmask(i8x16_gt(i8x16_narrow_i16x8(a, b), i8x16_splat(0)))
        }
        fn zip_low(self, a: v128, b: v128) -> v128 { i16x8_shuffle::<0, 8, 1, 9, 2, 10, 3, 11>(a, b) }
        fn zip_high(self, a: v128, b: v128) -> v128 { i16x8_shuffle::<4, 12, 5, 13, 6, 14, 7, 15>(a, b) }
        fn sums_as_floats(self, sums: v128) -> v128 { f32x4_convert_i32x4(sums) }
    }
}

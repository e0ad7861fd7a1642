//! [`Lanes`] in four 128-bit registers: NEON on Arm, and WebAssembly's vectors.

use bytemuck::{Pod, cast};

use super::lanes::{LANES, Lanes};

/// What [`Lanes`] does, for four lanes.
pub(super) trait Quarter: Copy {
    type Floats: Pod;
    type Integers: Pod;

    fn add(self, a: Self::Floats, b: Self::Floats) -> Self::Floats;
    fn sub(self, a: Self::Floats, b: Self::Floats) -> Self::Floats;
    fn mul(self, a: Self::Floats, b: Self::Floats) -> Self::Floats;
    /// All ones in each lane above zero.
    fn above_zero(self, a: Self::Floats) -> Self::Integers;
    fn pairs_above_zero(self, a: Self::Integers) -> Self::Integers;
    /// All ones in each lane where the two share a bit.
    fn overlap(self, a: Self::Integers, b: Self::Integers) -> Self::Integers;
    fn masked(self, mask: Self::Integers, a: Self::Floats) -> Self::Floats;
    /// A bit for each lane of all ones.
    fn bits(self, masks: [Self::Integers; 4]) -> u16;
    fn add_products(
        self,
        sums: Self::Integers,
        a: Self::Integers,
        b: Self::Integers,
    ) -> Self::Integers;
    fn add_dots(self, sums: Self::Integers, a: Self::Integers, b: Self::Integers)
    -> Self::Integers;
    fn relu_shorts(self, a: Self::Integers) -> Self::Integers;
    fn sums_as_floats(self, sums: Self::Integers) -> Self::Floats;
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Quarters<Q>(pub Q);

#[inline(always)]
fn each<T>(quarter: impl Fn(usize) -> T) -> [T; 4] {
    [quarter(0), quarter(1), quarter(2), quarter(3)]
}

macro_rules! on_each_quarter {
    ($($name:ident($($argument:ident),+): $from:ident -> $to:ident;)*) => {$(
        #[inline(always)]
        fn $name(self, $($argument: Self::$from),+) -> Self::$to {
            each(#[inline(always)] |i| self.0.$name($($argument[i]),+))
        }
    )*};
}

impl<Q: Quarter> Lanes for Quarters<Q> {
    type Vector = [Q::Floats; 4];
    type Integers = [Q::Integers; 4];
    const TILE: usize = if cfg!(target_arch = "aarch64") { 4 } else { 2 };

    on_each_quarter! {
        add(a, b): Vector -> Vector;
        sub(a, b): Vector -> Vector;
        mul(a, b): Vector -> Vector;
        add_products(sums, a, b): Integers -> Integers;
        add_dots(sums, a, b): Integers -> Integers;
        relu_shorts(a): Integers -> Integers;
        sums_as_floats(sums): Integers -> Vector;
    }

    /// Their `max` treats −0 and NaN in other ways than the other paths do.
    #[inline(always)]
    fn relu(self, a: Self::Vector) -> Self::Vector {
        each(|i| self.0.masked(self.0.above_zero(a[i]), a[i]))
    }

    #[inline(always)]
    fn splat(self, x: f32) -> Self::Vector {
        cast([x; LANES])
    }

    #[inline(always)]
    fn positives(self, a: Self::Vector) -> u16 {
        self.0.bits(each(|i| self.0.above_zero(a[i])))
    }

    #[inline(always)]
    fn keep(self, lanes: u16, a: Self::Vector) -> Self::Vector {
        let bit_of_lane: Self::Integers =
            cast(std::array::from_fn::<i32, LANES, _>(|lane| 1 << lane));
        let lanes = self.splat_pair(lanes.into());
        each(|i| self.0.masked(self.0.overlap(lanes[i], bit_of_lane[i]), a[i]))
    }

    #[inline(always)]
    fn sum(self, a: Self::Vector) -> f32 {
        let four: [f32; 4] = cast(self.0.add(self.0.add(a[0], a[2]), self.0.add(a[1], a[3])));
        (four[0] + four[2]) + (four[1] + four[3])
    }

    #[inline(always)]
    fn splat_pair(self, pair: i32) -> Self::Integers {
        cast([pair; LANES])
    }

    #[inline(always)]
    fn positive_pairs(self, a: Self::Integers) -> u16 {
        self.0.bits(each(|i| self.0.pairs_above_zero(a[i])))
    }
}

macro_rules! inlined {
    ($($function:item)*) => {$(#[inline(always)] $function)*};
}

#[cfg(target_arch = "aarch64")]
mod neon {
    use std::arch::aarch64::{float32x4_t, int16x8_t};

    use bytemuck::cast;
    use pulp::aarch64::Neon;

    type Floats = float32x4_t;
    type Shorts = int16x8_t;

    impl super::Quarter for Neon {
        type Floats = Floats;
        type Integers = Shorts;

        inlined! {
            fn add(self, a: Floats, b: Floats) -> Floats { self.neon.vaddq_f32(a, b) }
            fn sub(self, a: Floats, b: Floats) -> Floats { self.neon.vsubq_f32(a, b) }
            fn mul(self, a: Floats, b: Floats) -> Floats { self.neon.vmulq_f32(a, b) }
            fn above_zero(self, a: Floats) -> Shorts { cast(self.neon.vcgtq_f32(a, cast([0; 4]))) }
            fn pairs_above_zero(self, a: Shorts) -> Shorts {
                cast(self.neon.vcgtq_s32(cast(a), cast([0; 4])))
            }
            fn overlap(self, a: Shorts, b: Shorts) -> Shorts { cast(self.neon.vtstq_u32(cast(a), cast(b))) }
            fn masked(self, mask: Shorts, a: Floats) -> Floats { cast(self.neon.vandq_s16(mask, cast(a))) }
            fn bits(self, [a, b, c, d]: [Shorts; 4]) -> u16 {
                let simd = self.neon;
                let low = simd.vandq_u16(simd.vuzp1q_u16(cast(a), cast(b)), cast([1u16, 2, 4, 8, 16, 32, 64, 128]));
                let high = simd.vandq_u16(
                    simd.vuzp1q_u16(cast(c), cast(d)),
                    cast([256u16, 512, 1024, 2048, 4096, 8192, 16384, 32768]),
                );
                simd.vaddvq_u16(simd.vorrq_u16(low, high))
            }
            fn add_products(self, sums: Shorts, a: Shorts, b: Shorts) -> Shorts {
                self.neon.vaddq_s16(sums, self.neon.vmulq_s16(a, b))
            }
            fn add_dots(self, sums: Shorts, a: Shorts, b: Shorts) -> Shorts {
                let simd = self.neon;
                let low = simd.vmull_s16(simd.vget_low_s16(a), simd.vget_low_s16(b));
                cast(simd.vaddq_s32(cast(sums), simd.vpaddq_s32(low, simd.vmull_high_s16(a, b))))
            }
            fn relu_shorts(self, a: Shorts) -> Shorts { self.neon.vmaxq_s16(a, cast([0; 4])) }
            fn sums_as_floats(self, sums: Shorts) -> Floats { self.neon.vcvtq_f32_s32(cast(sums)) }
        }
    }
}

#[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
pub(super) mod wasm {
    use std::arch::wasm32::*;

    #[derive(Clone, Copy, Debug)]
    pub(crate) struct Simd128;

    impl super::Quarter for Simd128 {
        type Floats = v128;
        type Integers = v128;

        inlined! {
            fn add(self, a: v128, b: v128) -> v128 { f32x4_add(a, b) }
            fn sub(self, a: v128, b: v128) -> v128 { f32x4_sub(a, b) }
            fn mul(self, a: v128, b: v128) -> v128 { f32x4_mul(a, b) }
            fn above_zero(self, a: v128) -> v128 { f32x4_gt(a, f32x4_splat(0.0)) }
            fn pairs_above_zero(self, a: v128) -> v128 { i32x4_gt(a, i32x4_splat(0)) }
            fn overlap(self, a: v128, b: v128) -> v128 { i32x4_ne(v128_and(a, b), i32x4_splat(0)) }
            fn masked(self, mask: v128, a: v128) -> v128 { v128_and(mask, a) }
            fn bits(self, [a, b, c, d]: [v128; 4]) -> u16 {
                i8x16_bitmask(i8x16_narrow_i16x8(i16x8_narrow_i32x4(a, b), i16x8_narrow_i32x4(c, d)))
            }
            fn add_products(self, sums: v128, a: v128, b: v128) -> v128 { i16x8_add(sums, i16x8_mul(a, b)) }
            fn add_dots(self, sums: v128, a: v128, b: v128) -> v128 { i32x4_add(sums, i32x4_dot_i16x8(a, b)) }
            fn relu_shorts(self, a: v128) -> v128 { i16x8_max(a, i16x8_splat(0)) }
            fn sums_as_floats(self, sums: v128) -> v128 { f32x4_convert_i32x4(sums) }
        }
    }
}

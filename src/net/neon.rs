//! A [`Quarter`] in Arm's NEON.

use std::arch::aarch64::{float32x4_t, int16x8_t, uint16x8_t};

use bytemuck::cast;
use pulp::aarch64::Neon;

use super::quarters::{Quarter, inlined};

type Floats = float32x4_t;
type Shorts = int16x8_t;

impl Quarter for Neon {
    type Floats = Floats;
    type Integers = Shorts;

    inlined! {
        fn add(self, a: Floats, b: Floats) -> Floats { self.neon.vaddq_f32(a, b) }
        fn sub(self, a: Floats, b: Floats) -> Floats { self.neon.vsubq_f32(a, b) }
        fn mul(self, a: Floats, b: Floats) -> Floats { self.neon.vmulq_f32(a, b) }
        fn above_zero(self, a: Floats) -> Shorts { cast(self.neon.vcgtq_f32(a, cast([0; 4]))) }
        fn overlap(self, a: Shorts, b: Shorts) -> Shorts { cast(self.neon.vtstq_u32(cast(a), cast(b))) }
        fn masked(self, mask: Shorts, a: Floats) -> Floats { cast(self.neon.vandq_s16(mask, cast(a))) }
        fn bits(self, [a, b, c, d]: [Shorts; 4]) -> u16 {
            let simd = self.neon;
            bits_of_shorts(self, simd.vuzp1q_u16(cast(a), cast(b)), simd.vuzp1q_u16(cast(c), cast(d)))
        }
        fn add_signed(self, sums: Shorts, a: Shorts, signs: Shorts) -> Shorts {
            self.neon.vaddq_s16(sums, self.neon.vmulq_s16(a, signs))
        }
        fn add_dots(self, sums: Shorts, a: Shorts, b: Shorts) -> Shorts {
            let simd = self.neon;
            let low = simd.vmull_s16(simd.vget_low_s16(a), simd.vget_low_s16(b));
            cast(simd.vaddq_s32(cast(sums), simd.vpaddq_s32(low, simd.vmull_high_s16(a, b))))
        }
        fn relu_shorts(self, a: Shorts) -> Shorts { self.neon.vmaxq_s16(a, cast([0; 4])) }
        fn positive_shorts(self, a: Shorts, b: Shorts) -> u16 {
            let (simd, zero) = (self.neon, cast([0; 4]));
            bits_of_shorts(self, simd.vcgtq_s16(a, zero), simd.vcgtq_s16(b, zero))
        }
        fn zip_low(self, a: Shorts, b: Shorts) -> Shorts { self.neon.vzip1q_s16(a, b) }
        fn zip_high(self, a: Shorts, b: Shorts) -> Shorts { self.neon.vzip2q_s16(a, b) }
        fn sums_as_floats(self, sums: Shorts) -> Floats { self.neon.vcvtq_f32_s32(cast(sums)) }
    }
}

/// A bit for each short of all ones.
#[inline(always)]
fn bits_of_shorts(simd: Neon, low: uint16x8_t, high: uint16x8_t) -> u16 {
    let low = simd.neon.vandq_u16(low, cast([1u16, 2, 4, 8, 16, 32, 64, 128]));
    let high = simd.neon.vandq_u16(high, cast([256u16, 512, 1024, 2048, 4096, 8192, 16384, 32768]));
    simd.neon.vaddvq_u16(simd.neon.vorrq_u16(low, high))
}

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
    /// All ones in each lane where the two share a bit.
    fn overlap(self, a: Self::Integers, b: Self::Integers) -> Self::Integers;
    fn masked(self, mask: Self::Integers, a: Self::Floats) -> Self::Floats;
    /// A bit for each lane of all ones.
    fn bits(self, masks: [Self::Integers; 4]) -> u16;
    fn add_signed(
        self,
        sums: Self::Integers,
        a: Self::Integers,
        signs: Self::Integers,
    ) -> Self::Integers;
    fn add_dots(self, sums: Self::Integers, a: Self::Integers, b: Self::Integers)
    -> Self::Integers;
    fn relu_shorts(self, a: Self::Integers) -> Self::Integers;
    /// For two quarters.
    fn positive_shorts(self, a: Self::Integers, b: Self::Integers) -> u16;
    fn zip_low(self, a: Self::Integers, b: Self::Integers) -> Self::Integers;
    fn zip_high(self, a: Self::Integers, b: Self::Integers) -> Self::Integers;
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
        add_signed(sums, a, signs): Integers -> Integers;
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
    fn positive_shorts(self, [a, b, c, d]: Self::Integers) -> u32 {
        u32::from(self.0.positive_shorts(a, b)) | u32::from(self.0.positive_shorts(c, d)) << 16
    }

    #[inline(always)]
    fn zip(self, a: Self::Integers, b: Self::Integers) -> [Self::Integers; 2] {
        [each(|i| self.0.zip_low(a[i], b[i])), each(|i| self.0.zip_high(a[i], b[i]))]
    }
}

macro_rules! inlined {
    ($($function:item)*) => {$(#[inline(always)] $function)*};
}
pub(super) use inlined;

//! The arithmetic limit of a core, which the kernels are measured against.

use super::instructions::{Instructions, with_lanes};
use super::lanes::{LANES, Lanes};

/// Multiplies and adds as fast as this core can.
pub(crate) fn run_arithmetic(operations: u64) -> f32 {
    const CHAINS: usize = 6;
    with_lanes!(Instructions::chosen(), |lanes| {
        let one = lanes.splat(std::hint::black_box(1.0));
        let (mut products, mut sums) = std::hint::black_box(([one; CHAINS], [one; CHAINS]));
        for _ in 0..operations / (2 * CHAINS * LANES) as u64 {
            for chain in 0..CHAINS {
                products[chain] = lanes.mul(products[chain], one);
                sums[chain] = lanes.add(sums[chain], one);
            }
        }
        lanes.sum(std::hint::black_box((products, sums)).1[0])
    })
}

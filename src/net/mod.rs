//! A small neural network: ReLU layers and one output. It knows nothing of games.
//!
//! Begin with `scalar.rs`, which is the whole network in plain loops. The rest does the same, fast.

// A kernel indexes several rows in step, and plain loops are sure to be inlined into vector code.
#![allow(clippy::needless_range_loop)]

mod accumulator;
mod backward;
mod batch;
mod classic;
mod forward;
mod instructions;
mod lanes;
#[cfg(target_arch = "aarch64")]
mod neon;
mod network;
mod optimiser;
mod peak;
mod quantised;
#[cfg(any(target_arch = "aarch64", target_feature = "simd128"))]
mod quarters;
#[cfg(test)]
mod scalar;
mod scorer;
mod shape;
mod siblings;
mod tensor;
#[cfg(test)]
mod tests;
mod trainer;
#[cfg(target_feature = "simd128")]
mod wasm;
#[cfg(target_arch = "x86_64")]
mod x86;

pub(crate) use instructions::{check_simd_setting, in_wide_vectors};
pub(crate) use lanes::{Line, WORDS_IN_A_LINE};
pub(crate) use network::{Dense, Network};
pub(crate) use optimiser::Optimiser;
pub(crate) use peak::run_arithmetic;
pub(crate) use scorer::{Frozen, Scorer};
pub(crate) use shape::{Input, Output, Shape};
pub(crate) use siblings::SIBLINGS;
pub(crate) use tensor::Tensor;
pub(crate) use trainer::Trainer;

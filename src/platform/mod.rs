//! The clock, the files and memory: the system's, or in a browser, where there are neither, its stand-ins.

#[cfg(target_family = "wasm")]
pub mod browser;
mod prefetch;
#[cfg(not(target_family = "wasm"))]
mod system;

#[cfg(target_family = "wasm")]
pub(crate) use browser::*;
pub(crate) use prefetch::prefetch;
#[cfg(not(target_family = "wasm"))]
pub(crate) use system::*;

//! Which vector instructions the kernels run in, chosen when the program runs.

use std::sync::OnceLock;

#[cfg(any(target_arch = "aarch64", target_feature = "simd128"))]
use super::quarters::Quarters;
use crate::error::{Result, quote, refuse};

/// From the narrowest to the widest.
const NAMES: [&str; 4] = ["plain", "neon", "avx2", "avx512"];

/// A set of vector instructions that this CPU has.
#[derive(Clone, Copy, Debug)]
pub(super) enum Instructions {
    Plain,
    #[cfg(target_arch = "aarch64")]
    Quarters(Quarters<pulp::aarch64::Neon>),
    #[cfg(target_feature = "simd128")]
    Quarters(Quarters<super::wasm::Simd128>),
    #[cfg(target_arch = "x86_64")]
    Avx2(pulp::x86::V3),
    #[cfg(target_arch = "x86_64")]
    Avx512(pulp::x86::V4),
}

impl Instructions {
    /// From the narrowest to the widest.
    pub(super) fn available() -> Vec<Self> {
        let sets = [
            Some(Self::Plain),
            #[cfg(target_arch = "aarch64")]
            pulp::aarch64::Neon::try_new().map(Quarters).map(Self::Quarters),
            #[cfg(target_feature = "simd128")]
            Some(Self::Quarters(Quarters(super::wasm::Simd128))),
            #[cfg(target_arch = "x86_64")]
            pulp::x86::V3::try_new().map(Self::Avx2),
            #[cfg(target_arch = "x86_64")]
            pulp::x86::V4::try_new().map(Self::Avx512),
        ];
        sets.into_iter().flatten().collect()
    }

    /// The widest, unless `AFTERSTATE_SIMD` names a narrower one.
    pub(super) fn chosen() -> Self {
        static CHOSEN: OnceLock<Instructions> = OnceLock::new();
        *CHOSEN.get_or_init(|| {
            let allowed = allowed_sets().unwrap_or(NAMES.len());
            Self::available().into_iter().rfind(|set| set.rank() < allowed).unwrap_or(Self::Plain)
        })
    }

    /// Its place in [`NAMES`].
    fn rank(self) -> usize {
        match self {
            Self::Plain => 0,
            #[cfg(any(target_arch = "aarch64", target_feature = "simd128"))]
            Self::Quarters(_) => 1,
            #[cfg(target_arch = "x86_64")]
            Self::Avx2(_) => 2,
            #[cfg(target_arch = "x86_64")]
            Self::Avx512(_) => 3,
        }
    }
}

/// How many sets `AFTERSTATE_SIMD` allows, counted from the narrowest.
fn allowed_sets() -> Result<usize> {
    let setting = std::env::var_os("AFTERSTATE_SIMD").unwrap_or_default();
    let name = setting.to_string_lossy().trim().to_lowercase().replace('-', "");
    let (found, names) = (NAMES.iter().position(|known| *known == name), NAMES.join(", "));
    if found.is_none() && !name.is_empty() {
        refuse!("AFTERSTATE_SIMD is {}; set it to one of {names}, or unset it", quote(&name));
    }
    Ok(found.map_or(NAMES.len(), |index| index + 1))
}

pub(crate) fn check_simd_setting() -> Result<()> {
    allowed_sets().map(drop)
}

/// Makes a closure `FnOnce` only. Any other is called through a shim that is not inlined.
#[cfg(target_arch = "x86_64")]
#[inline(always)]
pub(super) fn once<T, F: FnOnce() -> T>(closure: F) -> F {
    closure
}

/// Compiles `$body` once for each set of instructions, and runs the one for `$instructions`.
/// Whatever the body calls must be `#[inline(always)]`, or it is compiled for the baseline CPU.
macro_rules! with_lanes {
    ($instructions:expr, |$lanes:ident| $body:expr) => {
        match $instructions {
            Instructions::Plain => {
                let $lanes = $crate::net::lanes::Plain;
                $body
            }
            #[cfg(any(target_arch = "aarch64", target_feature = "simd128"))]
            Instructions::Quarters($lanes) => $body,
            #[cfg(target_arch = "x86_64")]
            Instructions::Avx2($lanes) => $lanes.vectorize($crate::net::instructions::once(
                #[inline(always)]
                || $body,
            )),
            #[cfg(target_arch = "x86_64")]
            Instructions::Avx512($lanes) => $lanes.vectorize($crate::net::instructions::once(
                #[inline(always)]
                || $body,
            )),
        }
    };
}
pub(super) use with_lanes;

/// Lets the compiler vectorise `work`, on a CPU whose vectors hold four words or more. All that it calls
/// must be `#[inline(always)]`.
#[inline(always)]
pub(crate) fn in_wide_vectors<T>(work: impl FnOnce() -> Option<T>) -> Option<T> {
    #[cfg(target_arch = "x86_64")]
    match Instructions::chosen() {
        Instructions::Avx2(simd) => return simd.vectorize(work),
        Instructions::Avx512(simd) => return simd.vectorize(work),
        Instructions::Plain => {}
    }
    drop(work);
    None
}

//! Helpers for the unit tests.

use std::io::Write;
use std::path::PathBuf;

use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::{Config, RngSeed};

/// The path of a file of other people's data. Without `AFTERSTATE_DATA`, says that the test is skipped.
pub(crate) fn outside_path(name: &str) -> Option<PathBuf> {
    let folder = std::env::var_os("AFTERSTATE_DATA");
    if folder.is_none() {
        // Written to the stream itself, since the test runner hides what a passing test prints.
        let _ = writeln!(std::io::stderr(), "skipped: set AFTERSTATE_DATA to check against {name}");
    }
    Some(PathBuf::from(folder?).join(name))
}

pub(crate) fn outside_data(name: &str) -> Option<String> {
    outside_path(name).map(|path| std::fs::read_to_string(path).unwrap())
}

/// Settings for a property test that tries the same cases every time.
pub(crate) fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

/// The bytes with one fault: cut off, or a byte changed, lost or added. Half the faults are near the
/// start, where headers are.
pub(crate) fn damaged(whole: Vec<u8>) -> impl Strategy<Value = Vec<u8>> {
    any::<(Index, bool, u8, u8)>().prop_map(move |(place, is_early, kind, byte)| {
        let mut bytes = whole.clone();
        let at = place.index(if is_early { bytes.len().min(400) } else { bytes.len() });
        match kind % 5 {
            0 => bytes.truncate(at),
            1 => bytes[at] ^= 1 << (byte % 8),
            2 => bytes[at] ^= byte.max(1),
            3 => drop(bytes.remove(at)),
            _ => bytes.insert(at, byte),
        }
        bytes
    })
}

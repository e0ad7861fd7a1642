//! Helpers for the unit tests.

use std::path::Path;

use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::{Config, RngSeed};

use crate::games::Mnk;
use crate::players::{Roster, hard};

/// The text of a file of other people's data.
/// A test that calls this is `#[ignore]`d, and `.ci/run` selects it by the prefix `with_data_`.
pub(crate) fn outside_data(name: &str) -> String {
    let folder = std::env::var_os("AFTERSTATE_DATA").expect("AFTERSTATE_DATA names no folder");
    std::fs::read_to_string(Path::new(&folder).join(name)).expect(name)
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

pub(crate) const MNK_ROSTER: Roster<Mnk> =
    Roster { hard: hard::in_mnk, material: None, blind_selector: false, keeps_table: false };

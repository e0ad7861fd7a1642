//! Helpers for the unit tests.

use std::io::Write;
use std::path::PathBuf;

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

//! Whole files, each kind up to its limit.

use std::io::Read;
use std::path::Path;

use super::lines::decode;
use crate::error::{Error, Result};
use crate::platform::{File, length_of};

const LARGEST_FILE: u64 = 256 << 20;

/// Reads a whole file of any kind, unless it is past `limit` bytes.
pub(crate) fn read_bytes(path: &Path, limit: u64) -> Result<Vec<u8>> {
    let failed = |cause| Error::io("read", path, cause);
    let file = File::open(path).map_err(failed)?;
    let (size, mut bytes) = (length_of(&file).map_err(failed)?, Vec::new());
    if size <= limit {
        (&file).take(limit + 1).read_to_end(&mut bytes).map_err(failed)?;
    }
    if size.max(bytes.len() as u64) > limit {
        let message = format!("the file is past the limit of {} MiB for its kind", limit >> 20);
        return Err(Error::limit(message).at(path.display()));
    }
    Ok(bytes)
}

pub(crate) fn read_file(path: &Path) -> Result<String> {
    read_small_file(path, LARGEST_FILE)
}

pub(crate) fn read_small_file(path: &Path, limit: u64) -> Result<String> {
    decode(&read_bytes(path, limit)?).map_err(|error| error.at(path.display()))
}

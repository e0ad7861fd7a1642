//! The system's own clock and files.

use std::fs;
pub(crate) use std::fs::{File, create_dir, create_dir_all, rename};
use std::io;
use std::path::Path;
pub(crate) use std::time::Instant;
use std::time::{Duration, SystemTime};

pub(crate) fn since_1970() -> Duration {
    SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default()
}

pub(crate) fn remove_file(path: &Path) -> io::Result<()> {
    fs::remove_file(path)
}

pub(crate) fn exists(path: &Path) -> bool {
    path.exists()
}

pub(crate) fn is_folder(path: &Path) -> bool {
    path.is_dir()
}

pub(crate) fn is_link(path: &Path) -> bool {
    path.is_symlink()
}

/// What a folder holds, the least recently changed first. A name that is not Unicode is left out.
pub(crate) fn names_in(folder: &Path) -> Vec<String> {
    let dated = |entry: fs::DirEntry| {
        Some((entry.metadata().ok()?.modified().ok()?, entry.file_name().into_string().ok()?))
    };
    let mut names =
        Vec::from_iter(fs::read_dir(folder).into_iter().flatten().flatten().filter_map(dated));
    names.sort();
    names.into_iter().map(|(_, name)| name).collect()
}

/// To read and write, with its contents as they are.
pub(crate) fn open_to_change(path: &Path, creates: bool) -> io::Result<File> {
    File::options().read(true).write(true).create(creates).truncate(false).open(path)
}

pub(crate) fn length_of(file: &File) -> io::Result<u64> {
    Ok(file.metadata()?.len())
}

pub(crate) type Memory = memmap2::MmapMut;

/// For a large table. It is mapped and not allocated, so as to ask for huge pages: look-ups land all over it.
pub(crate) fn zeroed(bytes: usize) -> io::Result<Memory> {
    let memory = Memory::map_anon(bytes)?;
    #[cfg(target_os = "linux")]
    let _ = memory.advise(memmap2::Advice::HugePage);
    Ok(memory)
}

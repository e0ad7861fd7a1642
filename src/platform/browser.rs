//! Files in memory, which the page fills from the browser's storage and writes back there.
//!
//! That storage cannot be waited for. So a file may be known only by name: reading it fails and notes
//! it as wanted, and the page loads it and asks again.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::fs::TryLockError;
use std::io::{self, ErrorKind, Read, Seek, SeekFrom, Write};
use std::ops::Add;
use std::path::{Path, PathBuf};
use std::time::Duration;

#[derive(Default)]
struct Disk {
    /// `None` for a folder.
    entries: BTreeMap<PathBuf, Option<Stored>>,
    /// For each changed file, how many of its first bytes are as the page last heard.
    changed: BTreeMap<PathBuf, usize>,
    wanted: Vec<PathBuf>,
}

struct Stored {
    /// `None` until it is loaded.
    bytes: Option<Vec<u8>>,
    /// Later for a file that was changed later.
    order: f64,
}

thread_local! {
    static DISK: RefCell<Disk> = RefCell::default();
    static CLOCK: Cell<fn() -> f64> = const { Cell::new(|| 0.0) };
}

/// `clock` gives the milliseconds since 1970.
pub fn set_clock(clock: fn() -> f64) {
    CLOCK.set(clock);
}

/// Forgets every file, and then knows these by name, each with the time of its last change.
pub fn mount(files: Vec<(PathBuf, f64)>) {
    DISK.set(Disk::default());
    for (path, order) in files {
        let _ = path.parent().map(create_dir_all);
        DISK.with_borrow_mut(|disk| disk.entries.insert(path, Some(Stored { bytes: None, order })));
    }
}

/// Gives a file its contents.
pub fn load(path: &Path, bytes: Vec<u8>) {
    DISK.with_borrow_mut(|disk| {
        let file = disk.entries.entry(path.into()).or_default();
        file.get_or_insert(Stored { bytes: None, order: 0.0 }).bytes = Some(bytes);
    });
}

/// The files that could not be read since the last call.
pub fn take_wanted() -> Vec<PathBuf> {
    DISK.with_borrow_mut(|disk| std::mem::take(&mut disk.wanted))
}

/// Hands over each file that has changed since the last call: how many of its bytes are kept, and
/// those that follow them, or `None` if it is gone.
pub fn take_changes(mut each: impl FnMut(&Path, usize, Option<&[u8]>)) {
    DISK.with_borrow_mut(|disk| {
        for (path, kept) in std::mem::take(&mut disk.changed) {
            let bytes = disk.entries.get(&path).and_then(|file| file.as_ref()?.bytes.as_ref());
            each(&path, kept, bytes.map(|bytes| &bytes[kept..]));
        }
    });
}

#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(crate) struct Instant(Duration);

impl Instant {
    pub(crate) fn now() -> Self {
        Self(since_1970())
    }

    pub(crate) fn elapsed(self) -> Duration {
        since_1970().saturating_sub(self.0)
    }

    pub(crate) fn checked_add(self, time: Duration) -> Option<Self> {
        self.0.checked_add(time).map(Self)
    }
}

impl Add<Duration> for Instant {
    type Output = Self;

    fn add(self, time: Duration) -> Self {
        Self(self.0 + time)
    }
}

pub(crate) fn since_1970() -> Duration {
    Duration::from_secs_f64(CLOCK.get()() / 1000.0)
}

pub(crate) fn exists(path: &Path) -> bool {
    DISK.with_borrow(|disk| disk.entries.contains_key(path))
}

pub(crate) fn is_folder(path: &Path) -> bool {
    DISK.with_borrow(|disk| matches!(disk.entries.get(path), Some(None)))
}

pub(crate) fn is_link(_: &Path) -> bool {
    false
}

pub(crate) fn names_in(folder: &Path) -> Vec<String> {
    let mut latest = BTreeMap::new();
    DISK.with_borrow(|disk| {
        for (path, file) in &disk.entries {
            if let Some(name) =
                path.strip_prefix(folder).ok().and_then(|inside| inside.iter().next())
            {
                let order = latest.entry(name.to_string_lossy().into_owned()).or_insert(0);
                *order = file.as_ref().map_or(0, |file| file.order as u64).max(*order);
            }
        }
    });
    let mut names = Vec::from_iter(latest.keys().cloned());
    names.sort_by_key(|name| latest[name]);
    names
}

pub(crate) fn create_dir(path: &Path) -> io::Result<()> {
    if exists(path) { Err(ErrorKind::AlreadyExists.into()) } else { create_dir_all(path) }
}

pub(crate) fn create_dir_all(path: &Path) -> io::Result<()> {
    DISK.with_borrow_mut(|disk| disk.entries.extend(path.ancestors().map(|it| (it.into(), None))));
    Ok(())
}

pub(crate) fn remove_file(path: &Path) -> io::Result<()> {
    DISK.with_borrow_mut(|disk| {
        disk.changed.insert(path.into(), 0);
        disk.entries.remove(path).map(drop).ok_or(ErrorKind::NotFound.into())
    })
}

pub(crate) fn take_contents(path: &Path) -> io::Result<Vec<u8>> {
    File::open(path)?.with_bytes(std::mem::take)
}

pub(crate) fn rename(from: &Path, to: &Path) -> io::Result<()> {
    let bytes = take_contents(from)?;
    File::create(to)?.with_bytes(|empty| *empty = bytes)?;
    remove_file(from)
}

pub(crate) fn open_to_change(path: &Path, creates: bool) -> io::Result<File> {
    if creates && !exists(path) { File::create(path) } else { File::open(path) }
}

pub(crate) fn length_of(file: &File) -> io::Result<u64> {
    file.with_bytes(|bytes| bytes.len() as u64)
}

pub(crate) type Memory = Vec<u128>;

pub(crate) fn zeroed(bytes: usize) -> io::Result<Memory> {
    Ok(vec![0; bytes / size_of::<u128>()])
}

pub(crate) struct File {
    path: PathBuf,
    at: Cell<usize>,
}

impl File {
    pub(crate) fn open(path: &Path) -> io::Result<Self> {
        let file = Self { path: path.into(), at: Cell::new(0) };
        file.with_bytes(|_| ()).map(|()| file)
    }

    pub(crate) fn create(path: &Path) -> io::Result<Self> {
        load(path, Vec::new());
        let file = Self::open(path)?;
        file.set_len(0).map(|()| file)
    }

    pub(crate) fn set_len(&self, length: u64) -> io::Result<()> {
        self.with_bytes(|bytes| bytes.resize(length as usize, 0))?;
        DISK.with_borrow_mut(|disk| {
            let kept = disk.changed.entry(self.path.clone()).or_insert(usize::MAX);
            *kept = (length as usize).min(*kept);
        });
        Ok(())
    }

    pub(crate) fn sync_data(&self) -> io::Result<()> {
        Ok(())
    }

    /// The page lets one worker at a time train a run.
    pub(crate) fn try_lock(&self) -> Result<(), TryLockError> {
        Ok(())
    }

    pub(crate) fn unlock(&self) -> io::Result<()> {
        Ok(())
    }

    fn with_bytes<T>(&self, work: impl FnOnce(&mut Vec<u8>) -> T) -> io::Result<T> {
        DISK.with_borrow_mut(|disk| match disk.entries.get_mut(&self.path) {
            Some(Some(Stored { bytes: Some(bytes), .. })) => Ok(work(bytes)),
            Some(Some(_)) => {
                disk.wanted.push(self.path.clone());
                Err(ErrorKind::WouldBlock.into())
            }
            _ => Err(ErrorKind::NotFound.into()),
        })
    }
}

impl Read for &File {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.with_bytes(|bytes| (&bytes[self.at.get()..]).read(buffer))??;
        self.at.set(self.at.get() + count);
        Ok(count)
    }
}

/// Our files are written only at their ends.
impl Write for File {
    fn write(&mut self, more: &[u8]) -> io::Result<usize> {
        self.set_len(length_of(self)?)?;
        self.with_bytes(|bytes| bytes.write(more))?
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Seek for File {
    fn seek(&mut self, _: SeekFrom) -> io::Result<u64> {
        length_of(self)
    }
}

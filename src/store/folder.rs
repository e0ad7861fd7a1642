//! A run folder, held by one process at a time.

use std::fs::TryLockError;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use super::checkpoint::{Checkpoint, Standing};
use super::curve::to_csv;
use super::file::{sync_name, write_atomically};
use super::game_log::GameLog;
use crate::draw::Drawing;
use crate::error::{Error, Result, refuse};
use crate::judge::Point;
use crate::learn::{Learner, Recipe, Source};
use crate::model::Model;
use crate::notation::read_bytes;
use crate::platform::{self, File, exists, is_folder};

pub(crate) const MODEL: &str = "model.safetensors";
const CHECKPOINT: &str = "checkpoint.safetensors";
const LARGEST_MODEL: u64 = 64 << 20;
const LARGEST_CHECKPOINT: u64 = 1 << 30;

pub(crate) struct RunFolder {
    pub path: PathBuf,
    _lock: FolderLock,
}

/// The system frees the lock when the process ends, however it ends.
pub(crate) struct FolderLock(File);

impl Drop for FolderLock {
    /// Closing the file is not enough: a process that was forked meanwhile has it open too.
    fn drop(&mut self) {
        let _ = self.0.unlock();
    }
}

/// Makes `NAME-001`, or the first number after it that is free, inside `parent`.
pub(crate) fn fresh_folder(parent: &Path, name: &str) -> Result<PathBuf> {
    platform::create_dir_all(parent).map_err(|cause| Error::io("create", parent, cause))?;
    let name: String =
        name.chars().take(60).map(|c| if c.is_alphanumeric() { c } else { '-' }).collect();
    let mut number = 1;
    loop {
        let path = parent.join(format!("{name}-{number:03}"));
        match platform::create_dir(&path) {
            Err(taken) if taken.kind() == ErrorKind::AlreadyExists => number += 1,
            Err(cause) => return Err(Error::io("create", &path, cause)),
            Ok(()) => return Ok(path),
        }
    }
}

/// Makes a folder if need be, and locks it, where the file system has locks.
pub(crate) fn claim_folder(path: &Path) -> Result<FolderLock> {
    if path.as_os_str().is_empty() {
        refuse!("the folder's name is empty; give one, such as runs/first");
    }
    platform::create_dir_all(path).map_err(|cause| Error::io("create", path, cause))?;
    sync_name(path);
    let failed = |cause| Error::io("write in", path, cause);
    let lock = platform::open_to_change(&path.join(".lock"), true).map_err(failed)?;
    match lock.try_lock() {
        Ok(()) => Ok(FolderLock(lock)),
        Err(TryLockError::Error(cause)) if has_no_locks(&cause) => Ok(FolderLock(lock)),
        Err(TryLockError::Error(cause)) => Err(failed(cause)),
        Err(TryLockError::WouldBlock) => {
            refuse!(
                "{} is in use by another training; wait for it, or choose another folder",
                path.display()
            )
        }
    }
}

/// Lustre and other cluster mounts answer ENOSYS or ENOTSUP.
fn has_no_locks(cause: &io::Error) -> bool {
    // Only Apple's systems tell ENOTSUP from EOPNOTSUPP, and Rust has no kind for it there.
    let is_apples = cfg!(target_vendor = "apple") && cause.raw_os_error() == Some(45);
    is_apples || cause.kind() == ErrorKind::Unsupported
}

impl RunFolder {
    pub(crate) const RECIPE: &str = "recipe.toml";
    pub(crate) const SUMMARY: &str = "summary.json";

    pub(crate) fn holds_run(path: &Path) -> bool {
        exists(&path.join(Self::RECIPE))
    }

    /// Begins a run. From here on it can be resumed.
    pub(crate) fn create(path: &Path, recipe: &Recipe) -> Result<Self> {
        let folder = Self { _lock: claim_folder(path)?, path: path.into() };
        let curves = ["curve.csv", "curve.svg", "curve.png"];
        let ours = [&[Self::RECIPE, Self::SUMMARY, MODEL, CHECKPOINT, GameLog::NAME], &curves[..]]
            .concat();
        if let Some(name) = ours.iter().find(|name| exists(&path.join(name))) {
            refuse!(
                "{} already holds a run ({name} is there); choose another folder, or go on with `train --resume`",
                path.display()
            );
        }
        for (name, kept) in recipe.yours.clone().models() {
            let (bytes, copy) = (kept.model.to_bytes(), path.join(name));
            if exists(&copy)
                && Model::load(&copy).map(|found| found.to_bytes()).as_ref() != Ok(&bytes)
            {
                refuse!("{} is in the way of the run's own; choose another folder", copy.display());
            }
            folder.write(name, bytes)?;
        }
        folder.save_recipe(recipe)?;
        Ok(folder)
    }

    pub(crate) fn open(path: &Path) -> Result<Self> {
        Self::require_run(path)?;
        Ok(Self { _lock: claim_folder(path)?, path: path.into() })
    }

    pub(crate) fn require_run(path: &Path) -> Result<()> {
        if !Self::holds_run(path) {
            refuse!(
                "{} holds no run (it has no recipe.toml); name a folder that `train` made",
                path.display()
            );
        }
        Ok(())
    }

    pub(crate) fn write(&self, name: &str, bytes: impl AsRef<[u8]>) -> Result<()> {
        write_atomically(&self.path.join(name), bytes.as_ref())
    }

    /// Removes the summary, which marks a run as finished.
    pub(crate) fn reopen(&self) -> Result<()> {
        let path = self.path.join(Self::SUMMARY);
        if exists(&path) {
            platform::remove_file(&path).map_err(|cause| Error::io("remove", &path, cause))
        } else {
            Ok(())
        }
    }

    pub(crate) fn save_recipe(&self, recipe: &Recipe) -> Result<()> {
        self.write(Self::RECIPE, recipe.in_folder().to_string())
    }

    pub(crate) fn save_checkpoint(
        &self,
        standing: &Standing,
        learner: &mut dyn Learner,
    ) -> Result<()> {
        self.write(CHECKPOINT, Checkpoint::to_bytes(standing, &learner.state()))
    }

    /// `None` if the run was stopped before its first checkpoint.
    pub(crate) fn checkpoint(&self) -> Result<Option<Checkpoint>> {
        let path = self.path.join(CHECKPOINT);
        match (exists(&path), exists(&self.path.join(MODEL))) {
            (true, _) => Checkpoint::from_bytes(&read_bytes(&path, LARGEST_CHECKPOINT)?)
                .map(Some)
                .map_err(|e| e.at(path.display())),
            (false, false) => Ok(None),
            (false, true) => refuse!(
                "{} is missing; restore it, or repeat the run from its recipe.toml",
                path.display()
            ),
        }
    }

    pub(crate) fn save_model(&self, model: &Model) -> Result<()> {
        self.write(MODEL, model.to_bytes())
    }

    pub(crate) fn save_curve(&self, curve: &[Point], chart: &Drawing) -> Result<()> {
        self.write("curve.csv", to_csv(curve))?;
        self.write("curve.svg", chart.to_svg())?;
        self.write("curve.png", chart.to_png()?)
    }
}

impl Model {
    /// Reads a `.safetensors` file, or the model of a run folder.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, Error> {
        let path = path.as_ref();
        if is_folder(path) && !exists(&path.join(MODEL)) {
            RunFolder::require_run(path)?;
            let source = Source::open(&path.join(RunFolder::RECIPE).to_string_lossy());
            source.map_or(Ok(()), |source| source.require_network(path))?;
            refuse!("{} has no {MODEL} yet; finish the run with `train --resume`", path.display());
        }
        let path = if is_folder(path) { path.join(MODEL) } else { path.into() };
        Self::from_bytes(&read_bytes(&path, LARGEST_MODEL)?)
            .map_err(|error| error.at(path.display()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_copy_of_the_lock_file_does_not_keep_a_folder_in_use() {
        let folder = tempfile::tempdir().unwrap();
        let lock = claim_folder(folder.path()).unwrap();
        // Like a fork's, this copy shares the lock.
        let _copy = lock.0.try_clone().unwrap();
        drop(lock);
        assert!(claim_folder(folder.path()).is_ok());
    }

    #[cfg(all(target_os = "linux", any(target_arch = "x86_64", target_arch = "aarch64")))]
    #[test]
    fn only_a_file_system_without_locks_is_used_unlocked() {
        let (enosys, enotsup, eio) = (38, 95, 5);
        let lacks = |code| has_no_locks(&io::Error::from_raw_os_error(code));
        assert_eq!([enosys, enotsup, eio].map(lacks), [true, true, false]);
    }
}

//! Writing one file safely.

use std::fs;
use std::io::{self, Write};
use std::path::Path;

use tempfile::NamedTempFile;

use crate::draw::Drawing;
use crate::error::{Error, Result, refuse};
use crate::platform::{File, rename};

/// Replaces a file so that a crash leaves the old one or the new one, never a part.
pub(crate) fn write_atomically(path: &Path, bytes: &[u8]) -> Result<()> {
    if is_special(path) {
        return fs::write(path, bytes).map_err(|cause| Error::io("write", path, cause));
    }
    replace_with(path, |file| file.write_all(bytes))
}

/// Replaces whatever is at `path` with the file that `fill` writes, all at once.
pub(super) fn replace_with(
    path: &Path,
    fill: impl FnOnce(&mut File) -> io::Result<()>,
) -> Result<()> {
    #[cfg(target_family = "wasm")]
    let write = || replace_at_once(path, fill);
    #[cfg(not(target_family = "wasm"))]
    let write = || {
        let mut partial = partial(path)?;
        fill(partial.as_file_mut()).and_then(|()| partial.as_file().sync_data())?;
        partial.persist(path)?;
        sync_name(path);
        Ok(())
    };
    write().map_err(|cause| Error::io("write", path, cause))
}

/// The same without waiting for the disk, for a file that a power cut may spoil at no loss.
pub(super) fn replace_at_once(
    path: &Path,
    fill: impl FnOnce(&mut File) -> io::Result<()>,
) -> io::Result<()> {
    let partial = path.with_file_name(partial_name(path));
    File::create(&partial).and_then(|mut file| fill(&mut file))?;
    rename(&partial, path)
}

/// A new name outlasts a power cut only once its folder is synced. Windows and some mounts cannot do that.
pub(super) fn sync_name(path: &Path) {
    let folder = path.parent().filter(|folder| *folder != Path::new("")).unwrap_or(Path::new("."));
    let _ = fs::File::open(folder).and_then(|folder| folder.sync_all());
}

/// Saves a picture as SVG or PNG, by the path's ending.
pub(crate) fn save_picture(path: &Path, drawing: &Drawing) -> Result<()> {
    match path.extension().map(|ending| ending.to_string_lossy().to_lowercase()).as_deref() {
        Some("svg") => write_atomically(path, drawing.to_svg().as_bytes()),
        Some("png") => write_atomically(path, &drawing.to_png()?),
        _ => refuse!("{}: a picture's name must end in .png or .svg", path.display()),
    }
}

/// Fails now if [`write_atomically`] is sure to fail later, so that no work is lost.
pub(crate) fn check_writable(path: &Path) -> Result<()> {
    let check = || match path.metadata() {
        Ok(found) if found.is_dir() => Err(io::ErrorKind::IsADirectory.into()),
        _ if is_special(path) => Ok(()),
        _ => partial(path).map(drop),
    };
    check().map_err(|cause| Error::io("write", path, cause))
}

/// A pipe, a device or a link, such as `/dev/stdout`, is written through and never replaced.
fn is_special(path: &Path) -> bool {
    path.symlink_metadata().is_ok_and(|found| !found.is_file())
}

/// A file beside `path` that is removed when dropped. Its name is fixed, so that kills leave one at most.
fn partial(path: &Path) -> io::Result<NamedTempFile> {
    let (name, folder) = (partial_name(path), path.parent().unwrap_or(path));
    tempfile::Builder::new()
        .prefix(&name)
        .rand_bytes(0)
        .make_in(folder, |path| fs::File::create(path))
}

fn partial_name(path: &Path) -> String {
    format!(".{}.partial", path.file_name().unwrap_or_default().display())
}

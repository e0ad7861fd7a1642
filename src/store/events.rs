//! TensorBoard's event file: protocol-buffer messages in checksummed frames.

use std::io::Write;
use std::path::{Path, PathBuf};

use super::protobuf::Message;
use crate::error::{Error, Result};
use crate::judge::Point;
use crate::platform::{File, names_in, remove_file, since_1970};

const PREFIX: &str = "events.out.tfevents.";
const SUFFIX: &str = ".afterstate";
const SESSION_START: i64 = 1;
/// The fields of an `Event`.
const WALL_TIME: u32 = 1;
const STEP: u32 = 2;
const FILE_VERSION: u32 = 3;
const SUMMARY: u32 = 5;
const SESSION_LOG: u32 = 7;

pub(crate) struct Events {
    path: PathBuf,
    file: File,
    /// When the run would have begun, had it never paused.
    began: f64,
}

impl Events {
    /// Replaces our earlier files with one that starts from `curve`, so that no step is there twice.
    /// A TensorBoard that is running reads it only if its name is new and sorts last.
    pub(crate) fn create(folder: &Path, curve: &[Point]) -> Result<Self> {
        for name in names_in(folder) {
            if name.starts_with(PREFIX) && name.ends_with(SUFFIX) {
                // Windows keeps a file that TensorBoard has open; the new one overrides it.
                let _ = remove_file(&folder.join(name));
            }
        }
        let now = since_1970();
        let name = format!("{PREFIX}{:010}.{:06}{SUFFIX}", now.as_secs(), now.subsec_micros());
        let path = folder.join(name);
        let file = File::create(&path).map_err(|cause| Error::io("write", &path, cause))?;
        let began = now.as_secs_f64() - curve.last().map_or(0.0, |point| point.seconds);
        let mut events = Self { path, file, began };
        let at_the_start = || Message::default().double(WALL_TIME, began);
        events.write(at_the_start().text(FILE_VERSION, "brain.Event:2"))?;
        // A start at step 0 makes TensorBoard forget what it has read from this folder.
        let start = Message::default().integer(1, SESSION_START);
        events.write(at_the_start().nested(SESSION_LOG, [start]))?;
        curve.iter().try_for_each(|point| events.add(point))?;
        Ok(events)
    }

    pub(crate) fn add(&mut self, point: &Point) -> Result<()> {
        let scalar = |(tag, value): (&str, Option<f64>)| {
            Some(Message::default().text(1, tag).float(2, value? as f32))
        };
        let summary = Message::default().nested(1, point.columns().into_iter().filter_map(scalar));
        let event = Message::default().double(WALL_TIME, self.began + point.seconds);
        self.write(event.integer(STEP, point.games as i64).nested(SUMMARY, [summary]))
    }

    fn write(&mut self, Message(data): Message) -> Result<()> {
        let masked_crc = |bytes: &[u8]| {
            crc32c::crc32c(bytes).rotate_right(15).wrapping_add(0xa282_ead8).to_le_bytes()
        };
        let length = (data.len() as u64).to_le_bytes();
        let frame = [&length[..], &masked_crc(&length), &data, &masked_crc(&data)].concat();
        self.file.write_all(&frame).map_err(|cause| Error::io("write", &self.path, cause))
    }
}

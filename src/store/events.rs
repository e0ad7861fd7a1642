//! TensorBoard's event file: protocol-buffer messages in checksummed frames.

use std::io::Write;
use std::path::{Path, PathBuf};

use prost::Message;

use crate::error::{Error, Result};
use crate::judge::Point;
use crate::platform::{File, names_in, remove_file, since_1970};

const PREFIX: &str = "events.out.tfevents.";
const SUFFIX: &str = ".afterstate";
const SESSION_START: i32 = 1;

#[derive(Message)]
struct Event {
    #[prost(double, tag = "1")]
    wall_time: f64,
    #[prost(uint64, tag = "2")]
    step: u64,
    #[prost(string, optional, tag = "3")]
    file_version: Option<String>,
    #[prost(message, optional, tag = "5")]
    summary: Option<Summary>,
    #[prost(message, optional, tag = "7")]
    session_log: Option<SessionLog>,
}

#[derive(Message)]
struct SessionLog {
    #[prost(int32, tag = "1")]
    status: i32,
}

#[derive(Message)]
struct Summary {
    #[prost(message, repeated, tag = "1")]
    values: Vec<Scalar>,
}

#[derive(Message)]
struct Scalar {
    #[prost(string, tag = "1")]
    tag: String,
    /// Optional, or a zero would be left out.
    #[prost(float, optional, tag = "2")]
    value: Option<f32>,
}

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
        let file_version = Some("brain.Event:2".into());
        events.write(Event { wall_time: began, file_version, ..Event::default() })?;
        // A start at step 0 makes TensorBoard forget what it has read from this folder.
        let session_log = Some(SessionLog { status: SESSION_START });
        events.write(Event { wall_time: began, session_log, ..Event::default() })?;
        curve.iter().try_for_each(|point| events.add(point))?;
        Ok(events)
    }

    pub(crate) fn add(&mut self, point: &Point) -> Result<()> {
        let scalar = |(tag, value): (&str, Option<f64>)| {
            Some(Scalar { tag: tag.into(), value: Some(value? as f32) })
        };
        let summary =
            Some(Summary { values: point.columns().into_iter().filter_map(scalar).collect() });
        self.write(Event {
            wall_time: self.began + point.seconds,
            step: point.games,
            summary,
            ..Event::default()
        })
    }

    fn write(&mut self, event: Event) -> Result<()> {
        let masked_crc = |bytes: &[u8]| {
            crc32c::crc32c(bytes).rotate_right(15).wrapping_add(0xa282_ead8).to_le_bytes()
        };
        let data = event.encode_to_vec();
        let length = (data.len() as u64).to_le_bytes();
        let frame = [&length[..], &masked_crc(&length), &data, &masked_crc(&data)].concat();
        self.file.write_all(&frame).map_err(|cause| Error::io("write", &self.path, cause))
    }
}

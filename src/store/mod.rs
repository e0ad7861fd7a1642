//! Everything that goes to disk: models, run folders, checkpoints, tables and events.

mod checkpoint;
mod curve;
mod events;
mod file;
mod folder;
mod game_log;
mod journal;
mod milestone;
mod model_file;
mod moments;
mod onnx;
mod protobuf;
mod status;
mod table;
#[cfg(test)]
mod tests;

pub(crate) use checkpoint::Standing;
pub(crate) use events::Events;
pub(crate) use file::{check_writable, save_picture, write_atomically};
pub(crate) use folder::{FolderLock, MODEL, RunFolder, claim_folder, fresh_folder};
pub(crate) use game_log::{CheckedLog, GameLog};
pub(crate) use journal::{Journal, as_text, csv_row};
pub(crate) use milestone::Milestone;
pub(crate) use moments::Moments;
pub(crate) use status::{Status, StatusFile};
pub(crate) use table::save_table;

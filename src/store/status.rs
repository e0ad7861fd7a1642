//! `status.json`: how a run stands, for whoever watches its folder.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::file::replace_at_once;
use super::milestone::Milestone;
use crate::job::lock;
use crate::notation::read_small_file;
use crate::platform::Instant;

const NAME: &str = "status.json";
const VERSION: u32 = 1;
const GAP: Duration = Duration::from_millis(200);

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Status {
    version: u32,
    /// The games and the seconds so far, and those of the last checkpoint.
    pub reached: (u64, f64),
    pub saved: (u64, f64),
    pub curve: Vec<Milestone>,
    /// Before the first game: the share of the validation set that is ready.
    pub preparing: Option<f64>,
    /// Whether the results are the first side's, as in pure self-play.
    pub by_seat: bool,
    pub warning: Option<String>,
    pub error: Option<String>,
    /// Whether going on would only fail again.
    pub has_diverged: bool,
}

impl Status {
    /// A folder of the first release has only its `curve.csv`.
    pub(crate) fn of(folder: &Path) -> Self {
        let text = read_small_file(&folder.join(NAME), 4 << 20).unwrap_or_default();
        serde_json::from_slice(text.as_bytes())
            .ok()
            .filter(|it: &Self| it.version == VERSION)
            .unwrap_or_else(|| {
                let curve = Milestone::saved_in(folder);
                let end = curve.last().map_or((0, 0.0), |last| (last.games, last.seconds));
                Self { version: VERSION, reached: end, saved: end, curve, ..Self::default() }
            })
    }
}

/// A run does not need the file, so a failure to write it is no failure of the run.
pub(crate) struct StatusFile {
    path: PathBuf,
    /// The time is that of the last writing.
    kept: Mutex<(Status, Instant)>,
}

impl StatusFile {
    pub(crate) fn open(folder: &Path) -> Self {
        let status = Status { error: None, has_diverged: false, ..Status::of(folder) };
        Self { path: folder.join(NAME), kept: Mutex::new((status, Instant::now())) }
    }

    /// Changes the status, and writes it unless that was done a moment ago.
    pub(crate) fn update(&self, change: impl FnOnce(&mut Status)) {
        let is_due = {
            let (status, written) = &mut *lock(&self.kept);
            change(status);
            written.elapsed() >= GAP
        };
        if is_due {
            self.write();
        }
    }

    pub(crate) fn write(&self) {
        let (status, written) = &mut *lock(&self.kept);
        let json = serde_json::to_vec(status).expect("a status is plain data");
        let _ = replace_at_once(&self.path, |file| file.write_all(&json));
        *written = Instant::now();
    }
}

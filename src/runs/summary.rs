//! `summary.json`, which marks a run as finished.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::error::Result;
use crate::judge::{Grade, Point};
use crate::learn::Recipe;
use crate::notation::read_small_file;
use crate::store::{RunFolder, Standing};

const VERSION: u32 = 1;

/// A finished run. Its folder keeps this as `summary.json`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Run {
    version: u32,
    /// The run folder.
    #[serde(rename = "run")]
    pub folder: PathBuf,
    /// The game's name.
    pub game: String,
    /// The recipe's seed.
    pub seed: u64,
    /// The games played, in all sittings.
    pub games: u64,
    /// The time that they took.
    pub seconds: f64,
    /// The grade of the saved model, as a plain move selector.
    pub grade: Grade,
    pub(crate) curve: Vec<Point>,
}

impl Run {
    /// The summary in a run folder; `None` if the run is not finished.
    pub(crate) fn load(folder: &Path) -> Option<Self> {
        let text = read_small_file(&folder.join(RunFolder::SUMMARY), 16 << 20).ok()?;
        let run: Self = serde_json::from_slice(text.as_bytes()).ok()?;
        (run.version == VERSION).then(|| Self { folder: folder.into(), ..run })
    }

    pub(crate) fn save(
        within: &RunFolder,
        recipe: &Recipe,
        end: Standing,
        grade: Grade,
    ) -> Result<Self> {
        let (Standing { games, seconds, curve, .. }, game) = (end, recipe.game.clone());
        // JSON holds only Unicode, and a folder's name may not be.
        let folder = within.path.to_string_lossy().into_owned().into();
        let run = Self {
            version: VERSION,
            folder,
            game,
            seed: recipe.seed,
            games,
            seconds,
            grade,
            curve,
        };
        let json = serde_json::to_string(&run).expect("a run is plain data");
        within.write(RunFolder::SUMMARY, json + "\n").map(|()| run)
    }
}

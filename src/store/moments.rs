//! `moments/`: a run's earlier networks, spread over the run and bounded in size. Each is a model
//! file, named for the games that had been played.

use std::io::Write;
use std::path::{Path, PathBuf};

use super::file::replace_at_once;
use crate::error::{Error, Result};
use crate::model::Model;
use crate::platform::{create_dir_all, names_in, remove_file};

const FOLDER: &str = "moments";
const MOST_MOMENTS: usize = 64;
const MOST_WEIGHTS: usize = 4_000_000;

pub(crate) struct Moments {
    folder: PathBuf,
    /// In rising order. The first and the latest are never dropped.
    pub games: Vec<u64>,
}

impl Moments {
    pub(crate) fn of(run: &Path) -> Self {
        let folder = run.join(FOLDER);
        let number = |name: &String| name.strip_suffix(".safetensors")?.parse().ok();
        let mut games = Vec::from_iter(names_in(&folder).iter().filter_map(number));
        games.sort();
        Self { folder, games }
    }

    /// The file of the last network that was kept from no later than `games`.
    pub(crate) fn at(&self, games: u64) -> Option<PathBuf> {
        self.games.iter().rfind(|&&kept| kept <= games).map(|&kept| self.file(kept))
    }

    /// Drops those after `games`, which a run that was killed must play again.
    pub(crate) fn go_back_to(&mut self, games: u64) {
        while self.games.last() > Some(&games) {
            self.remove(self.games.len() - 1);
        }
    }

    pub(crate) fn add(&mut self, games: u64, model: &Model) -> Result<()> {
        let weights: usize = model.layers().windows(2).map(|pair| pair[0] * pair[1]).sum();
        let (room, file) = ((MOST_WEIGHTS / weights).min(MOST_MOMENTS), self.file(games));
        if room < 2 {
            return Ok(());
        }
        let write = |()| replace_at_once(&file, |file| file.write_all(&model.to_bytes()));
        create_dir_all(&self.folder)
            .and_then(write)
            .map_err(|cause| Error::io("write", &file, cause))?;
        self.games.retain(|&earlier| earlier < games);
        self.games.push(games);
        if self.games.len() > room {
            // The one whose loss leaves the smallest gap.
            let gap = |&index: &usize| self.games[index + 1] - self.games[index - 1];
            self.remove((1..self.games.len() - 1).min_by_key(gap).unwrap_or(0));
        }
        Ok(())
    }

    fn remove(&mut self, index: usize) {
        let games = self.games.remove(index);
        let _ = remove_file(&self.file(games));
    }

    fn file(&self, games: u64) -> PathBuf {
        self.folder.join(format!("{games}.safetensors"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_run_keeps_few_networks_from_all_over_it() {
        let model =
            Model::from_bytes(include_bytes!("../../models/tictactoe.safetensors")).unwrap();
        let folder = tempfile::tempdir().unwrap();
        let mut moments = Moments::of(folder.path());
        (0..=2000).for_each(|games| moments.add(games, &model).unwrap());

        let games = Moments::of(folder.path()).games;
        assert_eq!((games.len(), games[0], games[games.len() - 1]), (MOST_MOMENTS, 0, 2000));
        assert!(games.windows(2).all(|pair| pair[1] - pair[0] <= 3 * 2000 / games.len() as u64));
    }
}

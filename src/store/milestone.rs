//! The few numbers of a curve that a live chart draws, from a run in progress or from its folder.

use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::judge::Point;
use crate::notation::read_small_file;

const LARGEST_CURVE: u64 = 4 << 20;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Milestone {
    pub games: u64,
    pub seconds: f64,
    /// Wins, draws and losses since the milestone before.
    pub results: [u64; 3],
    pub mistakes: Option<u64>,
    /// The solved positions that they were counted in.
    pub positions: Option<usize>,
    pub unbeatable: Option<bool>,
    /// From 0 to 1, against the game's baseline.
    pub score: Option<f64>,
}

impl From<&Point> for Milestone {
    fn from(Point { games, seconds, results, skill, .. }: &Point) -> Self {
        Self {
            games: *games,
            seconds: *seconds,
            results: *results,
            mistakes: skill.mistakes.map(|(mistakes, _)| mistakes as u64),
            positions: skill.mistakes.map(|(_, positions)| positions),
            unbeatable: skill.unbeatable,
            score: skill.score.as_ref().map(|(score, _)| *score),
        }
    }
}

impl Milestone {
    /// The curve in a run folder, finished or not. A run that has saved none has an empty one.
    pub(super) fn saved_in(folder: &Path) -> Vec<Self> {
        let text = read_small_file(&folder.join("curve.csv"), LARGEST_CURVE).unwrap_or_default();
        let mut lines = text.lines();
        let names: Vec<_> = lines.next().unwrap_or_default().split(',').collect();
        let read = |line: &str| {
            let number = |name: &str| -> Option<f64> {
                line.split(',').nth(names.iter().position(|found| *found == name)?)?.parse().ok()
            };
            Some(Self {
                games: number("games")? as u64,
                seconds: number("seconds")?,
                results: ["wins", "draws", "losses"].map(|name| number(name).unwrap_or(0.0) as u64),
                mistakes: number("mistakes").map(|count| count as u64),
                positions: None,
                unbeatable: number("unbeatable").map(|flag| flag > 0.0),
                score: number("baseline_score"),
            })
        };
        lines.filter_map(read).collect()
    }
}

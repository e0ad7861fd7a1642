//! The numbers behind a run's chart.

use serde::{Deserialize, Serialize};

use crate::judge::Against;

/// The end of one interval of a run. The first point is the untrained network, after no games.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Point {
    pub games: u64,
    pub seconds: f64,
    /// Wins, draws and losses in the interval.
    pub results: [u64; 3],
    /// The share of the latest games whose openings differ.
    pub distinct_openings: Option<f64>,
    pub skill: Skill,
}

/// The plain move selector against a fixed yardstick. What is measured depends on the game.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Skill {
    /// Mistakes, and the solved positions that they were counted in.
    pub mistakes: Option<(usize, usize)>,
    pub unbeatable: Option<bool>,
    pub against: Option<Against>,
    /// A match score, and the baseline that it was against.
    pub score: Option<(f64, String)>,
}

impl Point {
    /// The shares of wins, draws and losses; `None` at the first point.
    pub(crate) fn shares(&self) -> Option<[f64; 3]> {
        let games: u64 = self.results.iter().sum();
        (games > 0).then(|| self.results.map(|count| count as f64 / games as f64))
    }

    /// Each number under its name in `curve.csv` and in TensorBoard.
    pub(super) fn columns(&self) -> [(&'static str, Option<f64>); 12] {
        let (skill, count) =
            (&self.skill, |index: usize| self.shares().map(|_| self.results[index] as f64));
        [
            ("results/wins", count(0)),
            ("results/draws", count(1)),
            ("results/losses", count(2)),
            ("skill/mistakes", skill.mistakes.map(|(mistakes, _)| mistakes as f64)),
            ("skill/unbeatable", skill.unbeatable.map(f64::from)),
            ("skill/win_against_easy", skill.against.map(|against| against.easy.with_toss().win)),
            ("skill/loss_against_easy", skill.against.map(|against| against.easy.with_toss().loss)),
            ("skill/win_against_hard", skill.against.map(|against| against.hard.with_toss().win)),
            ("skill/loss_against_hard", skill.against.map(|against| against.hard.with_toss().loss)),
            ("skill/baseline_score", skill.score.as_ref().map(|(score, _)| *score)),
            ("run/distinct_openings", self.distinct_openings),
            ("run/seconds", Some(self.seconds)),
        ]
    }
}

pub(super) fn to_csv(curve: &[Point]) -> String {
    let names = Point::default().columns().map(|(name, _)| name.rsplit('/').next().unwrap_or(name));
    let row = |point: &Point| {
        let values = point
            .columns()
            .map(|(_, value)| value.map_or(String::new(), |x| (x as f32).to_string()));
        format!("{},{}\n", point.games, values.join(","))
    };
    format!("games,{}\n{}", names.join(","), curve.iter().map(row).collect::<String>())
}

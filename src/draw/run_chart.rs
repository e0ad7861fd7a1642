//! The chart of a run.

use super::axis::Axis;
use super::measures::{GAMES, Measure, Yardstick, games_axis};
use super::plot::{Mark, Panel, Series, lay_out};
use super::shapes::{BLUE, Colour, Drawing, GREEN, ORANGE, SKY, SOLID, VERMILION};
use crate::judge::{Estimate, Point};
use crate::phrases::grouped;

/// What the results of a run's training games show.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Results {
    /// It makes no random moves and never meets itself, as in `classic`.
    OfThePlayer,
    WithRandomMoves,
    /// In pure self-play they are the first side's.
    OfTheSeats,
}

/// The player's own skill leads, with the results of its training games beneath, unless those are the player's own.
pub(crate) fn run_chart(title: &str, subtitle: &str, curve: &[Point], results: Results) -> Drawing {
    let mut rows = [skill(curve), vec![training_games(curve, results)]];
    if results == Results::OfThePlayer {
        rows.reverse();
    }
    lay_out(title, subtitle, &rows)
}

fn skill(curve: &[Point]) -> Vec<Panel> {
    let line = |name: &str, colour: Colour, measure: Measure| {
        let point = |point: &Point| Some((point.games as f64, Estimate::of(&[measure(point)?])?));
        let mark = Mark::Line(curve.iter().filter_map(point).collect());
        Series { name: name.into(), colour, dashes: SOLID, mark }
    };
    let (last, x) = (curve.last().cloned().unwrap_or_default(), games_axis(curve.iter()));
    let odds = last.skill.against.map(|_| Panel {
        title: "Exact odds, without random moves".into(),
        x: x.clone(),
        y: Axis::shares("Probability"),
        series: vec![
            line("Beats easy", BLUE, |p| Some(p.skill.against?.easy.with_toss().win)),
            line("Beats hard", SKY, |p| Some(p.skill.against?.hard.with_toss().win)),
            line("Loses to easy", VERMILION, |p| Some(p.skill.against?.easy.with_toss().loss)),
            line("Loses to hard", ORANGE, |p| Some(p.skill.against?.hard.with_toss().loss)),
        ],
    });
    let name = if odds.is_some() { "" } else { "The network, with no search and no random moves" };
    let yardstick = Yardstick::of(&last).map(|yardstick| {
        let series = vec![line(name, GREEN, yardstick.measure)];
        let end = match (yardstick.measure)(&last).unwrap_or_default() {
            score if yardstick.is_share => format!("{:.0}%", 100.0 * score),
            mistakes => grouped(mistakes as u64),
        };
        let title = format!("{}: {end} at the end", yardstick.title);
        Panel { title, x, y: yardstick.axis(&series), series }
    });
    odds.into_iter().chain(yardstick).collect()
}

fn training_games(curve: &[Point], results: Results) -> Panel {
    let intervals = even_intervals(curve);
    let stack = |(index, (name, colour)): (usize, (&str, Colour))| {
        let bar = |(first, end): &(u64, Point)| {
            let shares = end.shares()?;
            let low: f64 = shares[..index].iter().sum();
            Some([*first as f64, end.games as f64, low, low + shares[index]])
        };
        let mark = Mark::Bars(intervals.iter().filter_map(bar).collect());
        Series { name: name.into(), colour, dashes: SOLID, mark }
    };
    let (title, [wins, losses]) = match results {
        Results::OfThePlayer => ("Results of the training games", ["Wins", "Losses"]),
        Results::WithRandomMoves => {
            ("Training games, random moves included: not a measure of skill", ["Wins", "Losses"])
        }
        Results::OfTheSeats => (
            "Games against itself: not a measure of skill",
            ["First player wins", "Second player wins"],
        ),
    };
    let results = [(wins, BLUE), ("Draws", 0xd4d4d4), (losses, VERMILION)];
    Panel {
        title: title.into(),
        x: Axis::counts(GAMES, curve.last().map_or(0, |point| point.games) as f64, 10.0),
        y: Axis::shares("Share of games"),
        series: results.into_iter().enumerate().map(stack).collect(),
    }
}

/// Where each interval begins, and its last point. The short ones at the start count as one.
fn even_intervals(curve: &[Point]) -> Vec<(u64, Point)> {
    let widest = curve.windows(2).map(|pair| pair[1].games - pair[0].games).max().unwrap_or(0);
    let mut intervals: Vec<(u64, Point)> = Vec::new();
    for pair in curve.windows(2) {
        match intervals.last_mut() {
            Some((_, end)) if pair[1].games <= widest => {
                end.games = pair[1].games;
                end.results = std::array::from_fn(|nth| end.results[nth] + pair[1].results[nth]);
            }
            _ => intervals.push((pair[0].games, pair[1].clone())),
        }
    }
    intervals
}

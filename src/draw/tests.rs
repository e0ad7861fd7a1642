use super::axis::Axis;
use super::lettering::{fitted, width_of};
use super::shapes::{Anchor, BLUE, Pen, Shape, VERMILION};
use super::*;
use crate::judge::{Point, Skill};

fn point(games: u64, results: [u64; 3], mistakes: usize) -> Point {
    let skill = Skill { mistakes: Some((mistakes, 1000)), ..Skill::default() };
    Point { games, results, skill, ..Point::default() }
}

/// It loses its first 5,000 games and wins the rest, and has learnt all it will by then.
fn curve() -> Vec<Point> {
    let games = [0, 625, 1250, 2500, 5000].into_iter().chain((1..=20).map(|nth| 10_000 * nth));
    let with_results = |before: &mut u64, games: u64| {
        let played = games - std::mem::replace(before, games);
        let results = if games <= 5000 { [0, 0, played] } else { [played, 0, 0] };
        Some(point(games, results, 500usize.saturating_sub(games as usize / 10)))
    };
    games.scan(0, with_results).collect()
}

/// Players 10 Elo apart, who score by their ratings.
fn field(names: &[String]) -> Vec<Rated<'_>> {
    let rated = |nth: usize| {
        let elo = 5.0 * names.len() as f64 - 10.0 * nth as f64;
        let score = |other| 1.0 / (1.0 + 10f64.powf((nth as f64 - other as f64) / 40.0));
        Rated {
            name: &names[nth],
            elo,
            interval: [elo - 30.0, elo + 40.0],
            note: if nth == 0 { names[0].clone() } else { String::new() },
            scores: (0..names.len()).map(|other| (other != nth).then(|| score(other))).collect(),
        }
    };
    (0..names.len()).map(rated).collect()
}

/// Each level text with its left, top, right and bottom.
fn texts(chart: &Drawing) -> Vec<(&str, [f64; 4])> {
    let mut found = Vec::new();
    for (shape, ..) in &chart.shapes {
        let Shape::Text([x, y], anchor, size, text) = shape else { continue };
        let width = width_of(text, *size);
        let left = match anchor {
            Anchor::Start => *x,
            Anchor::Middle => x - width / 2.0,
            Anchor::End => x - width,
            Anchor::Upright => continue,
        };
        found.push((&text[..], [left, y - 0.75 * size, left + width, *y]));
    }
    found
}

fn place_of(chart: &Drawing, start: &str) -> [f64; 4] {
    texts(chart).iter().find(|(text, _)| text.starts_with(start)).expect(start).1
}

fn assert_legible(chart: &Drawing) {
    let (texts, [width, height]) = (texts(chart), chart.size);
    for (nth, (text, [left, top, right, bottom])) in texts.iter().enumerate() {
        assert!(*left >= 0.0 && *top >= 0.0 && *right <= width && *bottom <= height, "{text}");
        for (other, at) in &texts[..nth] {
            let is_apart = *left >= at[2] || *right <= at[0] || *top >= at[3] || *bottom <= at[1];
            assert!(is_apart, "{text} covers {other}");
        }
    }
    assert!(!chart.to_svg().contains("NaN") && !chart.to_svg().contains("height=\"-"));
}

#[test]
fn a_users_text_stays_text_in_a_chart() {
    let (name, curve) = ("</text><script>&\u{0}\u{ffff}", curve());
    let recipes = vec![(name, vec![&curve[..], &curve[..]]); 8];
    let series = vec![(name.to_owned(), vec![(0, 0), (1, 1)]); 2];
    let swept = Swept { key: name.into(), values: vec![name.into(); 2], is_numeric: true, series };
    for chart in [
        run_chart(name, name, &curve, Results::WithRandomMoves),
        run_chart(name, "", &[], Results::OfThePlayer),
        comparison_chart(name, name, &recipes, Some(&swept)),
        ratings_chart(name, name, &field(&vec![name.into(); 3])),
    ] {
        assert!(chart.to_png().unwrap().starts_with(b"\x89PNG"));
        assert_legible(&chart);
        let chart = chart.to_svg();
        assert!(chart.contains("&lt;/text&gt;&lt;script&gt;&amp;<") && !chart.contains("<script"));
    }
}

#[test]
fn skill_leads_on_an_axis_that_shows_the_early_climb() {
    let chart = run_chart("", "", &curve(), Results::WithRandomMoves);
    assert!(place_of(&chart, "Mistakes")[1] < place_of(&chart, "Training games, random moves")[1]);
    let line = chart.shapes.iter().find_map(|shape| match shape {
        (Shape::Points(points), _, Pen::Stroke(..)) if points.len() > 2 => Some(points),
        _ => None,
    });
    let [start, learnt, end] = [0, 4, 24].map(|nth| line.unwrap()[nth][0]);
    assert!(learnt - start > (end - start) / 3.0, "a fortieth of the games takes over a third");
}

#[test]
fn plain_training_games_lead_in_even_bars() {
    let chart = run_chart("", "", &curve(), Results::OfThePlayer);
    assert!(place_of(&chart, "Results")[1] < place_of(&chart, "Mistakes")[1]);
    let bars = |wanted| {
        let bar = |(shape, colour, _): &(Shape, _, _)| match shape {
            Shape::Rectangle([.., width, height]) if *colour == wanted => Some([*width, *height]),
            _ => None,
        };
        // The first is the legend's.
        Vec::from_iter(chart.shapes.iter().filter_map(bar).skip(1))
    };
    let (wins, losses) = (bars(BLUE), bars(VERMILION));
    assert_eq!((wins.len(), losses.len()), (20, 1));
    assert!(wins.iter().all(|bar| (bar[0] - wins[0][0]).abs() <= 1.0));
    assert_eq!([wins[0][1], losses[0][1]], [wins[1][1] / 2.0; 2]);
}

#[test]
fn a_run_of_any_length_is_legible() {
    for games in [1, 7, 100, 9000, 8_000_000, 10_000_000_000] {
        let ends = (0..40).map(|halvings| games >> halvings).rev().filter(|&end| end > 0);
        let points = ends.map(|end| point(end, [1; 3], 9));
        let curve = Vec::from_iter([point(0, [0; 3], 900)].into_iter().chain(points));
        assert_legible(&run_chart("Learning", "1 game", &curve, Results::WithRandomMoves));
    }
}

#[test]
fn a_field_of_any_size_is_legible_and_ranked() {
    for size in [2, 12, 13, 30, 41, 200] {
        let names = Vec::from_iter(
            (0..size)
                .map(|nth| format!("{nth}:{}{nth}", "W".repeat(if nth < 30 { nth } else { 2 }))),
        );
        let chart = ratings_chart("Tournament", "20 games a pair", &field(&names));
        assert_legible(&chart);
        let tops = Vec::from_iter((0..size).map(|nth| place_of(&chart, &format!("{nth}:"))[1]));
        assert!(tops.is_sorted_by(|a, b| a < b));
        assert!(chart.size[0] < 2000.0 && chart.to_svg().len() < 1 << 20);
    }
    let names = ["a", "b"].map(String::from);
    let chart = ratings_chart("", "", &field(&names));
    let (won, lost) = (place_of(&chart, "51"), place_of(&chart, "49"));
    assert!(won[1] < lost[1] && won[0] > lost[0], "a row holds its own scores");
}

#[test]
fn a_long_name_keeps_both_ends() {
    let name = fitted("students/a very long name/bot-7.py", 14.0, 120.0);
    assert!(name.starts_with("stud") && name.ends_with("7.py") && width_of(&name, 14.0) <= 120.0);
    assert_eq!(fitted("short", 14.0, 120.0), "short");
}

#[test]
fn an_axis_marks_round_values_around_its_own() {
    let marks = |values: [f64; 2], in_percent| {
        let axis = Axis::around("", values.into_iter(), in_percent);
        Vec::from_iter(axis.ticks(1000.0, |_| 1.0).iter().map(|(_, text)| *text)).join(" ")
    };
    assert_eq!(marks([0.7685, 0.7704], true), "76.85% 76.90% 76.95% 77.00% 77.05%");
    assert_eq!(marks([0.31, 1.0], true), "20% 40% 60% 80% 100%");
    assert_eq!(marks([-730.0, 1200.0], false), "−1,000 −500 0 500 1,000 1,500");
    assert_eq!(marks([0.0, 0.0], false), "0 1");
}

#[test]
fn a_comparison_draws_no_line_where_only_others_were_measured() {
    let early = curve();
    let late = [&early[..1], &early[5..]].concat();
    let chart = comparison_chart("", "", &[("a", vec![&early]), ("b", vec![&late])], None);
    let lengths = chart.shapes.iter().filter_map(|shape| match shape {
        (Shape::Points(points), ..) if points.len() > 2 => Some(points.len()),
        _ => None,
    });
    assert_eq!(Vec::from_iter(lengths.take(2)), [25, 20]);
}

#[test]
fn a_shape_takes_as_much_ink_as_its_area_on_the_page() {
    use std::f64::consts::PI;
    let line = || Shape::Points(vec![[10.3, 10.0], [40.3, 50.0]]);
    let cases = [
        (Shape::Rectangle([5.0, 5.0, 30.0, 7.0]), Pen::Fill(1.0), 210.0),
        (Shape::Rectangle([50.0, -5.0, 30.0, 7.0]), Pen::Fill(1.0), 20.0),
        (Shape::Circle([30.2, 30.7], 20.0), Pen::Fill(0.5), 200.0 * PI),
        (Shape::Circle([0.0, 60.0], 20.0), Pen::Fill(1.0), 100.0 * PI),
        (Shape::Circle([500.0, -500.0], 20.0), Pen::Fill(1.0), 0.0),
        (Shape::Points(vec![[1.5, 1.5], [41.5, 1.5], [9.0, 31.5]]), Pen::Fill(1.0), 600.0),
        (line(), Pen::Stroke(4.0, None), 200.0 + 4.0 * PI),
        (line(), Pen::Stroke(4.0, Some([7.0, 3.0])), 140.0),
    ];
    for (shape, pen, area) in cases {
        let mut drawing = Drawing::new(60.0, 60.0);
        drawing.add(shape, 0, pen);
        let canvas = drawing.painted();
        let ink = canvas.bytes().iter().map(|&light| f64::from(255 - light)).sum::<f64>() / 765.0;
        assert!((ink - area).abs() <= 0.02 * area, "{ink} for {area}");
    }
}

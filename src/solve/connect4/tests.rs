use std::sync::Arc;

use proptest::prelude::*;
use rustc_hash::FxHashMap;

use super::*;
use crate::error::Error;
use crate::game::{Game, Outcome, Verdict, legal_moves};
use crate::games::Connect4;
use crate::games::connect4::Position;
use crate::random::{Purpose, Random};
use crate::solve::Solver;
use crate::testing::{outside_data, seeded};

const PONS_SETS: [&str; 6] = ["L3_R1", "L2_R1", "L2_R2", "L1_R1", "L1_R2", "L1_R3"];

fn solver(width: usize, height: usize, table_bytes: usize) -> (Arc<Connect4>, Connect4Solver) {
    let game = Arc::new(Connect4::new(width, height).unwrap());
    (game.clone(), Connect4Solver::new(game, table_bytes))
}

/// Plain minimax, which leaves the score of every position that it can reach in `truth`.
fn minimax(game: &Connect4, position: Position, truth: &mut FxHashMap<Position, i32>) -> i32 {
    if !truth.contains_key(&position) {
        let stones_before_last = (position.taken().count_ones() as i32) - 1;
        let score = match game.outcome(position) {
            Some(Outcome::Won(_)) => -((game.cells() as i32 + 1 - stones_before_last) / 2),
            Some(Outcome::Drawn) => 0,
            None => {
                let legal = legal_moves(game, position).into_iter();
                legal.map(|m| -minimax(game, game.after(position, m), truth)).max().unwrap()
            }
        };
        truth.insert(position, score);
    }
    truth[&position]
}

fn check_every_position_from(start: Position, game: &Connect4, solver: &mut Connect4Solver) {
    let mut truth = FxHashMap::default();
    minimax(game, start, &mut truth);
    for (&position, &score) in &truth {
        let verdict = solver.verdict(position, &mut |_| Ok(())).unwrap();
        let solution = solver.solve(position, &mut |_| Ok(())).unwrap();
        let kept = solution
            .best
            .or(legal_moves(game, position).pop())
            .map(|m| -truth[&game.after(position, m)]);
        assert_eq!(
            (verdict as i32, solution.score, kept),
            (score.signum(), Some(score), game.outcome(position).is_none().then_some(score)),
            "{} {}",
            game.name(),
            game.write_position(position)
        );
    }
}

/// Checks the first `count` positions of one of Pascal Pons's sets.
fn check_pons(set: &str, count: usize, table_bytes: usize) {
    let text = outside_data(&format!("connect4/{set}.txt"));
    let (game, mut solver) = solver(7, 6, table_bytes);
    assert!(text.lines().count() >= count);
    for line in text.lines().take(count) {
        let fields: Vec<_> = line.split(' ').collect();
        let position = game.read_position(fields[0]).unwrap();
        let solution = solver.solve(position, &mut |_| Ok(())).unwrap();
        assert_eq!(solution.score, fields[1].parse().ok(), "{line}");
        let letter = b"LDW"[(solution.verdict as i32 + 1) as usize];
        assert_eq!(
            fields[2].as_bytes()
                [usize::from(solution.best.unwrap_or(legal_moves(&*game, position)[0]))],
            letter,
            "{line}"
        );
    }
}

/// John Tromp's results, for the first player.
fn check_tromp(verdict: Verdict, sizes: &[(usize, usize)]) {
    for &(width, height) in sizes {
        let (game, mut solver) = solver(width, height, 1 << 26);
        assert_eq!(solver.verdict(game.start(), &mut |_| Ok(())), Ok(verdict), "{width}x{height}");
    }
}

#[test]
fn every_position_of_small_boards_agrees_with_minimax() {
    for (width, height, table_bytes) in
        [(1, 1, 0), (9, 1, 0), (2, 7, 1 << 20), (4, 4, 1 << 8), (5, 3, 1 << 20)]
    {
        let (game, mut solver) = solver(width, height, table_bytes);
        check_every_position_from(game.start(), &game, &mut solver);
    }
}

#[test]
fn small_boards_have_tromps_values() {
    check_tromp(Verdict::Draw, &[(4, 4), (4, 5), (4, 6), (4, 7), (5, 4), (5, 5), (7, 4)]);
    check_tromp(Verdict::Loss, &[(6, 4)]);
}

#[test]
#[ignore = "searches tens of millions of positions"]
fn larger_boards_have_tromps_values() {
    check_tromp(Verdict::Draw, &[(4, 8), (4, 9), (5, 6), (5, 7), (6, 5), (7, 5)]);
    check_tromp(Verdict::Loss, &[(6, 6), (8, 4), (9, 4)]);
}

#[test]
#[ignore = "needs the data in AFTERSTATE_DATA"]
fn with_data_a_sample_of_ponss_sets_has_his_scores() {
    for (set, count) in PONS_SETS.into_iter().zip([1000, 300, 50, 100, 5, 1]) {
        check_pons(set, count, 1 << 24);
    }
}

#[test]
#[ignore = "takes minutes, and needs the data in AFTERSTATE_DATA"]
fn all_of_ponss_sets_have_his_scores() {
    for set in PONS_SETS {
        check_pons(set, 1000, 1 << 28);
    }
}

#[test]
fn a_quick_win_is_found_on_a_board_that_is_out_of_reach() {
    for (width, height, score) in [(8, 8, 29), (9, 7, 29), (7, 6, 18)] {
        let (game, mut solver) = solver(width, height, 1 << 20);
        let position = game.read_position("4455").unwrap();
        let mut watch = |nodes| if nodes < 1 << 20 { Ok(()) } else { Err(Error::interrupted()) };
        assert_eq!(solver.solve(position, &mut watch).unwrap().score, Some(score));
    }
}

#[test]
fn a_search_that_is_stopped_again_and_again_still_gets_there() {
    let (game, mut solver) = solver(7, 4, 1 << 24);
    let mut attempt = || solver.verdict(game.start(), &mut |_| Err(Error::interrupted()));
    assert_eq!(attempt(), Err(Error::interrupted()));
    assert_eq!((0..1000).find_map(|_| attempt().ok()), Some(Verdict::Draw));
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn endgames_of_large_boards_agree_with_minimax(
        (width, height) in prop::sample::select(&[(7, 6), (7, 7), (8, 7), (8, 8), (9, 7), (9, 5), (4, 16)][..]),
        seed: u64,
    ) {
        let (game, mut solver) = solver(width, height, 1 << 12);
        let (mut random, mut position) = (Random::new(seed, Purpose::Game, 0), game.start());
        while position.taken().count_ones() as usize + 13 < game.cells() {
            let mut quiet = Vec::new();
            game.safe_moves(position, |m| quiet.push(game.after(position, m)));
            quiet.retain(|&after| game.outcome(after).is_none());
            position = if quiet.is_empty() { game.start() } else { random.pick(&quiet) };
        }
        check_every_position_from(position, &game, &mut solver);
    }
}

#[test]
#[ignore = "takes seconds; .ci/run runs it"]
fn long_run_of_a_search_without_the_opening_table_agrees_with_it() {
    let game = Arc::new(Connect4::standard());
    let mut solvers = [(); 2].map(|()| Connect4Solver::new(game.clone(), 1 << 24));
    solvers[1].openings = openings::Openings::NONE;
    // These are among the quicker ones to search.
    for text in ["444444", "112244", "731614", "35267"] {
        let position = game.read_position(text).unwrap();
        let [tabled, searched] =
            solvers.each_mut().map(|it| it.solve(position, &mut |_| Ok(())).unwrap());
        assert_eq!(tabled.score, searched.score, "{text}");
        let after =
            solvers[1].solve(game.after(position, tabled.best.unwrap()), &mut |_| Ok(())).unwrap();
        assert_eq!(after.score.map(|score| -score), searched.score, "{text}");
    }
}

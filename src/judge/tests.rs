use std::collections::HashMap;
use std::sync::Arc;

use proptest::prelude::*;

use super::estimate::{proportion_interval, score_interval};
use super::exact::Examiner;
use super::perfect::Perfect;
use super::sample::{Labelled, draw_sample, mistakes_on};
use super::*;
use crate::game::{Game, History, Outcome, Side, fingerprint, legal_moves};
use crate::games::Mnk;
use crate::job::Job;
use crate::players::{
    ByHeuristic, Heuristic, Maker, Player, Selector, Thoughts, Turn, any_move, hard, highest,
};
use crate::random::{Purpose, Random};
use crate::solve::{GeneralSolver, Solver};
use crate::testing::seeded;

type Position = <Mnk as Game>::Position;

fn examiner(game: &Mnk) -> Examiner<Mnk> {
    Examiner::new(
        game,
        Tree::walk(game, usize::MAX, &Job::default()).unwrap().unwrap(),
        hard::in_mnk,
    )
}

fn by_rule(rule: Heuristic<Mnk>) -> Maker<Mnk> {
    Arc::new(move || Box::new(ByHeuristic(rule)))
}

fn solver() -> Box<dyn Solver<Mnk>> {
    Box::new(GeneralSolver::new(Arc::new(Mnk::tictactoe()), 1 << 20))
}

fn perfect() -> Maker<Mnk> {
    Arc::new(|| Box::new(Perfect(solver())))
}

/// An evaluator with no idea of the game, and many ties.
fn noise(seed: u64) -> impl Fn(Position) -> f32 + Copy + Send + Sync {
    move |position| (fingerprint((seed, position)) % 5) as f32
}

fn selector(score: impl Fn(Position) -> f32 + Copy + Send + Sync + 'static) -> Maker<Mnk> {
    Arc::new(move || Box::new(Selector::Blind(Box::new(score))))
}

/// The mistakes, whether there is a losing line, and the odds of a tic-tac-toe player.
fn grade(player: &Maker<Mnk>) -> (usize, bool, Against) {
    let game = &Mnk::tictactoe();
    let examiner = examiner(game);
    let policy = examiner.ask(game, player, &Job::default()).unwrap();
    let is_beatable = examiner.losing_line(game, &policy).is_some();
    (examiner.mistakes(&policy).count(), is_beatable, examiner.against(game, &policy))
}

#[track_caller]
fn assert_near(found: &[f64], expected: &[f64], tolerance: f64) {
    let is_near = found.iter().zip(expected).all(|(a, b)| (a - b).abs() <= tolerance);
    assert!(is_near, "{found:?} is not {expected:?}");
}

#[test]
fn the_tree_has_the_known_positions_and_values() {
    let (game, job) = (Mnk::tictactoe(), Job::default());
    let tree = examiner(&game).tree;
    assert_eq!((tree.positions.len(), tree.open_positions().count()), (5478, 4520));
    let mut solver = solver();
    for number in 0..tree.positions.len() {
        let position = tree.positions.get(&game, number);
        let verdict = tree.verdict(number, game.turn(position));
        assert_eq!(solver.verdict(position, &mut |_| Ok(())), Ok(verdict));
    }
    assert!(Tree::walk(&game, 5000, &job).unwrap().is_none());
    assert!(Tree::walk(&crate::games::Checkers, 100_000, &job).unwrap().is_none());
}

#[test]
fn easy_and_hard_have_their_exact_odds() {
    let (easy, hard) = (grade(&by_rule(any_move)).2, grade(&by_rule(hard::in_mnk)).2);
    // Each pairing as its first player sees it, and as its second does.
    for (first, second, expected) in [
        (easy.easy.first, easy.easy.second, [737.0 / 1260.0, 8.0 / 63.0, 121.0 / 420.0]),
        (hard.easy.first, easy.hard.second, [839.0 / 864.0, 451.0 / 20736.0, 149.0 / 20736.0]),
        (easy.hard.first, hard.easy.second, [589.0 / 11340.0, 107.0 / 756.0, 4573.0 / 5670.0]),
        (hard.hard.first, hard.hard.second, [53.0 / 216.0, 211.0 / 432.0, 115.0 / 432.0]),
    ] {
        assert_near(&[first.win, first.draw, first.loss], &expected, 1e-12);
        assert_near(&[second.loss, second.draw, second.win], &expected, 1e-12);
    }
}

#[test]
fn minimax_that_picks_at_random_sets_no_traps() {
    let (mistakes, is_beatable, against) = grade(&perfect());
    assert_eq!((mistakes, is_beatable, against.mix().loss), (0, false, 0.0));
    let wins = [against.easy.with_toss().win, against.hard.with_toss().win];
    assert_near(&wins, &[0.8726, 0.4853], 5e-5);
    assert_near(&[against.mix().win], &[0.679], 5e-4);
}

/// Plain minimax, for the side to move.
fn minimax(game: &Mnk, position: Position, known: &mut HashMap<Position, i8>) -> i8 {
    if let Some(&value) = known.get(&position) {
        return value;
    }
    let replies = legal_moves(game, position).into_iter().map(|m| game.after(position, m));
    let best = replies.map(|after| -minimax(game, after, known)).max();
    let value = best.unwrap_or(-i8::from(game.outcome(position) != Some(Outcome::Drawn)));
    known.insert(position, value);
    value
}

/// The odds that a game gets to where it is against easy, and against hard.
type Reach = [f64; 2];

/// Finds, without the judge, the most that a player with no mistakes can win against easy or hard.
/// It weighs every whole game, so it knows how likely each opponent is after the moves so far.
struct Trapper {
    game: Mnk,
    values: HashMap<Position, i8>,
    /// Its move in each position, from the game that hard is likeliest to get there by.
    moves: HashMap<Position, (f64, u8)>,
}

impl Trapper {
    fn replies(&self, afterstate: Position, [easy, hard]: Reach) -> Vec<(Position, Reach)> {
        let (legal, mut offered) = (legal_moves(&self.game, afterstate), Vec::new());
        if !legal.is_empty() {
            hard::in_mnk(&self.game, afterstate, &mut offered);
        }
        let by_hard = |m| f64::from(offered.contains(&m)) / offered.len() as f64;
        let reach = |m| [easy / legal.len() as f64, hard * by_hard(m)];
        legal.iter().map(|&m| (self.game.after(afterstate, m), reach(m))).collect()
    }

    /// The wins that its best move leads to, and that move.
    fn best(&mut self, position: Position, reach: Reach) -> Option<(f64, u8)> {
        let (value, mut best) = (minimax(&self.game, position, &mut self.values), None);
        for played in legal_moves(&self.game, position) {
            let afterstate = self.game.after(position, played);
            if -minimax(&self.game, afterstate, &mut self.values) == value {
                let wins = match self.game.outcome(afterstate) {
                    Some(Outcome::Won(_)) => reach[0] + reach[1],
                    _ => self
                        .replies(afterstate, reach)
                        .into_iter()
                        .filter_map(|(next, reach)| Some(self.best(next, reach)?.0))
                        .sum(),
                };
                best = best.filter(|&(most, _)| most + 1e-12 >= wins).or(Some((wins, played)));
            }
        }
        best
    }

    /// Notes its moves from here on, and gives the wins that they lead to.
    fn settle(&mut self, position: Position, reach: Reach) -> f64 {
        let Some((wins, played)) = self.best(position, reach) else { return 0.0 };
        if self.moves.get(&position).is_none_or(|&(hard, _)| hard < reach[1]) {
            self.moves.insert(position, (reach[1], played));
        }
        for (next, reach) in self.replies(self.game.after(position, played), reach) {
            self.settle(next, reach);
        }
        wins
    }
}

#[test]
fn the_best_player_with_no_mistakes_is_graded_at_the_limit() {
    let game = Mnk::tictactoe();
    let mut trapper =
        Trapper { game: Mnk::tictactoe(), values: HashMap::new(), moves: HashMap::new() };
    let starts = [vec![(game.start(), [0.25; 2])], trapper.replies(game.start(), [0.25; 2])];
    let limit: f64 =
        starts.concat().into_iter().map(|(start, reach)| trapper.settle(start, reach)).sum();
    assert_near(&[limit], &[0.7707], 5e-5);

    let player: Maker<Mnk> =
        Arc::new(move || Box::new(ByTable(trapper.moves.clone(), perfect()())));
    let (mistakes, is_beatable, against) = grade(&player);
    assert_eq!((mistakes, is_beatable), (0, false));
    assert_near(&[against.mix().win], &[limit], 1e-9);
    assert_near(
        &[against.hard.first.win, against.hard.second.win],
        &[59.0 / 64.0, 31.0 / 108.0],
        1e-12,
    );
    assert_near(&[against.easy.with_toss().win], &[0.9369], 5e-5);
}

/// Plays the table's move, and leaves the positions that it never meets to another player.
struct ByTable(HashMap<Position, (f64, u8)>, Box<dyn Player<Mnk>>);

impl Player<Mnk> for ByTable {
    fn analyze(&mut self, turn: &mut Turn<Mnk>) -> crate::error::Result<Thoughts<u8>> {
        let thoughts = self.1.analyze(turn)?;
        let best = self.0.get(&turn.history.position()).map_or(thoughts.best, |&(_, best)| best);
        Ok(Thoughts { best, ..thoughts })
    }
}

#[test]
fn intervals_agree_with_the_textbooks() {
    // Newcombe (1998), "Two-sided confidence intervals for the single proportion".
    assert_near(&proportion_interval(81, 263), &[0.2553, 0.3662], 5e-5);
    assert_near(&proportion_interval(15, 148), &[0.0624, 0.1605], 5e-5);
    assert_near(&proportion_interval(0, 20), &[0.0, 0.1611], 5e-5);
    assert_near(&proportion_interval(1, 29), &[0.0061, 0.1718], 5e-5);

    for (size, student) in
        [(2, 12.706), (6, 2.571), (7, 2.447), (11, 2.228), (20, 2.093), (121, 1.980)]
    {
        // The numbers 1 to n have a variance of n(n + 1)/12.
        let Estimate { mean, interval } =
            Estimate::of(&Vec::from_iter((1..=size).map(f64::from))).unwrap();
        let error = (f64::from(size + 1) / 12.0).sqrt();
        assert_eq!(mean, f64::from(size + 1) / 2.0);
        assert_near(&interval.unwrap().map(|end| (end - mean) / error), &[-student, student], 2e-3);
    }
    assert_eq!(Estimate::of(&[3.0]), Some(Estimate { mean: 3.0, interval: None }));
    assert_eq!(Estimate::of(&[]), None);

    let [low, high] = score_interval(&[1.0; 100]);
    assert!((0.95..1.0).contains(&low) && high == 1.0, "a clean sweep is no certainty");
}

fn judge() -> Judge<Mnk> {
    let mut judge =
        Judge::new(Arc::new(Mnk::tictactoe()), Arc::new(Mnk::tictactoe())).with_general_solver();
    judge.roster.hard = hard::in_mnk;
    judge
}

fn from_the_start(players: usize, rounds: usize) -> Schedule {
    let openings = Openings::RandomPlies(0);
    Schedule { players, rounds, openings, keep_going: false, writes_records: false }
}

#[test]
fn each_round_pairs_every_two_players_once() {
    for players in 2..12 {
        let schedule = from_the_start(players, 2);
        let mut met = Vec::from_iter((0..schedule.pairs()).map(|pair| schedule.players_of(pair)));
        met.sort();
        let all = (0..players).flat_map(|a| (a + 1..players).flat_map(move |b| [[a, b]; 2]));
        assert!(met.into_iter().eq(all));
    }
}

#[test]
fn the_interval_of_a_match_holds_the_exact_score() {
    let (judge, hard) = (judge(), by_rule(hard::in_mnk));
    let odds = grade(&hard).2.easy.with_toss();
    let play = |seed, threads| {
        let job = Job { seed, threads, ..Job::default() };
        judge.against(&hard, "easy", &from_the_start(2, 100), &job).unwrap()
    };
    let holds = |result: &MatchResult| {
        (result.interval[0]..=result.interval[1]).contains(&(odds.win + odds.draw / 2.0))
    };
    assert!((0..200).map(|seed| play(seed, 1)).filter(holds).count() >= 190);

    let result = play(0, 1);
    assert_eq!(result, play(0, 3));
    assert_eq!(result.wins + result.draws + result.losses, 200);
    let expected = 1.0 / (1.0 + 10f64.powf(-result.elo.unwrap() / 400.0));
    assert_near(
        &[result.score, expected],
        &[(result.wins as f64 + result.draws as f64 / 2.0) / 200.0; 2],
        1e-12,
    );
}

#[test]
fn two_fixed_players_play_only_two_distinct_games() {
    let (players, schedule) = ([1, 2].map(|seed| selector(noise(seed))), from_the_start(2, 20));
    let mut sheet = Scoresheet::default();
    let each = &mut |pair| {
        sheet.add(pair);
        Ok(())
    };
    let players = players.each_ref().map(|player| ("", player));
    judge().play_pairs(&players, &schedule, 0..20, each, &Job::default()).unwrap();
    let result = sheet.result("", &schedule).unwrap();
    assert_eq!((result.games, result.distinct), (40, 2));
}

#[test]
fn a_sample_is_solved_and_offers_a_mistake_everywhere() {
    let (game, job, mut values) = (&Mnk::tictactoe(), Job::default(), HashMap::new());
    let sample = draw_sample(game, solver, 1..=4, 100, &job).unwrap();
    assert_eq!(sample.len(), 100);
    for Labelled { position, verdicts } in &sample {
        for &(played, verdict) in verdicts {
            assert_eq!(verdict as i8, -minimax(game, game.after(*position, played), &mut values));
        }
    }
    assert_eq!(mistakes_on(game, &perfect(), &sample, &job).unwrap().len(), 0);
    assert_eq!(mistakes_on(game, &by_rule(any_move), &sample, &job).unwrap().len(), 100);
    assert!(draw_sample(game, solver, 20..=30, 1_000_000, &job).unwrap().is_empty());
}

#[test]
fn a_review_scores_each_move_for_the_side_that_played_it() {
    // After a corner, an edge loses; X then lets the win go.
    let game = &Mnk::tictactoe();
    let record = History::of(game, game.start(), &[0, 1, 8]);
    let found = judge().notes(&record, &mut *perfect()(), &Job::default()).unwrap();
    let scores = Vec::from_iter(found.iter().map(|found| (found.better_score, found.score)));
    assert_eq!(scores, [(0.0, 0.0), (0.0, -1.0), (1.0, 0.0)]);
    assert_eq!(found[1].better, "1,1");
}

proptest! {
    #![proptest_config(seeded(12))]

    #[test]
    fn a_selector_is_graded_as_it_plays(seed: u64, columns in 2..=3usize, k in 2..=3usize) {
        let (game, mut score, mut values) = (&Mnk::new(columns, 3, k).unwrap(), noise(seed), HashMap::new());
        let examiner = examiner(game);
        let selected = examiner.select(game, &mut score);
        let asked = examiner.ask(game, &selector(score), &Job::default()).unwrap();
        prop_assert!(examiner.mistakes(&selected).eq(examiner.mistakes(&asked)));
        prop_assert_eq!(examiner.against(game, &selected), examiner.against(game, &asked));

        let choose = |position| {
            let legal = legal_moves(game, position);
            legal[highest(&Vec::from_iter(legal.iter().map(|&m| score(game.after(position, m)))))]
        };
        let mut value = |position| minimax(game, position, &mut values);
        let open = examiner.tree.open_positions().map(|number| examiner.tree.positions.get(game, number));
        let mistakes = open.filter(|&p| -value(game.after(p, choose(p))) < value(p)).count();
        prop_assert_eq!(examiner.mistakes(&asked).count(), mistakes);

        if let Some((seat, line)) = examiner.losing_line(game, &asked) {
            let mut position = game.start();
            for played in line {
                prop_assert!(legal_moves(game, position).contains(&played));
                prop_assert!(game.turn(position) != seat || played == choose(position));
                position = game.after(position, played);
            }
            let due = value(game.start()) * if seat == Side::First { 1 } else { -1 };
            prop_assert!((game.outcome(position).unwrap().verdict(seat) as i8) < due);
        } else {
            prop_assert!((columns, k) != (3, 3), "noise cannot hold tic-tac-toe");
        }
    }

    #[test]
    fn a_compact_tree_gives_the_grade_of_a_plain_one(seed: u64, columns in 2..=3usize, k in 2..=3usize) {
        let (game, job) = (&Mnk::new(columns, 3, k).unwrap(), Job::default());
        for player in [selector(noise(seed)), by_rule(hard::in_mnk)] {
            let [plain, compact] = [false, true].map(|compact| {
                let tree = Tree::walk_as(compact, game, usize::MAX, &job).unwrap().unwrap();
                let examiner = Examiner::new(game, tree, hard::in_mnk);
                let policy = examiner.ask(game, &player, &job).unwrap();
                let worst = examiner.worst_mistakes(game, &policy, 10);
                (
                    Vec::from_iter(examiner.mistakes(&policy)),
                    Vec::from_iter(worst.into_iter().map(|bad| (bad.position, bad.played, bad.right))),
                    examiner.against(game, &policy),
                    examiner.losing_line(game, &policy),
                )
            });
            prop_assert_eq!(plain, compact);
        }
    }

    #[test]
    fn a_random_opening_leaves_no_win_in_one(seed: u64, plies in 0..30usize) {
        let game = &Mnk::new(5, 5, 4).unwrap();
        let opening = random_opening(game, plies, &mut Random::new(seed, Purpose::Opening, 0));
        prop_assert!(opening.moves().len() <= plies && opening.outcome(game).is_none());
        prop_assert!(!game.can_win_now(opening.position()));
    }
}

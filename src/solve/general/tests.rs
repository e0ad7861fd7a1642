use std::collections::BTreeMap;

use super::*;
use crate::error::ErrorKind;
use crate::game::Outcome;
use crate::games::{Connect4, Mnk};

/// Take one to three counters; whoever takes the last one loses.
struct Nim {
    counters: u32,
    claims_to_repeat: bool,
}

impl Game for Nim {
    type Position = (u32, Side);
    type Move = u32;

    fn name(&self) -> String {
        "nim".into()
    }
    fn start(&self) -> (u32, Side) {
        (self.counters, Side::First)
    }
    fn turn(&self, (_, side): (u32, Side)) -> Side {
        side
    }
    fn moves(&self, (counters, _): (u32, Side), each: impl FnMut(u32)) {
        (1..=counters.min(3)).for_each(each);
    }
    fn after(&self, (counters, side): (u32, Side), taken: u32) -> (u32, Side) {
        (counters - taken, !side)
    }
    fn outcome(&self, (counters, side): (u32, Side)) -> Option<Outcome> {
        (counters == 0).then_some(Outcome::Won(side))
    }
    fn is_reversible(&self, _: (u32, Side), _: u32) -> bool {
        self.claims_to_repeat
    }
    fn feature_count(&self) -> usize {
        0
    }
    fn features(&self, _: (u32, Side), _: impl FnMut(usize)) {}
    fn write_position(&self, position: (u32, Side)) -> String {
        format!("{position:?}")
    }
    fn read_position(&self, _: &str) -> Result<(u32, Side)> {
        refuse!("the solver reads no text")
    }
    fn write_move(&self, _: (u32, Side), taken: u32) -> String {
        taken.to_string()
    }
}

/// Plain minimax, which leaves the verdict of every position that it can reach in `truth`.
fn minimax<G: Game>(
    game: &G,
    at: G::Position,
    truth: &mut BTreeMap<G::Position, Verdict>,
) -> Verdict {
    if !truth.contains_key(&at) {
        let legal = legal_moves(game, at);
        let best = legal.into_iter().map(|m| -minimax(game, game.after(at, m), truth)).max();
        truth.insert(at, best.unwrap_or_else(|| game.outcome(at).unwrap().verdict(game.turn(at))));
    }
    truth[&at]
}

fn check_every_position<G: Game>(game: G, table_bytes: usize) {
    let (game, mut truth) = (Arc::new(game), BTreeMap::new());
    minimax(&*game, game.start(), &mut truth);
    let mut solver = GeneralSolver::new(game.clone(), table_bytes);
    for (&position, &verdict) in &truth {
        let solution = solver.solve(position, &mut |_| Ok(())).unwrap();
        let kept = solution
            .best
            .or(legal_moves(&*game, position).pop())
            .map(|m| -truth[&game.after(position, m)]);
        let expected = (verdict, game.outcome(position).is_none().then_some(verdict));
        assert_eq!((solution.verdict, kept), expected, "{}", game.write_position(position));
    }
}

fn verdict_at_start<G: Game>(game: G) -> Result<Verdict> {
    let start = game.start();
    GeneralSolver::new(Arc::new(game), 1 << 28).verdict(start, &mut |_| Ok(()))
}

#[test]
#[ignore = "takes seconds; .ci/run runs it"]
fn long_run_every_position_of_small_games_agrees_with_minimax() {
    for table_bytes in [1 << 10, 1 << 24] {
        check_every_position(Mnk::tictactoe(), table_bytes);
        check_every_position(Mnk::new(4, 3, 3).unwrap(), table_bytes);
        check_every_position(Mnk::new(5, 2, 2).unwrap(), table_bytes);
        check_every_position(Connect4::new(5, 3).unwrap(), table_bytes);
        check_every_position(Nim { counters: 21, claims_to_repeat: false }, table_bytes);
    }
    check_every_position(Mnk::tictactoe(), 0);
}

#[test]
fn four_by_four_is_a_win_for_three_and_a_draw_for_four() {
    assert_eq!(verdict_at_start(Mnk::new(4, 4, 3).unwrap()), Ok(Verdict::Win));
    assert_eq!(verdict_at_start(Mnk::new(4, 4, 4).unwrap()), Ok(Verdict::Draw));
}

#[test]
#[ignore = "searches tens of millions of positions"]
fn five_by_five_is_a_draw_for_four() {
    assert_eq!(verdict_at_start(Mnk::new(5, 5, 4).unwrap()), Ok(Verdict::Draw));
}

#[test]
fn games_that_repeat_or_run_too_long_are_refused() {
    let repeating = verdict_at_start(Nim { counters: 21, claims_to_repeat: true }).unwrap_err();
    assert!(repeating.to_string().contains("can come again"), "{repeating}");
    let long = verdict_at_start(Nim { counters: 1_000_000, claims_to_repeat: false }).unwrap_err();
    assert_eq!(long.kind(), ErrorKind::Limit);
}

#[test]
fn a_search_that_is_stopped_again_and_again_still_gets_there() {
    let game = Arc::new(Mnk::new(4, 4, 4).unwrap());
    let mut solver = GeneralSolver::new(game.clone(), 1 << 24);
    let mut attempt = || solver.verdict(game.start(), &mut |_| Err(Error::interrupted()));
    assert_eq!(attempt(), Err(Error::interrupted()));
    assert_eq!((0..10_000).find_map(|_| attempt().ok()), Some(Verdict::Draw));
}

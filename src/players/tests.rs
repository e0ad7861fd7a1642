use super::mcts::Mcts;
use super::*;
use crate::game::{Game, History, Verdict, fingerprint, legal_moves};
use crate::games::{Checkers, Connect4, Mnk};
use crate::job::Job;
use crate::judge::{Tree, random_opening};
use crate::random::{Purpose, Random};

/// An evaluator with no pattern, so that a search cannot be right by luck.
fn noise(position: impl std::hash::Hash) -> f32 {
    (fingerprint(position) % 2001) as f32 / 1001.0 - 0.999
}

fn analyze<G: Game>(
    player: &mut impl Player<G>,
    game: &G,
    history: &History<G>,
) -> Thoughts<G::Move> {
    let (random, job) = (&mut Random::new(0, Purpose::Move, 0), &Job::default());
    player.analyze(&mut Turn { game, history, random, job }).unwrap()
}

fn openings<G: Game>(game: &G, count: u64, plies: usize) -> impl Iterator<Item = History<G>> {
    (0..count).map(move |index| {
        random_opening(game, index as usize % plies, &mut Random::new(1, Purpose::Opening, index))
    })
}

/// Minimax with nothing clever, for the side that just moved, with proved results as ±1.
fn minimax<G: Game>(game: &G, position: G::Position, depth: u32) -> f32 {
    if let Some(outcome) = game.outcome(position) {
        return outcome.verdict(!game.turn(position)).value();
    } else if game.can_win_now(position) {
        return -1.0;
    } else if depth == 0 && !game.must_capture(position) && !game.is_threatened(position) {
        return noise(position);
    }
    let replies = legal_moves(game, position).into_iter();
    -replies
        .map(|m| minimax(game, game.after(position, m), depth.saturating_sub(1)))
        .fold(-1.0, f32::max)
}

fn assert_search_is_minimax<G: Game>(game: &G, plies: usize, deepest: u32) {
    for (history, depth) in openings(game, 60, plies).zip((1..=deepest).cycle()) {
        let thoughts = analyze(&mut Search::new(noise, Budget::Depth(depth)), game, &history);
        let exact = |m| minimax(game, game.after(history.position(), m), depth - 1);
        for &(played, opinion) in &thoughts.moves {
            let place = game.write_position(history.position());
            assert_eq!(
                opinion.score().unwrap().clamp(-1.0, 1.0),
                exact(played),
                "{place} at depth {depth}"
            );
            assert!(exact(played) <= exact(thoughts.best), "{place} at depth {depth}");
        }
    }
}

#[test]
fn a_search_to_a_depth_is_minimax() {
    assert_search_is_minimax(&Connect4::standard(), 8, 4);
    assert_search_is_minimax(&Mnk::new(4, 4, 4).unwrap(), 6, 3);
    assert_search_is_minimax(&Checkers, 30, 4);
}

#[test]
fn with_nodes_enough_every_searcher_plays_tictactoe_perfectly() {
    let game = Mnk::tictactoe();
    let tree = Tree::walk(&game, 10_000, &Job::default()).unwrap().unwrap();
    let (mut search, mut mcts) =
        (Search::new(noise, Budget::Nodes(100_000)), Mcts::new(Budget::Nodes(5000)));
    for number in tree.open_positions() {
        let history = History::new(tree.positions.get(&game, number));
        for best in
            [analyze(&mut search, &game, &history).best, analyze(&mut mcts, &game, &history).best]
        {
            let index =
                legal_moves(&game, history.position()).iter().position(|&m| m == best).unwrap();
            let (after, side) = (tree.targets(&game, number)[index], game.turn(history.position()));
            assert_eq!(tree.verdict(after, side), tree.verdict(number, side));
        }
    }
}

#[test]
fn a_budget_of_nodes_is_never_exceeded_and_every_evaluation_counts() {
    for (history, budget) in
        openings(&Checkers, 60, 50).zip([1, 2, 7, 63, 64, 1000].into_iter().cycle())
    {
        let (count, evaluations) = std::sync::mpsc::channel();
        let counting = move |position| {
            count.send(()).unwrap();
            noise(position)
        };
        let nodes =
            analyze(&mut Search::new(counting, Budget::Nodes(budget)), &Checkers, &history).nodes;
        assert!(evaluations.try_iter().count() as u64 <= nodes && nodes <= budget);
        assert!(
            analyze(&mut Mcts::new(Budget::Nodes(budget)), &Checkers, &history).nodes <= budget
        );
    }
}

#[test]
fn a_search_does_not_depend_on_the_one_before() {
    let (game, budget) = (Connect4::standard(), Budget::Nodes(3000));
    let mut used = Search::new(noise, budget);
    for history in openings(&game, 20, 6) {
        assert_eq!(
            analyze(&mut used, &game, &history).moves,
            analyze(&mut Search::new(noise, budget), &game, &history).moves
        );
    }
}

/// The moves and the depths of a searcher's game against itself.
fn game_of(search: &mut impl Player<Connect4>) -> Vec<(u8, Option<u32>)> {
    let (game, job) = (&Connect4::standard(), &Job::default());
    let (mut history, mut turns) = (History::new(game.start()), Vec::new());
    while history.outcome(game).is_none() {
        let random = &mut Random::new(0, Purpose::Move, 0);
        let thoughts = search.think(&mut Turn { game, history: &history, random, job }).unwrap();
        turns.push((thoughts.best, thoughts.depth));
        history.play(game, thoughts.best);
    }
    turns
}

#[test]
fn a_kept_table_changes_a_game_but_not_the_next_nor_an_analysis() {
    let searcher = |keeps| Search::new(noise, Budget::Nodes(3000)).keeping_table(keeps);
    let (mut used, game) = (searcher(true), Connect4::standard());
    let first = game_of(&mut used);
    assert_ne!(first, game_of(&mut searcher(false)));
    assert_eq!(first, game_of(&mut used));
    for plies in 0..6 {
        let history = History::of(
            &game,
            game.start(),
            &Vec::from_iter(first[..plies].iter().map(|turn| turn.0)),
        );
        assert_eq!(
            analyze(&mut used, &game, &history).moves,
            analyze(&mut searcher(false), &game, &history).moves
        );
    }
}

#[test]
fn the_expected_line_leads_to_the_position_that_was_scored() {
    for history in openings(&Checkers, 30, 20) {
        let thoughts = analyze(&mut Search::new(noise, Budget::Depth(5)), &Checkers, &history);
        let score =
            thoughts.moves.iter().find(|it| it.0 == thoughts.best).unwrap().1.score().unwrap();
        let mut end = history.position();
        for played in &thoughts.line {
            assert!(legal_moves(&Checkers, end).contains(played));
            end = Checkers.after(end, *played);
        }
        assert!(
            thoughts.line[0] == thoughts.best
                && thoughts.line.len() >= 5
                && thoughts.depth == Some(5)
        );
        assert_eq!(score, Checkers.turn(history.position()).worth(noise(end), !Checkers.turn(end)));
    }
}

#[test]
fn threads_share_a_budget_of_nodes_and_prove_the_same_win() {
    let game = Connect4::standard();
    let history = History::new(game.read_position("4455").unwrap());
    let mut search = Search::new(noise, Budget::Nodes(30_000)).with_helpers([noise; 2].into_iter());
    let thoughts = analyze(&mut search, &game, &history);
    assert!([2, 5].contains(&thoughts.best) && thoughts.nodes <= 30_000);
}

#[test]
fn two_lone_kings_are_searched_and_played_to_an_end() {
    let mut history = History::new(Checkers.read_position("B:WK32:BK1").unwrap());
    let mut search = Search::new(noise, Budget::Nodes(2000));
    analyze(&mut Search::new(noise, Budget::Depth(12)), &Checkers, &history);
    while history.outcome(&Checkers).is_none() {
        let best = analyze(&mut search, &Checkers, &history).best;
        history.play(&Checkers, best);
    }
    assert!(history.moves().len() <= 80);
}

#[test]
fn the_sighted_selector_sees_a_win_and_a_loss_in_one_and_no_more() {
    let game = Connect4::standard();
    let scores = |text| {
        let history = History::new(game.read_position(text).unwrap());
        let thoughts = analyze(&mut Selector::sighted(|_| 0.5), &game, &history);
        thoughts
            .moves
            .iter()
            .map(|(_, opinion)| opinion.score().unwrap().clamp(-1.0, 1.0))
            .collect::<Vec<_>>()
    };
    let [win, loss] = [Verdict::Win, Verdict::Loss].map(Verdict::value);
    assert_eq!(scores("434343"), [loss, loss, 0.5, win, loss, loss, loss]);
    assert_eq!(scores("3344"), [0.5; 7], "an open three wins, but not at once");
    assert_eq!(highest(&[0.1, 0.7, 0.7, f32::NAN]), 1);
}

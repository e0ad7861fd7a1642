use std::collections::BTreeSet;

use proptest::prelude::*;

use super::*;
use crate::game::{check_game, legal_moves};
use crate::testing::{outside_data, seeded};

fn reachable(game: &Mnk) -> BTreeSet<Position> {
    let (mut seen, mut pending) = (BTreeSet::new(), vec![game.start()]);
    while let Some(position) = pending.pop() {
        if seen.insert(position) {
            pending
                .extend(legal_moves(game, position).into_iter().map(|m| game.after(position, m)));
        }
    }
    seen
}

#[test]
fn tictactoe_has_the_known_positions_and_games() {
    fn count_games(game: &Mnk, position: Position, tally: &mut [u32; 3]) {
        match game.outcome(position) {
            Some(Outcome::Won(side)) => tally[side as usize] += 1,
            Some(Outcome::Drawn) => tally[2] += 1,
            None => game.moves(position, |m| count_games(game, game.after(position, m), tally)),
        }
    }
    let game = Mnk::tictactoe();
    let positions = reachable(&game);
    assert_eq!(positions.len(), 5478);
    assert_eq!(positions.iter().filter(|&&p| game.outcome(p).is_some()).count(), 958);
    assert_eq!(positions.iter().map(|&p| game.canonical(p)).collect::<BTreeSet<_>>().len(), 765);
    let mut tally = [0; 3];
    count_games(&game, game.start(), &mut tally);
    assert_eq!(tally, [131_184, 77_904, 46_080]);
}

#[test]
#[ignore = "needs the data in AFTERSTATE_DATA"]
fn with_data_finished_boards_agree_with_the_uci_data() {
    let text = outside_data("tictactoe/tic-tac-toe.data");
    let game = Mnk::tictactoe();
    let mut listed = BTreeSet::new();
    for line in text.lines() {
        let (board, class) = line.rsplit_once(',').unwrap();
        let position = game.read_position(board).unwrap();
        assert_eq!(game.outcome(position) == Some(Outcome::Won(Side::First)), class == "positive");
        listed.insert(position);
    }
    let finished = reachable(&game).into_iter().filter(|&p| game.outcome(p).is_some());
    assert_eq!(listed, finished.collect());
}

#[test]
fn exactly_the_boards_that_a_game_can_hold_are_read() {
    let game = Mnk::tictactoe();
    let mut accepted = 0;
    for code in 0..3usize.pow(9) {
        let board: String =
            (0..9).map(|cell| ['.', 'X', 'O'][code / 3usize.pow(cell) % 3]).collect();
        accepted += ["x", "o"]
            .iter()
            .filter(|s| game.read_position(&format!("{board} {s}")).is_ok())
            .count();
    }
    assert_eq!(accepted, 2 * 5478, "either mark may have begun");
}

#[test]
fn boards_read_as_people_type_and_paste_them() {
    let game = Mnk::tictactoe();
    for text in [
        "xo./.x./..o",
        "XO_/_X_/__O X",
        "XO- -X- --O",
        "X0./.X./..0",
        "x,o,b,b,x,b,b,b,o",
        "X O . . X . . . O x",
        "1 0 2 2 1 2 2 2 0",
        "102212220",
        "102212220 x",
        "[[1,0,2],[2,1,2],[2,2,0]]",
        "[[1 0 2]\n [2 1 2]\n [2 2 0]]",
        "[1. 0. 2. 2. 1. 2. 2. 2. 0.]",
        "[1.0, 0.0, 2.0, 2.0, 1.0, 2.0, 2.0, 2.0, 0.0]",
        "array([[1, 0, 2], [2, 1, 2], [2, 2, 0]], dtype=int8)",
        "[['X', 'O', ' '], [' ', 'X', ''], [None, ' ', 'O']]",
    ] {
        let read = game.read_position(text).map(|p| game.write_position(p));
        assert_eq!(read.as_deref(), Ok("XO./.X./..O x"), "{text}");
    }
}

#[test]
fn refusals_name_the_cause() {
    let game = Mnk::tictactoe();
    for (text, cause) in [
        ("XX./.../...", "differ by one"),
        ("XXX/OOO/...", "both X and O"),
        ("XXX/OO./O..  x", "cannot have moved last"),
        ("X../.../... x", "O's turn"),
        ("XO./.X./.. x", "has 8 cells"),
        ("XO../X./..O", "row 0 has 4"),
        ("XQ./.../...", "`q` is not a cell"),
        ("1 -1 2 0 0 0 0 0 0", "read as 0 empty, 1 X and -1 O"),
    ] {
        let message = game.read_position(text).unwrap_err().to_string();
        assert!(message.contains(cause), "{text}: {message}");
    }
    let position = game.read_position("X../.../...").unwrap();
    for (text, cause) in [("0,0", "taken by X"), ("3,0", "off the board"), ("-1,2", "not a move")] {
        assert!(game.read_move(position, text).unwrap_err().to_string().contains(cause), "{text}");
    }
    for text in ["1,2", "1 2", "(1, 2)", "12"] {
        assert_eq!(game.read_move(position, text), Ok(5));
    }
}

#[test]
fn boards_of_every_shape_keep_the_contract() {
    for (m, n, k) in
        [(3, 3, 3), (1, 1, 1), (1, 5, 2), (4, 3, 3), (3, 4, 4), (7, 2, 3), (8, 8, 5), (64, 1, 1)]
    {
        check_game(&Mnk::new(m, n, k).unwrap())
            .unwrap_or_else(|error| panic!("{m},{n},{k}: {error}"));
    }
}

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn lines_agree_with_a_walk_over_the_grid(m in 1..=8isize, n in 1..=8isize, k in 1..=6isize, a: u64, b: u64) {
        let Ok(game) = Mnk::new(m as usize, n as usize, k as usize) else { return Ok(()) };
        let (marks, empty) = (a & game.board, !a & b & game.board);
        let (mut complete, mut winning, mut threatening) = (false, 0, 0);
        for (start, (down, right)) in (0..m * n).flat_map(|c| [(0, 1), (1, 0), (1, 1), (1, -1)].map(|d| (c, d))) {
            let cells = (0..k).map(|i| (start / m + i * down, start % m + i * right));
            let line = cells.filter(|&(r, c)| r < n && (0..m).contains(&c)).fold(0u64, |l, (r, c)| l | 1 << (r * m + c));
            if line.count_ones() == k as u32 && line & !marks & !empty == 0 {
                match (line & empty).count_ones() {
                    0 => complete = true,
                    1 => winning |= line & empty,
                    2 => threatening |= line & empty,
                    _ => {}
                }
            }
        }
        prop_assert_eq!(game.lines.any_complete(marks), complete);
        prop_assert_eq!(game.lines.completing(marks) & empty, winning);
        prop_assert_eq!(game.lines.threatening(marks, empty), threatening);
    }

    #[test]
    fn any_text_is_read_or_refused(text in "[xoXO012./ ,\\[\\]'é。dtype)-]{0,30}") {
        let game = Mnk::tictactoe();
        if let Ok(position) = game.read_position(&text) {
            prop_assert_eq!(game.read_position(&game.write_position(position)), Ok(position));
        }
        if let Ok(cell) = game.read_move(game.start(), &text) {
            prop_assert!(cell < 9);
        }
    }
}

use proptest::prelude::*;

use super::*;
use crate::game::{check_game, legal_moves};
use crate::games::Presentation;
use crate::random::{Purpose, Random};
use crate::testing::{outside_data, seeded};

/// John Tromp's counts of the distinct positions at each ply of the standard board.
const POSITIONS_PER_PLY: [usize; 13] =
    [1, 7, 49, 238, 1120, 4263, 16422, 54859, 184_275, 558_186, 1_662_623, 4_568_683, 12_236_101];

fn positions_per_ply(game: &Connect4, plies: usize) -> Vec<usize> {
    let (mut layer, mut counts) = (vec![game.start()], vec![1]);
    for _ in 0..plies {
        let mut next = Vec::new();
        for &position in layer.iter().filter(|&&p| game.outcome(p).is_none()) {
            game.moves(position, |m| next.push(game.after(position, m)));
        }
        next.sort_unstable();
        next.dedup();
        counts.push(next.len());
        layer = next;
    }
    counts
}

fn count_positions(width: usize, height: usize) -> usize {
    positions_per_ply(&Connect4::new(width, height).unwrap(), width * height).iter().sum()
}

/// The moves of a seeded game that goes on for as long as safe moves allow.
fn long_game(game: &Connect4, seed: u64) -> Vec<u8> {
    let mut random = Random::new(seed, Purpose::Game, 0);
    let (mut position, mut moves) = (game.start(), Vec::new());
    while game.outcome(position).is_none() {
        let mut choices = Vec::new();
        game.safe_moves(position, |m| choices.push(m));
        choices.push(game.random_move(position, random.bits()));
        moves.push(random.pick(&choices));
        position = game.after(position, moves[moves.len() - 1]);
    }
    moves
}

fn any_size() -> impl Strategy<Value = (usize, usize)> {
    let any = (1..=MAX_WIDTH).prop_flat_map(|width| (Just(width), 1..=64 / width));
    prop_oneof![Just((7, 6)), Just((8, 8)), any]
}

#[test]
fn positions_per_ply_agree_with_tromp() {
    assert_eq!(positions_per_ply(&Connect4::standard(), 9), POSITIONS_PER_PLY[..=9]);
}

#[test]
#[ignore = "holds 30 million positions"]
fn positions_per_ply_agree_with_tromp_to_ply_12() {
    assert_eq!(positions_per_ply(&Connect4::standard(), 12), POSITIONS_PER_PLY);
}

#[test]
fn positions_of_small_boards_agree_with_tromp() {
    for (width, height, count) in
        [(1, 1, 2), (1, 8, 9), (2, 8, 13_343), (8, 1, 2118), (5, 3, 158_911), (4, 4, 161_029)]
    {
        assert_eq!(count_positions(width, height), count, "{width}x{height}");
    }
}

#[test]
#[ignore = "walks 33 million positions, and needs the data in AFTERSTATE_DATA"]
fn positions_of_all_boards_up_to_16_million_agree_with_tromp() {
    let text = outside_data("connect4/positions_by_board.tsv");
    for line in text.lines().skip(1) {
        let numbers: Vec<usize> = line.split('\t').map(|n| n.parse().unwrap()).collect();
        if numbers[2] < 16_000_000 {
            assert_eq!(count_positions(numbers[0], numbers[1]), numbers[2], "{line}");
        }
    }
}

#[test]
fn boards_of_every_shape_keep_the_contract() {
    for (width, height) in [(7, 6), (1, 1), (4, 4), (6, 7), (8, 7), (8, 8), (9, 7), (9, 1), (1, 64)]
    {
        let game = Connect4::new(width, height).unwrap();
        check_game(&game).unwrap_or_else(|error| panic!("{width}x{height}: {error}"));
    }
}

#[test]
fn only_the_standard_board_has_the_plain_name() {
    for width in 1..=MAX_WIDTH {
        for height in 1..=64 / width {
            let name = Connect4::new(width, height).unwrap().name();
            let sized = format!("connect4:{width}x{height}");
            assert_eq!(name, if (width, height) == (7, 6) { "connect4" } else { &sized });
        }
    }
    for (width, height) in [(0, 6), (10, 4), (7, 0), (9, 8), (2, usize::MAX)] {
        assert!(Connect4::new(width, height).is_err(), "{width}x{height}");
    }
}

#[test]
fn an_upright_four_ends_the_game() {
    let game = Connect4::standard();
    let position = game.read_position("4343434").unwrap();
    assert_eq!(game.outcome(position), Some(Outcome::Won(Side::First)));
    assert!(legal_moves(&game, position).is_empty());
}

#[test]
fn a_line_on_the_last_free_cell_is_a_win() {
    let game = Connect4::new(7, 1).unwrap();
    let outcome = |text| game.outcome(game.read_position(text).unwrap());
    assert_eq!(outcome("1526374"), Some(Outcome::Won(Side::First)));
    assert_eq!(outcome("1526347"), Some(Outcome::Drawn));
}

fn moves_in(game: &Connect4, text: &str) -> Vec<u8> {
    game.typed_position(game, text, Default::default()).unwrap().moves().into()
}

#[test]
fn positions_read_as_people_type_and_paste_them() {
    let game = Connect4::standard();
    for text in ["4453", " 4 4 5 3\r\n", "4,4,5,3", "[4, 4, 5, 3]", "('4', '4', '5', '3')", "44 53"]
    {
        assert_eq!(moves_in(&game, text), [3, 3, 4, 2], "{text}");
    }
    for text in ["start", " Start ", "[]", ""] {
        assert_eq!(game.read_position(text), Ok(game.start()), "{text}");
    }
    assert_eq!(game.write_position(game.start()), "start");
}

#[test]
fn refusals_name_the_cause() {
    let game = Connect4::standard();
    for (text, cause) in [
        ("4444444", "move 7: column 4 is full"),
        ("43434341", "move 8: the game is over, as X has four"),
        ("3302", "move 3: there is no column 0"),
        ("48", "move 2: column 8 is off the board"),
        ("4 -1", "`-` is not a column"),
    ] {
        let message = game.read_position(text).unwrap_err().to_string();
        assert!(message.contains(cause), "{text}: {message}");
    }
    let position = game.read_position("444444").unwrap();
    for (text, cause) in [("4", "full"), ("0", "from 1"), ("12", "off the"), ("d", "not a move")] {
        assert!(game.read_move(position, text).unwrap_err().to_string().contains(cause), "{text}");
    }
}

#[test]
fn random_moves_are_even_among_the_open_columns() {
    let game = Connect4::standard();
    for text in ["start", "444444", "111111777777"] {
        let position = game.read_position(text).unwrap();
        let legal = legal_moves(&game, position);
        let share = u64::MAX / legal.len() as u64;
        for (index, &column) in (0..).zip(&legal) {
            for bits in [index * share + 8, (index + 1) * share - 8] {
                assert_eq!(game.random_move(position, bits), column, "{text}");
            }
        }
    }
}

/// Every line of four, as cells of a [`Picture`].
fn lines(width: isize, height: isize) -> Vec<Vec<usize>> {
    let directions = |cell| [(0, 1), (1, 0), (1, 1), (1, -1)].map(|direction| (cell, direction));
    let line = |(start, (down, right)): (isize, (isize, isize))| {
        let cells = (0..4).map(|i| (start / width + i * down, start % width + i * right));
        let inside = cells.filter(|&(row, column)| row < height && (0..width).contains(&column));
        inside.map(|(row, column)| (row * width + column) as usize).collect::<Vec<_>>()
    };
    (0..width * height).flat_map(directions).map(line).filter(|line| line.len() == 4).collect()
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn the_rules_agree_with_a_walk_over_the_grid((width, height) in any_size(), seed: u64) {
        let game = Connect4::new(width, height).unwrap();
        let lines = lines(width as isize, height as isize);
        let (mut position, mut grid) = (game.start(), vec![None; width * height]);
        for played in long_game(&game, seed) {
            let turn = game.turn(position);
            let (own, other) = (Some(turn as u8), Some(!turn as u8));
            let landing = |m: u8| (m.into()..grid.len()).step_by(width).rfind(|&c| grid[c].is_none());
            let legal: Vec<_> = (0..width as u8).filter(|&m| landing(m).is_some()).collect();
            let joining = |side, stones| -> Vec<u8> {
                let count = |line: &[usize], side| line.iter().filter(|&&c| grid[c] == side).count();
                let fits = |line: &&Vec<_>| (count(line, side), count(line, None)) == (stones, 4 - stones);
                let cells: Vec<_> = lines.iter().filter(fits).flatten().copied().collect();
                legal.iter().copied().filter(|&m| cells.contains(&landing(m).unwrap())).collect()
            };
            let rules = [joining(own, 3), joining(other, 3), joining(own, 2), legal.clone()];
            let mut hard = Vec::new();
            crate::players::hard::in_connect4(&game, position, &mut hard);
            prop_assert_eq!(Some(&hard), rules.iter().find(|moves| !moves.is_empty()));
            prop_assert_eq!(&legal_moves(&game, position), &legal);
            game.safe_moves(position, |m| assert!(!game.can_win_now(game.after(position, m))));

            let cell = landing(played).unwrap();
            prop_assert_eq!(game.path(position, played), [cell]);
            grid[cell] = own;
            position = game.after(position, played);
            prop_assert_eq!(game.outcome(position) == Some(Outcome::Won(turn)), rules[0].contains(&played));
        }
        let drawn = game.picture(position).unwrap().cells.into_iter().map(|c| c.piece.map(|p| p.side));
        prop_assert_eq!(&drawn.collect::<Vec<_>>(), &grid);
        let bits = |side: Side| -> u64 {
            let cells = (0..grid.len()).filter(|&c| grid[c] == Some(side as u8));
            cells.map(|c| 1 << (c % width * height + height - 1 - c / width)).sum()
        };
        prop_assert_eq!(game.marks(position), [bits(!game.turn(position)), bits(game.turn(position))]);
    }

    #[test]
    fn patterns_are_the_open_lines_of_either_mirror_image(seed: u64, plies in 0..42usize) {
        let game = Connect4::standard();
        let moves = long_game(&game, seed).into_iter().take(plies);
        let position = moves.fold(game.start(), |at, m| game.after(at, m));
        let (mut words, mut others) = ([0; 9], [0; 9]);
        let is_mirrored = game.pattern_bits(position, &mut words);
        game.pattern_bits(game.mirror(position, 1), &mut others);
        prop_assert_eq!((words, game.pattern_count()), (others, 566));

        let seen = game.mirror(position, is_mirrored.into());
        let on_the_left = |cells: u64| (cells % (1 << 21)).count_ones();
        prop_assert!(on_the_left(seen.taken()) >= on_the_left(game.mirror(seen, 1).taken()));
        let mut expected = Vec::new();
        for (side, (own, other)) in [(seen.moved, seen.to_move), (seen.to_move, seen.moved)].into_iter().enumerate() {
            for (plane, (across, up)) in [(0, (0, 1)), (1, (1, 0)), (2, (1, 1)), (2, (1, -1))] {
                for (column, row) in (0..42).map(|cell| (cell / 6, cell % 6)) {
                    if column + 3 * across > 6 || !(0..6).contains(&(row + 3 * up)) {
                        continue;
                    }
                    let line: u64 = (0..4).map(|n| 1 << (7 * (column + n * across) + row + n * up)).sum();
                    let place = (7 * (column % 4) + row + 3 * (column / 4)) as usize;
                    let stones = if line & other == 0 { (line & own).count_ones().min(2) } else { 0 };
                    expected.extend((0..stones as usize).map(|n| 258 * side + 96 + 81 * n + 27 * plane + place));
                }
            }
        }
        expected.sort_unstable();
        let lines = (0..516).filter(|input| input % 258 >= 96 && words[input / 64] >> (input % 64) & 1 == 1);
        prop_assert_eq!(Vec::from_iter(lines), expected);
    }

    #[test]
    fn what_is_written_reads_back((width, height) in any_size(), seed: u64) {
        let game = Connect4::new(width, height).unwrap();
        let moves = long_game(&game, seed);
        for plies in 0..=moves.len() {
            let text = game.write_line(&moves[..plies]).unwrap();
            prop_assert_eq!(&moves_in(&game, &text), &moves[..plies]);
            let position = game.read_position(&text).unwrap();
            prop_assert_eq!(game.read_position(&game.write_position(position)), Ok(position));
        }
    }

    #[test]
    fn any_text_is_read_or_refused(text in "[1-7 ,]{0,50}[089\\[\\]é４start.-]{0,2}") {
        let game = Connect4::standard();
        if let Ok(position) = game.read_position(&text) {
            prop_assert_eq!(game.read_position(&game.write_position(position)), Ok(position));
        }
        if let Ok(column) = game.read_move(game.start(), &text) {
            prop_assert!(column < 7);
        }
    }
}

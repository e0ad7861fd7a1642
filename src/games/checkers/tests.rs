use std::collections::{BTreeSet, HashMap};

use proptest::prelude::*;

use super::*;
use crate::game::{History, check_game, legal_moves, perft};
use crate::games::{Piece, Presentation};
use crate::random::{Purpose, Random};
use crate::testing::{outside_data, seeded};

/// Move sequences from the start, by depth from 1, as counted by Aart Bik and Rein Halbersma.
const PERFT: [u64; 12] =
    [7, 49, 302, 1469, 7361, 36768, 179740, 845931, 3963680, 18391564, 85242128, 388623673];

fn at(fen: &str) -> Position {
    Checkers.read_position(fen).unwrap()
}

fn written(moves: impl IntoIterator<Item = Move>) -> Vec<String> {
    let mut written: Vec<_> = moves.into_iter().map(notation::write_move).collect();
    written.sort();
    written
}

fn moves_at(fen: &str) -> Vec<String> {
    written(legal_moves(&Checkers, at(fen)))
}

fn after(fen: &str, text: &str) -> Position {
    Checkers.after(at(fen), Checkers.read_move(at(fen), text).unwrap())
}

#[test]
fn keeps_the_contract_of_a_game() {
    check_game(&Checkers).unwrap();
}

#[test]
fn perft_agrees_to_depth_9() {
    for (depth, nodes) in (1..=9).zip(PERFT) {
        assert_eq!(perft(&Checkers, Checkers.start(), depth), nodes);
    }
}

#[test]
#[ignore = "takes several seconds"]
fn perft_agrees_to_depth_12() {
    for (depth, nodes) in (1..).zip(PERFT).skip(9) {
        assert_eq!(perft(&Checkers, Checkers.start(), depth), nodes);
    }
}

#[test]
fn a_side_with_no_move_has_lost() {
    assert_eq!(Checkers.outcome(at("W:W29:B22,25")), Some(Outcome::Won(Side::First)));
    assert_eq!(Checkers.outcome(at("B:W18:B")), Some(Outcome::Won(Side::Second)));
    assert_eq!(Checkers.write_position(at("B:W18:B")), "B:W18:B");
    assert_eq!(moves_at("W:W29:B25"), ["29x22"]);
}

#[test]
fn a_multiple_jump_is_one_move_and_crowning_ends_it() {
    let fen = "B:W11,12,13,19,22,27,28,30:B2,3,6,7,10";
    assert_eq!(moves_at(fen), ["7x16x23x32"]);
    assert_eq!(after(fen, "7x32"), at("W:W12,13,22,28,30:B2,3,6,10,K32"));
    assert_eq!(moves_at("B:W26,27:B22"), ["22x31"]);
    assert_eq!(moves_at("B:W26,27:BK22"), ["22x31x24"]);
}

#[test]
fn a_kings_loop_ends_on_its_own_square() {
    let fen = "W:WK10:B14,15,22,23";
    assert_eq!(moves_at(fen), ["10x17x26x19x10", "10x19x26x17x10"]);
    assert_eq!(after(fen, "10x17x26x19x10"), at("B:WK10:B"));
}

#[test]
fn hard_wins_or_else_keeps_the_most_material() {
    let hard = |fen| {
        let mut offered = Vec::new();
        crate::players::hard::in_checkers(&Checkers, at(fen), &mut offered);
        written(offered)
    };
    assert_eq!(hard("B:W29:B17,25,28"), ["17-22"], "a win by blocking, before a crown");
    assert_eq!(hard("B:W22:B1,14"), ["1-5", "1-6"], "no man is given away");
    assert_eq!(hard("B:W21:B1,28"), ["28-32"], "a king is worth more");
    assert_eq!(hard("B:W14,K15,29:B10"), ["10x19"], "the king is taken");
    assert_eq!(Checkers::material(at("B:W18,K10:B12")), 130);
}

fn pattern_inputs(position: Position) -> BTreeSet<usize> {
    let mut words = [0; 20];
    Checkers.pattern_bits(position, &mut words);
    (0..1280).filter(|input| words[input / 64] >> (input % 64) & 1 == 1).collect()
}

/// Numbered within their set.
fn patterns_of(position: Position) -> BTreeSet<usize> {
    pattern_inputs(position).iter().map(|input| input % 640).collect()
}

#[test]
fn a_king_of_either_side_moves_the_patterns_to_the_second_set() {
    let is_within = |fen, set: std::ops::Range<usize>| {
        let inputs = pattern_inputs(at(fen));
        !inputs.is_empty() && inputs.iter().all(|input| set.contains(input))
    };
    assert!(is_within("W:W18,32:B15,4", 0..600));
    for fen in ["W:WK18,32:B15,4", "W:W18,32:B15,K4", "B:WK18,32:BK15,4"] {
        assert!(is_within(fen, 640..1240), "{fen}");
    }
    assert_eq!(Checkers.pattern_count(), 1240);
}

#[test]
fn patterns_add_threats_and_the_opposition_to_the_features() {
    let added = |fen| {
        let (mut features, mut patterns) = (BTreeSet::new(), patterns_of(at(fen)));
        Checkers.features(at(fen), |input| assert!(features.insert(input)));
        patterns.retain(|&input| input < 256);
        Vec::from_iter(&features ^ &patterns)
    };
    // Face to face, and then with a move lost by one of them.
    assert_eq!((added("W:WK23:BK15"), added("W:WK27:BK15")), (vec![250], vec![251]));
    assert_eq!(added("W:W21,22,23,24:B1,2,3,4"), [252]);
    // Black's man on 15 threatens the one on 18, and White is a man up.
    assert_eq!(added("W:W18,32:B15"), [218 + 14]);
}

/// The patterns from 256 on, found square by square on a diagram with the waiting side at the top.
fn patterns_by_rows_and_columns(position: Position) -> BTreeSet<usize> {
    let mut pieces = HashMap::new();
    for square in 1..=32 {
        let Some(side) = position.owner(square) else { continue };
        let cell = board::cell(if position.turn == Side::First { 33 - square } else { square });
        let (ahead, is_king) =
            (if side == position.turn { -1 } else { 1 }, position.kings & board::bit(square) != 0);
        pieces.insert((cell as i32 / 8, cell as i32 % 8), (ahead, is_king));
    }
    let is_free = |at: (i32, i32)| {
        (0..8).contains(&at.0) && (0..8).contains(&at.1) && !pieces.contains_key(&at)
    };
    let (steps, mut inputs) = ([(1, -1), (1, 1), (-1, 1), (-1, -1)], BTreeSet::new());
    let mut set = |plane: usize, (row, column): (i32, i32)| {
        inputs.insert(256 + 32 * plane + (4 * row + column / 2) as usize);
    };
    for (&from, &(ahead, is_king)) in &pieces {
        let first_plane = if ahead == 1 { 0 } else { 4 };
        for (down, right) in steps {
            let (to, diagonal) = ((from.0 + down, from.1 + right), usize::from(down == right));
            let is_jumped = steps.iter().any(|&(down, right)| {
                let (jumper, landing) = ((to.0 - down, to.1 - right), (to.0 + down, to.1 + right));
                pieces.get(&jumper).is_some_and(|it| it.0 != ahead && (it.1 || it.0 == down))
                    && (is_free(landing) || landing == from)
            });
            match pieces.get(&to) {
                None if is_free(to) && (is_king || down == ahead) && !is_jumped => {
                    set(first_plane + diagonal, to)
                }
                Some(it) if down == 1 && it.0 == ahead => set(first_plane + 2 + diagonal, to),
                Some(_) if down == 1 && ahead == 1 => set(8 + diagonal, to),
                _ => {}
            }
        }
        if ahead == 1 && pieces.get(&(from.0 + 2, from.1)).is_some_and(|it| it.0 == -1) {
            set(10, from);
        }
    }
    inputs
}

#[test]
fn patterns_show_safe_steps_and_neighbours() {
    let mut seen = BTreeSet::new();
    for index in 0..60 {
        let random = &mut Random::new(1, Purpose::Game, index);
        let mut history = History::new(Checkers.start());
        while history.outcome(&Checkers).is_none() {
            let position = history.position();
            let found = patterns_of(position).split_off(&256);
            assert_eq!(found, patterns_by_rows_and_columns(position), "{}", fen::write(position));
            seen.extend(found);
            history.play(&Checkers, Checkers.random_move(position, random.bits()));
        }
    }
    assert!(seen.len() > 280 && seen.last() < Some(&600), "{}", seen.len());
}

#[test]
fn the_third_repetition_draws() {
    let mut history = History::new(at("B:WK32:BK1"));
    for text in ["1-5", "32-28", "5-1", "28-32"].repeat(2) {
        assert_eq!(history.outcome(&Checkers), None);
        history.play(&Checkers, Checkers.read_move(history.position(), text).unwrap());
    }
    assert_eq!(history.outcome(&Checkers), Some(Outcome::Drawn));
}

#[test]
fn forty_moves_each_draw_and_a_mans_move_begins_the_count_again() {
    // Tours of six and eight squares come round together too seldom for a third repetition.
    let tours = [&[1, 5, 9, 14, 10, 6][..], &[32, 28, 24, 19, 23, 26, 31, 27]];
    let king_step = |ply: usize| {
        let (tour, done) = (tours[ply % 2], ply / 2);
        format!("{}-{}", tour[done % tour.len()], tour[(done + 1) % tour.len()])
    };
    let men = ["4-8".into(), "29-25".into()];
    let mut history = History::new(at("B:WK32,29:BK1,4"));
    for text in (0..78).map(king_step).chain(men).chain((78..158).map(king_step)) {
        assert_eq!(history.outcome(&Checkers), None);
        history.play(&Checkers, Checkers.read_move(history.position(), &text).unwrap());
    }
    assert_eq!(history.outcome(&Checkers), Some(Outcome::Drawn));
}

#[test]
fn two_lone_kings_always_finish() {
    for index in 0..100 {
        let mut random = Random::new(0, Purpose::Game, index);
        let mut history = History::new(at("B:WK32:BK1"));
        while history.outcome(&Checkers).is_none() {
            history.play(&Checkers, Checkers.random_move(history.position(), random.bits()));
            assert!(history.moves().len() <= 80);
        }
    }
}

#[test]
fn the_picture_is_the_standard_diagram() {
    let picture = Checkers.picture(at("B:WK29:B1")).unwrap();
    let names = picture.cells.iter().map(|cell| cell.name.as_deref().unwrap_or("."));
    assert!(names.collect::<Vec<_>>().join(" ").starts_with(". 1 . 2 . 3 . 4 5 . 6 . 7 . 8 . . 9"));
    assert_eq!(picture.cells[1].piece, Some(Piece { side: 0, king: false }));
    assert_eq!(picture.cells[56].piece, Some(Piece { side: 1, king: true }));
    let position = at("B:W6,15:B1");
    assert_eq!(Checkers.path(position, legal_moves(&Checkers, position)[0]), [1, 19, 37]);
}

#[test]
fn there_are_144_different_ballots() {
    let write = |line: Vec<Move>| line.into_iter().map(notation::write_move).collect::<Vec<_>>();
    assert_eq!(ballots().into_iter().map(write).collect::<BTreeSet<_>>().len(), 144);
}

#[test]
#[ignore = "needs the data in AFTERSTATE_DATA"]
fn with_data_the_ballots_are_the_federations() {
    let write = |line: Vec<Move>| line.into_iter().map(notation::write_move).collect::<Vec<_>>();
    let ours: Vec<_> = ballots().into_iter().map(|line| write(line).join(" ")).collect();
    let table = outside_data("checkers/three_move_ballots.tsv");
    let rows = table.lines().map(|row| row.split('\t').collect::<Vec<_>>());
    let theirs: Vec<_> = rows.filter(|row| row[2] == "crossboard").map(|row| row[1]).collect();
    assert_eq!(ours, theirs);
}

#[test]
fn positions_read_as_people_write_them() {
    for text in [
        "b:w18,24,k10:b12-14,k22",
        "B:BK22,14,13,12:W24,K10,18.",
        " B : W 18, 24, K 10 : B 12 - 14 K22 ",
        "[FEN \"B:W18,24,K10:B12,13,14,K22.\"]",
        "[fen “Ｂ：Ｗ１８，24,K10:B12–14,\u{a0}K22”]",
        "R:W18,24,K10,:R12-14,K22:H0:F1",
    ] {
        assert_eq!(Checkers.write_position(at(text)), "B:W18,24,K10:B12,13,14,K22", "{text}");
    }
    assert_eq!(Checkers.write_position(at("/FEN \"W:W31\"/")), "W:W31:B");
    assert_eq!(at("W:W31:B"), at("W:W31"));
    assert_eq!(at(" Start "), Checkers.start());
    assert_eq!(at("B:W21-32:B1-12"), Checkers.start());
    assert_eq!(at("B:WK1-3:BK5-K6"), at("B:WK1,K2,K3:BK5,K6"));
}

#[test]
fn impossible_positions_are_refused_with_the_reason() {
    for (text, reason) in [
        ("", "is not a position"),
        ("W18:B1", "is not a position"),
        ("?:W18:B1", "who moves"),
        ("B:W18:W19", "White's pieces are listed twice"),
        ("B:18:B1", "does not begin with W or B"),
        ("B:W18:B18", "square 18 is listed twice"),
        ("B:W0:B1", "not a square"),
        ("B:W31-50:B1-20", "International"),
        ("B:W20-32:B1", "13 pieces"),
        ("B:W22-21:B1", "write 21-22"),
        ("B:W2:B9", "write K2"),
        ("B:W18:B30", "write K30"),
        ("W::.", "empty"),
    ] {
        let message = Checkers.read_position(text).unwrap_err().to_string();
        assert!(message.contains(reason), "{text}: {message}");
    }
}

#[test]
fn moves_read_as_people_type_them() {
    for text in [
        "11-15",
        "11 15",
        "11x15",
        "11X15",
        " 11 – 15 ",
        "１１－１５",
        "11,15",
        "11 to 15",
        "1. 11-15!",
    ] {
        assert_eq!(after("start", text), at("W:W21-32:B1-10,12,15"), "{text}");
    }
    assert_eq!(after("B:W6,15:B1", "1x19"), at("W:W:B19"));
    assert!(Checkers.read_move(at("W:WK10:B14,15,22,23"), "10x17x19x10").is_ok());
}

#[test]
fn a_wrong_move_gets_a_helpful_answer() {
    let triple = "B:W11,12,13,19,22,27,28,30:B2,3,6,7,10";
    for (fen, text, answer) in [
        (triple, "7x16", "must go on jumping; play 7x16x23x32"),
        (triple, "10-14", "Black must capture; play 7x16x23x32"),
        ("W:WK10:B14,15,22,23", "10x10", "10x17x26x19x10 or 10x19x26x17x10"),
        ("start", "11-18", "cannot go there; play 11-15 or 11-16"),
        ("start", "1-5", "blocked"),
        ("start", "15-19", "square 15 is empty"),
        ("start", "22-18", "Black's turn"),
        ("start", "11", "such as 11-15"),
        ("start", "11-99", "1 to 32"),
        ("start", "c3-d4", "lettered"),
        ("B:W18:B", "1-5", "over"),
    ] {
        let message = Checkers.read_move(at(fen), text).unwrap_err().to_string();
        assert!(message.contains(answer), "{text}: {message}");
    }
}

/// The rules once more, square by square on rows and columns: each piece is its side and its crown.
#[derive(Clone)]
struct Grid(HashMap<(i32, i32), (Side, bool)>);

impl Grid {
    fn of(position: Position) -> Self {
        let piece = |square: usize| {
            let row = (square as i32 - 1) / 4;
            let column = (square as i32 - 1) % 4 * 2 + (row + 1) % 2;
            let king = position.kings >> (square - 1) & 1 == 1;
            Some(((row, column), (position.owner(square)?, king)))
        };
        Self((1..=32).filter_map(piece).collect())
    }

    /// Each way to go `reach` squares from `from`: its text, and the board afterwards.
    fn go(&self, from: (i32, i32), reach: i32) -> Vec<(String, Grid)> {
        let number = |(row, column): (i32, i32)| row * 4 + column / 2 + 1;
        let (side, king) = self.0[&from];
        let (forward, last_row) = if side == Side::First { (1, 7) } else { (-1, 0) };
        let mut found = Vec::new();
        for (down, right) in [(1, 1), (1, -1), (-1, 1), (-1, -1)] {
            let to = (from.0 + down * reach, from.1 + right * reach);
            let free =
                (0..8).contains(&to.0) && (0..8).contains(&to.1) && !self.0.contains_key(&to);
            let mut next = self.clone();
            let over = next.0.remove(&(from.0 + down, from.1 + right));
            let takes = over.is_some_and(|(owner, _)| owner != side);
            if !free || !king && down != forward || reach == 2 && !takes {
                continue;
            }
            next.0.remove(&from);
            next.0.insert(to, (side, king || to.0 == last_row));
            let goes_on = reach == 2 && (king || to.0 != last_row);
            let mut ends = if goes_on { next.go(to, 2) } else { Vec::new() };
            if ends.is_empty() {
                ends.push((number(to).to_string(), next));
            }
            let start = format!("{}{}", number(from), if reach == 2 { 'x' } else { '-' });
            found.extend(ends.into_iter().map(|(rest, grid)| (format!("{start}{rest}"), grid)));
        }
        found
    }

    fn moves(&self, side: Side) -> Vec<(String, Grid)> {
        let own = self.0.iter().filter(|(_, piece)| piece.0 == side);
        let all =
            |reach| own.clone().flat_map(|(&from, _)| self.go(from, reach)).collect::<Vec<_>>();
        Some(all(2)).filter(|captures| !captures.is_empty()).unwrap_or_else(|| all(1))
    }
}

/// Up to twelve pieces a side, anywhere, with at least one for the side that just moved.
pub(super) fn any_position() -> impl Strategy<Value = Position> {
    let squares = Just((0..32).collect::<Vec<u32>>()).prop_shuffle();
    (squares, 1..=12usize, 0..=12usize, any::<u32>(), any::<bool>()).prop_map(
        |(squares, moved, to_move, kings, black)| {
            let set = |squares: &[u32]| squares.iter().fold(0, |set, index| set | 1 << index);
            let (moved, to_move) = (set(&squares[..moved]), set(&squares[12..12 + to_move]));
            let turn = if black { Side::First } else { Side::Second };
            let men = Position { moved, to_move, kings: 0, turn };
            let crowned = men.pieces(Side::First) & BOTTOM_ROW | men.pieces(Side::Second) & TOP_ROW;
            Position { kings: kings & (moved | to_move) | crowned, ..men }
        },
    )
}

/// Cuts into a text, and puts pieces of notation or any characters in the cuts.
pub(super) fn damage(text: &str, edits: &[(usize, usize, String)]) -> String {
    let mut chars: Vec<_> = text.chars().collect();
    for (place, removed, inserted) in edits {
        let start = place % (chars.len() + 1);
        chars.splice(start..chars.len().min(start + removed), inserted.chars());
    }
    chars.into_iter().collect()
}

pub(super) fn any_edits() -> impl Strategy<Value = Vec<(usize, usize, String)>> {
    let inserted = r#"[-0-9xKWB:,.?*$%/ \n"\\\[\]{}()“”½１–]{0,3}|\PC{0,2}"#;
    prop::collection::vec((0..10_000usize, 0..4usize, inserted), 0..5)
}

#[test]
fn the_longest_capture_keeps_its_path() {
    let fen = "B:W6,7,8,14,15,16,22,23,24:BK1";
    let naive: BTreeSet<_> =
        Grid::of(at(fen)).moves(Side::First).into_iter().map(|m| m.0).collect();
    assert!(naive.iter().any(|path| path.matches('x').count() == 9));
    assert_eq!(moves_at(fen), Vec::from_iter(naive));
}

proptest! {
    #![proptest_config(seeded(3000))]

    #[test]
    fn the_bitboards_agree_with_the_plain_rules(position in any_position()) {
        let naive = Grid::of(position).moves(position.turn);
        let legal = legal_moves(&Checkers, position);
        prop_assert_eq!(legal.len(), naive.len());
        for (text, grid) in &naive {
            let played = Checkers.read_move(position, text).unwrap();
            prop_assert_eq!(&notation::write_move(played), text);
            prop_assert_eq!(&Grid::of(Checkers.after(position, played)).0, &grid.0);
        }
        let wins = naive.iter().any(|(_, grid)| grid.moves(!position.turn).is_empty());
        prop_assert_eq!(Checkers.can_win_now(position), wins);
        prop_assert_eq!(Checkers.must_capture(position), naive.iter().any(|m| m.0.contains('x')));
    }

    #[test]
    fn each_move_has_an_equal_share_of_the_random_bits(position in any_position()) {
        let legal = legal_moves(&Checkers, position);
        for (index, &played) in (0..).zip(&legal) {
            let share = u64::MAX / legal.len() as u64;
            prop_assert_eq!(Checkers.random_move(position, share * index + share / 2), played);
        }
    }

    #[test]
    fn inputs_look_the_same_for_either_colour(position in any_position()) {
        let Position { moved, to_move, kings, turn } = position;
        let [moved, to_move, kings] = [moved, to_move, kings].map(u32::reverse_bits);
        let [ours, theirs] = [position, Position { moved, to_move, kings, turn: !turn }].map(|p| {
            let mut words = [[0; 20]; 2];
            Checkers.feature_bits(p, &mut words[0]);
            Checkers.pattern_bits(p, &mut words[1]);
            words
        });
        prop_assert!(!ours.contains(&[0; 20]));
        prop_assert_eq!(ours, theirs);
    }

    #[test]
    fn a_damaged_fen_is_refused_or_is_a_position(position in any_position(), edits in any_edits()) {
        let fen = Checkers.write_position(position);
        prop_assert_eq!(at(&fen), position);
        if let Ok(read) = Checkers.read_position(&damage(&fen, &edits)) {
            prop_assert_eq!(at(&Checkers.write_position(read)), read);
        }
    }

    #[test]
    fn a_damaged_move_is_refused_or_is_legal(position in any_position(), edits in any_edits()) {
        let legal = legal_moves(&Checkers, position);
        for text in written(legal.clone()) {
            if let Ok(read) = Checkers.read_move(position, &damage(&text, &edits)) {
                prop_assert!(legal.contains(&read));
            }
        }
    }
}

use super::*;
use crate::error::Error;

#[derive(Clone, Copy, PartialEq)]
enum Flaw {
    None,
    SecondBegins,
    Endless,
    Stuck,
    MoveTwice,
    InputPastTheCount,
    LossyNotation,
    SpacedMove,
    FalseMirror,
    UndeclaredCycle,
    RareFalseWin,
    OtherBits,
    MirrorOfOtherMoves,
    RaggedGrid,
}

/// Add 1 or 2 to a total, at times twice running; it ends at 100 or more.
struct Race(Flaw);

type Position = (usize, Side);

impl Game for Race {
    type Position = Position;
    type Move = usize;

    fn name(&self) -> String {
        "race".into()
    }
    fn start(&self) -> Position {
        (0, if self.0 == Flaw::SecondBegins { Side::Second } else { Side::First })
    }
    fn turn(&self, (_, turn): Position) -> Side {
        turn
    }
    fn moves(&self, (total, _): Position, each: impl FnMut(usize)) {
        let moves = match self.0 {
            Flaw::Stuck if total > 50 => &[][..],
            Flaw::MoveTwice => &[1, 2, 1],
            _ => &[1, 2],
        };
        moves.iter().copied().for_each(each);
    }
    fn after(&self, (total, turn): Position, added: usize) -> Position {
        match self.0 {
            Flaw::UndeclaredCycle if total == 50 && added == 1 => (total, !turn),
            _ => (total + added, if total % 7 == 6 { turn } else { !turn }),
        }
    }
    fn outcome(&self, (total, turn): Position) -> Option<Outcome> {
        (total >= 100 && self.0 != Flaw::Endless).then_some(Outcome::Won(!turn))
    }
    fn feature_count(&self) -> usize {
        if self.0 == Flaw::InputPastTheCount { 99 } else { 100 }
    }
    fn features(&self, (total, _): Position, each: impl FnMut(usize)) {
        [total % 100, 63].into_iter().for_each(each);
    }
    fn write_position(&self, (total, turn): Position) -> String {
        (2 * total + if self.0 == Flaw::LossyNotation { 0 } else { turn as usize }).to_string()
    }
    fn read_position(&self, text: &str) -> Result<Position, Error> {
        let number: usize = text.parse().unwrap();
        Ok((number / 2, [Side::First, Side::Second][number % 2]))
    }
    fn write_move(&self, _: Position, added: usize) -> String {
        format!("add{}{added}", if self.0 == Flaw::SpacedMove { " " } else { "" })
    }
    fn symmetries(&self) -> usize {
        1 + usize::from(matches!(self.0, Flaw::FalseMirror | Flaw::MirrorOfOtherMoves))
    }
    fn mirror(&self, (total, turn): Position, symmetry: usize) -> Position {
        match self.0 {
            Flaw::MirrorOfOtherMoves => (total ^ symmetry, turn),
            _ => (total, if symmetry == 0 { turn } else { !turn }),
        }
    }
    fn can_win_now(&self, position: Position) -> bool {
        legal_moves(self, position).into_iter().any(|m| wins(self, position, m))
            || self.0 == Flaw::RareFalseWin && position == (97, Side::Second)
    }
    fn feature_bits(&self, position: Position, words: &mut [u64]) {
        self.features(position, |input| words[input / 64] |= 1 << (input % 64));
        words[0] |= u64::from(self.0 == Flaw::OtherBits);
    }
    fn grid(&self, _: Position) -> Vec<Vec<String>> {
        vec![
            vec![String::new(); 2],
            vec![String::new(); 2 + usize::from(self.0 == Flaw::RaggedGrid)],
        ]
    }
}

#[test]
fn the_check_names_the_rule_that_a_game_breaks() {
    assert_eq!(check_game(&Race(Flaw::None)), Ok(()));
    for (flaw, expected) in [
        (Flaw::SecondBegins, "`Side::First` to move"),
        (Flaw::Endless, "ran past 10000 moves"),
        (Flaw::Stuck, "`moves` gives none"),
        (Flaw::MoveTwice, "gives add1 twice"),
        (Flaw::UndeclaredCycle, "came again"),
        (Flaw::RareFalseWin, "in 195: `can_win_now` disagrees"),
        (Flaw::OtherBits, "`feature_bits` disagrees"),
        (Flaw::MirrorOfOtherMoves, "not images of the position's moves"),
        (Flaw::RaggedGrid, "same number of cells"),
        (Flaw::InputPastTheCount, "input 99, but `feature_count` is 99"),
        (Flaw::LossyNotation, "does not give back"),
        (Flaw::SpacedMove, "must have no spaces"),
        (Flaw::FalseMirror, "image differs"),
    ] {
        let message = check_game(&Race(flaw)).expect_err(expected).to_string();
        assert!(message.contains(expected), "{message}");
    }
}

/// One side walks round a ring of squares for ever.
struct Ring {
    squares: usize,
    occurrences: Option<usize>,
    plies: Option<usize>,
}

impl Game for Ring {
    type Position = usize;
    type Move = ();

    fn name(&self) -> String {
        "ring".into()
    }
    fn start(&self) -> usize {
        0
    }
    fn turn(&self, _: usize) -> Side {
        Side::First
    }
    fn moves(&self, _: usize, mut each: impl FnMut(())) {
        each(());
    }
    fn after(&self, square: usize, (): ()) -> usize {
        (square + 1) % self.squares
    }
    fn outcome(&self, _: usize) -> Option<Outcome> {
        None
    }
    fn feature_count(&self) -> usize {
        1
    }
    fn features(&self, _: usize, _: impl FnMut(usize)) {}
    fn write_position(&self, square: usize) -> String {
        square.to_string()
    }
    fn read_position(&self, text: &str) -> Result<usize, Error> {
        Ok(text.parse().unwrap())
    }
    fn write_move(&self, _: usize, (): ()) -> String {
        "on".into()
    }
    fn is_reversible(&self, _: usize, (): ()) -> bool {
        true
    }
    fn occurrences_to_draw(&self) -> Option<usize> {
        self.occurrences
    }
    fn reversible_plies_to_draw(&self) -> Option<usize> {
        self.plies
    }
}

#[test]
fn a_game_sets_its_own_rule_for_long_reversible_play() {
    for (squares, occurrences, plies, length) in [
        (1, Some(3), None, 2),
        (3, Some(3), Some(80), 6),
        (3, Some(5), Some(80), 12),
        (3, None, Some(200), 200),
        (101, Some(2), None, 101),
        (101, Some(2), Some(7), 7),
    ] {
        let (game, mut history) = (Ring { squares, occurrences, plies }, History::new(0));
        while history.outcome(&game).is_none() {
            history.play(&game, ());
        }
        assert_eq!((history.moves().len(), check_game(&game)), (length, Ok(())));
    }
    let endless = check_game(&Ring { squares: 3, occurrences: None, plies: None });
    assert!(endless.unwrap_err().to_string().contains("needs a rule for drawing"));
}

#[test]
fn inputs_go_to_bits_and_back() {
    let (game, position) = (Race(Flaw::None), (70, Side::First));
    let (mut words, mut inputs) = ([0; 2], Vec::new());
    game.feature_bits(position, &mut words);
    features_from_bits(&game, position, |input| inputs.push(input));
    assert_eq!((words, inputs), ([1 << 63, 1 << 6], vec![63, 70]));
}

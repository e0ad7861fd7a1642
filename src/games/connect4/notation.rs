//! Positions as the moves so far, and moves as columns counted from one.

use rustc_hash::FxHashSet;

use super::position::{Connect4, Position};
use super::shape::{MAX_WIDTH, Shape};
use crate::error::{Result, quote, refuse};
use crate::game::{Game, Outcome, sort_moves};
use crate::games::presentation::Presentation;
use crate::games::reading::{Reading, UNEVEN, is_evenly_spaced};

const START: &str = "start";

pub(super) fn write_line(moves: &[u8]) -> String {
    match moves {
        [] => START.into(),
        _ => moves.iter().map(|column| char::from(b'1' + column)).collect(),
    }
}

/// A position does not remember its moves, so this writes one order that leads to it.
pub(super) fn write_position(game: &Connect4, position: Position) -> String {
    let moves = find_order(&game.shape, position, usize::MAX);
    assert!(moves.is_some(), "every position comes from legal moves");
    write_line(&moves.unwrap_or_default())
}

/// Moves that lead to a position, if some are found before `most_dead_ends` are met.
pub(super) fn find_order(
    shape: &Shape,
    position: Position,
    most_dead_ends: usize,
) -> Option<Vec<u8>> {
    let (dead_ends, mut moves) = (&mut FxHashSet::default(), Vec::new());
    let found = !shape.has_line(position.to_move)
        && retrace(shape, position, dead_ends, most_dead_ends, &mut moves);
    found.then_some(moves)
}

/// Takes stones back until the board is empty, and then lists them in the order of play.
/// Remembering the dead ends bounds the work: no set of column heights is tried twice.
fn retrace(
    shape: &Shape,
    position: Position,
    dead_ends: &mut FxHashSet<u64>,
    most_dead_ends: usize,
    moves: &mut Vec<u8>,
) -> bool {
    let taken = position.taken();
    if taken == 0 || dead_ends.len() >= most_dead_ends {
        return taken == 0;
    }
    // The tallest column goes first, which keeps the most columns to choose from.
    let mut columns: [usize; MAX_WIDTH] = std::array::from_fn(|column| column);
    let columns = &mut columns[..shape.width];
    sort_moves(columns, |&a, &b| (shape.stack(taken, a), a) > (shape.stack(taken, b), b));
    for &mut column in columns {
        let stack = taken & shape.column(column);
        let last = stack & !(stack >> 1) & position.moved;
        let before = Position { moved: position.to_move, to_move: position.moved ^ last };
        if last != 0
            && !shape.has_line(before.to_move)
            && !dead_ends.contains(&before.taken())
            && retrace(shape, before, dead_ends, most_dead_ends, moves)
        {
            moves.push(column as u8);
            return true;
        }
    }
    dead_ends.insert(taken);
    false
}

fn is_separator(c: char) -> bool {
    c.is_whitespace() || ",;[](){}'\"".contains(c)
}

/// The position that a text leads to, and the moves that lead there.
pub(super) fn read_line(
    game: &Connect4,
    text: &str,
    reading: Reading,
) -> Result<(Position, Vec<u8>)> {
    let (mut position, mut moves) = (game.start(), Vec::new());
    if text.trim_matches(is_separator).eq_ignore_ascii_case(START) {
        return Ok((position, moves));
    }
    // A spreadsheet writes `4453.0`.
    let whole_numbers = text.split_inclusive(is_separator).map(|word| {
        let (number, gap) = word.split_at(word.find(is_separator).unwrap_or(word.len()));
        let digits = number.strip_suffix(".0").filter(|digits| !digits.is_empty());
        [digits.unwrap_or(number), gap].concat()
    });
    let text: String = whole_numbers.collect();
    let (first, last) = first_and_last(game, reading);
    if let Some(sign) = text.matches(|c: char| !is_separator(c) && !c.is_ascii_digit()).next() {
        refuse!(
            "{} is not a column, in {}; write the columns played so far, each {first} to {last}, or `{START}`",
            quote(sign),
            quote(&text)
        );
    } else if !is_evenly_spaced(&text) {
        refuse!("{UNEVEN}");
    }
    for number in text.chars().filter_map(|sign| sign.to_digit(10)) {
        let column = open_column(game, position, number as usize, reading)
            .map_err(|error| error.at(format!("move {}", moves.len() + 1)))?;
        position = game.after(position, column);
        moves.push(column);
    }
    Ok((position, moves))
}

pub(super) fn read_move(
    game: &Connect4,
    position: Position,
    text: &str,
    reading: Reading,
) -> Result<u8> {
    match text.trim_matches(|c| is_separator(c) || c == '.').parse() {
        Ok(number) if !text.contains('+') => open_column(game, position, number, reading),
        _ if reading.columns_from_zero => refuse!("{} is not a column's number", quote(text)),
        _ => refuse!("{} is not a move; {}", quote(text), game.move_help()),
    }
}

fn first_and_last(game: &Connect4, reading: Reading) -> (usize, usize) {
    let first = usize::from(!reading.columns_from_zero);
    (first, first + game.shape.width - 1)
}

/// The move into the column that people call `number`, if it is legal.
fn open_column(game: &Connect4, position: Position, number: usize, reading: Reading) -> Result<u8> {
    let (first, last) = first_and_last(game, reading);
    match game.outcome(position) {
        Some(Outcome::Won(side)) => {
            refuse!("the game is over, as {} has four in a row; stop there", game.side_name(side))
        }
        Some(Outcome::Drawn) => refuse!("the game is over, as the board is full; stop there"),
        None if number < first => refuse!(
            "there is no column 0; columns count from 1 to {last}, unless a command has `--columns-from 0`"
        ),
        None if number > last => {
            refuse!("column {number} is off the board; columns are {first} to {last}")
        }
        None if game.shape.stack(game.playable_cells(position), number - first) == 0 => {
            refuse!("column {number} is full; choose another")
        }
        None => Ok((number - first) as u8),
    }
}

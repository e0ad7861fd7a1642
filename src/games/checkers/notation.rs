//! Moves as text: written with the whole path, read the ways that people type them.

use super::board::bit;
use super::moves::Move;
use super::position::{Checkers, Position};
use super::typing::plain_text;
use crate::error::{Error, Result, quote, refuse};
use crate::game::{legal_moves, sort_moves};
use crate::games::presentation::Presentation;

pub(super) fn write_move(played: Move) -> String {
    let squares: Vec<_> = played.squares().iter().map(usize::to_string).collect();
    squares.join(if played.captured == 0 { "-" } else { "x" })
}

pub(super) fn read_move(position: Position, text: &str) -> Result<Move> {
    let legal = legal_moves(&Checkers, position);
    if legal.is_empty() {
        let loser = Checkers.side_name(position.turn);
        refuse!("{} cannot be played: {loser} has no move, and the game is over", quote(text));
    }
    let typed = read_squares(text)?;
    let ends = (bit(typed[0]), bit(typed[typed.len() - 1]));
    let mut fitting = legal.clone();
    fitting.retain(|m| (m.from(), m.to()) == ends && passes_through(*m, &typed));
    match fitting[..] {
        [] => Err(why_illegal(position, legal, &typed, text)),
        [only] => Ok(only),
        _ => fitting.iter().copied().find(|m| m.squares() == typed).ok_or_else(|| {
            let (text, paths) = (quote(text), choice(&fitting));
            Error::new(format!("{text} is ambiguous; write the whole path, {paths}"))
        }),
    }
}

/// The two or more squares of a move. What stands between them proves nothing.
pub(super) fn read_squares(text: &str) -> Result<Vec<usize>> {
    let plain = plain_text(text).replace("to", " ");
    let bare = without_move_number(plain.trim()).trim_end_matches(['!', '?', '.', '*']);
    let is_gap = |c: char| c.is_whitespace() || "-x:,;/>→'\"`()[]".contains(c);
    let parts: Vec<_> = bare.split(is_gap).filter(|part| !part.is_empty()).collect();
    let are_squares = parts.len() > 1 && parts.iter().all(|part| is_number(part));
    if !are_squares && !parts.first().is_some_and(|part| is_lettered(part)) {
        refuse!("{} is not a move; {}", quote(text), Checkers.move_help());
    }
    parts.into_iter().map(read_square).collect()
}

pub(super) fn read_square(text: &str) -> Result<usize> {
    match text.parse() {
        Ok(square @ 1..=32) => Ok(square),
        Ok(square @ 33..=50) => refuse!(
            "square {square} belongs to International draughts (10 by 10); \
             checkers has squares 1 to 32"
        ),
        _ if is_lettered(text) => refuse!(
            "{} has lettered squares, as in Russian or Brazilian draughts; \
             checkers numbers them 1 to 32",
            quote(text)
        ),
        _ => refuse!("{} is not a square; checkers has squares 1 to 32", quote(text)),
    }
}

fn is_number(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_digit())
}

/// Whether the text begins with a square named as in chess.
pub(super) fn is_lettered(text: &str) -> bool {
    matches!(text.as_bytes(), [b'a'..=b'h', b'1'..=b'8', ..])
}

fn without_move_number(text: &str) -> &str {
    match text.split_once('.') {
        Some((number, rest)) if is_number(number) && rest.contains(['-', 'x']) => {
            rest.trim_start_matches(['.', ' '])
        }
        _ => text,
    }
}

/// Whether a move stands on these squares in this order, perhaps with others between.
fn passes_through(played: Move, squares: &[usize]) -> bool {
    let mut path = played.squares().into_iter();
    squares.iter().all(|&square| path.any(|visited| visited == square))
}

fn why_illegal(position: Position, legal: Vec<Move>, typed: &[usize], text: &str) -> Error {
    let (from, mover) = (typed[0], Checkers.side_name(position.turn));
    let of_piece: Vec<_> = legal.iter().copied().filter(|m| m.from() == bit(from)).collect();
    let begun: Vec<_> = of_piece.iter().copied().filter(|&m| passes_through(m, typed)).collect();
    let (cause, offered) = match position.owner(from) {
        None => (format!("square {from} is empty"), legal),
        Some(owner) if owner != position.turn => {
            (format!("it is {mover}'s turn, and the piece on {from} is not {mover}'s"), legal)
        }
        _ if !begun.is_empty() => ("the piece must go on jumping".into(), begun),
        _ if position.jumpers() != 0 => (format!("{mover} must capture"), legal),
        _ if of_piece.is_empty() => (format!("the piece on {from} is blocked"), legal),
        _ => (format!("the piece on {from} cannot go there"), of_piece),
    };
    Error::new(format!("{} is illegal: {cause}; play {}", quote(text), choice(&offered)))
}

/// `9-13, 9-14 or 10-14`.
fn choice(moves: &[Move]) -> String {
    let mut moves = moves.to_vec();
    sort_moves(&mut moves, |a, b| a.squares() < b.squares());
    let written: Vec<_> = moves.into_iter().map(write_move).collect();
    match written.split_last() {
        Some((last, others @ [_, ..])) => format!("{} or {last}", others.join(", ")),
        _ => written.concat(),
    }
}

//! From a board's numbers back to a board.

use std::cmp::Reverse;
use std::collections::HashSet;

use afterstate::{Arena, Board, Error, Side};

pub const EMPTY: u8 = 2;
/// More than the standard Connect Four has sets of column heights.
const MOST_DEAD_ENDS: usize = 1_000_000;

#[derive(Clone, Copy, PartialEq)]
pub enum Family {
    Marks,
    Discs,
    Checkers,
}

#[derive(Clone, Copy)]
pub struct Grid {
    pub family: Family,
    pub rows: usize,
    pub columns: usize,
}

/// The side of the piece that has this number: 0 for the first, 1 for the second.
pub fn side_of(number: u8) -> usize {
    usize::from(1 - number % 3)
}

pub fn is_king(number: u8) -> bool {
    number > EMPTY
}

impl Grid {
    pub fn of(arena: &Arena) -> Self {
        let numbers = arena.start().numbers();
        let family = match arena.game().as_str() {
            "checkers" => Family::Checkers,
            game if game.starts_with("connect4") => Family::Discs,
            _ => Family::Marks,
        };
        Self { family, rows: numbers.len(), columns: numbers[0].len() }
    }

    pub fn cells(&self) -> usize {
        self.rows * self.columns
    }

    /// The caller has checked how many `cells` there are, and that each is a number of this game.
    pub fn board(&self, arena: &Arena, cells: &[u8], turn: Option<u8>) -> Result<Board, Error> {
        let board = match self.family {
            Family::Marks => {
                let marks = String::from_iter(cells.iter().map(|&n| ['O', 'X', '.'][n as usize]));
                arena.board(&(marks + turn.map_or("", |turn| [" x", " o"][usize::from(turn)])))
            }
            Family::Discs => self.stack(arena, cells),
            Family::Checkers => fen(cells, turn).and_then(|fen| arena.board(&fen)),
        };
        let board = board.and_then(|board| match turn {
            Some(turn) if turn != board.turn() as u8 => {
                Err(Error::new(format!("side {} is to move here, not side {turn}", 1 - turn)))
            }
            _ => Ok(board),
        });
        board.map_err(|error| Error::new(format!("{cells:?}: {error}")))
    }

    /// A position of Connect Four is written as its moves, so this finds an order for the discs.
    fn stack(&self, arena: &Arena, cells: &[u8]) -> Result<Board, Error> {
        let mut columns = Vec::new();
        for column in 0..self.columns {
            let downwards = cells.iter().skip(column).step_by(self.columns).copied();
            let discs: Vec<_> = downwards.skip_while(|&number| number == EMPTY).collect();
            if discs.contains(&EMPTY) {
                let message = format!("column {} has a gap; put the top row first", column + 1);
                return Err(Error::new(message));
            }
            columns.push(discs);
        }
        let [noughts, crosses] = [0, 1].map(|mark| cells.iter().filter(|&&n| n == mark).count());
        let mut board = arena.start();
        let take_turns = crosses == noughts || crosses == noughts + 1;
        match take_turns && drop_all(&mut board, &mut columns, &mut HashSet::new()) {
            true => Ok(board),
            false => Err(Error::new("no game that X begins was found to lead to these discs")),
        }
    }
}

/// Plays the discs that are left in each column, whose lowest is its last, if some order allows it.
fn drop_all(board: &mut Board, columns: &mut [Vec<u8>], dead_ends: &mut HashSet<u64>) -> bool {
    let heights = columns.iter().fold(0, |key, discs| key << 7 | discs.len() as u64);
    if heights == 0 || dead_ends.contains(&heights) || dead_ends.len() >= MOST_DEAD_ENDS {
        return heights == 0;
    }
    let disc = u8::from(board.turn() == Side::First);
    let mut choices: Vec<_> =
        (0..columns.len()).filter(|&column| columns[column].last() == Some(&disc)).collect();
    choices.sort_by_key(|&column| Reverse(columns[column].len()));
    for column in choices {
        if board.play(&(column + 1).to_string()).is_ok() {
            columns[column].pop();
            if drop_all(board, columns, dead_ends) {
                return true;
            }
            columns[column].push(disc);
            board.undo();
        }
    }
    dead_ends.insert(heights);
    false
}

fn fen(cells: &[u8], turn: Option<u8>) -> Result<String, Error> {
    let turn = turn.ok_or_else(|| Error::new("the numbers do not say who moves; give `turn`"))?;
    let mut pieces = [Vec::new(), Vec::new()];
    for (cell, &number) in cells.iter().enumerate().filter(|(_, number)| **number != EMPTY) {
        let (row, column) = (cell / 8, cell % 8);
        if (row + column) % 2 == 0 {
            return Err(Error::new(format!("row {row}, column {column} is a light square")));
        }
        let crown = if is_king(number) { "K" } else { "" };
        pieces[side_of(number)].push(format!("{crown}{}", cell / 2 + 1));
    }
    let [black, white] = pieces.map(|squares| squares.join(","));
    Ok(format!("{}:W{white}:B{black}", ["B", "W"][usize::from(turn)]))
}

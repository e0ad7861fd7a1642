//! A board as plain data, for the terminal, pictures and the web page to draw.

use serde::{Deserialize, Serialize};

use crate::error::{Result, refuse};
use crate::game::Side;

const EMPTY: u8 = 2;

/// An empty board.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Grid {
    pub style: Style,
    pub columns: usize,
    pub rows: usize,
}

impl Grid {
    pub(crate) fn cells(self) -> usize {
        self.columns * self.rows
    }
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub(crate) struct Picture {
    pub style: Style,
    pub columns: usize,
    pub rows: usize,
    /// Row by row from the top left.
    pub cells: Vec<Cell>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Style {
    /// Noughts and crosses on a grid, named by row and column.
    Marks,
    /// Discs dropped into numbered columns.
    Discs,
    /// Men and kings on numbered dark squares.
    Checkers,
    /// A user's grid of noughts, crosses and any other labels.
    Labels,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub(crate) struct Cell {
    /// What moves call this cell; `None` for a square that is out of play.
    pub name: Option<String>,
    pub piece: Option<Piece>,
    /// What a user's grid shows here, unless that is a piece or nothing.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub label: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Piece {
    /// 0 for the first side, 1 for the second.
    pub side: u8,
    pub king: bool,
}

impl Piece {
    #[inline]
    pub(super) fn man(side: Side) -> Self {
        Self { side: side as u8, king: false }
    }

    /// 2 is empty, 1 the first side and 0 the second; their kings are 4 and 3.
    #[inline]
    pub(super) fn number(piece: Option<Self>) -> u8 {
        piece.map_or(EMPTY, |Self { side, king }| 1 - side + 3 * u8::from(king))
    }

    /// The cells that hold a piece, each with its piece.
    pub(super) fn placed(pieces: &[Option<Self>]) -> impl Iterator<Item = (usize, Self)> {
        pieces.iter().enumerate().filter_map(|(cell, piece)| Some((cell, (*piece)?)))
    }

    pub(crate) fn from_number(number: u8) -> Result<Option<Self>> {
        match number {
            EMPTY => Ok(None),
            ..=4 => Ok(Some(Self { side: 1 - number % 3, king: number > EMPTY })),
            _ => refuse!("a cell's number is 0 to 4, not {number}"),
        }
    }
}

impl Picture {
    /// The cells of a side's longest straight line of pieces.
    pub(crate) fn longest_line(&self, side: u8) -> Vec<usize> {
        let line = |first: usize, (right, down): (isize, usize)| {
            let cell = |step: usize| {
                let column = (first % self.columns).checked_add_signed(right * step as isize)?;
                let cell = (first / self.columns + down * step) * self.columns + column;
                (column < self.columns && self.cells.get(cell)?.piece?.side == side).then_some(cell)
            };
            Vec::from_iter((0..).map_while(cell))
        };
        let lines = (0..self.cells.len())
            .flat_map(|first| [(1, 0), (0, 1), (1, 1), (-1, 1)].map(|way| line(first, way)));
        lines.max_by_key(Vec::len).unwrap_or_default()
    }

    /// The board for a terminal. `marked` cells stand in brackets, and `notes` fill empty cells.
    pub(crate) fn draw(&self, marked: &[usize], notes: &[(usize, String)]) -> String {
        let sign = |(index, Cell { name, piece, label }): (usize, &Cell)| {
            let note = notes.iter().find(|(cell, _)| *cell == index).map(|(_, note)| note.clone());
            match (self.style, name, piece) {
                (_, None, _) => String::new(),
                (Style::Checkers, _, Some(Piece { side, king })) => {
                    [["b", "B"], ["w", "W"]][usize::from(*side)][usize::from(*king)].into()
                }
                (_, _, Some(piece)) => ["X", "O"][usize::from(piece.side)].into(),
                (_, _, None) => note.or(label.clone()).unwrap_or(".".into()),
            }
        };
        let signs = Vec::from_iter(self.cells.iter().enumerate().map(sign));
        let widest_number = (self.columns.max(self.rows) - 1).to_string().len();
        let width = signs.iter().map(|sign| sign.chars().count()).fold(widest_number, usize::max);
        let heading = |first: usize| {
            String::from_iter((first..first + self.columns).map(|n| format!(" {n:^width$} ")))
        };
        let cell = |index: usize| match marked.contains(&index) {
            true => format!("[{:^width$}]", signs[index]),
            false => format!(" {:^width$} ", signs[index]),
        };

        let mut lines = Vec::new();
        for row in 0..self.rows {
            let cells: String = (row * self.columns..).take(self.columns).map(cell).collect();
            lines.push(match self.style {
                Style::Marks => format!("{row:>2} {cells}"),
                Style::Discs | Style::Labels => format!("|{cells}|"),
                Style::Checkers => format!("|{cells}|   {}", self.names_in(row)),
            });
        }
        match self.style {
            Style::Marks => lines.insert(0, format!("   {}", heading(0))),
            Style::Discs => lines.push(format!(" {}", heading(1))),
            Style::Checkers | Style::Labels => {}
        }
        lines.iter().map(|line| line.trim_end()).collect::<Vec<_>>().join("\n")
    }

    /// A row of the key to the squares' numbers.
    fn names_in(&self, row: usize) -> String {
        let cells = &self.cells[row * self.columns..][..self.columns];
        cells.iter().map(|cell| format!("{:>3}", cell.name.as_deref().unwrap_or(""))).collect()
    }
}

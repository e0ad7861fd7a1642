//! A board as plain data, for the terminal, pictures and the web page to draw.

use serde::Serialize;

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
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub(crate) struct Cell {
    /// What moves call this cell; `None` for a square that is out of play.
    pub name: Option<String>,
    pub piece: Option<Piece>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub(crate) struct Piece {
    /// 0 for the first side, 1 for the second.
    pub side: u8,
    pub king: bool,
}

//! A game in progress, with moves and positions as text.

use std::any::Any;
use std::fmt;
use std::sync::Arc;

use super::typed_board::{AnyBoard, Typed};
use super::{Arena, Rules};
use crate::error::{Error, Result, refuse};
use crate::game::{Game, History, Outcome, Side};
use crate::games::{Grid, Picture, Piece};

/// A game in progress. It referees every move, and displays as a drawn board.
///
/// ```
/// use afterstate::{Arena, Outcome, Side};
///
/// let mut board = Arena::new("tictactoe")?.board("XX./OO./XO. x")?;
/// assert_eq!(board.turn(), Side::First);
/// assert_eq!(board.moves(), ["0,2", "1,2", "2,2"]);
///
/// let (played, afterstate) = &board.afterstates()[0];
/// assert_eq!(afterstate.numbers(), [1, 1, 1, 0, 0, 2, 1, 0, 2]);
///
/// board.play(played)?;
/// assert_eq!(board.outcome(), Some(Outcome::Won(Side::First)));
/// assert_eq!(board.played(), ["0,2"]);
/// println!("{board}");
///
/// assert!(board.undo());
/// assert_eq!(board.position(), "XX./OO./XO. x");
/// # Ok::<(), afterstate::Error>(())
/// ```
pub struct Board(Box<dyn AnyBoard>);

impl Arena {
    /// The opening position.
    pub fn start(&self) -> Board {
        self.table.start()
    }

    /// A position in the game's notation, or `start`.
    pub fn board(&self, position: &str) -> Result<Board, Error> {
        self.table.board(position)
    }

    pub(crate) fn grid(&self) -> Option<Grid> {
        self.table.grid()
    }

    /// The board with one of `pieces` on each cell. Without a `turn`, the pieces must tell it.
    pub(crate) fn arrange(&self, pieces: &[Option<Piece>], turn: Option<Side>) -> Result<Board> {
        if let Some(cells) = self.grid().map(Grid::cells).filter(|&cells| cells != pieces.len()) {
            refuse!("the board has {cells} cells, not {}", pieces.len());
        }
        if pieces.iter().flatten().any(|piece| piece.side > 1) {
            refuse!("a piece's side is 0 or 1");
        }
        let board = self.table.arrange(pieces, turn)?;
        if let Some(turn) = turn.filter(|&turn| turn != board.turn()) {
            refuse!("side {} is to move here, not side {}", !turn as u8, turn as u8);
        }
        Ok(board)
    }
}

impl Board {
    /// The position in the game's notation.
    pub fn position(&self) -> String {
        self.0.position()
    }

    /// The side to move.
    pub fn turn(&self) -> Side {
        self.0.turn()
    }

    /// How the game ended, draws by history included; `None` while it is open.
    pub fn outcome(&self) -> Option<Outcome> {
        self.0.outcome()
    }

    /// The legal moves, in move order. A finished game has none.
    pub fn moves(&self) -> Vec<String> {
        self.0.moves()
    }

    /// The legal-move generator: each legal move with the board that results.
    pub fn afterstates(&self) -> Vec<(String, Board)> {
        self.moves().into_iter().zip(self.0.afterstates()).collect()
    }

    /// Plays a move as people type it, or says why it cannot be played.
    pub fn play(&mut self, text: &str) -> Result<(), Error> {
        self.0.play(text)
    }

    /// Takes back the last move, and says whether there was one.
    pub fn undo(&mut self) -> bool {
        self.0.undo()
    }

    /// The moves that have been played on this board.
    pub fn played(&self) -> Vec<String> {
        self.0.played()
    }

    /// The cells, row by row from the top left: 2 is empty, 1 the first side and 0 the second. In
    /// checkers their kings are 4 and 3. A game of your own has no cells.
    pub fn numbers(&self) -> Vec<u8> {
        self.0.numbers()
    }

    /// Plays the legal move with this place in move order.
    pub(crate) fn play_nth(&mut self, index: usize) {
        self.0.play_nth(index);
    }

    pub(crate) fn status(&self) -> &'static str {
        match self.outcome() {
            None => "open",
            Some(Outcome::Won(_)) => "won",
            Some(Outcome::Drawn) => "drawn",
        }
    }

    /// "X to move", "X has won" or "drawn".
    pub(crate) fn caption(&self) -> String {
        match self.outcome() {
            None => format!("{} to move", self.side_name(self.turn())),
            Some(Outcome::Won(side)) => format!("{} has won", self.side_name(side)),
            Some(Outcome::Drawn) => "drawn".into(),
        }
    }

    pub(crate) fn side_name(&self, side: Side) -> &'static str {
        self.0.side_name(side)
    }

    pub(crate) fn move_help(&self) -> &'static str {
        self.0.move_help()
    }

    pub(crate) fn picture(&self) -> Option<Picture> {
        self.0.picture()
    }

    /// For each legal move, the cells of the picture that it touches; it lands on the last.
    pub(crate) fn paths(&self) -> Vec<Vec<usize>> {
        self.0.paths()
    }

    /// The cells that the last move touched.
    pub(crate) fn last_path(&self) -> Vec<usize> {
        self.0.last_path()
    }

    pub(super) fn new<G: Game>(rules: &Arc<Rules<G>>, history: History<G>) -> Self {
        Self(Box::new(Typed { rules: rules.clone(), history }))
    }

    /// The game behind the board, if it is one of these rules.
    pub(super) fn history<G: Game>(&self, rules: &Rules<G>) -> Result<&History<G>> {
        match (&*self.0 as &dyn Any).downcast_ref::<Typed<G>>() {
            Some(typed)
                if std::ptr::eq(&*typed.rules, rules)
                    || typed.rules.game.name() == rules.game.name() =>
            {
                Ok(&typed.history)
            }
            _ => refuse!(
                "this board is of another game, {}; give one of {}",
                self.0.game(),
                rules.game.name()
            ),
        }
    }
}

impl Clone for Board {
    fn clone(&self) -> Self {
        self.0.duplicate()
    }
}

impl fmt::Display for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(
            &self
                .picture()
                .map_or_else(|| self.position(), |picture| picture.draw(&self.last_path(), &[])),
        )
    }
}

impl fmt::Debug for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Board").field(&self.position()).finish()
    }
}

pub(super) trait Boards {
    fn name(&self) -> String;
    fn start(&self) -> Board;
    fn board(&self, position: &str) -> Result<Board>;
    fn grid(&self) -> Option<Grid>;
    fn arrange(&self, pieces: &[Option<Piece>], turn: Option<Side>) -> Result<Board>;
}

impl<G: Game> Boards for Arc<Rules<G>> {
    fn name(&self) -> String {
        self.game.name()
    }

    fn start(&self) -> Board {
        Board::new(self, History::new(self.game.start()))
    }

    fn board(&self, position: &str) -> Result<Board> {
        Ok(Board::new(self, self.read(position)?))
    }

    fn grid(&self) -> Option<Grid> {
        self.look.grid()
    }

    fn arrange(&self, pieces: &[Option<Piece>], turn: Option<Side>) -> Result<Board> {
        Ok(Board::new(self, self.look.arrange(pieces, turn)?))
    }
}

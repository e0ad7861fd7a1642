//! A game in progress, with moves and positions as text.

use std::fmt;
use std::sync::Arc;

use super::any_game::{AnyGame, AnyHistory};
use super::handle::Arena;
use crate::error::{Error, Result, refuse};
use crate::game::{Game, History, Outcome, Side};
use crate::games::{Picture, Piece};
use crate::notation::game_over;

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
pub struct Board {
    pub(super) any: Arc<dyn AnyGame>,
    pub(super) history: AnyHistory,
}

impl Arena {
    /// The opening position.
    pub fn start(&self) -> Board {
        self.board("start").expect("every game reads `start`")
    }

    /// A position in the game's notation, the moves that lead to it, or `start`.
    pub fn board(&self, position: &str) -> Result<Board, Error> {
        self.replay(position, &[])
    }

    /// A position that a user gave, read under the options of [`Arena::reading`].
    pub(crate) fn typed_board(&self, text: &str) -> Result<Board> {
        Ok(Board { any: self.any.clone(), history: self.typed.read(text)? })
    }

    /// Plays a move that a user gave, in an open game, under the same options.
    pub(crate) fn play_typed(&self, board: &mut Board, text: &str) -> Result<()> {
        self.history(board)?;
        self.typed.play(&mut board.history, text)
    }

    /// Plays recorded moves. Unlike [`Board::play`], it goes on past a draw by history, as records do.
    pub(crate) fn replay(&self, start: &str, moves: &[String]) -> Result<Board> {
        Ok(Board { any: self.any.clone(), history: self.any.read(start, moves)? })
    }

    /// The board with one of `pieces` on each cell. Without a `turn`, the pieces must tell it.
    pub(crate) fn arrange(&self, pieces: &[Option<Piece>], turn: Option<Side>) -> Result<Board> {
        Ok(Board { any: self.any.clone(), history: self.any.arrange(pieces, turn)? })
    }

    /// The game behind a board, if it is this arena's.
    pub(super) fn history<'a>(&self, board: &'a Board) -> Result<&'a AnyHistory> {
        self.soundness.clone()?;
        if !self.plays(&board.any) {
            refuse!(
                "this board is of another game, {}; give one of {}",
                board.any.name(),
                self.game()
            );
        }
        Ok(&board.history)
    }
}

impl Board {
    /// The position in the game's notation.
    pub fn position(&self) -> String {
        self.any.write(&self.history)
    }

    /// The side to move.
    pub fn turn(&self) -> Side {
        self.any.turn(&self.history)
    }

    /// How the game ended, draws by history included; `None` while it is open.
    pub fn outcome(&self) -> Option<Outcome> {
        self.any.outcome(&self.history)
    }

    /// The legal moves, in move order. A finished game has none.
    pub fn moves(&self) -> Vec<String> {
        self.any.moves(&self.history)
    }

    /// The legal-move generator: each legal move with the board that results.
    pub fn afterstates(&self) -> Vec<(String, Board)> {
        let after = |(index, played)| {
            let mut board = self.clone();
            board.play_nth(index);
            (played, board)
        };
        self.moves().into_iter().enumerate().map(after).collect()
    }

    /// Plays a move as people type it, or says why it cannot be played.
    pub fn play(&mut self, text: &str) -> Result<(), Error> {
        if self.outcome().is_some() {
            return Err(game_over());
        }
        self.any.play(&mut self.history, text)
    }

    /// Takes back the last move, and says whether there was one.
    pub fn undo(&mut self) -> bool {
        self.any.undo(&mut self.history)
    }

    /// The moves that have been played on this board.
    pub fn played(&self) -> Vec<String> {
        self.any.played(&self.history)
    }

    /// The cells, row by row from the top left: 2 is empty, 1 the first side and 0 the second. In
    /// checkers their kings are 4 and 3. A game of your own has no cells.
    pub fn numbers(&self) -> Vec<u8> {
        self.any.numbers(&self.history)
    }

    /// A 0 or a 1 for each of the game's own inputs.
    pub(crate) fn features(&self) -> Vec<u8> {
        self.any.features(&self.history)
    }

    /// The game's own position, if it is of this type.
    pub(crate) fn position_in<G: Game>(&self) -> Option<G::Position> {
        self.history.downcast_ref().map(History::<G>::position)
    }

    /// The same as a board of the game's own position.
    pub(crate) fn at<G: Game>(&self, position: G::Position) -> Self {
        Self { any: self.any.clone(), history: Box::new(History::<G>::new(position)) }
    }

    /// Plays the legal move with this place in move order.
    pub(crate) fn play_nth(&mut self, index: usize) {
        self.any.play_nth(&mut self.history, index);
    }

    pub(crate) fn status(&self) -> &'static str {
        match self.outcome() {
            None => "open",
            Some(Outcome::Won(_)) => "won",
            Some(Outcome::Drawn) => "drawn",
        }
    }

    /// The rule that forces a `capture`, or has drawn the game by `repetition` or for `no_progress`.
    pub(crate) fn rule_at_work(&self) -> Option<&'static str> {
        self.any.rule_at_work(&self.history)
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
        self.any.side_name(side)
    }

    pub(crate) fn move_help(&self) -> &'static str {
        self.any.move_help()
    }

    pub(crate) fn picture(&self) -> Option<Picture> {
        self.any.picture(&self.history)
    }

    /// For each legal move, the cells of the picture that it touches; it lands on the last.
    pub(crate) fn paths(&self) -> Vec<Vec<usize>> {
        self.any.paths(&self.history)
    }

    /// The cells that the last move touched.
    pub(crate) fn last_path(&self) -> Vec<usize> {
        self.any.last_path(&self.history)
    }
}

impl Clone for Board {
    fn clone(&self) -> Self {
        Self { any: self.any.clone(), history: self.any.duplicate(&self.history) }
    }
}

impl fmt::Display for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.any.draw(&self.history))
    }
}

impl fmt::Debug for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Board").field(&self.position()).finish()
    }
}

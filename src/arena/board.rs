//! A game in progress, with moves and positions as text.

use std::any::Any;
use std::fmt;
use std::sync::Arc;

use super::rules::game_over;
use super::{Arena, Rules};
use crate::error::{Error, Result, refuse};
use crate::game::{Game, History, Outcome, Side, legal_moves};
use crate::games::Picture;

/// A game in progress. It referees every move, and displays as a drawn board.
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

    /// The cells, as rows from the top: 2 is empty, 1 the first side and 0 the second. In checkers
    /// their kings are 4 and 3. A game of your own has no rows.
    pub fn numbers(&self) -> Vec<Vec<u8>> {
        let Some(picture) = self.picture() else { return Vec::new() };
        let numbers: Vec<_> = picture
            .cells
            .iter()
            .map(|cell| cell.piece.map_or(2, |p| 1 - p.side + 3 * u8::from(p.king)))
            .collect();
        numbers.chunks(picture.columns).map(<[u8]>::to_vec).collect()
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
            _ => refuse!("this board is of another game than {}", rules.game.name()),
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
}

trait AnyBoard: Any + Send + Sync {
    fn duplicate(&self) -> Board;
    fn position(&self) -> String;
    fn turn(&self) -> Side;
    fn outcome(&self) -> Option<Outcome>;
    fn moves(&self) -> Vec<String>;
    fn afterstates(&self) -> Vec<Board>;
    fn play(&mut self, text: &str) -> Result<()>;
    fn undo(&mut self) -> bool;
    fn played(&self) -> Vec<String>;
    fn side_name(&self, side: Side) -> &'static str;
    fn move_help(&self) -> &'static str;
    fn picture(&self) -> Option<Picture>;
    fn paths(&self) -> Vec<Vec<usize>>;
    fn last_path(&self) -> Vec<usize>;
}

struct Typed<G: Game> {
    rules: Arc<Rules<G>>,
    history: History<G>,
}

impl<G: Game> Typed<G> {
    fn for_each_move<T>(&self, each: impl Fn(G::Position, G::Move) -> T) -> Vec<T> {
        let position = self.history.position();
        let legal = if self.outcome().is_none() {
            legal_moves(&*self.rules.game, position)
        } else {
            Vec::new()
        };
        legal.into_iter().map(|played| each(position, played)).collect()
    }
}

impl<G: Game> AnyBoard for Typed<G> {
    fn duplicate(&self) -> Board {
        Board::new(&self.rules, self.history.clone())
    }

    fn position(&self) -> String {
        self.rules.write(&self.history)
    }

    fn turn(&self) -> Side {
        self.rules.game.turn(self.history.position())
    }

    fn outcome(&self) -> Option<Outcome> {
        self.history.outcome(&self.rules.game)
    }

    fn moves(&self) -> Vec<String> {
        self.for_each_move(|position, played| self.rules.game.write_move(position, played))
    }

    fn afterstates(&self) -> Vec<Board> {
        self.for_each_move(|_, played| {
            let mut history = self.history.clone();
            history.play(&self.rules.game, played);
            Board::new(&self.rules, history)
        })
    }

    fn play(&mut self, text: &str) -> Result<()> {
        if self.outcome().is_some() {
            return Err(game_over());
        }
        self.rules.play(&mut self.history, text)
    }

    fn undo(&mut self) -> bool {
        let had_move = !self.history.moves().is_empty();
        self.history.undo();
        had_move
    }

    fn played(&self) -> Vec<String> {
        self.rules.write_moves(&self.history)
    }

    fn side_name(&self, side: Side) -> &'static str {
        self.rules.look.side_name(side)
    }

    fn move_help(&self) -> &'static str {
        self.rules.look.move_help()
    }

    fn picture(&self) -> Option<Picture> {
        self.rules.look.picture(self.history.position())
    }

    fn paths(&self) -> Vec<Vec<usize>> {
        self.for_each_move(|position, played| self.rules.look.path(position, played))
    }

    fn last_path(&self) -> Vec<usize> {
        let Some((&last, earlier)) = self.history.moves().split_last() else { return Vec::new() };
        self.rules.look.path(self.history.position_at(earlier.len()), last)
    }
}

//! What is behind a [`Board`]: a game's history and its rules, with their type hidden.

use std::any::Any;
use std::sync::Arc;

use super::rules::game_over;
use super::{Board, Rules};
use crate::error::Result;
use crate::game::{Game, History, Outcome, Side};
use crate::games::Picture;

/// Room for this many moves spares most lists from growing.
const USUAL_MOVES: usize = 12;

pub(super) trait AnyBoard: Any + Send + Sync {
    fn duplicate(&self) -> Board;
    fn game(&self) -> String;
    fn position(&self) -> String;
    fn turn(&self) -> Side;
    fn outcome(&self) -> Option<Outcome>;
    fn moves(&self) -> Vec<String>;
    fn afterstates(&self) -> Vec<Board>;
    fn play(&mut self, text: &str) -> Result<()>;
    fn play_nth(&mut self, index: usize);
    fn undo(&mut self) -> bool;
    fn played(&self) -> Vec<String>;
    fn side_name(&self, side: Side) -> &'static str;
    fn move_help(&self) -> &'static str;
    fn picture(&self) -> Option<Picture>;
    fn numbers(&self) -> Vec<u8>;
    fn paths(&self) -> Vec<Vec<usize>>;
    fn last_path(&self) -> Vec<usize>;
}

pub(super) struct Typed<G: Game> {
    pub rules: Arc<Rules<G>>,
    pub history: History<G>,
}

impl<G: Game> Typed<G> {
    fn for_each_move<T>(&self, each: impl Fn(G::Position, G::Move) -> T) -> Vec<T> {
        let (position, mut results) = (self.history.position(), Vec::with_capacity(USUAL_MOVES));
        if self.outcome().is_none() {
            self.rules.game.moves(position, |played| results.push(each(position, played)));
        }
        results
    }
}

impl<G: Game> AnyBoard for Typed<G> {
    fn duplicate(&self) -> Board {
        Board::new(&self.rules, self.history.clone())
    }

    fn game(&self) -> String {
        self.rules.game.name()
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

    fn play_nth(&mut self, index: usize) {
        let played = self.for_each_move(|_, played| played)[index];
        self.history.play(&self.rules.game, played);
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

    fn numbers(&self) -> Vec<u8> {
        self.rules.look.numbers(self.history.position())
    }

    fn paths(&self) -> Vec<Vec<usize>> {
        self.for_each_move(|position, played| self.rules.look.path(position, played))
    }

    fn last_path(&self) -> Vec<usize> {
        let Some((&last, earlier)) = self.history.moves().split_last() else { return Vec::new() };
        self.rules.look.path(self.history.position_at(earlier.len()), last)
    }
}

//! The opponent of a training game.

use super::recipe::{OpponentKind, Recipe};
use crate::error::Result;
use crate::game::{Game, History, Side};
use crate::job::Job;
use crate::players::{Heuristic, Maker, Player, Turn};
use crate::random::Random;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Rival {
    Easy,
    Hard,
    /// The user's choice.
    Given,
}

/// Those who play against the program, on one thread.
pub(crate) struct Rivals<G: Game> {
    hard: Heuristic<G>,
    given: Option<Box<dyn Player<G>>>,
    /// A program's or a function's errors show the position already.
    is_outside: bool,
    offered: Vec<G::Move>,
}

impl<G: Game> Rivals<G> {
    pub(super) fn new(hard: Heuristic<G>, given: Option<&Maker<G>>, recipe: &Recipe) -> Self {
        let opponent = recipe.yours.opponent.as_ref();
        let is_outside = opponent.is_some_and(|it| matches!(it.kind, OpponentKind::Outside));
        Self { hard, given: given.map(|make| make()), is_outside, offered: Vec::new() }
    }

    #[inline(always)]
    pub(super) fn choose(&mut self, rival: Rival, turn: Turn<G>) -> Result<G::Move> {
        let position = turn.history.position();
        match rival {
            Rival::Easy => Ok(turn.game.random_move(position, turn.random.bits())),
            Rival::Hard => {
                self.offered.clear();
                (self.hard)(turn.game, position, &mut self.offered);
                Ok(turn.random.pick(&self.offered))
            }
            Rival::Given => self.ask_given(turn.game, turn.history, turn.random, turn.job),
        }
    }

    /// Comes before each game.
    #[inline]
    pub(super) fn forget(&mut self) {
        self.given.iter_mut().for_each(|player| player.forget());
    }

    #[cold]
    fn ask_given(
        &mut self,
        game: &G,
        history: &History<G>,
        random: &mut Random,
        job: &Job,
    ) -> Result<G::Move> {
        job.check_stop()?;
        let player = self.given.as_mut().expect("a run that plays has its opponent");
        let chosen = player.choose(&mut Turn { game, history, random, job: &job.part() });
        chosen.map_err(|error| match self.is_outside {
            true => error,
            false => error.at(format!("in {}", game.write_position(history.position()))),
        })
    }
}

/// Who the program plays in one game, and from which seat.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Pairing {
    /// `None` in self-play.
    pub opponent: Option<Rival>,
    pub program: Side,
}

impl Pairing {
    /// Draws the opponent, and tosses a coin for who begins.
    #[inline]
    pub(super) fn draw(recipe: &Recipe, random: &mut Random) -> Self {
        let lot = random.unit() * (recipe.easy + recipe.hard + recipe.self_play);
        let passed =
            usize::from(lot >= recipe.easy) + usize::from(lot >= recipe.easy + recipe.hard);
        let opponent = match recipe.yours.opponent {
            Some(_) => Some(Rival::Given),
            None => [Some(Rival::Easy), Some(Rival::Hard), None][passed],
        };
        let tossed = random.pick(&[Side::First, Side::Second]);
        Self { opponent, program: if recipe.is_pure_self_play() { Side::First } else { tossed } }
    }

    /// Who moves for a side; `None` if the program does.
    #[inline]
    pub(super) fn rival_for(self, side: Side) -> Option<Rival> {
        self.opponent.filter(|_| side != self.program)
    }
}

//! A game in progress, and the only referee of draws by history.

use super::outcome::Outcome;
use super::rules::{Game, LONGEST_GAME};
use crate::random::Random;

pub(crate) struct History<G: Game> {
    /// Every position so far, each with the number of reversible plies that led to it.
    positions: Vec<(G::Position, usize)>,
    moves: Vec<G::Move>,
}

impl<G: Game> History<G> {
    pub(crate) fn new(start: G::Position) -> Self {
        Self { positions: vec![(start, 0)], moves: Vec::new() }
    }

    /// Memory for [`History::continue_from`], and no game until then.
    pub(crate) fn empty() -> Self {
        Self { positions: Vec::new(), moves: Vec::new() }
    }

    /// The game of these legal moves.
    pub(crate) fn of(game: &G, start: G::Position, moves: &[G::Move]) -> Self {
        let mut history = Self::new(start);
        moves.iter().for_each(|&played| history.play(game, played));
        history
    }

    /// Begins another game in the same memory.
    pub(crate) fn restart(&mut self, start: G::Position) {
        self.positions.clear();
        self.positions.push((start, 0));
        self.moves.clear();
    }

    /// Becomes as much of another game as draws by history depend on.
    pub(crate) fn continue_from(&mut self, other: &Self) {
        let first = other.moves.len().saturating_sub(other.reversible_plies());
        self.positions.clear();
        self.positions.extend(&other.positions[first..]);
        self.moves.clear();
        self.moves.extend(&other.moves[first..]);
    }

    #[inline]
    pub(crate) fn position(&self) -> G::Position {
        self.positions[self.moves.len()].0
    }

    /// The position after the first `plies` moves.
    pub(crate) fn position_at(&self, plies: usize) -> G::Position {
        self.positions[plies].0
    }

    pub(crate) fn moves(&self) -> &[G::Move] {
        &self.moves
    }

    /// How many plies in a row have been reversible.
    #[inline]
    pub(crate) fn reversible_plies(&self) -> usize {
        self.positions[self.moves.len()].1
    }

    /// Plays a move that is known to be legal.
    #[inline(always)]
    pub(crate) fn play(&mut self, game: &G, played: G::Move) {
        let position = self.position();
        let reversible = game.is_reversible(position, played);
        let run = if reversible { self.reversible_plies() + 1 } else { 0 };
        self.positions.push((game.after(position, played), run));
        self.moves.push(played);
    }

    /// Takes back the last move, and says whether there was one.
    #[inline]
    pub(crate) fn undo(&mut self) -> bool {
        self.moves.pop().is_some() && self.positions.pop().is_some()
    }

    /// The result by the rules of the board, or else by history.
    #[inline(always)]
    pub(crate) fn outcome(&self, game: &G) -> Option<Outcome> {
        let drawn = || self.is_drawn(game, usize::MAX).then_some(Outcome::Drawn);
        game.outcome(self.position()).or_else(drawn)
    }

    /// How the game would end if both sides went on at random. Repetitions do not end it.
    #[inline(always)]
    pub(crate) fn play_out(&self, game: &G, random: &mut Random) -> Outcome {
        let (mut position, mut run) = (self.position(), self.reversible_plies());
        let longest_run = game.reversible_plies_to_draw().unwrap_or(LONGEST_GAME);
        while run < longest_run {
            if let Some(outcome) = game.outcome(position) {
                return outcome;
            }
            let played = game.random_move(position, random.bits());
            run = if game.is_reversible(position, played) { run + 1 } else { 0 };
            position = game.after(position, played);
        }
        game.outcome(position).unwrap_or(Outcome::Drawn)
    }

    /// Whether the game's rules for long reversible play have ended it. If they count occurrences
    /// of a position, `enough` of them will do.
    #[inline]
    pub(crate) fn is_drawn(&self, game: &G, enough: usize) -> bool {
        let (run, now) = (self.reversible_plies(), self.position());
        if run == 0 {
            return false;
        }
        let recent = self.positions.iter().rev().take(run + 1);
        let occurrences = || recent.filter(|(earlier, _)| *earlier == now).count();
        game.reversible_plies_to_draw().is_some_and(|most| run >= most)
            || game.occurrences_to_draw().is_some_and(|most| occurrences() >= most.min(enough))
    }
}

impl<G: Game> Clone for History<G> {
    fn clone(&self) -> Self {
        Self { positions: self.positions.clone(), moves: self.moves.clone() }
    }
}

//! The root of a search: iterative deepening, and the line that it expects.

use super::worker::{Candidate, INFINITY, Negamax, best_first};
use crate::game::{Game, allows_win, legal_moves, wins};
use crate::players::player::Budget;

/// Shallower searches swing too much for an aspiration window to pay.
const ASPIRING_DEPTH: u32 = 4;
const ASPIRATION: f32 = 0.06;

impl<G: Game> Negamax<'_, G> {
    /// Iterative deepening, from `first` plies after the root's moves. It leaves those moves on the
    /// stack with the best first.
    pub(super) fn deepen(&mut self, first: u32) {
        let unseen = |played| Candidate { played, guess: -INFINITY, place: 0 };
        self.game.moves(self.worker.line.position(), |m| self.worker.stack.push(unseen(m)));
        self.evaluate_afterstates();
        let deepest = if let Budget::Depth(depth) = self.budget { depth } else { Budget::DEEPEST };
        for depth in first..deepest {
            let guesses = self.reliance.guesses;
            let finished = self.search_root(depth).is_some();
            let is_settled =
                self.worker.stack[0].guess.abs() > 1.0 || self.reliance.guesses == guesses;
            if !finished || is_settled || depth + 1 == deepest {
                break;
            }
            best_first(&mut self.worker.stack[1..]);
        }
    }

    fn search_root(&mut self, depth: u32) -> Option<()> {
        let mut best = -INFINITY;
        for index in 0..self.worker.stack.len() {
            let candidate = self.worker.stack[index];
            let value = match index {
                0 => self.aspire(candidate, depth)?,
                _ => self.scout(candidate, index, depth, best, INFINITY)?,
            };
            self.worker.stack[index].guess = value;
            if value > best {
                (best, self.depth) = (value, depth + 1);
                self.worker.adopt(0, candidate.played);
                self.worker.stack[..=index].rotate_right(1);
            }
        }
        Some(())
    }

    /// A move's value is likely to lie near its last, and a narrow aspiration window prunes more.
    /// The window grows until the value lies inside it.
    fn aspire(
        &mut self,
        Candidate { played, mut guess, .. }: Candidate<G::Move>,
        depth: u32,
    ) -> Option<f32> {
        let mut margin = if depth >= ASPIRING_DEPTH { ASPIRATION } else { 2.0 * INFINITY };
        loop {
            let (alpha, beta) = ((guess - margin).max(-INFINITY), (guess + margin).min(INFINITY));
            guess = self.try_move(played, depth, alpha, beta)?;
            if alpha < guess && guess < beta {
                return Some(guess);
            }
            margin *= 3.0;
        }
    }

    /// The principal variation. A search takes a win in one for granted, and a loss in two, so those
    /// last moves are added here.
    pub(super) fn expected_line(&self) -> Vec<G::Move> {
        let (game, mut line) = (self.game, self.worker.plies[0].line.clone());
        let Candidate { played, guess, .. } = self.worker.stack[0];
        if line.is_empty() {
            return vec![played];
        }
        let mut end = line.iter().fold(self.worker.line.position(), |at, &m| game.after(at, m));
        while guess.abs() > 1.0 && !game.is_interpreted() {
            let legal = legal_moves(game, end);
            let is_lost = legal.iter().all(|&m| allows_win(game, end, m));
            let winning = legal.iter().find(|&&m| wins(game, end, m));
            let Some(&next) = winning.or(legal.first().filter(|_| is_lost)) else { break };
            line.push(next);
            end = game.after(end, next);
        }
        line
    }
}

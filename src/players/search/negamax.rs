//! Negamax: a position's value is the highest of its children's, each negated if the turn has passed.

use super::table::{Bound, Entry};
use super::worker::{Candidate, Negamax, Reliance};
use crate::game::{Game, Verdict, fingerprint, sees_win};

const LONGEST_LINE: usize = 250;
const PLY: f32 = 1.0 / 1024.0;
const WIN: f32 = 1.25;

impl<G: Game> Negamax<'_, G> {
    /// The value of a move for its player, with `depth` plies to search after it.
    /// Here and below, `None` means that the budget ran out.
    #[inline]
    pub(super) fn try_move(
        &mut self,
        played: G::Move,
        depth: u32,
        alpha: f32,
        beta: f32,
    ) -> Option<f32> {
        let mover = self.game.turn(self.worker.line.position());
        self.worker.line.play(self.game, played);
        let next = self.game.turn(self.worker.line.position());
        let (alpha, beta) = if next == mover { (alpha, beta) } else { (-beta, -alpha) };
        let value = self.visit(depth, alpha, beta);
        self.worker.line.undo();
        // Adding turns a draw of −0 into 0.
        Some(mover.worth(value?, next) + 0.0)
    }

    /// Principal variation search: a null window shows cheaply that a later move is no better than
    /// `alpha`, and only a move that proves better is searched again in full.
    pub(super) fn scout(
        &mut self,
        candidate: Candidate<G::Move>,
        index: usize,
        depth: u32,
        alpha: f32,
        beta: f32,
    ) -> Option<f32> {
        if depth > 0 {
            let reduced =
                depth.saturating_sub(self.reduction(candidate, index, depth, alpha, beta));
            let value = self.try_move(candidate.played, reduced, alpha, alpha.next_up())?;
            if value <= alpha || value >= beta && reduced == depth {
                return Some(value);
            }
        }
        self.try_move(candidate.played, depth, alpha, beta)
    }

    /// Whether a capture or a threat is pending, so that the evaluator's word would mean little.
    #[inline]
    pub(super) fn is_forced(&self, position: G::Position) -> bool {
        self.game.must_capture(position) || self.looks_ahead && self.game.is_threatened(position)
    }

    fn visit(&mut self, depth: u32, alpha: f32, beta: f32) -> Option<f32> {
        if !self.may_visit() {
            return None;
        }
        self.nodes += 1;
        let (game, position) = (self.game, self.worker.line.position());
        let ply = self.worker.line.moves().len() - self.root_plies;
        self.worker.plies[ply].line.clear();
        if let Some(outcome) = game.outcome(position) {
            return Some(proved(outcome.verdict(game.turn(position)), ply));
        }
        // What can be repeated once can be repeated again, so a search stops at the first time.
        if self.worker.line.is_drawn(game, if self.looks_ahead { 2 } else { usize::MAX }) {
            self.reliance.history_draws += 1;
            return Some(0.0);
        }
        if sees_win(game, position) {
            return Some(proved(Verdict::Win, ply + 1));
        }
        let (key, is_forced) = (fingerprint(position), self.is_forced(position));
        if depth == 0 && !is_forced || ply >= LONGEST_LINE {
            return Some(self.evaluate(position, key));
        } else if depth == 0 {
            // Quiescence search: past the last ply, play goes on until nothing is forced.
            return Some(self.search_moves(ply, 0, alpha, beta, Entry::NO_MOVE)?.0);
        }

        let (known, before) = (self.table.get(key), self.reliance);
        // The principal variation is always searched, so that it is whole and sees repetitions.
        if beta <= alpha.next_up() {
            if let Some(value) = known.and_then(|entry| self.settled(entry, ply, depth, beta)) {
                return Some(value);
            }
            if self.selective
                && !is_forced
                && beta.abs() < 1.0
                && let Some(value) = self.likely_cutoff(key, known, ply, depth, beta)?
            {
                return Some(value);
            }
        }
        let hint = known.map_or(Entry::NO_MOVE, |entry| entry.best);
        let found = self.search_moves(ply, depth, alpha, beta, hint)?;
        self.remember(key, ply, depth, found, [alpha, beta], before);
        Some(found.0)
    }

    /// Stores what a search found. It began with the reliance `before`.
    #[inline]
    pub(super) fn remember(
        &self,
        key: u64,
        ply: usize,
        depth: u32,
        (value, best): (f32, u16),
        [alpha, beta]: [f32; 2],
        before: Reliance,
    ) {
        let bound = self.bound(value, alpha, beta, before);
        let depth =
            if self.reliance.guesses == before.guesses { Entry::TO_THE_END } else { depth as u8 };
        self.table.store(key, Entry { value: shift_proof(value, ply as f32), depth, bound, best });
    }

    /// The entry's value, if it settles a visit with the null window below `beta`.
    #[inline]
    fn settled(&mut self, entry: Entry, ply: usize, depth: u32, beta: f32) -> Option<f32> {
        let value = shift_proof(entry.value, -(ply as f32));
        let settles = u32::from(entry.depth) >= depth
            && match entry.bound {
                Bound::Exact => true,
                Bound::Lower => value >= beta,
                Bound::Upper => value < beta,
                Bound::Hint => false,
            };
        self.reliance.guesses += u64::from(settles && entry.depth != Entry::TO_THE_END);
        settles.then_some(value)
    }

    /// What a value says of its position, however that is reached. A draw by history is worth 0, so
    /// it cannot be why a value is at least something above that, or at most something below.
    #[inline]
    fn bound(&self, value: f32, alpha: f32, beta: f32, before: Reliance) -> Bound {
        let is_sound = self.reliance.history_draws == before.history_draws;
        let at_least = value > alpha && (is_sound || value > 0.0);
        let at_most = value < beta && (is_sound || value < 0.0);
        match (at_least, at_most) {
            (true, true) => Bound::Exact,
            (true, false) => Bound::Lower,
            (false, true) => Bound::Upper,
            (false, false) => Bound::Hint,
        }
    }

    /// The value, and the place of the best move. That of `hint` is tried first.
    pub(super) fn search_moves(
        &mut self,
        ply: usize,
        depth: u32,
        alpha: f32,
        beta: f32,
        hint: u16,
    ) -> Option<(f32, u16)> {
        let (first, worker) = (self.worker.stack.len(), &mut *self.worker);
        worker.reach(ply);
        self.game.safe_moves(worker.line.position(), |played| {
            worker.stack.push(Candidate {
                played,
                guess: 0.0,
                place: (worker.stack.len() - first) as u16,
            })
        });
        let found = self.try_moves(first, ply, depth, alpha, beta, hint);
        self.worker.stack.truncate(first);
        found
    }

    #[inline]
    fn try_moves(
        &mut self,
        first: usize,
        ply: usize,
        depth: u32,
        alpha: f32,
        beta: f32,
        hint: u16,
    ) -> Option<(f32, u16)> {
        let (count, before) = (self.worker.stack.len() - first, self.reliance);
        // The one-reply extension: a move that is the only one takes no depth.
        let is_free = self.selective && count == 1;
        let depth = if is_free { depth } else { depth.saturating_sub(1) };
        // The hint often refutes the line, which saves sorting the rest.
        let sorted_from = usize::from(usize::from(hint) < count);
        if sorted_from == 1 {
            self.worker.stack.swap(first, first + usize::from(hint));
        }
        // Every move that was left out loses at once.
        let (mut best, mut place) = (proved(Verdict::Loss, ply + 2), hint);
        for index in 0..count {
            if index == sorted_from && count > 1 {
                self.order_moves(first + index, ply, depth)?;
            }
            let (candidate, floor, so_far) =
                (self.worker.stack[first + index], alpha.max(best), self.reliance);
            if floor >= beta {
                break;
            }
            // With a null window even the first move is reduced, if it is guessed to fall short.
            let is_guessed = sorted_from == 0 && count > 1 && beta <= alpha.next_up();
            let value = match index > 0 || is_guessed && candidate.guess < floor {
                true => self.scout(candidate, index, depth, floor, beta)?,
                false => self.try_move(candidate.played, depth, floor, beta)?,
            };
            best = best.max(value);
            if value >= beta {
                if count > 1 {
                    self.note_refutation(first, first + index, ply, depth);
                }
                // A refutation stands alone, whatever the earlier moves relied on.
                self.reliance.guesses -= so_far.guesses - before.guesses;
                self.reliance.history_draws -= so_far.history_draws - before.history_draws;
                return Some((value, candidate.place));
            } else if value > floor {
                place = candidate.place;
                self.worker.adopt(ply, candidate.played);
            }
        }
        Some((best, place))
    }
}

fn proved(verdict: Verdict, ply: usize) -> f32 {
    verdict.value() * (WIN - ply as f32 * PLY)
}

/// Counts a proof's plies from a position `plies` further on.
#[inline]
fn shift_proof(value: f32, plies: f32) -> f32 {
    if value.abs() > 1.0 { value + value.signum() * plies * PLY } else { value }
}

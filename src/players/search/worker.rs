//! What one thread of a search keeps, and the limits of one search.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::refutations::Refutations;
use super::table::TranspositionTable;
use crate::game::{Game, History, sort_moves};
use crate::job::Job;
use crate::model::Evaluator;
use crate::platform::Instant;
use crate::players::player::Budget;

/// Further out than any value.
pub(super) const INFINITY: f32 = 2.0;
const NODES_BETWEEN_CHECKS: u64 = 64;
/// More would leave no room for the network in the CPU's cache.
const MOST_EVALUATIONS: usize = 1 << 16;
/// Siblings that are scored together wait there for their turn.
const FEWEST_EVALUATIONS: usize = 1 << 9;

#[derive(Clone, Copy)]
pub(super) struct Candidate<M> {
    pub played: M,
    /// A guess at its value.
    pub guess: f32,
    /// Its place before the moves were sorted.
    pub place: u16,
}

pub(super) fn best_first<M>(candidates: &mut [Candidate<M>]) {
    sort_moves(candidates, |a, b| a.guess > b.guess);
}

pub(super) struct Worker<G: Game> {
    pub evaluator: Box<dyn Evaluator<G>>,
    /// The evaluator's latest answers. They change no result, so they are never forgotten.
    pub evaluations: TranspositionTable,
    pub refutations: Refutations,
    /// The game, and then the moves that are being tried.
    pub line: History<G>,
    /// The moves of every position on that line.
    pub stack: Vec<Candidate<G::Move>>,
    pub plies: Vec<Ply<G::Move>>,
}

pub(super) struct Ply<M> {
    /// The last move that refuted a line at this ply.
    pub killer: Option<M>,
    /// The best line from here on.
    pub line: Vec<M>,
}

/// How often a value came from the evaluator, and how often from a draw by history.
#[derive(Clone, Copy, Default)]
pub(super) struct Reliance {
    pub guesses: u64,
    pub history_draws: u64,
}

/// One search in progress.
pub(super) struct Negamax<'a, G: Game> {
    pub game: &'a G,
    pub table: &'a TranspositionTable,
    pub worker: &'a mut Worker<G>,
    pub budget: Budget,
    pub selective: bool,
    /// False for the plain move selector, which neither answers threats nor fears a repetition.
    pub looks_ahead: bool,
    pub root_plies: usize,
    pub nodes: u64,
    /// The plies to which the best move so far was searched.
    pub depth: u32,
    pub reliance: Reliance,
    node_limit: u64,
    deadline: Option<Instant>,
    job: &'a Job,
    is_over: &'a AtomicBool,
}

impl<G: Game> Worker<G> {
    pub(super) fn new(evaluator: Box<dyn Evaluator<G>>, entries: usize) -> Self {
        let fewest = if evaluator.favours_siblings() { FEWEST_EVALUATIONS } else { 0 };
        let evaluations = TranspositionTable::new(entries.clamp(fewest, MOST_EVALUATIONS));
        Self {
            evaluator,
            evaluations,
            refutations: Refutations::new(entries),
            line: History::empty(),
            stack: Vec::new(),
            plies: Vec::new(),
        }
    }

    #[inline]
    pub(super) fn begin<'a>(
        &'a mut self,
        game: &'a G,
        history: &History<G>,
        job: &'a Job,
        table: &'a TranspositionTable,
        budget: Budget,
        is_over: &'a AtomicBool,
    ) -> Negamax<'a, G> {
        self.line.continue_from(history);
        self.stack.clear();
        self.reach(0);
        for Ply { killer, line } in &mut self.plies {
            *killer = None;
            line.clear();
        }
        let (selective, node_limit, deadline) = match budget {
            Budget::Depth(_) => (false, u64::MAX, None),
            Budget::Nodes(nodes) => (true, nodes, None),
            Budget::Time(time) => (true, u64::MAX, Some(Instant::now() + time)),
        };
        Negamax {
            game,
            table,
            root_plies: self.line.moves().len(),
            worker: self,
            budget,
            selective,
            looks_ahead: true,
            nodes: 0,
            depth: 0,
            reliance: Reliance::default(),
            node_limit,
            deadline,
            job,
            is_over,
        }
    }

    /// Makes room for the children of a position at this ply.
    #[inline]
    pub(super) fn reach(&mut self, ply: usize) {
        if self.plies.len() < ply + 2 {
            self.plies.resize_with(ply + 2, || Ply { killer: None, line: Vec::new() });
        }
    }

    /// The best line from `ply` on is now this move, and then the line that was just found after it.
    pub(super) fn adopt(&mut self, ply: usize, played: G::Move) {
        let [Ply { line, .. }, Ply { line: later, .. }] =
            self.plies[ply..].first_chunk_mut().expect("there is room");
        line.clear();
        line.push(played);
        line.extend_from_slice(later);
    }
}

impl<G: Game> Negamax<'_, G> {
    #[inline]
    pub(super) fn may_visit(&mut self) -> bool {
        if self.nodes % NODES_BETWEEN_CHECKS == NODES_BETWEEN_CHECKS - 1 {
            let is_late = self.deadline.is_some_and(|deadline| Instant::now() >= deadline);
            if is_late || self.is_over.load(Relaxed) || self.job.check_stop().is_err() {
                self.node_limit = self.nodes;
            }
        }
        self.nodes < self.node_limit
    }
}

//! Every position of a small game, with its exact value.

use std::ops::Range;

use rustc_hash::FxHashMap;

use crate::error::{Error, Result};
use crate::game::{Game, Verdict};
use crate::job::Job;

const LONGEST_GAME: usize = 1000;

/// Positions are numbered so that a move always leads to a lower number; the start is the last.
/// Moves are numbered too, position by position and in move order.
pub(crate) struct Tree<G: Game> {
    pub positions: Vec<G::Position>,
    /// For the side to move, under perfect play.
    pub verdicts: Vec<Verdict>,
    /// The position that each move leads to.
    pub targets: Vec<u32>,
    /// Where each position's moves start, and where the last one's end.
    starts: Vec<u32>,
}

impl<G: Game> Tree<G> {
    /// `None` if the game has over `limit` positions, or if positions can recur.
    pub(crate) fn walk(game: &G, limit: usize, job: &Job) -> Result<Option<Self>> {
        let tree = Self {
            positions: Vec::new(),
            verdicts: Vec::new(),
            targets: Vec::new(),
            starts: vec![0],
        };
        let mut walker =
            Walker { game, limit, job, tree, numbers: FxHashMap::default(), pending: Vec::new() };
        match walker.number(game.start(), 0) {
            Ok(_) => Ok(Some(walker.tree)),
            Err(Halt::TooLarge) => Ok(None),
            Err(Halt::Stopped) => Err(Error::interrupted()),
        }
    }

    pub(crate) fn start(&self) -> usize {
        self.positions.len() - 1
    }

    #[inline]
    pub(crate) fn moves(&self, position: usize) -> Range<usize> {
        self.starts[position] as usize..self.starts[position + 1] as usize
    }

    /// What a move is worth to the side that plays it.
    #[inline]
    pub(crate) fn worth(&self, played: usize) -> Verdict {
        -self.verdicts[self.targets[played] as usize]
    }

    pub(crate) fn open_positions(&self) -> impl DoubleEndedIterator<Item = usize> {
        (0..self.positions.len()).filter(|&position| !self.moves(position).is_empty())
    }
}

enum Halt {
    TooLarge,
    Stopped,
}

struct Walker<'a, G: Game> {
    game: &'a G,
    limit: usize,
    job: &'a Job,
    tree: Tree<G>,
    numbers: FxHashMap<G::Position, u32>,
    /// The moves found so far of each position on the way down.
    pending: Vec<u32>,
}

impl<G: Game> Walker<'_, G> {
    fn number(&mut self, position: G::Position, plies: usize) -> Result<u32, Halt> {
        if let Some(&number) = self.numbers.get(&position) {
            return Ok(number);
        }
        if self.tree.positions.len() >= self.limit || plies > LONGEST_GAME {
            return Err(Halt::TooLarge);
        }
        self.job.check_stop().map_err(|_| Halt::Stopped)?;
        let (game, first, mut halt) = (self.game, self.pending.len(), None);
        let outcome = game.outcome(position);
        if outcome.is_none() {
            game.moves(position, |m| match halt {
                Some(_) => {}
                None if game.is_reversible(position, m) => halt = Some(Halt::TooLarge),
                None => match self.number(game.after(position, m), plies + 1) {
                    Ok(target) => self.pending.push(target),
                    Err(cause) => halt = Some(cause),
                },
            });
        }
        halt.map_or(Ok(()), Err)?;

        let (tree, number) = (&mut self.tree, self.numbers.len() as u32);
        let best =
            self.pending[first..].iter().map(|&target| -tree.verdicts[target as usize]).max();
        let ended = outcome.map(|outcome| outcome.verdict(game.turn(position)));
        tree.verdicts.push(ended.or(best).unwrap_or(Verdict::Draw));
        tree.positions.push(position);
        tree.targets.extend(self.pending.drain(first..));
        tree.starts.push(tree.targets.len() as u32);
        self.numbers.insert(position, number);
        Ok(number)
    }
}

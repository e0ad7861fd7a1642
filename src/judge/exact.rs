//! Grading by a walk of the whole game: nothing here is sampled.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap, VecDeque};
use std::ops::Range;
use std::sync::Mutex;

use serde::{Deserialize, Serialize};

use super::blunder::Blunder;
use super::tree::Tree;
use crate::error::Result;
use crate::game::{Game, History, Side, Verdict, legal_moves, score_for};
use crate::job::{Job, lock};
use crate::model::Evaluator;
use crate::players::{Heuristic, Maker, Player, Turn, highest};
use crate::random::{Purpose, Random};

const POSITIONS_IN_A_TASK: usize = 512;

/// The exact probability of each result.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Odds {
    /// Of a win.
    pub win: f64,
    /// Of a draw.
    pub draw: f64,
    /// Of a loss.
    pub loss: f64,
}

/// A player's odds against one opponent.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Seats {
    /// When it begins.
    pub first: Odds,
    /// When the opponent begins.
    pub second: Odds,
}

/// A player's odds against the two classic opponents.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Against {
    /// Against `easy`.
    pub easy: Seats,
    /// Against `hard`.
    pub hard: Seats,
}

impl Odds {
    fn halfway(self, other: Self) -> Self {
        Self {
            win: self.win.midpoint(other.win),
            draw: self.draw.midpoint(other.draw),
            loss: self.loss.midpoint(other.loss),
        }
    }
}

impl Seats {
    /// The odds when a coin toss decides who begins.
    pub(crate) fn with_toss(&self) -> Odds {
        self.first.halfway(self.second)
    }
}

impl Against {
    /// The odds in the classic mix: easy or hard at even odds, and a toss.
    pub fn mix(&self) -> Odds {
        self.easy.with_toss().halfway(self.hard.with_toss())
    }
}

/// A bit for each of a range of a [`Tree`]'s moves: whether a player might play it.
struct Picks {
    first_word: usize,
    words: Vec<u64>,
}

impl Picks {
    fn none(moves: Range<usize>) -> Self {
        let first_word = moves.start / 64;
        Self { first_word, words: vec![0; moves.end.div_ceil(64) - first_word] }
    }

    #[inline]
    fn add(&mut self, played: usize) {
        self.words[played / 64 - self.first_word] |= 1 << (played % 64);
    }

    #[inline]
    fn has(&self, played: usize) -> bool {
        self.words[played / 64 - self.first_word] >> (played % 64) & 1 == 1
    }
}

/// What a player does in each position of a [`Tree`]. It picks among its moves at even odds.
pub(crate) struct Policy {
    picks: Picks,
    /// For each position, the most that it might give away there.
    lost: Vec<i8>,
}

/// A game's tree, with the rule that `hard` plays it by.
pub(crate) struct Examiner<G: Game> {
    pub tree: Tree<G>,
    hard: Heuristic<G>,
}

impl<G: Game> Examiner<G> {
    pub(crate) fn new(_: &G, tree: Tree<G>, hard: Heuristic<G>) -> Self {
        Self { tree, hard }
    }

    /// No pick yet in these positions.
    fn blank(&self, numbers: Range<usize>) -> Policy {
        let moves = self.tree.moves(numbers.start).start..self.tree.moves(numbers.end - 1).end;
        Policy { picks: Picks::none(moves), lost: vec![0; numbers.len()] }
    }

    /// Asks a player for its move in every open position.
    pub(crate) fn ask(&self, game: &G, player: &Maker<G>, job: &Job) -> Result<Policy> {
        let (tree, quiet, count) = (&self.tree, job.part(), self.tree.positions.len());
        let (tasks, whole) =
            (count.div_ceil(POSITIONS_IN_A_TASK), Mutex::new(self.blank(0..count)));
        let ask = |player: &mut Box<dyn Player<G>>, task: usize| {
            let (first, share) = (task * POSITIONS_IN_A_TASK, task as f64 / tasks as f64);
            job.report(Some(share), || format!("grading every position: {:.0}%", 100.0 * share));
            let numbers = first..count.min(first + POSITIONS_IN_A_TASK);
            let (mut history, mut part) = (History::new(game.start()), self.blank(numbers.clone()));
            let random = &mut Random::new(job.seed, Purpose::Move, task as u64);
            for number in numbers.clone().filter(|&number| !tree.moves(number).is_empty()) {
                let (position, mut played) =
                    (tree.positions.get(game, number), tree.moves(number).start);
                history.restart(position);
                let picks = player.candidates(&mut Turn {
                    game,
                    history: &history,
                    random,
                    job: &quiet,
                })?;
                game.moves(position, |m| {
                    if picks.contains(&m) {
                        part.picks.add(played);
                    }
                    played += 1;
                });
                part.lost[number - first] =
                    self.lost(game, number, game.turn(position), &part.picks);
            }
            let mut whole = lock(&whole);
            whole.lost[numbers].copy_from_slice(&part.lost);
            let words = whole.picks.words[part.picks.first_word..].iter_mut();
            words.zip(part.picks.words).for_each(|(word, more)| *word |= more);
            Ok(())
        };
        job.map(tasks, || player(), ask)?;
        Ok(whole.into_inner().expect("no task has panicked"))
    }

    /// What [`Examiner::ask`] gives for a blind move selector, with each position scored only once.
    pub(crate) fn select(&self, game: &G, evaluator: &mut impl Evaluator<G>) -> Policy {
        let (tree, all) = (&self.tree, 0..self.tree.positions.len());
        let positions = Vec::from_iter(all.clone().map(|number| tree.positions.get(game, number)));
        let (scores, mut policy) = (evaluator.score_all(game, &positions), self.blank(all));
        let mut by_move = Vec::new();
        for number in tree.open_positions() {
            by_move.clear();
            let mover = game.turn(positions[number]);
            let add = |to: usize| by_move.push(score_for(game, mover, positions[to], scores[to]));
            tree.follow(game, number, |_| true, add);
            let best = tree.moves(number).start + highest(&by_move);
            policy.picks.add(best);
            policy.lost[number] = self.lost(game, number, mover, &policy.picks);
        }
        policy
    }

    /// What the worst of the picks in an open position gives away. With no pick, it forfeits.
    #[inline]
    fn lost(&self, game: &G, number: usize, mover: Side, picks: &Picks) -> i8 {
        let (tree, value) = (&self.tree, self.tree.verdict(number, mover));
        let mut worst =
            if tree.moves(number).any(|m| picks.has(m)) { value } else { Verdict::Loss };
        if value > Verdict::Loss {
            tree.follow(
                game,
                number,
                |m| picks.has(m),
                |to| worst = worst.min(tree.verdict(to, mover)),
            );
        }
        value as i8 - worst as i8
    }

    /// The positions where the player might make a mistake, each with the most that it gives away.
    pub(crate) fn mistakes<'a>(&'a self, policy: &'a Policy) -> impl Iterator<Item = (usize, i8)> {
        policy.lost.iter().copied().enumerate().rev().filter(|&(_, lost)| lost > 0)
    }

    /// The mistakes that give away most; among those, the ones with the fewest moves played.
    pub(crate) fn worst_mistakes(
        &self,
        game: &G,
        policy: &Policy,
        count: usize,
    ) -> Vec<Blunder<G>> {
        let (tree, mut worst) = (&self.tree, BinaryHeap::new());
        for (number, lost) in self.mistakes(policy) {
            worst.push(Reverse((lost, tree.moves(number).len(), number)));
            if worst.len() > count {
                worst.pop();
            }
        }
        let blunder = |Reverse((.., number)): Reverse<(i8, usize, usize)>| {
            let position = tree.positions.get(game, number);
            let worths = tree
                .targets(game, number)
                .into_iter()
                .map(|to| tree.verdict(to, game.turn(position)));
            let verdicts = Vec::from_iter(legal_moves(game, position).into_iter().zip(worths));
            let first = tree.moves(number).start;
            Blunder::find(position, &verdicts, |index| policy.picks.has(first + index))
        };
        worst.into_sorted_vec().into_iter().filter_map(blunder).collect()
    }

    pub(crate) fn against(&self, game: &G, policy: &Policy) -> Against {
        let seats = |opponent| Seats {
            first: self.odds(game, policy, Side::First, opponent),
            second: self.odds(game, policy, Side::Second, opponent),
        };
        Against { easy: seats(None), hard: seats(Some(self.hard)) }
    }

    /// Pours all the probability in at the start, and lets it run down to the finished positions.
    /// An opponent without a rule plays any move.
    fn odds(&self, game: &G, player: &Policy, seat: Side, rule: Option<Heuristic<G>>) -> Odds {
        let (tree, mut odds) = (&self.tree, Odds::default());
        let (mut offered, mut picks) = (Vec::new(), Vec::new());
        // A player that has one move in each position reaches few of them.
        let mut reach = BTreeMap::new();
        reach.insert(tree.start(), 1.0);
        while let Some((number, chance)) = reach.pop_last() {
            let position = tree.positions.get(game, number);
            match game.outcome(position).map(|outcome| outcome.verdict(seat)) {
                Some(Verdict::Win) => odds.win += chance,
                Some(Verdict::Draw) => odds.draw += chance,
                Some(Verdict::Loss) => odds.loss += chance,
                None => {
                    let (moves, is_players) = (tree.moves(number), game.turn(position) == seat);
                    picks.clear();
                    if let Some(rule) = rule.filter(|_| !is_players) {
                        offered.clear();
                        rule(game, position, &mut offered);
                        game.moves(position, |m| picks.push(offered.contains(&m)));
                    } else {
                        picks.extend(moves.clone().map(|m| !is_players || player.picks.has(m)));
                    }
                    let count = picks.iter().filter(|&&is_pick| is_pick).count();
                    odds.loss += if count == 0 { chance } else { 0.0 };
                    let share = chance / count as f64;
                    let pour = |to| *reach.entry(to).or_insert(0.0) += share;
                    tree.follow(game, number, |m| picks[m - moves.start], pour);
                }
            }
        }
        odds
    }

    /// The player's seat and the moves of a shortest game that holds it below the game's value.
    pub(crate) fn losing_line(&self, game: &G, policy: &Policy) -> Option<(Side, Vec<G::Move>)> {
        let lines = [Side::First, Side::Second]
            .map(|seat| Some((seat, self.line_against(game, policy, seat)?)));
        lines.into_iter().flatten().min_by_key(|(_, line)| line.len())
    }

    fn line_against(&self, game: &G, policy: &Policy, seat: Side) -> Option<Vec<G::Move>> {
        // Position 0 is a finished one, and so nobody's parent. Zeros take no memory until they are written.
        const UNSEEN: u32 = 0;
        let (tree, value) = (&self.tree, self.tree.verdict(self.tree.start(), seat));
        let (mut parents, mut queue) =
            (vec![UNSEEN; tree.positions.len()], VecDeque::from([tree.start()]));
        let mut end = loop {
            let number = queue.pop_front().filter(|_| value > Verdict::Loss)?;
            let position = tree.positions.get(game, number);
            if game.outcome(position).is_some_and(|outcome| outcome.verdict(seat) < value) {
                break number;
            }
            if !tree.moves(number).is_empty() {
                let is_open = |m| policy.picks.has(m) || game.turn(position) != seat;
                if !tree.moves(number).any(is_open) {
                    break number;
                }
                tree.follow(game, number, is_open, |target| {
                    if parents[target] == UNSEEN {
                        parents[target] = number as u32;
                        queue.push_back(target);
                    }
                });
            }
        };
        let mut line = Vec::new();
        while end != tree.start() {
            let parent = parents[end] as usize;
            let index = tree.targets(game, parent).into_iter().position(|to| to == end)?;
            line.insert(0, legal_moves(game, tree.positions.get(game, parent))[index]);
            end = parent;
        }
        Some(line)
    }
}

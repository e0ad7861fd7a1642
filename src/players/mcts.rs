//! A baseline: UCT (Kocsis and Szepesvári, 2006) with random playouts. It also backs up results that
//! the tree proves (Winands and others, 2008), so it takes a win and avoids a loss that it has seen.

use std::ops::Range;

use super::player::{Budget, Opinion, Player, Thoughts, Turn};
use crate::error::Result;
use crate::game::{Game, History, Side, Verdict};
use crate::platform::Instant;

/// UCB1's constant, for results from −1 to 1.
const EXPLORATION: f32 = 1.4;
/// Past this many nodes the tree stops growing, and simulations go on from its leaves.
const LARGEST_TREE: usize = 4_000_000;

pub(crate) struct Mcts<G: Game> {
    budget: Budget,
    tree: Vec<Node<G::Move>>,
    /// The nodes of one simulation, each with the side that played it.
    path: Vec<(usize, Side)>,
}

/// A move. Its results are for the side that plays it.
struct Node<M> {
    played: Option<M>,
    children: Range<u32>,
    visits: u32,
    total: i32,
    proved: Option<Verdict>,
}

impl<M> Node<M> {
    fn new(played: Option<M>) -> Self {
        Self { played, children: 0..0, visits: 0, total: 0, proved: None }
    }

    fn children(&self) -> Range<usize> {
        self.children.start as usize..self.children.end as usize
    }

    fn mean(&self) -> f32 {
        self.proved.map_or_else(|| self.total as f32 / self.visits as f32, Verdict::value)
    }
}

impl<G: Game> Mcts<G> {
    /// The budget is of nodes, which here are whole simulations, or of time.
    pub(crate) fn new(budget: Budget) -> Self {
        Self { budget, tree: Vec::new(), path: Vec::new() }
    }

    fn simulate(&mut self, turn: &mut Turn<G>, line: &mut History<G>) {
        let (game, mut node) = (turn.game, 0);
        line.continue_from(turn.history);
        self.path.clear();
        self.path.push((0, !game.turn(line.position())));
        while self.tree[node].proved.is_none() && (node == 0 || self.tree[node].visits > 0) {
            if self.tree[node].children.is_empty() {
                if self.tree.len() >= LARGEST_TREE {
                    break;
                }
                let first = self.tree.len();
                game.moves(line.position(), |m| self.tree.push(Node::new(Some(m))));
                turn.random.shuffle(&mut self.tree[first..]);
                self.tree[node].children = first as u32..self.tree.len() as u32;
            }
            node = self.select_by_ucb(node);
            let mover = game.turn(line.position());
            self.path.push((node, mover));
            line.play(game, self.tree[node].played.expect("only the root has no move"));
            if let Some(outcome) = line.outcome(game) {
                self.tree[node].proved = Some(outcome.verdict(mover));
            }
        }

        let last = self.path[self.path.len() - 1].1;
        let verdict = self.tree[node]
            .proved
            .unwrap_or_else(|| line.play_out(game, turn.random).verdict(last));
        let (mut is_proving, mut replier) = (true, game.turn(line.position()));
        for &(node, mover) in self.path.iter().rev() {
            if is_proving && !self.tree[node].children.is_empty() {
                let replies =
                    self.tree[self.tree[node].children()].iter().map(|child| child.proved);
                let best = replies.clone().max().flatten();
                let is_settled =
                    best == Some(Verdict::Win) || replies.clone().all(|proved| proved.is_some());
                self.tree[node].proved =
                    best.filter(|_| is_settled).map(|best| mover.worth(best, replier));
            }
            is_proving = self.tree[node].proved.is_some();
            self.tree[node].visits += 1;
            self.tree[node].total += mover.worth(verdict, last) as i32;
            replier = mover;
        }
    }

    fn select_by_ucb(&self, parent: usize) -> usize {
        let bonus = EXPLORATION * libm::logf(self.tree[parent].visits.max(1) as f32).sqrt();
        let upper_bound = |node: &Node<G::Move>| match (node.proved, node.visits) {
            (Some(Verdict::Loss), _) => f32::NEG_INFINITY,
            (_, 0) => f32::INFINITY,
            (_, visits) => node.mean() + bonus / (visits as f32).sqrt(),
        };
        let ranked =
            self.tree[parent].children().map(|child| (child, upper_bound(&self.tree[child])));
        ranked.max_by(|a, b| a.1.total_cmp(&b.1)).map_or(parent, |(child, _)| child)
    }
}

impl<G: Game> Player<G> for Mcts<G> {
    fn analyze(&mut self, turn: &mut Turn<G>) -> Result<Thoughts<G::Move>> {
        let (started, mut line, mut nodes) = (Instant::now(), turn.history.clone(), 0);
        self.tree.clear();
        self.tree.push(Node::new(None));
        loop {
            self.simulate(turn, &mut line);
            nodes += 1;
            turn.job.check_stop()?;
            let is_spent = match self.budget {
                Budget::Time(time) => nodes % 8 == 0 && started.elapsed() >= time,
                Budget::Nodes(limit) => nodes >= limit,
                Budget::Depth(_) => true,
            };
            if is_spent || nodes == i32::MAX as u64 || self.tree[0].proved.is_some() {
                break;
            }
        }

        let children = &self.tree[self.tree[0].children()];
        let best = children
            .iter()
            .max_by_key(|child| (child.proved.unwrap_or(Verdict::Draw), child.visits));
        let mut moves = Vec::new();
        turn.game.moves(turn.history.position(), |m| {
            let seen = children.iter().find(|child| child.played == Some(m) && child.visits > 0);
            moves.push((m, seen.map_or(Opinion::Unseen, |child| Opinion::Score(child.mean()))));
        });
        let best = best.and_then(|child| child.played).unwrap_or(moves[0].0);
        Ok(Thoughts::new(best, nodes, moves))
    }
}

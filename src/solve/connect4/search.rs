//! Alpha-beta with a null window: each search only asks whether the score reaches a target.

use std::ops::RangeInclusive;

use pulp::{Arch, Simd, WithSimd};

use super::layout::Layout;
use super::moves::{Moves, Node, Ranked, win_score};
use super::openings::{FEWEST_EMPTY, Openings};
use super::table::{Bounds, Table};
use crate::error::{Error, Result};
use crate::game::ones;
use crate::games::connect4::Position;
use crate::solve::solver::Watch;

const NODES_BETWEEN_WATCHES: u64 = 1 << 14;
/// With this many empty cells, a search to the end may stray for ever past a quick win.
const OPEN_BOARD: i32 = 32;
/// A quick win comes within this many stones of the quickest possible.
const QUICK: i32 = 4;

/// `LANES` is at least the board's width: the moves are examined side by side, in vector lanes.
pub(super) struct Search<'a, L: Layout, const LANES: usize> {
    layout: L,
    table: &'a mut Table<L::Key>,
    openings: Openings,
    nodes: &'a mut u64,
    watch: Watch<'a>,
    /// The cells of each lane's column.
    columns: [u64; LANES],
    /// Higher for a column nearer the centre.
    centrality: [i64; LANES],
    /// The column of the latest move to reach its target.
    best: usize,
    /// Why the search ended early. It is kept here so that results fit a register.
    stopped: Option<Error>,
}

impl<'a, L: Layout, const LANES: usize> Search<'a, L, LANES> {
    pub(super) fn new(
        layout: L,
        table: &'a mut Table<L::Key>,
        openings: Openings,
        nodes: &'a mut u64,
        watch: Watch<'a>,
    ) -> Self {
        let (shape, mut columns, mut centrality) = (layout.shape(), [0; LANES], [0; LANES]);
        for rank in 0..shape.width {
            let column = shape.central_column(rank);
            (columns[column], centrality[column]) = (shape.column(column), -(rank as i64));
        }
        Self { layout, table, openings, nodes, watch, columns, centrality, best: 0, stopped: None }
    }

    /// The score as far as it is `wanted`, and a move that keeps it, unless every safe one does.
    pub(super) fn score(
        mut self,
        node: Node,
        wanted: RangeInclusive<i32>,
    ) -> Result<(i32, Option<u8>)> {
        let (worst, ideal) = (-win_score(node.empty - 3), win_score(node.empty - 2));
        let (mut lower, mut upper) = (worst.max(*wanted.start()), ideal.min(*wanted.end()));
        // The lower bound is left to the search, which finds a move with it.
        let tabled = self.openings.get(node.position);
        upper = upper.min(tabled.upper.max(lower));
        let is_open = node.empty >= OPEN_BOARD && tabled.lower < tabled.upper;
        let quick_ends = is_open.then_some([ideal - QUICK, worst + 1 + QUICK]);
        let mut first_targets = quick_ends.into_iter().flatten();
        let mut best = None;
        self.table.make_room()?;
        while lower < upper {
            // Targets then step outwards from a draw, each search reusing most of the one before.
            let target = first_targets.next().unwrap_or_else(|| 1.clamp(lower + 1, upper));
            let Some(bound) = Arch::new().dispatch(Visit(&mut self, node, target)) else {
                return Err(self.stopped.unwrap_or_else(Error::interrupted));
            };
            if bound < target {
                upper = upper.min(bound);
            } else if bound > lower {
                (lower, best) = (bound, Some(self.best as u8));
            }
        }
        Ok((lower, best))
    }

    /// A lower bound on the score if that reaches `target`, and else an upper bound below it.
    #[inline(always)]
    fn visit(&mut self, simd: impl Simd, node: Node, target: i32) -> Option<i32> {
        *self.nodes += 1;
        let first_node = *self.nodes;
        if first_node.is_multiple_of(NODES_BETWEEN_WATCHES) {
            self.pause()?;
        }
        for cell in ones(node.safe) {
            self.table.prefetch(self.key_after(node, cell));
        }
        let moves = Moves::of(self.layout.shape(), node, &self.columns);
        let surest = moves.surest();
        if surest.value() >= target {
            self.best = surest.column();
            return Some(surest.value());
        }
        // Every move has a safe answer, so no win comes before this side's third stone.
        let ceiling = win_score(node.empty - 4);
        if ceiling < target {
            return Some(ceiling);
        }
        let bound = self.try_moves(simd, node, &moves, target)?;
        let found = if bound >= target { Bounds::at_least(bound) } else { Bounds::at_most(bound) };
        self.table.put(self.key(node.position, node.empty), found, *self.nodes - first_node);
        Some(bound)
    }

    /// Looks all the moves up, and then searches those that the table leaves open.
    #[inline(always)]
    fn try_moves(
        &mut self,
        simd: impl Simd,
        node: Node,
        moves: &Moves<LANES>,
        target: i32,
    ) -> Option<i32> {
        let (mut surest, mut upper, mut open) = (Ranked::NONE, i32::MIN, [Ranked::NONE; LANES]);
        for cell in ones(node.safe) {
            let column = cell / self.layout.shape().stride;
            let mut known = -self.table.get(self.key_after(node, cell));
            if node.empty > FEWEST_EMPTY {
                known = known.and(-self.openings.get(node.position.with(1 << cell)));
            }
            let promise = Ranked::new(moves.promise[column] + self.centrality[column], column);
            surest = surest.max(Ranked::new(known.lower.into(), column));
            upper = upper.max(if known.upper < target { known.upper } else { i32::MIN });
            open[column] = if known.upper < target { Ranked::NONE } else { promise };
        }
        if surest.value() >= target {
            self.best = surest.column();
            return Some(surest.value());
        }
        while let Some(column) = Ranked::take_highest(&mut open) {
            let child = Node {
                position: node.position.with(node.safe & self.columns[column]),
                safe: moves.answers[column],
                empty: node.empty - 1,
            };
            let score = -simd.vectorize(Visit(self, child, 1 - target))?;
            if score >= target {
                self.best = column;
                return Some(score);
            }
            upper = upper.max(score);
        }
        Some(upper)
    }

    /// Mirror images share a key early in the game. Later, a search seldom meets both.
    #[inline(always)]
    fn key(&self, position: Position, empty: i32) -> L::Key {
        let (shape, key) = (self.layout.shape(), self.layout.key(position));
        if (empty as usize) < shape.cells() * 3 / 4 {
            return key;
        }
        let (moved, to_move) = (shape.mirror(position.moved), shape.mirror(position.to_move));
        key.min(self.layout.key(Position { moved, to_move }))
    }

    #[inline(always)]
    fn key_after(&self, node: Node, cell: usize) -> L::Key {
        self.key(node.position.with(1 << cell), node.empty - 1)
    }

    #[cold]
    fn pause(&mut self) -> Option<()> {
        self.stopped = (self.watch)(*self.nodes).and_then(|()| self.table.make_room()).err();
        self.stopped.is_none().then_some(())
    }
}

/// A call of [`Search::visit`], which `pulp` compiles for each instruction set.
struct Visit<'s, 'a, L: Layout, const LANES: usize>(&'s mut Search<'a, L, LANES>, Node, i32);

impl<L: Layout, const LANES: usize> WithSimd for Visit<'_, '_, L, LANES> {
    type Output = Option<i32>;

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) -> Option<i32> {
        self.0.visit(simd, self.1, self.2)
    }
}

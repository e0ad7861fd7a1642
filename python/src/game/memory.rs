//! What a live game remembers of Python's answers. Only the latest are kept, so memory stays flat.

use std::sync::{Arc, OnceLock};

use pyo3::prelude::*;
use rustc_hash::FxHashMap;

use super::position::{Label, MIRROR, Position};
use super::recent::{Fleeting, Recent};

#[derive(Clone)]
pub enum Anchor {
    /// The start, or a position that a user gave.
    State(Arc<Node>),
    Line(Box<Position>),
}

/// A move, and what is known of the position after it.
pub type Edge = (Py<PyAny>, OnceLock<Label>);

/// All that Python has said of one position.
pub struct Node {
    pub state: Py<PyAny>,
    pub moves: OnceLock<Vec<Edge>>,
    pub names: OnceLock<Vec<String>>,
    pub feature_bits: OnceLock<Box<[u64]>>,
}

impl Node {
    pub fn of(state: Py<PyAny>) -> Arc<Self> {
        Arc::new(Self::new(state))
    }

    pub fn new(state: Py<PyAny>) -> Self {
        Self {
            state,
            moves: OnceLock::new(),
            names: OnceLock::new(),
            feature_bits: OnceLock::new(),
        }
    }
}

/// No Python runs while this is locked: its thread might wait for one that waits for the lock.
pub struct Memory {
    /// The game that is being learnt from, by ply. In `branches` it would outgrow the CPU's cache.
    pub played: Fleeting<Arc<Node>>,
    /// Other positions that were played on from.
    pub branches: Recent<Arc<Node>>,
    /// Most others are scored once, and never seen again. They go by their last step.
    pub leaves: Fleeting<Arc<Node>>,
    anchors: Vec<Anchor>,
    anchor_of: FxHashMap<u128, usize>,
}

impl Memory {
    pub fn new() -> Self {
        Self {
            played: Fleeting::new(),
            branches: Recent::new(),
            leaves: Fleeting::new(),
            anchors: Vec::new(),
            anchor_of: FxHashMap::default(),
        }
    }

    pub fn branch(&mut self, plies: usize, key: u128) -> Option<Arc<Node>> {
        self.played.get(plies, key).or_else(|| self.branches.get(key))
    }

    pub fn node(&mut self, position: &Position) -> Option<Arc<Node>> {
        let (step, key) = (position.steps().last().copied().unwrap_or(0), position.key());
        self.leaves.get(step.into(), key).or_else(|| self.branch(position.plies, key))
    }

    /// The nearest node that a position comes from, and every step since.
    pub fn way_to(&mut self, position: &Position) -> (Arc<Node>, Vec<u16>) {
        let from_parent = position.steps().last().and_then(|&step| {
            let plies = position.plies - usize::from(step < MIRROR);
            Some((self.branch(plies, position.parent)?, vec![step]))
        });
        from_parent.unwrap_or_else(|| {
            let (_, node, steps) = self.route(position);
            (node, steps)
        })
    }

    /// The anchor that a position comes from, that anchor's node, and every step since.
    pub fn route(&self, position: &Position) -> (usize, Arc<Node>, Vec<u16>) {
        let (mut part, mut steps) = (position, Vec::new());
        loop {
            steps.splice(..0, part.steps().iter().copied());
            match &self.anchors[part.anchor] {
                Anchor::State(node) => return (part.anchor, node.clone(), steps),
                Anchor::Line(earlier) => part = earlier,
            }
        }
    }

    /// The caller keeps its own copy, since dropping the last one may run Python.
    pub fn anchor(&mut self, key: u128, anchor: &Anchor) -> usize {
        let number = *self.anchor_of.entry(key).or_insert(self.anchors.len());
        if number == self.anchors.len() {
            self.anchors.push(anchor.clone());
        }
        number
    }
}

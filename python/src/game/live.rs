//! A game that asks Python as it goes. Only the latest positions' objects are kept, so memory stays
//! flat. A position carries the steps that led to it, from which its object can be made again.

use std::cmp::Ordering;
use std::hash::{Hash, Hasher};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use afterstate::internal::{self, LONGEST_GAME};
use afterstate::{Error, Game, Outcome, Side};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use rustc_hash::FxHashMap;

use super::digest::{chained, digest};
use super::recent::{Fleeting, Recent, SLOTS};
use super::rules::Rules;

/// A longer line leaves an anchor behind.
const STEPS: usize = 120;
/// A step is a move's place in move order, or this plus the number of a symmetry.
pub const MIRROR: u16 = 1 << 15;

#[derive(Clone, Copy)]
struct Label {
    key: u128,
    turn: Side,
    outcome: Option<Outcome>,
}

#[derive(Clone, Copy)]
pub struct Position {
    label: Label,
    /// The key of the position before its last step.
    parent: u128,
    plies: usize,
    /// Where its steps begin.
    anchor: usize,
    length: usize,
    steps: [u16; STEPS],
}

enum Anchor {
    /// The start, or a position that a user gave.
    State(Arc<Node>),
    Line(Box<Position>),
}

/// A move, and what is known of the position after it.
type Edge = (Py<PyAny>, OnceLock<Label>);

/// All that Python has said of one position.
struct Node {
    state: Py<PyAny>,
    moves: OnceLock<Vec<Edge>>,
    names: OnceLock<Vec<String>>,
    feature_bits: OnceLock<Box<[u64]>>,
}

/// No Python runs while this is locked: its thread might wait for one that waits for the lock.
struct Memory {
    /// The positions that were played on from.
    branches: Recent<Arc<Node>>,
    /// Most others are scored once, and never seen again.
    leaves: Fleeting<Arc<Node>>,
    anchors: Vec<Anchor>,
    anchor_of: FxHashMap<u128, usize>,
}

#[derive(Clone)]
pub struct Live {
    rules: Arc<Rules>,
    memory: Arc<Mutex<Memory>>,
    start: Position,
    /// A copy of these costs far less than asking the allocator for zeros.
    no_features: Arc<[u64]>,
    /// Whether keys come from positions. Otherwise they come from steps, which costs nothing.
    has_identity: bool,
    /// Whether positions come again, though the rules call no move reversible.
    is_cyclic: bool,
}

impl Live {
    pub fn new(rules: Rules) -> Self {
        Self::begin(rules.identity.is_some(), Arc::new(rules), false)
    }

    /// The same game for long use.
    pub fn for_play(self, has_cycle: bool) -> Self {
        let is_cyclic = has_cycle && self.rules.is_reversible.is_none();
        Self::begin(self.rules.has_plain_states, self.rules, is_cyclic)
    }

    fn begin(has_identity: bool, rules: Arc<Rules>, is_cyclic: bool) -> Self {
        let (branches, leaves) = (Recent::new(), Fleeting::new());
        let memory =
            Memory { branches, leaves, anchors: Vec::new(), anchor_of: Default::default() };
        let label = Label { key: 0, turn: Side::First, outcome: None };
        let start =
            Position { label, parent: 0, plies: 0, anchor: 0, length: 0, steps: [0; STEPS] };
        let (memory, no_features) =
            (Arc::new(memory.into()), vec![0; rules.feature_count.div_ceil(64)].into());
        let live = Self { rules, memory, start, no_features, has_identity, is_cyclic };
        Self { start: live.anchored(Python::attach(|py| live.rules.start.clone_ref(py))), ..live }
    }

    pub fn tells_equal_positions(&self) -> bool {
        self.has_identity
    }

    pub fn says_what_is_reversible(&self) -> bool {
        self.rules.is_reversible.is_some()
    }

    pub fn state(&self, position: Position) -> Py<PyAny> {
        let node = self.node(&position);
        Python::attach(|py| node.state.clone_ref(py))
    }

    /// The position of an object that no steps are known to lead to.
    pub fn anchored(&self, state: Py<PyAny>) -> Position {
        let label = self.rules.ask(&state, |state| self.label(state, &self.start, 0));
        let (anchor, plies) = (self.anchor(label.key, Anchor::State(Node::of(state))), 0);
        Position { label, parent: 0, plies, anchor, length: 0, steps: [0; STEPS] }
    }

    /// The position after a move, or its mirror image.
    pub fn step(&self, from: &Position, step: u16) -> Position {
        let node = self.branch(from);
        let played = (step < MIRROR).then(|| &self.moves_of(&node)[usize::from(step)]);
        let known = played.and_then(|(_, known)| known.get().copied());
        let label = known.unwrap_or_else(|| {
            let (label, next) =
                self.rules.ask(&node.state, |it| self.child(it, from, step, played));
            self.keep(step, label.key, next);
            label
        });
        let plies = from.plies + usize::from(step < MIRROR);
        let mut next = Position { label, parent: from.key(), plies, ..*from };
        if next.length == STEPS {
            (next.anchor, next.length) = (self.anchor(from.key(), Anchor::Line((*from).into())), 0);
        }
        next.steps[next.length] = step;
        next.length += 1;
        next
    }

    /// What a step leads to from `state`, which is the object of `from`.
    fn child(
        &self,
        state: &Bound<PyAny>,
        from: &Position,
        step: u16,
        played: Option<&Edge>,
    ) -> PyResult<(Label, Arc<Node>)> {
        if from.plies >= LONGEST_GAME {
            return Err(PyValueError::new_err(format!(
                "a game ran past {LONGEST_GAME} moves; if positions can come again, \
                 say by `is_reversible` which moves allow it"
            )));
        }
        let next = self.next_state(state, step, played.map(|(played, _)| played))?.unbind();
        let label = self.rules.ask(&next, |next| self.label(next, from, step));
        Ok((played.map_or(label, |(_, known)| *known.get_or_init(|| label)), Node::of(next)))
    }

    fn bits_of<'a>(&self, node: &'a Node, turn: Side) -> &'a [u64] {
        let ask = |state: &Bound<PyAny>| {
            let mut words = Box::from(&*self.no_features);
            self.rules.feature_bits(state, turn, &mut words).map(|()| words)
        };
        &known_or(&node.feature_bits, || self.rules.ask(&node.state, ask))[..]
    }

    fn memory(&self) -> MutexGuard<'_, Memory> {
        self.memory.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn anchor(&self, key: u128, anchor: Anchor) -> usize {
        let Memory { anchors, anchor_of, .. } = &mut *self.memory();
        let number = *anchor_of.entry(key).or_insert(anchors.len());
        if number == anchors.len() {
            anchors.push(anchor);
        }
        number
    }

    fn label(&self, state: &Bound<PyAny>, from: &Position, step: u16) -> PyResult<Label> {
        let mover = if step < MIRROR { from.label.turn } else { !from.label.turn };
        let (turn, outcome) = self.rules.status(state, mover)?;
        let key = match self.rules.identity.as_ref().filter(|_| self.has_identity) {
            Some(_) if self.rules.has_plain_states => digest(state)?,
            Some(identity) => digest(&identity.bind(state.py()).call1((state,))?)?,
            None => chained(from.key(), step.into()),
        };
        Ok(Label { key: chained(key, turn as u128), turn, outcome })
    }

    fn next_state<'py>(
        &self,
        state: &Bound<'py, PyAny>,
        step: u16,
        played: Option<&Py<PyAny>>,
    ) -> PyResult<Bound<'py, PyAny>> {
        match played {
            Some(played) => self.rules.after.bind(state.py()).call1((state, played)),
            None => self.rules.mirror.bind(state.py()).call1((state, step - MIRROR)),
        }
    }

    fn keep(&self, step: u16, key: u128, node: Arc<Node>) {
        let forgotten = self.memory().leaves.insert(step, key, node);
        drop(forgotten);
    }

    /// The node of a position whose moves are wanted.
    fn branch(&self, position: &Position) -> Arc<Node> {
        let known = self.memory().branches.get(position.key());
        known.unwrap_or_else(|| {
            let node = self.node(position);
            let forgotten = self.memory().branches.insert(position.key(), node.clone());
            drop(forgotten);
            node
        })
    }

    fn node(&self, position: &Position) -> Arc<Node> {
        let (mut memory, key) = (self.memory(), position.key());
        let last = position.steps[..position.length].last();
        let slot = last.copied().unwrap_or(0);
        let known = memory.leaves.get(slot, key).or_else(|| memory.branches.get(key));
        drop(memory);
        known.unwrap_or_else(|| {
            let parent = last.and_then(|_| self.memory().branches.get(position.parent));
            let (mut node, steps) = match parent {
                Some(parent) => (parent, Vec::from_iter(last.copied())),
                None => {
                    let (_, anchor, steps) = self.route(position);
                    (anchor, steps)
                }
            };
            for step in steps {
                let played = (step < MIRROR).then(|| &self.moves_of(&node)[usize::from(step)].0);
                let next = self
                    .rules
                    .ask(&node.state, |it| Ok(self.next_state(it, step, played)?.unbind()));
                node = Node::of(next);
            }
            self.rules.ask(&node.state, |state| self.confirm(state, position));
            self.keep(slot, key, node.clone());
            node
        })
    }

    /// Steps lead to the same position again only if the rules never change their mind.
    fn confirm(&self, state: &Bound<PyAny>, position: &Position) -> PyResult<()> {
        if self.has_identity && self.label(state, position, MIRROR)?.key != position.key() {
            return Err(PyValueError::new_err(
                "the same moves led to another position before; `moves` must give equal positions \
                 the same order, so sort any set, and `after` must leave its position unchanged",
            ));
        }
        Ok(())
    }

    /// The anchor that a position comes from, that anchor's node, and every step since.
    fn route(&self, position: &Position) -> (usize, Arc<Node>, Vec<u16>) {
        let (memory, mut steps) = (self.memory(), Vec::new());
        let mut part = position;
        loop {
            steps.splice(..0, part.steps[..part.length].iter().copied());
            match &memory.anchors[part.anchor] {
                Anchor::State(node) => return (part.anchor, node.clone(), steps),
                Anchor::Line(earlier) => part = earlier,
            }
        }
    }

    fn moves_of<'a>(&self, node: &'a Node) -> &'a Vec<Edge> {
        let ask = |state: &Bound<PyAny>| {
            let given = self.rules.moves.bind(state.py()).call1((state,))?.try_iter()?;
            let moves =
                given.take(MIRROR.into()).map(|played| Ok((played?.unbind(), OnceLock::new())));
            match moves.collect::<PyResult<Vec<_>>>()? {
                moves if (1..MIRROR.into()).contains(&moves.len()) => Ok(moves),
                moves if moves.is_empty() => Err(PyValueError::new_err(
                    "`moves` gives none, but `outcome` says that the game is open; a pass is a move",
                )),
                _ => Err(PyValueError::new_err(format!("`moves` may give {} at most", MIRROR - 1))),
            }
        };
        known_or(&node.moves, || self.rules.ask(&node.state, ask))
    }

    fn names_of<'a>(&self, node: &'a Node) -> &'a Vec<String> {
        let ask = |state: &Bound<PyAny>| {
            let moves = Vec::from_iter(self.moves_of(node).iter().map(|(played, _)| played));
            let names: Vec<String> =
                self.rules.write_moves.bind(state.py()).call1((state, moves))?.extract()?;
            Ok(names.into_iter().map(|name| internal::as_typed(&name).unwrap_or(name)).collect())
        };
        known_or(&node.names, || self.rules.ask(&node.state, ask))
    }

    fn call<T>(&self, function: &Py<PyAny>, position: &Position) -> T
    where
        T: for<'a, 'py> FromPyObject<'a, 'py>,
    {
        let ask = |state: &Bound<PyAny>| {
            function.bind(state.py()).call1((state,))?.extract().map_err(Into::into)
        };
        self.rules.ask(&self.node(position).state, ask)
    }
}

// A position is large, and is copied for each call that is not inlined.
impl Game for Live {
    type Position = Position;
    /// Its place in move order.
    type Move = u16;

    fn name(&self) -> String {
        self.rules.name.clone()
    }

    fn start(&self) -> Position {
        self.start
    }

    fn turn(&self, position: Position) -> Side {
        position.label.turn
    }

    #[inline(always)]
    fn moves(&self, position: Position, each: impl FnMut(u16)) {
        (0..self.moves_of(&self.branch(&position)).len() as u16).for_each(each);
    }

    #[inline(always)]
    fn after(&self, position: Position, played: u16) -> Position {
        self.step(&position, played)
    }

    fn outcome(&self, position: Position) -> Option<Outcome> {
        position.label.outcome
    }

    fn feature_count(&self) -> usize {
        self.rules.feature_count
    }

    fn features(&self, position: Position, each: impl FnMut(usize)) {
        let mut words = vec![0; self.feature_count().div_ceil(64)];
        self.feature_bits(position, &mut words);
        (0..self.feature_count())
            .filter(|input| words[input / 64] >> (input % 64) & 1 == 1)
            .for_each(each);
    }

    #[inline(always)]
    fn feature_bits(&self, position: Position, words: &mut [u64]) {
        words.copy_from_slice(self.bits_of(&self.node(&position), position.label.turn));
    }

    /// Without a notation, it is the moves from the start.
    fn write_position(&self, position: Position) -> String {
        if let Some(write) = &self.rules.write_position {
            return self.call(write, &position);
        }
        let (anchor, _, steps) = self.route(&position);
        if anchor != self.start.anchor || steps.iter().any(|&step| step >= MIRROR) {
            return self.draw(position).replace('\n', " ");
        }
        let (mut at, mut names) = (self.start, Vec::new());
        for step in steps {
            names.push(self.write_move(at, step));
            at = self.step(&at, step);
        }
        if names.is_empty() { "start".into() } else { names.join(" ") }
    }

    fn read_position(&self, text: &str) -> Result<Position, Error> {
        let Some(read) = &self.rules.read_position else {
            let play = |at: Position, name| match at.label.outcome {
                Some(_) => Err(Error::new(format!("the game is over before `{name}`"))),
                None => Ok(self.step(&at, self.read_move(at, name)?)),
            };
            return text.split_whitespace().filter(|_| text != "start").try_fold(self.start, play);
        };
        let (state, objection): (Py<PyAny>, Option<String>) = self
            .rules
            .ask(&self.rules.start, |start| read.bind(start.py()).call1((text,))?.extract());
        objection.map_or_else(|| Ok(self.anchored(state)), |why| Err(Error::new(why)))
    }

    fn write_move(&self, position: Position, played: u16) -> String {
        self.names_of(&self.branch(&position))[usize::from(played)].clone()
    }

    fn draw(&self, position: Position) -> String {
        self.call(&self.rules.draw, &position)
    }

    fn grid(&self, position: Position) -> Vec<Vec<String>> {
        self.rules.grid.as_ref().map_or_else(Vec::new, |grid| self.call(grid, &position))
    }

    fn symmetries(&self) -> usize {
        self.rules.symmetries
    }

    fn mirror(&self, position: Position, symmetry: usize) -> Position {
        if symmetry == 0 { position } else { self.step(&position, MIRROR + symmetry as u16) }
    }

    fn is_reversible(&self, position: Position, played: u16) -> bool {
        let Some(function) = &self.rules.is_reversible else { return self.is_cyclic };
        let node = self.branch(&position);
        let (played, _) = &self.moves_of(&node)[usize::from(played)];
        self.rules
            .ask(&node.state, |state| function.bind(state.py()).call1((state, played))?.is_truthy())
    }

    fn occurrences_to_draw(&self) -> Option<usize> {
        self.rules.occurrences_to_draw
    }

    fn reversible_plies_to_draw(&self) -> Option<usize> {
        self.rules.reversible_plies_to_draw
    }

    fn is_interpreted(&self) -> bool {
        true
    }

    fn prepare_afterstates(&self, position: Position) {
        // Each call within finds the interpreter's lock taken already.
        Python::attach(|_| {
            let node = self.branch(&position);
            let new = self.moves_of(&node).iter().zip(0..).filter(|(it, _)| it.1.get().is_none());
            for (played, step) in new.take(SLOTS) {
                let make = |it: &Bound<PyAny>| self.child(it, &position, step, Some(played));
                let (label, next) = self.rules.ask(&node.state, make);
                if label.outcome.is_none() {
                    self.bits_of(&next, label.turn);
                }
                self.keep(step, label.key, next);
            }
        });
    }

    fn hosting(&self, work: &mut (dyn FnMut() + Send)) {
        crate::host::known_to_python(work);
    }
}

/// Unlike `get_or_init`, it never makes one thread wait while another is in Python.
fn known_or<T>(cell: &OnceLock<T>, find: impl FnOnce() -> T) -> &T {
    cell.get().unwrap_or_else(|| {
        let found = find();
        cell.get_or_init(|| found)
    })
}

impl Node {
    fn of(state: Py<PyAny>) -> Arc<Self> {
        Arc::new(Self {
            state,
            moves: OnceLock::new(),
            names: OnceLock::new(),
            feature_bits: OnceLock::new(),
        })
    }
}

impl Position {
    pub fn key(&self) -> u128 {
        self.label.key
    }
}

impl PartialEq for Position {
    fn eq(&self, other: &Self) -> bool {
        self.key() == other.key()
    }
}

impl Eq for Position {}

impl PartialOrd for Position {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Ord for Position {
    fn cmp(&self, other: &Self) -> Ordering {
        self.key().cmp(&other.key())
    }
}

impl Hash for Position {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.key().hash(state);
    }
}

//! A game that asks Python as it goes.

use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use afterstate::internal::{self, LONGEST_GAME};
use afterstate::{Error, Game, Outcome, Side};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::PyList;

use super::digest::{chained, digest};
use super::memory::{Anchor, Edge, Memory, Node};
use super::position::{Label, MIRROR, Position};
use super::rules::{Rules, Status};

const PLIES_IN_A_TURN: usize = 16;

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
        let start = Position::at_anchor(Label { key: 0, turn: Side::First, outcome: None }, 0);
        let (memory, no_features) =
            (Arc::new(Memory::new().into()), vec![0; rules.feature_count.div_ceil(64)].into());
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
        let label = self.rules.ask(&state, |state| {
            self.label(state, self.status(state, &self.start, 0)?, &self.start, 0)
        });
        let anchor = Anchor::State(Node::of(state));
        Position::at_anchor(label, self.memory().anchor(label.key, &anchor))
    }

    /// The position after a move, or its mirror image.
    pub fn step(&self, from: &Position, step: u16) -> Position {
        let node = self.branch(from);
        let edge = (step < MIRROR).then(|| &self.moves_of(&node)[usize::from(step)]);
        let known = edge.and_then(|(_, known)| known.get().copied());
        let label = known.unwrap_or_else(|| {
            Python::attach(|py| {
                let (next, status) = self.child(node.state.bind(py), from, step, edge);
                self.adopt(Node::of(next.unbind()), status, from, step, edge)
            })
        });
        from.then(step, label, || self.memory().anchor(from.key(), &Anchor::Line((*from).into())))
    }

    /// What a step leads to from `state`, which is the object of `from`.
    #[inline]
    fn child<'py>(
        &self,
        state: &Bound<'py, PyAny>,
        from: &Position,
        step: u16,
        edge: Option<&Edge>,
    ) -> (Bound<'py, PyAny>, Status) {
        let next = match from.plies {
            LONGEST_GAME.. => Err(PyValueError::new_err(format!(
                "a game ran past {LONGEST_GAME} moves; if positions can come again, \
                 say by `is_reversible` which moves allow it"
            ))),
            _ => self.next_state(state, step, edge.map(|(played, _)| played)),
        };
        let next = self.rules.answer(state, next);
        let status = self.rules.answer(&next, self.status(&next, from, step));
        (next, status)
    }

    /// Remembers a [`Live::child`].
    fn adopt(
        &self,
        next: Arc<Node>,
        status: Status,
        from: &Position,
        step: u16,
        edge: Option<&Edge>,
    ) -> Label {
        let label = self.rules.ask(&next.state, |state| self.label(state, status, from, step));
        let label = edge.map_or(label, |(_, known)| *known.get_or_init(|| label));
        self.keep(step, label.key, next);
        label
    }

    fn keep_best_child(
        &self,
        py: Python,
        node: &Node,
        from: &Position,
        mut worth: impl FnMut(Side, Option<Outcome>, &[u64]) -> f32,
    ) -> (u16, f32) {
        let (mut bits, mut best_bits) =
            (Box::from(&*self.no_features), Box::from(&*self.no_features));
        let (edges, mut best) = (self.moves_of(node), None::<(f32, _, _, Status)>);
        for (edge, step) in edges.iter().zip(0..) {
            let (next, (turn, outcome)) = self.child(node.state.bind(py), from, step, Some(edge));
            if outcome.is_none() {
                <[u64]>::fill(&mut bits, 0);
                self.rules.answer(&next, self.rules.feature_bits(&next, turn, &mut bits));
            }
            let value = worth(turn, outcome, &bits);
            if best.as_ref().is_none_or(|&(highest, ..)| value > highest) {
                best = Some((value, step, next, (turn, outcome)));
                std::mem::swap(&mut bits, &mut best_bits);
            }
        }
        let (value, step, next, status) = best.expect("an open position has a move");
        let feature_bits = if status.1.is_none() { best_bits.into() } else { OnceLock::new() };
        let next = Arc::new(Node { feature_bits, ..Node::new(next.unbind()) });
        self.adopt(next, status, from, step, Some(&edges[usize::from(step)]));
        (step, value)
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

    fn status(&self, state: &Bound<PyAny>, from: &Position, step: u16) -> PyResult<Status> {
        self.rules.status(state, if step < MIRROR { from.label.turn } else { !from.label.turn })
    }

    fn label(
        &self,
        state: &Bound<PyAny>,
        (turn, outcome): Status,
        from: &Position,
        step: u16,
    ) -> PyResult<Label> {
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
        let forgotten = self.memory().leaves.insert(step.into(), key, node);
        drop(forgotten);
    }

    /// The node of a position whose moves are wanted.
    fn branch(&self, position: &Position) -> Arc<Node> {
        let known = self.memory().branch(position.plies, position.key());
        known.unwrap_or_else(|| {
            let node = self.node(position);
            let forgotten = self.memory().branches.insert(position.key(), node.clone());
            drop(forgotten);
            node
        })
    }

    fn node(&self, position: &Position) -> Arc<Node> {
        let known = self.memory().node(position);
        known.unwrap_or_else(|| self.make_again(position))
    }

    fn make_again(&self, position: &Position) -> Arc<Node> {
        let (mut node, steps) = self.memory().way_to(position);
        for &step in &steps {
            let played = (step < MIRROR).then(|| &self.moves_of(&node)[usize::from(step)].0);
            let next =
                self.rules.ask(&node.state, |it| Ok(self.next_state(it, step, played)?.unbind()));
            node = Node::of(next);
        }
        self.rules.ask(&node.state, |state| self.confirm(state, position));
        self.keep(steps.last().copied().unwrap_or(0), position.key(), node.clone());
        node
    }

    /// Steps lead to the same position again only if the rules never change their mind.
    fn confirm(&self, state: &Bound<PyAny>, position: &Position) -> PyResult<()> {
        let label = || self.label(state, self.status(state, position, MIRROR)?, position, MIRROR);
        if self.has_identity && label()?.key != position.key() {
            return Err(PyValueError::new_err(
                "the same moves led to another position before; `moves` must give equal positions \
                 the same order, so sort any set, and `after` must leave its position unchanged",
            ));
        }
        Ok(())
    }

    fn moves_of<'a>(&self, node: &'a Node) -> &'a Vec<Edge> {
        let ask = |state: &Bound<PyAny>| {
            let given = self.rules.moves.bind(state.py()).call1((state,))?;
            let edge = |played: Bound<PyAny>| (played.unbind(), OnceLock::new());
            // Collecting from any other iterable asks Python for its length, which is slow.
            let moves = match given.cast::<PyList>() {
                Ok(list) => list.iter().map(edge).collect(),
                Err(_) => given
                    .try_iter()?
                    .take(MIRROR.into())
                    .map(|it| it.map(edge))
                    .collect::<PyResult<Vec<_>>>()?,
            };
            match moves {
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
        let (anchor, _, steps) = self.memory().route(&position);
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

    fn greedy_move(
        &self,
        position: Position,
        worth: impl FnMut(Side, Option<Outcome>, &[u64]) -> f32,
    ) -> Option<(u16, f32)> {
        Python::attach(|py| {
            // Other threads get their turn within a long game, and one of them hears Ctrl-C.
            if position.plies % PLIES_IN_A_TURN == PLIES_IN_A_TURN - 1 {
                py.detach(|| ());
            }
            let node = self.node(&position);
            let forgotten =
                self.memory().played.insert(position.plies, position.key(), node.clone());
            drop(forgotten);
            // Only a search sees draws by history.
            let may_repeat = self.is_cyclic || self.says_what_is_reversible();
            (!may_repeat).then(|| self.keep_best_child(py, &node, &position, worth))
        })
    }

    fn hosting(&self, work: &mut (dyn FnMut() + Send)) {
        crate::host::known_to_python(work);
    }

    fn uninterrupted<T>(&self, work: impl FnOnce() -> T) -> T {
        Python::attach(|_| work())
    }
}

/// Unlike `get_or_init`, it never makes one thread wait while another is in Python.
fn known_or<T>(cell: &OnceLock<T>, find: impl FnOnce() -> T) -> &T {
    cell.get().unwrap_or_else(|| {
        let found = find();
        cell.get_or_init(|| found)
    })
}

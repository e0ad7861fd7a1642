//! A small game as a table of all its positions. Python is asked again only for text.

use std::ops::Range;
use std::sync::Arc;

use afterstate::{Error, Game, Outcome, Side};
use pyo3::prelude::*;
use rustc_hash::FxHashMap;

use super::live::Live;
use super::position::{MIRROR, Position};

const MOST_POSITIONS: usize = 250_000;
/// Of moves, mirror images and words of inputs together.
const MOST_ENTRIES: usize = 8_000_000;

/// A position is its number in the table, and the start is 0.
#[derive(Clone)]
pub struct Listed(Arc<Table>);

struct Table {
    live: Live,
    rows: Vec<Row>,
    number_of: FxHashMap<u128, u32>,
    /// For each move: where it leads, and whether it is reversible.
    moves: Vec<(u32, bool)>,
    /// For each position in turn, its mirror images and its inputs.
    images: Vec<u32>,
    feature_bits: Vec<u64>,
    symmetries: usize,
    words: usize,
}

struct Row {
    key: u128,
    /// The position and the step by which it was found.
    origin: (u32, u16),
    moves: Range<u32>,
    turn: Side,
    outcome: Option<Outcome>,
    canonical: u32,
    can_win_now: bool,
}

impl Listed {
    /// `None` if the game is too large.
    pub fn of(live: &Live) -> Option<Self> {
        let mut table = Table {
            live: live.clone(),
            rows: Vec::new(),
            number_of: FxHashMap::default(),
            moves: Vec::new(),
            images: Vec::new(),
            feature_bits: Vec::new(),
            symmetries: live.symmetries(),
            words: live.feature_count().div_ceil(64),
        };
        // Depth first, since the live game remembers the latest positions. Mirror images wait, so
        // that a position which can be played into is found by moves alone.
        let (mut unplayed, mut unmirrored) = (Vec::new(), Vec::new());
        table.number(live.start(), (0, 0), &mut unplayed);
        loop {
            if let Some((number, position)) = unplayed.pop() {
                table.add_moves(number, position, &mut unplayed);
                unmirrored.extend((table.symmetries > 1).then_some((number, position)));
            } else if let Some((number, position)) = unmirrored.pop() {
                table.add_images(number, position, &mut unplayed);
            } else {
                break;
            }
            let entries = table.moves.len() + table.images.len() + table.feature_bits.len();
            if table.rows.len() > MOST_POSITIONS || entries > MOST_ENTRIES {
                return None;
            }
        }
        if !live.says_what_is_reversible() {
            table.mark_cycles();
        }
        Some(Self(Arc::new(table)))
    }

    pub fn key(&self, number: u32) -> u128 {
        self.row(number).key
    }

    pub fn live_at(&self, mut number: u32) -> (&Live, Position) {
        let (live, mut steps) = (&self.0.live, Vec::new());
        while number != 0 {
            steps.push(self.row(number).origin.1);
            number = self.row(number).origin.0;
        }
        (live, steps.iter().rev().fold(live.start(), |at, &step| live.step(&at, step)))
    }

    pub fn of_state(&self, state: Py<PyAny>) -> Result<u32, Error> {
        self.find(self.0.live.anchored(state))
    }

    fn find(&self, position: Position) -> Result<u32, Error> {
        let found = self.0.number_of.get(&position.key()).copied();
        found.ok_or_else(|| Error::new("no moves lead from the start to this position"))
    }

    #[inline]
    fn row(&self, number: u32) -> &Row {
        &self.0.rows[number as usize]
    }

    #[inline]
    fn nth_move(&self, number: u32, played: u16) -> (u32, bool) {
        self.0.moves[self.row(number).moves.start as usize + usize::from(played)]
    }
}

type Found = Vec<(u32, Position)>;

impl Table {
    /// A new position gets a row, and is added to `found`.
    fn number(&mut self, position: Position, origin: (u32, u16), found: &mut Found) -> u32 {
        let number = *self.number_of.entry(position.key()).or_insert(self.rows.len() as u32);
        if number as usize == self.rows.len() {
            let (key, turn) = (position.key(), self.live.turn(position));
            let (outcome, canonical) = (self.live.outcome(position), number);
            self.rows.push(Row {
                key,
                origin,
                moves: 0..0,
                turn,
                outcome,
                canonical,
                can_win_now: false,
            });
            self.images.resize(self.rows.len() * self.symmetries, number);
            self.feature_bits.resize(self.rows.len() * self.words, 0);
            self.live
                .feature_bits(position, &mut self.feature_bits[number as usize * self.words..]);
            found.push((number, position));
        }
        number
    }

    fn add_moves(&mut self, number: u32, position: Position, found: &mut Found) {
        let (live, first) = (self.live.clone(), self.moves.len() as u32);
        if live.outcome(position).is_none() {
            live.moves(position, |played| {
                let after = live.after(position, played);
                let target = self.number(after, (number, played), found);
                self.moves.push((target, live.is_reversible(position, played)));
                let row = &mut self.rows[number as usize];
                row.can_win_now |= live.outcome(after) == Some(Outcome::Won(row.turn));
            });
        }
        self.rows[number as usize].moves = first..self.moves.len() as u32;
    }

    fn add_images(&mut self, number: u32, position: Position, found: &mut Found) {
        for symmetry in 1..self.symmetries {
            let origin = (number, MIRROR + symmetry as u16);
            let image = self.number(self.live.mirror(position, symmetry), origin, found);
            self.images[number as usize * self.symmetries + symmetry] = image;
            let row = &mut self.rows[number as usize];
            row.canonical = row.canonical.min(image);
        }
    }

    /// A move is reversible if it stays within a strongly connected component, by Kosaraju's algorithm.
    fn mark_cycles(&mut self) {
        let moves_of = |number: usize| {
            self.rows[number].moves.start as usize..self.rows[number].moves.end as usize
        };
        let mut sources = vec![Vec::new(); self.rows.len()];
        let (mut is_seen, mut finished) = (vec![false; self.rows.len()], Vec::new());
        let mut stack = Vec::from_iter((0..self.rows.len()).map(|number| (number, false)));
        while let Some((number, is_finished)) = stack.pop() {
            if is_finished {
                finished.push(number);
            } else if !std::mem::replace(&mut is_seen[number], true) {
                stack.push((number, true));
                for target in moves_of(number).map(|at| self.moves[at].0 as usize) {
                    sources[target].push(number);
                    stack.push((target, false));
                }
            }
        }
        let mut component = vec![None; self.rows.len()];
        for root in finished.into_iter().rev() {
            let mut stack = vec![root];
            while let Some(number) = stack.pop() {
                if component[number].is_none() {
                    component[number] = Some(root);
                    stack.extend(&sources[number]);
                }
            }
        }
        for number in 0..self.rows.len() {
            for (target, is_reversible) in &mut self.moves[moves_of(number)] {
                *is_reversible = component[*target as usize] == component[number];
            }
        }
    }
}

impl Game for Listed {
    type Position = u32;
    /// Its place in move order.
    type Move = u16;

    fn name(&self) -> String {
        self.0.live.name()
    }

    fn start(&self) -> u32 {
        0
    }

    fn turn(&self, number: u32) -> Side {
        self.row(number).turn
    }

    fn moves(&self, number: u32, each: impl FnMut(u16)) {
        (0..self.row(number).moves.len() as u16).for_each(each);
    }

    fn after(&self, number: u32, played: u16) -> u32 {
        self.nth_move(number, played).0
    }

    fn outcome(&self, number: u32) -> Option<Outcome> {
        self.row(number).outcome
    }

    fn feature_count(&self) -> usize {
        self.0.live.feature_count()
    }

    fn features(&self, number: u32, each: impl FnMut(usize)) {
        let words = &self.0.feature_bits[number as usize * self.0.words..];
        (0..self.feature_count())
            .filter(|input| words[input / 64] >> (input % 64) & 1 == 1)
            .for_each(each);
    }

    fn feature_bits(&self, number: u32, words: &mut [u64]) {
        words
            .copy_from_slice(&self.0.feature_bits[number as usize * self.0.words..][..words.len()]);
    }

    fn write_position(&self, number: u32) -> String {
        let (live, position) = self.live_at(number);
        live.write_position(position)
    }

    fn read_position(&self, text: &str) -> Result<u32, Error> {
        self.find(self.0.live.read_position(text)?)
    }

    fn write_move(&self, number: u32, played: u16) -> String {
        let (live, position) = self.live_at(number);
        live.write_move(position, played)
    }

    fn read_move(&self, number: u32, text: &str) -> Result<u16, Error> {
        let (live, position) = self.live_at(number);
        live.read_move(position, text)
    }

    fn draw(&self, number: u32) -> String {
        let (live, position) = self.live_at(number);
        live.draw(position)
    }

    fn grid(&self, number: u32) -> Vec<Vec<String>> {
        let (live, position) = self.live_at(number);
        live.grid(position)
    }

    fn symmetries(&self) -> usize {
        self.0.symmetries
    }

    fn mirror(&self, number: u32, symmetry: usize) -> u32 {
        self.0.images[number as usize * self.0.symmetries + symmetry]
    }

    fn canonical(&self, number: u32) -> u32 {
        self.row(number).canonical
    }

    fn is_reversible(&self, number: u32, played: u16) -> bool {
        self.nth_move(number, played).1
    }

    fn occurrences_to_draw(&self) -> Option<usize> {
        self.0.live.occurrences_to_draw()
    }

    fn reversible_plies_to_draw(&self) -> Option<usize> {
        self.0.live.reversible_plies_to_draw()
    }

    fn can_win_now(&self, number: u32) -> bool {
        self.row(number).can_win_now
    }

    fn random_move(&self, number: u32, bits: u64) -> u16 {
        ((u128::from(bits) * self.row(number).moves.len() as u128) >> 64) as u16
    }
}

//! Computes the opening table.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::openings::{FEWEST_EMPTY, Openings, key};
use super::solver::{Connect4Solver, Tables};
use super::table::{Bounds, pack_entry, unpack_entry};
use crate::error::Result;
use crate::game::{Game, legal_moves};
use crate::games::Connect4;
use crate::job::Job;
use crate::solve::solver::Solver;

/// The positions share most of their work, if the table can hold it.
const TABLE_BYTES: usize = 1 << if usize::BITS > 32 { 32 } else { 30 };

/// The score of every position up to `plies` and of its best move, and each bound on the way that was
/// costly to find.
pub(crate) fn tabulate_openings(plies: usize, job: &Job) -> Result<Vec<u8>> {
    let game = Arc::new(Connect4::standard());
    let mut by_ply = vec![vec![game.start()]];
    for ply in 0..plies {
        let mut children = Vec::new();
        for &position in &by_ply[ply] {
            let moves = legal_moves(&*game, position).into_iter();
            children.extend(moves.map(|m| game.canonical(game.after(position, m))));
        }
        children.sort_unstable();
        children.dedup();
        by_ply.push(children);
    }
    let positions = Vec::from_iter(by_ply.into_iter().rev().flatten());
    let mut solver = Connect4Solver::new(game.clone(), TABLE_BYTES);
    solver.openings = Openings::NONE;
    let mut entries = BTreeMap::new();
    let mut add = |key: u64, found: Bounds| {
        let known = entries.entry(key).or_insert(Bounds::UNKNOWN);
        *known = known.and(found);
    };
    for (done, &position) in positions.iter().enumerate() {
        let share = done as f64 / positions.len() as f64;
        job.report(Some(share), || format!("solving position {done} of {}", positions.len()));
        let solution = solver.solve(position, &mut |_| job.check_stop())?;
        let score = solution.score.expect("this solver gives scores");
        let exact = Bounds { lower: score, upper: score };
        add(key(position), exact);
        solution.best.into_iter().for_each(|best| add(key(game.after(position, best)), -exact));
    }
    let Tables::Standard(table) = &solver.table else {
        unreachable!("the board is the standard one")
    };
    for (key, bounds) in table.costly.iter().map(|&entry| unpack_entry(entry)) {
        // A column's highest bit marks its height.
        let stones: u32 = (0..7).map(|column| (key >> (7 * column) & 127).ilog2()).sum();
        if 42 - stones as i32 >= FEWEST_EMPTY {
            add(key, bounds);
        }
    }
    Ok(entries
        .into_iter()
        .flat_map(|(key, bounds)| pack_entry(key, 0, bounds).to_le_bytes())
        .collect())
}

//! Programs as players, planned matches, tournaments, and jobs on many boards.

use std::ops::Range;
use std::path::Path;
use std::time::Duration;

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::arena::{self, Agent, Analysis, Arena, Board, Grade, MatchResult, Pair, Solution};
pub use crate::arena::{Entrant, Ply};
use crate::error::Error;

/// [`Arena::agent`], which may also be a program. The arena itself still starts none.
pub fn agent_or_program(arena: &Arena, name: &str, move_limit: Duration) -> Result<Agent, Error> {
    arena.clone().with_programs(move_limit).agent(name)
}

/// The answer of a player that was stopped, which is no fault of its own.
pub fn interrupted() -> Error {
    Error::interrupted()
}

/// A grade on the whole game or on a file. With `keep_going`, a failure to move is a forfeit.
/// Then it may `hunt` for a game that beats the player.
pub fn grade(
    arena: &Arena,
    agent: &Agent,
    positions: Option<&Path>,
    keep_going: bool,
    hunt: Duration,
) -> Result<Grade, Error> {
    arena.hunt(agent, arena.grade_keeping_on(agent, positions, keep_going)?, hunt, keep_going)
}

/// `plan` is a `MatchPlan` as JSON.
pub fn play_match(arena: &Arena, players: [&Agent; 2], plan: &str) -> Result<MatchResult, Error> {
    let (result, end) = arena.play_planned_match(players, &read(plan)?)?;
    end.map(|()| result)
}

/// [`Arena::solve`] for each board, on all threads.
pub fn solve_all(arena: &Arena, boards: &[Board]) -> Result<Vec<Solution>, Error> {
    arena.solve_all(boards)
}

/// Draws the board with each move's score, as PNG or SVG.
pub fn save_picture(of: &Analysis, board: &Board, player: &str, path: &Path) -> Result<(), Error> {
    of.save_picture(board, player, path)
}

/// Hands over the plies of each game in order. The first `random_plies` are random, and a share
/// `exploration` of the rest.
pub fn self_play(
    arena: &Arena,
    agent: &Agent,
    games: usize,
    (random_plies, exploration): (usize, f64),
    each: &mut (dyn FnMut(Vec<Ply>) + Send),
) -> Result<(), Error> {
    arena.self_play(agent, games, random_plies, exploration, each)
}

/// A tournament's player under `name`. `identity` tells it from another of that name.
pub fn entrant(agent: Agent, name: &str, identity: Vec<u8>) -> Entrant {
    Entrant { agent: agent.named(name), identity }
}

/// Plays some pairs of a [`Tournament::schedule`], as JSON for [`Tournament::add`].
pub fn play_pairs(
    arena: &Arena,
    entrants: &[Entrant],
    schedule: &str,
    pairs: Range<usize>,
) -> Result<String, Error> {
    let (players, mut played) = (Vec::from_iter(entrants.iter().map(|it| &it.agent)), Vec::new());
    arena.play_pairs(&players, &read(schedule)?, pairs, &mut |pair| {
        played.push(pair);
        Ok(())
    })?;
    Ok(write(&played))
}

/// A tournament whose pairs may be played elsewhere. It holds its folder until it is dropped.
#[expect(missing_debug_implementations)]
pub struct Tournament(arena::Tournament);

impl Tournament {
    /// Begins in `folder`, or goes on there. `plan` is a `MatchPlan` as JSON.
    pub fn open(
        arena: &Arena,
        entrants: &[Entrant],
        plan: &str,
        folder: &Path,
    ) -> Result<Self, Error> {
        let schedule = arena.schedule_tournament(entrants.len(), read(plan)?)?;
        arena.open_tournament(entrants, schedule, folder).map(Self)
    }

    /// Who plays whom, as JSON.
    pub fn schedule(&self) -> String {
        write(&self.0.schedule)
    }

    /// The pairs of the schedule that are still to be played.
    pub fn unplayed(&self) -> Range<usize> {
        self.0.unplayed()
    }

    /// Takes what [`play_pairs`] gave for the first of the unplayed pairs.
    pub fn add(&mut self, pairs: &str) -> Result<(), Error> {
        read::<Vec<Pair>>(pairs)?.into_iter().try_for_each(|pair| self.0.add(pair))
    }

    /// Writes the checkpoint.
    pub fn save(&mut self) -> Result<(), Error> {
        self.0.save()
    }

    /// Plays what is left, and gives the standings as JSON.
    pub fn finish(
        &mut self,
        arena: &Arena,
        entrants: &[Entrant],
        grades: bool,
    ) -> Result<String, Error> {
        arena.finish_tournament(&mut self.0, entrants, grades).map(|standings| write(&standings))
    }
}

fn read<T: DeserializeOwned>(json: &str) -> Result<T, Error> {
    serde_json::from_slice(json.as_bytes()).map_err(|cause| Error::new(cause.to_string()))
}

fn write(data: &impl Serialize) -> String {
    serde_json::to_string(data).expect("it is plain data")
}

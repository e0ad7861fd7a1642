//! `match`: which openings are played, and where the games are saved.

use std::path::PathBuf;
use std::sync::Arc;

use super::{Agent, Arena, Rules};
use crate::error::{Error, Result, refuse};
use crate::game::{Game, History};
use crate::job::Job;
use crate::judge::{MatchResult, play_match, random_opening};
use crate::random::{Purpose, Random};
use crate::store::{check_writable, write_atomically};
use crate::text::{entries_in, read_file};

const USUAL_GAMES: usize = 200;
const MOST_GAMES: usize = 10_000_000;

#[derive(Default)]
pub(crate) struct MatchPlan {
    /// By default, two for each opening of a list.
    pub games: Option<usize>,
    pub openings: Option<PathBuf>,
    /// Opens each pair with this many random plies, instead of the game's usual openings.
    pub random_plies: Option<usize>,
    pub record: Option<PathBuf>,
}

impl Arena {
    /// Plays pairs of games from varied openings, with the sides swapped. By default there are 200
    /// games, or in checkers the 288 of the tournament ballots.
    pub fn play_match(
        &self,
        player: &Agent,
        opponent: &Agent,
        games: Option<usize>,
    ) -> Result<MatchResult, Error> {
        self.play_planned_match([player, opponent], &MatchPlan { games, ..MatchPlan::default() })
    }

    pub(crate) fn play_planned_match(
        &self,
        players: [&Agent; 2],
        plan: &MatchPlan,
    ) -> Result<MatchResult> {
        self.table.play_match(players, plan, &self.job)
    }
}

pub(super) trait Matches {
    fn play_match(&self, players: [&Agent; 2], plan: &MatchPlan, job: &Job) -> Result<MatchResult>;
}

impl<G: Game> Matches for Arc<Rules<G>> {
    fn play_match(
        &self,
        [player, opponent]: [&Agent; 2],
        plan: &MatchPlan,
        job: &Job,
    ) -> Result<MatchResult> {
        let game = &*self.game;
        let mut listed = match (&plan.openings, self.deck.filter(|_| plan.random_plies.is_none())) {
            (Some(path), _) => {
                self.read_openings(&read_file(path)?).map_err(|error| error.at(path.display()))?
            }
            (None, Some(deck)) => {
                deck().iter().map(|moves| History::of(game, game.start(), moves)).collect()
            }
            (None, None) => Vec::new(),
        };
        let games =
            plan.games.unwrap_or(if listed.is_empty() { USUAL_GAMES } else { 2 * listed.len() });
        if !(1..=MOST_GAMES).contains(&games) {
            refuse!("a match has 2 to {MOST_GAMES} games, not {games}");
        } else if games % 2 == 1 {
            job.warn(format!("games are played in pairs, so there will be {}", games + 1));
        }
        let pairs = games.div_ceil(2);
        if pairs < listed.len() && plan.openings.is_none() {
            Random::new(job.seed, Purpose::Opening, 0).shuffle(&mut listed);
        }
        plan.record.as_deref().map_or(Ok(()), check_writable)?;

        let plies = plan.random_plies.unwrap_or(self.opening_plies);
        let opening = |pair: usize| match listed.len() {
            0 => random_opening(
                game,
                plies,
                &mut Random::new(job.seed, Purpose::Opening, pair as u64),
            ),
            count => listed[pair % count].clone(),
        };
        let names = [player.name(), opponent.name()];
        let record = |index: usize, history: &History<G>, outcome| {
            let mut names = names;
            names.rotate_left(index % 2);
            plan.record.as_ref().map_or_else(String::new, |_| {
                self.records.write(self, index + 1, names, history, outcome)
            })
        };
        let (result, records) = play_match(
            game,
            [player.maker(self)?, opponent.maker(self)?],
            pairs,
            opening,
            record,
            job,
        )?;
        if let Some(path) = &plan.record {
            write_atomically(path, records.concat().as_bytes())?;
        }
        Ok(MatchResult { opponent: opponent.name().into(), ..result })
    }
}

impl<G: Game> Rules<G> {
    /// A line an opening, a table with a column of them, or a file of games.
    fn read_openings(&self, text: &str) -> Result<Vec<History<G>>> {
        let first = entries_in(text)
            .next()
            .and_then(|(_, entry)| entry.ok())
            .unwrap_or_default()
            .to_lowercase();
        let is_heading = |name: &str| {
            ["moves", "opening", "position", "fen"].contains(&name.trim().trim_matches('"'))
        };
        let column = ['\t', ';', ',']
            .into_iter()
            .find_map(|gap| Some((gap, first.split(gap).position(is_heading)?)));
        let openings: Result<Vec<_>> = if first.starts_with('{')
            || first.starts_with('[') && first.contains(" \"") && first.ends_with("\"]")
        {
            self.records.read(self, text).map(|record| record.game).collect()
        } else {
            // Cells are cut from the line as it was written, since tidying drops an empty first one.
            let lines: Vec<_> = text.lines().collect();
            let read = |(number, entry): (usize, Result<String>)| {
                let cell = column.map(|(gap, column)| {
                    crate::text::tidy(&cell_of(lines[number - 1], gap, column))
                });
                cell.unwrap_or(entry)
                    .and_then(|cell| self.read_opening(&cell))
                    .map_err(|error| error.at(format!("line {number}")))
            };
            entries_in(text).skip(usize::from(column.is_some())).map(read).collect()
        };
        let openings = openings?;
        if let Some(index) =
            openings.iter().position(|opening| opening.outcome(&self.game).is_some())
        {
            refuse!(
                "opening {} is a finished game; an opening must leave a move to play",
                index + 1
            );
        } else if openings.is_empty() {
            refuse!("there is no opening; write one a line, as a position or as moves");
        }
        Ok(openings)
    }
}

/// One cell of a table's row. A `gap` inside double quotes belongs to the cell.
fn cell_of(row: &str, gap: char, column: usize) -> String {
    let mut is_quoted = false;
    let mut cells = row.split(|c| {
        is_quoted ^= c == '"';
        c == gap && !is_quoted
    });
    cells.nth(column).unwrap_or_default().into()
}

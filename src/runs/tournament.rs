//! A tournament's folder: every game as it ends, and a checkpoint to go on from.

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};

use super::standings::{Entry, Standings};
use crate::error::{Error, Result, quote, refuse};
use crate::game::Verdict;
use crate::judge::{CrossTable, Forfeit, Grade, Openings, Pair, Schedule};
use crate::notation::read_file;
use crate::store::{FolderLock, Journal, as_text, claim_folder, csv_row, write_atomically};

const VERSION: u32 = 1;
const CHECKPOINT: &str = "tournament.json";
const CHECKPOINT_GAP: Duration = Duration::from_millis(250);
const HEADINGS: &str = "game,first,second,result,plies,forfeit_position,forfeit_cause\n";

/// `tournament.json`. It never says how to start a player: the caller names them all again.
#[derive(Serialize, Deserialize)]
struct Checkpoint {
    version: u32,
    release: String,
    game: String,
    seed: u64,
    /// A checksum of the openings.
    openings: u32,
    entries: Vec<Entry>,
    /// The pairs of games that are played.
    pairs: usize,
    table: CrossTable,
    /// The bytes of `games.csv` and of the records, up to those pairs.
    lengths: [u64; 2],
}

pub(crate) struct Tournament {
    pub schedule: Schedule,
    folder: PathBuf,
    state: Checkpoint,
    journals: [Journal; 2],
    saved: Instant,
    _lock: FolderLock,
}

impl Tournament {
    /// Begins in `folder`, or goes on with the same tournament there. Nothing changes on a refusal.
    pub(crate) fn open(
        folder: &Path,
        game: &str,
        seed: u64,
        entries: Vec<Entry>,
        schedule: Schedule,
    ) -> Result<Self> {
        let (_lock, path) = (claim_folder(folder)?, folder.join(CHECKPOINT));
        let openings = match &schedule.openings {
            Openings::RandomPlies(plies) => *plies as u32,
            Openings::Listed(_, listed) => crc32c::crc32c(format!("{listed:?}").as_bytes()),
        };
        let mut state = Checkpoint {
            version: VERSION,
            release: env!("CARGO_PKG_VERSION").into(),
            game: game.into(),
            seed,
            openings,
            table: CrossTable::new(entries.len()),
            entries,
            pairs: 0,
            lengths: [0; 2],
        };
        let files = ["games.csv", if game == "checkers" { "games.pdn" } else { "games.jsonl" }]
            .map(|name| folder.join(name));
        if path.exists() {
            let saved =
                Checkpoint::read(&read_file(&path)?).map_err(|error| error.at(path.display()))?;
            if let Some(difference) = saved.difference(&state, &schedule) {
                refuse!(
                    "{} holds a tournament with {difference}; choose another folder",
                    folder.display()
                );
            }
            state = saved;
        } else if let Some(file) = files.iter().find(|file| file.exists()) {
            refuse!(
                "{} is there already, and is no tournament's; choose another folder",
                file.display()
            );
        }
        let journals =
            [Journal::at(&files[0], state.lengths[0])?, Journal::at(&files[1], state.lengths[1])?];
        let mut tournament =
            Self { schedule, folder: folder.into(), state, journals, saved: Instant::now(), _lock };
        tournament.save().map(|()| tournament)
    }

    /// The pairs of the schedule that are still to be played.
    pub(crate) fn unplayed(&self) -> Range<usize> {
        self.state.pairs..self.schedule.pairs()
    }

    /// Takes the first of the [`Tournament::unplayed`] pairs.
    pub(crate) fn add(&mut self, pair: Pair) -> Result<()> {
        let (two, state) = (self.schedule.players_of(self.state.pairs), &mut self.state);
        let mut rows = if state.pairs == 0 { HEADINGS.into() } else { Vec::new() };
        for (nth, game) in pair.iter().enumerate() {
            let [first, second] =
                [nth, 1 - nth].map(|seat| as_text(&state.entries[two[seat]].name));
            let result = match if nth == 0 { game.verdict } else { -game.verdict } {
                Verdict::Win => "first",
                Verdict::Draw => "draw",
                Verdict::Loss => "second",
            };
            let (position, cause) =
                game.forfeit.as_ref().map_or(("", ""), |it| (&it.position, &it.cause));
            let [number, plies] = [2 * state.pairs + nth + 1, game.plies].map(|n| n.to_string());
            rows.extend(csv_row([
                number,
                first,
                second,
                result.into(),
                plies,
                as_text(position),
                as_text(cause),
            ]));
        }
        let records = [&*pair[0].record, &pair[1].record].concat();
        self.journals[0].add(&rows)?;
        self.journals[1].add(records.as_bytes())?;

        state.lengths =
            [state.lengths[0] + rows.len() as u64, state.lengths[1] + records.len() as u64];
        state.table.add(two, [pair[0].verdict, pair[1].verdict]);
        state.pairs += 1;
        for game in pair.into_iter().filter(|game| game.forfeit.is_some()) {
            let loser = &mut state.entries[two[usize::from(game.verdict == Verdict::Win)]];
            loser.forfeits += 1;
            loser.failure = loser.failure.take().or(game.forfeit);
        }
        self.save_if_due()
    }

    /// The players that have not been graded yet.
    pub(crate) fn ungraded(&self) -> Vec<usize> {
        let entries = self.state.entries.iter().enumerate();
        entries.filter(|(_, entry)| entry.grade.is_none()).map(|(player, _)| player).collect()
    }

    /// A player that fails while it is graded gets no grade, and loses nothing else.
    pub(crate) fn add_grade(&mut self, player: usize, grade: Result<Grade>) -> Result<()> {
        self.state.entries[player].grade = Some(match grade {
            Ok(grade) => Ok((grade.mistakes, grade.unbeatable)),
            Err(error) => Err(Forfeit::of(error, String::new())?.cause),
        });
        self.save_if_due()
    }

    fn save_if_due(&mut self) -> Result<()> {
        if self.saved.elapsed() < CHECKPOINT_GAP { Ok(()) } else { self.save() }
    }

    pub(crate) fn save(&mut self) -> Result<()> {
        self.journals.iter().try_for_each(Journal::secure)?;
        let json = serde_json::to_vec(&self.state).expect("a checkpoint is plain data");
        write_atomically(&self.folder.join(CHECKPOINT), &json)?;
        self.saved = Instant::now();
        Ok(())
    }

    /// Rates the players, and saves the tables and the chart.
    pub(crate) fn conclude(&mut self) -> Result<Standings> {
        self.save()?;
        let standings = Standings::of(&self.state.entries, &self.state.table, &self.schedule);
        standings.save(&self.state.game, &self.folder).map(|()| standings)
    }
}

impl Checkpoint {
    fn read(text: &str) -> Result<Self> {
        let damaged = || {
            Error::new(
                "this is no tournament's checkpoint, or it is damaged; choose another folder",
            )
        };
        let json: serde_json::Value =
            serde_json::from_slice(text.as_bytes()).map_err(|_| damaged())?;
        if let Some(version) = json["version"].as_u64().filter(|&found| found > VERSION.into()) {
            refuse!(
                "it has format version {version}, and this release reads {VERSION}; update afterstate"
            );
        }
        let saved: Self = serde_json::from_value(json).map_err(|_| damaged())?;
        if saved.table.holds(saved.entries.len(), saved.pairs) { Ok(saved) } else { Err(damaged()) }
    }

    /// What keeps this from going on as the tournament that is `wanted`.
    fn difference(&self, wanted: &Self, schedule: &Schedule) -> Option<String> {
        let mut both = self.entries.iter().zip(&wanted.entries);
        let changed = both.find(|(a, b)| (&a.name, a.identity) != (&b.name, b.identity));
        Some(match changed {
            _ if self.game != wanted.game => format!("another game, {}", quote(&self.game)),
            _ if self.seed != wanted.seed => format!("another seed, {}", self.seed),
            Some((a, b)) if a.name == b.name => {
                format!("another player under the name {}", quote(&a.name))
            }
            Some((a, b)) => format!("{} in the place of {}", quote(&a.name), quote(&b.name)),
            None if self.entries.len() != wanted.entries.len() => {
                format!("{} players", self.entries.len())
            }
            None if self.openings != wanted.openings => "other openings".into(),
            None if self.pairs > schedule.pairs() => "more games".into(),
            None => return None,
        })
    }
}

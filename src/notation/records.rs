//! Files of games: PDN for checkers, and a JSON object a line for the others.

use serde::{Deserialize, Serialize};

use super::entries::entries_in;
use super::games::Notation;
use super::signs::plain_signs;
use crate::error::{Error, Result, quote, refuse};
use crate::game::{Game, History, Outcome, Side};
use crate::games::Checkers;
use crate::games::checkers::pdn;

const VERSION: u32 = 1;

pub(crate) struct Recorded<G: Game> {
    pub tags: Vec<(String, String)>,
    /// The result that a PDN record claims.
    pub result: Option<Outcome>,
    /// An error names the record and the line.
    pub game: Result<History<G>>,
}

pub(crate) struct Transcript<'a, G: Game> {
    /// Its number in a match.
    pub round: Option<usize>,
    /// The names of the first side and the second.
    pub players: [&'a str; 2],
    pub history: &'a History<G>,
    /// `None` while it is open.
    pub outcome: Option<Outcome>,
    /// Why the loser could not move in the last position, if it lost that way.
    pub forfeit: Option<&'a str>,
}

/// What is written with a game that has been reviewed.
pub(crate) struct Annotations<'a> {
    pub tags: &'a [(String, String)],
    pub result: Option<Outcome>,
    pub remarks: Vec<pdn::Remark>,
}

type Records<'a, G> = Box<dyn Iterator<Item = Recorded<G>> + 'a>;

pub(crate) trait RecordFormat<G: Game>: Send + Sync {
    fn read<'a>(&self, notation: &'a Notation<G>, text: &'a str) -> Records<'a, G>;

    fn write(&self, notation: &Notation<G>, game: Transcript<G>) -> String;

    fn annotate(&self, _: &History<G>, _: &Annotations) -> Result<String> {
        refuse!("only checkers has PDN to annotate; for another game, save what `--json` prints")
    }
}

pub(crate) struct Pdn;

impl RecordFormat<Checkers> for Pdn {
    fn read<'a>(&self, notation: &'a Notation<Checkers>, text: &'a str) -> Records<'a, Checkers> {
        // A game a line is no PDN, where a line's end ends nothing.
        let rows = || JsonLines.read(notation, text);
        let are_rows = || rows().next().is_some() && rows().all(|row| row.game.is_ok());
        if are_rows() && pdn::read(text).any(|record| record.game.is_err()) {
            return rows();
        }
        Box::new(pdn::read(text).map(|record| Recorded {
            tags: record.tags,
            result: record.game.as_ref().ok().and_then(|replay| replay.result),
            game: record.game.map(|replay| History::of(&Checkers, replay.start, &replay.moves)),
        }))
    }

    fn write(&self, _: &Notation<Checkers>, game: Transcript<Checkers>) -> String {
        let Transcript { round, players: [black, white], history, outcome, forfeit } = game;
        let round = round.map(|number| number.to_string());
        let mut tags =
            vec![("Event", if round.is_some() { "afterstate match" } else { "afterstate" })];
        tags.extend(round.as_deref().map(|round| ("Round", round)));
        tags.extend([("Black", black), ("White", white)]);
        tags.extend(forfeit.map(|cause| ("Forfeit", cause)));
        pdn::write(&tags, &replay(history, outcome))
    }

    fn annotate(&self, history: &History<Checkers>, with: &Annotations) -> Result<String> {
        Ok(pdn::annotate(with.tags, &replay(history, with.result), &with.remarks))
    }
}

fn replay(history: &History<Checkers>, result: Option<Outcome>) -> pdn::Replay {
    pdn::Replay { start: history.position_at(0), moves: history.moves().to_vec(), result }
}

/// It also reads a line of plain moves, or a position.
pub(crate) struct JsonLines;

#[derive(Serialize, Deserialize)]
struct JsonRecord {
    version: u32,
    game: String,
    first: String,
    second: String,
    start: String,
    moves: Vec<String>,
    /// `first`, `second`, `draw` or `open`.
    result: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    forfeit: Option<String>,
}

impl<G: Game> RecordFormat<G> for JsonLines {
    fn read<'a>(&self, notation: &'a Notation<G>, text: &'a str) -> Records<'a, G> {
        Box::new(entries_in(text).zip(1..).map(|((line, entry), number)| {
            let mut tags = Vec::new();
            let game = entry.and_then(|entry| {
                if !entry.starts_with('{') {
                    return notation.read_opening(&entry);
                }
                let record = read_json(&entry)?;
                if record.game != notation.game.name() {
                    refuse!(
                        "this is a game of {}, not {}",
                        quote(&record.game),
                        notation.game.name()
                    );
                }
                tags = vec![
                    ("First".into(), record.first),
                    ("Second".into(), record.second),
                    ("Result".into(), record.result),
                ];
                notation
                    .replay(notation.read(&record.start)?, record.moves.iter().map(String::as_str))
            });
            Recorded {
                tags,
                result: None,
                game: game.map_err(|error| error.at(format!("record {number}, line {line}"))),
            }
        }))
    }

    fn write(&self, notation: &Notation<G>, game: Transcript<G>) -> String {
        let record = JsonRecord {
            version: VERSION,
            game: notation.game.name(),
            first: plain_signs(game.players[0]),
            second: plain_signs(game.players[1]),
            start: notation.game.write_position(game.history.position_at(0)),
            moves: notation.write_moves(game.history),
            result: match game.outcome {
                Some(Outcome::Won(Side::First)) => "first".into(),
                Some(Outcome::Won(Side::Second)) => "second".into(),
                Some(Outcome::Drawn) => "draw".into(),
                None => "open".into(),
            },
            forfeit: game.forfeit.map(plain_signs),
        };
        serde_json::to_string(&record).expect("a record is plain data") + "\n"
    }
}

fn read_json(line: &str) -> Result<JsonRecord> {
    let unsound = |cause| Error::new(format!("this is not a record that `match` wrote: {cause}"));
    let fields: serde_json::Value = serde_json::from_slice(line.as_bytes()).map_err(unsound)?;
    match fields["version"].as_u64() {
        _ if fields["game"].is_null() => refuse!(
            "this JSON is another program's; give a PDN file, a file that `match --record` wrote, \
             or with `--game` a line of moves for each game"
        ),
        Some(version) if version != u64::from(VERSION) => refuse!(
            "the record has format version {version}, and this release reads {VERSION}; update afterstate"
        ),
        Some(_) => serde_json::from_value(fields).map_err(unsound),
        None => refuse!("the record's `version` must be a whole number, such as {VERSION}"),
    }
}

/// The game of the first sound record, where the records are JSON and not PDN.
pub(crate) fn game_of_records(text: &str) -> Result<Option<String>> {
    let lines = || entries_in(text).filter_map(|(_, entry)| entry.ok());
    let begins = lines().next().is_some_and(|line| line.starts_with("{\"") && line.contains("\":"));
    // After a title only a sound record counts, since a PDN comment may look like one.
    if begins || lines().nth(1).is_some_and(|line| read_json(&line).is_ok()) {
        let sound = lines().find_map(|line| read_json(&line).ok());
        return Ok(Some(sound.map_or("tictactoe".into(), |record| record.game)));
    }
    let inside = text.trim_start_matches(|c: char| c.is_whitespace() || "[{".contains(c));
    let key = inside.strip_prefix('"').and_then(|rest| rest.split_once('"'));
    if key.is_some_and(|(_, after)| after.starts_with(':')) {
        refuse!(
            "this JSON is an array or is indented; give what `match --record` wrote, each record \
             on a line of its own, or with `--game` a line of moves for each game"
        );
    }
    Ok(None)
}

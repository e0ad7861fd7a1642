//! Routes about one position: the board, a player's move and scores, and the truth.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::player::{NAMES, Player};
use super::reply::{Refusal, Reply, json};
use super::task::Task;
use super::{limits, training_request};
use crate::arena::{Agent, Arena, Board, Grade, Outcome, Picture, Piece, Side, Style};

/// A game so far, and who is asked about it. The moves travel too, since they decide draws by history.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Question {
    game: String,
    position: Option<String>,
    #[serde(default)]
    pub moves: Vec<String>,
    player: Option<Player>,
    seed: Option<u64>,
    /// For a record that is written.
    #[serde(default)]
    pub tags: Vec<(String, String)>,
}

impl Question {
    pub(super) fn arena(&self, task: &Task) -> Reply<Arena> {
        if self.moves.len() > limits::PLIES {
            let most = limits::PLIES;
            return Err(Refusal::limit(format!("a game may have {most} moves at most")));
        }
        Ok(task.arena(&self.game)?.with_seed(self.seed.unwrap_or(task.api.settings.seed)))
    }

    pub(super) fn start(&self) -> &str {
        self.position.as_deref().unwrap_or("start")
    }

    pub(super) fn agent(&self, task: &Task, arena: &Arena) -> Reply<Agent> {
        let unnamed = || Refusal::input(r#"give a `player`, such as {"name": "hard"}"#.into());
        self.player.as_ref().ok_or_else(unnamed)?.agent(task, arena)
    }

    pub(super) fn searches(&self) -> bool {
        self.player.as_ref().is_some_and(Player::searches)
    }

    fn open(&self, task: &Task) -> Reply<(Arena, Board)> {
        let arena = self.arena(task)?;
        let mut board = arena.board(self.start())?;
        for (ply, played) in (1..).zip(&self.moves) {
            board.play(played).map_err(|error| error.at(format!("ply {ply}")))?;
        }
        Ok((arena, board))
    }
}

/// All that the page needs to draw a board and take a move on it. Sides are 0 and 1.
#[derive(Serialize)]
pub(super) struct BoardView {
    position: String,
    status: &'static str,
    turn: u8,
    winner: Option<u8>,
    picture: Option<Picture>,
    /// The board for people, where it has no picture.
    #[serde(skip_serializing_if = "Option::is_none")]
    text: Option<String>,
    moves: Vec<Value>,
    last: Vec<usize>,
    /// The cells of the line that has won.
    line: Vec<usize>,
    rule: Option<&'static str>,
}

impl From<&Board> for BoardView {
    fn from(board: &Board) -> Self {
        let moves = board.moves().into_iter().zip(board.paths());
        let picture = board.picture();
        let winner =
            if let Some(Outcome::Won(side)) = board.outcome() { Some(side as u8) } else { None };
        let of_lines =
            picture.as_ref().filter(|it| matches!(it.style, Style::Marks | Style::Discs));
        Self {
            line: of_lines.zip(winner).map_or(Vec::new(), |(it, side)| it.longest_line(side)),
            rule: board.rule_at_work(),
            position: board.position(),
            status: board.status(),
            turn: board.turn() as u8,
            winner,
            text: picture.is_none().then(|| board.to_string()),
            picture,
            moves: moves.map(|(name, path)| json!({ "move": name, "path": path })).collect(),
            last: board.last_path(),
        }
    }
}

pub(super) fn game(task: &Task) -> Reply {
    let arena = task.arena(&task.names[0])?;
    let players: Vec<_> = NAMES.into_iter().filter(|name| arena.agent(name).is_ok()).collect();
    let mut recipes = serde_json::Map::new();
    for name in training_request::RECIPES {
        let mut recipe = arena.recipe(name)?;
        recipe.seed = task.api.settings.seed;
        // The classic recipe sees only games of marks on cells.
        if name != "classic" || arena.check_recipe(&recipe).is_ok() {
            recipes.insert(name.into(), training_request::settings(&recipe).into());
        }
    }
    Ok(json(
        json!({ "game": arena.game(), "players": players, "recipes": recipes, "small": arena.is_small() }),
    ))
}

pub(super) fn board(task: &Task) -> Reply {
    Ok(json(BoardView::from(&task.asked::<Question>()?.open(task)?.1)))
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Arrangement {
    game: String,
    pieces: Vec<Option<Piece>>,
    turn: Option<u8>,
}

pub(super) fn arrange(task: &Task) -> Reply {
    let asked: Arrangement = task.asked()?;
    let turn = match asked.turn {
        None => None,
        Some(0) => Some(Side::First),
        Some(1) => Some(Side::Second),
        Some(_) => return Err(Refusal::input("`turn` is 0 or 1".into())),
    };
    Ok(json(BoardView::from(&task.arena(&asked.game)?.arrange(&asked.pieces, turn)?)))
}

pub(super) fn choose(task: &Task) -> Reply {
    let asked: Question = task.asked()?;
    let (arena, mut board) = asked.open(task)?;
    let chosen = arena.choose(&mut asked.agent(task, &arena)?, &board)?;
    board.play(&chosen)?;
    Ok(json(json!({ "move": chosen, "board": BoardView::from(&board) })))
}

pub(super) fn analyze(task: &Task) -> Reply {
    let asked: Question = task.asked()?;
    let (arena, board) = asked.open(task)?;
    Ok(json(arena.analyze(&mut asked.agent(task, &arena)?, &board)?))
}

pub(super) fn solve(task: &Task) -> Reply {
    let (arena, board) = task.asked::<Question>()?.open(task)?;
    let moves = board.moves().into_iter().zip(arena.outcomes(&board)?);
    let moves = moves.map(|(name, outcome)| json!({ "move": name, "outcome": outcome }));
    Ok(json(json!({ "moves": moves.collect::<Vec<_>>() })))
}

pub(super) fn hunt(task: &Task) -> Reply {
    let asked: Question = task.asked()?;
    let arena = asked.arena(task)?;
    Ok(json(arena.hunt(&asked.agent(task, &arena)?, Grade::default(), limits::HUNT_TIME, false)?))
}

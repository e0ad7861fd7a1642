use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};
use serde_json::json;

use super::context::{Context, PLAYER_HELP};
use super::saved_game::{SaveFile, SavedGame};
use super::terminal::{BOLD, Terminal};
use crate::arena::{Agent, Arena, Board, Outcome, Side};
use crate::error::{Error, ErrorKind, Result, refuse};
use crate::notation::{lines, says_nothing, tidy};

/// Play a game in the terminal
#[derive(Args)]
#[command(after_help = "Examples:
  afterstate play
  afterstate play --game connect4 --level beginner --first you --save game.json
  afterstate play --resume game.json")]
pub(super) struct Play {
    #[arg(help = format!("{PLAYER_HELP} [default: trained]"))]
    player: Option<String>,
    /// Who begins; --seed decides the toss
    #[arg(long, value_enum, default_value = "toss", ignore_case = true)]
    first: First,
    /// A model's strength: 1 to 5, or beginner, casual, club, expert, full [default: full; in tic-tac-toe, club]
    #[arg(long)]
    level: Option<String>,
    /// Start from this position, or after these moves
    #[arg(long, value_name = "POSITION", default_value = "start")]
    from: String,
    /// Keep the game in this file, after every move
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    /// Go on with a saved game, against the same player unless another is named
    #[arg(long, value_name = "FILE", conflicts_with = "from")]
    resume: Option<PathBuf>,
}

#[derive(Clone, Copy, ValueEnum)]
enum First {
    You,
    Program,
    Toss,
}

impl Play {
    pub(super) fn run(self, context: &Context) -> Result<()> {
        let of_player = Arena::game_of(self.player.as_deref().as_slice())?;
        let saved = match &self.resume {
            Some(path) => SavedGame::load(context, path, of_player)?,
            None => {
                let arena = context.arena(of_player)?;
                let board = arena.typed_board(&self.from).map_err(|error| error.at("--from"))?;
                SavedGame { arena, board, seating: None }
            }
        };
        let player = match (&self.player, &self.level) {
            (Some(player), _) => player,
            (None, None) => saved.opponent()?.unwrap_or("trained"),
            (None, Some(_)) => saved
                .opponent()?
                .map_or("trained", |name| name.split("@level=").next().unwrap_or(name)),
        };
        let SavedGame { arena, board, seating } = &saved;
        let agent = arena.agent(&match (&self.level, Arena::is_plain_model(player)?) {
            (Some(level), true) => format!("{player}@level={level}"),
            (Some(_), false) => {
                refuse!("--level is for a model with no search named; leave one of them out")
            }
            (None, true) if arena.is_slow() => format!("{player}@level=expert"),
            (None, true) if arena.game() != "tictactoe" => format!("{player}@level=full"),
            (None, _) => player.into(),
        })?;
        let you = match (self.first, seating) {
            (First::You, _) => board.turn(),
            (First::Program, _) => !board.turn(),
            (First::Toss, Some((side, _))) => *side,
            (First::Toss, None) if arena.toss() => board.turn(),
            (First::Toss, None) => !board.turn(),
        };
        let set_up = if self.resume.is_some() { 0 } else { board.played().len() };
        // Another program's record may hold comments, which saving would lose.
        let resumed = self.resume.as_deref().filter(|_| seating.is_some());
        let file = self
            .save
            .as_deref()
            .or(resumed)
            .map(|path| SaveFile::new(path, resumed))
            .transpose()?;
        let SavedGame { arena, board, .. } = saved;
        let move_help = match context.common.columns_from {
            Some(0) => "type a column's number, counting from 0: one less than is shown",
            _ => board.move_help(),
        };
        Session { terminal: &context.terminal, arena, agent, board, you, set_up, move_help, file }
            .play()
    }
}

struct Session<'a> {
    terminal: &'a Terminal,
    arena: Arena,
    agent: Agent,
    board: Board,
    you: Side,
    /// The moves that came with the starting position, and cannot be undone.
    set_up: usize,
    move_help: &'static str,
    file: Option<SaveFile>,
}

impl Session<'_> {
    fn play(mut self) -> Result<()> {
        let (side, opponent) = (self.board.side_name(self.you), self.agent.name());
        let greeting = format!("You are {side}, against {opponent}. {}", self.help());
        self.terminal.answer(&json!({ "you": side, "opponent": opponent }), || greeting)?;
        let mut lines = lines(io::stdin().lock());
        while self.show()? {
            if self.board.turn() != self.you {
                self.answer()?;
                continue;
            }
            let before = self.board.played().len();
            while self.board.played().len() == before {
                if !self.terminal.json {
                    self.terminal.print("Your move: ")?;
                }
                let line = lines.next();
                if !self.terminal.json && (line.is_none() || !io::stdin().is_terminal()) {
                    self.terminal.print("\n")?;
                }
                match line.map(|(_, line)| line.and_then(|line| self.obey(line.trim()))) {
                    None | Some(Ok(false)) => return Ok(()),
                    Some(Ok(true)) => {}
                    Some(Err(error))
                        if matches!(error.kind(), ErrorKind::Io | ErrorKind::Interrupted) =>
                    {
                        return Err(error);
                    }
                    Some(Err(error)) => {
                        self.terminal.answer(&json!({ "error": error.to_string() }), || {
                            format!("Sorry: {error}.")
                        })?
                    }
                }
            }
        }
        Ok(())
    }

    fn answer(&mut self) -> Result<()> {
        let analysis = self.arena.think(&mut self.agent, &self.board)?;
        let chosen = analysis.best.as_deref().expect("an open board has a move");
        self.board.play(chosen)?;
        let mut data = json!({ "move": chosen });
        if let Some(depth) = analysis.depth {
            (data["depth"], data["line"]) = (json!(depth), json!(analysis.line));
        }
        let line =
            analysis.expectation().map_or(String::new(), |line| format!(" It expects, at {line}"));
        self.terminal.answer(&data, || format!("It plays {BOLD}{chosen}{BOLD:#}.{line}"))
    }

    /// From now on the game is kept in this file.
    fn save_as(&mut self, name: &str) -> Result<()> {
        let own = self.file.as_ref().map(SaveFile::path);
        let named = Some(Path::new(name.trim_matches(['"', '\'']))).filter(|_| !name.is_empty());
        let Some(path) = named.or(own) else { refuse!("name a file, as in `save my-game`") };
        let file = SaveFile::new(path, own)?;
        // A mistyped folder must not end the game.
        file.write(&self.board, self.you, self.agent.name())
            .map_err(|error| Error::new(error.to_string()))?;
        let name = self.file.insert(file).path().to_string_lossy();
        self.terminal.answer(&json!({ "saved": name }), || {
            format!("The game is kept in {name} from now on; `play --resume` goes on from there.")
        })
    }

    fn help(&self) -> String {
        format!(
            "To move, {}.\nYou may also type moves, hint, undo, save FILE or quit.",
            self.move_help
        )
    }

    /// Saves and draws the board, and says whether the game goes on.
    fn show(&self) -> Result<bool> {
        if let Some(file) = &self.file {
            file.write(&self.board, self.you, self.agent.name())?;
        }
        let ending = match self.board.outcome() {
            None => "",
            Some(Outcome::Drawn) => "\nIt is a draw.",
            Some(Outcome::Won(side)) if side == self.you => "\nYou win!",
            Some(Outcome::Won(_)) => "\nYou lose.",
        };
        let data = json!({ "position": self.board.position(), "status": self.board.status() });
        self.terminal.answer(&data, || format!("\n{}\n{ending}", self.board))?;
        Ok(ending.is_empty())
    }

    /// Does what was typed, and says whether to go on.
    fn obey(&mut self, typed: &str) -> Result<bool> {
        let (word, name) = typed.split_once(char::is_whitespace).unwrap_or((typed, ""));
        if word.eq_ignore_ascii_case("save") {
            return self.save_as(name.trim()).map(|()| true);
        }
        let line = &tidy(typed)?;
        match line.to_lowercase().as_str() {
            line if says_nothing(line) => {}
            "quit" | "q" | "exit" => return Ok(false),
            "help" | "?" => {
                self.terminal.answer(&json!({ "help": self.help() }), || self.help())?
            }
            "moves" | "m" => {
                self.terminal.answer(&json!({ "moves": self.board.moves() }), || {
                    self.board.moves().join("  ")
                })?
            }
            "hint" | "h" => {
                let hint = self.arena.choose(&mut self.adviser()?, &self.board)?;
                self.terminal.answer(&json!({ "hint": hint }), || format!("Hint: {hint}"))?;
            }
            "undo" | "u" => self.undo()?,
            _ => self.arena.play_typed(&mut self.board, line)?,
        }
        Ok(true)
    }

    /// Goes back to before the user's last move.
    fn undo(&mut self) -> Result<()> {
        let mut board = self.board.clone();
        while board.played().len() > self.set_up && board.undo() {
            if board.turn() == self.you {
                self.board = board;
                return Ok(());
            }
        }
        refuse!("you have no move to undo")
    }

    /// The strongest player that answers at once.
    fn adviser(&self) -> Result<Agent> {
        let search = if self.arena.is_slow() { "mcts@time=1s" } else { "mcts@nodes=50000" };
        self.arena.agent("trained@level=full").or_else(|_| self.arena.agent(search))
    }
}

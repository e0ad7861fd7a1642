//! Outside programs as players: `exec:` gets a line and gives a line, and `ugi:` is an engine.

use std::sync::Arc;
use std::time::Duration;

use super::player::{Budget, Maker, maker};
use super::program::Program;
use super::rule::ByFunction;
use super::strength::Strength;
use crate::error::{Result, quote, refuse};
use crate::game::{Game, History, legal_moves};
use crate::job::Job;
use crate::notation::Notation;

/// For an engine that is given no search of its own.
const USUAL_SEARCH: Budget = Budget::Time(Duration::from_millis(100));

/// A program's command and its protocol, as a player's name gives them.
#[derive(Clone)]
pub(crate) struct Outside {
    words: Vec<String>,
    protocol: Protocol,
}

#[derive(Clone, Copy)]
enum Protocol {
    Exec,
    Ugi(Option<Budget>),
}

impl Outside {
    /// `None` if the name is of another kind of player.
    pub(crate) fn read(name: &str) -> Result<Option<Self>> {
        let (scheme, rest) = name.trim().split_once([':', '：']).unwrap_or_default();
        let is_search = |text: &str| {
            text.contains('=') && text.chars().all(|c| c.is_alphanumeric() || "=.,_".contains(c))
        };
        let (command, protocol) = match (&*scheme.to_lowercase(), rest.rsplit_once('@')) {
            ("exec", _) => (rest, Protocol::Exec),
            ("ugi", Some((command, search))) if is_search(search) => {
                match Strength::read(search)? {
                    Strength { level: None, helpers: 0, budget } => {
                        (command, Protocol::Ugi(budget))
                    }
                    // UGI has no levels, so this one is an argument of the engine.
                    Strength { .. } => (rest, Protocol::Ugi(None)),
                }
            }
            ("ugi", _) => (rest, Protocol::Ugi(None)),
            _ => return Ok(None),
        };
        // On Windows a backslash parts folders, and escapes nothing.
        let command = if cfg!(windows) { command.replace('\\', "/") } else { command.into() };
        match shlex::split(&command) {
            Some(words) if !words.is_empty() => Ok(Some(Self { words, protocol })),
            Some(_) => {
                refuse!("{} names no command; write one, as in `exec:python3 bot.py`", quote(name))
            }
            None => refuse!("{} has a quote that is never closed", quote(name)),
        }
    }

    /// Each player starts the program when it is first asked, and again after a failure.
    pub(crate) fn maker<G: Game>(self, notation: Arc<Notation<G>>, limit: Duration) -> Maker<G> {
        maker(move || {
            let (outside, notation) = (self.clone(), notation.clone());
            let mut seat =
                Seat { outside, limit, program: None, is_ours: false, told: String::new() };
            ByFunction(move |history: &History<G>, job: &Job| {
                let chosen = seat.choose(&notation, history, job);
                // Whatever it writes next could be taken for the next answer.
                seat.program.take_if(|_| chosen.is_err());
                chosen
            })
        })
    }
}

struct Seat {
    outside: Outside,
    limit: Duration,
    program: Option<Program>,
    /// Whether the engine is `afterstate engine`, whose player has a search of its own, or none.
    is_ours: bool,
    /// The last `position` command.
    told: String,
}

impl Seat {
    fn choose<G: Game>(
        &mut self,
        notation: &Notation<G>,
        history: &History<G>,
        job: &Job,
    ) -> Result<G::Move> {
        let (game, position) = (&*notation.game, history.position());
        let legal = legal_moves(game, position);
        let written = Vec::from_iter(legal.iter().map(|&m| game.write_move(position, m)));
        let answer = match self.outside.protocol {
            Protocol::Exec => {
                self.ask_exec(&format!("{}\t{}", notation.write(history), written.join(" ")), job)
            }
            Protocol::Ugi(budget) => {
                self.ask_engine(position_command(notation, history), budget, job)
            }
        };
        match written.iter().position(|name| answer.as_ref() == Ok(name)) {
            Some(index) => Ok(legal[index]),
            None => notation.read_answer(history, answer),
        }
    }

    fn program(&mut self) -> Result<&mut Program> {
        let program =
            self.program.take().map_or_else(|| Program::start(&self.outside.words), Ok)?;
        Ok(self.program.insert(program))
    }

    fn ask_exec(&mut self, question: &str, job: &Job) -> Result<String> {
        if let Some(line) = self.program.as_ref().and_then(Program::unasked) {
            refuse!(
                "it wrote {} unasked; answer each line with one line, and print notes to standard error",
                quote(&line)
            );
        }
        let (limit, program) = (self.limit, self.program()?);
        program.send(question);
        program.wait_for(limit, job, |line| Some(line).filter(|line| !line.is_empty()))
    }

    fn ask_engine(
        &mut self,
        position: String,
        budget: Option<Budget>,
        job: &Job,
    ) -> Result<String> {
        let (limit, is_new) = (self.limit, self.program.is_none());
        if is_new {
            self.program()?.send("ugi");
            self.is_ours = false;
            let is_news = |line: &str| line == "ugiok" || line.starts_with("id name afterstate");
            while self.program()?.wait_for(limit, job, |line| is_news(line).then_some(line))?
                != "ugiok"
            {
                self.is_ours = true;
            }
        }
        let is_same_game = !is_new && position.starts_with(&format!("{} ", self.told));
        let (go, thinking) = match budget.or((!self.is_ours).then_some(USUAL_SEARCH)) {
            None => ("go".into(), Duration::ZERO),
            Some(Budget::Depth(depth)) => (format!("go depth {depth}"), Duration::ZERO),
            Some(Budget::Nodes(nodes)) => (format!("go nodes {nodes}"), Duration::ZERO),
            Some(Budget::Time(time)) => (format!("go movetime {}", time.as_millis().max(1)), time),
        };
        self.told.clone_from(&position);
        let program = self.program()?;
        if !is_same_game {
            program.send(if is_new { "isready" } else { "uginewgame\nisready" });
            program.wait_for(limit, job, |line| line.strip_prefix("readyok"))?;
        }
        program.send(&format!("{}{position}\n{go}", if is_new { "uginewgame\n" } else { "" }));
        program.wait_for(limit + thinking, job, |line| {
            Some(line.strip_prefix("bestmove")?.split_whitespace().next().unwrap_or_default())
        })
    }
}

/// The whole game travels, since its moves decide draws by history.
fn position_command<G: Game>(notation: &Notation<G>, history: &History<G>) -> String {
    let (start, moves) = (history.position_at(0), notation.write_moves(history));
    let start = match start == notation.game.start() {
        true => "startpos".into(),
        false => format!("fen {}", notation.game.write_position(start)),
    };
    let moves =
        if moves.is_empty() { String::new() } else { format!(" moves {}", moves.join(" ")) };
    format!("position {start}{moves}")
}

impl Drop for Seat {
    fn drop(&mut self) {
        if let Some(program) = self.program.take() {
            if let Protocol::Ugi(_) = self.outside.protocol {
                program.send("quit");
            }
            program.dismiss();
        }
    }
}

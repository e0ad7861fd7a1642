//! A player as an engine of the Universal Game Interface.

use std::io;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex};
use std::thread::{self, Scope, ScopedJoinHandle};
use std::time::{Duration, Instant};

use clap::Args;

use super::context::{Context, PLAYER_HELP};
use super::layout::printable;
use super::terminal::Terminal;
use crate::arena::{Agent, Arena, Board, Outcome, Side};
use crate::error::{Error, ErrorKind, Result, quote, refuse};
use crate::job::lock;
use crate::notation::{lines, read_count};

/// A search on the clock takes this share of what is left, and most of the increment.
const MOVES_TO_GO: u64 = 25;
/// A script may send `quit` right behind `go`, so a search gets this long to end by itself.
const GRACE: Duration = Duration::from_secs(1);
const TICK: Duration = Duration::from_millis(1);

/// Be an engine that speaks the Universal Game Interface on standard input and output
#[derive(Args)]
#[command(
    after_help = "A limit in `go` sets the search of a model, mcts or material, unless PLAYER names one.

Examples:
  afterstate engine --game connect4
  afterstate engine runs/checkers-001@nodes=20000"
)]
pub(super) struct Engine {
    #[arg(default_value = "trained", help = PLAYER_HELP)]
    player: String,
}

impl Engine {
    pub(super) fn run(self, context: &Context) -> Result<()> {
        let stop = Arc::<AtomicBool>::default();
        let arena = context.arena_for(&[&self.player])?.with_stop(stop.clone());
        let thinker = Thinker {
            agent: Mutex::new(arena.agent(&self.player)?),
            takes_search: Arena::takes_search(&self.player)?,
            player: self.player,
            terminal: &context.terminal,
            arena,
            stop,
        };
        thread::scope(|scope| {
            let mut session = Session {
                thinker: &thinker,
                scope,
                board: Ok(thinker.arena.start()),
                search: None,
            };
            let end = session.converse();
            session.await_search(Duration::MAX).and(end)
        })
    }
}

struct Session<'a, 'env> {
    thinker: &'a Thinker<'env>,
    scope: &'a Scope<'a, 'env>,
    /// After a bad `position` there is none, so that no move is given for another.
    board: Result<Board>,
    /// The search in progress, and whether only `stop` ends it.
    search: Option<(ScopedJoinHandle<'a, Result<()>>, bool)>,
}

impl Session<'_, '_> {
    fn converse(&mut self) -> Result<()> {
        for (_, line) in lines(io::stdin().lock()) {
            let obeyed = match line.as_deref().map(|line| Vec::from_iter(line.split_whitespace())) {
                Ok(words) if words == ["quit"] => return self.await_search(GRACE),
                Ok(words) => self.obey(&words),
                Err(error) => Err(error.clone()),
            };
            match obeyed {
                Err(error) if error.kind() != ErrorKind::Io => self.thinker.complain(&error)?,
                obeyed => obeyed?,
            }
        }
        Ok(())
    }

    fn obey(&mut self, words: &[&str]) -> Result<()> {
        let Thinker { arena, player, .. } = self.thinker;
        match words {
            [] => return Ok(()),
            ["isready"] => return self.thinker.say("readyok"),
            ["stop"] => return self.await_search(Duration::ZERO),
            _ => self.await_search(Duration::MAX)?,
        }
        match words {
            ["ugi"] => {
                let name =
                    format!("afterstate {} {player} ({})", env!("CARGO_PKG_VERSION"), arena.game());
                self.thinker.say(&format!(
                    "id name {}\nid author the afterstate project\nugiok",
                    printable(&name)
                ))
            }
            ["uginewgame"] => {
                lock(&self.thinker.agent).forget();
                Ok(())
            }
            ["setoption" | "debug", ..] => Ok(()),
            ["position", rest @ ..] => {
                self.board = read_position(arena, rest);
                self.board.as_ref().map(drop).map_err(Error::clone)
            }
            ["query", question] => {
                self.thinker.say(&format!("response {}", response(&self.board.clone()?, question)?))
            }
            ["go", limits @ ..] => {
                let (thinker, is_endless) = (self.thinker, limits.contains(&"infinite"));
                let task = self
                    .board
                    .clone()
                    .and_then(|board| Ok((read_limit(limits, board.turn())?, board)));
                thinker.stop.store(false, Relaxed);
                self.search =
                    Some((self.scope.spawn(move || thinker.go(task, is_endless)), is_endless));
                Ok(())
            }
            _ => refuse!("{} is not a command of UGI", quote(&words.join(" "))),
        }
    }

    /// Gives the search this long, and then stops it. It always answers before it ends.
    fn await_search(&mut self, patience: Duration) -> Result<()> {
        let (Some((search, is_endless)), began) = (self.search.take(), Instant::now()) else {
            return Ok(());
        };
        if is_endless || patience < Duration::MAX {
            while !is_endless && !search.is_finished() && began.elapsed() < patience {
                thread::sleep(TICK);
            }
            self.thinker.stop.store(true, Relaxed);
        }
        search.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    }
}

struct Thinker<'a> {
    terminal: &'a Terminal,
    arena: Arena,
    player: String,
    takes_search: bool,
    /// It is kept while the search stays the same, since its table is slow to make.
    agent: Mutex<Agent>,
    stop: Arc<AtomicBool>,
}

impl Thinker<'_> {
    fn say(&self, line: &str) -> Result<()> {
        self.terminal.print(format!("{line}\n"))
    }

    fn complain(&self, error: &Error) -> Result<()> {
        self.say(&format!(
            "info string error: {}",
            printable(&error.to_string().replace('\n', " "))
        ))
    }

    fn go(&self, task: Result<(Option<String>, Board)>, is_endless: bool) -> Result<()> {
        let chosen = task.and_then(|(search, board)| {
            let mut best = self
                .choose(if is_endless { Some("nodes=1000") } else { search.as_deref() }, &board);
            // A search that is stopped has no move, so an endless one is made of ever longer ones.
            for nodes in
                (11..31).map(|power| 1u64 << power).filter(|_| is_endless && self.takes_search)
            {
                let Ok(better) = self.choose(Some(&format!("nodes={nodes}")), &board) else {
                    break;
                };
                best = Ok(better);
            }
            best.or_else(|error| {
                if error.kind() == ErrorKind::Interrupted {
                    self.choose_at_once(&board)
                } else {
                    Err(error)
                }
            })
        });
        while is_endless && !self.stop.load(Relaxed) {
            thread::sleep(TICK);
        }
        chosen.as_ref().err().map_or(Ok(()), |error| self.complain(error))?;
        self.say(&format!("bestmove {}", chosen.as_deref().unwrap_or("none")))
    }

    fn choose(&self, search: Option<&str>, board: &Board) -> Result<String> {
        let name = match search.filter(|_| self.takes_search) {
            Some(search) => format!("{}@{search}", self.player),
            None => self.player.clone(),
        };
        let mut agent = lock(&self.agent);
        if agent.name() != name {
            // `mcts` has no depth, and keeps its own search.
            let own =
                |error| if self.player == "mcts" { self.arena.agent("mcts") } else { Err(error) };
            *agent = self.arena.agent(&name).or_else(own)?;
        }
        let analysis = self.arena.think(&mut agent, board)?;
        if let (Some(depth), Some(score)) = (analysis.depth, analysis.score()) {
            let (nodes, line) = (analysis.nodes, analysis.line.join(" "));
            self.say(&format!(
                "info depth {depth} nodes {nodes} score cp {:.0} pv {line}",
                100.0 * score + 0.0
            ))?;
        }
        Ok(analysis.best.expect("an open board has a move"))
    }

    /// For a search that was stopped before it had a move.
    fn choose_at_once(&self, board: &Board) -> Result<String> {
        let arena = self.arena.clone().with_stop(Arc::default());
        let who = self.player.rsplit_once('@').map_or(&self.player[..], |(who, _)| who);
        let quick = if Arena::takes_search(who) == Ok(true) {
            format!("{who}@nodes=1000")
        } else {
            "hard".into()
        };
        arena.choose(&mut arena.agent(&quick)?, board)
    }
}

fn read_position(arena: &Arena, words: &[&str]) -> Result<Board> {
    let (start, moves) =
        words.split_at(words.iter().position(|&word| word == "moves").unwrap_or(words.len()));
    let moves = Vec::from_iter(moves.iter().skip(1).map(|played| played.to_string()));
    match start {
        ["startpos"] | ["fen", "startpos"] => arena.replay("start", &moves),
        ["fen", position @ ..] if !position.is_empty() => arena.replay(&position.join(" "), &moves),
        _ => refuse!("write `position startpos` or `position fen POSITION`, and then any `moves`"),
    }
}

fn response(board: &Board, question: &str) -> Result<String> {
    Ok(match (question, board.outcome()) {
        ("p1turn", _) => (board.turn() == Side::First).to_string(),
        ("gameover", outcome) => outcome.is_some().to_string(),
        ("result", Some(Outcome::Won(side))) => format!("p{}win", side as u8 + 1),
        ("result", Some(Outcome::Drawn)) => "draw".into(),
        ("result", None) => "none".into(),
        _ => refuse!("{} is no query; ask p1turn, gameover or result", quote(question)),
    })
}

/// The limit of a `go`, as it would follow a player's `@`.
fn read_limit(words: &[&str], turn: Side) -> Result<Option<String>> {
    let value = |key: &str| {
        let text = words.iter().skip_while(|&&word| word != key).nth(1);
        // A clock may have run past zero.
        text.map(|text| if text.starts_with('-') { Ok(0) } else { read_count(text) }).transpose()
    };
    let [time, increment] = ["time", "inc"].map(|key| value(&format!("p{}{key}", turn as u8 + 1)));
    let increment = increment?.unwrap_or(0);
    let clock =
        time?.map(|left| (left / MOVES_TO_GO).saturating_add(increment / 4 * 3).min(left / 2));
    // Cut to its three highest bits, it stays the same for some moves, and so does the search's table.
    let clock = clock.map(|time| time & (u64::MAX << ((time | 4).ilog2() - 2)));
    // A tenth is kept for the pipes, and for making the search's table.
    let time = value("movetime")?.map(|time| time - time / 10).or(clock);
    Ok(match (value("depth")?, value("nodes")?, time) {
        (Some(depth), ..) => Some(format!("depth={}", depth.max(1))),
        (_, Some(nodes), _) => Some(format!("nodes={}", nodes.max(1))),
        (.., time) => time.map(|time| format!("time={}ms", time.max(1))),
    })
}

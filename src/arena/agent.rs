//! Agents: a player of any game, made from a name, a model or a function.

use std::fmt;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use super::any_game::{AnyGame, AnyMaker, Seat};
use super::board::Board;
use super::handle::Arena;
use crate::error::{Error, Result, quote, refuse};
use crate::model::Model;
use crate::notation::tidy;
use crate::phrases::suggestion;
use crate::players::{Outside, Strength};

pub(super) const NAMES: [&str; 7] =
    ["easy", "random", "hard", "perfect", "mcts", "material", "trained"];

/// Anything that chooses moves: a model, a baseline, the solver, or a function of your own.
///
/// ```
/// let arena = afterstate::Arena::new("connect4")?;
/// let by_name = arena.agent("trained@depth=4")?;
/// let by_model = arena.agent_from_model(&arena.trained()?, "depth=4")?;
/// let mine = arena.agent_from_fn("leftmost", |board| Ok(board.moves().remove(0)));
/// assert_eq!(mine.name(), "leftmost");
///
/// // Each completes X's line in the first column.
/// for mut agent in [by_name, by_model, mine] {
///     assert_eq!(arena.choose(&mut agent, &arena.board("121212")?)?, "1");
/// }
/// # Ok::<(), afterstate::Error>(())
/// ```
pub struct Agent {
    name: String,
    game: Arc<dyn AnyGame>,
    pub(super) seat: Seat,
    /// Whether a move may take long enough to be worth interrupting.
    pub(crate) searches: bool,
}

impl Agent {
    /// The name that it was made from.
    pub fn name(&self) -> &str {
        &self.name
    }

    pub(crate) fn named(self, name: &str) -> Self {
        Self { name: name.into(), ..self }
    }

    /// Comes before each game, so that none depends on another.
    pub(crate) fn forget(&mut self) {
        self.game.forget(&mut self.seat);
    }

    pub(crate) fn asked(&mut self) -> &mut u64 {
        &mut self.seat.asked
    }
}

/// A fresh player of the same kind.
impl Clone for Agent {
    fn clone(&self) -> Self {
        let seat = Seat { maker: self.seat.maker.clone(), player: None, ..self.seat };
        Self { name: self.name.clone(), game: self.game.clone(), seat, ..*self }
    }
}

impl fmt::Debug for Agent {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Agent").field("name", &self.name).field("game", &self.game.name()).finish()
    }
}

enum Kind {
    Named(&'static str),
    Model(Model),
    Program(Outside),
}

/// Who plays, and what follows the `@`.
fn split(name: &str) -> (&str, Option<&str>) {
    let at = |name: &str| name.rfind(['@', '＠']).filter(|_| !Path::new(name).exists());
    let Some(last) = at(name) else { return (name, None) };
    // `@threads` may have an @ of its own.
    let first =
        at(&name[..last]).filter(|&first| name[first..].contains("threads")).unwrap_or(last);
    (&name[..first], Some(name[first..].trim_start_matches(['@', '＠'])))
}

/// Takes a player's name apart: `hard`, `trained@nodes=20000`, `runs/first`.
fn read_name(text: &str) -> Result<(Kind, Strength)> {
    if let Some(program) = Outside::read(text)?.filter(|_| !Path::new(text).exists()) {
        return Ok((Kind::Program(program), Strength::default()));
    }
    let (who, strength) = split(text);
    let tidied = tidy(who)?.to_lowercase();
    let kind = match NAMES.into_iter().find(|name| *name == tidied) {
        Some(name) => Kind::Named(name),
        None if Path::new(who).exists() => Kind::Model(Model::load(who)?),
        None if who.contains('@') && who.contains('=') => {
            refuse!("{} sets two searches; keep one", quote(text))
        }
        None if Arena::new(who).is_ok() => refuse!(
            "{} is a game, not a player; give it as the game, and name a player such as `trained`",
            quote(who)
        ),
        None => refuse!(
            "{} is not a player, and no such file or folder exists: choose {}, a run folder, a .safetensors model, exec:COMMAND or ugi:COMMAND{}",
            quote(who),
            NAMES.join(", "),
            if who.contains(['/', '.']) { String::new() } else { suggestion(who, NAMES) }
        ),
    };
    let strength =
        strength.map(Strength::read).transpose().map_err(|error| error.at(quote(text)))?;
    Ok((kind, strength.unwrap_or_default()))
}

impl Arena {
    /// A player by name: `easy`, `hard`, `perfect`, `mcts`, `material`, `trained`, or the path of a
    /// run folder or a model. `@depth=6`, `@nodes=20000` or `@time=100ms` after a model or a baseline
    /// sets its search, and `@level=1` to `@level=5` after a model sets its strength. With
    /// `@time=1s,threads=4` it searches in parallel, and then its moves do not repeat.
    pub fn agent(&self, name: &str) -> Result<Agent, Error> {
        match read_name(name)? {
            (Kind::Model(model), strength) => self.model_agent(name, &model, strength),
            (Kind::Named("trained"), strength) => {
                self.model_agent(name, &self.trained()?, strength)
            }
            (Kind::Program(program), _) => match self.job.move_limit {
                Some(limit) => Ok(self.seat(name, self.any.outside_player(program, limit), true)),
                None => {
                    refuse!("{}: only the command line or Python starts a program", quote(name))
                }
            },
            (Kind::Named(kind), strength) => {
                let searches = matches!(kind, "mcts" | "material" | "perfect");
                Ok(self.seat(name, self.any.named_player(kind, strength)?, searches))
            }
        }
    }

    /// Lets [`Arena::agent`] start programs. Nothing that reads names from a file or a request calls this.
    pub(crate) fn with_programs(mut self, move_limit: Duration) -> Self {
        self.job.move_limit = Some(move_limit);
        self
    }

    /// Whether `@depth`, `@nodes` or `@time` may still be added to a player's name.
    pub(crate) fn takes_search(player: &str) -> Result<bool> {
        let (kind, strength) = read_name(player)?;
        Ok(matches!(kind, Kind::Model(_) | Kind::Named("trained" | "mcts" | "material"))
            && strength == Strength::default())
    }

    /// A player from a model. `search` is what would follow the `@`, or empty for the plain move selector.
    pub fn agent_from_model(&self, model: &Model, search: &str) -> Result<Agent, Error> {
        let name = if search.is_empty() { "model".into() } else { format!("model@{search}") };
        let strength =
            if search.is_empty() { Strength::default() } else { Strength::read(search)? };
        self.model_agent(&name, model, strength)
    }

    fn model_agent(&self, name: &str, model: &Model, strength: Strength) -> Result<Agent> {
        let maker =
            self.any.model_player(model, strength).map_err(|error| error.at(quote(name)))?;
        Ok(self.seat(name, maker, strength.budget.is_some()))
    }

    /// A player of your own: `choose` is shown an open board, and gives its move as text.
    pub fn agent_from_fn(
        &self,
        name: &str,
        choose: impl Fn(&Board) -> Result<String, Error> + Send + Sync + 'static,
    ) -> Agent {
        let any = self.any.clone();
        let choose = Arc::new(move |history| choose(&Board { any: any.clone(), history }));
        self.seat(name, self.any.function_player(choose), true)
    }

    pub(super) fn seat(&self, name: &str, maker: AnyMaker, searches: bool) -> Agent {
        let seat = Seat { maker, player: None, asked: 0 };
        Agent { name: name.into(), game: self.any.clone(), seat, searches }
    }

    /// What makes an agent's players, if they play this arena's game.
    pub(super) fn maker<'a>(&self, agent: &'a Agent) -> Result<&'a AnyMaker> {
        self.soundness.clone()?;
        if !self.plays(&agent.game) {
            refuse!("{} plays {}, not {}", quote(&agent.name), agent.game.name(), self.game());
        }
        Ok(&agent.seat.maker)
    }

    /// The model that is built in for this game.
    pub fn trained(&self) -> Result<Model, Error> {
        let game = self.game();
        let Some(load) = self.trained else {
            let option = if self.is_own() { String::new() } else { format!(" --game {game}") };
            refuse!(
                "no model is built in for {game}; make one with `train{option}` and name its folder, \
                 or name another player, such as `hard` or `mcts`"
            );
        };
        load()
    }

    /// The model of a player that is one on disk, and what follows its `@`.
    pub(crate) fn model_of(player: &str) -> Result<Option<(Model, &str)>> {
        let (Kind::Model(model), _) = read_name(player)? else { return Ok(None) };
        Ok(Some((model, split(player).1.unwrap_or_default())))
    }

    /// The game of the first of these players that is a model on disk.
    pub(crate) fn game_of(players: &[&str]) -> Result<Option<String>> {
        let first = players.iter().find_map(|player| Self::model_of(player).transpose());
        Ok(first.transpose()?.map(|(model, _)| model.game))
    }

    pub(crate) fn is_program(player: &str) -> Result<bool> {
        Ok(matches!(read_name(player)?.0, Kind::Program(_)))
    }

    /// Whether a player is a model with no search named.
    pub(crate) fn is_plain_model(player: &str) -> Result<bool> {
        let (kind, strength) = read_name(player)?;
        Ok(matches!(kind, Kind::Model(_) | Kind::Named("trained"))
            && strength == Strength::default())
    }
}

//! A player as a request names it. It is built from closed choices and numbers, because the arena's
//! own names may be paths.

use serde::Deserialize;

use super::reply::{Refusal, Reply};
use super::task::Task;
use super::{limits, runs};
use crate::arena::{Agent, Arena, Model, Moments};
use crate::error::quote;

pub(super) const NAMES: [&str; 6] = ["trained", "easy", "hard", "perfect", "mcts", "material"];
const LAST_LEVEL_WITHOUT_SEARCH: u8 = 3;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Player {
    name: Option<String>,
    run: Option<String>,
    /// The run's network as it was after this many games.
    moment: Option<u64>,
    level: Option<u8>,
    nodes: Option<u64>,
}

impl Player {
    pub(super) fn searches(&self) -> bool {
        matches!(self.name.as_deref(), Some("perfect" | "mcts" | "material"))
            || self.nodes.is_some()
            || self.level > Some(LAST_LEVEL_WITHOUT_SEARCH)
    }

    pub(super) fn agent(&self, task: &Task, arena: &Arena) -> Reply<Agent> {
        let search = self.search()?;
        Ok(match (self.name.as_deref(), &self.run) {
            (Some(name), None) if !NAMES.contains(&name) => {
                let (name, names) = (quote(name), NAMES.join(", "));
                return Err(Refusal::input(format!("{name} is not a player: choose {names}")));
            }
            (Some(name), None) if search.is_empty() => arena.agent(name)?,
            (Some(name), None) => arena.agent(&format!("{name}@{search}"))?,
            (None, Some(run)) => arena.agent_from_model(&self.model(task, run)?, &search)?,
            _ => return Err(Refusal::input("a player has a `name` or a `run`; give one".into())),
        })
    }

    fn search(&self) -> Reply<String> {
        match (self.level, self.nodes) {
            (None, None) => Ok(String::new()),
            (Some(level), None) => Ok(format!("level={level}")),
            (None, Some(nodes @ ..=limits::NODES)) => Ok(format!("nodes={nodes}")),
            (None, Some(nodes)) => Err(Refusal::limit(format!(
                "`nodes` may be {} at most, not {nodes}; use the command line for more",
                limits::NODES
            ))),
            _ => Err(Refusal::input("a player has a `level` or `nodes`; keep one".into())),
        }
    }

    fn model(&self, task: &Task, run: &str) -> Reply<Model> {
        let folder = runs::folder(task, run)?;
        let file = match self.moment {
            Some(games) => Moments::of(&folder).at(games).ok_or_else(|| {
                let run = quote(run);
                Refusal::missing(format!(
                    "{run} keeps no network from game {games}; see its `moments`"
                ))
            })?,
            None => folder,
        };
        Ok(Model::load(file)?)
    }
}

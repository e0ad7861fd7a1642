//! The players that one game has, made from a name or a model.

use super::mcts::Mcts;
use super::player::{Budget, Maker, maker};
use super::rule::{ByHeuristic, EpsilonGreedy, Heuristic, any_move};
use super::search::Search;
use super::selector::Selector;
use super::strength::Strength;
use crate::error::{Result, refuse};
use crate::game::Game;
use crate::model::{Evaluator, Model, ModelEvaluator};

pub(crate) struct Roster<G: Game> {
    pub hard: Heuristic<G>,
    /// The evaluator of the `material` baseline.
    pub material: Option<fn(G::Position) -> f32>,
    /// Whether every score of the plain move selector comes from the network.
    pub blind_selector: bool,
    /// Whether a search keeps its table through a game. Where the game can be walked it does not, so
    /// that its move depends on the position alone, and its exact grade holds in play.
    pub keeps_table: bool,
}

impl<G: Game> Roster<G> {
    /// `mcts`, `material`, `hard`, or else `easy`.
    pub(crate) fn baseline(&self, name: &str, strength: Strength) -> Result<Maker<G>> {
        let budget = strength.budget;
        Ok(match (name, budget, self.material) {
            ("mcts", ..) if strength.helpers > 0 => {
                refuse!("`mcts` runs on one thread; leave out `threads`")
            }
            ("mcts", Some(Budget::Depth(_)), _) => {
                refuse!("`mcts` has no depth; give it @nodes or @time")
            }
            ("mcts", ..) => maker(move || Mcts::new(budget.unwrap_or(Budget::Nodes(2000)))),
            ("material", _, None) => refuse!("`material` plays only checkers; choose that game"),
            ("material", _, Some(material)) => {
                self.search(move || material, budget.unwrap_or(Budget::Depth(6)), strength.helpers)
            }
            (_, Some(_), _) => {
                refuse!("`{name}` does not search; leave out the @ and what follows")
            }
            _ => {
                let heuristic = if name == "hard" { self.hard } else { any_move };
                maker(move || ByHeuristic(heuristic))
            }
        })
    }

    fn search<E: Evaluator<G> + 'static>(
        &self,
        evaluator: impl Fn() -> E + Send + Sync + 'static,
        budget: Budget,
        helpers: usize,
    ) -> Maker<G> {
        let keeps_table = self.keeps_table;
        maker(move || {
            let helpers = std::iter::repeat_with(&evaluator).take(helpers);
            Search::new(evaluator(), budget).with_helpers(helpers).keeping_table(keeps_table)
        })
    }

    /// The model must fit the game.
    pub(crate) fn model(&self, model: Model, strength: Strength) -> Maker<G> {
        let greedy = match strength.budget {
            Some(budget) => {
                self.search(move || ModelEvaluator::quick(&model), budget, strength.helpers)
            }
            None if self.blind_selector => {
                maker(move || Selector::Blind(Box::new(ModelEvaluator::exact(&model))))
            }
            None => maker(move || Selector::sighted(ModelEvaluator::exact(&model))),
        };
        match strength.epsilon() {
            0.0 => greedy,
            epsilon => maker(move || EpsilonGreedy { player: greedy(), epsilon }),
        }
    }
}

//! What a recipe asks for in vain: settings that do nothing, and games that teach nothing.

use super::choices::Method;
use super::keys::Recipe;
use super::schedule::Length;
use super::yours::Yours;
use crate::learn::settings::Settings;
use crate::phrases::{counted, grouped};

/// Every batched run leaves its last round unlearnt, which matters once that is over this share.
const LARGEST_UNLEARNT: f64 = 0.1;

impl Recipe {
    /// A line for each fault that shows before the first game. A setting counts as changed if it
    /// differs from the nearest of the `built_in` recipes, so it is all one how it was given.
    pub(crate) fn warnings(&self, built_in: &[Self], has_symmetry: bool) -> Vec<String> {
        let base = built_in.iter().min_by_key(|base| self.differences(base).count());
        let idle = base.into_iter().flat_map(|base| {
            self.differences(base).filter_map(move |key| {
                let cause = self.why_ignored(key, base, has_symmetry)?;
                Some(format!("`{key}` has no effect on this run, since {cause}"))
            })
        });
        idle.chain(self.unlearnt_games()).collect()
    }

    fn why_ignored(&self, key: &str, base: &Self, has_symmetry: bool) -> Option<&'static str> {
        let opponents = |r: &Self| [r.easy, r.hard, r.self_play].map(|odds| odds > 0.0);
        let has_one_opponent = opponents(self).into_iter().filter(|&plays| plays).count() == 1;
        let keeps_its_odds = |own: f64, usual: f64| own > 0.0 && usual > 0.0 && has_one_opponent;
        let explores_less = self.exploration > 0.0 && self.exploration_fade > 0.0;
        const ALONE: &str = "no other opponent has odds above 0";
        let Yours { start, opponent, evaluator } = &self.yours;
        Some(match (key, self.learner) {
            ("easy" | "hard" | "self_play", _) if opponent.is_some() => {
                "every game is against the opponent that was given"
            }
            ("weight_sigma", _) if start.is_some() => "it begins with a model's weights",
            ("layers" | "output" | "weight_sigma" | "dropout" | "optimiser" | "momentum", _)
                if evaluator.is_some() =>
            {
                "your evaluator takes the network's place"
            }
            ("learning_rate" | "learning_rate_decay", _)
                if evaluator.as_ref().is_some_and(|name| name != Yours::TABLE) =>
            {
                "your evaluator chooses its own steps"
            }
            (_, Method::Online) if has_key(&self.batched, key) => {
                "only `learner = \"batched\"` reads it"
            }
            (_, Method::Batched) if has_key(&self.classic, key) => {
                "only `learner = \"online\"` reads it"
            }
            ("caution", _) if self.easy + self.hard == 0.0 && opponent.is_none() => {
                "it does not apply to self-play"
            }
            ("symmetry", _) if !has_symmetry => "the game has no mirror images",
            ("lopsided", _) if self.batched.random_opening == 0 => "`random_opening` is 0",
            ("exploration_fade", _) if self.exploration == 0.0 => "`exploration` is 0",
            ("schedule", _) if self.learning_rate_decay == 0.0 && !explores_less => {
                "neither the learning rate nor exploration falls"
            }
            ("easy", _) if keeps_its_odds(self.easy, base.easy) => ALONE,
            ("hard", _) if keeps_its_odds(self.hard, base.hard) => ALONE,
            ("self_play", _) if keeps_its_odds(self.self_play, base.self_play) => ALONE,
            _ => return None,
        })
    }

    /// A run of one round learns nothing at all, and [`Recipe::why_nothing_was_learnt`] says so.
    fn unlearnt_games(&self) -> Option<String> {
        let (Method::Batched, Length::Games(games)) = (self.learner, self.length()) else {
            return None;
        };
        let unlearnt = (games - 1) % self.batched.round + 1;
        (unlearnt < games && unlearnt as f64 > LARGEST_UNLEARNT * games as f64).then(|| {
            let (unlearnt, games) = (grouped(unlearnt), grouped(games));
            format!("the last {unlearnt} of the {games} games teach nothing: {}", self.too_few())
        })
    }

    /// For a run whose weights are still the first ones after `games`.
    pub(crate) fn why_nothing_was_learnt(&self, games: u64) -> String {
        match self.learner {
            _ if games == 0 => "no game ended in time; give it more".into(),
            _ if self.learning_rate == 0.0 => "`learning_rate` is 0".into(),
            Method::Batched if games <= self.batched.round => self.too_few(),
            Method::Batched => format!(
                "its games gave too few positions for a `batch` of {} at a `reuse` of {}, or \
                 `learning_rate` is too low to move a weight",
                grouped(self.batched.batch),
                self.batched.reuse
            ),
            Method::Online => {
                "`learning_rate` or `weight_sigma` is too low to move a weight".into()
            }
        }
    }

    fn too_few(&self) -> String {
        format!(
            "a round of {} is learnt from only while the next is played; play more games, or lower `round`",
            counted(self.batched.round, "game")
        )
    }
}

fn has_key(group: &impl Settings, key: &str) -> bool {
    group.lines("", &[]).iter().any(|line| line.0 == key)
}

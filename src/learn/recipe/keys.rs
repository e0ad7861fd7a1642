//! The settings that every learner reads, and the place of each learner's own among them.

use std::time::Duration;

use super::choices::{Method, Symmetry};
use super::schedule::{Length, Schedule};
use super::yours::Yours;
use crate::error::{Error, Result, quote, refuse};
use crate::game::Game;
use crate::learn::batched::settings::BatchedSettings;
use crate::learn::classic::settings::ClassicSettings;
use crate::learn::settings::{Line, Settings, settings};
use crate::learn::value::Value;
use crate::model::{Encoder, Encoding};
use crate::net::{Optimiser, Output, Shape};
use crate::phrases::suggestion;

settings! {
    /// Every setting of a training run, and its seed. [`Arena::recipe`](crate::Arena::recipe) makes one.
    ///
    /// It displays as a recipe file, which gives each setting's meaning.
    pub struct Recipe {
        /// The game to learn.
        game: String,
        /// Fixes every random choice: the first weights, the opponents, the tosses and the moves.
        seed: u64,
        /// How many games to play.
        games: u64 | (1..=Self::MOST_GAMES),
        /// How long to play instead, such as "10m". A run by the clock does not repeat exactly.
        time: Option<Duration>,
        /// "online" learns after each game, one afterstate a step, on one thread.
        /// "batched" plays with a search on all threads, and learns from batches of recent positions.
        learner: Method,
        /// The units of each hidden ReLU layer.
        layers: Vec<usize>,
        /// What the network sees. "numbers": 1, 0 or 2 a cell. "planes": a bit a cell for each side.
        /// "features": the game's own inputs. "patterns": a richer set in checkers and standard Connect Four.
        encoding: Encoding,
        /// The output unit: "linear", with squared error, or "tanh", with cross-entropy.
        output: Output,
        /// "none"; "reduce" sees all mirror images of a board as one; "augment" learns from a random image.
        symmetry: Symmetry,
        /// The standard deviation of the first weights. Biases start at zero.
        weight_sigma: f64 | (0.0..=10.0),
        /// The share of hidden units that is silenced in each learning step.
        dropout: f64 | (0.0..=0.95),
        /// "sgd" (gradient descent with momentum) or "adam".
        optimiser: Optimiser,
        /// The share of its last movement that the optimiser keeps.
        momentum: f64 | (0.0..=0.999),
        /// The size of a learning step at the start of the schedule.
        learning_rate: f64 | (0.0..=1e6),
        /// The share of the learning rate that is lost, in a straight line, by the end of the schedule.
        learning_rate_decay: f64 | (0.0..=1.0),
        /// The share of the program's moves that are random.
        exploration: f64 | (0.0..=1.0),
        /// The last share of the schedule, in which exploration falls. It is zero for the last fifth of
        /// that share, so that the last games show the player as it is. At 0 it never falls.
        exploration_fade: f64 | (0.0..=1.0),
        /// The games or the time that the schedule spans, such as 200000 or "10m"; "" is the whole run.
        /// In a list, the first that is not yet reached counts. After the last, both rates stay as they are.
        schedule: Schedule,
        classic: ClassicSettings,
        /// A score is multiplied by this as it is backed up. Below 1, a sooner win is a better one.
        discount: f64 | (0.0..=1.0),
        /// The odds of a game against the easy opponent.
        easy: f64 | (0.0..=1e6),
        /// The odds of a game against the hard opponent.
        hard: f64 | (0.0..=1e6),
        /// The odds of a game against itself.
        self_play: f64 | (0.0..=1e6),
        batched: BatchedSettings,
        /// The games in each point of the chart; it widens if there would be over 2,000.
        /// 0 makes 40 points, and up to 7 more before the first of them.
        interval: u64 | (0..=Self::MOST_GAMES),
        /// games.csv gets a row for one game in this many. The chart counts them all.
        record_every: u64 | (1..=Self::MOST_GAMES),
        yours: Yours,
    }
}

/// The settings that follow the schedule.
pub(crate) struct Rates {
    pub learning: f32,
    /// The ε of ε-greedy play.
    pub exploration: f64,
}

impl Recipe {
    pub(crate) const MOST_GAMES: u64 = 10_000_000_000;

    /// Changes one setting. The value is written as in a recipe file; quotes may be left out.
    ///
    /// ```
    /// let arena = afterstate::Arena::new("tictactoe")?;
    /// let mut recipe = arena.recipe("classic")?;
    /// recipe.set("layers", "[32, 16]")?;
    /// recipe.set("seed", "7")?;
    /// assert!(recipe.set("dropout", "2").is_err());
    /// assert_eq!(arena.recipe_from_toml(&recipe.to_string())?, recipe);
    /// # Ok::<(), afterstate::Error>(())
    /// ```
    pub fn set(&mut self, key: &str, value: &str) -> Result<(), Error> {
        let key = crate::notation::tidy(key)?.to_lowercase().replace('-', "_");
        let mut changed = self.clone();
        if !changed.assign("", &key, &crate::notation::tidy(value)?)? {
            if key == "base" {
                refuse!("`base` is set only in a file; name that recipe instead");
            }
            let hint = match suggestion(&key, self.settings().into_iter().map(|(key, ..)| key)) {
                _ if key.contains("opponent") => {
                    "; give `train` any player as --opponent (in Python, `opponent=`), or mix ours \
                     by the odds `easy`, `hard` and `self_play`"
                        .into()
                }
                _ if ["from", "start"].contains(&&*key) => {
                    "; give `train` a model as --from (in Python, `start=`)".into()
                }
                _ if key == "evaluator" => "; only Python's `train` takes one".into(),
                none if none.is_empty() => "; any run's recipe.toml lists them".into(),
                nearest => nearest,
            };
            refuse!("{} is not a setting{hint}", quote(&key));
        }
        *self = Self { time: changed.time.filter(|_| key != "games"), ..changed };
        Ok(())
    }

    pub(crate) fn settings(&self) -> Vec<Line> {
        self.lines("", &[])
    }

    /// The keys whose values differ in another recipe.
    pub(crate) fn differences(&self, other: &Self) -> impl Iterator<Item = &'static str> + use<> {
        let pairs = self.settings().into_iter().zip(other.settings());
        let settings = pairs.filter(|(own, other)| own != other).map(|(own, _)| own.0);
        self.yours.differences(&other.yours).into_iter().chain(settings)
    }

    /// The same recipe as a run folder holds it, with its models beside it.
    pub(crate) fn in_folder(&self) -> Self {
        let mut recipe = self.clone();
        recipe.yours.models().for_each(|(name, kept)| kept.path = name.into());
        recipe
    }

    /// Then a game's result is the first side's.
    #[inline]
    pub(crate) fn is_pure_self_play(&self) -> bool {
        self.easy + self.hard == 0.0 && self.yours.opponent.is_none()
    }

    /// Grows with the time that a run takes.
    pub(crate) fn rough_cost(&self) -> u64 {
        self.games * self.layers.iter().sum::<usize>() as u64
    }

    pub(crate) fn length(&self) -> Length {
        self.time.map_or(Length::Games(self.games), Length::Time)
    }

    /// Changes the length, so that the games already played are those that the new recipe would play.
    pub(crate) fn extend(&mut self, length: Length) -> Result<()> {
        let before = self.length();
        self.set_length(length)?;
        if length != before {
            self.schedule.extend(before, length);
        }
        Ok(())
    }

    /// The share of a schedule in time that has passed after `seconds`.
    pub(crate) fn clock(&self, seconds: f64) -> f64 {
        self.schedule.share(self.length(), seconds)
    }

    pub(crate) fn set_length(&mut self, length: Length) -> Result<()> {
        match length {
            Length::Games(games) => self.set("games", &games.to_string()),
            Length::Time(time) => self.set("time", &Some(time).write()),
        }
    }

    /// `clock` is the share of a schedule in time that has passed.
    #[inline]
    pub(crate) fn rates(&self, game: u64, clock: f64) -> Rates {
        let done = match self.schedule.is_in_games(self.length()) {
            true => self.schedule.share(self.length(), game as f64),
            false => clock.min(1.0),
        };
        let faded = if self.exploration_fade > 0.0 {
            (1.25 * (1.0 - done) / self.exploration_fade - 0.25).clamp(0.0, 1.0)
        } else {
            1.0
        };
        let learning = self.learning_rate * (1.0 - self.learning_rate_decay * done);
        Rates { learning: learning as f32, exploration: self.exploration * faded }
    }

    #[inline]
    pub(crate) fn encoder(&self) -> Encoder {
        Encoder { encoding: self.encoding, canonical: self.symmetry == Symmetry::Reduce }
    }

    /// The network's shape, once the settings are known to fit each other and the game.
    pub(crate) fn shape<G: Game>(&self, game: &G) -> Result<Shape> {
        self.check_agreement()?;
        let (input, inputs) = self.encoder().inputs(game)?;
        Shape::new(input, inputs, &self.layers, self.output).map_err(|error| error.at("`layers`"))
    }

    fn check_agreement(&self) -> Result<()> {
        let Yours { start, opponent, evaluator } = &self.yours;
        if self.easy + self.hard + self.self_play == 0.0 && opponent.is_none() {
            refuse!("there is nobody to play; set `easy`, `hard` or `self_play` above 0");
        }
        if start.is_some() && evaluator.is_some() {
            refuse!("an evaluator has its own weights, so it cannot begin with a model's");
        }
        let source =
            if start.is_some() { "the model to begin with has" } else { "an evaluator needs" };
        let settings = self.settings();
        for (key, needed) in self.yours.implied(self.symmetry) {
            if let Some((_, set, _)) = settings.iter().find(|it| it.0 == key && it.1 != needed) {
                refuse!("`{key}` is set to {set}, but {source} {needed}; leave that setting out");
            }
        }
        Ok(())
    }
}

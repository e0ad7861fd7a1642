//! The size and the speed of a game that nobody has described, from random games.

use rustc_hash::{FxHashMap, FxHashSet};

use super::fingerprint::fingerprint;
use super::history::History;
use super::rules::{Game, LONGEST_GAME, legal_moves};
use crate::platform::Instant;
use crate::random::{Purpose, Random};

const MOST_GAMES: u64 = 500;
const ENOUGH_PLIES: usize = 20_000;

/// All but the time is the same on every machine.
#[derive(Clone, Copy, Debug, Default)]
pub struct Survey {
    /// In the average game.
    pub plies: f64,
    /// The legal moves of the average game, added up: what a player has to score.
    pub afterstates: f64,
    /// An estimate of the game's positions, which errs on the low side.
    pub positions: f64,
    /// Whether a position came again after a move that the game calls irreversible.
    pub has_undeclared_cycle: bool,
    /// For making one afterstate and its inputs.
    pub seconds: f64,
}

impl Survey {
    /// Plays a few hundred seeded random games.
    pub fn of<G: Game>(game: &G) -> Self {
        let (mut survey, mut games, began) = (Self::default(), 0, Instant::now());
        let (mut by_ply, mut plies) = (Vec::<FxHashMap<u64, f64>>::new(), 0);
        while games < MOST_GAMES && plies < ENOUGH_PLIES && !survey.has_undeclared_cycle {
            let random = &mut Random::new(0, Purpose::Game, games);
            let (mut history, mut gone) = (History::new(game.start()), FxHashSet::default());
            while history.outcome(game).is_none() && history.moves().len() < LONGEST_GAME {
                let (position, ply) = (history.position(), history.moves().len());
                let legal = legal_moves(game, position);
                if history.reversible_plies() == 0 && !gone.insert(position) {
                    survey.has_undeclared_cycle = true;
                }
                if legal.is_empty() || survey.has_undeclared_cycle {
                    break;
                }
                by_ply.resize_with(by_ply.len().max(ply + 1), Default::default);
                *by_ply[ply].entry(fingerprint(position)).or_default() += 1.0;
                survey.afterstates += legal.len() as f64;
                game.features(position, |_| {});
                history.play(game, random.pick(&legal));
            }
            (games, plies) = (games + 1, plies + history.moves().len());
        }
        survey.plies = plies as f64 / games as f64;
        survey.afterstates /= games as f64;
        survey.positions = by_ply.iter().map(birthday_estimate).sum();
        survey.seconds = began.elapsed().as_secs_f64() / plies.max(1) as f64;
        survey
    }
}

/// Among N positions, about one pair of games in N meets in the same one.
fn birthday_estimate(visits: &FxHashMap<u64, f64>) -> f64 {
    let pairs = |games: &f64| games * (games - 1.0) / 2.0;
    pairs(&visits.values().sum()) / (1.0 + visits.values().map(pairs).sum::<f64>())
}

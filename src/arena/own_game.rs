//! A user's game, with defaults that are fitted to its size and speed.

use std::sync::Arc;

use super::catalog::{GENERAL_RECIPE, arena};
use super::handle::Arena;
use crate::error::{Error, Result, quote};
use crate::game::{Game, Survey, check_game, check_rules};
use crate::games::OwnPresentation;
use crate::judge::Judge;
use crate::net::check_simd_setting;

/// Up to about this many positions, a network can come to know them all.
const FEW_POSITIONS: f64 = 250_000.0;
/// How many afterstates a bare `train` scores, in compiled and in interpreted rules.
const TRAINING: [f64; 2] = [100e6, 20e6];
/// Rules that would take longer over them are trained by the clock instead.
const LONGEST_TRAINING_SECONDS: f64 = 600.0;
const TRAINING_BY_THE_CLOCK: &str = "5m";
const FEW_MOVES: f64 = 5.0;
const MANY_MOVES: f64 = 24.0;
/// The afterstates of one round, which is played with one network.
const ROUND: f64 = 60_000.0;
/// The afterstates that interpreted rules make for one point of a curve, and for a grade's match.
const POINT: f64 = 8_000.0;
const MATCH: f64 = 2_000_000.0;

impl Arena {
    /// A game of your own. [`Game`] has an example.
    ///
    /// If the game breaks a rule that [`check_game`] holds it to, every job fails and names that
    /// rule. Only the reading of positions and moves is left unchecked.
    ///
    /// ```
    /// # use afterstate::{Arena, Error, Game, Outcome, Side};
    /// # struct Ten { inputs: usize }
    /// # impl Game for Ten {
    /// #     type Position = usize;
    /// #     type Move = usize;
    /// #     fn name(&self) -> String { "ten".into() }
    /// #     fn start(&self) -> usize { 0 }
    /// #     fn turn(&self, total: usize) -> Side { [Side::First, Side::Second][total % 2] }
    /// #     fn moves(&self, _: usize, mut each: impl FnMut(usize)) { each(1) }
    /// #     fn after(&self, total: usize, added: usize) -> usize { total + added }
    /// #     fn outcome(&self, total: usize) -> Option<Outcome> { (total == 10).then_some(Outcome::Drawn) }
    /// #     fn feature_count(&self) -> usize { self.inputs }
    /// #     fn features(&self, total: usize, mut each: impl FnMut(usize)) { each(total) }
    /// #     fn write_position(&self, total: usize) -> String { total.to_string() }
    /// #     fn read_position(&self, _: &str) -> Result<usize, Error> { Ok(0) }
    /// #     fn write_move(&self, _: usize, added: usize) -> String { format!("+{added}") }
    /// # }
    /// # let folder = tempfile::tempdir()?;
    /// // Totals from 0 to 10 need eleven inputs.
    /// let arena = Arena::from_game(Ten { inputs: 9 });
    /// let (mut agent, board) = (arena.agent("hard")?, arena.start());
    /// for error in [
    ///     arena.solve(&board).err(),
    ///     arena.choose(&mut agent, &board).err(),
    ///     arena.analyze(&mut agent, &board).err(),
    ///     arena.grade(&agent).err(),
    ///     arena.play_match(&agent, &agent, None).err(),
    ///     arena.train(&arena.recipe("quick")?, &folder).err(),
    /// ] {
    ///     assert!(error.unwrap().to_string().starts_with("ten breaks a rule of games: in 9"));
    /// }
    ///
    /// // It reads every position as the start, which changes no result.
    /// let arena = Arena::from_game(Ten { inputs: 11 });
    /// arena.solve(&arena.start())?;
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn from_game(game: impl Game) -> Self {
        Self::fitted(check_rules(&game), game)
    }

    /// The same for a game whose text people will type.
    pub(crate) fn from_checked_game(game: impl Game) -> Result<Self> {
        let arena = Self::fitted(check_game(&game), game);
        arena.soundness.clone().map(|()| arena)
    }

    /// Its boards and players will fit no other arena, whatever that one's game is called.
    pub(crate) fn with_handles(self) -> Self {
        Self { has_handles: true, ..self }
    }

    /// [`Arena::reading`] for a name that the user did not type.
    pub(crate) fn named_by_a_file(
        game: &str,
        numbers: Option<[i8; 3]>,
        columns_from_zero: bool,
    ) -> Result<Self> {
        check_simd_setting()?;
        Self::reading(game, numbers, columns_from_zero).map_err(|_| {
            Error::new(format!(
                "this is for {}, which is not built in, and no file can name code to run; \
                 name the game yourself, as in --game FILE.py:CLASS",
                quote(game)
            ))
        })
    }

    pub(crate) fn is_own(&self) -> bool {
        self.start().numbers().is_empty()
    }

    /// Whether a search visits a hundredth of the usual nodes in a second.
    pub(crate) fn is_slow(&self) -> bool {
        self.job.is_serial
    }

    fn fitted<G: Game>(soundness: Result<()>, game: G) -> Self {
        let survey = if soundness.is_ok() { Survey::of(&game) } else { Survey::default() };
        let (game, broken) = (Arc::new(game), |name| format!("{name} breaks a rule of games"));
        let soundness =
            soundness.map_err(|error| error.at(broken(game.name()))).and(check_simd_setting());
        let (default_recipe, is_interpreted) =
            (fitted_recipe(&survey, game.is_interpreted()).into(), game.is_interpreted());
        let mut judge =
            Judge::new(game.clone(), Arc::new(OwnPresentation(game))).with_general_solver();
        if is_interpreted {
            spare_the_interpreter(&mut judge, &survey);
        }
        let mut arena = Self { soundness, default_recipe, ..arena(judge, GENERAL_RECIPE) };
        arena.job.is_serial = is_interpreted;
        arena
    }
}

fn fitted_recipe(survey: &Survey, is_interpreted: bool) -> Vec<String> {
    if survey.positions <= FEW_POSITIONS && !is_interpreted {
        return vec![GENERAL_RECIPE.into()];
    }
    let afterstates = TRAINING[usize::from(is_interpreted)];
    let games = ((afterstates / survey.afterstates / 100.0).ceil() * 100.0).min(500_000.0);
    let is_slow = games * survey.afterstates * survey.seconds > LONGEST_TRAINING_SECONDS;
    let time = if is_slow { TRAINING_BY_THE_CLOCK } else { "" };
    let moves = survey.afterstates / survey.plies;
    let is_narrow = is_interpreted && moves < FEW_MOVES;
    let longest_round = if is_narrow { 256.0 } else { 128.0 };
    let round = (ROUND / survey.afterstates).clamp(1.0, longest_round).round();
    // The second core learns for about as long as the first waits for the rules.
    let reuse = if is_interpreted { (3.0 * moves - 9.0).round().clamp(4.0, 16.0) } else { 4.0 };
    let changes = match (is_narrow, is_interpreted && moves > MANY_MOVES) {
        (true, _) => include_str!("../../recipes/narrow.toml"),
        (_, true) => include_str!("../../recipes/wide.toml"),
        _ => "",
    };
    let fitted = format!("games = {games}\ntime = \"{time}\"\nround = {round}\nreuse = {reuse}\n");
    vec![include_str!("../../recipes/large.toml").into(), changes.into(), fitted]
}

/// The usual baselines would take longer than the training.
fn spare_the_interpreter<G: Game>(judge: &mut Judge<G>, survey: &Survey) {
    const SIMULATIONS: f64 = 50.0;
    let even = |games: f64, most: f64| 2 * (games.clamp(4.0, most) / 2.0) as usize;
    // In half of a game's plies, each simulation plays out half a game.
    let against_mcts = SIMULATIONS * survey.plies * survey.plies / 4.0 + survey.afterstates;
    let (baselines, game): (&[_], _) = match MATCH / against_mcts >= 10.0 {
        true => (&["easy", "mcts@nodes=50"], against_mcts),
        false => (&["easy"], survey.afterstates),
    };
    (judge.walk_limit, judge.baselines) = (0, baselines);
    judge.grade_games =
        Some(even(MATCH / game / if baselines.len() == 1 { 10.0 } else { 1.0 }, 100.0));
    judge.curve_games = even(2.0 * POINT / survey.afterstates, 100.0);
}

/// Whether a name has the form of a game that only Python can open: `FILE.py:CLASS` or `openspiel:NAME`.
pub(crate) fn is_python_game(name: &str) -> bool {
    let name = name.trim().to_lowercase();
    name.starts_with("openspiel:") || name.contains(".py:") || name.ends_with(".py")
}

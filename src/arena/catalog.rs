//! The built-in games by name, each with what it has besides its rules.

use std::sync::Arc;

use super::handle::Arena;
use crate::error::{Error, quote, refuse};
use crate::game::{Game, Verdict};
use crate::games::{Checkers, Connect4, Mnk, Presentation, Reading, checkers};
use crate::job::Job;
use crate::judge::{Judge, SOLVER_BYTES};
use crate::model::Model;
use crate::notation::{Notation, Pdn, tidy};
use crate::phrases::suggestion;
use crate::players::hard;
use crate::solve::Connect4Solver;

/// Enough for every board that is declared walkable below.
const WALK_LIMIT: usize = 12_000_000;
pub(super) const GENERAL_RECIPE: &str = include_str!("../../recipes/general.toml");

/// Gives an arena the recipe and the model that are built in under a name. A page fetches a model
/// only when it is wanted.
macro_rules! with_files {
    ($name:literal, $arena:expr) => {
        Arena {
            default_recipe: [include_str!(concat!("../../recipes/", $name, ".toml")).into()].into(),
            #[cfg(not(all(target_family = "wasm", feature = "api")))]
            trained: Some(|| {
                Model::from_bytes(include_bytes!(concat!("../../models/", $name, ".safetensors")))
            }),
            #[cfg(all(target_family = "wasm", feature = "api"))]
            trained: Some(|| Model::load(concat!("models/", $name, ".safetensors"))),
            ..$arena
        }
    };
}

impl Arena {
    /// A built-in game: `tictactoe`, `mnk:M,N,K`, `connect4`, `connect4:WxH` or `checkers`.
    pub fn new(game: &str) -> Result<Self, Error> {
        Self::reading(game, None, false)
    }

    /// The same, where users' boards have these `numbers` for empty, X and O, and their Connect Four
    /// columns may count from zero.
    pub(crate) fn reading(
        game: &str,
        numbers: Option<[i8; 3]>,
        columns_from_zero: bool,
    ) -> Result<Self, Error> {
        let reading = Reading { numbers, columns_from_zero };
        crate::net::check_simd_setting()?;
        let tidied = tidy(game)?.to_lowercase();
        let (family, size) = tidied.split_once(':').unwrap_or((&tidied, ""));
        let parts = size.split([',', 'x', '×', ' ']).filter(|part| !part.is_empty());
        let sizes: Result<Vec<usize>, _> = parts.map(str::parse).collect();
        let hint = || {
            if size.is_empty() {
                suggestion(family, ["tictactoe", "connect4", "checkers"])
            } else {
                String::new()
            }
        };
        Ok(match (family.replace(['-', '_', ' ', ','], "").as_str(), sizes.as_deref()) {
            ("tictactoe", Ok([])) | ("mnk", Ok([3, 3, 3])) => {
                with_files!("tictactoe", mnk(Mnk::tictactoe(), reading))
            }
            ("mnk", Ok(&[columns, rows, k])) => mnk(Mnk::new(columns, rows, k)?, reading),
            ("connect4" | "connectfour", Ok([] | [7, 6])) => {
                with_files!("connect4", connect4(Connect4::standard(), reading))
            }
            ("connect4" | "connectfour", Ok(&[width, height])) => {
                connect4(Connect4::new(width, height)?, reading)
            }
            ("checkers" | "draughts", Ok([])) => with_files!("checkers", checkers()),
            _ => refuse!(
                "{} is not a game: choose tictactoe, mnk:M,N,K (as in mnk:4,4,3), connect4, connect4:WxH or checkers{}",
                quote(game),
                hint()
            ),
        })
    }
}

pub(super) fn arena<G: Game>(mut judge: Judge<G>, default_recipe: &str) -> Arena {
    judge.roster.keeps_table = judge.walk_limit == 0;
    Arena {
        typed: judge.notation.clone(),
        any: Arc::new(judge),
        default_recipe: [default_recipe.into()].into(),
        soundness: Ok(()),
        trained: None,
        has_handles: false,
        job: Job::default(),
    }
}

fn built_in<G: Game + Presentation<G>>(game: G, reading: Reading) -> Judge<G> {
    let game = Arc::new(game);
    let mut judge = Judge::new(game.clone(), game.clone());
    judge.notation = Arc::new(Notation { reading, ..Notation::new(game.clone(), game) });
    (judge.baselines, judge.walk_limit) = (&[], 0);
    judge
}

fn mnk(game: Mnk, reading: Reading) -> Arena {
    let (cells, mut judge) = (game.cells(), built_in(game, reading).with_general_solver());
    judge.roster.hard = hard::in_mnk;
    judge.roster.blind_selector = judge.game.is_tictactoe();
    if cells <= 16 {
        // A second random ply would often decide so small a game.
        judge.opening_plies = 1;
        (judge.walk_limit, judge.sample_plies) = (WALK_LIMIT, 0..=cells / 2);
        return arena(judge, GENERAL_RECIPE);
    }
    judge.sample_plies = cells - 14..=cells - 8;
    judge.baselines = &["mcts@nodes=500", "hard"];
    arena(judge, include_str!("../../recipes/mnk.toml"))
}

fn connect4(game: Connect4, reading: Reading) -> Arena {
    let (cells, mut judge) = (game.cells(), built_in(game, reading));
    judge.solver = Some(|game| Box::new(Connect4Solver::new(game, SOLVER_BYTES)));
    judge.roster.hard = hard::in_connect4;
    judge.opening_plies = if cells < 30 { 2 } else { 4 };
    judge.walk_limit = if cells <= 20 { WALK_LIMIT } else { 0 };
    judge.sample_plies = cells.saturating_sub(26).max(cells * 3 / 8)..=cells * 5 / 7;
    arena(judge, GENERAL_RECIPE)
}

fn checkers() -> Arena {
    let mut judge = built_in(Checkers, Reading::default());
    judge.records = &Pdn;
    // Schaeffer and others, "Checkers is solved", 2007.
    judge.value = Some(Verdict::Draw);
    judge.deck = Some(checkers::ballots);
    judge.roster.hard = hard::in_checkers;
    // Squeezed into ±1 like a network's score, in the same order: a man up is 0.25.
    judge.roster.material = Some(|position| {
        let lead = Checkers::material(position) as f32;
        lead / (lead.abs() + 300.0)
    });
    judge.baselines = &["material@depth=2", "material@depth=4", "mcts@nodes=200", "hard"];
    arena(judge, GENERAL_RECIPE)
}

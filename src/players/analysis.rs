//! What a player makes of a position, as text and numbers.

use serde::Serialize;

use super::player::{Opinion, Thoughts};
use crate::game::{Game, History};
use crate::notation::Notation;

/// What a player makes of a position.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Analysis {
    /// The position, in the game's notation.
    pub position: String,
    /// The move that it plays; `None` if the game is over.
    pub best: Option<String>,
    /// The positions that it visited; for `mcts`, its simulations.
    pub nodes: u64,
    /// Every legal move, in move order.
    pub moves: Vec<MoveScore>,
    /// The plies that a search reached. By nodes or time, it looks less far down the weaker lines.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub depth: Option<u32>,
    /// The moves that a search expects of both sides, from `best` on: its principal variation.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub line: Vec<String>,
}

/// One move of an [`Analysis`].
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct MoveScore {
    /// The move.
    #[serde(rename = "move")]
    pub name: String,
    /// For the side that plays it: about 1 for a win and −1 for a loss. A search scores a proved
    /// result beyond those. `None` if the player gives probabilities, or its budget ran out first.
    pub score: Option<f32>,
    /// Whether a search by nodes or time showed only that the move is no better than `score`.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub at_most: bool,
    /// How likely `easy`, `hard` or a function is to play it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub probability: Option<f64>,
}

impl Analysis {
    pub(crate) fn of<G: Game>(
        notation: &Notation<G>,
        history: &History<G>,
        thoughts: Thoughts<G::Move>,
    ) -> Self {
        let write = |played| notation.game.write_move(history.position(), played);
        let describe = |(played, opinion): (G::Move, Opinion)| MoveScore {
            name: write(played),
            score: opinion.score(),
            at_most: matches!(opinion, Opinion::AtMost(_)),
            probability: if let Opinion::Probability(share) = opinion { Some(share) } else { None },
        };
        let (best, moves) =
            (Some(write(thoughts.best)), thoughts.moves.into_iter().map(describe).collect());
        let line =
            notation.write_moves(&History::of(&*notation.game, history.position(), &thoughts.line));
        let Thoughts { nodes, depth, .. } = thoughts;
        Self { position: notation.write(history), best, nodes, moves, depth, line }
    }

    /// The score of `best`.
    pub(crate) fn score(&self) -> Option<f32> {
        self.moves.iter().find(|it| Some(&it.name) == self.best.as_ref())?.score
    }

    /// `depth 9, +0.12: 4 4 3`, if it searched.
    pub(crate) fn expectation(&self) -> Option<String> {
        Some(format!("depth {}, {:+.2}: {}", self.depth?, self.score()?, self.line.join(" ")))
    }
}

impl MoveScore {
    /// `+0.42`, `≤+0.42`, `25%`, or `?`.
    pub(crate) fn label(&self) -> String {
        match (self.score, self.probability) {
            (Some(score), _) => format!("{}{score:+.2}", if self.at_most { "≤" } else { "" }),
            (None, Some(probability)) => format!("{:.0}%", 100.0 * probability),
            (None, None) => "?".into(),
        }
    }
}

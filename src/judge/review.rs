//! What a player makes of each move of a recorded game.

use crate::error::{Result, refuse};
use crate::game::{Game, History};
use crate::job::Job;
use crate::players::{Opinion, Player, Turn};
use crate::random::{Purpose, Random};

/// Scores are for the side that moved.
pub(crate) struct Assessment<M> {
    pub best: M,
    pub best_score: f32,
    pub played_score: f32,
}

pub(crate) fn assess<G: Game>(
    game: &G,
    record: &History<G>,
    player: &mut dyn Player<G>,
    job: &Job,
) -> Result<Vec<Assessment<G::Move>>> {
    let end = record.position();
    // The value of the next position, to its side to move.
    let mut next = game.outcome(end).map(|outcome| outcome.verdict(game.turn(end)).value());
    let mut assessments = Vec::new();
    for ply in (0..record.moves().len() + usize::from(next.is_none())).rev() {
        // Each position stands alone, since a record may play on past a repetition.
        let history = &History::new(record.position_at(ply));
        let random = &mut Random::new(job.seed, Purpose::Move, ply as u64);
        let thoughts = player.analyze(&mut Turn { game, history, random, job })?;
        let opinion =
            |wanted| thoughts.moves.iter().find(|(m, _)| *m == wanted).map(|&(_, opinion)| opinion);
        let Some(best_score) = opinion(thoughts.best).and_then(Opinion::score) else {
            refuse!(
                "this player gives no scores; review with a model, `perfect`, `mcts` or `material`, \
                 and allow a search enough nodes or time"
            );
        };
        if let (Some(&played), Some(next)) = (record.moves().get(ply), next) {
            let played_score =
                if let Some(Opinion::Score(score)) = opinion(played) { score } else { -next };
            let [best_score, played_score] =
                [best_score, played_score].map(|score| score.clamp(-1.0, 1.0));
            assessments.push(Assessment { best: thoughts.best, best_score, played_score });
        }
        next = Some(best_score);
    }
    assessments.reverse();
    Ok(assessments)
}

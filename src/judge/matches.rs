//! Matches: pairs of games from one opening, with the sides swapped.

use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use super::estimate::{mean, score_interval};
use crate::error::Result;
use crate::game::{Game, History, Outcome, Side, Verdict, fingerprint};
use crate::job::Job;
use crate::players::{Maker, Turn};
use crate::random::{Purpose, Random};

/// The result of a match, for the player that was named first.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct MatchResult {
    /// The other player's name.
    pub opponent: String,
    /// The games played.
    pub games: usize,
    /// The games won.
    pub wins: usize,
    /// The games drawn.
    pub draws: usize,
    /// The games lost.
    pub losses: usize,
    /// From 0 to 1; a draw counts a half.
    pub score: f64,
    /// The score's 95% interval, with a pair of games as the sample.
    pub interval: [f64; 2],
    /// The Elo difference that the score implies; `None` at a score of 0 or 1.
    pub elo: Option<f64>,
    /// How many of the games differ from each other.
    pub distinct: usize,
}

/// Up to `plies` random moves that neither win nor let the opponent win at once.
pub(crate) fn random_opening<G: Game>(game: &G, plies: usize, random: &mut Random) -> History<G> {
    let (mut history, mut moves) = (History::new(game.start()), Vec::new());
    while history.moves().len() < plies && !game.can_win_now(history.position()) {
        let position = history.position();
        moves.clear();
        game.safe_moves(position, |m| moves.push(m));
        moves.retain(|&m| {
            game.outcome(game.after(position, m)).is_none()
                && !game.can_win_now(game.after(position, m))
        });
        if moves.is_empty() {
            break;
        }
        history.play(game, random.pick(&moves));
    }
    history
}

/// Plays the pairs. The first player takes [`Side::First`] in even games. `keep` turns each finished
/// game, with its number, into whatever the caller wants back.
pub(crate) fn play_match<G: Game, Kept: Send>(
    game: &G,
    players: [&Maker<G>; 2],
    pairs: usize,
    opening: impl Fn(usize) -> History<G> + Sync,
    keep: impl Fn(usize, &History<G>, Outcome) -> Kept + Sync,
    job: &Job,
) -> Result<(MatchResult, Vec<Kept>)> {
    let quiet = job.part();
    let played = job.map_counting(
        "games",
        2 * pairs,
        || players.map(|maker| maker()),
        |players, index| {
            let seat = [Side::First, Side::Second][index % 2];
            let (mut history, random) =
                (opening(index / 2), &mut Random::new(job.seed, Purpose::Move, index as u64));
            loop {
                if let Some(outcome) = history.outcome(game) {
                    let plies = 0..=history.moves().len();
                    let identity = plies
                        .fold(seat as u64, |all, ply| fingerprint((all, history.position_at(ply))));
                    return Ok((outcome.verdict(seat), identity, keep(index, &history, outcome)));
                }
                let player = &mut players[usize::from(game.turn(history.position()) != seat)];
                let chosen =
                    player.choose(&mut Turn { game, history: &history, random, job: &quiet })?;
                history.play(game, chosen);
            }
        },
    )?;

    let count = |wanted| played.iter().filter(|(verdict, ..)| *verdict == wanted).count();
    let scores: Vec<_> = played
        .chunks(2)
        .map(|pair| f64::from(pair[0].0.value() + pair[1].0.value()) / 4.0 + 0.5)
        .collect();
    let score = mean(&scores);
    let result = MatchResult {
        opponent: String::new(),
        games: played.len(),
        wins: count(Verdict::Win),
        draws: count(Verdict::Draw),
        losses: count(Verdict::Loss),
        score,
        interval: score_interval(&scores),
        elo: Some(400.0 * libm::log10(score / (1.0 - score))).filter(|elo| elo.is_finite()),
        distinct: played.iter().map(|(_, identity, _)| identity).collect::<FxHashSet<_>>().len(),
    };
    Ok((result, played.into_iter().map(|(.., kept)| kept).collect()))
}

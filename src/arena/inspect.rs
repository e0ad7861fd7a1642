//! Questions about one position.

use std::path::Path;

use super::agent::Agent;
use super::any_game::{AnyHistory, Seat};
use super::board::Board;
use super::handle::Arena;
use crate::draw::board_drawing;
use crate::error::{Error, Result, quote, refuse};
use crate::game::Verdict;
use crate::judge::Solution;
use crate::model::Model;
use crate::notation::game_over;
use crate::phrases::shortened;
use crate::players::{Analysis, MoveScore};
use crate::random::{Purpose, Random};
use crate::store::save_picture;

impl Arena {
    /// The agent's move on an open board. Where the board goes on from the last that it was asked
    /// about, a search by nodes or time draws on its earlier turns.
    pub fn choose(&self, agent: &mut Agent, board: &Board) -> Result<String, Error> {
        self.any.choose(self.seated(agent, board)?, self.history(board)?, &self.job)
    }

    /// The same move, with what led to it.
    pub(crate) fn think(&self, agent: &mut Agent, board: &Board) -> Result<Analysis> {
        self.any.analyze(self.seated(agent, board)?, self.history(board)?, true, &self.job)
    }

    fn seated<'a>(&self, agent: &'a mut Agent, board: &Board) -> Result<&'a mut Seat> {
        if board.outcome().is_some() {
            return Err(game_over());
        }
        self.maker(agent)?;
        Ok(&mut agent.seat)
    }

    /// The agent's move, and its score for every legal move, whatever it was asked before.
    ///
    /// ```
    /// let arena = afterstate::Arena::new("tictactoe")?;
    /// let analysis = arena.analyze(&mut arena.agent("perfect")?, &arena.board("X../.../...")?)?;
    /// assert_eq!(analysis.best.as_deref(), Some("1,1"));
    /// for scored in analysis.moves {
    ///     assert_eq!(scored.score, Some(if scored.name == "1,1" { 0.0 } else { -1.0 }));
    /// }
    /// # Ok::<(), afterstate::Error>(())
    /// ```
    pub fn analyze(&self, agent: &mut Agent, board: &Board) -> Result<Analysis, Error> {
        if board.outcome().is_some() {
            return Ok(Analysis {
                position: board.position(),
                best: None,
                nodes: 0,
                moves: Vec::new(),
                depth: None,
                line: Vec::new(),
            });
        }
        self.any.analyze(self.seated(agent, board)?, self.history(board)?, false, &self.job)
    }

    /// The network's own score of each board, for the waiting side: the one that is not to move.
    ///
    /// Outside tic-tac-toe, a network does not learn the boards that the rules decide: finished ones,
    /// and those with a win in one or a forced capture. [`Arena::analyze`] applies the rules too.
    ///
    /// ```
    /// let arena = afterstate::Arena::new("tictactoe")?;
    /// let (centre, edge) = (arena.board("X../.O./...")?, arena.board("XO./.../...")?);
    /// let scores = arena.score(&arena.trained()?, &[centre, edge])?;
    /// assert!(scores[0] > scores[1]);
    /// # Ok::<(), afterstate::Error>(())
    /// ```
    pub fn score(&self, model: &Model, afterstates: &[Board]) -> Result<Vec<f32>, Error> {
        self.any.score(model, &self.histories(afterstates)?)
    }

    /// What the network sees of each board, as an afterstate: one row
    /// after another, each as long as the first of [`Model::layers`].
    ///
    /// ```
    /// let arena = afterstate::Arena::new("tictactoe")?;
    /// let model = arena.trained()?;
    /// let inputs = arena.encode(&model, &[arena.board("X../.../...")?, arena.board("XO./.../...")?])?;
    /// assert_eq!(inputs.len(), 2 * model.layers()[0]);
    /// # Ok::<(), afterstate::Error>(())
    /// ```
    pub fn encode(&self, model: &Model, afterstates: &[Board]) -> Result<Vec<f32>, Error> {
        self.any.encode(model, &self.histories(afterstates)?)
    }

    fn histories<'a>(&self, boards: &'a [Board]) -> Result<Vec<&'a AnyHistory>> {
        boards.iter().map(|board| self.history(board)).collect()
    }

    /// The exact value. Checkers has no solver.
    ///
    /// ```
    /// use afterstate::{Arena, Verdict};
    ///
    /// let arena = Arena::new("connect4")?;
    /// let solution = arena.solve(&arena.board("121212")?)?;
    /// assert_eq!((solution.outcome, solution.score), (Verdict::Win, Some(18)));
    /// assert_eq!(solution.best.as_deref(), Some("1"));
    /// # Ok::<(), afterstate::Error>(())
    /// ```
    pub fn solve(&self, board: &Board) -> Result<Solution, Error> {
        self.any.solve(self.history(board)?, &self.job)
    }

    /// [`Arena::solve`] for each board, on all threads.
    pub(crate) fn solve_all(&self, boards: &[Board]) -> Result<Vec<Solution>> {
        // Alone, a board reports the solver's own progress.
        let job = if boards.len() == 1 { self.job.clone() } else { self.job.part() };
        let solve = |(): &mut (), index: usize| {
            let solution = self.any.solve(self.history(&boards[index])?, &job);
            solution.map_err(|error| error.at(quote(&boards[index].position())))
        };
        self.job.map_counting("solving", boards.len(), || (), solve)
    }

    /// What each legal move is worth; `None` for those that the solver's time did not reach.
    pub(crate) fn outcomes(&self, board: &Board) -> Result<Vec<Option<Verdict>>> {
        self.any.outcomes(self.history(board)?, &self.job)
    }

    /// Counts the sequences of exactly `plies` moves, with no draws by history.
    pub(crate) fn perft(&self, board: &Board, plies: u32) -> Result<u64> {
        self.any.perft(self.history(board)?, plies, &self.job)
    }

    /// A coin toss.
    pub(crate) fn toss(&self) -> bool {
        Random::new(self.job.seed, Purpose::Opening, 0).chance(0.5)
    }
}

impl Analysis {
    /// Saves a picture of the board with each move's score, as PNG or SVG.
    pub(crate) fn save_picture(&self, board: &Board, player: &str, path: &Path) -> Result<()> {
        let Some(picture) = board.picture() else { refuse!("this game has no picture") };
        if board.paths().iter().any(Vec::is_empty) {
            refuse!("a move here fills no one cell of the grid, so its score cannot be drawn");
        }
        let describe = |(path, scored): (Vec<usize>, &MoveScore)| {
            let name = if path.len() > 1 { format!("{} ", scored.name) } else { String::new() };
            let merit = scored.score.map(f64::from).or(scored.probability).unwrap_or(0.0);
            (path, name + &scored.label(), merit)
        };
        let moves: Vec<_> = board.paths().into_iter().zip(&self.moves).map(describe).collect();
        let best = self.moves.iter().position(|scored| Some(&scored.name) == self.best.as_ref());
        let title = format!("{}, as {} sees it", board.caption(), shortened(player, 26));
        save_picture(path, &board_drawing(&picture, &title, &moves, best))
    }
}

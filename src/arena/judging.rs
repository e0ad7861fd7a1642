//! Grades, matches and reviews.

use std::ops::Range;
use std::path::Path;
use std::time::Duration;

use super::agent::Agent;
use super::board::Board;
use super::handle::Arena;
use crate::error::{Error, Result};
use crate::judge::{
    EachPair, Grade, HuntPlan, MatchPlan, MatchResult, Note, Review, Schedule, Scoresheet,
};
use crate::notation::{Annotations, read_file};
use crate::store::{Journal, check_writable};

impl Arena {
    /// Grades a player against the truth. `easy`, `hard` and `perfect` are judged by their worst pick,
    /// and any other player that picks at random by one seeded pick.
    ///
    /// ```
    /// let arena = afterstate::Arena::new("tictactoe")?;
    /// let grade = arena.grade(&arena.agent("hard")?)?;
    /// assert_eq!((grade.positions, grade.unbeatable), (Some(4520), Some(false)));
    ///
    /// let against = grade.against.unwrap();
    /// assert!((against.easy.first.win - 839.0 / 864.0).abs() < 1e-12);
    /// assert!(against.mix().loss > 0.0);
    ///
    /// let mistake = &grade.worst[0];
    /// assert!(mistake.to < mistake.from && !mistake.right.contains(&mistake.played));
    /// # Ok::<(), afterstate::Error>(())
    /// ```
    pub fn grade(&self, agent: &Agent) -> Result<Grade, Error> {
        self.grade_keeping_on(agent, None, false)
    }

    /// Grades a player on a file with lines of `POSITION [SCORE [OUTCOMES]]`. `OUTCOMES` has `W`, `D`
    /// or `L` for each legal move; where it is left out, the position is solved.
    ///
    /// ```
    /// # let folder = tempfile::tempdir()?;
    /// # let file = folder.path().join("positions.txt");
    /// let arena = afterstate::Arena::new("tictactoe")?;
    /// std::fs::write(&file, "X../.../... o\nXX./OO./XO. x 1 WDL")?;
    /// let grade = arena.grade_positions(&arena.agent("trained")?, &file)?;
    /// assert_eq!((grade.positions, grade.mistakes), (Some(2), Some(0)));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn grade_positions(&self, agent: &Agent, file: impl AsRef<Path>) -> Result<Grade, Error> {
        self.grade_keeping_on(agent, Some(file.as_ref()), false)
    }

    /// With `keep_going`, a player that fails in a position forfeits there, instead of ending the grade.
    pub(crate) fn grade_keeping_on(
        &self,
        agent: &Agent,
        positions: Option<&Path>,
        keep_going: bool,
    ) -> Result<Grade> {
        let text = positions.map(read_file).transpose()?;
        let grade = self.any.grade(self.maker(agent)?, text.as_deref(), keep_going, &self.job);
        grade.map_err(|error| positions.iter().fold(error, |error, path| error.at(path.display())))
    }

    /// Where a grade leaves open whether the player can be beaten, looks that long for a game that
    /// shows it.
    pub(crate) fn hunt(
        &self,
        agent: &Agent,
        grade: Grade,
        time: Duration,
        keep_going: bool,
    ) -> Result<Grade> {
        if grade.unbeatable.is_some() || time.is_zero() {
            return Ok(grade);
        }
        let [guide, scout] = match self.trained {
            Some(_) => ["trained@nodes=10000", "trained@depth=4"],
            None if self.is_slow() => ["mcts@nodes=50"; 2],
            None => ["mcts@nodes=5000"; 2],
        };
        let (guide, scout) = (self.agent(guide)?, self.agent(scout)?);
        let players = [self.maker(agent)?, self.maker(&guide)?, self.maker(&scout)?];
        self.any.hunt(grade, players, HuntPlan { time, keep_going }, &self.job)
    }

    /// Plays pairs of games from varied openings, with the sides swapped. By default there are 200
    /// games, or in checkers the 288 of the three-move ballots.
    ///
    /// ```
    /// let arena = afterstate::Arena::new("checkers")?;
    /// let result = arena.play_match(&arena.agent("trained")?, &arena.agent("easy")?, Some(20))?;
    /// assert_eq!(result.wins + result.draws + result.losses, 20);
    /// assert!(result.interval[0] > 0.5);
    /// # Ok::<(), afterstate::Error>(())
    /// ```
    pub fn play_match(
        &self,
        player: &Agent,
        opponent: &Agent,
        games: Option<usize>,
    ) -> Result<MatchResult, Error> {
        let plan = MatchPlan { games, ..MatchPlan::default() };
        let (result, end) = self.play_planned_match([player, opponent], &plan)?;
        end.map(|()| result)
    }

    /// A match that is stopped or fails after its first pair gives its score so far, and then the error.
    pub(crate) fn play_planned_match(
        &self,
        players: [&Agent; 2],
        plan: &MatchPlan,
    ) -> Result<(MatchResult, Result<()>)> {
        let (schedule, mut sheet) = (self.any.schedule(2, plan, &self.job)?, Scoresheet::default());
        let open = |path| check_writable(path).and_then(|()| Journal::at(path, 0));
        let mut records = plan.record.as_deref().map(open).transpose()?;
        let end = self.play_pairs(&players, &schedule, 0..schedule.pairs(), &mut |pair| {
            if let Some(records) = &mut records {
                records.add([&*pair[0].record, &pair[1].record].concat().as_bytes())?;
            }
            sheet.add(pair);
            Ok(())
        });
        match sheet.result(players[1].name(), &schedule) {
            Some(result) => Ok((result, end)),
            None => Err(end.expect_err("a schedule has a round at least")),
        }
    }

    pub(crate) fn play_pairs(
        &self,
        players: &[&Agent],
        schedule: &Schedule,
        pairs: Range<usize>,
        each: EachPair,
    ) -> Result<()> {
        let named = players.iter().map(|agent| Ok((agent.name(), self.maker(agent)?)));
        self.any.play_pairs(&named.collect::<Result<Vec<_>>>()?, schedule, pairs, each, &self.job)
    }

    /// Hands over each game of a text in turn. A bad record does not stop the rest.
    pub(crate) fn review(
        &self,
        text: &str,
        player: Option<&Agent>,
        mut each: impl FnMut(Review<Board>) -> Result<()>,
    ) -> Result<()> {
        let player = player.map(|agent| self.maker(agent)).transpose()?;
        let board = |history| Board { any: self.any.clone(), history };
        self.any.review(text, player, &mut |review| each(review.map(board)), &self.job)
    }

    /// Whether this is a built-in game whose every position is solved at once.
    pub(crate) fn is_small(&self) -> bool {
        self.any.is_small() && !self.is_own()
    }

    /// What a player makes of each move that was played on a board.
    pub(crate) fn notes(&self, player: &Agent, board: &Board) -> Result<Vec<Note>> {
        self.any.notes(self.maker(player)?, self.history(board)?, &self.job)
    }
}

impl Review<Board> {
    /// The game as PDN, with each note as a comment. A bad record has none.
    pub(crate) fn annotated(&self, annotator: Option<&str>, threshold: f32) -> Result<String> {
        let Ok((board, notes)) = &self.game else { return Ok(String::new()) };
        let mut tags = self.tags.clone();
        if let Some(name) = annotator {
            tags.retain(|(tag, _)| !tag.eq_ignore_ascii_case("Annotator"));
            tags.push(("Annotator".into(), format!("afterstate {name}")));
        }
        let remarks = notes.iter().map(|note| note.remark(threshold)).collect();
        board
            .any
            .annotate(&board.history, &Annotations { tags: &tags, result: self.result, remarks })
    }
}

impl Board {
    /// The game so far, as `match --record` writes one.
    pub(crate) fn record(&self, players: [&str; 2]) -> String {
        self.any.record(&self.history, players)
    }
}

//! The one place where a game's type is hidden. Every method forwards to a generic job in a room above.
//!
//! Histories and players travel as `dyn Any`, and callers hand back only those of this very game.

use std::any::Any;
use std::ops::Range;
use std::sync::Arc;
use std::time::Duration;

use crate::error::{Result, quote, refuse};
use crate::game::{Game, History, Outcome, Side, Verdict, legal_moves, parallel_perft};
use crate::games::{Picture, Piece};
use crate::job::Job;
use crate::judge::{
    EachPair, Grade, HuntPlan, Judge, MatchPlan, Note, Review, Schedule, Solution, Validation,
};
use crate::learn::{self, Learner, Recipe};
use crate::model::{Encoder, Evaluator, Model, ModelEvaluator};
use crate::net::SIBLINGS;
use crate::notation::{Annotations, Transcript};
use crate::players::{
    Analysis, ByFunction, Guest, Maker, Outside, Player, Strength, Trainable, Turn, maker,
};
use crate::random::{Purpose, Random};

/// A `History<G>`.
pub(super) type AnyHistory = Box<dyn Any + Send + Sync>;
/// A `Maker<G>`.
pub(super) type AnyMaker = Arc<dyn Any + Send + Sync>;
/// A user's player: it is shown a game, and gives its move as text.
pub(super) type Function = Arc<dyn Fn(AnyHistory) -> Result<String> + Send + Sync>;
type Named<'a> = &'a [(&'a str, &'a AnyMaker)];
type Reviewed<'a> = &'a mut dyn FnMut(Review<AnyHistory>) -> Result<()>;

/// A player that answers single questions.
pub(super) struct Seat {
    pub maker: AnyMaker,
    /// A `Box<dyn Player<G>>`, once there has been a question.
    pub player: Option<Box<dyn Any + Send>>,
    /// Questions so far, so that a random player does not repeat itself.
    pub asked: u64,
}

pub(super) trait AnyGame: Any + Send + Sync {
    fn name(&self) -> String;
    fn side_name(&self, side: Side) -> &'static str;
    fn move_help(&self) -> &'static str;

    fn read(&self, position: &str, moves: &[String]) -> Result<AnyHistory>;
    fn arrange(&self, pieces: &[Option<Piece>], turn: Option<Side>) -> Result<AnyHistory>;
    fn duplicate(&self, game: &AnyHistory) -> AnyHistory;
    fn play(&self, game: &mut AnyHistory, text: &str) -> Result<()>;
    fn play_nth(&self, game: &mut AnyHistory, index: usize);
    fn undo(&self, game: &mut AnyHistory) -> bool;
    fn write(&self, game: &AnyHistory) -> String;
    fn draw(&self, game: &AnyHistory) -> String;
    fn features(&self, game: &AnyHistory) -> Vec<u8>;
    fn turn(&self, game: &AnyHistory) -> Side;
    fn outcome(&self, game: &AnyHistory) -> Option<Outcome>;
    fn rule_at_work(&self, game: &AnyHistory) -> Option<&'static str>;
    fn moves(&self, game: &AnyHistory) -> Vec<String>;
    fn played(&self, game: &AnyHistory) -> Vec<String>;
    fn picture(&self, game: &AnyHistory) -> Option<Picture>;
    fn numbers(&self, game: &AnyHistory) -> Vec<u8>;
    fn paths(&self, game: &AnyHistory) -> Vec<Vec<usize>>;
    fn last_path(&self, game: &AnyHistory) -> Vec<usize>;
    fn perft(&self, game: &AnyHistory, plies: u32, job: &Job) -> Result<u64>;
    fn record(&self, game: &AnyHistory, players: [&str; 2]) -> String;
    fn annotate(&self, game: &AnyHistory, annotations: &Annotations) -> Result<String>;

    fn named_player(&self, name: &str, strength: Strength) -> Result<AnyMaker>;
    fn model_player(&self, model: &Model, strength: Strength) -> Result<AnyMaker>;
    fn function_player(&self, choose: Function) -> AnyMaker;
    fn outside_player(&self, program: Outside, move_limit: Duration) -> AnyMaker;
    fn forget(&self, seat: &mut Seat);
    fn choose(&self, seat: &mut Seat, game: &AnyHistory, job: &Job) -> Result<String>;
    fn analyze(
        &self,
        seat: &mut Seat,
        game: &AnyHistory,
        in_play: bool,
        job: &Job,
    ) -> Result<Analysis>;
    fn score(&self, model: &Model, afterstates: &[&AnyHistory]) -> Result<Vec<f32>>;
    fn encode(&self, model: &Model, afterstates: &[&AnyHistory]) -> Result<Vec<f32>>;

    fn solve(&self, game: &AnyHistory, job: &Job) -> Result<Solution>;
    fn outcomes(&self, game: &AnyHistory, job: &Job) -> Result<Vec<Option<Verdict>>>;
    fn grade(
        &self,
        player: &AnyMaker,
        rows: Option<&str>,
        keep_going: bool,
        job: &Job,
    ) -> Result<Grade>;
    fn hunt(
        &self,
        grade: Grade,
        players: [&AnyMaker; 3],
        plan: HuntPlan,
        job: &Job,
    ) -> Result<Grade>;
    fn is_small(&self) -> bool;
    fn can_be_walked(&self, job: &Job) -> Result<bool>;
    fn schedule(&self, players: usize, plan: &MatchPlan, job: &Job) -> Result<Schedule>;
    fn play_pairs(
        &self,
        players: Named,
        schedule: &Schedule,
        pairs: Range<usize>,
        each: EachPair,
        job: &Job,
    ) -> Result<()>;
    fn review(&self, text: &str, by: Option<&AnyMaker>, each: Reviewed, job: &Job) -> Result<()>;
    fn notes(&self, player: &AnyMaker, game: &AnyHistory, job: &Job) -> Result<Vec<Note>>;

    fn guest(&self, evaluator: Arc<dyn Trainable>, encoder: Encoder) -> Result<Guest>;
    fn guest_player(&self, guest: &Guest) -> AnyMaker;
    fn learner(
        &self,
        recipe: &Recipe,
        opponent: Option<AnyMaker>,
        guest: Option<Guest>,
    ) -> Result<Box<dyn Learner>>;
    fn validation(&self, job: &Job) -> Result<Validation<'_>>;

    /// For the benchmarks: plays random games, and counts the first side's wins.
    fn run_playouts(&self, games: u64, random: &mut Random) -> u64;
    /// For the benchmarks: scores `count` afterstates along random games, and gives the mean score.
    fn run_evaluations(&self, model: &Model, count: u64, random: &mut Random) -> Result<f64>;
}

const OF_THIS_GAME: &str = "the arena checked that it is of this game";

impl<G: Game> Judge<G> {
    fn history<'a>(&self, game: &'a AnyHistory) -> &'a History<G> {
        game.downcast_ref().expect(OF_THIS_GAME)
    }

    fn history_mut<'a>(&self, game: &'a mut AnyHistory) -> &'a mut History<G> {
        game.downcast_mut().expect(OF_THIS_GAME)
    }

    fn maker<'a>(&self, player: &'a AnyMaker) -> &'a Maker<G> {
        player.downcast_ref().expect(OF_THIS_GAME)
    }

    fn position(&self, game: &AnyHistory) -> G::Position {
        self.history(game).position()
    }

    fn for_each_move<T>(
        &self,
        game: &AnyHistory,
        each: impl Fn(G::Position, G::Move) -> T,
    ) -> Vec<T> {
        let (position, is_open) = (self.position(game), self.outcome(game).is_none());
        let legal = if is_open { legal_moves(&*self.game, position) } else { Vec::new() };
        legal.into_iter().map(|played| each(position, played)).collect()
    }

    fn ask<T>(
        &self,
        seat: &mut Seat,
        game: &AnyHistory,
        job: &Job,
        question: impl FnOnce(&mut Box<dyn Player<G>>, &mut Turn<G>) -> T,
    ) -> T {
        let random = &mut Random::new(job.seed, Purpose::Move, seat.asked);
        seat.asked += 1;
        let player = seat.player.get_or_insert_with(|| Box::new(self.maker(&seat.maker)()));
        let turn = &mut Turn { game: &*self.game, history: self.history(game), random, job };
        question(player.downcast_mut().expect(OF_THIS_GAME), turn)
    }
}

impl<G: Game> AnyGame for Judge<G> {
    fn name(&self) -> String {
        self.game.name()
    }

    fn side_name(&self, side: Side) -> &'static str {
        self.notation.presentation.side_name(side)
    }

    fn move_help(&self) -> &'static str {
        self.notation.presentation.move_help()
    }

    fn read(&self, position: &str, moves: &[String]) -> Result<AnyHistory> {
        let start = self.notation.read(position)?;
        Ok(Box::new(self.notation.replay(start, moves.iter().map(String::as_str))?))
    }

    fn arrange(&self, pieces: &[Option<Piece>], turn: Option<Side>) -> Result<AnyHistory> {
        Ok(Box::new(self.notation.arrange(pieces, turn)?))
    }

    fn duplicate(&self, game: &AnyHistory) -> AnyHistory {
        Box::new(self.history(game).clone())
    }

    fn play(&self, game: &mut AnyHistory, text: &str) -> Result<()> {
        self.notation.play(self.history_mut(game), text)
    }

    fn play_nth(&self, game: &mut AnyHistory, index: usize) {
        let played = legal_moves(&*self.game, self.position(game))[index];
        self.history_mut(game).play(&self.game, played);
    }

    fn undo(&self, game: &mut AnyHistory) -> bool {
        self.history_mut(game).undo()
    }

    fn write(&self, game: &AnyHistory) -> String {
        self.notation.write(self.history(game))
    }

    fn draw(&self, game: &AnyHistory) -> String {
        self.notation.draw(self.history(game))
    }

    fn features(&self, game: &AnyHistory) -> Vec<u8> {
        let mut inputs = vec![0; self.game.feature_count()];
        self.game.features(self.position(game), |input| inputs[input] = 1);
        inputs
    }

    fn turn(&self, game: &AnyHistory) -> Side {
        self.game.turn(self.position(game))
    }

    fn outcome(&self, game: &AnyHistory) -> Option<Outcome> {
        self.history(game).outcome(&self.game)
    }

    fn rule_at_work(&self, game: &AnyHistory) -> Option<&'static str> {
        let (rules, history) = (&*self.game, self.history(game));
        if rules.outcome(history.position()).is_some() {
            None
        } else if rules
            .reversible_plies_to_draw()
            .is_some_and(|most| history.reversible_plies() >= most)
        {
            Some("no_progress")
        } else if history.outcome(rules).is_some() {
            Some("repetition")
        } else {
            rules.must_capture(history.position()).then_some("capture")
        }
    }

    fn moves(&self, game: &AnyHistory) -> Vec<String> {
        self.for_each_move(game, |position, played| self.game.write_move(position, played))
    }

    fn played(&self, game: &AnyHistory) -> Vec<String> {
        self.notation.write_moves(self.history(game))
    }

    fn picture(&self, game: &AnyHistory) -> Option<Picture> {
        self.notation.presentation.picture(self.position(game))
    }

    fn numbers(&self, game: &AnyHistory) -> Vec<u8> {
        self.notation.presentation.numbers(self.position(game))
    }

    fn paths(&self, game: &AnyHistory) -> Vec<Vec<usize>> {
        self.for_each_move(game, |at, played| self.notation.presentation.path(at, played))
    }

    fn last_path(&self, game: &AnyHistory) -> Vec<usize> {
        self.notation.last_path(self.history(game))
    }

    fn perft(&self, game: &AnyHistory, plies: u32, job: &Job) -> Result<u64> {
        parallel_perft(&*self.game, self.position(game), plies, job)
    }

    fn record(&self, game: &AnyHistory, players: [&str; 2]) -> String {
        let (history, outcome) = (self.history(game), self.outcome(game));
        self.records.write(
            &self.notation,
            Transcript { round: None, players, history, outcome, forfeit: None },
        )
    }

    fn annotate(&self, game: &AnyHistory, annotations: &Annotations) -> Result<String> {
        self.records.annotate(self.history(game), annotations)
    }

    fn named_player(&self, name: &str, strength: Strength) -> Result<AnyMaker> {
        Ok(Arc::new(match (name, strength.budget) {
            _ if strength.level.is_some() => refuse!("{}: only a model has levels", quote(name)),
            ("perfect", None) => self.perfect()?,
            _ => self.roster.baseline(name, strength)?,
        }))
    }

    fn model_player(&self, model: &Model, strength: Strength) -> Result<AnyMaker> {
        model.check_fits(&*self.game)?;
        Ok(Arc::new(self.roster.model(model.clone(), strength)))
    }

    fn function_player(&self, choose: Function) -> AnyMaker {
        let notation = self.notation.clone();
        let choose = move |history: &History<G>, _: &Job| {
            notation.read_answer(history, choose(Box::new(history.clone())))
        };
        Arc::new(maker(move || ByFunction(choose.clone())))
    }

    fn outside_player(&self, program: Outside, move_limit: Duration) -> AnyMaker {
        Arc::new(program.maker(self.notation.clone(), move_limit))
    }

    fn forget(&self, seat: &mut Seat) {
        if let Some(player) = &mut seat.player {
            player.downcast_mut::<Box<dyn Player<G>>>().expect(OF_THIS_GAME).forget();
        }
    }

    fn choose(&self, seat: &mut Seat, game: &AnyHistory, job: &Job) -> Result<String> {
        let chosen = self.ask(seat, game, job, |player, turn| player.choose(turn))?;
        Ok(self.game.write_move(self.position(game), chosen))
    }

    fn analyze(
        &self,
        seat: &mut Seat,
        game: &AnyHistory,
        in_play: bool,
        job: &Job,
    ) -> Result<Analysis> {
        let thoughts = self.ask(seat, game, job, |player, turn| {
            if in_play { player.think(turn) } else { player.analyze(turn) }
        })?;
        Ok(Analysis::of(&self.notation, self.history(game), thoughts))
    }

    fn score(&self, model: &Model, afterstates: &[&AnyHistory]) -> Result<Vec<f32>> {
        model.check_fits(&*self.game)?;
        let (game, mut evaluator) = (&*self.game, ModelEvaluator::exact(model));
        Ok(afterstates.iter().map(|after| evaluator.score(game, self.position(after))).collect())
    }

    fn encode(&self, model: &Model, afterstates: &[&AnyHistory]) -> Result<Vec<f32>> {
        model.check_fits(&*self.game)?;
        let positions = Vec::from_iter(afterstates.iter().map(|after| self.position(after)));
        model.encoder.rows(&*self.game, &positions)
    }

    fn solve(&self, game: &AnyHistory, job: &Job) -> Result<Solution> {
        self.solve(self.history(game), job)
    }

    fn outcomes(&self, game: &AnyHistory, job: &Job) -> Result<Vec<Option<Verdict>>> {
        self.outcomes(self.position(game), job)
    }

    fn grade(
        &self,
        player: &AnyMaker,
        rows: Option<&str>,
        keep_going: bool,
        job: &Job,
    ) -> Result<Grade> {
        self.grade(self.maker(player), rows, keep_going, job)
    }

    fn hunt(
        &self,
        grade: Grade,
        players: [&AnyMaker; 3],
        plan: HuntPlan,
        job: &Job,
    ) -> Result<Grade> {
        self.hunt(grade, players.map(|it| self.maker(it)), plan, job)
    }

    fn is_small(&self) -> bool {
        self.walk_limit > 0
    }

    fn can_be_walked(&self, job: &Job) -> Result<bool> {
        self.can_be_walked(job)
    }

    fn schedule(&self, players: usize, plan: &MatchPlan, job: &Job) -> Result<Schedule> {
        self.schedule(players, plan, job)
    }

    fn play_pairs(
        &self,
        players: Named,
        schedule: &Schedule,
        pairs: Range<usize>,
        each: EachPair,
        job: &Job,
    ) -> Result<()> {
        let players = Vec::from_iter(players.iter().map(|&(name, it)| (name, self.maker(it))));
        self.play_pairs(&players, schedule, pairs, each, job)
    }

    fn review(&self, text: &str, by: Option<&AnyMaker>, each: Reviewed, job: &Job) -> Result<()> {
        let each = &mut |review: Review<_>| each(review.map(|game| Box::new(game) as AnyHistory));
        self.review(text, by.map(|player| self.maker(player)), each, job)
    }

    fn notes(&self, player: &AnyMaker, game: &AnyHistory, job: &Job) -> Result<Vec<Note>> {
        self.notes(self.history(game), &mut *self.maker(player)(), job)
    }

    fn guest(&self, evaluator: Arc<dyn Trainable>, encoder: Encoder) -> Result<Guest> {
        Guest::new(&*self.game, evaluator, encoder)
    }

    fn guest_player(&self, guest: &Guest) -> AnyMaker {
        Arc::new(guest.maker(self.game.clone()))
    }

    fn learner(
        &self,
        recipe: &Recipe,
        opponent: Option<AnyMaker>,
        guest: Option<Guest>,
    ) -> Result<Box<dyn Learner>> {
        let opponent = opponent.map(|player| self.maker(&player).clone());
        learn::begin(self.game.clone(), &self.roster, recipe, opponent, guest)
    }

    fn validation(&self, job: &Job) -> Result<Validation<'_>> {
        self.validation(job)
    }

    fn run_playouts(&self, games: u64, random: &mut Random) -> u64 {
        let (game, start) = (&*self.game, History::new(self.game.start()));
        (0..games)
            .map(|_| u64::from(start.play_out(game, random) == Outcome::Won(Side::First)))
            .sum()
    }

    fn run_evaluations(&self, model: &Model, count: u64, random: &mut Random) -> Result<f64> {
        model.check_fits(&*self.game)?;
        let (game, mut evaluator) = (&*self.game, ModelEvaluator::quick(model));
        let (mut position, mut scored, mut total) = (game.start(), 0, 0.0);
        let mut afterstates = Vec::new();
        while scored < count {
            afterstates.clear();
            game.moves(position, |m| afterstates.push(game.after(position, m)));
            for siblings in afterstates.chunks(SIBLINGS) {
                let scores = evaluator.score_siblings(game, siblings);
                scores[..siblings.len()].iter().for_each(|&score| total += f64::from(score));
            }
            scored += afterstates.len() as u64;
            let next = game.after(position, game.random_move(position, random.bits()));
            position = if game.outcome(next).is_some() { game.start() } else { next };
        }
        Ok(total / scored as f64)
    }
}

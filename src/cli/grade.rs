use std::path::PathBuf;
use std::time::Duration;

use clap::Args;

use super::context::{Context, PLAYER_HELP};
use super::layout::{percent, printable, side_by_side, table};
use super::matches;
use super::terminal::{BAD, BOLD, GOOD};
use crate::arena::{Against, Arena, Grade, Mistake, Odds, Outcome, Verdict};
use crate::error::Result;
use crate::notation::read_duration;
use crate::phrases::counted;

const USUAL_HUNT: Duration = Duration::from_secs(3);

/// Measure a player against the truth: its mistakes, its odds, and whether it can be beaten
#[derive(Args)]
#[command(after_help = "Examples:
  afterstate grade runs/tictactoe-001
  afterstate grade trained@nodes=20000 --game connect4 --positions mine.txt
  afterstate grade trained@level=4 --game connect4 --hunt 1m")]
pub(super) struct GradeCommand {
    #[arg(help = PLAYER_HELP)]
    player: String,
    /// Grade on these positions: lines of POSITION [SCORE [OUTCOMES]]
    #[arg(long, value_name = "FILE")]
    positions: Option<PathBuf>,
    /// How many of the worst mistakes to draw, up to 10
    #[arg(long, value_name = "N", default_value_t = 3, value_parser = clap::value_parser!(u8).range(0..=10))]
    worst: u8,
    /// Count a position where the player fails as lost, instead of stopping
    #[arg(long)]
    keep_going: bool,
    /// Where the game cannot be walked, look this long for a game that beats it; 0 for not at all [default: 3s]
    #[arg(long, value_name = "T", value_parser = read_hunt)]
    hunt: Option<Duration>,
}

fn read_hunt(text: &str) -> Result<Duration> {
    if matches!(text.trim(), "0" | "0s") { Ok(Duration::ZERO) } else { read_duration(text) }
}

impl GradeCommand {
    pub(super) fn run(self, context: &Context) -> Result<()> {
        let arena = context.arena_for(&[&self.player])?;
        let agent = arena.agent(&self.player)?;
        let grade = arena.grade_keeping_on(&agent, self.positions.as_deref(), self.keep_going)?;
        let usual = if self.positions.is_some() { Duration::ZERO } else { USUAL_HUNT };
        let grade = arena.hunt(&agent, grade, self.hunt.unwrap_or(usual), self.keep_going)?;
        let mut parts = vec![figures(&grade)];
        parts.extend(worst_mistakes(&arena, &grade, self.worst.into())?);
        parts.extend(verdict(&grade));
        parts.extend(losing_line(&arena, &grade)?);
        context.terminal.answer(&grade, || parts.join("\n\n"))
    }
}

/// The mistakes, the odds and the matches.
pub(super) fn figures(grade: &Grade) -> String {
    let mut parts = Vec::new();
    if let (Some(mistakes), Some(positions)) = (grade.mistakes, grade.positions) {
        let share = grade.interval.map_or(String::new(), |[low, high]| {
            let [share, low, high] = [mistakes as f64 / positions as f64, low, high].map(percent);
            format!(": {share} (95% interval {low} to {high})")
        });
        let (mistakes, positions) = (counted(mistakes, "mistake"), counted(positions, "position"));
        parts.push(format!("{BOLD}{mistakes}{BOLD:#} in {positions}{share}"));
    }
    if let Some(failure) = &grade.failure {
        let count = counted(grade.forfeits, "position");
        parts.push(printable(&format!("It failed to move in {count}; for one: {failure}")));
    }
    parts.extend(grade.against.as_ref().map(odds_table));
    parts.extend(grade.matches.iter().map(matches::describe));
    parts.join("\n\n")
}

fn odds_table(against: &Against) -> String {
    let row = |name: &str, odds: Odds| {
        vec![name.into(), percent(odds.win), percent(odds.draw), percent(odds.loss)]
    };
    table(&[
        ["Exact odds", "win", "draw", "loss"].map(String::from).into(),
        row("against easy, moving first", against.easy.first),
        row("against easy, moving second", against.easy.second),
        row("against hard, moving first", against.hard.first),
        row("against hard, moving second", against.hard.second),
        row("all four, evenly mixed", against.mix()),
    ])
}

pub(super) fn verdict(grade: &Grade) -> Option<String> {
    if grade.unbeatable.is_none() {
        let hunt = grade.hunt.as_ref()?;
        let (games, positions) = (counted(hunt.games, "game"), counted(hunt.positions, "position"));
        return Some(format!(
            "A hunt found no way to beat it in {games}, where it moved in {positions}. That is no proof; --hunt sets how long it looks."
        ));
    }
    if let (Some(line), Some(seat)) = (&grade.losing_line, grade.losing_seat) {
        let (seat, line) = (["first", "second"][seat as usize], line.join(" "));
        let other = grade.hunt.as_ref().and_then(|hunt| hunt.other_line.as_ref()).map_or(String::new(), |line| {
            let line = line.join(" ");
            format!("\nNor does it win from the other seat: {line}\nWhatever the game's value is, one of the two is below it.")
        });
        return Some(format!("{BAD}It can be beaten{BAD:#} when it moves {seat}: {line}{other}"));
    }
    let lost_seat = match grade.value {
        Some(Verdict::Win) => {
            "\nThe side that moves second loses this game against best play, so losses there are no fault."
        }
        Some(Verdict::Loss) => {
            "\nThe side that moves first loses this game against best play, so losses there are no fault."
        }
        _ => "",
    };
    Some(format!(
        "{GOOD}Unbeatable{GOOD:#}: no opponent can hold it below the game's value, from either seat.{lost_seat}"
    ))
}

fn losing_line(arena: &Arena, grade: &Grade) -> Result<Option<String>> {
    let Some(line) = &grade.losing_line else { return Ok(None) };
    let (mut board, mut boards) = (arena.start(), Vec::new());
    for played in line {
        let who = if Some(board.turn()) == grade.losing_seat { "it plays" } else { "you play" };
        board.play(played)?;
        boards.push(format!("{who} {played}\n{board}"));
    }
    let ending = match board.outcome() {
        Some(Outcome::Drawn) => "\n\nThat is a draw, in a game that it should win.",
        Some(Outcome::Won(_)) => "",
        None => "\n\nThere it fails to move.",
    };
    // A hunt's game is too long to draw move by move.
    let shown = if grade.hunt.is_some() { boards.len().saturating_sub(1) } else { 0 };
    Ok(Some(side_by_side(&boards[shown..]) + ending))
}

fn worst_mistakes(arena: &Arena, grade: &Grade, count: usize) -> Result<Option<String>> {
    let mut boards = Vec::new();
    for Mistake { position, played, right, from, to } in grade.worst.iter().take(count) {
        let mut board = arena.board(position)?;
        let side = board.side_name(board.turn());
        board.play(played)?;
        let right = Vec::from_iter(right.chunks(4).map(|moves| moves.join(" "))).join("\n       ");
        boards.push(format!(
            "{board}\n{side} played {played}\na {from} became a {to}\nright: {right}"
        ));
    }
    Ok((!boards.is_empty()).then(|| format!("The worst:\n{}", side_by_side(&boards))))
}

//! A game of your own: Nim, added on the public API, then trained and graded.
//!
//! Run it with `cargo run --release --example nim`.

use afterstate::{Arena, Error, Game, Outcome, Side, check_game};

const START: [u8; 3] = [3, 4, 5];
/// A heap's size is one of this many inputs.
const SIZES: usize = 6;

/// Take any number of stones from one heap. Whoever takes the last stone wins.
struct Nim;

impl Game for Nim {
    /// The heaps, and the side to move.
    type Position = ([u8; 3], Side);
    /// A heap, and how many stones to take.
    type Move = (usize, u8);

    fn name(&self) -> String {
        "nim:3,4,5".into()
    }

    fn start(&self) -> Self::Position {
        (START, Side::First)
    }

    fn turn(&self, (_, turn): Self::Position) -> Side {
        turn
    }

    fn moves(&self, (heaps, _): Self::Position, each: impl FnMut(Self::Move)) {
        (0..3).flat_map(|heap| (1..=heaps[heap]).map(move |taken| (heap, taken))).for_each(each);
    }

    fn after(
        &self,
        (mut heaps, turn): Self::Position,
        (heap, taken): Self::Move,
    ) -> Self::Position {
        heaps[heap] -= taken;
        (heaps, !turn)
    }

    fn outcome(&self, (heaps, turn): Self::Position) -> Option<Outcome> {
        (heaps == [0; 3]).then_some(Outcome::Won(!turn))
    }

    fn feature_count(&self) -> usize {
        3 * SIZES
    }

    fn features(&self, (heaps, _): Self::Position, each: impl FnMut(usize)) {
        (0..3).map(|heap| heap * SIZES + usize::from(heaps[heap])).for_each(each);
    }

    fn write_position(&self, ([a, b, c], turn): Self::Position) -> String {
        format!("{a} {b} {c} {}", turn as u8 + 1)
    }

    fn read_position(&self, text: &str) -> Result<Self::Position, Error> {
        let numbers: Result<Vec<u8>, _> = text.split_whitespace().map(str::parse).collect();
        match numbers.as_deref() {
            Ok(&[a @ ..=3, b @ ..=4, c @ ..=5, 1]) => Ok(([a, b, c], Side::First)),
            Ok(&[a @ ..=3, b @ ..=4, c @ ..=5, 2]) => Ok(([a, b, c], Side::Second)),
            _ => Err(Error::new("write the three heaps, then 1 or 2 for who moves: `3 4 5 1`")),
        }
    }

    fn write_move(&self, _: Self::Position, (heap, taken): Self::Move) -> String {
        format!("{}{taken}", ["a", "b", "c"][heap])
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    check_game(&Nim)?;
    let (arena, folder) = (Arena::from_game(Nim), tempfile::tempdir()?);
    let run = arena.train(&arena.recipe("default")?, &folder)?;
    let (mistakes, positions) = (run.grade.mistakes.unwrap_or(0), run.grade.positions.unwrap_or(0));
    println!(
        "{} games in {:.1} s: {mistakes} mistakes in {positions} positions",
        run.games, run.seconds
    );
    match run.grade.losing_line {
        None => println!("It is unbeatable."),
        Some(line) => println!("It can be beaten: {}", line.join(" ")),
    }
    Ok(())
}

#[test]
fn it_learns_to_leave_heaps_whose_xor_is_zero() -> Result<(), Box<dyn std::error::Error>> {
    check_game(&Nim)?;
    let (arena, folder) = (Arena::from_game(Nim), tempfile::tempdir()?);
    let mut recipe = arena.recipe("default")?;
    recipe.set("games", "40000")?;
    assert_eq!(arena.train(&recipe, &folder)?.grade.unbeatable, Some(true));
    let mut agent = arena.agent_from_model(&afterstate::Model::load(&folder)?, "")?;
    assert_eq!(arena.choose(&mut agent, &arena.start())?, "a2");
    Ok(())
}

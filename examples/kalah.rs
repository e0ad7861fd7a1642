//! A game of your own, with extra turns: a small Kalah. One call gives it every command and the page.
//!
//!     cargo run --release --example kalah -- train
//!     cargo run --release --example kalah -- serve

use std::process::ExitCode;

use afterstate::{Error, Game, Outcome, Side};

const PITS: usize = 3;
const STONES: u8 = 3;
const ALL_STONES: usize = 2 * PITS * STONES as usize;

/// Sow the stones of one of your pits, one by one: along your row, into your store, and on along the
/// opponent's row. A last stone in your store earns another move. One in an empty pit of yours
/// takes the stones opposite. The game ends when a row is empty, and whoever has more stones wins.
struct Kalah;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct Position {
    /// The pits and then the store, of the side to move and then of the waiting side.
    rows: [[u8; PITS + 1]; 2],
    turn: Side,
}

impl Game for Kalah {
    type Position = Position;
    /// A pit, from 0.
    type Move = usize;

    fn name(&self) -> String {
        "kalah".into()
    }

    fn start(&self) -> Position {
        let row = std::array::from_fn(|pit| if pit < PITS { STONES } else { 0 });
        Position { rows: [row; 2], turn: Side::First }
    }

    fn turn(&self, position: Position) -> Side {
        position.turn
    }

    fn moves(&self, position: Position, each: impl FnMut(usize)) {
        (0..PITS).filter(|&pit| position.rows[0][pit] > 0).for_each(each);
    }

    fn after(&self, Position { mut rows, turn }: Position, mut pit: usize) -> Position {
        for _ in 0..std::mem::take(&mut rows[0][pit]) {
            // The opponent's store comes last, and is skipped.
            pit = (pit + 1) % (2 * PITS + 1);
            rows.as_flattened_mut()[pit] += 1;
        }
        let [mut own, mut other] = rows;
        if pit < PITS && own[pit] == 1 && other[PITS - 1 - pit] > 0 {
            own[PITS] += std::mem::take(&mut own[pit]) + std::mem::take(&mut other[PITS - 1 - pit]);
        }
        match pit {
            PITS => Position { rows: [own, other], turn },
            _ => Position { rows: [other, own], turn: !turn },
        }
    }

    fn outcome(&self, Position { rows, turn }: Position) -> Option<Outcome> {
        let [own, other] = rows.map(|row| row.iter().sum::<u8>());
        rows.iter().any(|row| row[..PITS] == [0; PITS]).then(|| match own.cmp(&other) {
            std::cmp::Ordering::Greater => Outcome::Won(turn),
            std::cmp::Ordering::Equal => Outcome::Drawn,
            std::cmp::Ordering::Less => Outcome::Won(!turn),
        })
    }

    fn feature_count(&self) -> usize {
        2 * (PITS + 1) * ALL_STONES
    }

    /// An input for each stone, so that a pit of four looks much like a pit of five.
    fn features(&self, position: Position, mut each: impl FnMut(usize)) {
        for (pit, &stones) in position.rows.as_flattened().iter().enumerate() {
            (0..usize::from(stones)).for_each(|stone| each(pit * ALL_STONES + stone));
        }
    }

    fn write_position(&self, Position { rows, turn }: Position) -> String {
        let [own, other] = rows.map(|row| row.map(|stones| stones.to_string()).join("-"));
        format!("{own}/{other}/{}", turn as u8 + 1)
    }

    fn read_position(&self, text: &str) -> Result<Position, Error> {
        let numbers: Result<Vec<_>, _> = text.split(['-', '/']).map(str::parse::<u8>).collect();
        let mut position = self.start();
        match numbers.as_deref() {
            Ok([stones @ .., turn @ (1 | 2)])
                if stones.len() == 2 * (PITS + 1)
                    && stones.iter().map(|&n| usize::from(n)).sum::<usize>() == ALL_STONES =>
            {
                position.rows.as_flattened_mut().copy_from_slice(stones);
                Ok(Position {
                    turn: if *turn == 1 { Side::First } else { Side::Second },
                    ..position
                })
            }
            _ => Err(Error::new(format!(
                "write the mover's row, the other's, and 1 or 2 for who moves: {}",
                self.write_position(position)
            ))),
        }
    }

    fn write_move(&self, _: Position, pit: usize) -> String {
        char::from(b'a' + pit as u8).into()
    }

    /// The first side sows along the lower row, from left to right.
    fn grid(&self, Position { mut rows, turn }: Position) -> Vec<Vec<String>> {
        rows.rotate_left(turn as usize);
        let [first, second] = rows.map(|row| row.map(|stones| stones.to_string()));
        let upper = second.into_iter().rev().chain([String::new()]);
        vec![upper.collect(), [String::new()].into_iter().chain(first).collect()]
    }
}

fn main() -> ExitCode {
    afterstate::run_command(Kalah)
}

#[cfg(test)]
mod tests {
    use std::collections::HashMap;

    use afterstate::{Arena, Verdict};

    use super::*;

    /// Plain minimax, with no negation: 1 if the first side wins.
    fn minimax(position: Position, known: &mut HashMap<Position, i8>) -> i8 {
        if let Some(&value) = known.get(&position) {
            return value;
        }
        let mut values = Vec::new();
        match Kalah.outcome(position) {
            Some(Outcome::Drawn) => values.push(0),
            Some(Outcome::Won(side)) => values.push([1, -1][side as usize]),
            None => {
                Kalah.moves(position, |m| values.push(minimax(Kalah.after(position, m), known)))
            }
        }
        values.sort();
        let value = if position.turn == Side::First { values[values.len() - 1] } else { values[0] };
        known.insert(position, value);
        value
    }

    #[test]
    fn the_solver_the_search_and_mcts_agree_with_minimax() -> Result<(), Error> {
        afterstate::check_game(&Kalah)?;
        let (arena, mut known) = (Arena::from_game(Kalah), HashMap::new());
        assert_eq!(minimax(Kalah.start(), &mut known), 1);
        let folder = tempfile::tempdir().unwrap();
        arena.train(&arena.recipe_from_toml("games = 1")?, &folder)?;
        let untaught = afterstate::Model::load(&folder)?;
        let mut players =
            [arena.agent_from_model(&untaught, "depth=60")?, arena.agent("mcts@nodes=20000")?];
        let mut all = Vec::from_iter(known.iter().map(|(&position, &value)| (position, value)));
        all.sort();
        for (nth, (position, value)) in all.into_iter().enumerate() {
            let board = arena.board(&Kalah.write_position(position))?;
            let solution = arena.solve(&board)?;
            let for_first = [Verdict::Loss, Verdict::Draw, Verdict::Win][(1 + value) as usize];
            assert_eq!(
                solution.outcome,
                [for_first, -for_first][position.turn as usize],
                "{board:?}"
            );
            let mut chosen = Vec::from_iter(solution.best);
            let stored = position.rows[0][PITS] + position.rows[1][PITS];
            if nth % 20 == 0 && stored >= 10 && board.outcome().is_none() {
                for player in &mut players {
                    chosen.push(arena.choose(player, &board)?);
                }
            }
            for name in chosen {
                let after = Kalah.after(position, Kalah.read_move(position, &name)?);
                assert_eq!(known[&after], value, "{name} in {board:?}");
            }
        }
        let grade = arena.grade(&arena.agent("perfect")?)?;
        let open = known.keys().filter(|&&position| Kalah.outcome(position).is_none()).count();
        assert_eq!((grade.positions, grade.mistakes), (Some(open), Some(0)));
        Ok(())
    }

    #[test]
    #[ignore = "takes seconds; .ci/run runs it"]
    fn long_run_both_learners_end_unbeatable() -> Result<(), Error> {
        let arena = Arena::from_game(Kalah);
        let online =
            "learner = 'online'\noptimiser = 'sgd'\nlearning_rate = 0.002\nexploration = 0.5";
        for recipe in ["games = 20000", &format!("games = 20000\n{online}\neasy = 1\ncaution = 1")]
        {
            let recipe = arena.recipe_from_toml(&format!("{recipe}\ninterval = 20000"))?;
            let run = arena.train(&recipe, tempfile::tempdir().unwrap())?;
            assert_eq!(run.grade.unbeatable, Some(true), "{recipe}");
        }
        Ok(())
    }
}

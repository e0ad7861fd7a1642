use super::*;
use crate::game::{Game, legal_moves};
use crate::games::{Checkers, Connect4, Mnk};
use crate::net::{Frozen, Network, Output, SIBLINGS, Scorer, Shape};
use crate::random::{Purpose, Random};

fn check_siblings<G: Game>(game: &G, encoding: Encoding, canonical: bool) {
    let (encoder, random) =
        (Encoder { encoding, canonical }, &mut Random::new(1, Purpose::Game, 0));
    let (input, count) = encoder.inputs(game).unwrap();
    let shape = Shape::new(input, count, &[40, 8], Output::Tanh).unwrap();
    let frozen = Frozen::new(Network::random(shape, 0.2, random));
    let model = Model { game: game.name(), encoder, frozen };
    let (mut scorer, mut evaluator) =
        (Scorer::quick(model.frozen.clone()), ModelEvaluator::quick(&model));
    let mut plainly = |afterstate| {
        let mut words = Vec::new();
        encoder.encode(game, afterstate, &mut words);
        scorer.score(0, &words)
    };
    let mut position = game.start();
    for _ in 0..400 {
        let moves = legal_moves(game, position);
        let afterstates = Vec::from_iter(moves.iter().map(|&m| game.after(position, m)));
        for siblings in afterstates.chunks(SIBLINGS) {
            let expected = Vec::from_iter(siblings.iter().map(|&it| plainly(it)));
            let found = evaluator.score_siblings(game, siblings);
            assert_eq!(found[..siblings.len()], expected, "{} {encoder:?}", model.game);
            assert_eq!(evaluator.score(game, siblings[0]), expected[0]);
        }
        position = if moves.is_empty() { game.start() } else { random.pick(&afterstates) };
    }
}

#[test]
fn afterstates_score_together_as_each_does_alone() {
    for canonical in [false, true] {
        for encoding in [Encoding::Features, Encoding::Patterns] {
            check_siblings(&Checkers, encoding, canonical);
            check_siblings(&Connect4::standard(), encoding, canonical);
            check_siblings(&Connect4::new(9, 7).unwrap(), encoding, canonical);
        }
        for encoding in [Encoding::Numbers, Encoding::Planes] {
            check_siblings(&Mnk::new(4, 4, 3).unwrap(), encoding, canonical);
        }
    }
}

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::classic::{Approximator, Classic, NetworkApproximator};
use super::pairing::Rivals;
use super::settings::Settings;
use super::*;
use crate::game::{Game, Side, legal_moves};
use crate::games::Mnk;
use crate::job::Job;
use crate::judge::Tree;
use crate::net::{Dense, Network, Trainer};
use crate::random::{Purpose, Random};
use crate::testing::{MNK_ROSTER, outside_data};

type Position = <Mnk as Game>::Position;

fn recipe(game: &str, name: &str, changes: &[(&str, &str)]) -> Recipe {
    // An `Arena` here would have the unit tests compile every job for every game.
    let default = match game {
        "tictactoe" => include_str!("../../recipes/tictactoe.toml"),
        _ => include_str!("../../recipes/general.toml"),
    };
    let mut recipe =
        Source::open(name).unwrap().resolve(game, &[default.into()], Yours::default()).unwrap();
    changes.iter().for_each(|(key, value)| recipe.set(key, value).unwrap());
    recipe
}

/// A table in the network's place. It keeps every lesson that it is given.
#[derive(Default)]
struct Table {
    values: BTreeMap<Position, f32>,
    scores: Vec<f32>,
    lessons: Vec<(Position, f32)>,
}

impl Approximator<Mnk> for Table {
    fn score_afterstates(&mut self, game: &Mnk, position: Position, moves: &mut Vec<u8>) -> &[f32] {
        *moves = legal_moves(game, position);
        self.scores = moves
            .iter()
            .map(|&m| *self.values.get(&game.after(position, m)).unwrap_or(&0.0))
            .collect();
        &self.scores
    }

    fn learn(&mut self, _: &Mnk, afterstate: Position, target: f32, rate: f32, _: &mut Random) {
        let value = self.values.entry(afterstate).or_default();
        *value += rate * (target - *value);
        self.lessons.push((afterstate, target));
    }
}

fn with_table(game: &Arc<Mnk>, recipe: Recipe) -> Classic<Mnk, Table> {
    Classic::new(
        game.clone(),
        Rivals::new(MNK_ROSTER.hard, None, &recipe),
        recipe,
        Table::default(),
    )
}

#[test]
#[ignore = "takes seconds; .ci/run runs it"]
fn long_run_a_table_converges_to_the_solvers_values() {
    let (game, job) = (Arc::new(Mnk::tictactoe()), Job::default());
    let tree = Tree::walk(&*game, 10_000, &job).unwrap().unwrap();
    let in_self_play = [("easy", "0"), ("hard", "0"), ("self_play", "1")];
    let with_full_caution = [("easy", "1"), ("hard", "0"), ("caution", "1")];
    for changes in [in_self_play, with_full_caution] {
        let changes = [&changes[..], &[("exploration", "1"), ("learning_rate", "1")]].concat();
        let mut learner = with_table(&game, recipe("tictactoe", "classic", &changes));
        for index in 0..150_000 {
            learner.play_and_learn(index, 0.0, &job).unwrap();
        }
        for number in 0..tree.start() {
            let position = tree.positions.get(&game, number);
            let expected = tree.verdict(number, !game.turn(position)).value();
            assert_eq!(
                learner.evaluator.values.get(&position),
                Some(&expected),
                "{}",
                game.write_position(position)
            );
        }
    }
}

#[test]
fn classic_backs_up_the_next_score_and_then_the_result() {
    let (game, job) = (Arc::new(Mnk::tictactoe()), Job::default());
    let mut learner =
        with_table(&game, recipe("tictactoe", "classic", &[("learning_rate", "0.3")]));
    let (mut shuffled, mut pairings) = (0, BTreeMap::new());
    for index in 0..4000 {
        let before = learner.evaluator.values.clone();
        let score = |position| *before.get(&position).unwrap_or(&0.0);
        let record = learner.play_and_learn(index, 0.0, &job).unwrap();
        *pairings.entry(format!("{:?}", record.pairing)).or_insert(0) += 1;

        let mut lessons = std::mem::take(&mut learner.evaluator.lessons);
        let marks = |&(position, _): &(Position, f32)| game.marks(position)[0].count_ones();
        shuffled += usize::from(!lessons.is_sorted_by_key(marks));
        lessons.sort_by_key(marks);
        assert_eq!(
            lessons.len() as u32,
            (record.plies + u32::from(record.pairing.program == Side::First)) / 2
        );
        assert!(lessons.iter().all(|&(position, _)| game.turn(position) != record.pairing.program));
        assert!(lessons.windows(2).all(|pair| pair[0].1 == score(pair[1].0)));
        assert_eq!(lessons.last().unwrap().1, record.verdict.value());
    }
    assert!(shuffled > 3000);
    assert!(
        pairings.len() == 4 && pairings.values().all(|count| (900..1100).contains(count)),
        "{pairings:?}"
    );
}

#[test]
#[ignore = "needs the data in AFTERSTATE_DATA"]
fn with_data_three_games_are_learnt_as_keras_learns_them() {
    let text = outside_data("tictactoe/keras_three_games.json");
    let data: serde_json::Value = serde_json::from_str(&text).unwrap();
    fn numbers(value: &serde_json::Value) -> Vec<f32> {
        value.as_array().map_or_else(
            || vec![value.as_f64().unwrap() as f32],
            |items| items.iter().flat_map(numbers).collect(),
        )
    }
    let layers = |key: &str| -> Vec<Dense> {
        let layer = |layer: &serde_json::Value| Dense {
            weights: numbers(&layer["weights"]),
            biases: numbers(layer.get("biases").unwrap_or(&layer["bias"])),
        };
        data[key].as_array().unwrap().iter().map(layer).collect()
    };
    let assert_near = |found: &[f32], expected: &[f32]| {
        assert_eq!(found.len(), expected.len());
        assert!(
            found.iter().zip(expected).all(|(a, b)| (a - b).abs() < 1e-5),
            "{found:?} for {expected:?}"
        );
    };

    let (game, recipe) = (Mnk::tictactoe(), recipe("tictactoe", "classic", &[]));
    let network = Network::from_layers(recipe.shape(&game).unwrap(), &layers("before"));
    let mut evaluator = NetworkApproximator::new(
        &recipe,
        Trainer::new(network, recipe.optimiser, recipe.momentum as f32, 0.0),
    );
    for played in data["games"].as_array().unwrap() {
        let boards = played["afterstates"].as_array().unwrap().iter();
        let afterstates: Vec<_> =
            boards.map(|board| game.read_position(&format!("{board} o")).unwrap()).collect();
        let mut inputs = Vec::new();
        for &afterstate in &afterstates {
            recipe.encoder().encode(&game, afterstate, &mut inputs);
        }
        let scores = evaluator.trainer.score(&inputs).to_vec();
        assert_near(&scores, &numbers(&played["scores"]));

        let targets = [&scores[1..], &numbers(&played["result"])].concat();
        assert_near(&targets, &numbers(&played["targets"]));
        for (&afterstate, target) in afterstates.iter().zip(targets) {
            evaluator.learn(
                &game,
                afterstate,
                target,
                recipe.rates(0, 0.0).learning,
                &mut Random::new(0, Purpose::Game, 0),
            );
        }
        assert_near(evaluator.trainer.score(&inputs), &numbers(&played["scores_after"]));
    }
    for (found, expected) in evaluator.trainer.network.layers().iter().zip(layers("after")) {
        assert_near(&found.weights, &expected.weights);
        assert_near(&found.biases, &expected.biases);
    }
}

#[test]
fn however_a_run_is_cut_and_threaded_it_learns_the_same() {
    let changes =
        [("games", "300"), ("round", "32"), ("batch", "16"), ("replay", "200"), ("easy", "1")];
    for recipe in
        [recipe("mnk:4,4,3", "default", &changes), recipe("mnk:4,4,3", "classic", &changes)]
    {
        let learn = |threads, cuts: &[u64]| {
            let (mut learner, mut records) = (
                begin(Arc::new(Mnk::new(4, 4, 3).unwrap()), &MNK_ROSTER, &recipe, None, None)
                    .unwrap(),
                Vec::new(),
            );
            for games in cuts.windows(2) {
                learner
                    .play(games[0]..games[1], 0.0, &Job { threads, ..Job::default() }, &mut records)
                    .unwrap();
            }
            (learner.pupil().model().unwrap().to_bytes(), records)
        };
        let whole = learn(1, &[0, 300]);
        assert!(whole == learn(3, &[0, 1, 32, 33, 100, 299, 300]));
        assert!(whole.0 != learn(1, &[0, 200]).0);
    }
}

/// Each try has a little more time than the last that gave no game, so stops fall all over the work.
#[test]
fn wherever_a_learner_is_stopped_it_learns_the_same() {
    let batched =
        [("learner", "batched"), ("round", "32"), ("batch", "40"), ("reuse", "8"), ("depth", "2")];
    let large = [("layers", "[512, 512]"), ("caution", "0.5")];
    for (games, recipe) in [
        (200, recipe("tictactoe", "classic", &batched)),
        (12, recipe("tictactoe", "classic", &large)),
    ] {
        let new = || {
            (
                begin(Arc::new(Mnk::tictactoe()), &MNK_ROSTER, &recipe, None, None).unwrap(),
                Vec::new(),
            )
        };
        let ((mut plain, mut all), (mut stopped, mut records)) = (new(), new());
        plain.play(0..games, 0.0, &Job::default(), &mut all).unwrap();

        let (job, mut time, mut stops) = (Job::default(), Duration::ZERO, 0);
        while let played = records.len()
            && stopped
                .play(
                    played as u64..games,
                    0.0,
                    &job.only_until(Some(Instant::now() + time)),
                    &mut records,
                )
                .is_err()
        {
            time = if records.len() > played {
                Duration::ZERO
            } else {
                time * 5 / 4 + Duration::from_micros(20)
            };
            stops += 1;
        }
        assert!(stops > 0 && records == all);
        assert!(
            stopped.pupil().model().unwrap().to_bytes()
                == plain.pupil().model().unwrap().to_bytes()
        );
    }
}

#[test]
fn a_learner_reads_each_of_its_own_keys_and_none_of_the_others() {
    let learn = |recipe: &Recipe| {
        let mut learner =
            begin(Arc::new(Mnk::tictactoe()), &MNK_ROSTER, recipe, None, None).unwrap();
        learner.play(0..40, 0.0, &Job::default(), &mut Vec::new()).unwrap();
        learner.pupil().model().unwrap().to_bytes()
    };
    for learner in ["online", "batched"] {
        let changes = [("learner", learner), ("round", "8"), ("batch", "8"), ("replay", "99")];
        let mut base = recipe("tictactoe", "classic", &changes);
        base.set("self_play", "2").unwrap();
        base.set("random_opening", "2").unwrap();
        base.set("weight_sigma", "0.2").unwrap();
        let groups =
            [("online", base.classic.lines("", &[])), ("batched", base.batched.lines("", &[]))];
        for (owner, lines) in groups {
            // Tic-tac-toe has no reversible moves, and so no endings.
            for (key, value, _) in lines.into_iter().filter(|line| line.0 != "ending_nodes") {
                let mut changed = base.clone();
                changed.set(key, if value.contains('.') { "0.01" } else { "3" }).unwrap();
                assert_eq!(learn(&changed) != learn(&base), owner == learner, "{learner}: {key}");
            }
        }
    }
}

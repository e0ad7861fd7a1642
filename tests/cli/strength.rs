//! Short, seeded trainings reach real strength. With the sign of the target flipped, none does.

use crate::sandbox::{Sandbox, number};

#[test]
#[ignore = "takes seconds; .ci/run runs it"]
fn long_run_of_connect_four_learns_to_beat_hard_and_to_avoid_most_mistakes() {
    let sandbox = Sandbox::new();
    let run = sandbox.object("train --game connect4 --games 15000 --set interval=15000 --out run");
    assert!(number(&run["grade"]["mistakes"]) < 250.0, "{run}");
    assert!(number(&sandbox.object("match run hard")["score"]) > 0.8);
}

#[test]
#[ignore = "takes seconds; .ci/run runs it"]
fn long_run_of_checkers_learns_to_beat_hard() {
    let run = Sandbox::new().object("train --game checkers --games 25000 --set interval=25000");
    let against_hard = &run["grade"]["matches"][3];
    assert!(against_hard["opponent"] == "hard" && number(&against_hard["score"]) > 0.8, "{run}");
}

#[test]
#[ignore = "takes seconds; .ci/run runs it"]
fn long_run_on_a_large_mnk_board_learns_to_beat_mcts() {
    let run = Sandbox::new().object("train --game mnk:6,6,4 --games 4000 --set interval=4000");
    let against_mcts = &run["grade"]["matches"][0];
    assert!(
        against_mcts["opponent"] == "mcts@nodes=500" && number(&against_mcts["score"]) > 0.75,
        "{run}"
    );
}

#[test]
fn a_small_mnk_board_becomes_unbeatable() {
    let run = Sandbox::new().object("train --game mnk:4,3,3 --games 20000 --set interval=20000");
    assert_eq!(run["grade"]["unbeatable"], true);
}

#[test]
#[ignore = "takes seconds; .ci/run runs it"]
fn long_run_of_classic_stays_as_weak_as_the_system_that_it_copies() {
    // An independent implementation ends with 1,567 ± 104 mistakes, and can always be beaten.
    let row = Sandbox::new().object("compare classic --seeds 6");
    assert!((number(&row["mistakes"]["mean"]) - 1567.0).abs() < 130.0, "{row}");
    assert_eq!(row["unbeatable"], 0);
}

#[test]
#[ignore = "takes seconds; .ci/run runs it"]
fn long_run_the_built_in_models_are_strong() {
    let sandbox = Sandbox::new();
    assert_eq!(sandbox.object("grade trained")["mistakes"], 0);
    assert!(number(&sandbox.object("grade trained --game connect4")["mistakes"]) < 100.0);
    let played =
        sandbox.object("match trained@depth=2 material@depth=2 --game checkers --random-plies 4");
    assert!(number(&played["score"]) > 0.85, "{played}");
}

/// With best play, one king more wins each of these.
#[test]
fn the_checkers_model_knows_the_worth_of_a_king_more() {
    let sandbox = Sandbox::new();
    for ending in ["B:WK32:BK1,K2", "B:WK32,K28:BK1,K2,K3", "B:WK32,K28,K1:BK10,K11,K14,K15"] {
        let analysis = sandbox.object(&format!("analyze trained {ending} --game checkers"));
        assert!(number(&analysis["moves"][0]["score"]) > 0.35, "{analysis}");
    }
}

#[test]
fn the_lesson_ends_at_the_default_recipe() {
    let (sandbox, lesson) =
        (Sandbox::new(), concat!(env!("CARGO_MANIFEST_DIR"), "/recipes/lesson/8-rate.toml"));
    sandbox.object(&format!("train --recipe '{lesson}' --games 2000 --out lesson"));
    sandbox.object("train --games 2000 --out default");
    sandbox.assert_same_run("lesson", "default");
}
